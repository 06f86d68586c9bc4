//! A guard's shortest way between two points.

use super::{Ground, Point, distance};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The costs of steps. Whole numbers make equal ways tie exactly, which keeps the search narrow.
const STRAIGHT: u64 = 10_000_000;
const DIAGONAL: u64 = 14_142_136;
const STEPS: [[isize; 2]; 8] = [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
];
/// Pulls from alternate ends. More seldom shorten a way.
const PULLS: usize = 4;

impl Ground {
    /// The corners, without the ends, of a guard's shortest way; `None` if there is no way. Every
    /// leg's [`Ground::line`] is clear in both directions, and the way back has the same corners.
    pub fn walk(&self, from: Point, to: Point) -> Option<Vec<Point>> {
        self.walk_within(from, to, f64::INFINITY)
    }

    /// As [`Ground::walk`], but gives up on detours of more than `limit` cells in all.
    pub(super) fn walk_within(&self, from: Point, to: Point, limit: f64) -> Option<Vec<Point>> {
        let (start, goal) = (self.cell_at(from)?, self.cell_at(to)?);
        if self.is_clear(from, to) {
            return Some(Vec::new());
        }
        if to < from {
            let mut corners = self.walk_within(to, from, limit)?;
            corners.reverse();
            return Some(corners);
        }
        let (cells, _) = self.search(start, goal, limit)?;
        let middles = cells.into_iter().map(|cell| self.middle(cell));
        let chain: Vec<_> = [from].into_iter().chain(middles).chain([to]).collect();
        let way = self.tightened(&chain);
        Some(way[1..way.len() - 1].to_vec())
    }

    /// The length in cells of a guard's shortest way from cell to cell, in steps to the eight
    /// neighbours that cut no corner.
    pub fn grid_distance(&self, from: Point, to: Point) -> Option<f64> {
        let (_, cost) = self.search(self.cell_at(from)?, self.cell_at(to)?, f64::INFINITY)?;
        Some(cost as f64 / STRAIGHT as f64)
    }

    fn is_clear(&self, from: Point, to: Point) -> bool {
        let mut cells = self.line(from, to).chain(self.line(to, from));
        cells.all(|cell| !self.terrain(cell).stops_guards)
    }

    /// A*: the cells of the way, and its cost.
    fn search(&self, start: usize, goal: usize, limit: f64) -> Option<(Vec<usize>, u64)> {
        let width = self.width;
        let is_open = |x: usize, y: usize| {
            x < width && y < self.height && !self.terrain(y * width + x).stops_guards
        };
        let (goal_x, goal_y) = (goal % width, goal / width);
        let least_left = |x: usize, y: usize| {
            let (across, down) = (x.abs_diff(goal_x) as u64, y.abs_diff(goal_y) as u64);
            across.min(down) * DIAGONAL + across.abs_diff(down) * STRAIGHT
        };
        if !is_open(start % width, start / width) || !is_open(goal_x, goal_y) {
            return None;
        }
        let limit = (limit * STRAIGHT as f64) as u64;
        // Costs count from 1, so that zeroed memory, which is free until touched, means unseen.
        let mut costs = vec![0_u64; self.cells.len()];
        let mut arrivals = vec![0_u8; self.cells.len()];
        costs[start] = 1;
        let mut queue = BinaryHeap::from([(Reverse(0), 1, start)]);
        while let Some((_, cost, cell)) = queue.pop() {
            if cell == goal {
                let before = |&cell: &usize| {
                    let [dx, dy] = STEPS[usize::from(arrivals[cell])];
                    (cell != start).then(|| cell.wrapping_add_signed(-dy * width as isize - dx))
                };
                let mut cells: Vec<_> = std::iter::successors(Some(goal), before).collect();
                cells.reverse();
                return Some((cells, cost - 1));
            }
            if cost > costs[cell] {
                continue;
            }
            let (x, y) = (cell % width, cell / width);
            for (step, [dx, dy]) in STEPS.into_iter().enumerate() {
                let (next_x, next_y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                let diagonal = dx != 0 && dy != 0;
                if !is_open(next_x, next_y)
                    || diagonal && !(is_open(next_x, y) && is_open(x, next_y))
                {
                    continue;
                }
                let next = next_y * width + next_x;
                let cost = cost + if diagonal { DIAGONAL } else { STRAIGHT };
                let bound = cost + least_left(next_x, next_y);
                if (costs[next] == 0 || cost < costs[next]) && bound <= limit {
                    costs[next] = cost;
                    arrivals[next] = step as u8;
                    queue.push((Reverse(bound), cost, next));
                }
            }
        }
        None
    }

    /// One pull overshoots each corner, so the legs are cut into cells and pulled from the other
    /// end in turn.
    fn tightened(&self, chain: &[Point]) -> Vec<Point> {
        let mut way = self.pulled(chain);
        let mut best = way.clone();
        for _ in 1..PULLS {
            way.reverse();
            let cells = way.windows(2).flat_map(|leg| self.line(leg[0], leg[1]));
            let mut chain = vec![way[0]];
            chain.extend(cells.map(|cell| self.middle(cell)));
            chain.push(way[way.len() - 1]);
            chain.dedup();
            way = self.pulled(&chain);
            if length(&way) < length(&best) {
                best.clone_from(&way);
            }
        }
        if best[0] != chain[0] {
            best.reverse();
        }
        best
    }

    /// Skips as far along the chain as can be walked straight. Its neighbours must be clear.
    fn pulled(&self, chain: &[Point]) -> Vec<Point> {
        let mut way = vec![chain[0]];
        let mut reached = 0;
        while reached + 1 < chain.len() {
            let corner = chain[reached];
            reached += 1;
            // Strides that grow and shrink keep a long leg from costing its length squared.
            let mut stride = 1;
            while stride > 0 {
                let ahead = chain.get(reached + stride);
                if ahead.is_some_and(|&ahead| self.is_clear(corner, ahead)) {
                    reached += stride;
                    stride *= 2;
                } else {
                    stride /= 2;
                }
            }
            while way.len() > 1 && self.is_clear(way[way.len() - 2], chain[reached]) {
                way.pop();
            }
            way.push(chain[reached]);
        }
        way
    }
}

pub(super) fn length(way: &[Point]) -> f64 {
    way.windows(2).map(|leg| distance([leg[0], leg[1]])).sum()
}
