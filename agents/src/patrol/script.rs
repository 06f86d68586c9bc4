//! What an intruder means to do: where to come in, and a timetable of straight legs.

use super::Reflex;
use seta_envs::patrol::sim::layout::NONE;
use seta_envs::patrol::{Point, Site, World, between, distance};
use std::sync::Arc;

/// Places are cells, and times are ticks.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub entry: usize,
    pub start: i32,
    /// Its number among the site's targets.
    pub target: usize,
    pub legs: Vec<Leg>,
    /// How many of the legs lead to the target. The rest are the escape.
    pub turn: usize,
    /// When it is due at the target, and when it is due to be done.
    pub arrival: i32,
    pub finish: i32,
    /// What makes it wait or back off when guards are about. Without one it is a fixed route.
    pub reflex: Option<Arc<Reflex>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    pub to: usize,
    /// It is begun no earlier, even if the intruder is ready.
    pub leave: i32,
    /// How long before that the intruder is due to be ready.
    pub wait: i32,
    /// As a share of the top speed.
    pub pace: f64,
}

/// A script in the making, whose times are yet to be worked out.
#[derive(Clone, Debug)]
pub struct Draft {
    pub entry: usize,
    pub start: i32,
    pub target: usize,
    /// The way in, and the way out. Each leg leaves at its `leave` or after its `wait`, whichever
    /// is later.
    pub ways: [Vec<Leg>; 2],
}

impl Leg {
    /// At top speed, without a wait.
    pub fn to(cell: usize) -> Self {
        Self {
            to: cell,
            leave: 0,
            wait: 0,
            pace: 1.0,
        }
    }

    /// It keeps its time, whatever happens before it.
    pub fn pinned(self) -> Self {
        Self { wait: 0, ..self }
    }

    /// It keeps its wait, and moves in time with what is before it.
    pub fn loose(self) -> Self {
        Self { leave: 0, ..self }
    }

    pub(super) fn ticks(&self, site: &Site, from: usize) -> i32 {
        let length = distance([from, self.to].map(|cell| site.ground.middle(cell)));
        (length / self.pace - 1e-6).ceil() as i32
    }
}

impl Draft {
    /// Works out the timetable. `None` if a leg runs into a wall.
    pub fn settle(&self, world: &World) -> Option<Script> {
        let site = &world.site;
        let mut script = Script {
            entry: self.entry,
            start: self.start.max(0),
            target: self.target,
            legs: Vec::with_capacity(self.ways[0].len() + self.ways[1].len()),
            turn: 0,
            arrival: 0,
            finish: 0,
            reflex: None,
        };
        let (mut here, mut ready) = (self.entry, script.start);
        for (number, way) in self.ways.iter().enumerate() {
            let mut leave = ready;
            for leg in way {
                leave = leave.saturating_add(leg.wait).max(leg.leave);
                if leg.to == here {
                    continue;
                }
                if number == 0 && script.legs.is_empty() {
                    // It is safer to wait before coming in than at the entry.
                    (script.start, ready) = (leave, leave);
                }
                script.legs.push(Leg {
                    leave,
                    wait: leave - ready,
                    ..*leg
                });
                ready = leave
                    .saturating_add(leg.ticks(site, here))
                    .saturating_add(held(world, here, leg.to)?);
                (here, leave) = (leg.to, ready);
            }
            if number == 0 {
                (script.turn, script.arrival) = (script.legs.len(), ready);
                ready = ready.saturating_add(site.ticks(site.targets[self.target].task));
            }
        }
        script.finish = ready;
        Some(script)
    }
}

/// The ticks that fences and doors take on a straight line, unless it meets a wall.
fn held(world: &World, from: usize, to: usize) -> Option<i32> {
    let ground = &world.site.ground;
    let (mut terrain, mut ticks) = (ground.cells[from], 0i32);
    for cell in ground.line(ground.middle(from), ground.middle(to)) {
        if ground.cells[cell] != terrain {
            terrain = ground.cells[cell];
            let delay = world.barrier(cell).delay;
            ticks = ticks.saturating_add((delay != NONE).then_some(delay)?);
        }
    }
    Some(ticks)
}

impl Script {
    /// With each leg changed by `each`, which is told its number.
    pub fn draft(&self, mut each: impl FnMut(usize, Leg) -> Leg) -> Draft {
        let mut legs = self
            .legs
            .iter()
            .enumerate()
            .map(|(number, &leg)| each(number, leg));
        Draft {
            entry: self.entry,
            start: self.start,
            target: self.target,
            ways: [legs.by_ref().take(self.turn).collect(), legs.collect()],
        }
    }

    /// The same, so many ticks later.
    pub fn shifted(&self, ticks: i32) -> Self {
        let shift = |leg: &Leg| Leg {
            leave: leg.leave + ticks,
            ..*leg
        };
        Self {
            start: self.start + ticks,
            legs: self.legs.iter().map(shift).collect(),
            arrival: self.arrival + ticks,
            finish: self.finish + ticks,
            reflex: self.reflex.clone(),
            ..*self
        }
    }

    /// The same route and timetable, with another reflex or none.
    pub fn with(&self, reflex: Option<&Arc<Reflex>>) -> Self {
        Self {
            reflex: reflex.cloned(),
            ..self.clone()
        }
    }

    /// Orders scripts, the simplest first.
    pub(super) fn key(&self) -> impl Ord + use<> {
        let legs = self
            .legs
            .iter()
            .map(|leg| (leg.to, leg.leave, leg.pace.to_bits()));
        (
            self.reflex.as_ref().map(|reflex| reflex.fingerprint()),
            self.legs.len(),
            self.finish - self.start,
            self.entry,
            legs.collect::<Vec<_>>(),
            self.start,
        )
    }

    /// Which way of a draft a leg is on, and where in it.
    pub(super) fn place_of(&self, leg: usize) -> (usize, usize) {
        leg.checked_sub(self.turn)
            .map_or((0, leg), |index| (1, index))
    }

    /// The number after the last leg of the way, in or out, that a leg is on.
    pub(super) fn way_end(&self, leg: usize) -> usize {
        if leg < self.turn {
            self.turn
        } else {
            self.legs.len()
        }
    }

    /// The cell that a leg starts from.
    pub fn before(&self, leg: usize) -> usize {
        leg.checked_sub(1)
            .map_or(self.entry, |before| self.legs[before].to)
    }

    /// How many legs it has begun before a tick, and about where it is due then.
    pub(super) fn at(&self, site: &Site, tick: i32) -> (usize, usize) {
        let begun = self.legs.partition_point(|leg| leg.leave < tick);
        let Some(number) = begun.checked_sub(1) else {
            return (0, self.entry);
        };
        let (leg, from) = (&self.legs[number], self.before(number));
        let share = (f64::from(tick - leg.leave) / f64::from(leg.ticks(site, from))).min(1.0);
        let [from, to] = [from, leg.to].map(|cell| site.ground.middle(cell));
        (
            begun,
            site.ground
                .cell_at(between([from, to], share))
                .unwrap_or(leg.to),
        )
    }

    /// The ends of each leg.
    pub fn lines<'a>(&'a self, site: &'a Site) -> impl Iterator<Item = [Point; 2]> + 'a {
        let ends =
            |leg: usize| [self.before(leg), self.legs[leg].to].map(|cell| site.ground.middle(cell));
        (0..self.legs.len()).map(ends)
    }
}
