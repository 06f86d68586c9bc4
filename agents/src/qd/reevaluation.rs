//! Takes the luck out of an archive, after Flageat and Cully's work on uncertain quality diversity.

use super::error::{QdError, require};
use super::{Archive, Batch, Elite, Solutions};

/// The elites of an archive, out for fresh evaluations.
///
/// An elite was kept because its first score was high, so that score is biased and is dropped. Its
/// objective and descriptor become the means of all its re-evaluations, in this round and before.
#[derive(Clone, Debug)]
pub struct Reevaluation {
    elites: Vec<Elite>,
    solutions: Solutions,
    repeats: usize,
}

impl Reevaluation {
    pub fn ask(archive: &dyn Archive, repeats: usize) -> Result<Self, QdError> {
        require(repeats > 0, "re-evaluation needs at least one repeat")?;
        let elites = archive.elites().to_vec();
        let values = elites.iter().flat_map(|e| e.solution.repeat(repeats));
        Ok(Self {
            solutions: Solutions::new(archive.solution_length(), values.collect())?,
            elites,
            repeats,
        })
    }

    /// Each elite's solution `repeats` times in a row, in the order of [`Archive::elites`].
    pub fn solutions(&self) -> &Solutions {
        &self.solutions
    }

    /// Takes an objective and a descriptor for each of the solutions, and rebuilds the archive.
    pub fn tell(
        &self,
        archive: &mut dyn Archive,
        objectives: &[f64],
        descriptors: &[f32],
    ) -> Result<(), QdError> {
        if archive.elites() != self.elites {
            return Err(QdError::Stale);
        }
        let length = archive.descriptor_length();
        let batch = Batch::new(&self.solutions, objectives, descriptors, length)?;
        let mut elites = self.elites.clone();
        for index in 0..batch.len() {
            let elite = &mut elites[index / self.repeats];
            // The first evaluation is not in the mean, so this one is the `evaluations`th there.
            let count = elite.evaluations;
            elite.objective = running_mean(elite.objective, batch.objective(index), count);
            for (mean, &fresh) in elite.descriptor.iter_mut().zip(batch.descriptor(index)) {
                *mean = running_mean((*mean).into(), fresh.into(), count) as f32;
            }
            elite.evaluations += 1;
        }
        archive.rebuild(elites)
    }
}

/// The mean of `count` values, from the last one and the mean of the others. Equal values leave it
/// exactly as it is.
fn running_mean(mean: f64, last: f64, count: u32) -> f64 {
    match count {
        0 | 1 => last,
        _ => mean + (last / f64::from(count) - mean / f64::from(count)),
    }
}
