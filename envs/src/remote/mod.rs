//! Games that run in their own engine, and are played over a socket.

pub mod godot;
mod launch;
mod unity;
mod wire;

pub use launch::Launched;
pub use unity::{Reply, Request, Shown, Unity};
pub use wire::{Broken, Wire};
