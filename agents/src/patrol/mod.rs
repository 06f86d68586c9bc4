//! Intruders for the patrol world. `docs/patrols.md` gives the method.
//!
//! [`survey`] decides what can be decided exactly, a [`Search`] breeds scripts for the niches that
//! the site's [`Approaches`] define, and [`Intruders`] picks a population from them. A
//! [`Reflex`], which is tried in a [`Drill`], makes a script react to the guards.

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
mod heats;
mod intruders;
mod kernel;
mod polish;
mod record;
mod reflex;
mod ring;
mod runner;
mod scoring;
mod script;
mod search;
mod selection;
mod stock;
mod survey;
mod taut;
mod timetable;
mod vary;
mod writing;

pub use approaches::Approaches;
pub use atlas::Atlas;
pub use episode::Outcome;
pub use exact::{exact_routes, is_closed};
pub use guided::Guided;
pub use intruders::{Intruders, Member};
pub use record::{BACKS_OFF, WAITS};
pub use reflex::{Drill, Reflex, Tempo};
pub use runner::{Runner, Sortie, share};
pub use script::{Draft, Leg, Script};
pub use search::{Findings, Search};
pub use survey::{Survey, survey};
