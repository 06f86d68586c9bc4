//! PPO's loss on a minibatch, and its gradient (Schulman and others, 2017).

use super::Settings;
use super::head::Head;
use super::passes::{Gradient, Loaded};
use super::rollout::Rollout;
use super::scaling::Moments;
use seta_core::RunError;
use std::ops::{Add, Range};

/// Sums over samples.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Losses {
    pub policy: f64,
    pub value: f64,
    pub entropy: f64,
    pub kl: f64,
    pub clipped: f64,
}

pub(super) struct Loss<'a> {
    pub loaded: Loaded<'a>,
    pub rollout: &'a Rollout,
    pub settings: &'a Settings,
    pub clip: f32,
}

/// What a shard of a minibatch adds.
struct Share {
    layers: Gradient,
    log_std: Vec<f32>,
    losses: Losses,
}

impl Loss<'_> {
    /// Writes the gradient of the mean loss over the chosen samples.
    pub fn gradient(&self, chosen: &[u32], gradient: &mut Vec<f32>) -> Result<Losses, RunError> {
        // In the order of memory they are gathered faster.
        let mut chosen = chosen.to_vec();
        chosen.sort_unstable();
        let advantage = |&index: &u32| self.rollout.samples[index as usize].advantage;
        let advantages = Moments::of(chosen.iter().map(advantage));
        let count = chosen.len() as f64;
        let scaling = match chosen.len() {
            1 => (0.0, 1.0),
            _ => {
                let deviation = (advantages.variance * count / (count - 1.0)).sqrt();
                (advantages.mean as f32, (deviation + 1e-8).recip() as f32)
            }
        };
        let work = |rows: Range<usize>| self.share(&chosen[rows], scaling, count.recip() as f32);
        let processor = self.loaded.processor;
        let whole = processor.in_shards(0..chosen.len(), &work, &Share::add)?;
        gradient.clear();
        whole.layers.read_into(gradient)?;
        gradient.extend(whole.log_std);
        Ok(whole.losses)
    }

    fn share(
        &self,
        chosen: &[u32],
        (mean, scale): (f32, f32),
        weight: f32,
    ) -> Result<Share, RunError> {
        let (model, rollout) = (self.loaded.model, self.rollout);
        let mut observations = Vec::with_capacity(chosen.len() * rollout.seen);
        for &index in chosen {
            observations.extend_from_slice(rollout.observation(index as usize));
        }
        let (mut rows, tape) = self.loaded.forward(observations)?;

        let mut head = Head::new(model.width() - 1, model.log_std());
        let mut log_std = vec![0.0; model.log_std.len()];
        let mut losses = Losses::default();
        // Each row is overwritten by the slopes of the loss in it.
        for (row, &index) in rows.chunks_mut(model.width()).zip(chosen) {
            let (outputs, value) = row.split_at_mut(model.width() - 1);
            let sample = &rollout.samples[index as usize];
            let action = rollout.action(index as usize);
            head.set(outputs);

            let advantage = (sample.advantage - mean) * scale;
            let log_ratio = head.log_chance(action) - sample.log_chance;
            let ratio = log_ratio.exp();
            let free = advantage * ratio;
            let held = advantage * ratio.clamp(1.0 - self.clip, 1.0 + self.clip);
            let by_log_chance = if held < free { 0.0 } else { -free * weight };
            let by_entropy = -self.settings.entropy as f32 * weight;
            head.slopes(action, (by_log_chance, by_entropy), outputs, &mut log_std);
            head.add_barrier(self.settings.barrier as f32 * weight, outputs);

            let error = value[0] - sample.target();
            value[0] = 2.0 * self.settings.value as f32 * error * weight;

            losses.policy -= f64::from(free.min(held));
            losses.value += f64::from(error * error);
            losses.entropy += f64::from(head.entropy());
            losses.kl += f64::from(ratio - 1.0 - log_ratio);
            losses.clipped += f64::from((ratio - 1.0).abs() > self.clip);
        }
        Ok(Share {
            layers: self.loaded.backward(tape, &rows)?,
            log_std,
            losses,
        })
    }
}

impl Add for Share {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let log_std = self.log_std.iter().zip(other.log_std);
        Self {
            layers: self.layers.plus(other.layers),
            log_std: log_std.map(|(a, b)| a + b).collect(),
            losses: self.losses + other.losses,
        }
    }
}

impl Add for Losses {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            policy: self.policy + other.policy,
            value: self.value + other.value,
            entropy: self.entropy + other.entropy,
            kl: self.kl + other.kl,
            clipped: self.clipped + other.clipped,
        }
    }
}
