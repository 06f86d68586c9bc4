//! Studies that join worlds, players and metrics, and the store for their results.

pub mod patrol;
pub mod rank;
pub mod robustness;
pub mod store;
pub mod train;

pub use seta_agents::Device;
