//! One dimension of a grid.

use crate::qd::error::{QdError, require};
use std::ops::RangeInclusive;

/// A range cut into equal bins. A value outside it belongs to the bin at that end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub low: f32,
    pub high: f32,
    pub bins: usize,
}

impl Axis {
    pub fn new(range: RangeInclusive<f32>, bins: usize) -> Self {
        let (low, high) = range.into_inner();
        Self { low, high, bins }
    }

    pub(super) fn check(&self) -> Result<(), QdError> {
        require(self.bins > 0, "an axis needs at least one bin")?;
        require(
            self.low.is_finite() && self.high.is_finite() && self.low < self.high,
            "an axis needs a finite range from low to high",
        )
    }

    pub(super) fn bin(&self, value: f32) -> usize {
        let (low, high) = (f64::from(self.low), f64::from(self.high));
        let place = (f64::from(value) - low) * self.bins as f64 / (high - low);
        // The cast takes negative places to 0.
        (place as usize).min(self.bins - 1)
    }
}
