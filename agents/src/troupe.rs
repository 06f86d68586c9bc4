//! A policy that acts for many episodes at once, in a vector of worlds, as a population.

use crate::Many;
use crate::network::Policy;
use crate::perturb::{Blur, Erring};
use seta_core::{
    BLOCK, Ending, Env, Errors, Population, RunError, Step, Tally, Trace, Trial, VectorEnv,
};
use std::sync::{Mutex, PoisonError};

/// Worlds whose episodes can be judged. They must end them, by a time limit if by nothing else.
pub trait Task: VectorEnv {
    /// Whether the episode that has just ended in a slot was a success. To last until the time
    /// limit may well be one.
    fn succeeded(&mut self, _slot: usize, ending: &Ending) -> Result<bool, RunError> {
        Ok(*ending == Ending::Success)
    }
}

impl<E: Env + Send> Task for Many<E> {}

/// A policy for all slots of a [`VectorEnv`].
pub trait Actor {
    /// Tells it that an episode starts.
    fn begin(&mut self, _slot: usize) -> Result<(), RunError> {
        Ok(())
    }

    /// Writes an action for each slot that is `active`.
    fn act(
        &mut self,
        active: &[bool],
        observations: &[f32],
        actions: &mut [f32],
    ) -> Result<(), RunError>;
}

impl Actor for Policy {
    fn act(&mut self, active: &[bool], seen: &[f32], actions: &mut [f32]) -> Result<(), RunError> {
        let seen = seen.chunks(self.network.inputs());
        let slots = seen.zip(actions.chunks_mut(self.actions.dimensions()));
        for ((seen, action), _) in slots.zip(active).filter(|(_, active)| **active) {
            action.copy_from_slice(&self.choose(seen).into_numbers());
        }
        Ok(())
    }
}

/// An actor in its worlds. These cannot be cloned, so there is no splitting: a block is one stretch.
pub struct Troupe<V, A> {
    cast: Mutex<(Erring<V>, A)>,
    time_unit: &'static str,
}

/// An episode that is under way or over.
#[derive(Clone, Copy, Default)]
struct Outcome {
    steps: u64,
    succeeded: bool,
}

impl<V: Task, A: Actor> Troupe<V, A> {
    /// Amounts of observation noise are multiples of `blur`.
    pub fn new(envs: V, actor: A, blur: Blur) -> Result<Self, RunError> {
        Ok(Self {
            time_unit: envs.tick_ms().map_or("steps", |_| "ms"),
            cast: Mutex::new((Erring::with_blur(envs, Errors::NONE, Some(blur))?, actor)),
        })
    }

    /// Plays the first `each` episodes of every trial, each in the first slot that is free, and
    /// shows `watch` every step.
    fn play(
        &self,
        trials: &[Trial],
        each: usize,
        mut watch: impl FnMut(&Step),
    ) -> Result<Vec<Outcome>, RunError> {
        let (envs, actor) = &mut *self.cast.lock().unwrap_or_else(PoisonError::into_inner);
        let (slots, size) = (envs.slots(), envs.observation_space().dimensions());
        let mut observations = vec![0.0; slots * size];
        let mut actions = vec![0.0; slots * envs.action_space().dimensions()];
        let mut steps = vec![Step::default(); slots];
        let (mut active, mut episodes) = (vec![false; slots], vec![0; slots]);
        let mut outcomes = vec![Outcome::default(); trials.len() * each];
        let mut waiting = 0..outcomes.len();
        loop {
            for slot in 0..slots {
                if !active[slot]
                    && let Some(episode) = waiting.next()
                {
                    let trial = trials[episode / each];
                    let seed = trial.stream.number((episode % each) as u64).seed();
                    envs.set_errors(trial.errors)?;
                    envs.reset(slot, seed, &mut observations[slot * size..][..size])?;
                    actor.begin(slot)?;
                    (active[slot], episodes[slot]) = (true, episode);
                }
            }
            if !active.contains(&true) {
                return Ok(outcomes);
            }
            actor.act(&active, &observations, &mut actions)?;
            envs.step(&active, &actions, &mut observations, &mut steps)?;
            for (slot, step) in steps.iter().enumerate() {
                if active[slot] {
                    let outcome = &mut outcomes[episodes[slot]];
                    outcome.steps += 1;
                    watch(step);
                    if let Some(ending) = &step.ending {
                        outcome.succeeded = envs.inner().succeeded(slot, ending)?;
                        active[slot] = false;
                    }
                }
            }
        }
    }
}

impl<V: Task + Send, A: Actor + Send> Population for Troupe<V, A> {
    fn time_unit(&self) -> &'static str {
        self.time_unit
    }

    fn block(&self, trial: Trial) -> Result<Tally, RunError> {
        Ok(self.blocks(&[trial])?.remove(0))
    }

    fn blocks(&self, trials: &[Trial]) -> Result<Vec<Tally>, RunError> {
        let tally = |block: &[Outcome]| Tally {
            survivors: vec![block.iter().filter(|one| one.succeeded).count() as u32],
            // These worlds have no places to book them at.
            failures: Vec::new(),
            steps: block.iter().map(|one| one.steps).sum(),
        };
        let outcomes = self.play(trials, BLOCK, |_| {})?;
        Ok(outcomes.chunks(BLOCK).map(tally).collect())
    }

    /// It holds the rewards, by step, and the ending.
    fn trace(&self, trial: Trial) -> Result<Trace, RunError> {
        let mut trace = Trace::default();
        let mut record = |step: &Step| {
            trace.push(trace.time.len() as f32, [0.0; 2]);
            trace.set("reward", step.reward);
        };
        record(&Step::default());
        let succeeded = self.play(&[trial], 1, record)?[0].succeeded;
        trace.note(if succeeded {
            Ending::SUCCESS
        } else {
            "failure"
        });
        Ok(trace)
    }
}
