//! The cells that a shape covers. A line is never thinner than a chain of cells that share sides.

use super::shape::Shape;
use crate::patrol::{Ground, Point, between, distance};
use std::ops::Range;

/// Places are rounded to this part of a cell, so that one typed on a border lies exactly on it.
const GRAIN: f64 = 1000.0;
const HAIR: f64 = 1e-6;

/// Runs of cells, which may overlap. The shape is in cells, and may reach beyond the ground.
pub fn cover(ground: &Ground, shape: &Shape) -> Vec<Range<usize>> {
    let edges = || shape.paths().iter().flat_map(|path| path.windows(2));
    let mut runs = Vec::new();
    if let Shape::Area(_) = shape {
        runs = inside(ground, shape);
        // An area that ends on a border takes nothing of the cell beyond.
        for edge in edges().filter(|edge| !is_on_border(edge[0], edge[1])) {
            let inset = HAIR / distance([edge[0], edge[1]]).max(2.0 * HAIR);
            let [from, to] = [inset, 1.0 - inset].map(|share| between([edge[0], edge[1]], share));
            trace(ground, from, to, &mut runs);
        }
    }
    if runs.is_empty() {
        edges().for_each(|edge| trace(ground, edge[0], edge[1], &mut runs));
        (shape.points().take(1)).for_each(|point| trace(ground, point, point, &mut runs));
    }
    runs
}

/// The runs of cells whose middles are inside an area.
pub fn inside(ground: &Ground, shape: &Shape) -> Vec<Range<usize>> {
    let first_after = |part: f64, limit: usize| ((part - 0.5).ceil() as usize).min(limit);
    let mut crossings = Vec::new();
    for edge in shape.paths().iter().flat_map(|ring| ring.windows(2)) {
        let [from, to] = [edge[0], edge[1]];
        let [top, bottom] = [from[1].min(to[1]), from[1].max(to[1])];
        for row in first_after(top, ground.height)..first_after(bottom, ground.height) {
            let [x, _] = between([from, to], (row as f64 + 0.5 - from[1]) / (to[1] - from[1]));
            crossings.push(row * ground.width + first_after(x, ground.width));
        }
    }
    crossings.sort_unstable();
    let pairs = crossings.as_chunks().0.iter().map(|&[from, to]| from..to);
    pairs.filter(|run| !run.is_empty()).collect()
}

/// A bound on the cells along a shape's edges, to refuse one that would take too long.
pub fn effort(ground: &Ground, shape: &Shape) -> f64 {
    let edges = shape.paths().iter().flat_map(|path| path.windows(2));
    let longest = (ground.width + ground.height) as f64;
    (edges.map(|edge| distance([edge[0], edge[1]]).min(longest) + 1.0)).sum()
}

pub fn rounded(point: Point) -> Point {
    point.map(|part| (part * GRAIN).round() / GRAIN)
}

/// The nearest rounded point that is in a cell.
pub fn within(ground: &Ground, [x, y]: Point) -> Point {
    let clamp = |part: f64, side: usize| part.clamp(0.0, side as f64 - 1.0 / GRAIN);
    rounded([clamp(x, ground.width), clamp(y, ground.height)])
}

fn is_on_border(from: Point, to: Point) -> bool {
    (0..2).any(|axis| from[axis] == to[axis] && from[axis].fract() == 0.0)
}

/// Adds the cells of the part of a line that is on the ground.
fn trace(ground: &Ground, from: Point, to: Point, runs: &mut Vec<Range<usize>>) {
    let sides = [ground.width as f64, ground.height as f64];
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let span = to[axis] - from[axis];
        if span != 0.0 {
            let [near, far] = [0.0, sides[axis]].map(|side| (side - from[axis]) / span);
            enters = enters.max(near.min(far));
            leaves = leaves.min(near.max(far));
        } else if !(0.0..=sides[axis]).contains(&from[axis]) {
            return;
        }
    }
    if enters <= leaves {
        let ends = [
            between([from, to], enters),
            between([to, from], 1.0 - leaves),
        ];
        let [from, to] = ends.map(|end| [0, 1].map(|i| end[i].clamp(0.0, sides[i] - HAIR)));
        runs.extend(ground.line(from, to).map(|cell| cell..cell + 1));
    }
}
