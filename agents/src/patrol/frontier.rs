//! Where and when scripts have got to unseen. New scripts go on from there, most often from the
//! places that have been tried least, as in Go-Explore. That finds ways with many waits, each of
//! which alone brings a script no nearer to the target.

use super::{Approaches, Atlas, Script};
use rand::Rng;
use rand::seq::IndexedRandom;
use std::sync::Arc;

/// A place keeps a foothold for each of this many spans of time.
const SPANS: usize = 24;
/// Moments of a script that are noted, half of them from shortly before its end.
const MOMENTS: i32 = 16;
/// The least worn of this many random places is picked.
const RIVALS: usize = 24;
/// A foothold gives way to a newer one that has at most this many legs more. So it keeps moving
/// within its span, and scripts grow only slowly.
const SPARE_LEGS: usize = 2;

/// A script, and a tick at which it is still unseen.
#[derive(Clone, Debug)]
pub(super) struct Foothold {
    pub script: Arc<Script>,
    pub tick: i32,
    legs: usize,
    span: usize,
}

pub(super) struct Frontier {
    /// By hub, on the way in and on the way out.
    places: Vec<Place>,
    reached: Vec<usize>,
    horizon: i32,
}

#[derive(Clone, Default)]
struct Place {
    picks: u32,
    /// Above 0, and higher the nearer it is to the end of an intrusion.
    promise: f64,
    footholds: Vec<Foothold>,
}

impl Frontier {
    pub fn new(atlas: &Atlas, horizon: i32) -> Self {
        Self {
            places: vec![Place::default(); 2 * atlas.hubs.len()],
            reached: Vec::new(),
            horizon,
        }
    }

    /// Notes a script that is unseen before the tick `end`.
    pub fn note(&mut self, script: &Arc<Script>, end: i32, atlas: &Atlas, approaches: &Approaches) {
        let last = end.min(self.horizon) - 1;
        let even = (0..MOMENTS / 2).map(|part| (last - script.start) / (MOMENTS / 2) * (part + 1));
        let late = (0..MOMENTS / 2).map(|power| (3 << power) / 2);
        for tick in even
            .chain(late)
            .map(|back| last - back)
            .filter(|&tick| tick >= script.start)
        {
            let (legs, cell) = script.at(&atlas.world().site, tick);
            let escaping = legs > script.turn;
            let number = 2 * atlas.hub(cell) + usize::from(escaping);
            let place = &mut self.places[number];
            if place.footholds.is_empty() {
                let nearness = approaches.nearness(script.target, cell);
                place.promise = if escaping { 2.0 - nearness } else { nearness }.powi(4);
                self.reached.push(number);
            }
            let span = tick as usize * SPANS / self.horizon as usize;
            let new = || Foothold {
                script: script.clone(),
                tick,
                legs,
                span,
            };
            match place.footholds.iter_mut().find(|old| old.span == span) {
                Some(old) if legs <= old.legs + SPARE_LEGS => *old = new(),
                Some(_) => {}
                None => place.footholds.push(new()),
            }
        }
    }

    pub fn pick(&mut self, luck: &mut impl Rng) -> Option<Foothold> {
        let rivals = (0..RIVALS).filter_map(|_| self.reached.choose(luck).copied());
        let wear = |&number: &usize| {
            f64::from(self.places[number].picks + 1) / self.places[number].promise
        };
        let number = rivals.min_by(|a, b| wear(a).total_cmp(&wear(b)))?;
        let place = &mut self.places[number];
        place.picks += 1;
        place.footholds.choose(luck).cloned()
    }
}
