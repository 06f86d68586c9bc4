//! New scripts, from nothing or from the start of another. A breeder knows the map, but not where
//! a guard will be.

use super::{Atlas, Draft, Leg, Script};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use seta_core::Stream;
use seta_envs::patrol::{Point, Site};
use std::ops::Range;

pub(super) struct Breeder<'a> {
    pub atlas: &'a Atlas<'a>,
    pub site: &'a Site,
    pub luck: Xoshiro256PlusPlus,
}

impl<'a> Breeder<'a> {
    pub fn new(atlas: &'a Atlas, stream: Stream) -> Self {
        Self {
            atlas,
            site: &atlas.world().site,
            luck: Xoshiro256PlusPlus::seed_from_u64(stream.seed()),
        }
    }

    /// From any entry, by way of up to three random places.
    pub fn fresh(&mut self, target: usize, start: i32) -> Option<Script> {
        let world = self.atlas.world();
        let entry = world.cell(self.site.entries.choose(&mut self.luck)?.at);
        let goal = world.cell(self.site.targets[target].at);
        let mut ways = [self.roam(entry, goal, 3)?, Vec::new()];
        if self.site.targets[target].escape {
            let exit = world.cell(self.site.exits.choose(&mut self.luck)?.at);
            ways[1] = self.roam(goal, exit, 1)?;
        }
        Draft {
            entry,
            start,
            target,
            ways,
        }
        .settle(world)
    }

    /// Follows a parent up to a tick, then makes a few random moves and waits, and ends by the
    /// cheapest way.
    pub fn explore(&mut self, parent: &Script, tick: i32, window: i32) -> Option<Script> {
        let (begun, mut here) = parent.at(self.site, tick);
        let mut draft = parent.draft(|_, leg| leg.pinned());
        let way = usize::from(begun > parent.turn);
        let legs = &mut draft.ways[way];
        let goal = legs.last().map_or(here, |leg| leg.to);
        legs.truncate(begun - way * parent.turn);
        if let Some(last) = legs.last_mut() {
            last.to = here;
        }
        legs.push(Leg {
            leave: tick,
            ..Leg::to(here)
        });
        for _ in 0..self.luck.random_range(0..=4) {
            if let Some(to) = self.near(here) {
                let leg = Leg {
                    wait: self.any_wait(window),
                    ..Leg::to(to)
                };
                legs.extend(self.go(here, leg)?);
                here = to;
            }
        }
        legs.extend(self.atlas.route(
            here,
            Leg {
                wait: self.any_wait(window),
                ..Leg::to(goal)
            },
        )?);
        if way == 0 {
            draft.ways[1].iter_mut().for_each(|leg| leg.leave = 0);
        }
        self.atlas.settle(draft)
    }

    /// Follows `head` to a cell on one of its legs, and then joins `tail` somewhere on its way in,
    /// in time for the rest of its timetable.
    pub fn graft(
        &mut self,
        head: &Script,
        (leg, cell): (usize, usize),
        tail: &Script,
        window: i32,
    ) -> Option<Script> {
        let at = (0..tail.turn).choose(&mut self.luck)?;
        let mut legs: Vec<_> = head
            .legs
            .get(..=leg)?
            .iter()
            .map(|leg| leg.loose())
            .collect();
        legs[leg].to = cell;
        legs.extend(self.atlas.route(cell, Leg::to(tail.before(at)))?);
        let mut draft = Draft {
            entry: head.entry,
            start: 0,
            target: tail.target,
            ways: [legs, Vec::new()],
        };
        draft.start =
            tail.legs[at].leave - self.atlas.settle(draft.clone())?.arrival - self.any_wait(window);
        let [way_in, way_out] = tail.draft(|_, leg| leg.pinned()).ways;
        draft.ways[0].extend(&way_in[at..]);
        draft.ways[1] = way_out;
        self.atlas.settle(draft)
    }

    /// None, any length, or more likely a short one.
    pub fn any_wait(&mut self, window: i32) -> i32 {
        match self.luck.random_range(0..100) {
            0..50 => 0,
            50..65 => self.luck.random_range(0..=window / 2),
            _ => self.scale(f64::from(window) / 2.0) as i32,
        }
    }

    /// The parent, moved in time so that it arrives within `slot`: as a whole, or from one of its
    /// legs on. Half of the time it moves by whole rounds of some watcher.
    pub fn reschedule(&mut self, parent: &Script, slot: Range<i32>) -> Option<Script> {
        let mut ticks = self.luck.random_range(slot.clone()) - parent.arrival;
        if let Some(watcher) = self.atlas.world().watchers.choose(&mut self.luck) {
            let rounds = ticks.div_euclid(watcher.period) * watcher.period;
            let fitting = [rounds, rounds + watcher.period]
                .into_iter()
                .find(|ticks| slot.contains(&(parent.arrival + ticks)));
            ticks = fitting.filter(|_| self.luck.random()).unwrap_or(ticks);
        }
        if ticks < 0 || parent.turn < 2 || self.luck.random_bool(0.7) {
            return (parent.start + ticks >= 0).then(|| parent.shifted(ticks));
        }
        let at = self.luck.random_range(1..parent.turn);
        let later = |number, leg: Leg| Leg {
            leave: leg.leave + if number >= at { ticks } else { 0 },
            ..leg.pinned()
        };
        parent.draft(later).settle(self.atlas.world())
    }

    pub fn roam(&mut self, mut here: usize, goal: usize, most: usize) -> Option<Vec<Leg>> {
        let mut legs = Vec::new();
        for _ in 0..self.luck.random_range(0..=most) {
            let via = *self.atlas.hubs.choose(&mut self.luck)?;
            legs.extend(self.atlas.route(here, Leg::to(via))?);
            here = via;
        }
        legs.extend(self.atlas.route(here, Leg::to(goal))?);
        Some(legs)
    }

    /// By the cheapest way, or straight, over fences and through watched ground.
    pub fn go(&mut self, from: usize, leg: Leg) -> Option<Vec<Leg>> {
        if self.luck.random_bool(0.5) {
            Some(vec![leg])
        } else {
            self.atlas.route(from, leg)
        }
    }

    pub fn near(&mut self, cell: usize) -> Option<usize> {
        let ground = &self.site.ground;
        let spread = self.scale(ground.width.max(ground.height) as f64 / 3.0);
        let at = ground
            .middle(cell)
            .map(|part| part + spread * self.luck.sample::<f64, _>(StandardNormal));
        self.open(at)
    }

    pub fn open(&self, at: Point) -> Option<usize> {
        self.site
            .ground
            .cell_at(at)
            .filter(|&cell| self.atlas.holds(cell))
    }

    /// From 1 to `most`, with every order of magnitude as likely.
    pub fn scale(&mut self, most: f64) -> f64 {
        most.max(1.0).powf(self.luck.random())
    }

    pub fn signed(&mut self, most: i32) -> i32 {
        self.scale(most.into()) as i32 * if self.luck.random() { 1 } else { -1 }
    }
}
