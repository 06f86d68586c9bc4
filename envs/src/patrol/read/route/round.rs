//! From the fixes of a GPX track to a round of corners and stands.

use super::fit::{Knot, fit, usual_speed};
use super::gpx::{Fix, Track};
use super::noise::{CLEAN, Noise, Sample, quantile};
use crate::patrol::read::chart::undo;
use crate::patrol::read::value::{SPEED, TIME};
use crate::patrol::walk::length;
use crate::patrol::{Point, between, distance};
use seta_core::Affine;

/// Fixes within this many seconds are averaged.
const TICK: f64 = 0.45;
/// A planned route's times are often those of drawing it; faster than this in m/s, they are.
const PLANNED_SPEED: f64 = 10.0;
/// Without times, only this many fixes at most this many metres apart can be told to be noisy.
const DENSE: (usize, f64) = (50, 8.0);
/// The least and most metres between the ends of a noisy round that are still one place.
const SAME_PLACE: (f64, f64) = (3.0, 15.0);

pub struct Round {
    /// On the plane. Without real times, only the order of theirs counts.
    pub knots: Vec<Knot>,
    /// The seconds from the last knot back to the first, if the recording covers that leg.
    pub closing: Option<f64>,
    pub is_timed: bool,
    pub noise: Noise,
    pub usual_speed: f64,
}

/// The point that a message is about, and the message.
pub type Fault = (usize, String);

impl Round {
    pub fn new(track: &Track, earth: Affine) -> Result<Self, Fault> {
        let points: Vec<_> = track.fixes.iter().map(|fix| undo(earth, fix.at)).collect();
        let times = match times(&track.fixes, &points) {
            Ok(Some(times)) if track.is_planned && !is_walkable(&times, &points) => None,
            Err(_) if track.is_planned => None,
            times => times?,
        };
        let (samples, noise) = match &times {
            Some(times) => {
                let samples = averaged(times, &points);
                let noise = Noise::of(&samples);
                (samples, noise)
            }
            None => untimed(&points),
        };
        let knots = match (track.is_planned, times.is_some()) {
            (true, _) => samples.iter().map(corner).collect(),
            (false, false) if !noise.is_some() => fit(&samples, noise),
            (false, _) => fit(&steadied(&samples, noise), noise),
        };
        let mut round = Self {
            usual_speed: usual_speed(&knots),
            knots,
            closing: None,
            is_timed: times.is_some(),
            noise,
        };
        if let Some(times) = times {
            round.check_speeds(&times)?;
        }
        round.close(distance([points[0], points[points.len() - 1]]));
        Ok(round)
    }

    fn check_speeds(&self, times: &[f64]) -> Result<(), Fault> {
        for pair in self.knots.windows(2) {
            let speed = distance([pair[0].at, pair[1].at]) / (pair[1].arrives - pair[0].leaves);
            if speed > *SPEED.end() {
                let index = times.partition_point(|&time| time < pair[1].arrives);
                let index = index.min(times.len() - 1);
                let number = index + 1;
                let cause = format!("point {number} is reached at {speed:.0} m/s");
                return Err((index, format!("{cause}; correct or remove it")));
            }
        }
        Ok(())
    }

    /// Joins ends that only noise keeps apart, lest the guard turn round to cover the gap.
    /// `recorded` is the gap between the first and the last fix.
    fn close(&mut self, recorded: f64) {
        let way: Vec<_> = self.knots.iter().map(|knot| knot.at).collect();
        let [first, .., before, last] = self.knots[..] else {
            return;
        };
        let onward = |axis: usize| last.at[axis] - before.at[axis];
        let ahead = |axis: usize| (first.at[axis] - last.at[axis]) * onward(axis);
        let overshoots = ahead(0) + ahead(1) < 0.0;
        let near = match (self.noise.is_some(), overshoots) {
            (false, _) => 0.5,
            (true, false) => (4.0 * self.noise.span()).clamp(SAME_PLACE.0, SAME_PLACE.1),
            (true, true) => SAME_PLACE.1,
        };
        let gap = distance([first.at, last.at]);
        if gap.min(recorded) > near.min(length(&way) / 5.0) {
            return;
        }
        if gap > SAME_PLACE.0 && !overshoots && last.arrives == last.leaves {
            // Smoothing has lost the last turn, so the last leg shares its time with the gap.
            let share = gap / (gap + distance([before.at, last.at]));
            let closing = share * (last.arrives - before.leaves);
            let (arrives, leaves) = (last.arrives - closing, last.leaves - closing);
            self.knots[way.len() - 1] = Knot {
                arrives,
                leaves,
                ..last
            };
            self.closing = Some(closing);
            return;
        }
        self.knots.pop();
        self.knots[0].at = between([first.at, last.at], 0.5);
        self.knots[0].arrives -= last.leaves - last.arrives;
        self.closing = Some(last.arrives - before.leaves);
    }
}

/// The seconds from the first point to each, if the track has times. A point without one gets its
/// share of the way between the nearest that have, or is walked at the track's median speed.
fn times(fixes: &[Fix], points: &[Point]) -> Result<Option<Vec<f64>>, Fault> {
    let timed = fixes.iter().enumerate();
    let timed: Vec<_> = timed
        .filter_map(|(index, fix)| Some((index, fix.time?)))
        .collect();
    let [(first, start), .., (last, end)] = timed[..] else {
        return Ok(None);
    };
    for pair in timed.windows(2) {
        let [(before, earlier), (index, time)] = [pair[0], pair[1]];
        let [number, before] = [index + 1, before + 1];
        if time < earlier {
            let cause = format!("point {number} is earlier than point {before}");
            return Err((index, format!("{cause}; correct or remove its time")));
        }
        if time - start > *TIME.end() {
            let cause = format!("point {number} is over a day after the first");
            return Err((index, format!("{cause}; cut the track to one round")));
        }
    }
    if start == end {
        return Ok(None);
    }
    let mut times = vec![0.0; fixes.len()];
    let mut speeds = Vec::new();
    for pair in timed.windows(2) {
        let [(from, leaves), (to, arrives)] = [pair[0], pair[1]];
        let way = along(&points[from..=to]);
        let whole = way[to - from].max(f64::MIN_POSITIVE);
        for (time, walked) in times[from..to].iter_mut().zip(way) {
            *time = leaves - start + (arrives - leaves) * (walked / whole);
        }
        times[to] = arrives - start;
        speeds.extend((arrives > leaves).then(|| whole / (arrives - leaves)));
    }
    let speed = quantile(speeds.into_iter(), 0.5).max(0.5);
    for index in (0..first).rev() {
        times[index] = times[index + 1] - distance([points[index], points[index + 1]]) / speed;
    }
    for index in last + 1..times.len() {
        times[index] = times[index - 1] + distance([points[index - 1], points[index]]) / speed;
    }
    Ok(Some(times))
}

fn is_walkable(times: &[f64], points: &[Point]) -> bool {
    let mut legs = times.windows(2).zip(points.windows(2));
    legs.all(|(time, leg)| length(leg) <= PLANNED_SPEED * (time[1] - time[0]))
}

fn averaged(times: &[f64], points: &[Point]) -> Vec<Sample> {
    let mut samples = Vec::new();
    let mut first = 0;
    while first < times.len() {
        let count = times[first..]
            .partition_point(|time| time - times[first] < TICK)
            .max(1);
        let mean = |part: &dyn Fn(usize) -> f64| {
            (first..first + count).map(part).sum::<f64>() / count as f64
        };
        samples.push(Sample {
            time: mean(&|index| times[index]),
            at: [0, 1].map(|axis| mean(&|index| points[index][axis])),
        });
        first += count;
    }
    samples
}

/// Without leaps, but for as long as before.
fn steadied(samples: &[Sample], noise: Noise) -> Vec<Sample> {
    let mut sound = noise.without_leaps(samples);
    let [first, .., last] = &mut sound[..] else {
        return samples.to_vec();
    };
    (first.time, last.time) = (samples[0].time, samples[samples.len() - 1].time);
    sound
}

/// A receiver takes fixes at even times, and a drawn line is walked at an even speed.
fn untimed(points: &[Point]) -> (Vec<Sample>, Noise) {
    let sideways = |run: &[Point]| {
        let [u, v] = [0, 1].map(|axis| run[2][axis] - run[0][axis]);
        let [x, y] = [0, 1].map(|axis| run[1][axis] - run[0][axis]);
        (x * v - y * u).abs() / u.hypot(v).max(CLEAN)
    };
    let is_noisy = points.len() >= DENSE.0
        && quantile(points.windows(2).map(length), 0.5) <= DENSE.1
        && quantile(points.windows(3).map(sideways), 0.5) > CLEAN;
    if !is_noisy {
        // In millimetres, so that only repeats of a point are averaged.
        let times: Vec<_> = along(points).iter().map(|metres| metres * 1e3).collect();
        return (averaged(&times, points), Noise::NONE);
    }
    let times: Vec<_> = (0..points.len()).map(|index| index as f64).collect();
    let samples = averaged(&times, points);
    let noise = Noise::of(&samples);
    (samples, noise)
}

/// The length of a line up to each of its points.
fn along(points: &[Point]) -> Vec<f64> {
    let mut lengths = vec![0.0];
    for leg in points.windows(2) {
        lengths.push(lengths[lengths.len() - 1] + length(leg));
    }
    lengths
}

fn corner(sample: &Sample) -> Knot {
    Knot {
        at: sample.at,
        arrives: sample.time,
        leaves: sample.time,
    }
}
