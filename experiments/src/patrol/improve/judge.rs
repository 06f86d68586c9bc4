//! How good a changed patrol is: roughly, by the routes known so far, or by a short search.

use super::changes::Changer;
use crate::Device;
use crate::patrol::probe::Probe;
use crate::patrol::{Progress, Settings};
use rayon::prelude::*;
use seta_agents::patrol::{Approaches, Intruders, Runner, Script, Sortie, share};
use seta_core::{Reading, RunError, Stream, measure_with};
use seta_envs::patrol::{Patrol, Site, World};
use seta_indicators::intrusion::{Openness, Vulnerability};
use std::sync::Arc;

/// The steps of the patrol in a turn, and the changes that are tried for one step.
const STEPS: u64 = 3;
const CHANGES: u64 = 10;
/// A change must cut the leakage to this share, so that nobody is moved for next to nothing.
const WORTHWHILE: f64 = 0.98;
/// The times at which each known route is tried.
const STARTS: u64 = 24;

pub(super) struct Judge<'a> {
    pub site: &'a Arc<Site>,
    pub approaches: &'a Approaches,
    pub settings: Settings,
    pub stream: Stream,
    pub device: &'a Device,
    pub progress: Progress<'a>,
}

pub(super) struct Verdict {
    /// Vulnerability plus a quarter of openness; 0 only for a closed patrol.
    pub risk: f64,
    pub routes: Vec<Script>,
    pub steps: u64,
}

impl Judge<'_> {
    pub fn judge(&self, world: Arc<World>, known: &[Script]) -> Result<Verdict, RunError> {
        let Self {
            approaches, stream, ..
        } = *self;
        let probe = Probe::new(
            world,
            approaches,
            known,
            &self.settings,
            stream,
            self.device,
            self.progress,
        )?;
        let intruders = Intruders::select(&probe.runner, approaches, &probe.scripts, stream)?;
        let errors = approaches.errors();
        let first = |readings: Vec<Reading>| {
            readings[0]
                .scalar()
                .and_then(|scalar| scalar.estimate.value)
                .unwrap_or(1.0)
        };
        let vulnerability = first(measure_with(&Vulnerability(errors), &intruders, stream)?);
        let openness = first(measure_with(&Openness(errors), &intruders, stream)?);
        Ok(Verdict {
            risk: if probe.closed {
                0.0
            } else {
                (vulnerability + openness / 4.0).max(f64::EPSILON)
            },
            routes: intruders
                .members
                .iter()
                .map(|member| member.script.clone())
                .collect(),
            steps: probe.runner.steps(),
        })
    }

    /// Takes the best of some changes, a few times over.
    pub fn climb(
        &self,
        from: &Patrol,
        changer: &Changer,
        stream: Stream,
        steps: &mut u64,
    ) -> Result<Patrol, RunError> {
        let mut best = (from.clone(), self.leakage(from, changer.routes, stream)?.0);
        for step in 0..STEPS {
            let before = best.1;
            let changes = (0..CHANGES)
                .into_par_iter()
                .filter_map(|number| changer.change(&best.0, stream.number(step).number(number)));
            let tried =
                changes.map(|patrol| Ok((self.leakage(&patrol, changer.routes, stream)?, patrol)));
            for ((leakage, played), patrol) in tried.collect::<Result<Vec<_>, RunError>>()? {
                *steps += played;
                if leakage < best.1.min(WORTHWHILE * before) {
                    best = (patrol, leakage);
                }
            }
        }
        Ok(best.0)
    }

    /// How often the routes get through at random times, and the steps that it took to tell. The
    /// root gives weight to shutting a route altogether, since an intruder needs only one moment.
    fn leakage(
        &self,
        patrol: &Patrol,
        routes: &[Script],
        stream: Stream,
    ) -> Result<(f64, u64), RunError> {
        let runner = Runner::new(Arc::new(World::new(self.site, patrol)?), self.device)?;
        let dose = runner.dose(self.approaches.errors())?;
        let luck = |number: u64| stream.purpose("starts").number(number);
        let retimed = (0..routes.len() as u64 * STARTS).map(|number| {
            let script = &routes[(number / STARTS) as usize];
            script.shifted(
                (luck(number).word() % self.approaches.window as u32) as i32 - script.start,
            )
        });
        let scripts: Vec<_> = retimed.collect();
        let sorties = (0..).zip(&scripts).map(|(number, script)| Sortie {
            script,
            dose,
            stream: luck(number),
            episodes: 1,
        });
        let outcomes = runner.play(&sorties.collect::<Vec<_>>())?;
        let of_route = |starts: &[Vec<_>]| (share(&starts.concat())).sqrt();
        Ok((
            outcomes.chunks(STARTS as usize).map(of_route).sum(),
            runner.steps(),
        ))
    }
}
