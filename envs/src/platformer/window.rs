//! The tiles that an agent sees around it.

use super::Stage;
use super::sim::layout::{TILE, cell, cell_at, feature, features_near};

/// The side of the square.
pub(super) const WINDOW: usize = 15;

/// A level as it is seen before anything has changed, so that a window is a few copies.
#[derive(Debug)]
pub(super) struct Backdrop {
    /// Column by column, each with a window's height of empty cells above and below.
    seen: Vec<f32>,
    /// For each column, the rows whose cells can be used up.
    changing: Vec<Vec<i32>>,
}

impl Backdrop {
    pub fn new(stage: &Stage) -> Self {
        let (columns, rows) = (0..stage.rules.columns, stage.rules.rows);
        let padded = move |column| {
            let rows = -(WINDOW as i32)..rows + WINDOW as i32;
            rows.map(move |row| seen_first(stage, column, row))
        };
        let changing = |column| {
            let changes = |row: &i32| stage.cell(column, *row) & cell::CHANGES != 0;
            (0..rows).filter(changes).collect()
        };
        Self {
            seen: columns.clone().flat_map(padded).collect(),
            changing: columns.map(changing).collect(),
        }
    }

    /// Writes the window around a cell, column by column.
    pub fn write(&self, stage: &Stage, state: &[i32], [x, y]: [i32; 2], grid: &mut [f32]) {
        let (rules, side) = (&stage.rules, WINDOW as i32);
        let height = rules.rows as usize + 2 * WINDOW;
        let top = (y - side / 2).clamp(-side, rules.rows);
        for (column, cells) in (x - side / 2..).zip(grid.as_chunks_mut::<WINDOW>().0) {
            let column = column.max(0).min(rules.columns - 1);
            let start = column as usize * height + (top + side) as usize;
            cells.copy_from_slice(&self.seen[start..start + WINDOW]);
            for &row in &self.changing[column as usize] {
                if let Some(cell) = cells.get_mut((row - top) as usize) {
                    *cell = seen(cell_at(stage.words(), rules, state, column, row));
                }
            }
        }
    }
}

/// Empty, a platform, or solid.
fn seen(bits: i32) -> f32 {
    [0.0, 0.0, 1.0, 2.0][(bits & (cell::STOPS_SIDE | cell::STOPS_FALL)) as usize]
}

/// The same, or what a feature makes of the cell.
fn seen_first(stage: &Stage, column: i32, row: i32) -> f32 {
    const SEEN: [(i32, f32); 7] = [
        (feature::HURTS | feature::KILLS, -1.0),
        (feature::EXIT, 7.0),
        (feature::LADDER, 3.0),
        (feature::SPRING, 4.0),
        (feature::KEY, 5.0),
        (feature::COLOURS, 6.0),
        (feature::SURFACE, 1.5),
    ];
    let bits = features_near(stage.words(), &stage.rules, column * TILE, row * TILE);
    let special = SEEN.iter().find(|(wanted, _)| bits & wanted != 0);
    special.map_or(seen(stage.cell(column, row)), |&(_, value)| value)
}
