//! Studies that join worlds, players and metrics, and the store for their results.

mod device;
pub mod rank;
pub mod store;

pub use device::Device;
