//! The step function. It is written once, over flat 32-bit words, and compiles both as ordinary
//! Rust and into GPU kernels.

pub mod layout;
mod notice;
mod tick;
mod watch;

pub use notice::{NOTICE, in_sight};
pub use tick::{begin, clear, rest, step};
pub use watch::{pose_at, post_guards, schedule_of};
