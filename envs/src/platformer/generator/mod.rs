//! Short random levels of many styles, for training and for tests. Not all can be cleared.

mod clutter;
mod recipe;
mod sketch;
mod terrain;

pub use recipe::Recipe;

use super::{Legend, Level};
use seta_core::Stream;
use sketch::{Sketch, WIDTH};
use std::sync::LazyLock;

/// The level that belongs to a stream.
pub fn generate(stream: Stream) -> Level {
    static LEGEND: LazyLock<Legend> = LazyLock::new(Legend::default);
    let level = Level::parse("generated", &generate_text(stream), &LEGEND);
    level.expect("a sketch has only characters of the default legend, and one exit")
}

/// The same in the default legend.
pub fn generate_text(stream: Stream) -> String {
    let mut sketch = Sketch::new(stream, WIDTH);
    terrain::lay(&mut sketch);
    clutter::build(&mut sketch);
    clutter::populate(&mut sketch);
    sketch.text(WIDTH)
}
