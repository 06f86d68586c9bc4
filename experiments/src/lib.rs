//! Studies that join worlds, players and metrics, and the store for their results.

pub mod patrol;
pub mod rank;
pub mod store;

pub use seta_agents::Device;
