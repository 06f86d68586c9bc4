//! Games that run in their own engine, and are played over a socket.

mod launch;
mod wire;

pub use launch::Launched;
pub use wire::{Broken, Wire};
