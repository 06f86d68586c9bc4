//! Seta's worlds, one folder each. They know the SETA interface and nothing of who plays them.

pub mod patrol;
pub mod platformer;
mod text;

pub use text::{InputError, read_text};
