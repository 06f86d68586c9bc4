//! Solutions with their evaluations, checked once.

use super::error::{QdError, check_length, require};
use super::{Archive, Solutions};
use std::ops::Range;

/// Evaluated solutions. Every number is finite, and each solution has one objective and one
/// descriptor.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    solutions: &'a [f32],
    objectives: &'a [f64],
    descriptors: &'a [f32],
    solution_length: usize,
    descriptor_length: usize,
}

impl<'a> Batch<'a> {
    /// Higher objectives are better. The descriptors lie end to end.
    pub fn new(
        solutions: &'a Solutions,
        objectives: &'a [f64],
        descriptors: &'a [f32],
        descriptor_length: usize,
    ) -> Result<Self, QdError> {
        check_length("the list of objectives", solutions.len(), objectives.len())?;
        let batch = Self {
            solutions: solutions.as_flat(),
            objectives,
            descriptors,
            solution_length: solutions.solution_length(),
            descriptor_length,
        };
        batch.checked()
    }

    /// A batch of one solution, fit for `archive`.
    pub(super) fn single(
        archive: &(impl Archive + ?Sized),
        solution: &'a [f32],
        objective: &'a f64,
        descriptor: &'a [f32],
    ) -> Result<Self, QdError> {
        let batch = Self {
            solutions: solution,
            objectives: std::slice::from_ref(objective),
            descriptors: descriptor,
            solution_length: solution.len(),
            descriptor_length: descriptor.len(),
        };
        batch.fits(archive)?;
        batch.checked()
    }

    fn checked(self) -> Result<Self, QdError> {
        let length = self.descriptor_length;
        require(length > 0, "a descriptor needs at least one number")?;
        let expected = self.len().saturating_mul(length);
        check_length("the list of descriptors", expected, self.descriptors.len())?;
        if let Some(index) = self.objectives.iter().position(|value| !value.is_finite()) {
            let what = "objective";
            return Err(QdError::NotFinite { what, index });
        }
        check_finite("descriptor", self.descriptors, length)?;
        check_finite("solution", self.solutions, self.solution_length)?;
        Ok(self)
    }

    /// Checks that solutions and descriptors have the lengths that `archive` keeps.
    pub fn fits(&self, archive: &(impl Archive + ?Sized)) -> Result<(), QdError> {
        let (solution, descriptor) = (archive.solution_length(), archive.descriptor_length());
        check_length("a solution", solution, self.solution_length)?;
        check_length("a descriptor", descriptor, self.descriptor_length)
    }

    pub fn len(&self) -> usize {
        self.objectives.len()
    }

    pub fn is_empty(&self) -> bool {
        self.objectives.is_empty()
    }

    pub fn solution(&self, index: usize) -> &'a [f32] {
        rows(self.solutions, self.solution_length, index..index + 1)
    }

    pub fn objective(&self, index: usize) -> f64 {
        self.objectives[index]
    }

    pub fn descriptor(&self, index: usize) -> &'a [f32] {
        rows(self.descriptors, self.descriptor_length, index..index + 1)
    }

    /// Some of the solutions, such as those of one emitter.
    pub fn part(&self, range: Range<usize>) -> Self {
        Self {
            solutions: rows(self.solutions, self.solution_length, range.clone()),
            objectives: &self.objectives[range.clone()],
            descriptors: rows(self.descriptors, self.descriptor_length, range),
            ..*self
        }
    }
}

fn rows(values: &[f32], length: usize, range: Range<usize>) -> &[f32] {
    &values[range.start * length..range.end * length]
}

/// Names the first row of `length` numbers that is not finite.
pub(super) fn check_finite(
    what: &'static str,
    values: &[f32],
    length: usize,
) -> Result<(), QdError> {
    // With no early exit, the usual case runs on vectors.
    if values.iter().fold(true, |all, x| all & x.is_finite()) {
        return Ok(());
    }
    let index = values.iter().take_while(|x| x.is_finite()).count() / length;
    Err(QdError::NotFinite { what, index })
}
