//! Where reflexes are tried: against one patrol, on a route for each side.

use super::layout::{input, order};
use super::{Reflex, Tempo};
use crate::network::Network;
use crate::network::kernel::ONE;
use crate::patrol::approaches::SLOTS;
use crate::patrol::episode::Episode;
use crate::patrol::{Approaches, Atlas, Intruders, Outcome, Runner, Script, Sortie};
use crate::perturb::Dose;
use crate::qd::{Axis, Choice, Grid, Lesson, Practice, Shape, Solutions};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use seta_core::{RunError, Stream};
use std::sync::Arc;

/// What a failure at the very end is worth. It guides practice where hardly anyone gets through.
const NEAR_MISS: f64 = 0.1;
/// The archive's bins for the share of the time spent standing, and for that spent backing off.
const MANNERS: usize = 4;
/// A thread practises this many episodes on one route.
const SHARE: usize = 8;

#[derive(Clone)]
pub struct Drill<'a> {
    pub(super) runner: &'a Runner,
    pub(super) approaches: &'a Approaches,
    pub(super) dose: Dose,
    tempo: Tempo,
    /// Without reflexes, and the likeliest first.
    pub(super) routes: Vec<Script>,
}

impl<'a> Drill<'a> {
    /// Against the patrol of a population, on the best for each side of some scripts and of the
    /// least watched ways. `atlas` must be of the same world.
    pub fn new(
        intruders: &Intruders<'a>,
        atlas: &Atlas,
        scripts: &[Script],
        stream: Stream,
    ) -> Result<Self, RunError> {
        let Intruders {
            runner, approaches, ..
        } = *intruders;
        let mut drill = Self {
            runner,
            approaches,
            dose: runner.dose(approaches.errors())?,
            tempo: Tempo::of(&runner.world),
            routes: approaches.dashes().into_iter().step_by(SLOTS).collect(),
        };
        drill.reroute(&[scripts, &approaches.sneaks(atlas)].concat(), None, stream)?;
        Ok(drill)
    }

    pub fn reflex(&self, solution: &[f32]) -> Result<Arc<Reflex>, RunError> {
        Reflex::new(solution, self.tempo).map(Arc::new)
    }

    /// An empty archive for the descriptors of [`Self::evaluate`].
    pub fn archive() -> Result<Grid, RunError> {
        let axes = [0.0..=0.8, 0.0..=0.6].map(|range| Axis::new(range, MANNERS));
        Ok(Grid::new(Reflex::shape().solution_length(), &axes)?)
    }

    /// Each solution's mean reward over about so many episodes, and its manner: the roots of the
    /// shares of its time that it spends standing and backing off. All meet the same luck.
    pub fn evaluate(
        &self,
        solutions: &Solutions,
        episodes: usize,
        stream: Stream,
    ) -> Result<(Vec<f64>, Vec<f32>), RunError> {
        let mut scripts = Vec::new();
        for solution in solutions.iter() {
            let reflex = self.reflex(solution)?;
            scripts.extend(self.routes.iter().map(|route| route.with(Some(&reflex))));
        }
        let count = self.routes.len();
        let sortie = |(number, script)| Sortie {
            script,
            dose: self.dose,
            stream: stream.number((number % count) as u64),
            episodes: episodes.div_ceil(count),
        };
        let sorties: Vec<_> = scripts.iter().enumerate().map(sortie).collect();
        let (mut objectives, mut descriptors) = (Vec::new(), Vec::new());
        for outcomes in self.runner.play(&sorties)?.chunks(count) {
            let sum = |of: &dyn Fn(&Script, &Outcome) -> f64| -> f64 {
                let routes = self.routes.iter().zip(outcomes);
                routes
                    .flat_map(|(route, own)| own.iter().map(move |one| of(route, one)))
                    .sum()
            };
            let ticks = sum(&|route, outcome| (outcome.tick - route.start).into());
            let backed = sum(&|_, outcome| outcome.backed.into());
            let stood = sum(&|_, outcome| outcome.lost.into()) - backed;
            objectives.push(sum(&reward) / sum(&|_, _| 1.0));
            descriptors.extend([stood, backed].map(|part| (part / ticks).sqrt() as f32));
        }
        Ok((objectives, descriptors))
    }

    fn lesson(&self, route: &Script, episode: &mut Episode, stream: Stream) -> (Lesson, Outcome) {
        let mut luck = Xoshiro256PlusPlus::seed_from_u64(stream.purpose("orders").seed());
        let (mut lesson, real) = (Lesson::default(), |word: i32| word as f32 / ONE as f32);
        let outcome = episode.practise(stream.word(), |inputs, outputs| {
            lesson.observations.extend(inputs.iter().copied().map(real));
            let most = outputs.iter().copied().max().unwrap_or(0);
            let odds: [_; order::COUNT] =
                std::array::from_fn(|order| libm::expf(real(outputs[order] - most)));
            let mut left = luck.random::<f32>() * odds.iter().sum::<f32>();
            let passed = odds[..order::COUNT - 1].iter().take_while(|&odds| {
                left -= odds;
                left >= 0.0
            });
            let action = passed.count();
            lesson.choices.push(Choice {
                action,
                reward: 0.0,
                place: [input::PROGRESS, input::IMPATIENCE].map(|input| real(inputs[input])),
            });
            action as i32
        });
        if let Some(last) = lesson.choices.last_mut() {
            last.reward = reward(route, &outcome) as f32;
        }
        (lesson, outcome)
    }
}

/// It is played on the CPU, whatever the device.
impl Practice for Drill<'_> {
    fn shape(&self) -> Shape {
        Reflex::shape()
    }

    /// The lesser of two draws picks a route, so the likeliest are practised most.
    fn lessons(
        &self,
        policy: &Network,
        episodes: usize,
        stream: Stream,
    ) -> Result<Vec<Lesson>, RunError> {
        let reflex = self.reflex(&Shape::solution(policy))?;
        let share = |number: usize| {
            let stream = stream.number(number as u64);
            let draw = |purpose| stream.purpose(purpose).below(self.routes.len());
            let route = self.routes[draw("one").min(draw("other"))].with(Some(&reflex));
            let mut episode = Episode::new(&self.runner.world, &route, self.dose);
            (0..SHARE as u64)
                .map(|number| self.lesson(&route, &mut episode, stream.number(number)))
                .collect::<Vec<_>>()
        };
        let shares = (0..episodes.div_ceil(SHARE)).into_par_iter();
        let (lessons, outcomes): (Vec<_>, Vec<_>) = shares.flat_map_iter(share).unzip();
        self.runner.count(outcomes.iter());
        Ok(lessons)
    }
}

fn reward(route: &Script, outcome: &Outcome) -> f64 {
    let waits: i32 = route.legs.iter().map(|leg| leg.wait).sum();
    let progress = f64::from(outcome.effort) / f64::from(route.finish - route.start - waits + 1);
    match outcome.succeeded() {
        true => 1.0,
        false => NEAR_MISS * progress.clamp(0.0, 1.0),
    }
}
