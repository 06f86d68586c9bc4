//! Players that are networks: what they know of a level, how they practise, and how they play.

mod chart;
mod lockstep;
mod pilot;
mod practice;
mod ways;

pub use chart::Chart;
pub(super) use lockstep::Lockstep;
pub use pilot::{Attempt, Pilot};
pub use practice::{Course, Practice};

/// The world that a player's network is made for. It changes whenever its inputs or actions do.
pub const WORLD: &str = "platformer-player-v1";
