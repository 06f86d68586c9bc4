//! The published delay and noise indicators.

use super::{batch, everyone, reading, success};
use seta_core::{Curve, ErrorKind, Errors, Measurement, Metric, Population, Scalar, Stream, Value};

/// For each point of the curve.
const BLOCKS: usize = 64;

/// The share of the population that still succeeds, against one kind of error alone.
#[derive(Clone, Debug)]
pub enum Robustness {
    /// Mean pauses, in seconds where the world has a tick length.
    Delay(Vec<f64>),
    Noise(Vec<f64>),
}

impl Robustness {
    /// Up to 15 times the `usual` mean pause, or 15 times 2 if that is more.
    pub fn delay(usual: f64) -> Self {
        let times = [0.0, 0.25, 0.5, 1.0, 2.0, 3.0, 5.0, 7.5, 10.0, 15.0];
        Self::Delay(times.map(|times| times * usual.max(2.0)).into())
    }

    pub fn noise() -> Self {
        Self::Noise(vec![0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0])
    }
}

impl Metric for Robustness {
    fn begin(&self, population: &dyn Population, stream: Stream) -> Box<dyn Measurement> {
        let (kind, amounts, unit, factor) = match (self.clone(), population.time_unit()) {
            (Self::Delay(amounts), "ms") => (ErrorKind::Execution, amounts, "s", 1000.0),
            (Self::Delay(amounts), unit) => (ErrorKind::Execution, amounts, unit, 1.0),
            (Self::Noise(amounts), _) => (ErrorKind::Noise, amounts, Scalar::SHARE, 1.0),
        };
        let (label, meaning) = match kind {
            ErrorKind::Noise => (
                "Noise",
                "The share of the intruders that still get through, against the error of their steering as a share of their top speed.",
            ),
            _ => (
                "Delay",
                "The share of the intruders that still get through, against the mean of a random pause before each leg of their route.",
            ),
        };
        // Every amount meets the same luck, which keeps the curve smooth.
        let (members, stream) = (population.members(), stream.purpose(kind.name()));
        let trials = amounts.iter().flat_map(|amount| {
            everyone(members, BLOCKS, Errors::only(kind, amount * factor), stream)
        });
        batch(trials.collect(), move |_, tallies| {
            if tallies.is_empty() {
                return Ok(Vec::new());
            }
            let points = amounts
                .iter()
                .copied()
                .zip(tallies.chunks(tallies.len() / amounts.len()).map(success));
            let curve = Curve {
                unit: unit.to_owned(),
                points: points.collect(),
            };
            Ok(vec![reading(
                kind.name(),
                label,
                meaning,
                Value::Curve(curve),
            )])
        })
    }
}
