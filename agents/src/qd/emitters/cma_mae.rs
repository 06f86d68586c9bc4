//! The emitter of Fontaine and Nikolaidis's CMA-MAE.

use super::cma_es::{CmaEs, Generation};
use super::{Bounds, Emitter, check_archive, check_start};
use crate::qd::error::{QdError, check_length, require};
use crate::qd::{Archive, Batch, Outcome, Solutions};
use seta_core::Stream;

/// A batch whose improvements all lie this close together shows no way forward.
const FLAT: f64 = 1e-12;

/// CMA-ES that climbs the improvement of the archive. The better half of each batch are the
/// parents. When the search has converged, it restarts from a random elite.
///
/// Use it with an [annealed](crate::qd::Grid::annealed) grid. Memory and time for each solution
/// grow with the square of the solution's length.
#[derive(Clone, Debug)]
pub struct CmaMae {
    start: Vec<f32>,
    search: CmaEs,
    bounds: Option<Bounds>,
    /// The batch that is out for evaluation, and the luck of a restart after it.
    waiting: Option<(Generation, Stream)>,
    restarts: usize,
}

impl CmaMae {
    /// Searches around `start`, at first with the standard deviation `sigma`.
    pub fn new(start: &[f32], sigma: f32, batch_size: usize) -> Result<Self, QdError> {
        check_start(start)?;
        let positive = sigma.is_finite() && sigma > 0.0;
        require(positive, "CMA needs a finite sigma above 0")?;
        require(batch_size >= 2, "CMA needs batches of 2 or more to rank")?;
        Ok(Self {
            start: start.to_vec(),
            search: CmaEs::new(start, sigma.into(), batch_size),
            bounds: None,
            waiting: None,
            restarts: 0,
        })
    }

    /// Reflects its solutions into `bounds`. Drawing again until a solution is inside can take for
    /// ever, and clipping would leave the search on a plateau outside.
    pub fn within(mut self, bounds: Bounds) -> Result<Self, QdError> {
        self.bounds = Some(bounds.fit(self.start.len())?);
        Ok(self)
    }

    pub fn restarts(&self) -> usize {
        self.restarts
    }
}

impl Emitter for CmaMae {
    fn ask(&mut self, archive: &dyn Archive, stream: Stream) -> Result<Solutions, QdError> {
        check_archive(archive, self.start.len())?;
        if let Some(bounds) = &self.bounds {
            // Much wider samples fold into uniform noise, from which nothing can be learnt.
            self.search
                .confine(bounds.widths().map(|width| width / 3.0));
        }
        let generation = self.search.sample(stream.purpose("noise"));
        let mut solutions = Solutions::new(self.start.len(), self.search.points(&generation))?;
        if let Some(bounds) = &self.bounds {
            solutions.iter_mut().for_each(|x| bounds.reflect(x));
        }
        self.waiting = Some((generation, stream.purpose("restart")));
        Ok(solutions)
    }

    fn tell(
        &mut self,
        archive: &dyn Archive,
        _batch: &Batch,
        outcomes: &[Outcome],
    ) -> Result<(), QdError> {
        let (generation, stream) = self.waiting.as_ref().ok_or(QdError::NotAsked)?;
        check_archive(archive, self.start.len())?;
        check_length("the list of outcomes", generation.len(), outcomes.len())?;
        let gain = |index: usize| outcomes[index].improvement;
        let mut ranking: Vec<usize> = (0..outcomes.len()).collect();
        ranking.sort_by(|&a, &b| gain(b).total_cmp(&gain(a)));

        self.search.learn(generation, &ranking);
        let flat = gain(ranking[0]) - gain(ranking[ranking.len() - 1]) < FLAT;
        if flat || self.search.is_spent() {
            let elite = archive.sample(*stream);
            let from = elite.map_or(&self.start, |elite| &elite.solution);
            self.search.restart(from);
            self.restarts += 1;
        }
        self.waiting = None;
        Ok(())
    }
}
