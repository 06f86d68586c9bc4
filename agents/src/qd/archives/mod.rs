//! Archives keep the best solution of each kind.

mod axis;
mod elite;
mod grid;
mod spacing;
mod unstructured;

pub use axis::Axis;
pub use elite::Elite;
pub use grid::Grid;
pub use unstructured::Unstructured;

use super::luck::pick;
use super::{Batch, QdError};
use seta_core::Stream;

/// A collection of elites, told apart by their descriptors. A refusal leaves it as it was.
pub trait Archive: Send + Sync {
    fn solution_length(&self) -> usize;

    fn descriptor_length(&self) -> usize;

    /// The most elites that it can hold, if there is a limit.
    fn capacity(&self) -> Option<usize>;

    /// The elites, in an order that depends only on what was added.
    fn elites(&self) -> &[Elite];

    /// The elite that a solution with this descriptor would compete with: the one in its cell of a
    /// grid, or the nearest in an unstructured archive.
    fn find(&self, descriptor: &[f32]) -> Result<Option<&Elite>, QdError>;

    /// Offers evaluated solutions, and says how each fared.
    fn add(&mut self, batch: &Batch) -> Result<Vec<Outcome>, QdError>;

    /// Starts again from `elites`, which compete for places and keep their counts of evaluations.
    fn rebuild(&mut self, elites: Vec<Elite>) -> Result<(), QdError>;

    /// Offers one evaluated solution.
    fn insert(
        &mut self,
        solution: &[f32],
        objective: f64,
        descriptor: &[f32],
    ) -> Result<Outcome, QdError> {
        let batch = Batch::single(self, solution, &objective, descriptor)?;
        Ok(self.add(&batch)?[0])
    }

    /// Any elite, with equal chances.
    fn sample(&self, stream: Stream) -> Option<&Elite> {
        pick(self.elites(), stream)
    }

    fn best(&self) -> Option<&Elite> {
        let elites = self.elites().iter();
        elites.max_by(|a, b| a.objective.total_cmp(&b.objective))
    }

    fn stats(&self) -> Stats {
        let elites = self.elites();
        Stats {
            elites: elites.len(),
            qd_score: elites.iter().fold(0.0, |sum, elite| sum + elite.objective),
            coverage: self.capacity().map(|all| elites.len() as f64 / all as f64),
            best: self.best().map(|elite| elite.objective),
        }
    }
}

/// How a solution fared in an archive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub status: Status,
    /// The objective less the threshold that it had to beat, or less 0 where there was none.
    pub improvement: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Rejected,
    /// It beat the threshold of an occupied place.
    Improved,
    /// It found an empty place.
    New,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stats {
    pub elites: usize,
    /// The sum of the elites' objectives. It rewards coverage only if they are positive.
    pub qd_score: f64,
    /// The share of the capacity that is filled, from 0 to 1.
    pub coverage: Option<f64>,
    /// The highest objective.
    pub best: Option<f64>,
}

fn check_descriptor(archive: &dyn Archive, descriptor: &[f32]) -> Result<(), QdError> {
    let length = archive.descriptor_length();
    super::error::check_length("a descriptor", length, descriptor.len())?;
    super::batch::check_finite("descriptor", descriptor, length)
}

fn check_elites(archive: &dyn Archive, elites: &[Elite]) -> Result<(), QdError> {
    for (index, elite) in elites.iter().enumerate() {
        match Batch::single(
            archive,
            &elite.solution,
            &elite.objective,
            &elite.descriptor,
        ) {
            Err(QdError::NotFinite { what, .. }) => return Err(QdError::NotFinite { what, index }),
            checked => checked?,
        };
    }
    Ok(())
}
