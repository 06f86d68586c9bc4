//! Limits on the numbers of a solution.

use crate::qd::error::{QdError, check_length, require};
use std::ops::RangeInclusive;

/// The lowest and highest value of each number of a solution. An infinite end is open.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    lower: Vec<f32>,
    upper: Vec<f32>,
}

impl Bounds {
    pub fn new(lower: &[f32], upper: &[f32]) -> Result<Self, QdError> {
        check_length("the upper bounds", lower.len(), upper.len())?;
        let has_room = |(&low, &high): (&f32, &f32)| low.max(f32::MIN) <= high.min(f32::MAX);
        let numbers = !lower.iter().chain(upper).any(|end| end.is_nan());
        require(
            numbers && lower.iter().zip(upper).all(has_room),
            "each pair of bounds must have a finite value from the lower to the upper",
        )?;
        Ok(Self {
            lower: lower.to_vec(),
            upper: upper.to_vec(),
        })
    }

    /// The same range for every number.
    pub fn uniform(solution_length: usize, range: RangeInclusive<f32>) -> Result<Self, QdError> {
        let (low, high) = range.into_inner();
        Self::new(&vec![low; solution_length], &vec![high; solution_length])
    }

    pub(super) fn fit(self, solution_length: usize) -> Result<Self, QdError> {
        check_length("the bounds", solution_length, self.lower.len())?;
        Ok(self)
    }

    pub(super) fn widths(&self) -> impl Iterator<Item = f64> {
        let pairs = self.lower.iter().zip(&self.upper);
        pairs.map(|(&low, &high)| f64::from(high) - f64::from(low))
    }

    /// Moves each number that is outside to its nearer bound.
    pub fn clip(&self, solution: &mut [f32]) {
        for ((value, &low), &high) in solution.iter_mut().zip(&self.lower).zip(&self.upper) {
            *value = value.clamp(low, high);
        }
    }

    /// Folds each number that is outside back in, as between two mirrors.
    pub fn reflect(&self, solution: &mut [f32]) {
        for ((value, &low), &high) in solution.iter_mut().zip(&self.lower).zip(&self.upper) {
            if !(low..=high).contains(value) {
                let folded = fold((*value).into(), low.into(), high.into());
                *value = (folded as f32).clamp(low, high);
            }
        }
    }
}

fn fold(value: f64, low: f64, high: f64) -> f64 {
    let width = high - low;
    if width == 0.0 {
        return low;
    }
    let (wall, inward) = if value < low {
        (low, 1.0)
    } else {
        (high, -1.0)
    };
    // With an open end the width is infinite, and the overshoot comes through unchanged.
    let overshoot = (value - wall).abs() % (2.0 * width);
    wall + inward * overshoot.min(2.0 * width - overshoot)
}
