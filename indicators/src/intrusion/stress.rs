//! The published stress indicator: how near the guards each intruder comes.

use super::{batch, flawless, reading, scalar};
use seta_core::{Estimate, Harder, Measurement, Metric, Population, Scalar, Stream, Value, signal};

/// For each member's episode without errors, the mean distance to the guards and the closest
/// approach; and their means over the population.
#[derive(Clone, Copy, Debug)]
pub struct Stress;

const FIGURES: [[&str; 3]; 2] = [
    [
        "stress",
        "Stress",
        "The mean distance from an intruder to the guards, over all intruders. Less is more stress.",
    ],
    [
        "closest",
        "Closest approach",
        "How near an intruder comes to a guard, on average over the intruders.",
    ],
];

impl Metric for Stress {
    fn begin(&self, _: &dyn Population, stream: Stream) -> Box<dyn Measurement> {
        batch(Vec::new(), move |population, _| {
            let mut tracks = Vec::new();
            for member in 0..population.members() {
                let (mut track, trace) = flawless(population, member, stream.purpose("stress"))?;
                let column = |name| {
                    trace
                        .signals
                        .get(name)
                        .map(|column| column.iter().copied().map(f64::from))
                };
                let figures = [
                    column(signal::GUARDS)
                        .map(|column| column.sum::<f64>() / trace.time.len() as f64),
                    column(signal::NEAREST).and_then(|column| column.reduce(f64::min)),
                ];
                for ([name, ..], figure) in FIGURES.iter().zip(figures) {
                    track
                        .figures
                        .extend(figure.map(|figure| (name.to_string(), figure)));
                }
                tracks.push(track);
            }

            let count = tracks.len() as f64;
            let mut readings = vec![reading(
                "intruders",
                "Intruders",
                "How many intruders get through without errors, each from another side or at another time.",
                scalar(Estimate::exact(count), Scalar::COUNT, Harder::Lower),
            )];
            if !tracks.is_empty() {
                for [name, label, meaning] in FIGURES {
                    let sum: Option<f64> = tracks.iter().map(|track| track.figures.get(name)).sum();
                    let mean =
                        sum.map(|sum| scalar(Estimate::exact(sum / count), "m", Harder::Lower));
                    readings.extend(mean.map(|mean| reading(name, label, meaning, mean)));
                }
                let meaning = "The way of each intruder, without errors.";
                readings.push(reading(
                    "population",
                    "Intruders",
                    meaning,
                    Value::Tracks(tracks),
                ));
            }
            Ok(readings)
        })
    }
}
