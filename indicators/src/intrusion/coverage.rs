//! How well each place is watched, whoever may come.

use super::{batch, reading, scalar};
use seta_core::{
    Estimate, Field, Harder, Measurement, Metric, Population, Reading, Scalar, Stream, Value, Watch,
};

/// A map has at most this many squares a side.
const SQUARES: u32 = 256;

/// Maps of the share of time that a place is in view, and of its idleness: the time since it last
/// was.
#[derive(Clone, Copy, Debug)]
pub struct Coverage;

#[derive(Clone, Copy)]
struct Watched {
    share: f64,
    mean_idleness: f64,
    worst_idleness: f64,
}

impl Metric for Coverage {
    fn begin(&self, _: &dyn Population, _: Stream) -> Box<dyn Measurement> {
        batch(Vec::new(), |population, _| {
            Ok(population.watch().map(Self::of).unwrap_or_default())
        })
    }
}

impl Coverage {
    pub fn of(watch: &dyn Watch) -> Vec<Reading> {
        let size = watch.size();
        let stride = size[0].max(size[1]).div_ceil(SQUARES);
        let [width, height] = size.map(|cells| cells.div_ceil(stride));
        let mut sightings = Vec::new();
        let square = |number: u32| {
            // The open cell that is nearest to its middle stands for it.
            let cells = (0..stride * stride).map(|cell| [cell % stride, cell / stride]);
            let corner = [number % width * stride, number / width * stride];
            let placed = cells.map(|[x, y]| {
                (
                    x.abs_diff(stride / 2) + y.abs_diff(stride / 2),
                    [corner[0] + x, corner[1] + y],
                )
            });
            let (_, cell) = placed
                .filter(|&(_, [x, y])| x < size[0] && y < size[1] && watch.is_open([x, y]))
                .min()?;
            Some(watched(watch, cell, &mut sightings))
        };
        let squares: Vec<_> = (0..width * height).map(square).collect();

        let field = |unit: &str, figure: fn(&Watched) -> f64| {
            let values = squares
                .iter()
                .map(|square| square.as_ref().map_or(f64::NAN, figure) as f32);
            Value::Field(Field {
                unit: unit.to_owned(),
                width,
                height,
                stride,
                values: values.collect(),
            })
        };
        let open: Vec<_> = squares.iter().flatten().collect();
        let seen: Vec<_> = open.iter().filter(|square| square.share > 0.0).collect();
        let coverage = seen
            .iter()
            .map(|square| square.share)
            .fold(0.0, |sum, share| sum + share)
            / open.len().max(1) as f64;
        let mut readings = vec![
            reading(
                "coverage",
                "Coverage",
                "The share of the open ground that a guard or camera sees, on average over time.",
                scalar(Estimate::exact(coverage), Scalar::SHARE, Harder::Higher),
            ),
            reading(
                "maps.coverage",
                "Coverage",
                "The share of the time that a guard or camera sees each place.",
                field(Scalar::SHARE, |square| square.share),
            ),
            reading(
                "maps.idleness",
                "Idleness",
                "The time since each place was last seen, on average.",
                field("s", |square| square.mean_idleness),
            ),
            reading(
                "maps.worst_idleness",
                "Worst idleness",
                "The longest that each place goes unseen.",
                field("s", |square| square.worst_idleness),
            ),
        ];
        if let Some(worst) = seen
            .iter()
            .map(|square| square.worst_idleness)
            .reduce(f64::max)
        {
            let mean =
                seen.iter().map(|square| square.mean_idleness).sum::<f64>() / seen.len() as f64;
            readings.extend([
                reading("idleness.mean", "Mean idleness", "The time since a place was last seen, on average over time and the places that are ever seen.", scalar(Estimate::exact(mean), "s", Harder::Lower)),
                reading("idleness.worst", "Worst idleness", "The longest wait between two sightings, of the places that are ever seen.", scalar(Estimate::exact(worst), "s", Harder::Lower)),
            ]);
        }
        readings
    }
}

/// Only whole cycles count, from the end of one sighting to the end of the next, so that it does
/// not matter where a take begins and ends.
fn watched(watch: &dyn Watch, cell: [u32; 2], sightings: &mut Vec<[f64; 2]>) -> Watched {
    let (mut time, mut unseen, mut idle, mut worst) = (0.0, 0.0, 0.0, 0.0f64);
    let mut gap =
        |gap: f64| (unseen, idle, worst) = (unseen + gap, idle + gap * gap / 2.0, worst.max(gap));
    let mut ever = false;
    for take in 0..watch.takes() {
        sightings.clear();
        watch.sightings(take, cell, sightings);
        sightings.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        sightings.dedup_by(|later, earlier| {
            let joins = later[0] <= earlier[1];
            if joins {
                earlier[1] = earlier[1].max(later[1]);
            }
            joins
        });
        ever |= !sightings.is_empty();
        let whole = sightings.partition_point(|&[_, end]| end < watch.span());
        if let [[_, first], .., [_, last]] = sightings[..whole] {
            sightings[..whole]
                .array_windows()
                .for_each(|[[_, end], [start, _]]| gap(start - end));
            time += last - first;
        } else {
            gap(watch.span()
                - sightings
                    .iter()
                    .map(|[start, end]| end - start)
                    .sum::<f64>());
            time += watch.span();
        }
    }
    match ever {
        true => Watched {
            share: 1.0 - unseen / time,
            mean_idleness: idle / time,
            worst_idleness: worst,
        },
        false => Watched {
            share: 0.0,
            mean_idleness: f64::INFINITY,
            worst_idleness: f64::INFINITY,
        },
    }
}
