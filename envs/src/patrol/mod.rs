//! A guarded site, seen from above. `docs/patrols.md` describes the world, and `docs/sites.md` its
//! files.

mod ground;
mod read;
mod site;
mod walk;

pub use ground::{Ground, Passage, Point, Terrain};
pub use read::SiteFile;
pub use site::{Camera, Chance, Guard, Patrol, Place, Response, Sensor, Site, Stop, Target};
