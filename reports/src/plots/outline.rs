//! A picture as few rectangles, however many cells it has.

use seta_core::{Picture, Shape};
use std::collections::BTreeMap;

pub struct Block {
    /// An index into the picture's looks.
    pub look: usize,
    /// Top left and bottom right, in pixels.
    pub corners: [(i32, i32); 2],
}

/// Covers all that is not blank, at `cell` pixels a cell.
pub fn blocks(picture: &Picture, cell: f64) -> Vec<Block> {
    let side = (1.0 / cell).ceil().max(1.0) as usize;
    let pixel =
        |square: usize, cells: u32| ((square * side).min(cells as usize) as f64 * cell) as i32;
    let mut blocks: Vec<Block> = Vec::new();
    // The runs of the row above, each with the block that it belongs to.
    let mut above: BTreeMap<_, usize> = BTreeMap::new();
    let width = (picture.width as usize).max(1);
    for (row, band) in picture.cells.chunks(width * side).enumerate() {
        let [top, bottom] = [row, row + 1].map(|row| pixel(row, picture.height));
        let mut runs = BTreeMap::new();
        let mut column = 0;
        for run in squares(picture, band, side).chunk_by(PartialEq::eq) {
            let [left, right] = [column, column + run.len()].map(|at| pixel(at, picture.width));
            column += run.len();
            let Some(look) = run[0] else { continue };
            let index = above.remove(&(look, left, right)).unwrap_or_else(|| {
                let corners = [(left, top), (right, top)];
                blocks.push(Block { look, corners });
                blocks.len() - 1
            });
            blocks[index].corners[1].1 = bottom;
            runs.insert((look, left, right), index);
        }
        above = runs;
    }
    blocks
}

/// The tallest look in each `side` columns of some rows, so that no thin wall is lost.
fn squares(picture: &Picture, band: &[u8], side: usize) -> Vec<Option<usize>> {
    let width = (picture.width as usize).max(1);
    let height = |look: usize| picture.looks[look].height;
    let mut squares = vec![None; width.div_ceil(side)];
    for (at, &look) in band.iter().enumerate() {
        let look = usize::from(look);
        if picture
            .looks
            .get(look)
            .is_some_and(|look| look.shape != Shape::Blank)
        {
            let square = &mut squares[at % width / side];
            if square.is_none_or(|old| height(old) < height(look)) {
                *square = Some(look);
            }
        }
    }
    squares
}
