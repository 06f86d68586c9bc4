//! The books of one block whose episodes are on the device.

use super::kernels::{Order, REPORT_WORDS, SPARE};
use crate::perturb::Dose;
use crate::platformer::Crew;
use crate::platformer::crew::key;
use seta_core::{BLOCK, RunError, Source, Splitter, Tally, Trial};
use seta_envs::platformer::sim::layout::status;

pub(super) struct Flight<'a> {
    pub crew: &'a Crew,
    /// Its places in the device's buffers.
    pub order: Order,
    dose: Dose,
    keys: [i32; BLOCK],
    splitter: Splitter,
    sources: [Source; BLOCK],
    error: Option<RunError>,
}

impl<'a> Flight<'a> {
    pub fn new(crew: &'a Crew, trial: Trial) -> Self {
        let (dose, error) = match crew.dose(trial.errors) {
            Ok(dose) => (dose, None),
            Err(error) => (Dose::default(), Some(error)),
        };
        let episode = crew.begin(&dose, 0);
        Self {
            crew,
            order: Order {
                brain_words: episode.brain.len() as i32,
                state_words: episode.state.len() as i32,
                ..Order::default()
            },
            dose,
            keys: std::array::from_fn(|episode| key(trial, episode) as i32),
            splitter: Splitter::new(trial.stream),
            sources: [Source::Reference; BLOCK],
            error,
        }
    }

    fn stretch(&self) -> usize {
        self.splitter.tally.survivors.len()
    }

    pub fn is_over(&self) -> bool {
        self.error.is_some() || self.stretch() == self.crew.stretches.len()
    }

    /// Adds its order for the next launch. The spares will lie `spares_at` words into the buffer.
    pub fn instruct(&mut self, orders: &mut Vec<i32>, spares: &mut Vec<i32>, spares_at: usize) {
        self.order.goal = self.crew.stretches[self.stretch()].0;
        if self.sources[0] == Source::Reference {
            self.order.spare = (spares_at + spares.len()) as i32;
            let fresh = self.crew.begin(&self.dose, self.stretch());
            spares.extend(fresh.brain.into_iter().chain(fresh.state));
        }
        orders.extend(self.order.words());
        orders.extend(self.dose.words());
        orders.extend(self.keys);
        orders.extend(self.sources.map(|source| match source {
            Source::Episode(parent) => parent as i32,
            Source::Reference => SPARE,
        }));
        self.sources = std::array::from_fn(Source::Episode);
    }

    /// Takes the reports of a launch, and books the stretch once every episode is through with it.
    pub fn hear(&mut self, reports: &[[i32; REPORT_WORDS]]) {
        self.splitter.tally.steps += reports.iter().map(|&[.., steps]| steps as u64).sum::<u64>();
        let goal = self.order.goal;
        if reports
            .iter()
            .all(|&[code, _, _, progress, _]| code != status::RUNNING || progress >= goal)
        {
            let fates = reports
                .iter()
                .map(|&[code, column, y, ..]| self.crew.fate([code, column, y]));
            match fates.collect::<Result<Vec<_>, _>>() {
                Ok(fates) => self.sources = self.splitter.settle(fates),
                Err(error) => self.error = Some(error),
            }
        }
    }

    pub fn outcome(self) -> Result<Tally, RunError> {
        self.error.map_or(Ok(self.splitter.tally), Err)
    }
}
