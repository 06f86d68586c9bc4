//! Errors that keep pace with a learner.
//!
//! Under fixed errors a learner becomes as careful as those demand and no more, so what it stands
//! beyond them is luck. Kept at the edge of what it can stand, it shows what the world allows.

use seta_agents::Task;
use seta_agents::perturb::{Blur, Erring};
use seta_core::{Errors, RunError, Space, Step, Stream, VectorEnv};

/// The range of the ceiling, in multiples of the reference errors.
const LOWEST: f64 = 0.5;
const HIGHEST: f64 = 16.0;
/// A success raises the ceiling by this factor. A failure undoes [`SUCCESSES_PER_FAILURE`] of them.
const RISE: f64 = 1.03;
const SUCCESSES_PER_FAILURE: f64 = 2.0;

/// Each episode has a multiple of the reference errors, drawn evenly from 0 to a ceiling.
pub struct Staircase<V> {
    envs: Erring<V>,
    reference: Errors,
    ceiling: f64,
}

impl<V: Task> Staircase<V> {
    pub fn new(envs: V, reference: Errors, blur: Blur) -> Result<Self, RunError> {
        Ok(Self {
            envs: Erring::with_blur(envs, Errors::NONE, Some(blur))?,
            reference,
            ceiling: LOWEST,
        })
    }
}

impl<V: Task> VectorEnv for Staircase<V> {
    fn slots(&self) -> usize {
        self.envs.slots()
    }

    fn observation_space(&self) -> Space {
        self.envs.observation_space()
    }

    fn action_space(&self) -> Space {
        self.envs.action_space()
    }

    fn reset(&mut self, slot: usize, seed: u64, observation: &mut [f32]) -> Result<(), RunError> {
        let bits = Stream::new(seed).purpose("staircase").word();
        let multiple = self.ceiling * f64::from(bits) / f64::from(u32::MAX);
        self.envs.set_errors(self.reference.times(multiple))?;
        self.envs.reset(slot, seed, observation)
    }

    fn step(
        &mut self,
        active: &[bool],
        actions: &[f32],
        observations: &mut [f32],
        steps: &mut [Step],
    ) -> Result<(), RunError> {
        self.envs.step(active, actions, observations, steps)?;
        for (slot, step) in steps.iter().enumerate().filter(|&(slot, _)| active[slot]) {
            if let Some(ending) = &step.ending {
                let rises = match self.envs.inner().succeeded(slot, ending)? {
                    true => 1.0,
                    false => -SUCCESSES_PER_FAILURE,
                };
                self.ceiling = (self.ceiling * RISE.powf(rises)).clamp(LOWEST, HIGHEST);
            }
        }
        Ok(())
    }
}
