//! PPO's update for episodes that were played elsewhere, on the CPU.

use super::Settings;
use super::descent::Descent;
use super::head::Head;
use super::model::{Model, Part};
use super::optimiser::Optimiser;
use super::passes::Loaded;
use super::processor::Processor;
use super::rollout::{Rollout, Sample};
use seta_agents::Device;
use seta_agents::network::Network;
use seta_agents::qd::Lesson;
use seta_core::{RunError, Space, Stream};

/// A policy with discrete actions, and a critic that outlasts any change of policy.
pub(crate) struct Tutor {
    settings: Settings,
    model: Model,
    optimiser: Optimiser,
    rollout: Rollout,
    processor: Processor,
}

impl Tutor {
    pub fn new(
        settings: Settings,
        inputs: usize,
        actions: usize,
        stream: Stream,
    ) -> Result<Self, RunError> {
        settings.check()?;
        let mut model = Model::new(&settings, inputs, &Space::Discrete(actions as u32), stream);
        // A critic that starts at 0 adds no noise of its own to the first advantages.
        let mut critic = model.network(Part::Value);
        if let Some(last) = critic.layers.last_mut() {
            last.weights.fill(0.0);
        }
        model.set_network(Part::Value, &critic);
        Ok(Self {
            optimiser: Optimiser::new(&model, &settings)?,
            rollout: Rollout::new(1, 0, inputs, 1)?,
            processor: Processor::new(&Device::Cpu),
            settings,
            model,
        })
    }

    pub fn policy(&self) -> Network {
        self.model.network(Part::Policy)
    }

    pub fn set_policy(&mut self, policy: &Network) {
        self.model.set_network(Part::Policy, policy);
    }

    /// Learns from whole episodes of its policy.
    pub fn teach(&mut self, lessons: &[Lesson], rate: f64, stream: Stream) -> Result<(), RunError> {
        self.read(lessons)?;
        let descent = Descent {
            model: &mut self.model,
            optimiser: &mut self.optimiser,
            processor: &self.processor,
            rollout: &self.rollout,
            settings: &self.settings,
        };
        match descent.run((rate, self.settings.clip), stream, &|| Ok(()))? {
            Some(_) => Ok(()),
            None => Err(RunError("a policy's gradient is NaN or infinite".into())),
        }
    }

    fn read(&mut self, lessons: &[Lesson]) -> Result<(), RunError> {
        let (rollout, width) = (&mut self.rollout, self.model.width());
        rollout.clear();
        for lesson in lessons {
            let fits = lesson
                .choices
                .iter()
                .all(|choice| choice.action < width - 1);
            if !fits || lesson.observations.len() != lesson.choices.len() * rollout.seen {
                return Err(RunError(format!(
                    "each choice of a lesson needs {} observed numbers and an action under {}",
                    rollout.seen,
                    width - 1
                )));
            }
            rollout.observations.extend_from_slice(&lesson.observations);
        }
        if rollout.observations.is_empty() {
            return Ok(());
        }
        let rows = Loaded::new(&self.model, &self.processor).rows(&rollout.observations)?;
        let (mut rows, mut head) = (rows.chunks(width), Head::new(width - 1, &[]));
        for Lesson { choices, .. } in lessons {
            for ((number, choice), row) in (1..).zip(choices).zip(rows.by_ref()) {
                let action = choice.action as f32;
                head.set(&row[..width - 1]);
                rollout.actions.push(action);
                rollout.samples.push(Sample {
                    log_chance: head.log_chance(&[action]),
                    value: row[width - 1],
                    reward: choice.reward,
                    beyond: (number == choices.len()).then_some(0.0),
                    advantage: 0.0,
                });
            }
        }
        rollout.estimate(
            &[0.0],
            self.settings.discount as f32,
            self.settings.lambda as f32,
        );
        Ok(())
    }
}
