//! What can be chosen about a run.

use serde::{Deserialize, Serialize};
use seta_agents::network::Activation;
use seta_core::RunError;

/// Larger networks than this are mistakes, which would exhaust memory.
const WIDEST: usize = 4096;
const MOST_UNITS: usize = 4 * WIDEST;

/// The defaults are those of Stable-Baselines3.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The length of the run, over all slots. It is rounded up to whole updates.
    pub steps: u64,
    /// The steps that each slot takes for one update.
    pub horizon: usize,
    /// The samples in one gradient step.
    pub minibatch: usize,
    /// How often an update goes through its samples.
    pub epochs: usize,
    pub learning_rate: f64,
    /// Lowers the learning rate in a line, to 0 at `steps`.
    pub anneal: bool,
    /// Lowers `clip` in the same way.
    pub anneal_clip: bool,
    pub discount: f64,
    /// The λ of generalised advantage estimation.
    pub lambda: f64,
    /// How far an action's probability may change in an update, as a share, and still be rewarded.
    pub clip: f64,
    /// The weight of the entropy bonus.
    pub entropy: f64,
    /// The weight of a loss on the mean of −ln(chance) over discrete actions. Unlike the entropy
    /// bonus it does not fade as a chance nears 0, so no action is ever given up for good.
    pub barrier: f64,
    /// The weight of the value loss.
    pub value: f64,
    /// The most that the norm of the whole gradient may be.
    pub gradient_norm: f64,
    /// Each gradient step shrinks the weights by this share of the learning rate.
    pub weight_decay: f64,
    /// Runs Adam along the principal axes of each layer's gradients. A gradient step costs more,
    /// and learns more where there are many inputs that go together.
    pub soap: bool,
    /// The width of each hidden layer.
    pub hidden: Vec<usize>,
    pub activation: Activation,
    /// One trunk for policy and value, in place of a network for each.
    pub shared: bool,
    /// Scales observations and rewards by their running statistics.
    pub normalise: bool,
    /// The logarithm of the first deviation of continuous actions.
    pub log_std: f64,
    /// An episode that reaches this many steps is cut off, as by a world's own time limit. That
    /// bounds what a checkpoint must replay.
    pub time_limit: usize,
    /// A success is having lasted to a time limit, so the value goes on beyond it.
    pub survival: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            steps: 1_000_000,
            horizon: 2048,
            minibatch: 64,
            epochs: 10,
            learning_rate: 3e-4,
            anneal: false,
            anneal_clip: false,
            discount: 0.99,
            lambda: 0.95,
            clip: 0.2,
            entropy: 0.0,
            barrier: 0.0,
            value: 0.5,
            gradient_norm: 0.5,
            weight_decay: 0.0,
            soap: false,
            hidden: vec![64, 64],
            activation: Activation::Tanh,
            shared: false,
            normalise: false,
            log_std: 0.0,
            time_limit: 100_000,
            survival: false,
        }
    }
}

impl Settings {
    /// Names the first setting that is out of its range.
    pub fn check(&self) -> Result<(), RunError> {
        let count = |count: usize| (count as f64, count > 0, "at least 1");
        let share = |x: f64| (x, (0.0..=1.0).contains(&x), "from 0 to 1");
        let positive = |x: f64| (x, x > 0.0 && x.is_finite(), "a number above 0");
        let weight = |x: f64| (x, x >= 0.0 && x.is_finite(), "0 or more");
        let logarithm = |x: f64| (x, x.abs() <= 20.0, "from -20 to 20");
        let rules = [
            ("steps", count(self.steps as usize)),
            ("horizon", count(self.horizon)),
            ("minibatch", count(self.minibatch)),
            ("epochs", count(self.epochs)),
            ("time_limit", count(self.time_limit)),
            ("learning_rate", positive(self.learning_rate)),
            ("discount", share(self.discount)),
            ("lambda", share(self.lambda)),
            ("clip", positive(self.clip)),
            ("entropy", weight(self.entropy)),
            ("barrier", weight(self.barrier)),
            ("value", weight(self.value)),
            ("gradient_norm", positive(self.gradient_norm)),
            ("weight_decay", share(self.weight_decay)),
            ("log_std", logarithm(self.log_std)),
        ];
        if let Some((name, (value, _, rule))) = rules.iter().find(|(_, (_, kept, _))| !kept) {
            return Err(RunError(format!("`{name}` must be {rule}, not {value}")));
        }
        let units = self
            .hidden
            .iter()
            .map(|&width| width.min(WIDEST))
            .sum::<usize>();
        if units > MOST_UNITS {
            return Err(RunError(format!(
                "`hidden` has {units} units in all, over the limit of {MOST_UNITS}"
            )));
        }
        match self.hidden.iter().find(|w| !(1..=WIDEST).contains(w)) {
            Some(width) => Err(RunError(format!(
                "each of `hidden` must be from 1 to {WIDEST}, not {width}"
            ))),
            None => Ok(()),
        }
    }

    /// The learning rate and the clip after so many steps.
    pub(super) fn annealed(&self, steps: u64) -> (f64, f64) {
        let left = (1.0 - steps as f64 / self.steps as f64).max(0.0);
        let share = |anneal| if anneal { left } else { 1.0 };
        (
            self.learning_rate * share(self.anneal),
            self.clip * share(self.anneal_clip),
        )
    }
}
