//! The distribution of actions that a policy's outputs stand for.

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

/// ½ ln 2π
const HALF_LN_TAU: f32 = 0.918_938_5;

/// A softmax over logits or, where there are deviations, a normal distribution about each mean.
/// It is set to one sample's outputs at a time.
pub(super) struct Head<'a> {
    log_std: &'a [f32],
    /// The logarithm of each action's chance, or the means.
    centres: Vec<f32>,
    /// Each action's chance, or the deviations.
    spreads: Vec<f32>,
}

impl<'a> Head<'a> {
    pub fn new(outputs: usize, log_std: &'a [f32]) -> Self {
        let mut spreads: Vec<_> = log_std.iter().map(|log| log.exp()).collect();
        spreads.resize(outputs, 0.0);
        Self {
            log_std,
            centres: vec![0.0; outputs],
            spreads,
        }
    }

    pub fn set(&mut self, outputs: &[f32]) {
        if !self.is_discrete() {
            return self.centres.copy_from_slice(outputs);
        }
        let most = outputs.iter().fold(f32::MIN, |most, &x| most.max(x));
        let mut sum = 0.0;
        for (chance, logit) in self.spreads.iter_mut().zip(outputs) {
            *chance = (logit - most).exp();
            sum += *chance;
        }
        let (share, log_sum) = (sum.recip(), sum.ln());
        for ((log, chance), logit) in self.centres.iter_mut().zip(&mut self.spreads).zip(outputs) {
            *log = logit - most - log_sum;
            *chance *= share;
        }
    }

    pub fn sample(&self, luck: &mut impl Rng, action: &mut [f32]) {
        if self.is_discrete() {
            let mut left: f32 = luck.random();
            let passed = self.spreads[..self.spreads.len() - 1]
                .iter()
                .filter(|&chance| {
                    left -= chance;
                    left >= 0.0
                });
            action[0] = passed.count() as f32;
        } else {
            for ((x, mean), deviation) in action.iter_mut().zip(&self.centres).zip(&self.spreads) {
                *x = mean + deviation * luck.sample::<f32, _>(StandardNormal);
            }
        }
    }

    /// The logarithm of an action's chance or density.
    pub fn log_chance(&self, action: &[f32]) -> f32 {
        if self.is_discrete() {
            return self.centres[action[0] as usize];
        }
        let terms = self.scores(action).zip(self.log_std);
        terms.map(|(z, log)| -0.5 * z * z - log - HALF_LN_TAU).sum()
    }

    pub fn entropy(&self) -> f32 {
        if self.is_discrete() {
            let terms = self.spreads.iter().zip(&self.centres);
            return -terms.map(|(chance, log)| chance * log).sum::<f32>();
        }
        self.log_std.iter().map(|log| log + 0.5 + HALF_LN_TAU).sum()
    }

    /// For a loss with the slopes `by_log_chance` and `by_entropy`: writes its slopes in the
    /// outputs, and adds those in the log deviations.
    pub fn slopes(
        &self,
        action: &[f32],
        (by_log_chance, by_entropy): (f32, f32),
        outputs: &mut [f32],
        log_std: &mut [f32],
    ) {
        if self.is_discrete() {
            let entropy = self.entropy();
            for ((slope, chance), log) in outputs.iter_mut().zip(&self.spreads).zip(&self.centres) {
                *slope = -chance * (by_log_chance + by_entropy * (log + entropy));
            }
            outputs[action[0] as usize] += by_log_chance;
        } else {
            for (index, z) in self.scores(action).enumerate() {
                outputs[index] = by_log_chance * z / self.spreads[index];
                log_std[index] += by_log_chance * (z * z - 1.0) + by_entropy;
            }
        }
    }

    /// Adds the slopes of `weight` times the mean of −ln(chance) over discrete actions.
    pub fn add_barrier(&self, weight: f32, outputs: &mut [f32]) {
        if self.is_discrete() && weight > 0.0 {
            let even = (self.spreads.len() as f32).recip();
            for (slope, chance) in outputs.iter_mut().zip(&self.spreads) {
                *slope += weight * (chance - even);
            }
        }
    }

    fn is_discrete(&self) -> bool {
        self.log_std.is_empty()
    }

    /// How many deviations each part of an action lies from its mean.
    fn scores(&self, action: &[f32]) -> impl Iterator<Item = f32> {
        let parts = action.iter().zip(&self.centres).zip(&self.spreads);
        parts.map(|((x, mean), deviation)| (x - mean) / deviation)
    }
}
