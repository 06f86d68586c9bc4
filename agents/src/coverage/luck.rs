//! One draw after another from a stream.

use seta_core::Stream;

pub struct Luck {
    stream: Stream,
    drawn: u64,
}

impl Luck {
    pub fn new(stream: Stream) -> Self {
        Self { stream, drawn: 0 }
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        self.drawn += 1;
        (self.stream.number(self.drawn).seed() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }
}
