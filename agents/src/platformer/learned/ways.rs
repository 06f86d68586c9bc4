//! A rough way to the exit from everywhere: shortest paths over cells and the phases of a jump.
//! It knows no speeds and no enemies, so it only hints.

use crate::platformer::kernel::{HOPELESS, chart, chart_place, chart_rows};
use crate::platformer::moves::jump_heights;
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::*;

/// Costs, in [`chart::STRIDE`]ths of a tile walked.
const PHASE: i32 = 1;
const SIDEWAYS: i32 = chart::STRIDE - 1;
const TAKE_OFF: i32 = 3;
/// A further cost of each tile in the second half of the longest jump.
const STRETCHING: i32 = 5;
/// A jump from mid-air, which stands for the tricks that this model lacks.
const MIRACLE: i32 = 250;
/// The jump is followed until it is this many rows below its start, or has this many phases.
const DEPTH: i32 = 4;
const MAX_PHASES: usize = 40;

pub(super) const STANDING: usize = 0;

/// A move to a neighbouring cell, or none.
#[derive(Clone, Copy)]
struct Phase {
    down: i32,
    /// The cost of also moving sideways, if that is possible.
    sideways: Option<i32>,
}

pub(super) struct Ways<'a> {
    stage: &'a Stage,
    /// Standing, then the longest jump, then falling straight down.
    phases: Vec<Phase>,
    /// The first phase that does not rise. Letting go of the button, or of the floor, leads to it.
    apex: usize,
    /// By cell of the chart and phase: the cost to the exit, and the next state on the way.
    costs: Vec<i32>,
    next: Vec<u32>,
}

impl<'a> Ways<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        let phases = phases(&stage.rules);
        let states = (stage.rules.columns * chart_rows(&stage.rules)) as usize * phases.len();
        let mut ways = Self {
            stage,
            apex: phases.iter().rposition(|p| p.down < 0).unwrap_or(0) + 1,
            phases,
            costs: vec![HOPELESS; states],
            next: (0..states as u32).collect(),
        };
        ways.spread();
        ways
    }

    pub fn state(&self, [column, row]: [i32; 2], phase: usize) -> usize {
        chart_place(&self.stage.rules, column, row) as usize * self.phases.len() + phase
    }

    /// A state's cell and phase.
    pub fn parts(&self, state: usize) -> ([i32; 2], usize) {
        let (count, rows) = (self.phases.len() as u32, chart_rows(&self.stage.rules));
        let (place, phase) = ((state as u32 / count) as i32, state as u32 % count);
        ([place / rows, place % rows - chart::SKY], phase as usize)
    }

    pub fn cost(&self, state: usize) -> i32 {
        self.costs[state]
    }

    /// The same state at the exit, and where there is no way.
    pub fn next(&self, state: usize) -> usize {
        self.next[state] as usize
    }

    /// The state that stands for a cell: standing, or else the phase that is best off.
    pub fn typical(&self, cell: [i32; 2]) -> usize {
        let first = self.state(cell, STANDING);
        let phases = if self.stands(cell) {
            1
        } else {
            self.phases.len()
        };
        let states = first..first + phases;
        states.min_by_key(|&s| self.costs[s]).unwrap_or(first)
    }

    pub fn stands(&self, [column, row]: [i32; 2]) -> bool {
        self.is_free([column, row], cell::STOPS_SIDE)
            && !self.is_free([column, row + 1], cell::STOPS_FALL)
    }

    /// Whether the way from a state takes a jump from mid-air.
    pub fn takes_a_miracle(&self, mut state: usize) -> bool {
        while self.next(state) != state && self.cost(state) - self.cost(self.next(state)) < MIRACLE
        {
            state = self.next(state);
        }
        self.cost(state) > 0
    }

    fn is_free(&self, [column, row]: [i32; 2], bits: i32) -> bool {
        self.stage.cell(column, row) & bits == 0
    }

    /// Whether a body gets from one cell to a neighbour, by either corner.
    fn passes(&self, from: [i32; 2], to: [i32; 2]) -> bool {
        let upright = [cell::STOPS_RISE, 0, cell::STOPS_FALL][(to[1] - from[1] + 1) as usize];
        let by_the_side =
            self.is_free([to[0], from[1]], cell::STOPS_SIDE) && self.is_free(to, upright);
        self.is_free(from, cell::STOPS_SIDE)
            && (by_the_side || self.is_free([from[0], to[1]], upright))
    }

    /// Dijkstra's search backward from the exit, with a bucket for each cost.
    fn spread(&mut self) {
        let rules = self.stage.rules;
        let mut buckets = vec![Vec::new(); 2 * MIRACLE as usize];
        let rows = |column| (-chart::SKY..rules.rows).map(move |row| [column, row]);
        for cell in (0..rules.columns).flat_map(rows) {
            if self.stage.is_exit(cell) && self.is_free(cell, cell::STOPS_SIDE) {
                let first = self.state(cell, STANDING);
                let states = first + usize::from(!self.stands(cell))..first + self.phases.len();
                self.costs[states.clone()].fill(0);
                buckets[0].extend(states);
            }
        }
        let (mut cost, mut last) = (0, 0);
        let mut steps = Vec::new();
        while cost <= last {
            while let Some(state) = buckets[(cost % (2 * MIRACLE)) as usize].pop() {
                if self.costs[state] == cost {
                    self.steps_to(state, &mut steps);
                }
                for (before, step) in steps.drain(..) {
                    if cost + step < self.costs[before] {
                        (self.costs[before], self.next[before]) = (cost + step, state as u32);
                        buckets[((cost + step) % (2 * MIRACLE)) as usize].push(before);
                        last = last.max(cost + step);
                    }
                }
            }
            cost += 1;
        }
    }

    /// The states that lead to this one, each with the cost of its step.
    fn steps_to(&self, state: usize, steps: &mut Vec<(usize, i32)>) {
        let (rules, last) = (&self.stage.rules, self.phases.len() - 1);
        let (to, phase) = self.parts(state);
        if phase == STANDING {
            steps.extend((self.apex - 1..=last).map(|landing| (state + landing, 0)));
        }
        let Phase { down, sideways } = self.phases[phase];
        for (across, cost) in [(1, sideways), (0, Some(0)), (-1, sideways)] {
            let from = [to[0] - across, to[1] - down];
            let inside = (0..rules.columns).contains(&from[0])
                && (-chart::SKY..rules.rows).contains(&from[1]);
            let Some(cost) = cost.filter(|_| inside && self.passes(from, to)) else {
                continue;
            };
            let (first, cost, stands) =
                (self.state(from, STANDING), cost + PHASE, self.stands(from));
            if stands && [STANDING, 1, self.apex].contains(&phase) {
                steps.push((first, cost + TAKE_OFF * bit(phase != STANDING)));
            }
            if phase == 1 {
                steps.push((first + self.apex, cost + MIRACLE));
            } else if phase == self.apex {
                steps.extend((1..phase).map(|rising| (first + rising, cost)));
            } else if phase != STANDING {
                steps.push((first + phase - 1, cost));
            }
            if phase == last {
                steps.push((first + last, cost));
            }
        }
    }
}

/// The longest jump, a cell at a time.
fn phases(rules: &Rules) -> Vec<Phase> {
    let speed = rules.top_run.min(TILE) + rules.run * bit(rules.brake == 0);
    let heights: Vec<_> = jump_heights(rules, DEPTH * TILE).collect();
    let level = heights.iter().take_while(|&&height| height >= 0).count() as i32;
    let mut phases = vec![Phase {
        down: 0,
        sideways: Some(SIDEWAYS),
    }];
    let (mut column, mut row) = (0, 0);
    for (tick, height) in (1..).zip(heights) {
        let (x, y) = (
            (i64::from(tick) * i64::from(speed)) >> TILE_BITS,
            -(height >> TILE_BITS),
        );
        // A phase waits for its row to change, unless it would fall a column behind.
        while (row != y || column + 1 < x) && phases.len() < MAX_PHASES {
            let cost = SIDEWAYS + STRETCHING * bit(2 * tick > level);
            let (down, sideways) = ((y - row).signum(), (column < x).then_some(cost));
            phases.push(Phase { down, sideways });
            (column, row) = (column + i64::from(column < x), row + down);
        }
    }
    phases.push(Phase {
        down: 1,
        sideways: None,
    });
    phases
}
