//! Observation noise.
//!
//! A space's bounds are no measure of it: they are often infinite, or far beyond what occurs. Nor
//! is the spread of what occurs, which grows with the length of episodes and shrinks with tighter
//! limits. How much a number changes in one step belongs to the world's dynamics.

use super::rules::channel;
use seta_core::random::{SIGMA, bell, draw};
use seta_core::{RunError, Space, Step, Stream, VectorEnv};
use std::sync::Arc;

/// Steps of random play that the typical change is taken from.
const STEPS: u64 = 2048;

/// A normal error on each number of a world's observations.
#[derive(Clone, Debug)]
pub struct Blur {
    dimensions: Arc<[Dimension]>,
    amount: f32,
}

#[derive(Clone, Copy, Debug)]
struct Dimension {
    deviation: f32,
    low: f32,
    high: f32,
}

impl Blur {
    /// With these standard deviations. The number of a discrete observation gets no error.
    pub fn new(space: &Space, deviations: &[f32]) -> Result<Self, RunError> {
        let needed = space.dimensions();
        let usable = |deviation| (0.0..f32::INFINITY).contains(deviation);
        if deviations.len() != needed || !deviations.iter().all(usable) {
            return Err(RunError(format!(
                "the scale of observation noise is {deviations:?}; it must be {needed} finite \
                 numbers, none below 0"
            )));
        }
        let dimensions = match space {
            Space::Discrete(_) => Arc::default(),
            Space::Box { low, high } => {
                let dimension = |index: usize| Dimension {
                    deviation: deviations[index],
                    low: low[index],
                    high: high[index],
                };
                (0..needed).map(dimension).collect()
            }
        };
        Ok(Self {
            dimensions,
            amount: 1.0,
        })
    }

    /// With the root mean square of each number's change in one step of random play, which takes
    /// place in the first slot and is the same every time.
    pub fn measure(envs: &mut impl VectorEnv) -> Result<Self, RunError> {
        let (seen, acted, slots) = (envs.observation_space(), envs.action_space(), envs.slots());
        let size = seen.dimensions();
        let active: Vec<_> = (0..slots).map(|slot| slot == 0).collect();
        let mut observations = vec![0.0; slots * size];
        let mut actions = vec![0.0; slots * acted.dimensions()];
        let mut steps = vec![Step::default(); slots];
        let mut squares = vec![0.0; size];
        for number in 0..STEPS {
            let luck = Stream::new(number).purpose("typical change");
            if number == 0 || steps[0].ending.is_some() {
                envs.reset(0, luck.seed(), &mut observations[..size])?;
            }
            let before = observations[..size].to_vec();
            random_action(&acted, luck, &mut actions[..acted.dimensions()]);
            envs.step(&active, &actions, &mut observations, &mut steps)?;
            for ((square, before), after) in squares.iter_mut().zip(before).zip(&observations) {
                *square += f64::from(after - before).powi(2);
            }
        }
        let root = |square: f64| (square / STEPS as f64).sqrt() as f32;
        Self::new(&seen, &squares.into_iter().map(root).collect::<Vec<_>>())
    }

    pub fn times(&self, factor: f64) -> Self {
        Self {
            dimensions: self.dimensions.clone(),
            amount: self.amount * factor as f32,
        }
    }

    pub fn deviations(&self) -> impl Iterator<Item = f32> {
        self.dimensions.iter().map(|d| d.deviation * self.amount)
    }

    /// It takes no number out of its bounds, which a policy may rely on.
    pub(super) fn apply(&self, observation: &mut [f32], stream: Stream, tick: i32) {
        for ((number, value), dimension) in (0..).zip(observation).zip(&*self.dimensions) {
            if dimension.deviation > 0.0 {
                let normal = bell(draw(stream.number(number).word(), tick, channel::BLUR));
                let error = self.amount * dimension.deviation * normal as f32 / SIGMA as f32;
                let (low, high) = (dimension.low.min(*value), dimension.high.max(*value));
                *value = (*value + error).max(low).min(high);
            }
        }
    }
}

/// Even over the space, or over a range of 2 where it has no bounds.
fn random_action(space: &Space, luck: Stream, action: &mut [f32]) {
    for (index, value) in action.iter_mut().enumerate() {
        let bits = luck.number(index as u64).word();
        *value = match space {
            Space::Discrete(choices) => (bits % choices) as f32,
            Space::Box { low, high } => {
                let (low, high) = (low[index], high[index]);
                let share = bits as f32 / u32::MAX as f32;
                let even = match (high - low).is_finite() {
                    true => low + share * (high - low),
                    false => 0f32.clamp(low, high) + 2.0 * share - 1.0,
                };
                even.clamp(low, high)
            }
        };
    }
}
