//! New scripts, from nothing or from a parent. They know the map and where the parent got into
//! trouble, but not where a guard will be.

use super::{Atlas, Draft, Leg, Outcome, Script};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use seta_core::Stream;
use seta_envs::patrol::{Point, Site, between, distance};
use std::ops::Range;

pub(super) struct Breeder<'a> {
    atlas: &'a Atlas<'a>,
    site: &'a Site,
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

    /// None, any length, or more likely a short one.
    fn any_wait(&mut self, window: i32) -> i32 {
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

    /// One change to a parent. `trouble` is an episode in which it failed, and `window` the ticks
    /// over which a start may move.
    pub fn vary(
        &mut self,
        parent: &Script,
        trouble: Option<Outcome>,
        window: i32,
    ) -> Option<Script> {
        if parent.legs.is_empty() {
            return Some(self.move_start(parent, window));
        }
        let (parent, leg) = self.cut(parent, trouble)?;
        let draft = match self.luck.random_range(0..100) {
            0..18 => return Some(self.move_start(&parent, window)),
            18..36 => self.retime(&parent, leg, window),
            36..68 => self.detour(&parent, leg, window)?,
            68..78 => self.shortcut(&parent, leg)?,
            78..90 => self.nudge(&parent, leg)?,
            90..95 => self.repace(&parent, leg),
            _ => self.change_door(&parent, leg)?,
        };
        self.atlas.settle(draft)
    }

    /// Picks a leg, most often shortly before the trouble, and may split it there.
    fn cut(&mut self, parent: &Script, trouble: Option<Outcome>) -> Option<(Script, usize)> {
        let lines: Vec<_> = parent.lines(self.site).collect();
        let length = |legs: usize| lines[..legs].iter().copied().map(distance).sum::<f64>();
        let mut along = match trouble {
            Some(Outcome { leg, cell, .. }) if self.luck.random_bool(0.7) => {
                let into = lines.get(leg).map_or(0.0, |line| {
                    distance([line[0], self.site.ground.middle(cell)])
                });
                let place = length(leg) + into;
                place - self.scale(place + 1.0)
            }
            _ => self.luck.random::<f64>() * length(lines.len()),
        };
        let mut leg = 0;
        while leg + 1 < lines.len() && along > distance(lines[leg]) {
            along -= distance(lines[leg]);
            leg += 1;
        }
        let [from, to] = lines[leg];
        let share = (along / distance(lines[leg])).clamp(0.0, 1.0);
        let cell = self.open(between([from, to], share));
        let splits = |cell: &usize| ![parent.before(leg), parent.legs[leg].to].contains(cell);
        let Some(cell) = cell.filter(splits).filter(|_| self.luck.random_bool(0.5)) else {
            return Some((parent.clone(), leg));
        };
        let mut draft = parent.draft(|_, leg| leg.pinned());
        let (way, index) = place_of(parent, leg);
        let whole = draft.ways[way][index];
        draft.ways[way].splice(index..=index, [Leg { to: cell, ..whole }, whole.loose()]);
        let split = draft.settle(self.atlas.world());
        Some(split.map_or((parent.clone(), leg), |split| (split, leg + 1)))
    }

    /// By a little, by a lot, or by whole rounds of a watcher, after which that one repeats itself.
    fn move_start(&mut self, parent: &Script, window: i32) -> Script {
        let watcher = self.atlas.world().watchers.choose(&mut self.luck);
        let far = self.luck.random_range(-window..=window);
        let ticks = match (self.luck.random_range(0..3), watcher) {
            (0, Some(watcher)) => far.div_euclid(watcher.period) * watcher.period,
            (1, _) => far,
            _ => self.signed(window),
        };
        parent.shifted(if parent.start + ticks < 0 {
            ticks.abs()
        } else {
            ticks
        })
    }

    /// Moves in time all that is before a leg, the leg alone, or all from it on.
    fn retime(&mut self, parent: &Script, at: usize, window: i32) -> Draft {
        let (ticks, kind) = (self.signed(window / 2), self.luck.random_range(0..3));
        let mut draft = parent.draft(|number, leg| match kind {
            0 if number < at => leg.loose(),
            1 if number == at => Leg {
                leave: leg.leave + ticks,
                ..leg.pinned()
            },
            0 | 1 => leg.pinned(),
            _ if number == at => Leg {
                wait: (leg.wait + ticks).max(0),
                ..leg.loose()
            },
            _ => leg.loose(),
        });
        if kind == 0 || at == 0 {
            draft.start += ticks;
        }
        draft
    }

    /// Replaces some legs by a way through another place, and may wait there.
    fn detour(&mut self, parent: &Script, at: usize, window: i32) -> Option<Draft> {
        let (mut draft, last) = (self.keep_before(parent, at), self.last_of_run(parent, at));
        let (from, to) = (parent.before(at), parent.legs[last].to);
        let beside = if self.luck.random_bool(0.5) {
            from
        } else {
            parent.legs[self.luck.random_range(at..=last)].to
        };
        let via = (0..4).find_map(|_| self.near(beside))?;
        let wait = self.any_wait(window);
        let mut legs = self.go(
            from,
            Leg {
                to: via,
                pace: 1.0,
                ..parent.legs[at].pinned()
            },
        )?;
        legs.extend(self.go(
            via,
            Leg {
                wait,
                ..Leg::to(to)
            },
        )?);
        let (way, first) = place_of(parent, at);
        draft.ways[way].splice(first..=first + last - at, legs);
        Some(draft)
    }

    fn shortcut(&mut self, parent: &Script, at: usize) -> Option<Draft> {
        let (mut draft, last) = (self.keep_before(parent, at), self.last_of_run(parent, at));
        let legs = self.go(
            parent.before(at),
            Leg {
                to: parent.legs[last].to,
                pace: 1.0,
                ..parent.legs[at].pinned()
            },
        )?;
        let (way, first) = place_of(parent, at);
        draft.ways[way].splice(first..=first + last - at, legs);
        Some(draft)
    }

    /// Moves the corner that a leg starts from.
    fn nudge(&mut self, parent: &Script, at: usize) -> Option<Draft> {
        let mut draft = self.keep_before(parent, at.saturating_sub(1));
        let (way, index) = place_of(parent, at);
        let corner = index
            .checked_sub(1)
            .or((draft.ways[way].len() > 1).then_some(0))?;
        draft.ways[way][corner].to = self.near(draft.ways[way][corner].to)?;
        Some(draft)
    }

    /// A slower pace lets an intruder stay behind a guard.
    fn repace(&mut self, parent: &Script, at: usize) -> Draft {
        let mut draft = self.keep_before(parent, at);
        let (way, index) = place_of(parent, at);
        draft.ways[way][index].pace = self.luck.random_range(0.15f64..1.3).min(1.0);
        draft
    }

    /// Another exit, or another entry from which it gets to the leg at the same time.
    fn change_door(&mut self, parent: &Script, at: usize) -> Option<Draft> {
        let (world, join) = (self.atlas.world(), parent.before(at));
        let mut draft = parent.draft(|_, leg| leg.pinned());
        if at >= parent.turn {
            let exit = world.cell(self.site.exits.choose(&mut self.luck)?.at);
            let legs = self.atlas.route(
                join,
                Leg {
                    to: exit,
                    ..parent.legs[at].pinned()
                },
            )?;
            draft.ways[1].splice(at - parent.turn.., legs);
        } else {
            draft.entry = world.cell(self.site.entries.choose(&mut self.luck)?.at);
            let legs = self.roam(draft.entry, join, 1)?;
            let head = Draft {
                start: 0,
                ways: [legs.clone(), Vec::new()],
                ..draft
            };
            draft.start = parent.legs[at].leave - head.settle(world)?.arrival;
            draft.ways[0].splice(..at, legs);
        }
        Some(draft)
    }

    /// The legs up to `at` keep their times. Those after keep either their times or their waits.
    fn keep_before(&mut self, parent: &Script, at: usize) -> Draft {
        let loose = self.luck.random_bool(0.5);
        parent.draft(|number, leg| {
            if loose && number > at {
                leg.loose()
            } else {
                leg.pinned()
            }
        })
    }

    /// A leg at or after `first`, on the same way in or out.
    fn last_of_run(&mut self, parent: &Script, first: usize) -> usize {
        let end = if first < parent.turn {
            parent.turn
        } else {
            parent.legs.len()
        };
        (first + self.scale((end - first) as f64 + 1.0) as usize - 1).min(end - 1)
    }

    fn roam(&mut self, mut here: usize, goal: usize, most: usize) -> Option<Vec<Leg>> {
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
    fn go(&mut self, from: usize, leg: Leg) -> Option<Vec<Leg>> {
        if self.luck.random_bool(0.5) {
            Some(vec![leg])
        } else {
            self.atlas.route(from, leg)
        }
    }

    fn near(&mut self, cell: usize) -> Option<usize> {
        let ground = &self.site.ground;
        let spread = self.scale(ground.width.max(ground.height) as f64 / 3.0);
        let at = ground
            .middle(cell)
            .map(|part| part + spread * self.luck.sample::<f64, _>(StandardNormal));
        self.open(at)
    }

    fn open(&self, at: Point) -> Option<usize> {
        self.site
            .ground
            .cell_at(at)
            .filter(|&cell| self.atlas.holds(cell))
    }

    /// From 1 to `most`, with every order of magnitude as likely.
    fn scale(&mut self, most: f64) -> f64 {
        most.max(1.0).powf(self.luck.random())
    }

    fn signed(&mut self, most: i32) -> i32 {
        self.scale(most.into()) as i32 * if self.luck.random() { 1 } else { -1 }
    }
}

/// Which way of a draft a leg is on, and where in it.
fn place_of(script: &Script, leg: usize) -> (usize, usize) {
    leg.checked_sub(script.turn)
        .map_or((0, leg), |index| (1, index))
}
