//! How much a recorded position jitters, and the fixes that are plainly wrong.

use crate::patrol::{Point, between, distance};

/// In seconds. Over a longer lag a guard's own turns would pass for noise; a shorter one would
/// miss the noise that wanders.
const LAG: f64 = 4.0;
/// Fixes further apart than this many seconds show the route's corners rather than noise. So do
/// those over two lags apart, if they stray by more than this share of the step between them.
const SPARSE: f64 = 20.0;
const STRAY: f64 = 0.35;
const FEWEST: usize = 16;
/// The lower quartile of the distance that noise of deviation 1 on both axes gives.
const QUARTILE: f64 = 0.7585;
/// In metres: less is rounding, and more is no position at all.
pub const CLEAN: f64 = 0.05;
const WORST: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct Sample {
    pub time: f64,
    pub at: Point,
}

#[derive(Clone, Copy)]
pub struct Noise {
    /// In metres, on each axis.
    pub deviation: f64,
    /// How many fixes in a row share one error.
    pub memory: f64,
    /// How far to smooth, up to 1. Sparse fixes lose more of their turns to it, and gain less.
    pub smoothing: f64,
}

impl Noise {
    pub const NONE: Self = Self {
        deviation: CLEAN,
        memory: 1.0,
        smoothing: 1.0,
    };

    pub fn of(samples: &[Sample]) -> Self {
        let gaps = samples.windows(2).map(|pair| pair[1].time - pair[0].time);
        let gap = quantile(gaps, 0.5);
        if samples.len() < FEWEST || gap > SPARSE {
            return Self::NONE;
        }
        let lag = ((LAG / gap).round() as usize).clamp(1, samples.len() / 8);
        let [short, long] = [1, lag].map(|lag| deviation(samples, lag).max(CLEAN));
        // Turns bend a smooth track over the long lag, but leave it straight over the short one.
        let long = long.min(short * lag as f64);
        let steps = samples
            .windows(2)
            .map(|pair| distance([pair[0].at, pair[1].at]));
        let is_winding = gap > 2.0 * LAG && short > STRAY * quantile(steps, 0.75);
        if short == CLEAN || is_winding {
            return Self::NONE;
        }
        Self {
            deviation: long.max(short).min(WORST),
            // Turns and chance alone can double the square.
            memory: ((long / short).powi(2) - 1.0).clamp(1.0, 4.0),
            smoothing: (LAG / gap).min(1.0),
        }
    }

    pub fn is_some(self) -> bool {
        self.deviation > CLEAN
    }

    /// Roughly how far the error goes in the long run, which is further the longer it lasts.
    pub fn span(self) -> f64 {
        self.deviation * self.memory
    }

    /// Without the few fixes that leap away from their neighbours and back, as echoes cause.
    pub fn without_leaps(self, samples: &[Sample]) -> Vec<Sample> {
        let strides = samples
            .windows(7)
            .map(|run| distance([run[0].at, run[6].at]));
        let usual_step = quantile(strides, 0.9) / 6.0;
        let is_sound = |&(index, sample): &(usize, &Sample)| {
            let first = index.saturating_sub(3).min(samples.len() - 7);
            let near = &samples[first..first + 7];
            let middle = [0, 1].map(|axis| quantile(near.iter().map(|s| s.at[axis]), 0.5));
            let hops = near
                .windows(2)
                .map(|pair| distance([pair[0].at, pair[1].at]));
            // At a turn or an end, a sound fix is a few steps from the middle of its neighbours.
            let step = usual_step.max(quantile(hops, 0.2) - 3.0 * self.deviation);
            let allowed = 4.5 * self.deviation.max(1.0) + 3.0 * step;
            near[6].time - near[0].time > 6.0 * SPARSE || distance([sample.at, middle]) <= allowed
        };
        if samples.len() < FEWEST {
            return samples.to_vec();
        }
        let sound = samples.iter().enumerate().filter(is_sound);
        sound.map(|(_, sample)| *sample).collect()
    }
}

/// From how far fixes lie off the line between those `lag` before and after. A low quantile keeps
/// clear of the ones at turns.
fn deviation(samples: &[Sample], lag: usize) -> f64 {
    let miss = |run: &[Sample]| {
        let [before, own, after] = [run[0], run[lag], run[2 * lag]];
        let share = (own.time - before.time) / (after.time - before.time);
        let spread = (1.0 + share.powi(2) + (1.0 - share).powi(2)).sqrt();
        // A receiver that holds its position while it stands says nothing of its noise.
        (before.at != after.at)
            .then(|| distance([own.at, between([before.at, after.at], share)]) / spread)
    };
    quantile(samples.windows(2 * lag + 1).filter_map(miss), 0.25) / QUARTILE
}

/// 0 if there are no values.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    seta_core::stats::quantile(values, share).unwrap_or(0.0)
}
