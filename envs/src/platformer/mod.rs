//! A platformer whose physics and legend are data.
//!
//! A [`Reader`] turns a text, a Tiled map or an LDtk project into a [`Level`], which a [`Physics`]
//! turns into a [`Stage`]. [`sim::step`] advances a state of a stage; [`Platformer`] is the same
//! behind [`seta_core::Env`].

mod editors;
mod env;
mod fit;
mod generator;
mod legend;
mod level;
mod packing;
mod physics;
mod picture;
mod project;
mod reader;
mod recording;
pub mod sim;
mod stage;
mod vocabulary;
mod window;

pub use editors::{Guess, Rooms, write_tmx};
pub use env::Platformer;
pub use fit::{Fit, Take, fit};
pub use generator::{Recipe, generate, generate_text};
pub use legend::{Legend, LegendFile};
pub use level::{Level, Marks};
pub use physics::{Physics, PhysicsFile};
pub use project::Project;
pub use reader::{Choices, FileKind, Opened, Reader, Setup};
pub use recording::{Frame, parse_inputs};
pub use stage::Stage;

/// Results record this. It changes whenever a rule does.
pub const VERSION: &str = "platformer-v1";
