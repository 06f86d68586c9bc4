//! Studies that join worlds, players and metrics, and the store for their results.

pub mod calibrate;
pub mod generate;
pub mod patrol;
pub mod rank;
pub mod robustness;
pub mod starter;
pub mod store;
pub mod suite;
pub mod sweep;
pub mod train;

pub use seta_agents::Device;
