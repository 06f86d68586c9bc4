//! The platformer's solver and players.

mod bound;
mod crew;
#[cfg(feature = "gpu")]
mod gpu;
mod guide;
mod kernel;
pub mod learned;
mod moves;
mod player;
mod sites;
mod solver;
mod table;

pub use crew::Crew;
pub use moves::Reach;
pub use player::{Player, Solved};
pub use solver::{Search, Verdict, solve};
