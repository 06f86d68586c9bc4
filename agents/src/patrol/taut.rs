//! Pulling a way of many corners into a few straight lines.

use super::costs::{Costs, Flood};

/// A straight line may cost this much more than the way that it replaces, since each corner is a
/// chance to pause.
const CORNER: f32 = 1.0;

/// Cells, each with the cost of the straight line to it from the one before.
pub(super) type Way = Vec<(usize, f32)>;

impl Costs<'_> {
    /// The corners that are left of a way, with both ends.
    pub fn tight(&self, corners: Vec<usize>) -> Vec<usize> {
        let way = self.pull_tight(&self.pull_tight(&self.priced(&corners)));
        way.into_iter().map(|(cell, _)| cell).collect()
    }

    pub fn priced(&self, cells: &[usize]) -> Way {
        let price =
            |&[from, to]: &[usize; 2]| (to, self.line(from, to, f32::MAX).unwrap_or(f32::MAX));
        [(cells[0], 0.0)]
            .into_iter()
            .chain(cells.array_windows().map(price))
            .collect()
    }

    /// Replaces runs of corners by straight lines that cost no more, trying the longest first.
    pub fn pull_tight(&self, way: &Way) -> Way {
        let (mut tight, mut from) = (vec![way[0]], 0);
        while from + 1 < way.len() {
            let mut ahead = way.len() - 1 - from;
            let cost = loop {
                let run = way[from + 1..=from + ahead]
                    .iter()
                    .map(|(_, cost)| cost)
                    .sum::<f32>();
                if ahead == 1 {
                    break run;
                }
                match self.line(
                    way[from].0,
                    way[from + ahead].0,
                    (run + CORNER).min(f32::MAX),
                ) {
                    Some(cost) => break cost,
                    None => ahead = (ahead * 2 / 3).max(1),
                }
            };
            from += ahead;
            tight.push((way[from].0, cost));
        }
        tight
    }
}

impl Flood {
    /// [`corners`](Self::corners), the other way. Turn a way round before it is pulled tight: a line
    /// through the very corner of a wall can be clear in one direction only.
    pub fn corners_from_source(&self, cell: usize) -> Vec<usize> {
        self.corners(cell).into_iter().rev().collect()
    }

    /// The corners of the way from a cell to its source, with both ends.
    pub fn corners(&self, mut cell: usize) -> Vec<usize> {
        let (mut corners, mut heading) = (Vec::new(), None);
        loop {
            let parent = self.parent[cell] as usize;
            if heading.replace(parent.wrapping_sub(cell)) != heading {
                corners.push(cell);
            }
            if parent == cell {
                return corners;
            }
            cell = parent;
        }
    }
}
