//! The rounds of the guards who leave things to chance, as an intruder who has studied them knows
//! them: where each goes and how long it takes on average, but not where it is tonight.

use super::sim::NOTICE;
use super::sim::layout::{Leg, Look, Rumour};
use super::{Watcher, World};
use std::ops::Range;

/// One guard's round if it never turns back, and waits at each stop as long as it does on average.
/// A moment is a tick of that round.
#[derive(Clone, Debug)]
pub(super) struct Round {
    watcher: usize,
    period: i32,
    /// 2 if the guard may walk it backward too.
    directions: i32,
    stretches: Vec<Stretch>,
}

/// Poses that follow one another in a round. Each takes a tick, but the last takes `stand`.
#[derive(Clone, Debug)]
struct Stretch {
    poses: Range<i32>,
    direction: i32,
    moment: i32,
    stand: i32,
}

/// A part of a guard's or camera's round in which it sees some cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sweep {
    pub watcher: usize,
    /// The guard's number among those who leave things to chance. For any other watcher, moments
    /// are the ticks of the clock.
    pub unsure: Option<usize>,
    pub direction: i32,
    pub directions: i32,
    pub moment: i32,
    pub ticks: i32,
    pub period: i32,
}

impl Round {
    pub fn new(number: usize, watcher: &Watcher) -> Self {
        let mut round = Self {
            watcher: number,
            period: 0,
            directions: 0,
            stretches: Vec::new(),
        };
        if watcher.legs.is_empty() {
            let whole = Leg {
                ticks: watcher.period - 1,
                ..Leg::default()
            };
            round.walk(&[whole], 0);
        } else {
            round.walk(&watcher.legs, 0);
            if round.stretches.len() < watcher.legs.len() {
                round.walk(&watcher.legs, watcher.legs[0].turn);
            }
        }
        round
    }

    /// Adds one direction: from the leg `first` on, until it comes again.
    fn walk(&mut self, legs: &[Leg], first: i32) {
        let onward = |&leg: &i32| Some(legs[leg as usize].next).filter(|&next| next != first);
        let mut moment = 0;
        for leg in std::iter::successors(Some(first), onward).map(|leg| &legs[leg as usize]) {
            let stand = (leg.hold / 2).max(1);
            self.stretches.push(Stretch {
                poses: leg.first..leg.first + leg.ticks + 1,
                direction: self.directions,
                moment,
                stand,
            });
            moment += leg.ticks + stand;
        }
        self.period = self.period.max(moment);
        self.directions += 1;
    }

    /// What an onlooker learns from each pose. Poses that look alike, as those of a pause do, all
    /// tell the same.
    fn looks(&self, watcher: &Watcher) -> Vec<Look> {
        let mut looks = vec![Look::default(); watcher.poses.len()];
        for stretch in &self.stretches {
            let mut first = stretch.poses.start;
            let poses = &watcher.poses[first as usize..stretch.poses.end as usize];
            for alike in poses.chunk_by(|a, b| a == b) {
                let end = first + alike.len() as i32;
                let (moments, [x, y]) = (stretch.moments(first..end), alike[0].at);
                looks[first as usize..end as usize].fill(Look {
                    column: x as i32,
                    row: y as i32,
                    direction: stretch.direction,
                    moment: moments.start,
                    ticks: moments.len() as i32,
                });
                first = end;
            }
        }
        looks
    }
}

impl Stretch {
    /// When it has some of these poses; empty if it never does.
    fn moments(&self, poses: Range<i32>) -> Range<i32> {
        let moment = |pose: i32| {
            let stood = if pose < self.poses.end { 1 } else { self.stand };
            self.moment + pose.clamp(self.poses.start, self.poses.end) - self.poses.start + stood
                - 1
        };
        moment(poses.start)..moment(poses.end)
    }
}

impl World {
    /// How many guards leave things to chance.
    pub fn unsure(&self) -> usize {
        self.rounds.len()
    }

    /// Calls `each` for every time in a round that a guard, or a camera that moves, sees a cell.
    pub fn sweeps(&self, cell: usize, mut each: impl FnMut(Sweep)) {
        for exposure in self.exposures(cell) {
            let watcher = &self.watchers[exposure.watcher];
            let sweep = Sweep {
                watcher: exposure.watcher,
                unsure: None,
                direction: 0,
                directions: 1,
                moment: (exposure.first - watcher.offset).rem_euclid(watcher.period),
                ticks: exposure.poses,
                period: watcher.period,
            };
            let rounds = &self.rounds;
            let Ok(unsure) = rounds.binary_search_by_key(&exposure.watcher, |round| round.watcher)
            else {
                if watcher.period > 1 {
                    each(sweep);
                }
                continue;
            };
            for stretch in &rounds[unsure].stretches {
                let moments = stretch.moments(exposure.first..exposure.first + exposure.poses);
                if !moments.is_empty() {
                    each(Sweep {
                        unsure: Some(unsure),
                        direction: stretch.direction,
                        directions: rounds[unsure].directions,
                        moment: moments.start,
                        ticks: moments.len() as i32,
                        period: rounds[unsure].period,
                        ..sweep
                    });
                }
            }
        }
    }

    /// A [`Rumour`] for each round, and then their looks, for a table that starts at `start`.
    pub(super) fn rumours(&self, start: usize) -> Vec<i32> {
        let (mut words, mut looks) = (Vec::new(), Vec::new());
        for round in &self.rounds {
            let watcher = &self.watchers[round.watcher];
            let reach = NOTICE * watcher.range / self.site.ground.metres;
            let rumour = Rumour {
                watcher: round.watcher as i32,
                period: round.period,
                wanders: i32::from(!watcher.legs.is_empty()),
                reach: (reach * reach) as i32,
                looks: (start + self.rounds.len() * Rumour::WORDS + looks.len()) as i32,
            };
            words.extend(rumour.words());
            looks.extend(round.looks(watcher).iter().flat_map(Look::words));
        }
        words.extend(looks);
        words
    }
}
