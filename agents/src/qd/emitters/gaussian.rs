//! The mutation of plain MAP-Elites.

use super::{Bounds, Emitter, check_archive, check_sigmas, check_start, parents};
use crate::qd::error::{QdError, check_length, require};
use crate::qd::luck::normals;
use crate::qd::{Archive, Solutions};
use seta_core::Stream;

/// Adds normal noise to random elites, or to `start` while the archive is empty.
#[derive(Clone, Debug)]
pub struct Gaussian {
    start: Vec<f32>,
    sigmas: Vec<f32>,
    batch_size: usize,
    bounds: Option<Bounds>,
}

impl Gaussian {
    pub fn new(start: &[f32], sigma: f32, batch_size: usize) -> Result<Self, QdError> {
        Self::per_dimension(start, &vec![sigma; start.len()], batch_size)
    }

    /// With a standard deviation for each number of the solution.
    pub fn per_dimension(
        start: &[f32],
        sigmas: &[f32],
        batch_size: usize,
    ) -> Result<Self, QdError> {
        check_start(start)?;
        check_length("the list of sigmas", start.len(), sigmas.len())?;
        check_sigmas(sigmas)?;
        require(batch_size > 0, "a batch needs at least one solution")?;
        Ok(Self {
            start: start.to_vec(),
            sigmas: sigmas.to_vec(),
            batch_size,
            bounds: None,
        })
    }

    /// Clips its solutions to `bounds`.
    pub fn within(mut self, bounds: Bounds) -> Result<Self, QdError> {
        self.bounds = Some(bounds.fit(self.start.len())?);
        Ok(self)
    }
}

impl Emitter for Gaussian {
    fn ask(&mut self, archive: &dyn Archive, stream: Stream) -> Result<Solutions, QdError> {
        let length = self.start.len();
        check_archive(archive, length)?;
        let noise = normals(self.batch_size * length, stream.purpose("noise"));
        let mut solutions = Solutions::new(length, noise)?;
        let parents = parents(archive, &self.start, stream.purpose("parent"));
        for (solution, parent) in solutions.iter_mut().zip(parents) {
            for ((value, parent), sigma) in solution.iter_mut().zip(parent).zip(&self.sigmas) {
                *value = parent + sigma * *value;
            }
            if let Some(bounds) = &self.bounds {
                bounds.clip(solution);
            }
        }
        Ok(solutions)
    }
}
