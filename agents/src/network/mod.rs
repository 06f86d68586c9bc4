//! Trained networks, without what trained them: in floats, in files, and in integers for episodes.

mod float;
pub mod kernel;
mod quantised;

pub use float::{Activation, Layer, Network};
pub use quantised::Quantised;
