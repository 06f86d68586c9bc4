//! Who plays, and how they err.
//!
//! [`perturb`] and [`BlackBox`] serve every world; [`platformer`] and [`patrol`] hold the players
//! made for one.

mod black_box;
pub mod cards;
pub mod coverage;
mod device;
#[cfg(feature = "gpu")]
pub mod gpu;
mod many;
pub mod network;
pub mod patrol;
pub mod persona;
pub mod perturb;
pub mod platformer;
pub mod qd;
mod troupe;

pub use black_box::{BlackBox, BlackBoxes};
pub use device::Device;
pub use many::{Local, Many};
pub use troupe::{Actor, Task, Troupe};
