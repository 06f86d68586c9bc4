//! Which key opens which door.

use super::{COLOURS, Cell, Fault, Grid, Remarks, Tile};
use crate::platformer::sim::layout::feature;

pub(super) const SHUT: &str = "No key opens these, so they are solid";
const OPEN: &str = "No key belongs to these, so they are open";

pub(super) fn doorways(grid: &Grid) -> Vec<Cell> {
    let is_doorway = |cell: &Cell| matches!(grid.get(*cell), Tile::Doorway(_));
    grid.cells().filter(is_doorway).collect()
}

/// Numbers the colours that have both a key and a door, and gives them. A key without a door is a
/// coin. If no colours match at all, every key opens every door.
pub(super) fn settle(grid: &mut Grid, remarks: &mut Remarks) -> Result<Vec<usize>, Fault> {
    let cells: Vec<_> = grid
        .cells()
        .filter(|&cell| grid.get(cell).colour().is_some())
        .collect();
    let matched = |grid: &Grid| {
        let mut found = [[false; 2]; COLOURS.len()];
        for tile in cells.iter().map(|&cell| grid.get(cell)) {
            found[tile.colour().unwrap_or(0)][usize::from(matches!(tile, Tile::Key(_)))] = true;
        }
        (0..COLOURS.len())
            .filter(|&colour| found[colour] == [true; 2])
            .collect::<Vec<_>>()
    };
    if !cells.is_empty() && matched(grid).is_empty() {
        grid.change(|tile| tile.in_colour(0));
    }
    let colours = matched(grid);
    let most = feature::COLOURS.count_ones() as usize;
    if colours.len() > most {
        return Err((
            cells[0],
            format!("over the limit of {most} colours of keys"),
        ));
    }
    for &cell in &cells {
        let tile = grid.get(cell);
        let number = colours
            .iter()
            .position(|&colour| tile.colour() == Some(colour));
        let settled = match (tile, number) {
            (Tile::Key(_), Some(number)) => Tile::Key(number as u8),
            (Tile::Key(_), None) => Tile::Coin,
            (_, Some(number)) => Tile::Door(number as u8),
            (Tile::Door(_), None) => Tile::Solid,
            (_, None) => Tile::Empty,
        };
        match settled {
            Tile::Solid => remarks.add(SHUT, "tiles of locked doors", cell),
            Tile::Empty => remarks.add(OPEN, "tiles of doors", cell),
            _ => {}
        }
        grid.set(cell, settled);
    }
    Ok(colours)
}
