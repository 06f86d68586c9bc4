//! Exact search over cells and ticks, by safe intervals: of all ways to be in a cell during one
//! spell in which nobody sees it, only the earliest matters.

use super::timetable::Timetable;
use super::{Draft, Leg};
use seta_envs::patrol::sim::layout::NONE;
use seta_envs::patrol::{Ground, World};
use std::collections::BTreeMap;

/// The spells that a proof may look at.
pub(super) const PROOF_BUDGET: usize = 100_000_000;

/// Whether it is proved that no intruder can be done by `horizon` without being seen by a watcher
/// who keeps to a timetable and misses nothing. The proof may look at `budget` spells.
pub fn is_closed(world: &World, horizon: i32, budget: usize) -> bool {
    Search::new(world, Moves::Generous, 0, horizon).run(budget, |_, _| false)
}

/// The last tick, up to `horizon`, at which the same search gets anywhere new: to a cell for the
/// first time, or to the end of an intrusion. `None` if the budget does not last.
pub(super) fn last_news(world: &World, horizon: i32, budget: usize) -> Option<i32> {
    let (mut search, mut end) = (Search::new(world, Moves::Generous, 0, horizon), None);
    let exhausted = search.run(budget, |_, tick| {
        end = Some(tick);
        false
    });
    end.or(exhausted.then_some(search.news))
}

/// Routes past those watchers that an intruder can follow, and that are never in a cell which is
/// seen then or within `slack` ticks. The first is the earliest. Each further one is the earliest
/// to end `apart` ticks or more after the one before, as long as the budget lasts.
pub fn exact_routes(
    world: &World,
    slack: i32,
    apart: i32,
    horizon: i32,
    budget: usize,
) -> Vec<Draft> {
    let (mut routes, mut due) = (Vec::new(), 0);
    Search::new(world, Moves::Playable, slack, horizon).run(budget, |search, tick| {
        if tick >= due {
            routes.extend(search.draft());
            due = tick.saturating_add(apart);
        }
        due < horizon
    });
    routes
}

/// Both kinds can go to a cell that shares a side in one tick.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moves {
    /// Also to a corner's cell in one tick, and along a fence for nothing. That is all that any
    /// intruder can do and more, so finding no route is a proof.
    Generous,
    /// Also two cells diagonally in three ticks.
    Playable,
}

/// The parent of an arrival at an entry.
const START: u32 = u32::MAX;

struct Search<'a> {
    world: &'a World,
    ground: &'a Ground,
    timetable: Timetable<'a>,
    moves: Moves,
    /// The last tick that may be played.
    last: i32,
    /// The latest tick at which a cell was reached for the first time.
    news: i32,
    /// For each cell, on the way in and on the way out: the end of the latest spell reached.
    opened: Vec<[i32; 2]>,
    /// By the first tick in which the intruder can move on.
    due: BTreeMap<i32, Vec<Arrival>>,
    trail: Vec<Arrival>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Arrival {
    cell: u32,
    /// Its place in the trail.
    parent: u32,
    /// The tick in which it comes in, and the latest in which it could instead.
    tick: i32,
    latest: i32,
    /// The ticks from then until it can move on.
    stay: i32,
    /// The ticks that its move began before `tick`.
    lead: u8,
    escaping: bool,
    /// The cells that it has gone inside a fence or door.
    inside: u16,
}

impl<'a> Search<'a> {
    fn new(world: &'a World, moves: Moves, slack: i32, horizon: i32) -> Self {
        Self {
            world,
            ground: &world.site.ground,
            timetable: Timetable::new(world, slack),
            moves,
            last: horizon - 1,
            news: 0,
            opened: vec![[NONE; 2]; world.site.ground.cells.len()],
            due: BTreeMap::new(),
            trail: Vec::new(),
        }
    }

    /// Tells `goes_on` of each intrusion and about when it ends, until that says no. Returns
    /// whether it came to the end of all spells.
    fn run(&mut self, mut budget: usize, mut goes_on: impl FnMut(&Self, i32) -> bool) -> bool {
        for entry in &self.world.site.entries {
            let cell = self.world.cell(entry.at) as u32;
            self.schedule(
                Arrival {
                    cell,
                    parent: START,
                    latest: self.last,
                    ..Arrival::default()
                },
                0,
            );
        }
        while let Some((ready, arrivals)) = self.due.pop_first() {
            for arrival in arrivals {
                let Some(end) = self.open(arrival, ready) else {
                    continue;
                };
                if budget == 0 || (self.expand(arrival, ready, end) && !goes_on(self, ready)) {
                    return false;
                }
                budget -= 1;
            }
        }
        true
    }

    /// Books an arrival for the first spell from `tick` on that is new and long enough.
    fn schedule(&mut self, arrival: Arrival, mut tick: i32) {
        let cell = arrival.cell as usize;
        tick = tick.max(self.opened[cell][usize::from(arrival.escaping)] + 1);
        while let Some(clear) = self.timetable.next_clear(cell, tick, arrival.latest) {
            tick = if arrival.stay > 1 {
                self.timetable.next_seen(cell, clear)
            } else {
                i32::MAX
            };
            if tick - clear >= arrival.stay {
                let ready = clear + arrival.stay;
                return self.due.entry(ready).or_default().push(Arrival {
                    tick: clear,
                    ..arrival
                });
            }
        }
    }

    /// The last tick of the arrival's spell, if nobody got there first. Either way, the same move
    /// is booked for the next spell.
    fn open(&mut self, arrival: Arrival, ready: i32) -> Option<i32> {
        let (cell, way) = (arrival.cell as usize, usize::from(arrival.escaping));
        let is_new = arrival.tick > self.opened[cell][way];
        if self.opened[cell][way] == NONE {
            self.news = ready;
        }
        if is_new {
            self.opened[cell][way] =
                (self.timetable.next_seen(cell, arrival.tick) - 1).min(self.last);
        }
        let end = self.opened[cell][way];
        self.schedule(arrival, arrival.tick + 1);
        (is_new && ready <= end + 1).then_some(end)
    }

    /// Books the moves from a spell that ends with the tick `end`, and says if an intrusion can be
    /// completed in it.
    fn expand(&mut self, arrival: Arrival, ready: i32, end: i32) -> bool {
        let (world, site, cell) = (self.world, &self.world.site, arrival.cell as usize);
        let parent = self.trail.len() as u32;
        if self.moves == Moves::Playable {
            self.trail.push(arrival);
        }
        let onward = Arrival {
            parent,
            latest: end,
            stay: 1,
            lead: 0,
            inside: 0,
            ..arrival
        };
        let mut completes = arrival.escaping
            && world.is_marked(cell)
            && site.exits.iter().any(|exit| world.cell(exit.at) == cell);
        if !arrival.escaping && world.is_marked(cell) {
            for target in site
                .targets
                .iter()
                .filter(|target| world.cell(target.at) == cell)
            {
                let done = arrival.tick.saturating_add(site.ticks(target.task));
                if done <= end && !target.escape {
                    completes = true;
                } else if done <= end {
                    self.schedule(
                        Arrival {
                            escaping: true,
                            latest: done,
                            ..onward
                        },
                        done,
                    );
                }
            }
        }

        let (place, terrain) = (self.ground.place(cell), self.ground.cells[cell]);
        let corners = if self.moves == Moves::Generous {
            &Ground::CORNERS[..]
        } else {
            &[]
        };
        for &by in Ground::SIDES.iter().chain(corners) {
            let Some(next) = self.ground.beside(place, by) else {
                continue;
            };
            let barrier = world.barrier(next);
            let passes =
                |cell: usize| world.barrier(cell).delay == 0 || self.ground.cells[cell] == terrain;
            let round_corner = || {
                passes(cell.wrapping_add_signed(by[0])) || passes(next.wrapping_add_signed(-by[0]))
            };
            if barrier.delay == NONE || (by[0] * by[1] != 0 && !round_corner()) {
                continue;
            }
            let mut step = Arrival {
                cell: next as u32,
                ..onward
            };
            if self.ground.cells[next] != terrain {
                step.stay += barrier.delay;
            } else if barrier.delay > 0 && self.moves == Moves::Playable {
                step.inside = arrival.inside.saturating_add(1);
            }
            if i32::from(step.inside) <= barrier.reach {
                self.schedule(step, ready);
            }
        }
        if self.moves == Moves::Playable && ready <= end && world.barrier(cell).delay == 0 {
            for by in Ground::CORNERS {
                self.stride(onward, place, by, ready);
            }
        }
        completes
    }

    /// Two cells diagonally, over open ground that stays unseen.
    fn stride(&mut self, from: Arrival, place: [usize; 2], [x, y]: [isize; 2], tick: i32) {
        let Some(end) = self.ground.beside(place, [2 * x, 2 * y]) else {
            return;
        };
        if tick + 2 > self.last || self.opened[end][usize::from(from.escaping)] >= tick + 2 {
            return;
        }
        let touched = [
            ([x, 0], 0, 0),
            ([0, y], 0, 0),
            ([x, y], 0, 2),
            ([2 * x, y], 2, 2),
            ([x, 2 * y], 2, 2),
            ([2 * x, 2 * y], 2, 2),
        ];
        let is_safe = |&(by, first, last): &([isize; 2], i32, i32)| {
            self.ground.beside(place, by).is_some_and(|cell| {
                self.world.barrier(cell).delay == 0
                    && self.timetable.next_seen(cell, tick + first) > tick + last
            })
        };
        if touched.iter().all(is_safe) {
            self.schedule(
                Arrival {
                    cell: end as u32,
                    latest: tick + 2,
                    lead: 2,
                    ..from
                },
                tick + 2,
            );
        }
    }

    /// The route to the last arrival of the trail, with a leg for each run of like moves.
    fn draft(&self) -> Option<Draft> {
        let parent = |arrival: &&Arrival| self.trail.get(arrival.parent as usize);
        let mut route: Vec<_> = std::iter::successors(self.trail.last(), parent).collect();
        let goal = route.iter().find(|arrival| !arrival.escaping)?.cell as usize;
        route.reverse();
        let mut targets = self.world.site.targets.iter();
        let mut draft = Draft {
            entry: route[0].cell as usize,
            start: route[0].tick,
            target: targets.position(|target| self.world.cell(target.at) == goal)?,
            ways: Default::default(),
        };
        let mut heading = 0;
        for [before, arrival] in route.array_windows() {
            let (by, leave) = (
                arrival.cell.wrapping_sub(before.cell),
                arrival.tick - i32::from(arrival.lead),
            );
            let goes_on =
                std::mem::replace(&mut heading, by) == by && leave == before.tick + before.stay;
            let way = &mut draft.ways[usize::from(arrival.escaping)];
            match way.last_mut() {
                Some(leg) if goes_on => leg.to = arrival.cell as usize,
                _ if by == 0 => {}
                _ => way.push(Leg {
                    leave,
                    pace: if arrival.lead > 0 {
                        8f64.sqrt() / 3.0
                    } else {
                        1.0
                    },
                    ..Leg::to(arrival.cell as usize)
                }),
            }
        }
        Some(draft)
    }
}
