//! Intruders for the patrol world. `docs/patrols.md` gives the method.
//!
//! [`survey`] decides what can be decided exactly, a [`Search`] breeds scripts for the niches that
//! the site's [`Approaches`] define, and [`Intruders`] picks a population from them.

mod approaches;
mod atlas;
mod breed;
mod costs;
pub mod course;
mod episode;
mod exact;
mod frontier;
#[cfg(feature = "gpu")]
mod gpu;
mod guided;
mod hasten;
mod intruders;
mod kernel;
mod polish;
mod ring;
mod runner;
mod scoring;
mod script;
mod search;
mod stock;
mod survey;
mod taut;
mod timetable;
mod vary;

pub use approaches::Approaches;
pub use atlas::Atlas;
pub use episode::Outcome;
pub use exact::{exact_routes, is_closed};
pub use guided::Guided;
pub use intruders::{Intruders, Member};
pub use runner::{Runner, Sortie, share};
pub use script::{Draft, Leg, Script};
pub use search::{Findings, Search};
pub use survey::{Survey, survey};
