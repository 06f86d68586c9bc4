//! Turns a stream into the many draws that one batch needs.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use seta_core::Stream;

/// A generator that lives for one call, so that results depend on the stream alone.
pub(super) struct Luck(Xoshiro256PlusPlus);

impl Luck {
    pub fn new(stream: Stream) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(stream.seed()))
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.0.random_range(0..items.len())])
    }

    /// Draws from the standard normal distribution.
    pub fn normals(&mut self, count: usize) -> Vec<f32> {
        (0..count).map(|_| self.0.sample(StandardNormal)).collect()
    }
}
