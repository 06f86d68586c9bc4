//! Where a run gets its worlds from.

use seta_core::VectorEnv;

/// Any function from a count of slots to that many worlds is one.
pub trait Worlds {
    /// Those that cannot be multiplied give as many as there are.
    fn make(&self, slots: usize) -> Box<dyn VectorEnv>;

    /// Whether Seta simulates them. One that runs elsewhere cannot play an episode again, and may
    /// break down at any step.
    fn are_simulated(&self) -> bool {
        true
    }

    /// If they have broken down: how, and the actions that led there.
    fn post_mortem(&self) -> Option<serde_json::Value> {
        None
    }
}

impl<V: VectorEnv + 'static, F: Fn(usize) -> V> Worlds for F {
    fn make(&self, slots: usize) -> Box<dyn VectorEnv> {
        Box::new(self(slots))
    }
}
