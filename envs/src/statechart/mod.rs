//! Extended state machines: states and transitions with guards and actions in JavaScript, which
//! say what to send to a game and what it should then show. `docs/models.md` describes the files.

mod effect;
mod engine;
mod env;
mod generator;
mod machine;
mod model;
mod read;

pub use effect::{Command, Effect, Expected, View};
pub use env::Statechart;
pub use generator::{Condition, Generator, Stage};
pub use machine::{Machine, Move, State};
pub use model::{Diagram, Edge, Model, Script, Start, Vertex, Way};
pub use read::ModelFile;
