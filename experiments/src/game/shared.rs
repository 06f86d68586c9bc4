//! One running game, which training and measuring take turns at.

use seta_agents::Task;
use seta_core::{RunError, Space, Step, VectorEnv};
use seta_envs::remote::godot::Remote;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The game ends with the last clone.
#[derive(Clone)]
pub struct Shared {
    remote: Arc<Mutex<Remote>>,
    tick_ms: Option<f64>,
}

impl Shared {
    pub fn new(remote: Remote) -> Self {
        Self {
            tick_ms: remote.tick_ms(),
            remote: Arc::new(Mutex::new(remote)),
        }
    }

    /// The same game, with errors that are in steps.
    pub fn in_steps(&self) -> Self {
        Self {
            tick_ms: None,
            ..self.clone()
        }
    }

    pub fn remote(&self) -> MutexGuard<'_, Remote> {
        self.remote.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Task for Shared {}

impl VectorEnv for Shared {
    fn slots(&self) -> usize {
        self.remote().slots()
    }

    fn observation_space(&self) -> Space {
        self.remote().observation_space()
    }

    fn action_space(&self) -> Space {
        self.remote().action_space()
    }

    fn tick_ms(&self) -> Option<f64> {
        self.tick_ms
    }

    fn reset(&mut self, slot: usize, seed: u64, observation: &mut [f32]) -> Result<(), RunError> {
        self.remote().reset(slot, seed, observation)
    }

    fn step(
        &mut self,
        active: &[bool],
        actions: &[f32],
        observations: &mut [f32],
        steps: &mut [Step],
    ) -> Result<(), RunError> {
        self.remote().step(active, actions, observations, steps)
    }
}
