//! The few stands and straight, steady legs that explain a noisy recording.
//!
//! The recording is cut where that lowers the squared error by more than noise would (optimal
//! partitioning, with the Bayesian information criterion as the price of a piece). The corners
//! between pieces are then placed by least squares, so each rests on many fixes.

use super::noise::{Noise, Sample};
use crate::patrol::{Point, between, distance};

/// The most fixes in one piece, which keeps the work in proportion to their number.
const LONGEST: usize = 600;
/// The free numbers of a stand and of a leg.
const STAND: f64 = 2.0;
const LEG: f64 = 4.0;
/// A leg under this share of the usual speed, and shorter than the wander, is a stand.
const CREEP: f64 = 0.5;
/// The same share for a noisy leg from one stand to another.
const SHUFFLE: f64 = 0.75;
/// The metres that a standing receiver wanders, beyond its jitter.
const WANDER: f64 = 6.0;
/// How often the cuts are shifted to suit the corners, and by how many fixes at most.
const ROUNDS: usize = 8;
const SHIFT: usize = 3;

/// A corner or a stand.
#[derive(Clone, Copy, Debug)]
pub struct Knot {
    pub at: Point,
    pub arrives: f64,
    pub leaves: f64,
}

/// The first and last fix at a knot.
type Span = [usize; 2];

/// The samples are in order of time, and there is at least one.
pub fn fit(samples: &[Sample], noise: Noise) -> Vec<Knot> {
    let mut spans = cut(samples, noise);
    for _ in 0..ROUNDS {
        spans = without_creeping(&spans, &place(samples, &spans), noise);
        let knots = place(samples, &spans);
        shift(samples, &mut spans, &knots);
    }
    place(samples, &spans)
}

/// The speed at which half of the way is covered.
pub fn usual_speed(knots: &[Knot]) -> f64 {
    let leg = |pair: &[Knot]| {
        let length = distance([pair[0].at, pair[1].at]);
        (length / (pair[1].arrives - pair[0].leaves), length)
    };
    let mut legs: Vec<_> = knots.windows(2).map(leg).collect();
    legs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = legs.iter().map(|leg| leg.1).sum::<f64>() / 2.0;
    let middle = legs.into_iter().find(|(_, length)| {
        left -= length;
        left <= 0.0
    });
    middle.map_or(0.0, |leg| leg.0)
}

/// Pieces share the fix at which they meet.
fn cut(samples: &[Sample], noise: Noise) -> Vec<Span> {
    let variance = noise.deviation.powi(2) * noise.memory * noise.smoothing;
    let price = variance * (samples.len().max(8) as f64).ln();
    // By fix: the least cost up to it, where the last piece starts, and whether that is a stand.
    let mut best = vec![(0.0, 0, false)];
    for (end, last) in samples.iter().enumerate().skip(1) {
        let mut sums = Sums::default();
        sums.add(0.0, [0.0; 2]);
        let mut least = (f64::INFINITY, end - 1, false);
        for start in (end.saturating_sub(LONGEST)..end).rev() {
            let Sample { time, at } = samples[start];
            sums.add(time - last.time, [at[0] - last.at[0], at[1] - last.at[1]]);
            let (standing, moving) = sums.errors();
            let before = best[start].0;
            if before + moving - LEG * price > least.0 {
                break;
            }
            for (cost, stands) in [
                (standing + STAND * price, true),
                (moving + LEG * price, false),
            ] {
                if before + cost < least.0 {
                    least = (before + cost, start, stands);
                }
            }
        }
        best.push(least);
    }
    let mut end = samples.len() - 1;
    let mut spans = vec![[end; 2]];
    while end > 0 {
        let (_, start, stands) = best[end];
        match spans.last_mut() {
            Some(span) if stands && span[0] == span[1] => span[0] = start,
            // Two stands in a row are at different places, with a step between.
            _ if stands => spans.push([start, end - 1]),
            _ => spans.push([start; 2]),
        }
        end = start;
    }
    spans.reverse();
    spans
}

/// Least squares. A fix weighs on the two knots of its leg, so the equations are tridiagonal.
fn place(samples: &[Sample], spans: &[Span]) -> Vec<Knot> {
    let count = spans.len();
    let (mut own, mut shared) = (vec![0.0; count], vec![0.0; count]);
    let mut pulls = vec![[0.0; 2]; count];
    for (knot, &[first, last]) in spans.iter().enumerate() {
        let next = spans.get(knot + 1).map_or(last + 1, |span| span[0]);
        for (index, sample) in samples.iter().enumerate().take(next).skip(first) {
            let share = match index > last {
                true => progress(samples, last, next, sample),
                false => 0.0,
            };
            shared[knot] += share * (1.0 - share);
            for (knot, weight) in (knot..count).zip([1.0 - share, share]) {
                own[knot] += weight * weight;
                pulls[knot] = [0, 1].map(|axis| pulls[knot][axis] + weight * sample.at[axis]);
            }
        }
    }
    for knot in 1..count {
        let factor = shared[knot - 1] / own[knot - 1];
        own[knot] -= factor * shared[knot - 1];
        pulls[knot] = [0, 1].map(|axis| pulls[knot][axis] - factor * pulls[knot - 1][axis]);
    }
    let mut knots = Vec::with_capacity(count);
    let mut at = [0.0; 2];
    for knot in (0..count).rev() {
        at = [0, 1].map(|axis| (pulls[knot][axis] - shared[knot] * at[axis]) / own[knot]);
        let [arrives, leaves] = spans[knot].map(|index| samples[index].time);
        knots.push(Knot {
            at,
            arrives,
            leaves,
        });
    }
    knots.reverse();
    knots
}

fn without_creeping(spans: &[Span], knots: &[Knot], noise: Noise) -> Vec<Span> {
    let usual = usual_speed(knots);
    let wander = WANDER + 2.0 * noise.span();
    let mut kept = vec![spans[0]];
    let mut anchor = knots[0].at;
    for (index, (pair, &span)) in knots.windows(2).zip(&spans[1..]).enumerate() {
        let run = knots.get(index..index + 3);
        if run.is_some_and(|run| is_excursion(run, wander.min(6.0 * noise.span()))) {
            continue;
        }
        let length = distance([pair[0].at, pair[1].at]);
        let walkable = usual * (pair[1].arrives - pair[0].leaves);
        // Between two stands, only a proper walk beyond the noise is believed.
        let stands = pair.iter().all(|knot| knot.leaves > knot.arrives);
        let is_doubtful = length < 2.0 * noise.span() || length < SHUFFLE * walkable;
        let stays = length <= CREEP * walkable || noise.is_some() && stands && is_doubtful;
        match kept.last_mut() {
            Some(last) if stays && distance([anchor, pair[1].at]) < wander => last[1] = span[1],
            _ => {
                kept.push(span);
                anchor = pair[1].at;
            }
        }
    }
    kept
}

/// Whether the middle knot is a sharp turn so near to a stand that it is the stand's own wander.
fn is_excursion(run: &[Knot], wander: f64) -> bool {
    let [before, turn, after] = [run[0], run[1], run[2]];
    let stands = |knot: Knot| knot.leaves > knot.arrives;
    let [out, back] = [before, after].map(|knot| distance([knot.at, turn.at]));
    let product =
        |axis: usize| (before.at[axis] - turn.at[axis]) * (after.at[axis] - turn.at[axis]);
    let is_sharp = product(0) + product(1) > 0.5 * out * back;
    let short = wander.min(out.max(back) / 3.0);
    is_sharp && !stands(turn) && (stands(before) && out < short || stands(after) && back < short)
}

/// The pieces were cut without having to meet, so a cut may be a little early or late.
fn shift(samples: &[Sample], spans: &mut [Span], knots: &[Knot]) {
    let error = |from: Span, own: Span, to: Span, places: [Point; 3]| -> f64 {
        let miss = |index: usize| {
            let sample = &samples[index];
            let at = if index < own[0] {
                between(
                    [places[0], places[1]],
                    progress(samples, from[1], own[0], sample),
                )
            } else if index > own[1] {
                between(
                    [places[1], places[2]],
                    progress(samples, own[1], to[0], sample),
                )
            } else {
                places[1]
            };
            (at[0] - sample.at[0]).powi(2) + (at[1] - sample.at[1]).powi(2)
        };
        (from[1].min(own[0])..=to[0].max(own[1])).map(miss).sum()
    };
    let last = spans.len() - 1;
    for knot in 0..=last {
        let near = [knot.saturating_sub(1), knot, (knot + 1).min(last)];
        let [from, own, to] = near.map(|knot| spans[knot]);
        let places = near.map(|knot| knots[knot].at);
        let steps = (1..=SHIFT as isize).flat_map(|step| [step, -step]);
        let moves = steps.flat_map(|step| match own[0] == own[1] {
            true => [[step, step]; 2],
            false => [[step, 0], [0, step]],
        });
        let moved = moves.map(|steps| [0, 1].map(|end| own[end].saturating_add_signed(steps[end])));
        let is_possible = |&[first, end]: &Span| {
            let starts_well = if knot == 0 {
                first == own[0]
            } else {
                first > from[1]
            };
            let ends_well = if knot == last {
                end == own[1]
            } else {
                end < to[0]
            };
            starts_well && ends_well && first <= end
        };
        let tried = [own].into_iter().chain(moved.filter(is_possible));
        let scored = tried.map(|span| (error(from, span, to, places), span));
        let best = scored.min_by(|a, b| a.0.total_cmp(&b.0));
        spans[knot] = best.map_or(own, |best| best.1);
    }
}

fn progress(samples: &[Sample], from: usize, to: usize, sample: &Sample) -> f64 {
    (sample.time - samples[from].time) / (samples[to].time - samples[from].time)
}

/// Of the times and places of a piece, and of their products.
#[derive(Default)]
struct Sums {
    count: f64,
    time: f64,
    time_squared: f64,
    at: Point,
    at_by_time: Point,
    at_squared: f64,
}

impl Sums {
    fn add(&mut self, time: f64, [x, y]: Point) {
        self.count += 1.0;
        self.time += time;
        self.time_squared += time * time;
        self.at = [self.at[0] + x, self.at[1] + y];
        self.at_by_time = [self.at_by_time[0] + x * time, self.at_by_time[1] + y * time];
        self.at_squared += x * x + y * y;
    }

    /// The squared error of the best stand, and of the best leg.
    fn errors(&self) -> (f64, f64) {
        let [x, y] = self.at;
        let standing = self.at_squared - (x * x + y * y) / self.count;
        let mean = self.time / self.count;
        let [u, v] = [self.at_by_time[0] - x * mean, self.at_by_time[1] - y * mean];
        let explained = (u * u + v * v) / (self.time_squared - self.time * mean);
        (standing, standing - explained)
    }
}
