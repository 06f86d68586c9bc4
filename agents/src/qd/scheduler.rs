//! The loop of ask and tell, over several emitters.

use super::error::{QdError, check_length};
use super::{Archive, Batch, Emitter, Outcome, Solutions};
use seta_core::Stream;
use std::ops::Range;

/// Asks all its emitters for one batch, and hands the results to them and to the archives.
pub struct Scheduler {
    archive: Box<dyn Archive>,
    result: Option<Box<dyn Archive>>,
    emitters: Vec<Box<dyn Emitter>>,
    stream: Stream,
    asks: u64,
    waiting: Option<Waiting>,
}

/// A batch that is out for evaluation.
struct Waiting {
    solutions: Solutions,
    /// Which of them came from each emitter.
    shares: Vec<Range<usize>>,
}

impl Scheduler {
    pub fn new(
        archive: impl Archive + 'static,
        emitters: Vec<Box<dyn Emitter>>,
        stream: Stream,
    ) -> Self {
        Self {
            archive: Box::new(archive),
            result: None,
            emitters,
            stream,
            asks: 0,
            waiting: None,
        }
    }

    /// Also offers every solution to `result`, which the emitters never see. CMA-MAE needs one,
    /// since an archive with a learning rate lets worse solutions replace better ones.
    pub fn with_result(mut self, result: impl Archive + 'static) -> Result<Self, QdError> {
        check_length(
            "the result archive's solutions",
            self.archive.solution_length(),
            result.solution_length(),
        )?;
        check_length(
            "the result archive's descriptors",
            self.archive.descriptor_length(),
            result.descriptor_length(),
        )?;
        self.result = Some(Box::new(result));
        Ok(self)
    }

    /// The next batch, in the order of the emitters. A batch that was never told is dropped.
    pub fn ask(&mut self) -> Result<&Solutions, QdError> {
        self.waiting = None;
        let stream = self.stream.number(self.asks);
        self.asks += 1;
        let mut solutions = Solutions::new(self.archive.solution_length(), Vec::new())?;
        let mut shares = Vec::with_capacity(self.emitters.len());
        for (number, emitter) in (0..).zip(&mut self.emitters) {
            let first = solutions.len();
            solutions.append(emitter.ask(&*self.archive, stream.number(number))?)?;
            shares.push(first..solutions.len());
        }
        let waiting = self.waiting.insert(Waiting { solutions, shares });
        Ok(&waiting.solutions)
    }

    /// Takes an objective and a descriptor for each solution of the last batch, the descriptors
    /// end to end. If they are refused, nothing changes and the batch can be told again.
    pub fn tell(
        &mut self,
        objectives: &[f64],
        descriptors: &[f32],
    ) -> Result<Vec<Outcome>, QdError> {
        let waiting = self.waiting.as_ref().ok_or(QdError::NotAsked)?;
        let length = self.archive.descriptor_length();
        let batch = Batch::new(&waiting.solutions, objectives, descriptors, length)?;
        let outcomes = self.archive.add(&batch)?;
        let mut share_out = || {
            if let Some(result) = &mut self.result {
                result.add(&batch)?;
            }
            for (emitter, share) in self.emitters.iter_mut().zip(&waiting.shares) {
                let own = batch.part(share.clone());
                emitter.tell(&*self.archive, &own, &outcomes[share.clone()])?;
            }
            Ok(())
        };
        let shared = share_out();
        // The archive has the batch now, so it must not be told twice even if an emitter fails.
        self.waiting = None;
        shared.map(|()| outcomes)
    }

    /// Offers one of the caller's own solutions to both archives.
    pub fn insert(
        &mut self,
        solution: &[f32],
        objective: f64,
        descriptor: &[f32],
    ) -> Result<Outcome, QdError> {
        let outcome = self.archive.insert(solution, objective, descriptor)?;
        if let Some(result) = &mut self.result {
            result.insert(solution, objective, descriptor)?;
        }
        Ok(outcome)
    }

    /// The archive that guides the emitters.
    pub fn archive(&self) -> &dyn Archive {
        &*self.archive
    }

    pub fn archive_mut(&mut self) -> &mut dyn Archive {
        &mut *self.archive
    }

    /// The result archive, or the only archive if there is no separate one.
    pub fn result(&self) -> &dyn Archive {
        &**self.result.as_ref().unwrap_or(&self.archive)
    }

    pub fn result_mut(&mut self) -> &mut dyn Archive {
        &mut **self.result.as_mut().unwrap_or(&mut self.archive)
    }

    pub fn into_result(self) -> Box<dyn Archive> {
        self.result.unwrap_or(self.archive)
    }
}
