//! Vassiliades and Mouret's directional variation.

use super::{Bounds, Emitter, check_archive, check_sigmas, check_start, parents};
use crate::qd::error::{QdError, check_length, require};
use crate::qd::luck::normals;
use crate::qd::{Archive, Solutions};
use seta_core::Stream;

/// From two random elites x and y, proposes x + iso × N(0, I) + line × N(0, 1) × (y − x). While
/// the archive is empty, both are `start`.
#[derive(Clone, Debug)]
pub struct IsoLine {
    start: Vec<f32>,
    iso: Vec<f32>,
    line: f32,
    batch_size: usize,
    bounds: Option<Bounds>,
}

impl IsoLine {
    pub fn new(start: &[f32], iso: f32, line: f32, batch_size: usize) -> Result<Self, QdError> {
        Self::per_dimension(start, &vec![iso; start.len()], line, batch_size)
    }

    /// With an `iso` for each number of the solution.
    pub fn per_dimension(
        start: &[f32],
        iso: &[f32],
        line: f32,
        batch_size: usize,
    ) -> Result<Self, QdError> {
        check_start(start)?;
        check_length("the list of sigmas", start.len(), iso.len())?;
        check_sigmas(iso)?;
        check_sigmas(&[line])?;
        require(batch_size > 0, "a batch needs at least one solution")?;
        Ok(Self {
            start: start.to_vec(),
            iso: iso.to_vec(),
            line,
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

impl Emitter for IsoLine {
    fn ask(&mut self, archive: &dyn Archive, stream: Stream) -> Result<Solutions, QdError> {
        let length = self.start.len();
        check_archive(archive, length)?;
        let noise = normals(self.batch_size * length, stream.purpose("noise"));
        let mut solutions = Solutions::new(length, noise)?;
        let lines = normals(self.batch_size, stream.purpose("line"));
        let parents = |purpose| parents(archive, &self.start, stream.purpose(purpose));
        let pairs = parents("parent").zip(parents("mate"));
        for ((solution, (parent, mate)), along) in solutions.iter_mut().zip(pairs).zip(lines) {
            let parents = parent.iter().zip(mate);
            let along = self.line * along;
            for ((value, (x, y)), iso) in solution.iter_mut().zip(parents).zip(&self.iso) {
                *value = x + iso * *value + along * (y - x);
            }
            if let Some(bounds) = &self.bounds {
                bounds.clip(solution);
            }
        }
        Ok(solutions)
    }
}
