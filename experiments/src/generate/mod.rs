//! Evolving levels toward goals.
//!
//! Each level has a lineage of its own. A mutant is looked at roughly; one that seems to meet its
//! goals is measured finely on other luck, and must meet them beyond doubt; then it is measured
//! once more, on luck that had no part in choosing it.

mod difference;
mod lineage;
mod made;
mod source;

pub use difference::least_difference;
pub use made::Made;
pub use source::{Parameter, Source};

use crate::Device;
use crate::experience::{Analysis, Modules, World};
use crate::progression::Intent;
use crate::rank::{self, BY_HEART, DIES_IDLE, Entry, Measured, Settings};
use difference::difference;
use lineage::Lineage;
use rayon::prelude::*;
use seta_core::{Condition, Goal, Record, RunError, Stream};
use seta_envs::platformer::Setup;
use seta_envs::sha256;
use seta_indicators::Curves;
use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};

/// Two levels must differ in at least this share of their columns, or rows if they are tall.
const LEAST_DIFFERENCE: f64 = 0.2;
/// The episodes of a rough look, and of a fine one at most.
const EPISODES: [usize; 2] = [384, 32_768];
const FINE_PRECISION: f64 = 0.045;
/// The miss of a level that meets its goals only by a trick or a trap.
const FLAWED: f64 = 5.0;

pub struct Order<'a> {
    pub source: Source,
    /// For each level.
    pub goals: Vec<Vec<Condition>>,
    /// The most levels to look at for each.
    pub tries: usize,
    pub setup: &'a Setup,
    /// What the goals need is added to them.
    pub settings: Settings,
    /// For dungeons and stories.
    pub modules: Modules,
}

#[derive(Clone)]
pub struct Candidate {
    genes: Vec<f64>,
    pub text: String,
    /// The user's command that prints it.
    pub command: Vec<String>,
    pub made: Made,
}

pub struct Generated {
    pub level: Candidate,
    /// From the last measurement.
    pub record: Record,
    pub met: bool,
    pub tries: usize,
}

struct Slot {
    lineage: Lineage,
    tries: usize,
    /// The nearest so far, by its last look.
    best: Option<(Candidate, f64)>,
    done: bool,
}

impl Order<'_> {
    /// The goals of each of so many levels: its difficulty on the curve, and those that all share.
    pub fn goals(count: usize, intent: Intent, shared: &[Condition]) -> Vec<Vec<Condition>> {
        let mut goals = vec![shared.to_vec(); count];
        for (own, target) in goals.iter_mut().zip(intent.targets(count)) {
            let goal = format!("difficulty = {}", (target * 1e4).round() / 1e4).parse();
            own.insert(
                0,
                goal.expect("an intent has only numbers that can be aimed at"),
            );
        }
        goals
    }

    /// Gives the levels and the steps simulated. `progress` is called as each level is settled.
    pub fn fill(
        &mut self,
        device: &Device,
        progress: impl Fn(),
    ) -> Result<(Vec<Generated>, u64), RunError> {
        let sample = self.candidate(vec![0.5; self.source.genes()])?;
        if let (Made::Level(_), Some(goals)) = (sample.made, self.goals.first()) {
            self.settings.provide(goals, [])?;
        }
        let stream = Stream::new(self.settings.seed).purpose("generating");
        let slot = |number| Slot {
            lineage: Lineage::new(
                stream.number(number as u64),
                matches!(self.source, Source::Recipe(_)),
            ),
            tries: 0,
            best: None,
            done: false,
        };
        let mut slots: Vec<_> = (0..self.goals.len()).map(slot).collect();
        let (mut steps, mut kept, mut readied) = (0, Vec::new(), HashMap::new());
        for round in 0..self.tries as u64 {
            let open = slots.iter_mut().enumerate().filter(|(_, slot)| !slot.done);
            let genes: Vec<_> = open
                .map(|(index, slot)| (index, slot.lineage.propose(self.source.genes())))
                .collect();
            let made = genes
                .into_par_iter()
                .map(|(index, genes)| Ok((index, self.candidate(genes)?)));
            let mut hopeful: Vec<_> = made.collect::<Result<_, RunError>>()?;
            hopeful
                .iter()
                .for_each(|&(index, _)| slots[index].tries += 1);
            for fine in [false, true] {
                let settings = self.looking(
                    fine,
                    stream.purpose("looks").number(round).number(fine.into()),
                );
                let measured = self.measure(
                    hopeful.iter().map(|(_, level)| level),
                    &settings,
                    device,
                    &mut readied,
                    &mut steps,
                )?;
                let mut records = measured.iter();
                hopeful.retain(|(index, level)| {
                    let (miss, passed, sure) =
                        self.judge(*index, records.next().expect("each has a record"));
                    let slot = &mut slots[*index];
                    slot.lineage.learn(&level.genes, miss);
                    let is_new = kept
                        .iter()
                        .all(|other| difference(level, other) >= LEAST_DIFFERENCE);
                    slot.done = fine && passed && sure && is_new;
                    if slot.done
                        || slot.best.as_ref().is_none_or(|(best, least)| {
                            (is_new && miss < *least) || best.genes == level.genes
                        })
                    {
                        slot.best = Some((level.clone(), miss));
                    }
                    if slot.done {
                        kept.push(level.clone());
                        progress();
                    } else if passed && !is_new {
                        slot.lineage.forget();
                    }
                    passed && is_new
                });
            }
        }

        let levels: Vec<_> = slots
            .into_iter()
            .filter_map(|slot| Some((slot.best?.0, slot.tries)))
            .collect();
        let mut last = self.looking(true, stream);
        last.seed = self.settings.seed;
        let records = self.measure(
            levels.iter().map(|(level, _)| level),
            &last,
            device,
            &mut readied,
            &mut steps,
        )?;
        let generated =
            |(index, ((level, tries), record)): (usize, ((Candidate, usize), Record))| Generated {
                met: self.judge(index, &record).1,
                level,
                record,
                tries,
            };
        Ok((
            levels
                .into_iter()
                .zip(records)
                .enumerate()
                .map(generated)
                .collect(),
            steps,
        ))
    }

    fn candidate(&self, genes: Vec<f64>) -> Result<Candidate, RunError> {
        let (text, command) = self.source.level(&genes)?;
        let name = if command.is_empty() {
            "the generated level".to_owned()
        } else {
            format!("the output of `{}`", command.join(" "))
        };
        Ok(Candidate {
            made: Made::of(&name, &text, self.setup, !command.is_empty())?,
            genes,
            text,
            command,
        })
    }

    fn looking(&self, fine: bool, luck: Stream) -> Settings {
        let mut settings = Settings {
            seed: luck.seed(),
            cache: None,
            ..self.settings.clone()
        };
        let metric = &mut settings.metric;
        (metric.episodes, metric.thrifty) = (EPISODES[usize::from(fine)], false);
        metric.precision = metric.precision.min(FINE_PRECISION);
        if !fine && metric.curves == Curves::Fine {
            metric.curves = Curves::Coarse;
        }
        settings
    }

    /// The miss, whether all goals are met, and whether beyond doubt.
    fn judge(&self, index: usize, record: &Record) -> (f64, bool, bool) {
        let verdicts: Vec<_> = self.goals[index]
            .iter()
            .map(|goal| goal.judge(record, None))
            .collect();
        let is_flawed = record
            .notes
            .iter()
            .any(|note| note == BY_HEART || note.starts_with(DIES_IDLE));
        let miss = verdicts.iter().map(|verdict| verdict.miss).sum::<f64>()
            + FLAWED * f64::from(is_flawed);
        (
            miss,
            !is_flawed && verdicts.iter().all(|verdict| verdict.passed),
            verdicts.iter().all(|verdict| verdict.sure),
        )
    }

    fn measure<'a>(
        &self,
        candidates: impl Iterator<Item = &'a Candidate>,
        settings: &Settings,
        device: &Device,
        readied: &mut HashMap<World, Analysis>,
        steps: &mut u64,
    ) -> Result<Vec<Record>, RunError> {
        let candidates: Vec<_> = candidates.collect();
        let entry = |level: &&Candidate| {
            Some(Entry {
                path: String::new(),
                sha256: sha256(&level.text),
                stage: Ok(level.made.stage()?.clone()),
            })
        };
        let measured: Vec<Measured> = rank::measure(
            candidates.iter().filter_map(entry).collect(),
            settings,
            device,
        )?;
        *steps += measured.iter().filter_map(|(_, steps)| *steps).sum::<u64>();
        let mut levels = measured.into_iter().map(|(record, _)| record);
        let record = |own: &&Candidate| match &own.made {
            Made::Level(_) => Ok(levels.next().unwrap_or_default()),
            Made::Other(scenario, ..) => {
                let analysis = match readied.entry(scenario.world()) {
                    Occupied(known) => known.into_mut(),
                    Vacant(new) => new.insert(self.analysis(scenario.world())?),
                };
                analysis.seed = settings.seed;
                Ok(scenario.record(analysis))
            }
        };
        candidates.iter().map(record).collect()
    }

    fn analysis(&self, world: World) -> Result<Analysis, RunError> {
        let goals = self.goals.iter().flatten();
        let analysis = self.modules.analysis(world, goals, self.settings.seed);
        analysis.map_err(|why| RunError(why.to_string()))
    }
}
