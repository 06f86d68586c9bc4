//! A trained player.

use super::{Network, WeightFile};
use serde::{Deserialize, Serialize};
use seta_core::{Action, Agent, RunError, Space};

/// A network that chooses actions. As an [`Agent`] it takes the most likely one.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// From an observation, as the world gives it, to a logit for each discrete action or a mean
    /// for each dimension of a continuous one.
    pub network: Network,
    pub actions: Space,
    /// The name and version of the world that it was trained in.
    pub world: String,
    /// The logarithm of the deviation about each mean. Empty for discrete actions.
    pub log_std: Vec<f32>,
}

/// A space as JSON can hold it: a bound that is not finite is null.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stored {
    Discrete(u32),
    Box(Vec<(Option<f32>, Option<f32>)>),
}

impl Policy {
    /// Reads a policy, or the policy in a checkpoint.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RunError> {
        let policy = WeightFile::from_bytes(bytes).and_then(|file| Self::from_file(&file));
        policy.map_err(|why| RunError(format!("cannot read the policy: {why}")))
    }

    /// In the safetensors format.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_file().to_bytes()
    }

    pub fn from_file(file: &WeightFile) -> Result<Self, RunError> {
        let network = file.network("policy")?;
        let (actions, outputs, deviations) = match file.note("actions")? {
            Stored::Discrete(count) => (Space::Discrete(count), count as usize, 0),
            Stored::Box(ranges) => {
                let bounds = ranges.iter().map(|(low, high)| {
                    (low.unwrap_or(-f32::INFINITY), high.unwrap_or(f32::INFINITY))
                });
                let (low, high) = bounds.unzip();
                (Space::Box { low, high }, ranges.len(), ranges.len())
            }
        };
        if network.outputs() != outputs {
            return Err(RunError(format!(
                "its network has {} outputs, and its actions need {outputs}",
                network.outputs()
            )));
        }
        Ok(Self {
            network,
            actions,
            world: file.note("world")?,
            log_std: file.array("log_std", deviations)?,
        })
    }

    pub fn to_file(&self) -> WeightFile {
        let actions = match &self.actions {
            Space::Discrete(count) => Stored::Discrete(*count),
            Space::Box { low, high } => {
                let ranges = low.iter().zip(high);
                Stored::Box(ranges.map(|(&l, &h)| (Some(l), Some(h))).collect())
            }
        };
        let mut file = WeightFile::default();
        file.set_note("world", &self.world);
        file.set_note("actions", actions);
        file.set_network("policy", &self.network);
        file.set_array("log_std", &self.log_std);
        file
    }

    /// The most likely action: the first of the best, or the means held within their bounds.
    pub fn choose(&self, observation: &[f32]) -> Action {
        let outputs = self.network.forward(observation);
        match &self.actions {
            Space::Discrete(_) => {
                let best_first = |a: &usize, b: &usize| outputs[*b].total_cmp(&outputs[*a]);
                Action::Discrete((0..outputs.len()).min_by(best_first).unwrap_or(0) as u32)
            }
            Space::Box { low, high } => {
                let means = outputs.iter().zip(low.iter().zip(high));
                Action::Continuous(means.map(|(mean, (&l, &h))| mean.max(l).min(h)).collect())
            }
        }
    }
}

impl Agent for Policy {
    fn act(&mut self, observation: &[f32]) -> Action {
        self.choose(observation)
    }
}
