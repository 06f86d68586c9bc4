//! How many ways in there are, and how good.

use super::{batch, everyone, reading, scalar, success};
use seta_core::{Errors, Estimate, Harder, Measurement, Metric, Population, Scalar, Stream};

const BLOCKS: usize = 512;

/// The chance of success under these errors, averaged over all niches. An empty one counts as 0.
#[derive(Clone, Copy, Debug)]
pub struct Openness(pub Errors);

impl Openness {
    pub const NAME: &str = "openness";
}

impl Metric for Openness {
    fn begin(&self, population: &dyn Population, stream: Stream) -> Box<dyn Measurement> {
        let trials = everyone(
            population.members(),
            BLOCKS,
            self.0,
            stream.purpose(Self::NAME),
        );
        batch(trials.collect(), |population, tallies| {
            let filled = population.members() as f64 / population.niches().max(1) as f64;
            let Estimate { value, low, high } = success(tallies);
            let estimate = Estimate {
                value: value.map(|value| value * filled),
                low: low * filled,
                high: high * filled,
            };
            Ok(vec![reading(
                Self::NAME,
                "Openness",
                "The best intruder's chance, averaged over every side to come from and time to arrive.",
                scalar(estimate, Scalar::SHARE, Harder::Lower),
            )])
        })
    }
}
