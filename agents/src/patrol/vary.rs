//! Changes to a script, most often shortly before the place where it got into trouble.

use super::breed::Breeder;
use super::{Draft, Leg, Outcome, Script};
use rand::RngExt;
use rand::seq::IndexedRandom;
use seta_envs::patrol::{between, distance};

impl Breeder<'_> {
    /// One or two changes to a parent. `trouble` is an episode in which it failed, and `window` the ticks
    /// over which a start may move.
    pub fn vary(
        &mut self,
        parent: &Script,
        trouble: Option<Outcome>,
        window: i32,
    ) -> Option<Script> {
        let child = self.change(parent, trouble, window)?;
        if self.luck.random_bool(0.25) {
            return self.change(&child, None, window);
        }
        Some(child)
    }

    fn change(&mut self, parent: &Script, trouble: Option<Outcome>, window: i32) -> Option<Script> {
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
        let (way, index) = parent.place_of(leg);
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
        let (way, first) = parent.place_of(at);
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
        let (way, first) = parent.place_of(at);
        draft.ways[way].splice(first..=first + last - at, legs);
        Some(draft)
    }

    /// Moves the corner that a leg starts from.
    fn nudge(&mut self, parent: &Script, at: usize) -> Option<Draft> {
        let mut draft = self.keep_before(parent, at.saturating_sub(1));
        let (way, index) = parent.place_of(at);
        let corner = index
            .checked_sub(1)
            .or((draft.ways[way].len() > 1).then_some(0))?;
        draft.ways[way][corner].to = self.near(draft.ways[way][corner].to)?;
        Some(draft)
    }

    /// A slower pace lets an intruder stay behind a guard.
    fn repace(&mut self, parent: &Script, at: usize) -> Draft {
        let mut draft = self.keep_before(parent, at);
        let (way, index) = parent.place_of(at);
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
        let end = parent.way_end(first);
        (first + self.scale((end - first) as f64 + 1.0) as usize - 1).min(end - 1)
    }
}
