//! Tests that cover a statechart, and the behaviour that plays a dungeon by such tests.

mod aim;
mod diverse;
mod dungeon;
mod flow;
mod luck;
mod marks;
mod postman;
mod search;
mod seeker;
mod shrink;
mod tour;
mod walk;
mod walker;

pub use diverse::{Diverse, DiverseSuite};
pub use dungeon::{Coverage, Played, Testers};
pub use seeker::Step;
pub use shrink::shrink;
pub use walk::{Reach, Walk};
pub use walker::{Settings, Walker};

/// No walk is longer, in edges.
pub const MOST_STEPS: usize = 1_000_000;

/// The edges that are taken, from the model's start.
pub type Test = Vec<usize>;
