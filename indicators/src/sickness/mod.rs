//! Cybersickness: features of each minute of video and input, and a forest that tells the risk.

pub mod flow;
mod inputs;
mod model;
mod picture;

pub use inputs::input_features;
pub use model::{Assessment, FORMAT, GROWTH, Model};
pub use picture::{FRAME_BYTES, RATE, Watcher};

/// Features, with a row for each minute.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Minutes {
    pub names: Vec<String>,
    pub rows: Vec<Minute>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Minute {
    /// Empty if unknown.
    pub person: String,
    /// From 0.
    pub number: Option<u32>,
    /// Finite, and in the order of the names.
    pub features: Vec<f32>,
    pub rating: Option<f64>,
}

/// A name and a value for each feature of one minute.
pub type Features = Vec<(String, f32)>;
