//! The archive of MAP-Elites, with the annealed thresholds of CMA-MAE.

use super::{Archive, Axis, Elite, Outcome, Status, check_descriptor, check_elites};
use crate::qd::Batch;
use crate::qd::error::{QdError, require};
use rustc_hash::FxHashMap;

/// One elite for each cell of a grid over the descriptors. Empty cells cost nothing.
///
/// A batch is judged against the thresholds from before it. Of its solutions that pass in one
/// cell, the best is kept.
#[derive(Clone, Debug)]
pub struct Grid {
    solution_length: usize,
    axes: Vec<Axis>,
    cells: usize,
    annealing: Option<Annealing>,
    elites: Vec<Elite>,
    occupied: FxHashMap<usize, Place>,
}

#[derive(Clone, Copy, Debug)]
struct Place {
    /// The index in `elites`.
    elite: usize,
    threshold: f64,
}

#[derive(Clone, Copy, Debug)]
struct Annealing {
    learning_rate: f64,
    minimum: f64,
}

impl Grid {
    /// A grid with one axis for each number of the descriptor.
    pub fn new(solution_length: usize, axes: &[Axis]) -> Result<Self, QdError> {
        require(solution_length > 0, "a solution needs at least one number")?;
        require(!axes.is_empty(), "a grid needs at least one axis")?;
        axes.iter().try_for_each(Axis::check)?;
        let mut bins = axes.iter().map(|axis| axis.bins);
        let cells = bins.try_fold(1, usize::checked_mul);
        Ok(Self {
            solution_length,
            axes: axes.to_vec(),
            cells: cells.ok_or(QdError::Setting("the grid has too many cells to number"))?,
            annealing: None,
            elites: Vec::new(),
            occupied: FxHashMap::default(),
        })
    }

    /// Makes it CMA-MAE's archive. A cell's threshold starts at `minimum_threshold`, and moves by
    /// `learning_rate` of the way to each objective that beats it.
    pub fn annealed(mut self, learning_rate: f64, minimum_threshold: f64) -> Result<Self, QdError> {
        let rate_is_share = (0.0..=1.0).contains(&learning_rate);
        require(rate_is_share, "the learning rate must be from 0 to 1")?;
        let minimum = minimum_threshold;
        require(minimum.is_finite(), "the minimum threshold must be finite")?;
        require(self.elites.is_empty(), "anneal a grid before filling it")?;
        self.annealing = Some(Annealing {
            learning_rate,
            minimum,
        });
        Ok(self)
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The number of the cell that holds a descriptor.
    pub fn cell(&self, descriptor: &[f32]) -> Result<usize, QdError> {
        check_descriptor(self, descriptor)?;
        Ok(self.locate(descriptor))
    }

    /// A cell's bin on each axis.
    pub fn bins(&self, mut cell: usize) -> Vec<usize> {
        let mut bins = vec![0; self.axes.len()];
        for (bin, axis) in bins.iter_mut().zip(&self.axes).rev() {
            *bin = cell % axis.bins;
            cell /= axis.bins;
        }
        bins
    }

    fn locate(&self, descriptor: &[f32]) -> usize {
        let values = self.axes.iter().zip(descriptor);
        values.fold(0, |cell, (axis, &value)| cell * axis.bins + axis.bin(value))
    }

    fn judge(&self, cell: usize, objective: f64) -> Outcome {
        let (threshold, passed) = match self.occupied.get(&cell) {
            Some(place) => (Some(place.threshold), Status::Improved),
            None => (self.annealing.map(|rule| rule.minimum), Status::New),
        };
        let passes = threshold.is_none_or(|threshold| objective > threshold);
        Outcome {
            status: if passes { passed } else { Status::Rejected },
            improvement: objective - threshold.unwrap_or(0.0),
        }
    }

    /// Gives a cell to the best of the solutions that passed there, as (cell, index in the batch).
    fn settle(&mut self, batch: &Batch, rivals: &[(usize, usize)]) {
        let (cell, mut best) = rivals[0];
        let mut mean = 0.0;
        for &(_, index) in rivals {
            mean += batch.objective(index) / rivals.len() as f64;
            if batch.objective(index) > batch.objective(best) {
                best = index;
            }
        }
        let threshold = |old| match self.annealing {
            Some(rule) => rule.raise(old, mean, rivals.len()),
            None => batch.objective(best),
        };
        if let Some(place) = self.occupied.get_mut(&cell) {
            place.threshold = threshold(Some(place.threshold));
            self.elites[place.elite].replace(batch, best);
        } else {
            self.occupy(Elite::new(batch, best, cell), threshold(None));
        }
    }

    fn occupy(&mut self, newcomer: Elite, threshold: f64) {
        let elite = self.elites.len();
        let place = Place { elite, threshold };
        self.occupied.insert(newcomer.cell, place);
        self.elites.push(newcomer);
    }
}

impl Archive for Grid {
    fn solution_length(&self) -> usize {
        self.solution_length
    }

    fn descriptor_length(&self) -> usize {
        self.axes.len()
    }

    fn capacity(&self) -> Option<usize> {
        Some(self.cells)
    }

    fn elites(&self) -> &[Elite] {
        &self.elites
    }

    fn find(&self, descriptor: &[f32]) -> Result<Option<&Elite>, QdError> {
        let place = self.occupied.get(&self.cell(descriptor)?);
        Ok(place.map(|place| &self.elites[place.elite]))
    }

    fn add(&mut self, batch: &Batch) -> Result<Vec<Outcome>, QdError> {
        batch.fits(self)?;
        let mut outcomes = Vec::with_capacity(batch.len());
        let mut passed = Vec::new();
        for index in 0..batch.len() {
            let cell = self.locate(batch.descriptor(index));
            let outcome = self.judge(cell, batch.objective(index));
            if outcome.status != Status::Rejected {
                passed.push((cell, index));
            }
            outcomes.push(outcome);
        }
        passed.sort_unstable();
        for rivals in passed.chunk_by(|a, b| a.0 == b.0) {
            self.settle(batch, rivals);
        }
        Ok(outcomes)
    }

    /// An annealed cell keeps its threshold, but no higher than its new elite's objective.
    fn rebuild(&mut self, mut elites: Vec<Elite>) -> Result<(), QdError> {
        check_elites(self, &elites)?;
        let before = std::mem::take(&mut self.occupied);
        self.elites.clear();
        elites.sort_by(|a, b| b.objective.total_cmp(&a.objective));
        for mut elite in elites {
            elite.cell = self.locate(&elite.descriptor);
            if self.judge(elite.cell, elite.objective).status != Status::New {
                continue;
            }
            let threshold = match (self.annealing, before.get(&elite.cell)) {
                (None, _) => elite.objective,
                (Some(_), Some(place)) => place.threshold.min(elite.objective),
                (Some(rule), None) => rule.raise(None, elite.objective, 1),
            };
            self.occupy(elite, threshold);
        }
        Ok(())
    }
}

impl Annealing {
    /// Fontaine and Nikolaidis's rule for a batch: `count` steps toward the mean of the objectives
    /// that passed, so that their order does not matter.
    fn raise(self, threshold: Option<f64>, mean: f64, count: usize) -> f64 {
        let kept: f64 = std::iter::repeat_n(1.0 - self.learning_rate, count).product();
        kept * threshold.unwrap_or(self.minimum) + (1.0 - kept) * mean
    }
}
