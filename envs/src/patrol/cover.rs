//! Lines of sight, most of which cross open ground and need not be walked.

use super::{Ground, Point};

#[derive(Debug)]
pub(super) struct Cover {
    /// For each corner of the grid, how many cells above and left of it stop sight.
    counts: Vec<u32>,
    corners_in_a_row: usize,
}

impl Cover {
    pub fn new(ground: &Ground) -> Self {
        let stride = ground.width + 1;
        let mut counts = vec![0; stride * (ground.height + 1)];
        for y in 0..ground.height {
            let mut in_row = 0;
            for x in 0..ground.width {
                in_row += u32::from(ground.terrain(y * ground.width + x).stops_sight);
                counts[(y + 1) * stride + x + 1] = counts[y * stride + x + 1] + in_row;
            }
        }
        Self {
            counts,
            corners_in_a_row: stride,
        }
    }

    pub fn is_clear(&self, ground: &Ground, from: Point, to: Point) -> bool {
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let [a, b] = [from[axis] as usize, to[axis] as usize];
            [a.min(b), a.max(b) + 1]
        });
        let count = |x: usize, y: usize| self.counts[y * self.corners_in_a_row + x];
        count(right, bottom) + count(left, top) == count(left, bottom) + count(right, top)
            || (ground.line(from, to)).all(|cell| !ground.terrain(cell).stops_sight)
    }
}
