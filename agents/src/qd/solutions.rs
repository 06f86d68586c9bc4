//! Solutions on their way to be evaluated.

use super::error::{QdError, check_length, require};
use std::ops::Index;
use std::slice::{ChunksExact, ChunksExactMut};

/// Solutions of one length, end to end in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Solutions {
    solution_length: usize,
    values: Vec<f32>,
}

impl Solutions {
    /// Cuts `values`, which may be empty, into solutions.
    pub fn new(solution_length: usize, values: Vec<f32>) -> Result<Self, QdError> {
        require(solution_length > 0, "a solution needs at least one number")?;
        let whole = values.len().next_multiple_of(solution_length);
        check_length("the list of solutions", whole, values.len())?;
        Ok(Self {
            solution_length,
            values,
        })
    }

    pub fn push(&mut self, solution: &[f32]) -> Result<(), QdError> {
        check_length("a solution", self.solution_length, solution.len())?;
        self.values.extend_from_slice(solution);
        Ok(())
    }

    pub(super) fn append(&mut self, other: Self) -> Result<(), QdError> {
        check_length("a solution", self.solution_length, other.solution_length)?;
        if self.values.is_empty() {
            self.values = other.values;
        } else {
            self.values.extend_from_slice(&other.values);
        }
        Ok(())
    }

    pub fn solution_length(&self) -> usize {
        self.solution_length
    }

    /// The number of solutions.
    pub fn len(&self) -> usize {
        self.values.len() / self.solution_length
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn iter(&self) -> ChunksExact<'_, f32> {
        self.values.chunks_exact(self.solution_length)
    }

    pub fn iter_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.solution_length)
    }

    pub fn as_flat(&self) -> &[f32] {
        &self.values
    }
}

impl Index<usize> for Solutions {
    type Output = [f32];

    fn index(&self, index: usize) -> &[f32] {
        &self.values[index * self.solution_length..][..self.solution_length]
    }
}
