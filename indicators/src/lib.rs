//! Metrics. They know the SETA interface, and no world or player.

pub mod calibration;
mod difficulty;
pub mod edit;
pub mod intrusion;
pub mod progression;

pub use difficulty::{Curves, Difficulty, Tolerances};
