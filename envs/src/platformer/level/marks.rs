//! Where a level starts and ends: as it is told, as it is marked, or else by a guess.

use super::{Cell, Draft, Exit, Fault, Grid, Tile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The rows of a level of the Mario AI Framework, and of its pole.
const SCREEN: usize = 16;
const POLE: usize = 11;

/// Places that go before those in a level's file. Each is a column and a row, from the top left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Marks {
    /// The tile that the player's feet start in.
    pub start: Option<Cell>,
    /// The tile to reach.
    pub exit: Option<Cell>,
}

/// The start, and whether it is a guess.
pub(super) fn start(
    draft: &mut Draft,
    marks: &Marks,
    headroom: usize,
) -> Result<((usize, i32), bool), Fault> {
    let grid = &draft.grid;
    draft.starts.sort_unstable();
    draft.starts.dedup();
    // A figure drawn with several marks is one start, with its feet at the lowest.
    let stacked = |pair: &[Cell]| pair[1] == [pair[0][0], pair[0][1] + 1];
    let second = draft.starts.windows(2).find(|pair| !stacked(pair));
    if let (Some(pair), None) = (second, marks.start) {
        let message = "a second start; keep one, or choose one with `start` in seta.toml";
        return Err((pair[1], message.to_owned()));
    }
    if let Some([x, y]) = given(grid, marks.start, "start")?.or(draft.starts.last().copied()) {
        let free = |y: &usize| !grid.get([x, *y]).is_solid();
        let inside = || ([x, y], "the start is inside a wall; move it".to_owned());
        let y = (y.saturating_sub(2)..=y).rfind(free).ok_or_else(inside)?;
        return Ok(((x, y as i32), false));
    }

    let lowest = |x: usize| (0..grid.height).rfind(|&y| grid.is_floor([x, y]));
    let is_roof =
        |y: usize| 3 * y <= grid.height && (y..grid.height).all(|y| grid.get([0, y]).is_solid());
    let stands = standing(grid, headroom);
    let usual = lowest(0).map_or(-1, |y| y as i32 - 1);
    let guess = if let Some(entrance) = draft.entrance {
        let steps = flood(grid, entrance);
        let steps = |&&[x, y]: &&Cell| steps[x * grid.height + y].unwrap_or(u32::MAX);
        stands.iter().min_by_key(steps)
    } else if is_tall(grid) {
        stands
            .iter()
            .max_by_key(|&&[x, y]| (y, usize::MAX - x.abs_diff(grid.width / 2)))
    } else {
        let roofed = lowest(0).filter(|&y| is_roof(y));
        let below_roof = |&&[x, y]: &&Cell| roofed.is_none_or(|roof| x > 0 && y > roof);
        let first = stands
            .iter()
            .filter(below_roof)
            .min_by_key(|&&[x, y]| (x, usize::MAX - y));
        first.filter(|&&[x, _]| !draft.framework || (roofed.is_some() && x == 1 && !draft.pole))
    };
    let start = guess.map_or((0, usual), |&[x, y]| (x, y as i32));
    Ok((start, true))
}

/// The exit, and whether it is a guess. Open `doorways` are the first guess.
pub(super) fn exit(
    draft: &mut Draft,
    marks: &Marks,
    start: (usize, i32),
    doorways: &[Cell],
    headroom: usize,
) -> Result<(Exit, bool), Fault> {
    let grid = &mut draft.grid;
    if let Some(cell) = given(grid, marks.exit, "exit")? {
        (draft.exits, draft.pole) = (vec![cell], false);
    }
    let guessed = draft.exits.is_empty();
    let from = [start.0, start.1.max(0) as usize];
    if guessed {
        let has_floor =
            |x: &usize| draft.framework || (0..grid.height).any(|y| grid.get([*x, y]).holds());
        let last = (0..grid.width).rfind(has_floor).unwrap_or(0);
        let steps = flood(grid, from);
        let steps = |&[x, y]: &Cell| steps[x * grid.height + y];
        let is_open = (0..grid.height).any(|y| steps(&[last, y]).is_some());
        let door = doorways
            .iter()
            .filter(|cell| steps(cell).is_some())
            .max_by_key(|c| steps(c));
        let enclosed =
            draft.entrance.is_some() || (grid.has(|tile| tile == Tile::Ladder) && is_roofed(grid));
        let sideways = draft.framework || (is_open && door.is_none() && !enclosed);
        if last > start.0 && !is_tall(grid) && sideways {
            let floor = (0..grid.height).rfind(|&y| grid.is_floor([last, y]));
            let foot = floor.unwrap_or(0) as i32 - 1;
            if draft.framework {
                clear_pole(grid, last, foot);
            }
            return Ok((Exit::Line(last, foot), true));
        }
        let stands = standing(grid, headroom);
        let places = stands
            .iter()
            .filter(|cell| steps(cell).is_some_and(|steps| steps > 2));
        let furthest = match is_tall(grid) {
            true => stands
                .iter()
                .min_by_key(|&&[x, y]| (y, x.abs_diff(grid.width / 2))),
            false => door
                .filter(|_| doorways.len() <= 4)
                .or(places.max_by_key(|c| steps(c))),
        };
        let message =
            "there is no exit, and no place for one; mark it, or give `exit` in seta.toml";
        let corner = [grid.width - 1, grid.height - 1];
        match furthest.filter(|&&cell| cell != from) {
            Some(&cell) => draft.exits = vec![cell],
            None if corner[0] > start.0 => {
                return Ok((Exit::Line(corner[0], corner[1] as i32), true));
            }
            None => return Err((from, message.to_owned())),
        }
    }

    let mut cells = std::mem::take(&mut draft.exits);
    cells.sort_unstable();
    cells.dedup();
    if let Some(&cell) = cells.iter().find(|&&cell| cell == from) {
        return Err((cell, "the exit is at the start; move one".to_owned()));
    }
    let [x, foot] = cells[cells.len() - 1];
    // In that framework its column wins, whatever the pole stands on.
    let is_pole = draft.pole && grid.height <= SCREEN;
    // Whoever crosses such a column is about to drop onto the exit, or has touched it.
    let grounded = (foot + 1..grid.height).all(|y| grid.get([x, y]).is_solid());
    let open_above = (0..=foot).all(|y| matches!(grid.get([x, y]), Tile::Empty | Tile::Coin));
    if x > start.0 && cells[0][0] == x && (is_pole || (grounded && open_above)) {
        clear_pole(grid, x, foot as i32);
        return Ok((Exit::Line(x, foot as i32), guessed));
    }
    if cells.iter().all(|&cell| grid.get(cell).is_solid()) {
        return Err(([x, foot], "the exit is inside a wall; move it".to_owned()));
    }
    Ok((Exit::Cells(cells), guessed))
}

fn given(grid: &Grid, mark: Option<Cell>, name: &str) -> Result<Option<Cell>, Fault> {
    let (width, height) = (grid.width, grid.height);
    match mark {
        Some([x, y]) if x >= width || y >= height => Err((
            [x.min(width - 1), y.min(height - 1)],
            format!(
                "the {name} [{x}, {y}] in seta.toml lies outside the level, which is {width} by \
                 {height} tiles; give it in tiles, not pixels"
            ),
        )),
        mark => Ok(mark),
    }
}

/// A pole takes the place of whatever is above its foot.
fn clear_pole(grid: &mut Grid, x: usize, foot: i32) {
    for y in (foot - POLE as i32).max(1)..=foot {
        grid.set([x, y as usize], Tile::Empty);
    }
}

fn is_tall(grid: &Grid) -> bool {
    grid.height > SCREEN && 2 * grid.height > 3 * grid.width
}

/// Whether most of the top row is solid, as in a cave or a house.
pub(in crate::platformer) fn is_roofed(grid: &Grid) -> bool {
    2 * (0..grid.width)
        .filter(|&x| grid.get([x, 0]).is_solid())
        .count()
        > grid.width
}

/// The cells in which a player can stand unharmed.
fn standing(grid: &Grid, headroom: usize) -> Vec<Cell> {
    let is_free = |tile: Tile| !tile.is_solid() && !tile.harms();
    let fits = |cell: Cell| (0..headroom as isize).all(|up| is_free(grid.beside(cell, 0, -up)));
    grid.cells()
        .filter(|&cell| grid.beside(cell, 0, 1).holds() && fits(cell))
        .collect()
}

/// For each cell, column by column, the steps to it through open cells.
fn flood(grid: &Grid, from: Cell) -> Vec<Option<u32>> {
    let mut steps = vec![None; grid.width * grid.height];
    let mut queue = VecDeque::from([(from, 0)]);
    while let Some(([x, y], count)) = queue.pop_front() {
        let tile = grid.get([x, y]);
        let is_open =
            x < grid.width && y < grid.height && (!tile.is_solid() || tile == Tile::Brick);
        if is_open && steps[x * grid.height + y].is_none() {
            steps[x * grid.height + y] = Some(count);
            let next = [
                [x + 1, y],
                [x.wrapping_sub(1), y],
                [x, y + 1],
                [x, y.wrapping_sub(1)],
            ];
            queue.extend(next.map(|cell| (cell, count + 1)));
        }
    }
    steps
}
