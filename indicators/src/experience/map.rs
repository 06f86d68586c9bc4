//! Sums by place and by time.

use super::Play;
use crate::difficulty::with_hotspots;
use seta_core::{Field, HeatMap, Look, Picture, Shape, Spot, Timeline, Trace};
use std::collections::BTreeMap;

/// A recorded game's map has at most about this many cells along a side.
const MOST_CELLS: f32 = 128.0;
const LEAST_CELLS: f32 = 4.0;
const MOST_POINTS: f64 = 300.0;

/// How places fall into cells.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    corner: [f32; 2],
    side: f32,
    size: [u32; 2],
}

impl Grid {
    pub fn of(picture: &Picture) -> Self {
        Self {
            corner: [0.0; 2],
            side: 1.0,
            size: [picture.width, picture.height],
        }
    }

    /// One unit of the game a cell, from 0, where that fits; else a round number of them.
    pub fn around(plays: &[Play]) -> Option<Self> {
        let span = |axis: fn(&Trace) -> &[f32]| {
            let all = || {
                plays
                    .iter()
                    .flat_map(|play| axis(&play.trace))
                    .copied()
                    .filter(|own| own.is_finite())
            };
            Some([all().reduce(f32::min)?, all().reduce(f32::max)?])
        };
        let spans = [span(|trace| &trace.x)?, span(|trace| &trace.y)?];
        let extent = spans
            .iter()
            .map(|[low, high]| high - low)
            .fold(0.0, f32::max);
        let side = match extent {
            0.0 | LEAST_CELLS..=MOST_CELLS => 1.0,
            _ => 10f32.powf((extent / MOST_CELLS).log10().ceil()),
        };
        let start = |[low, high]: [f32; 2]| {
            if low >= 0.0 && high / side < MOST_CELLS {
                0.0
            } else {
                (low / side).floor() * side
            }
        };
        let corner = spans.map(start);
        let size = [0, 1].map(|axis| {
            (((spans[axis][1] - corner[axis]) / side) as u32).min(2 * MOST_CELLS as u32) + 1
        });
        Some(Self { corner, side, size })
    }

    pub fn picture(self) -> Picture {
        let [width, height] = self.size;
        Picture {
            width,
            height,
            cells: vec![0; (width * height) as usize],
            looks: vec![Look {
                name: "empty".to_owned(),
                shape: Shape::Blank,
                colour: [255; 3],
                height: 1.0,
            }],
            frame: None,
        }
    }

    pub fn note(self) -> Option<String> {
        let Self {
            corner: [x, y],
            side,
            ..
        } = self;
        let note =
            format!("On the maps a cell is {side} wide, and cell 0, 0 begins at x {x}, y {y}.");
        ((x, y, side) != (0.0, 0.0, 1.0)).then_some(note)
    }

    /// With places in cells.
    pub fn placed(self, trace: &Trace) -> Trace {
        let moved = |values: &[f32], corner: f32| {
            values
                .iter()
                .map(|own| (own - corner) / self.side)
                .collect()
        };
        Trace {
            x: moved(&trace.x, self.corner[0]),
            y: moved(&trace.y, self.corner[1]),
            ..trace.clone()
        }
    }

    fn cell(self, trace: &Trace, row: usize) -> Option<[u32; 2]> {
        // Feet are at the lower edge of their cell.
        let lift = trace.signals.get("height").map_or(0.0, |_| 0.01);
        let place = [trace.x[row], trace.y[row] - lift];
        let cell = |axis: usize| {
            (((place[axis] - self.corner[axis]) / self.side) as u32).min(self.size[axis] - 1)
        };
        place
            .iter()
            .all(|own| own.is_finite())
            .then(|| [0, 1].map(cell))
    }
}

/// Amounts by cell and cause.
pub(super) struct Heat<'a> {
    grid: Option<Grid>,
    sums: BTreeMap<([u32; 2], &'a str), (f64, u32)>,
}

impl<'a> Heat<'a> {
    pub fn new(grid: Option<Grid>) -> Self {
        let sums = BTreeMap::new();
        Self { grid, sums }
    }

    pub fn add(&mut self, trace: &Trace, row: usize, cause: &'a str, amount: f64) {
        if let Some(cell) = self.grid.and_then(|grid| grid.cell(trace, row)) {
            let (sum, count) = self.sums.entry((cell, cause)).or_default();
            (*sum, *count) = (*sum + amount, *count + 1);
        }
    }

    /// As shares of the whole; none if that is 0.
    pub fn map(&self) -> Option<HeatMap> {
        let whole: f64 = self.sums.values().map(|(sum, _)| sum).sum();
        let spot = |(&([x, y], cause), (sum, _)): (&([u32; 2], &str), &(f64, u32))| Spot {
            x,
            y,
            share: sum / whole,
            cause: cause.to_owned(),
        };
        let spots = self.sums.iter().map(spot).filter(|spot| spot.share > 0.0);
        (whole > 0.0).then(|| with_hotspots(spots.collect()))
    }

    /// The mean amount in each cell, for sums of one cause.
    pub fn means(&self, unit: &str) -> Option<Field> {
        let [width, height] = self.grid?.size;
        let mut values = vec![f32::NAN; (width * height) as usize];
        for (&([x, y], _), &(sum, count)) in &self.sums {
            values[(y * width + x) as usize] = (sum / f64::from(count)) as f32;
        }
        Some(Field {
            unit: unit.to_owned(),
            width,
            height,
            stride: 1,
            values,
        })
    }
}

/// Weighted means by time, over the plays that last so long.
pub(super) struct Course {
    step: f64,
    sums: BTreeMap<i64, [f64; 3]>,
}

impl Course {
    pub fn new(plays: &[Play]) -> Self {
        let ends = plays
            .iter()
            .flat_map(|play| [play.trace.time.first(), play.trace.time.last()])
            .flatten();
        let longest = ends.map(|time| f64::from(time.abs())).fold(0.0, f64::max);
        Self {
            step: (longest / MOST_POINTS).max(f64::MIN_POSITIVE),
            sums: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, time: f64, value: f64) {
        let [times, values, count] = self.sums.entry((time / self.step) as i64).or_default();
        (*times, *values, *count) = (*times + time, *values + value, *count + 1.0);
    }

    pub fn timeline(self, unit: &str) -> Timeline {
        let point = |[times, values, count]: [f64; 3]| (times / count, values / count);
        Timeline {
            unit: unit.to_owned(),
            points: self.sums.into_values().map(point).collect(),
        }
    }
}
