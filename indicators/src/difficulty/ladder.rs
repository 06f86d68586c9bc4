//! One kind of error, or one mix, at rising amounts: its curve, and the amount that halves success.

use super::Curves;
use super::survival::Survival;
use seta_core::{Curve, ErrorKind, Errors, Estimate, Scalar, Stream};
use std::collections::BTreeMap;
use std::f64::consts::LN_2;
use std::ops::RangeInclusive;

/// Rung `k` has the base amount times √2 to the `k`.
const RUNGS: RangeInclusive<i32> = -12..=6;
/// A fine curve has this many blocks on each rung, from so far below the tolerance to so far above.
const FINE_BLOCKS: usize = 12;
const FINE_RUNGS: RangeInclusive<i32> = -5..=3;

/// The errors that a ladder raises.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub name: &'static str,
    pub unit: &'static str,
    /// What an amount is, in words.
    pub what: &'static str,
    /// What a sentence about it adds of other errors.
    pub besides: &'static str,
    pub per_unit: Errors,
    /// The amount that is tried first.
    pub base: f64,
}

impl Axis {
    pub fn of(kind: ErrorKind, time_unit: &'static str, base: f64) -> Self {
        let (unit, what) = match kind {
            ErrorKind::Timing => (time_unit, "deviation of the timing of each press"),
            ErrorKind::Reaction => (time_unit, "age of what the player sees"),
            ErrorKind::Execution => (time_unit, "mean pause before each action"),
            ErrorKind::Noise => (Scalar::SHARE, "share of wrong or sticky actions"),
            ErrorKind::Observation => (
                Scalar::TIMES,
                "noise on what the player sees (in multiples of its change in a step)",
            ),
        };
        Self {
            name: kind.name(),
            unit,
            what,
            besides: ", with no other error",
            per_unit: Errors::only(kind, 1.0),
            base,
        }
    }
}

pub(super) struct Ladder {
    pub axis: Axis,
    stream: Stream,
    pub rungs: BTreeMap<i32, Survival>,
    /// Whether the rungs around the tolerance are still to be filled in.
    refine: bool,
    /// Blocks for each rung that bears on the tolerance or its interval; 0 for no such care.
    pub close_blocks: usize,
}

impl Ladder {
    pub fn new(axis: Axis, curves: Curves, stream: Stream) -> Self {
        let mut ladder = Self {
            axis,
            stream: stream.purpose(axis.name),
            rungs: BTreeMap::new(),
            refine: curves == Curves::Fine,
            close_blocks: 0,
        };
        ladder.want(0, 1);
        ladder
    }

    /// To three digits.
    fn amount(&self, rung: i32) -> f64 {
        let exact = self.axis.base * 2f64.powf(f64::from(rung) / 2.0);
        let scale = 10f64.powf(2.0 - exact.log10().floor());
        ((exact * scale).round() / scale * 1e9).round() / 1e9
    }

    /// Every rung meets the same luck, which keeps the curve smooth.
    fn want(&mut self, rung: i32, blocks: usize) {
        let rung = rung.clamp(*RUNGS.start(), *RUNGS.end());
        let new = Survival::new(self.axis.per_unit.times(self.amount(rung)), self.stream, 0);
        let survival = self.rungs.entry(rung).or_insert(new);
        survival.wanted = survival.wanted.max(blocks);
    }

    /// Chooses what to play next: outward until the tolerance is surely enclosed, then between.
    pub fn climb(&mut self) {
        let rungs = self.rungs.iter();
        let tried: Vec<_> = rungs.map(|(&rung, s)| (rung, s.hazard())).collect();
        let (Some(&(lowest, bottom)), Some(&(highest, top))) = (tried.first(), tried.last()) else {
            return;
        };
        let value = |hazard: Estimate| hazard.value.unwrap_or(f64::INFINITY);
        let past = tried.iter().position(|&(_, hazard)| value(hazard) > LN_2);
        if top.low <= LN_2 && highest < *RUNGS.end() {
            self.want(highest + if value(top) < LN_2 / 4.0 { 2 } else { 1 }, 1);
        } else if bottom.high >= LN_2 && lowest > *RUNGS.start() {
            self.want(lowest - if value(bottom) > LN_2 * 8.0 { 4 } else { 2 }, 1);
        } else if let Some(past @ 1..) = past
            && tried[past].0 - tried[past - 1].0 > 2
        {
            self.want(tried[past].0.midpoint(tried[past - 1].0), 1);
        } else if std::mem::take(&mut self.refine) {
            let centre = past.map_or(highest, |past| tried[past].0);
            let all = FINE_RUNGS
                .map(|offset| centre + offset)
                .chain([lowest, highest]);
            all.for_each(|rung| self.want(rung, FINE_BLOCKS));
        }
        let settled = self.rungs.values().all(|s| s.blocks() >= s.wanted);
        if settled && self.close_blocks > 0 {
            let unsure = tried
                .iter()
                .filter(|(_, h)| (h.low..h.high).contains(&LN_2));
            let around = past.map(|past| [tried[past].0 - 1, tried[past].0]);
            for rung in unsure
                .map(|&(rung, _)| rung)
                .chain(around.into_iter().flatten())
            {
                self.want(rung, self.close_blocks);
            }
        }
    }

    fn points(&self, flawless: &Survival, of: fn(&Survival) -> Estimate) -> Vec<(f64, Estimate)> {
        let rungs = self.rungs.iter().map(|(&k, s)| (self.amount(k), of(s)));
        [(0.0, of(flawless))].into_iter().chain(rungs).collect()
    }

    pub fn curve(&self, flawless: &Survival) -> Curve {
        Curve {
            unit: self.axis.unit.to_owned(),
            points: self.points(flawless, Survival::rate),
        }
    }

    /// Where the hazard passes ln 2. The interval is where its own bounds do.
    pub fn tolerance(&self, flawless: &Survival) -> Estimate {
        let points = self.points(flawless, Survival::hazard);
        let crossing = |of: fn(&Estimate) -> f64| {
            let line: Vec<_> = points.iter().map(|(amount, h)| (*amount, of(h))).collect();
            first_crossing(&line)
        };
        let most = points.last().map_or(0.0, |&(amount, _)| amount);
        Estimate {
            value: crossing(|hazard| hazard.value.unwrap_or(f64::INFINITY)),
            low: crossing(|hazard| hazard.high).unwrap_or(most),
            high: crossing(|hazard| hazard.low).unwrap_or(f64::INFINITY),
        }
    }
}

/// Hazards grow about as a power of the amount, so this interpolates on log scales where it can.
fn first_crossing(line: &[(f64, f64)]) -> Option<f64> {
    let past = line.iter().position(|&(_, hazard)| hazard > LN_2)?;
    let ((a, at_a), (b, at_b)) = (line[past.saturating_sub(1)], line[past]);
    Some(if past == 0 {
        a
    } else if a > 0.0 && at_a > 0.0 {
        a * (b / a).powf((LN_2 / at_a).ln() / (at_b / at_a).ln())
    } else {
        a + (b - a) * (LN_2 - at_a) / (at_b - at_a)
    })
}
