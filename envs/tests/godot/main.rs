//! The trainer's side of the protocol of Godot RL Agents, against games on threads.

mod faults;
#[cfg(unix)]
mod launching;
mod mock;
mod protocol;

use seta_core::{RunError, Step, VectorEnv};
use seta_envs::remote::godot::Remote;

/// A game with the rows that its slots are read into.
struct Table {
    remote: Remote,
    seen: Vec<f32>,
    steps: Vec<Step>,
}

impl Table {
    fn new(remote: Remote) -> Self {
        Self {
            seen: vec![0.0; remote.slots() * remote.observation_space().dimensions()],
            steps: vec![Step::default(); remote.slots()],
            remote,
        }
    }

    fn reset(&mut self, slot: usize) -> Result<(), RunError> {
        let size = self.seen.len() / self.steps.len();
        (self.remote).reset(slot, 0, &mut self.seen[slot * size..][..size])
    }

    fn step(&mut self, active: &[bool], actions: &[f32]) -> Result<(), RunError> {
        (self.remote).step(active, actions, &mut self.seen, &mut self.steps)
    }
}
