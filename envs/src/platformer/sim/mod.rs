//! The step function. It is written once, over flat 32-bit words, and compiles both as ordinary
//! Rust and into GPU kernels. Kernels have no early `return`, `continue` or enums, hence the style.

pub mod body;
mod feel;
pub mod hero;
pub mod layout;
mod spawn;
pub mod sprite;
pub mod surface;
mod terrain;
mod tick;
mod touch;

pub use spawn::camera;
pub use tick::step;
pub use touch::{is_stomp, touches};
