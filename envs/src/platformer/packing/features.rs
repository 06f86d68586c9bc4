//! The second grid, of [`feature`]s.

use super::tracks::swept;
use crate::platformer::Level;
use crate::platformer::level::{Exit, Tile};
use crate::platformer::sim::layout::feature::*;
use crate::platformer::sim::layout::*;

/// Adds the grid, if the level has anything to put in it.
pub(super) fn pack(
    level: &Level,
    lifts: &[i32],
    feel: &Feel,
    words: &mut Vec<i32>,
    rules: &mut Rules,
) {
    let index = |column: i32, row: i32| (cell_index(rules, column, row) - rules.grid) as usize;
    let mut grid = vec![0; (rules.columns * (rules.rows + 2)) as usize];
    let mut special = Vec::new();
    for cell in level.grid.cells() {
        let bits = bits(level.grid.get(cell), level.grid.beside(cell, 0, -1));
        special.extend((bits != 0).then_some((cell.map(|n| n as i32), bits)));
    }
    if let Exit::Cells(cells) = &level.exit {
        special.extend(cells.iter().map(|cell| (cell.map(|n| n as i32), EXIT)));
    }
    let rails = lifts.iter().flat_map(|&track| swept(words, track));
    let is_open = |[column, row]: [i32; 2]| {
        words[cell_index(rules, column, row) as usize] & cell::STOPS_FALL == 0
    };
    special.extend(rails.map(|cell| (cell, NEAR_LIFT | (RAIL * bit(is_open(cell))))));
    if special.is_empty() {
        return;
    }

    // How many rows above and below a cell the feet can be, a tick before the body meets it.
    let fastest = [
        rules.launch,
        rules.bounce,
        feel.spring,
        feel.air_lift,
        feel.wall_lift,
    ];
    let below = ((rules.large_height + fastest.into_iter().fold(0, i32::max)) >> TILE_BITS) + 2;
    let above = (feel.most_fall >> TILE_BITS) + 2;
    for ([column, row], bits) in special {
        grid[index(column, row)] |= bits;
        let near = (NEAR_SURFACE * bit(bits & SURFACE != 0))
            | (NEAR_TOUCH * bit(bits & TOUCHES != 0))
            | (bits & NEAR_LIFT);
        for column in (column - 3..=column + 3).filter(|_| near != 0) {
            (row - above..=row + below).for_each(|row| grid[index(column, row)] |= near);
        }
    }
    rules.features = words.len() as i32 - rules.grid;
    words.extend(grid);
}

fn bits(tile: Tile, above: Tile) -> i32 {
    let surface = |left: u8, right: u8| {
        SURFACE | (i32::from(left) << LEFT_BITS) | (i32::from(right) << RIGHT_BITS)
    };
    match tile {
        Tile::Ladder if above == Tile::Ladder || above.is_solid() => LADDER,
        Tile::Ladder => LADDER | ONE_WAY | surface(16, 16),
        Tile::Hazard => HURTS,
        Tile::Deadly => KILLS,
        Tile::Spring => SPRING,
        Tile::Slope(left, right) => surface(left, right),
        Tile::Ledge(height) => ONE_WAY | surface(height, height),
        Tile::Key(number) => KEY | (1 << number),
        Tile::Door(number) => surface(16, 16) | (1 << number),
        _ => 0,
    }
}
