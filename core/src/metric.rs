//! What is measured.

use crate::{Estimate, Population, Reading, RunError, Stream, Tally, Trial};

/// Turns play into readings.
pub trait Metric: Sync {
    /// Starts on one population. All luck must come from `stream`.
    fn begin(&self, population: &dyn Population, stream: Stream) -> Box<dyn Measurement>;
}

/// A metric at work, by ask and tell. It leaves playing to its caller, who can then pack the
/// trials of many scenarios into one launch on a device.
pub trait Measurement: Send {
    /// Before the first `ask`, it may play a little by itself, for a rough figure and the steps
    /// that it took. The result is the same either way.
    fn first_look(&mut self, _: &dyn Population) -> Result<Option<(Estimate, u64)>, RunError> {
        Ok(None)
    }

    /// The blocks to play next; none once it has seen enough, or if it needs only traces.
    fn ask(&mut self) -> Vec<Trial> {
        Vec::new()
    }

    /// The outcome of those blocks, in the same order.
    fn tell(&mut self, _tallies: Vec<Tally>) {}

    /// The result. It may record single episodes of the population as examples.
    fn readings(&self, population: &dyn Population) -> Result<Vec<Reading>, RunError>;
}

/// Measures one population.
pub fn measure(
    metric: &dyn Metric,
    population: &dyn Population,
    seed: u64,
) -> Result<Vec<Reading>, RunError> {
    measure_with(metric, population, Stream::new(seed))
}

/// Measures one population with the luck of a stream.
pub fn measure_with(
    metric: &dyn Metric,
    population: &dyn Population,
    stream: Stream,
) -> Result<Vec<Reading>, RunError> {
    let mut measurement = metric.begin(population, stream);
    loop {
        let trials = measurement.ask();
        if trials.is_empty() {
            return measurement.readings(population);
        }
        measurement.tell(population.blocks(&trials)?);
    }
}
