//! What an update tells of itself.

use serde::{Deserialize, Serialize};

/// The figures of one update. Those of episodes are `None` if none ended in it; those of learning
/// are means over its samples and epochs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Since the run began, over all slots.
    pub steps: u64,
    /// How many ended in this update.
    pub episodes: u64,
    /// Undiscounted, in the world's own rewards.
    pub mean_return: Option<f64>,
    pub mean_length: Option<f64>,
    /// The share of episodes that ended in success.
    pub success: Option<f64>,
    /// The clipped objective, negated.
    pub policy_loss: f64,
    /// The mean squared error of the value.
    pub value_loss: f64,
    /// Of the policy, in nats.
    pub entropy: f64,
    /// How far the policy has moved from the one that played: the mean of r − 1 − ln r, where r is
    /// the ratio of an action's new probability to its old one.
    pub kl: f64,
    /// The share of samples whose ratio was outside the clip.
    pub clipped: f64,
    /// The share of the variance of returns that the value foresaw. `None` if they were all alike.
    pub explained: Option<f64>,
    pub learning_rate: f64,
}
