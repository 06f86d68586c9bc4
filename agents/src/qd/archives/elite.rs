//! What an archive keeps of a solution.

use crate::qd::Batch;

#[derive(Clone, Debug, PartialEq)]
pub struct Elite {
    pub solution: Vec<f32>,
    pub objective: f64,
    pub descriptor: Vec<f32>,
    /// In a grid, the number of its cell, with the last axis counting fastest. In an unstructured
    /// archive, its index among the elites.
    pub cell: usize,
    /// 1, plus its re-evaluations.
    pub evaluations: u32,
}

impl Elite {
    pub(super) fn new(batch: &Batch, index: usize, cell: usize) -> Self {
        Self {
            solution: batch.solution(index).to_vec(),
            objective: batch.objective(index),
            descriptor: batch.descriptor(index).to_vec(),
            cell,
            evaluations: 1,
        }
    }

    /// Gives this place to another solution, without allocating.
    pub(super) fn replace(&mut self, batch: &Batch, index: usize) {
        self.solution.copy_from_slice(batch.solution(index));
        self.objective = batch.objective(index);
        self.descriptor.copy_from_slice(batch.descriptor(index));
        self.evaluations = 1;
    }
}
