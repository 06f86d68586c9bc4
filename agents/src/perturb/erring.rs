//! The errors between a learner and its worlds.

use super::lapses::Lapses;
use super::{Blur, Dose};
use seta_core::{Errors, RunError, Space, Step, Stream, VectorEnv};

/// Worlds that are seen and acted in with errors. An episode's luck comes from its seed alone.
#[derive(Clone, Debug)]
pub struct Erring<V> {
    envs: V,
    actions: Space,
    errors: Errors,
    dose: Dose,
    /// At an amount of 1.
    blur: Option<Blur>,
    /// For each slot whose episode has errors.
    lapses: Vec<Option<Lapses>>,
    done: Vec<f32>,
}

impl<V: VectorEnv> Erring<V> {
    /// Observation noise makes it play a little, for [`Blur::measure`].
    pub fn new(mut envs: V, errors: Errors) -> Result<Self, RunError> {
        let blur = (errors.observation > 0.0).then(|| Blur::measure(&mut envs));
        Self::with_blur(envs, errors, blur.transpose()?)
    }

    /// Amounts of observation noise are multiples of `blur`.
    pub fn with_blur(envs: V, errors: Errors, blur: Option<Blur>) -> Result<Self, RunError> {
        let mut erring = Self {
            actions: envs.action_space(),
            errors: Errors::NONE,
            dose: Dose::new(Errors::NONE, None)?,
            blur,
            lapses: vec![None; envs.slots()],
            done: Vec::new(),
            envs,
        };
        erring.set_errors(errors)?;
        Ok(erring)
    }

    /// For the episodes that start from now on. Observation noise needs a blur from the outset.
    pub fn set_errors(&mut self, errors: Errors) -> Result<(), RunError> {
        self.dose = match self.blur {
            None if errors.observation > 0.0 => Dose::new(errors, self.envs.tick_ms())?,
            _ => Dose::beside_blur(errors, self.envs.tick_ms())?,
        };
        self.errors = errors;
        Ok(())
    }

    pub fn inner(&mut self) -> &mut V {
        &mut self.envs
    }
}

impl<V: VectorEnv> VectorEnv for Erring<V> {
    fn slots(&self) -> usize {
        self.envs.slots()
    }

    fn observation_space(&self) -> Space {
        self.envs.observation_space()
    }

    fn action_space(&self) -> Space {
        self.actions.clone()
    }

    fn tick_ms(&self) -> Option<f64> {
        self.envs.tick_ms()
    }

    fn reset(&mut self, slot: usize, seed: u64, observation: &mut [f32]) -> Result<(), RunError> {
        self.envs.reset(slot, seed, observation)?;
        self.lapses[slot] = (self.errors != Errors::NONE).then(|| {
            let stream = Stream::new(seed).purpose("errors");
            let mut lapses = Lapses::new(self.dose, &self.actions, stream);
            let blur = self.blur.as_ref().filter(|_| self.errors.observation > 0.0);
            lapses.blur = blur.map(|blur| blur.times(self.errors.observation));
            lapses.see(observation);
            lapses
        });
        Ok(())
    }

    fn step(
        &mut self,
        active: &[bool],
        actions: &[f32],
        observations: &mut [f32],
        steps: &mut [Step],
    ) -> Result<(), RunError> {
        if self.lapses.iter().all(Option::is_none) {
            return self.envs.step(active, actions, observations, steps);
        }
        actions.clone_into(&mut self.done);
        for (lapses, action) in erring(&mut self.lapses, active, &mut self.done) {
            lapses.carry_out(&self.actions, action);
        }
        self.envs.step(active, &self.done, observations, steps)?;
        for (lapses, observation) in erring(&mut self.lapses, active, observations) {
            lapses.see(observation);
        }
        Ok(())
    }
}

/// The active slots that have errors, each with its part of `numbers`.
fn erring<'a>(
    lapses: &'a mut [Option<Lapses>],
    active: &'a [bool],
    numbers: &'a mut [f32],
) -> impl Iterator<Item = (&'a mut Lapses, &'a mut [f32])> {
    let parts = numbers.chunks_exact_mut((numbers.len() / active.len()).max(1));
    let slots = lapses.iter_mut().zip(parts).zip(active);
    slots.filter_map(|((lapses, part), &active)| Some((lapses.as_mut().filter(|_| active)?, part)))
}
