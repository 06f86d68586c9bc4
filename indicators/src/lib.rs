//! Metrics. They know the SETA interface, and no world or player.

mod difficulty;
pub mod intrusion;

pub use difficulty::{Curves, Difficulty, Tolerances};
