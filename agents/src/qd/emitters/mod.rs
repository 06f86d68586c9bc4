//! Emitters propose solutions.

mod bounds;
mod cma_es;
mod cma_mae;
mod gaussian;
mod iso_line;

pub use bounds::Bounds;
pub use cma_mae::CmaMae;
pub use gaussian::Gaussian;
pub use iso_line::IsoLine;

use super::error::{QdError, check_length, require};
use super::luck::pick;
use super::{Archive, Batch, Outcome, Solutions};
use seta_core::Stream;

/// A source of solutions, which may learn from how they fare.
pub trait Emitter: Send {
    /// Proposes a batch. All luck comes from `stream`, so give each call a branch of its own.
    fn ask(&mut self, archive: &dyn Archive, stream: Stream) -> Result<Solutions, QdError>;

    /// Hears how its last batch fared, once `archive` has been offered it.
    fn tell(
        &mut self,
        _archive: &dyn Archive,
        _batch: &Batch,
        _outcomes: &[Outcome],
    ) -> Result<(), QdError> {
        Ok(())
    }
}

/// Random elites' solutions without end, or `start` while there are none.
fn parents<'a>(
    archive: &'a dyn Archive,
    start: &'a [f32],
    stream: Stream,
) -> impl Iterator<Item = &'a [f32]> {
    let elites = archive.elites();
    (0..).map(move |number| pick(elites, stream.number(number)).map_or(start, |e| &e.solution))
}

fn check_start(start: &[f32]) -> Result<(), QdError> {
    require(!start.is_empty(), "a solution needs at least one number")?;
    let finite = start.iter().all(|value| value.is_finite());
    require(finite, "the starting solution must be finite")
}

fn check_sigmas(sigmas: &[f32]) -> Result<(), QdError> {
    let valid = |&sigma: &f32| sigma.is_finite() && sigma >= 0.0;
    require(
        sigmas.iter().all(valid),
        "a sigma must be finite and not negative",
    )
}

fn check_archive(archive: &dyn Archive, solution_length: usize) -> Result<(), QdError> {
    let expected = archive.solution_length();
    check_length("the emitter's solutions", expected, solution_length)
}
