//! The samples of one update, and their advantages.

use super::scaling::Moments;
use seta_core::RunError;

/// One sample for each step and slot, step by step. Its memory is taken once.
pub(super) struct Rollout {
    /// The numbers in an observation.
    pub seen: usize,
    /// The numbers in an action.
    pub acted: usize,
    /// As the model saw them.
    pub observations: Vec<f32>,
    /// As they were drawn, which may be out of bounds.
    pub actions: Vec<f32>,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    pub log_chance: f32,
    pub value: f32,
    pub reward: f32,
    /// On an episode's last step, the value of what would have followed: 0 unless it was cut off.
    pub beyond: Option<f32>,
    pub advantage: f32,
}

impl Sample {
    /// The λ-return, which the value learns.
    pub fn target(&self) -> f32 {
        self.value + self.advantage
    }
}

impl Rollout {
    pub fn new(slots: usize, horizon: usize, seen: usize, acted: usize) -> Result<Self, RunError> {
        fn room<T>(count: usize, each: usize) -> Option<Vec<T>> {
            let mut room = Vec::new();
            room.try_reserve_exact(count.checked_mul(each)?).ok()?;
            Some(room)
        }
        let rollout = || {
            let count = u32::try_from(slots.checked_mul(horizon)?).ok()? as usize;
            Some(Self {
                seen,
                acted,
                observations: room(count, seen)?,
                actions: room(count, acted)?,
                samples: room(count, 1)?,
            })
        };
        rollout().ok_or_else(|| {
            RunError(format!(
                "a `horizon` of {horizon} steps in {slots} slots does not fit in memory"
            ))
        })
    }

    pub fn clear(&mut self) {
        self.observations.clear();
        self.actions.clear();
        self.samples.clear();
    }

    pub fn observation(&self, index: usize) -> &[f32] {
        &self.observations[index * self.seen..][..self.seen]
    }

    pub fn action(&self, index: usize) -> &[f32] {
        &self.actions[index * self.acted..][..self.acted]
    }

    /// Generalised advantage estimation (Schulman and others, 2016), from the value of what each
    /// slot shows after the last step. No advantage reaches back past the end of an episode.
    pub fn estimate(&mut self, last_values: &[f32], discount: f32, lambda: f32) {
        let mut ahead: Vec<_> = last_values.iter().map(|&value| (value, 0.0)).collect();
        for step in self.samples.chunks_mut(ahead.len()).rev() {
            for (sample, ahead) in step.iter_mut().zip(&mut ahead) {
                let (value, advantage) = sample.beyond.map_or(*ahead, |value| (value, 0.0));
                let surprise = sample.reward + discount * value - sample.value;
                sample.advantage = surprise + discount * lambda * advantage;
                *ahead = (sample.value, sample.advantage);
            }
        }
    }

    /// The share of the variance of the targets that the values foresaw.
    pub fn explained(&self) -> Option<f64> {
        let whole = Moments::of(self.samples.iter().map(Sample::target)).variance;
        let left = Moments::of(self.samples.iter().map(|sample| sample.advantage)).variance;
        (whole > 0.0).then(|| 1.0 - left / whole)
    }
}
