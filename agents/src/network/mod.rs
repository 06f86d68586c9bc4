//! Trained networks, without what trained them: in floats, in files, and in integers for episodes.

mod activation;
mod batch;
mod file;
mod float;
pub mod kernel;
mod policy;
mod quantised;

pub use activation::Activation;
pub use batch::Batch;
pub use file::WeightFile;
pub use float::{Layer, Network};
pub use policy::Policy;
pub use quantised::Quantised;
