//! Several worlds of one kind that step together.

use crate::{RunError, Space, Step};

/// Worlds in numbered slots. Nothing resets by itself, so the last observation of an episode is
/// never lost. Unlike an [`Env`](crate::Env) these may fail, since they may be a user's program.
///
/// Observations and actions lie end to end, one for each slot. A discrete action is its number.
pub trait VectorEnv {
    fn slots(&self) -> usize;

    fn observation_space(&self) -> Space;

    fn action_space(&self) -> Space;

    /// The length of a step, where the world has one.
    fn tick_ms(&self) -> Option<f64> {
        None
    }

    /// Starts an episode in one slot, and writes its first observation. The same seed and actions
    /// must give the same episode in any slot, whatever was played before.
    fn reset(&mut self, slot: usize, seed: u64, observation: &mut [f32]) -> Result<(), RunError>;

    /// Steps the slots that are `active`, and writes what each brought and now shows. The entries
    /// of other slots stay as they are. A slot whose episode has ended is not active until it has
    /// been reset.
    fn step(
        &mut self,
        active: &[bool],
        actions: &[f32],
        observations: &mut [f32],
        steps: &mut [Step],
    ) -> Result<(), RunError>;
}

impl<V: VectorEnv + ?Sized> VectorEnv for Box<V> {
    fn slots(&self) -> usize {
        (**self).slots()
    }

    fn observation_space(&self) -> Space {
        (**self).observation_space()
    }

    fn action_space(&self) -> Space {
        (**self).action_space()
    }

    fn tick_ms(&self) -> Option<f64> {
        (**self).tick_ms()
    }

    fn reset(&mut self, slot: usize, seed: u64, observation: &mut [f32]) -> Result<(), RunError> {
        (**self).reset(slot, seed, observation)
    }

    fn step(
        &mut self,
        active: &[bool],
        actions: &[f32],
        observations: &mut [f32],
        steps: &mut [Step],
    ) -> Result<(), RunError> {
        (**self).step(active, actions, observations, steps)
    }
}

/// Names the first number that is NaN or infinite in what a world gave, if any is.
pub fn not_finite(observation: &[f32], reward: f32) -> Option<String> {
    match observation.iter().position(|x| !x.is_finite()) {
        Some(index) => Some(format!(
            "an observation with {} at index {index}",
            observation[index]
        )),
        None => (!reward.is_finite()).then(|| format!("a reward of {reward}")),
    }
}
