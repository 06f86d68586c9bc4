//! A side-scrolling platformer whose physics and legend are data.
//!
//! A text is read with a [`Legend`] into a [`Level`], which a [`Physics`] turns into a [`Stage`].
//! [`sim::step`] advances a state of a stage; [`Platformer`] is the same behind [`seta_core::Env`].

mod env;
mod generator;
mod legend;
mod level;
mod load;
mod packing;
mod physics;
mod picture;
mod recording;
pub mod sim;
mod stage;
mod window;

pub use env::Platformer;
pub use generator::{generate, generate_text};
pub use legend::Legend;
pub use level::Level;
pub use load::load;
pub use physics::Physics;
pub use recording::{Frame, parse_inputs};
pub use stage::Stage;

/// Results record this. It changes whenever a rule does.
pub const VERSION: &str = "platformer-v1";
