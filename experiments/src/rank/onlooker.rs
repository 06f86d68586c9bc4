//! Somebody who edits levels and waits for their numbers.

use seta_agents::platformer::Memory;
use seta_core::Estimate;

type Tell = dyn Fn(&str, Option<Estimate>) + Send + Sync;

pub struct Onlooker {
    /// It spares the planner the parts of a level that an edit left alone.
    pub(super) memory: Memory,
    pub(super) tell: Box<Tell>,
}

impl Onlooker {
    /// `tell` gets each level's path and a first, rough difficulty; or none, if the quick search
    /// has found no route and the slow ones begin.
    pub fn new(tell: impl Fn(&str, Option<Estimate>) + Send + Sync + 'static) -> Self {
        Self {
            memory: Memory::default(),
            tell: Box::new(tell),
        }
    }
}

impl std::fmt::Debug for Onlooker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Onlooker")
    }
}
