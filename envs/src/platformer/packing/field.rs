//! How far along the way to the exit each cell is, for a level that does not simply run to the
//! right. It only cuts the way into stretches and leads searches, so a rough figure does.

use super::tracks::swept;
use crate::platformer::Level;
use crate::platformer::level::Exit;
use crate::platformer::sim::layout::*;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What a step to the next cell costs if it seems beyond any jump, or hurts, or breaks a brick.
const UNLIKELY: i32 = 12;
/// A grid for each set of keys may take this many words in all.
const MOST_WORDS: usize = 8 << 20;
/// Progress is in tiles, and must fit 32 bits.
const LONGEST: i32 = 4000;
/// The effort of a whole jump upward.
const JUMP: i32 = 1024;

struct Terrain<'a> {
    words: &'a [i32],
    rules: &'a Rules,
    /// Cells are numbered as in the stage's grids.
    cells: usize,
}

/// Adds the field, and gives the progress at the exit. At the start it is 0, unless no way leads
/// from there.
pub(super) fn pack(
    level: &Level,
    lifts: &[i32],
    feel: &Feel,
    words: &mut Vec<i32>,
    rules: &mut Rules,
) -> Result<i32, String> {
    let cells = (rules.columns * (rules.rows + 2)) as usize;
    if cells << level.colours.len() > MOST_WORDS {
        return Err("it is too large for so many colours of keys; split it".to_owned());
    }
    let terrain = Terrain {
        words,
        rules,
        cells,
    };
    let exits: Vec<_> = match &level.exit {
        Exit::Cells(exits) => exits.iter().map(|cell| cell.map(|n| n as i32)).collect(),
        &Exit::Line(column, _) => (-1..=rules.rows).map(|row| [column as i32, row]).collect(),
    };
    let efforts = terrain.efforts(feel, lifts);
    let distances = terrain.distances(&exits, &efforts, 1 << level.colours.len());
    let whole = distances[terrain.number([level.start.0 as i32, level.start.1])].unwrap_or(0);
    let per_tile = TILE / (whole / LONGEST + 1);
    let progress = |distance: i32| (whole - distance).max(-LONGEST) * per_tile;
    rules.field = words.len() as i32 - rules.grid;
    words.extend(
        distances
            .iter()
            .map(|distance| distance.map_or(ASTRAY, progress)),
    );
    Ok(progress(0))
}

impl Terrain<'_> {
    fn number(&self, [column, row]: [i32; 2]) -> usize {
        (cell_index(self.rules, column, row) - self.rules.grid) as usize
    }

    fn cell(&self, number: usize) -> [i32; 2] {
        let height = self.rules.rows + 2;
        [number as i32 / height, number as i32 % height - 1]
    }

    fn bits(&self, cell: [i32; 2]) -> i32 {
        self.words[self.rules.grid as usize + self.number(cell)]
    }

    fn features(&self, [column, row]: [i32; 2]) -> i32 {
        features_near(self.words, self.rules, column * TILE, row * TILE)
    }

    /// The row below the level is no way; the one above it is.
    fn is_open(&self, cell @ [column, row]: [i32; 2]) -> bool {
        let inside =
            (0..self.rules.columns).contains(&column) && (-1..self.rules.rows).contains(&row);
        inside && (self.bits(cell) & cell::STOPS_SIDE == 0 || self.bits(cell) & cell::BRICK != 0)
    }

    /// For each cell, how much of a [`JUMP`] it takes to get up into it from some foothold.
    fn efforts(&self, feel: &Feel, lifts: &[i32]) -> Vec<Option<i32>> {
        let rules = self.rules;
        let rows =
            |lift: i32| ((i64::from(lift).pow(2) / i64::from(2 * rules.fade)) >> TILE_BITS) as i32;
        let height =
            (rows(rules.launch + rules.fade) + feel.air_jumps * rows(feel.air_lift)).max(1);
        let sprung = -JUMP * (rows(feel.spring) - height).max(0) / height;
        let rails = lifts.iter().flat_map(|&track| swept(self.words, track));
        let mut footholds: Vec<_> = rails
            .map(|[column, row]| (self.number([column, row - 1]), 0))
            .collect();
        for number in 0..self.cells {
            let cell @ [column, row] = self.cell(number);
            let is_wall = |dx: i32| self.bits([column + dx, row]) & cell::STOPS_SIDE != 0;
            let (own, below) = (self.features(cell), self.features([column, row + 1]));
            if own & feature::SPRING != 0 {
                footholds.push((number, sprung));
            } else if self.bits([column, row + 1]) & cell::STOPS_FALL != 0
                || (own | below) & (feature::SURFACE | feature::LADDER) != 0
                || (feel.wall_lift != 0 && (is_wall(-1) || is_wall(1)))
            {
                footholds.push((number, 0));
            }
        }
        footholds.retain(|&(number, _)| self.is_open(self.cell(number)));
        spread(self.cells, footholds, |number, next| {
            let [column, row] = self.cell(number);
            let up = ([column, row - 1], JUMP / height);
            let steps = [
                up,
                ([column - 1, row], JUMP / 12),
                ([column + 1, row], JUMP / 12),
            ];
            let steps = steps.into_iter().filter(|&(cell, _)| self.is_open(cell));
            next.extend(steps.map(|(cell, effort)| (self.number(cell), effort)));
        })
    }

    /// For each set of keys and each cell, the cost of the way to an exit.
    fn distances(
        &self,
        exits: &[[i32; 2]],
        efforts: &[Option<i32>],
        sets: usize,
    ) -> Vec<Option<i32>> {
        let ends = |set: usize| {
            exits
                .iter()
                .map(move |&cell| (set * self.cells + self.number(cell), 0))
        };
        spread(
            sets * self.cells,
            (0..sets).flat_map(ends).collect(),
            |state, before| {
                let (keys, number) = (state / self.cells, state % self.cells);
                let to @ [column, row] = self.cell(number);
                let bits = self.features(to);
                let colour = (bits & feature::COLOURS) as usize;
                if colour & keys != colour {
                    // A door is shut without its key, and nobody is at a key without having it.
                    return;
                }
                let keyless = (bits & feature::KEY != 0).then_some(keys - colour);
                let harsh = bits & (feature::HURTS | feature::KILLS) != 0
                    || self.bits(to) & cell::STOPS_SIDE != 0;
                let too_high = efforts[number].is_none_or(|effort| effort > JUMP * 3 / 2);
                let one_way = self.bits(to) & cell::SOLID == cell::STOPS_FALL;
                for (from, unlikely) in [
                    ([column - 1, row], harsh),
                    ([column + 1, row], harsh),
                    ([column, row + 1], harsh || too_high),
                    ([column, row - 1], harsh || one_way),
                ] {
                    let cost = if unlikely { UNLIKELY } else { 1 };
                    let sets = [keys]
                        .into_iter()
                        .chain(keyless)
                        .filter(|_| self.is_open(from));
                    before.extend(sets.map(|set| (set * self.cells + self.number(from), cost)));
                }
            },
        )
    }
}

/// Dijkstra's search from several states, each with a cost to begin with. `steps` adds a state's
/// neighbours and what each costs.
fn spread(
    states: usize,
    sources: Vec<(usize, i32)>,
    steps: impl Fn(usize, &mut Vec<(usize, i32)>),
) -> Vec<Option<i32>> {
    let mut costs = vec![None; states];
    let mut open: BinaryHeap<_> = sources
        .into_iter()
        .map(|(s, cost)| (Reverse(cost), s))
        .collect();
    let mut next = Vec::new();
    while let Some((Reverse(cost), state)) = open.pop() {
        if costs[state].is_none() {
            costs[state] = Some(cost);
            steps(state, &mut next);
            let fresh = next.drain(..).filter(|&(state, _)| costs[state].is_none());
            open.extend(fresh.map(|(state, step)| (Reverse(cost + step), state)));
        }
    }
    costs
}
