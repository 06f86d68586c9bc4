//! What any agent of a dungeon does without thought: it keeps to a way, and fights what comes near.

use super::Chart;
use crate::perturb::Dose;
use seta_envs::dungeon::{BODY, Keys, Point, Sight, TILE, walk};
use std::collections::VecDeque;

/// It turns on an enemy across a gap of so many pixels, and then lets it come.
const GUARD: i32 = 35;
/// A straight blade meets an enemy who is less than this far off its line.
const SWEEP: i32 = 18;

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub tick: u32,
    /// Where it will be once its latest keys have had their effect.
    pub place: Point,
    facing: Point,
    /// The spots still to walk, the next one last.
    pub way: Vec<usize>,
    next_swing: u32,
    /// Its latest keys, whose effect it cannot see yet.
    pending: VecDeque<Keys>,
    latency: usize,
}

impl Body {
    /// It allows for its mean lateness in its own moves, as people do. Enemies it still sees late.
    pub fn get_used_to(&mut self, dose: &Dose) {
        self.latency = (dose.lag + (dose.delay + 128) / 256) as usize;
    }

    /// Begins a tick.
    pub fn foresee(&mut self, sight: Sight, chart: &Chart) {
        self.tick += 1;
        (self.place, self.facing) = (sight.place(), sight.facing());
        for &keys in &self.pending {
            self.place = walk(self.place, keys, |cell| chart.is_solid(cell));
            if keys.way != [0, 0] {
                self.facing = keys.way;
            }
        }
    }

    /// Ends a tick.
    pub fn press(&mut self, keys: Keys) -> Keys {
        self.pending.push_back(keys);
        if self.pending.len() > self.latency {
            self.pending.pop_front();
        }
        keys
    }

    /// Turns on the nearest enemy, if one is near, and swings once in `rhythm` ticks.
    pub fn fight(&mut self, sight: Sight, rhythm: u32) -> Option<Keys> {
        let (place, facing) = (self.place, self.facing);
        let offsets = sight
            .enemies()
            .map(|at| [at[0] - place[0], at[1] - place[1]]);
        let gap = |offset: &Point| offset[0].abs().max(offset[1].abs()) - BODY;
        let offset = offsets.min_by_key(gap).filter(|near| gap(near) <= GUARD)?;
        let towards = offset.map(|by| by.signum() * i32::from(by.abs() >= SWEEP));
        // The sword points where the player last walked, so turning takes a step.
        if towards != facing && towards != [0, 0] {
            return Some(Keys {
                way: towards,
                attack: false,
            });
        }
        let attack = self.tick >= self.next_swing;
        if attack {
            self.next_swing = self.tick + rhythm;
        }
        Some(Keys {
            way: [0, 0],
            attack,
        })
    }

    /// Strikes off the spot that it is on, and says whether it has just arrived or gone astray.
    pub fn needs_a_way(&mut self, chart: &Chart) -> bool {
        let here = chart.spot(self.place);
        let arrived = self.way.pop_if(|next| *next == here).is_some() && self.way.is_empty();
        arrived || (self.way.last()).is_some_and(|next| !chart.neighbours(here).contains(next))
    }

    /// Towards the next spot of its way.
    pub fn stride(&self, chart: &Chart) -> Keys {
        let from = chart.cell(chart.spot(self.place));
        let to = self.way.last().map_or(from, |&next| chart.cell(next));
        // A body that hangs out of its spot would catch on a corner.
        let way = [0, 1].map(|axis| match to[axis] - from[axis] {
            0 => i32::from(self.place[axis] < from[axis] * TILE),
            step => step,
        });
        Keys { way, attack: false }
    }
}
