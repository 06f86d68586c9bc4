//! Studies that join worlds, players and metrics, and the store for their results.

pub mod store;
