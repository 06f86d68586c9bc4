//! When a cell is in view of the watchers who keep to a timetable and miss nothing.

use seta_envs::patrol::World;
use seta_envs::patrol::sim::layout::CERTAIN;

pub(super) struct Timetable<'a> {
    world: &'a World,
    /// The period and offset of each watcher that counts.
    rounds: Vec<Option<(i32, i32)>>,
    /// A cell counts as seen from this many ticks before it is.
    slack: i32,
}

impl<'a> Timetable<'a> {
    pub fn new(world: &'a World, slack: i32) -> Self {
        let round = |number: usize| {
            let schedule = world.schedule(number);
            let counts = world.watchers[number].is_regular() && schedule.detection == CERTAIN;
            counts.then_some((schedule.period, schedule.offset))
        };
        Self {
            world,
            rounds: (0..world.watchers.len()).map(round).collect(),
            slack,
        }
    }

    /// The first tick from `tick` on at which the cell is seen.
    pub fn next_seen(&self, cell: usize, tick: i32) -> i32 {
        let next = |[into, length, period]: [i32; 3]| {
            if into < length {
                tick
            } else {
                tick + period - into
            }
        };
        self.sightings(cell, tick)
            .map(next)
            .min()
            .unwrap_or(i32::MAX)
    }

    /// The first tick from `tick` to `last` at which it is not.
    pub fn next_clear(&self, cell: usize, mut tick: i32, last: i32) -> Option<i32> {
        while tick <= last {
            let mut left = 0;
            for [into, length, period] in self.sightings(cell, tick) {
                if length >= period {
                    return None;
                }
                left = left.max(length - into);
            }
            if left == 0 {
                return Some(tick);
            }
            tick += left;
        }
        None
    }

    /// For each sighting that repeats: the ticks since it last began, its length, and its period.
    #[inline]
    fn sightings(&self, cell: usize, tick: i32) -> impl Iterator<Item = [i32; 3]> {
        self.world.exposures(cell).filter_map(move |exposure| {
            let (period, offset) = self.rounds[exposure.watcher]?;
            let into = (tick + offset + self.slack - exposure.first).rem_euclid(period);
            Some([into, exposure.poses + self.slack, period])
        })
    }
}
