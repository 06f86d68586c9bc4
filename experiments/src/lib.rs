//! Studies that join worlds, players and metrics, and the store for their results.

pub mod calibrate;
pub mod edit;
pub mod experience;
pub mod game;
pub mod generate;
pub mod model;
pub mod pad;
pub mod patrol;
pub mod personas;
pub mod progression;
pub mod rank;
pub mod robustness;
pub mod sickness;
pub mod starter;
pub mod store;
pub mod subjects;
pub mod suite;
pub mod sweep;
pub mod train;

pub use seta_agents::Device;
