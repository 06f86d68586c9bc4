//! A dungeon seen from above, with the rules of the game Flower Hunter and with fire, buttons and
//! doors besides. `docs/dungeon.md` describes it. Lengths are in that game's pixels.

mod enemy;
mod env;
mod keys;
mod layout;
mod map;
mod model;
mod picture;
mod quest;
mod record;
mod rooms;
mod space;
mod tile;

pub use env::{OBSERVED, Sight, WINDOW};
pub use keys::{Keys, read_log};
pub use layout::{Holds, Layout, Zone};
pub use map::Dungeon;
pub use quest::{Quest, TICKS_A_SECOND};
pub use record::SIGNALS;
pub use space::{BODY, Point, SPEED, TILE, walk};
pub use tile::Tile;
