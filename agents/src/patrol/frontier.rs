//! Where and when scripts have got to unseen. New scripts go on from there, most often from the
//! places that have been tried least, as in Go-Explore (Ecoffet and others, 2021). That finds ways
//! with many waits, each of which alone brings a script no nearer to the target.

use super::{Atlas, Script};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

/// A place keeps a foothold for each of this many spans of time.
const SPANS: usize = 24;
/// Moments of a script that are noted, half of them from shortly before its end.
const MOMENTS: i32 = 16;
/// The least tried of this many random places is picked.
const RIVALS: usize = 6;

/// A script by its number, and a tick at which it is still unseen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foothold {
    pub find: usize,
    pub tick: i32,
    legs: usize,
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
    /// With the number of its span.
    footholds: Vec<(usize, Foothold)>,
}

impl Frontier {
    pub fn new(atlas: &Atlas, horizon: i32) -> Self {
        Self { places: vec![Place::default(); 2 * atlas.hubs.len()], reached: Vec::new(), horizon }
    }

    /// Notes a script that is unseen before the tick `end`, and says if any of it was kept. Of two
    /// footholds, the one with fewer legs stays.
    pub fn note(&mut self, find: usize, script: &Script, end: i32, atlas: &Atlas) -> bool {
        let (last, mut kept) = (end.min(self.horizon) - 1, false);
        let even = (0..MOMENTS / 2).map(|part| (last - script.start) / (MOMENTS / 2) * (part + 1));
        for back in even.chain((0..MOMENTS / 2).map(|power| 3 << power >> 1)) {
            let tick = last - back;
            if tick < script.start {
                continue;
            }
            let (legs, cell) = script.at(&atlas.world().site, tick);
            let number = 2 * atlas.hub(cell) + usize::from(legs > script.turn);
            let span = tick as usize * SPANS / self.horizon as usize;
            let (footholds, new) = (&mut self.places[number].footholds, Foothold { find, tick, legs });
            if footholds.is_empty() {
                self.reached.push(number);
            }
            match footholds.iter_mut().find(|(other, _)| *other == span) {
                Some((_, old)) if old.legs <= legs => continue,
                Some((_, old)) => *old = new,
                None => footholds.push((span, new)),
            }
            kept = true;
        }
        kept
    }

    pub fn pick(&mut self, luck: &mut impl Rng) -> Option<Foothold> {
        let rivals = (0..RIVALS).filter_map(|_| self.reached.choose(luck).copied());
        // A place that few moments lead to is hard to reach, and so more likely to be on the edge.
        let number = rivals.min_by_key(|&number| {
            let place = &self.places[number];
            (place.picks + 1) * (place.footholds.len() as u32 + 2)
        })?;
        let place = &mut self.places[number];
        place.picks += 1;
        Some(place.footholds[luck.random_range(0..place.footholds.len())].1)
    }
}
