//! Metrics. They know the SETA interface, and no world or player.

mod difficulty;

pub use difficulty::{Curves, Difficulty};
