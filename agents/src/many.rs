//! Any worlds as one vector of them.

use rayon::prelude::*;
use seta_core::{Action, Env, RunError, Space, Step, VectorEnv};

/// Fewer slots than this are not worth a thread.
const SLOTS_PER_TASK: usize = 128;

/// One world for each slot, all with the same spaces. There must be at least one.
#[derive(Clone, Debug)]
pub struct Many<E>(pub Vec<E>);

/// As [`Many`], for worlds that must stay on one thread.
#[derive(Clone, Debug)]
pub struct Local<E>(pub Vec<E>);

/// All of a [`VectorEnv`] but its step.
macro_rules! by_slot {
    () => {
        fn slots(&self) -> usize {
            self.0.len()
        }

        fn observation_space(&self) -> Space {
            self.0[0].observation_space()
        }

        fn action_space(&self) -> Space {
            self.0[0].action_space()
        }

        fn tick_ms(&self) -> Option<f64> {
            self.0[0].tick_ms()
        }

        fn reset(
            &mut self,
            slot: usize,
            seed: u64,
            observation: &mut [f32],
        ) -> Result<(), RunError> {
            self.0[slot].reset(Some(seed));
            self.0[slot].observe(observation);
            Ok(())
        }
    };
}

impl<E: Env + Send> VectorEnv for Many<E> {
    by_slot!();

    fn step(
        &mut self,
        active: &[bool],
        actions: &[f32],
        observations: &mut [f32],
        steps: &mut [Step],
    ) -> Result<(), RunError> {
        let discrete = matches!(self.action_space(), Space::Discrete(_));
        let (acted, seen) = (
            actions.len() / self.slots(),
            observations.len() / self.slots(),
        );
        let slots = (
            &mut self.0,
            active,
            actions.par_chunks(acted),
            observations.par_chunks_mut(seen),
            steps,
        );
        let slots = slots.into_par_iter().with_min_len(SLOTS_PER_TASK);
        slots.for_each(|(env, &active, action, observation, step)| {
            if active {
                *step = advance(env, discrete, action, observation);
            }
        });
        Ok(())
    }
}

impl<E: Env> VectorEnv for Local<E> {
    by_slot!();

    fn step(
        &mut self,
        active: &[bool],
        actions: &[f32],
        observations: &mut [f32],
        steps: &mut [Step],
    ) -> Result<(), RunError> {
        let discrete = matches!(self.action_space(), Space::Discrete(_));
        let actions = actions.chunks(actions.len() / self.slots());
        let observations = observations.chunks_mut(observations.len() / self.slots());
        for (slot, (action, observation)) in actions.zip(observations).enumerate() {
            if active[slot] {
                steps[slot] = advance(&mut self.0[slot], discrete, action, observation);
            }
        }
        Ok(())
    }
}

fn advance(env: &mut impl Env, discrete: bool, action: &[f32], observation: &mut [f32]) -> Step {
    let step = env.step(&match discrete {
        true => Action::Discrete(action[0] as u32),
        false => Action::Continuous(action.to_vec()),
    });
    env.observe(observation);
    step
}
