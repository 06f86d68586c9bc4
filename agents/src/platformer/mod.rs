//! The platformer's solver and players.

mod bound;
mod crew;
#[cfg(feature = "gpu")]
mod gpu;
mod guide;
mod kernel;
pub mod learned;
mod memory;
mod moves;
mod player;
mod sites;
mod solver;
mod table;
mod tries;

pub use crew::Crew;
pub use memory::Memory;
pub use moves::Reach;
pub use player::{Player, Solved};
pub use solver::{Search, Verdict, solve, solve_telling};
