//! Metrics. They know the SETA interface, and no world or player.

pub mod calibration;
mod difficulty;
pub mod edit;
pub mod experience;
pub mod forest;
pub mod intrusion;
pub mod pad;
pub mod progression;
mod readings;
pub mod sickness;

pub use difficulty::{Curves, Difficulty, Tolerances};
