//! Playing a script: one page at a time, and then every state that a reader can reach.

mod evaluate;
mod facts;
mod focus;
mod forms;
mod operations;
mod page;
mod states;
mod turn;

pub use facts::Facts;
pub use focus::Focus;
pub use page::Page;
pub use states::{Graph, passage_named};
pub use turn::Player;
