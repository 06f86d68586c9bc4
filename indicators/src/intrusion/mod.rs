//! Metrics of a population of intruders, and of the watch that they face. A scalar is harder
//! for the intruder.

mod coverage;
mod interruption;
mod openness;
mod race;
mod robustness;
mod stress;
mod vulnerability;

pub use coverage::Coverage;
pub use interruption::{Interruption, Task};
pub use openness::Openness;
pub use robustness::Robustness;
pub use stress::Stress;
pub use vulnerability::Vulnerability;

use crate::readings::{reading, scalar};
use seta_core::{
    BLOCK, Errors, Estimate, Measurement, Population, Reading, RunError, Stream, Tally, Track,
    Trial, stats,
};

/// A measurement that knows all its trials from the start.
struct Batch<F> {
    trials: Vec<Trial>,
    tallies: Vec<Tally>,
    read: F,
}

fn batch<F>(trials: Vec<Trial>, read: F) -> Box<dyn Measurement>
where
    F: Fn(&dyn Population, &[Tally]) -> Result<Vec<Reading>, RunError> + Send + 'static,
{
    Box::new(Batch {
        trials,
        tallies: Vec::new(),
        read,
    })
}

impl<F> Measurement for Batch<F>
where
    F: Fn(&dyn Population, &[Tally]) -> Result<Vec<Reading>, RunError> + Send,
{
    fn ask(&mut self) -> Vec<Trial> {
        std::mem::take(&mut self.trials)
    }

    fn tell(&mut self, tallies: Vec<Tally>) {
        self.tallies = tallies;
    }

    fn readings(&self, population: &dyn Population) -> Result<Vec<Reading>, RunError> {
        (self.read)(population, &self.tallies)
    }
}

/// At least `blocks` in all, as many for each member, and each with luck of its own.
fn everyone(
    members: usize,
    blocks: usize,
    errors: Errors,
    stream: Stream,
) -> impl Iterator<Item = Trial> {
    let trial =
        move |number: usize| Trial::new(errors, stream.number(number as u64)).by(number % members);
    (0..members * blocks.div_ceil(members.max(1))).map(trial)
}

/// The share of episodes that succeeded, where none was split.
fn success(tallies: &[Tally]) -> Estimate {
    let successes = tallies
        .iter()
        .map(|tally| BLOCK.saturating_sub(tally.failures.len()) as u64);
    stats::binomial_interval(successes.sum(), (tallies.len() * BLOCK) as u64)
}

/// A member's way without errors, and the trace that it is drawn from.
fn flawless(
    population: &dyn Population,
    member: usize,
    stream: Stream,
) -> Result<(Track, seta_core::Trace), RunError> {
    let trace = population.trace(Trial::new(Errors::NONE, stream).by(member))?;
    Ok((Track::of(format!("intruder {}", member + 1), &trace), trace))
}
