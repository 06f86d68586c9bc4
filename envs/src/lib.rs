//! Seta's worlds, one folder each. They know the SETA interface and nothing of who plays them.

pub mod dungeon;
#[cfg(feature = "gym-rs")]
pub mod gym;
pub mod patrol;
pub mod platformer;
pub mod remote;
mod sheet;
pub mod statechart;
pub mod story;
mod text;
pub mod traces;

pub use sheet::{Row, Sheet};
pub use text::{
    InputError, ending, from_json, from_toml, nearest, read_bytes, read_text, read_text_within,
    sha256, with_nearest,
};
