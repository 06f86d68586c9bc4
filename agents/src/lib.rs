//! Who plays, and how they err.
//!
//! [`perturb`] and [`BlackBox`] serve every world; [`platformer`] holds the players made for one.

mod black_box;
pub mod perturb;
pub mod platformer;
pub mod qd;

pub use black_box::{BlackBox, BlackBoxes};
