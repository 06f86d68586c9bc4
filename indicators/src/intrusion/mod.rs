//! Metrics of a population of intruders, and of the watch that they face.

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

use seta_core::{
    BLOCK, Errors, Estimate, Harder, Measurement, Population, Reading, RunError, Scalar, Stream,
    Tally, Track, Trial, Value, stats,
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

/// `harder` is for the intruder.
fn scalar(estimate: Estimate, unit: &str, harder: Harder) -> Value {
    Value::Scalar(Scalar {
        estimate,
        unit: unit.to_owned(),
        harder,
    })
}

fn reading(name: &str, label: &str, meaning: &str, value: Value) -> Reading {
    Reading {
        name: name.to_owned(),
        label: label.to_owned(),
        meaning: meaning.to_owned(),
        value,
    }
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
