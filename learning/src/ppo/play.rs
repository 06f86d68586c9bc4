//! The first half of an update: the policy plays.

use super::head::Head;
use super::passes::Loaded;
use super::rollout::Sample;
use super::worlds::all_finite;
use super::{Progress, Trainer, diverged, generator};
use seta_core::{Ending, RunError, VectorEnv};

impl<V: VectorEnv> Trainer<V> {
    /// Fills the rollout, and tells of the episodes that ended.
    pub(super) fn play(&mut self) -> Result<Progress, RunError> {
        let (state, worlds, rollout) = (&mut self.state, &mut self.worlds, &mut self.rollout);
        let mut luck = generator(state.stream("actions").number(state.steps));
        let (settings, slots, width) = (&state.settings, worlds.slots(), self.model.width());
        let discount = settings.discount as f32;
        let loaded = Loaded::new(&self.model, &self.processor);
        let mut head = Head::new(width - 1, self.model.log_std());
        let mut actions = vec![0.0; slots * rollout.acted];
        // The samples at which a time limit struck, and what their worlds showed next.
        let (mut cut, mut finals) = (Vec::new(), Vec::new());
        let (mut episodes, mut successes, mut lengths, mut returns) = (0, 0, 0, 0.0);

        rollout.clear();
        for _ in 0..settings.horizon {
            let first = rollout.samples.len();
            rollout.observations.extend_from_slice(&worlds.observations);
            let observations = &mut rollout.observations[first * rollout.seen..];
            if let Some(scale) = &mut state.observations {
                scale.learn(observations);
                scale.apply(observations);
            }
            let rows = loaded.rows(observations)?;
            for (row, action) in rows.chunks(width).zip(actions.chunks_mut(rollout.acted)) {
                head.set(&row[..width - 1]);
                head.sample(&mut luck, action);
                rollout.samples.push(Sample {
                    log_chance: head.log_chance(action),
                    value: row[width - 1],
                    ..Sample::default()
                });
            }
            if !all_finite(&rows) || !all_finite(&actions) {
                return Err(diverged("the network's output", state.steps));
            }
            rollout.actions.extend_from_slice(&actions);

            worlds.step(&mut actions, settings.time_limit)?;
            let samples = &mut rollout.samples[first..];
            for (slot, sample) in samples.iter_mut().enumerate() {
                let step = &worlds.steps[slot];
                sample.reward = step.reward;
                let Some(ending) = &step.ending else { continue };
                sample.beyond = Some(0.0);
                let success = *ending == Ending::Success;
                if step.truncated() || (success && settings.survival) {
                    cut.push(first + slot);
                    finals.extend_from_slice(worlds.observation(slot));
                }
                episodes += 1;
                successes += u64::from(success);
                lengths += worlds.episodes[slot].length;
                returns += worlds.episodes[slot].reward;
                worlds.restart(slot)?;
            }
            if let Some(scale) = &mut state.rewards {
                scale.apply(samples, discount);
            }
        }

        finals.extend_from_slice(&worlds.observations);
        if let Some(scale) = &state.observations {
            scale.apply(&mut finals);
        }
        let rows = loaded.rows(&finals)?;
        let values: Vec<_> = rows.chunks(width).map(|row| row[width - 1]).collect();
        for (&index, &value) in cut.iter().zip(&values) {
            rollout.samples[index].beyond = Some(value);
        }
        rollout.estimate(&values[cut.len()..], discount, settings.lambda as f32);

        let mean = |sum: f64| (episodes > 0).then(|| sum / episodes as f64);
        Ok(Progress {
            episodes,
            mean_return: mean(returns),
            mean_length: mean(lengths as f64),
            success: mean(successes as f64),
            explained: rollout.explained(),
            ..Progress::default()
        })
    }
}
