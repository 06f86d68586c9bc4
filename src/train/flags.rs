//! PPO's settings as flags. Each has the name that it has in a file.

use clap::Args;
use serde::Serialize;

#[derive(Args, Serialize)]
#[group(conflicts_with = "resume")]
#[command(next_help_heading = "PPO (the defaults suit the world, and are saved as settings.toml)")]
pub struct Flags {
    /// The steps that each slot takes for one update
    #[arg(long, value_name = "N")]
    horizon: Option<u32>,

    /// The samples in one gradient step
    #[arg(long, value_name = "N")]
    minibatch: Option<u32>,

    /// How often an update goes through its samples
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,

    /// Adam's step size
    #[arg(long, value_name = "X")]
    learning_rate: Option<f64>,

    /// Lower the learning rate in a line, to 0 at the end
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    anneal: Option<bool>,

    /// What a reward is worth one step earlier
    #[arg(long, value_name = "X")]
    discount: Option<f64>,

    /// The λ of generalised advantage estimation
    #[arg(long, value_name = "X")]
    lambda: Option<f64>,

    /// How far an action's probability may change in an update, as a share
    #[arg(long, value_name = "X")]
    clip: Option<f64>,

    /// The weight of the entropy bonus
    #[arg(long, value_name = "X")]
    entropy: Option<f64>,

    /// The width of each hidden layer
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    hidden: Option<Vec<u32>>,

    /// What follows each hidden layer
    #[arg(long, value_name = "NAME", value_parser = ["tanh", "relu"], ignore_case = true)]
    activation: Option<String>,

    /// One trunk for policy and value
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    shared: Option<bool>,

    /// Scale observations and rewards by their running statistics
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    normalise: Option<bool>,
}
