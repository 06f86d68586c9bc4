//! A guarded site, seen from above. `docs/patrols.md` describes the world, and `docs/sites.md` its
//! files.

mod barrier;
mod clock;
mod cover;
mod env;
mod film;
mod ground;
mod looker;
mod picture;
mod read;
mod rota;
mod round;
mod shift;
mod sight;
pub mod sim;
mod site;
mod walk;
mod watcher;
mod world;

pub use barrier::Barrier;
pub use env::Intrusion;
pub use film::Pose;
pub use ground::{Ground, Passage, Point, Terrain, between, distance};
pub use read::SiteFile;
pub use rota::Rota;
pub use round::Sweep;
pub use shift::Shift;
pub use site::{Camera, Chance, Guard, Patrol, Place, Response, Sensor, Site, Stop, Target};
pub use watcher::Watcher;
pub use world::{Exposure, World};

/// Recorded with results. It rises when the same file would play differently.
pub const VERSION: &str = "patrol-v1";
