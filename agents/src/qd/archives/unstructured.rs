//! The archive of novelty search with local competition.

use super::spacing::{Neighbour, Spacing, neighbours};
use super::{Archive, Elite, Outcome, Status, check_descriptor, check_elites};
use crate::qd::Batch;
use crate::qd::error::{QdError, require};

/// An archive without cells, for descriptors too long for a grid, such as trajectories.
///
/// A solution whose [novelty](Self::novelty) reaches the threshold gets a new place, unless an
/// elite has the very same descriptor. Any other replaces its nearest elite if it is better. A
/// batch is added one solution after another, so its solutions also compete among themselves.
#[derive(Clone, Debug)]
pub struct Unstructured {
    solution_length: usize,
    descriptor_length: usize,
    novelty_threshold: f64,
    neighbours: usize,
    capacity: Option<usize>,
    elites: Vec<Elite>,
    /// Kept only when there is a capacity.
    spacing: Spacing,
}

impl Unstructured {
    pub fn new(
        solution_length: usize,
        descriptor_length: usize,
        novelty_threshold: f64,
    ) -> Result<Self, QdError> {
        require(solution_length > 0, "a solution needs at least one number")?;
        require(
            descriptor_length > 0,
            "a descriptor needs at least one number",
        )?;
        require(
            novelty_threshold.is_finite() && novelty_threshold >= 0.0,
            "the novelty threshold must be finite and not negative",
        )?;
        Ok(Self {
            solution_length,
            descriptor_length,
            novelty_threshold,
            neighbours: 10,
            capacity: None,
            elites: Vec::new(),
            spacing: Spacing::default(),
        })
    }

    /// Measures novelty over this many nearest elites rather than 10.
    pub fn with_neighbours(mut self, neighbours: usize) -> Result<Self, QdError> {
        require(neighbours > 0, "novelty needs at least one neighbour")?;
        self.neighbours = neighbours;
        Ok(self)
    }

    /// Limits the number of elites. Once it is full, a novel solution that is further from every
    /// elite than the closest two are from each other replaces the worse of those two. So the
    /// archive keeps spreading, and never loses its best.
    pub fn with_capacity(mut self, capacity: usize) -> Result<Self, QdError> {
        require(capacity > 0, "the capacity must be at least 1")?;
        require(self.elites.is_empty(), "limit an archive before filling it")?;
        self.capacity = Some(capacity);
        Ok(self)
    }

    /// The mean Euclidean distance to the nearest elites; infinite while there are none.
    pub fn novelty(&self, descriptor: &[f32]) -> Result<f64, QdError> {
        check_descriptor(self, descriptor)?;
        let survey = self.survey(descriptor);
        Ok(survey.map_or(f64::INFINITY, |(_, novelty)| novelty))
    }

    /// The nearest elite, and the novelty.
    fn survey(&self, descriptor: &[f32]) -> Option<(Neighbour, f64)> {
        let mut near: Vec<Neighbour> = Vec::new();
        for other in neighbours(&self.elites, descriptor) {
            let last = near.get(self.neighbours - 1);
            if last.is_none_or(|last| other.distance < last.distance) {
                let rank = near.partition_point(|known| known.distance <= other.distance);
                near.insert(rank, other);
                near.truncate(self.neighbours);
            }
        }
        let total: f64 = near.iter().map(|other| other.distance).sum();
        Some((*near.first()?, total / near.len() as f64))
    }

    /// How a solution fares, and the index that it takes unless it is rejected.
    fn judge(&self, objective: f64, descriptor: &[f32]) -> (Outcome, usize) {
        let new = Outcome {
            status: Status::New,
            improvement: objective,
        };
        let Some((nearest, novelty)) = self.survey(descriptor) else {
            return (new, 0);
        };
        if novelty >= self.novelty_threshold
            && nearest.distance > 0.0
            && let Some(index) = self.room(nearest.distance)
        {
            return (new, index);
        }
        let improvement = objective - self.elites[nearest.index].objective;
        let status = if improvement > 0.0 {
            Status::Improved
        } else {
            Status::Rejected
        };
        let outcome = Outcome {
            status,
            improvement,
        };
        (outcome, nearest.index)
    }

    /// The index for a novel solution that is `clearance` away from its nearest elite.
    fn room(&self, clearance: f64) -> Option<usize> {
        if !self.is_full() {
            return Some(self.elites.len());
        }
        let (one, other) = self.spacing.closest_pair()?;
        let one_is_worse = self.elites[one].objective < self.elites[other.index].objective;
        (clearance > other.distance).then_some(if one_is_worse { one } else { other.index })
    }

    fn is_full(&self) -> bool {
        self.capacity == Some(self.elites.len())
    }

    fn place(&mut self, mut elite: Elite, index: usize) {
        elite.cell = index;
        match self.elites.get_mut(index) {
            Some(old) => *old = elite,
            None => self.elites.push(elite),
        }
        if self.capacity.is_some() {
            self.spacing.update(&self.elites, index);
        }
    }
}

impl Archive for Unstructured {
    fn solution_length(&self) -> usize {
        self.solution_length
    }

    fn descriptor_length(&self) -> usize {
        self.descriptor_length
    }

    fn capacity(&self) -> Option<usize> {
        self.capacity
    }

    fn elites(&self) -> &[Elite] {
        &self.elites
    }

    fn find(&self, descriptor: &[f32]) -> Result<Option<&Elite>, QdError> {
        check_descriptor(self, descriptor)?;
        let nearest = neighbours(&self.elites, descriptor).reduce(Neighbour::nearer);
        Ok(nearest.map(|nearest| &self.elites[nearest.index]))
    }

    fn add(&mut self, batch: &Batch) -> Result<Vec<Outcome>, QdError> {
        batch.fits(self)?;
        let offer = |row| {
            let (outcome, index) = self.judge(batch.objective(row), batch.descriptor(row));
            if outcome.status != Status::Rejected {
                self.place(Elite::new(batch, row, index), index);
            }
            outcome
        };
        Ok((0..batch.len()).map(offer).collect())
    }

    /// Novelty depends on the order of arrival, so judging everyone again would drop elites for
    /// no reason. Those whose descriptors have not moved stay; the others compete, best first.
    fn rebuild(&mut self, mut elites: Vec<Elite>) -> Result<(), QdError> {
        check_elites(self, &elites)?;
        let mut before = std::mem::take(&mut self.elites);
        self.spacing = Spacing::default();
        elites.sort_by(|a, b| b.objective.total_cmp(&a.objective));
        let mut moved = Vec::new();
        for elite in elites {
            match before.get_mut(elite.cell) {
                Some(old) if old.descriptor == elite.descriptor => {
                    // Each old place can be claimed once.
                    old.descriptor.clear();
                    self.place(elite, self.elites.len());
                }
                _ => moved.push(elite),
            }
        }
        for elite in moved {
            let (outcome, index) = self.judge(elite.objective, &elite.descriptor);
            if outcome.status != Status::Rejected {
                self.place(elite, index);
            }
        }
        Ok(())
    }
}
