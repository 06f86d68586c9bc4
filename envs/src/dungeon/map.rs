//! Reading a map.

use super::space::{Area, Grid, Point, TILE};
use super::tile::Tile;
use crate::{InputError, read_text, sha256};
use std::path::Path;

/// The most columns, and the most rows.
const MAX_SIDE: usize = 512;
const MAX_ENEMIES: usize = 1000;
/// Spreadsheets put these between cells. They take no room.
const SEPARATORS: [char; 3] = [';', ',', '\t'];
const LEGEND: &str = "a dungeon has . floor, x wall, _ void, p the player, 0 the goal, f an enemy, \
                      m a coin, r food, ^ fire, and buttons 1 to 9 for doors A to I";

/// A map, as it is before anybody plays it.
#[derive(Clone, Debug)]
pub struct Dungeon {
    /// Of the file.
    pub sha256: String,
    /// Names it in errors.
    pub(super) file: String,
    pub(super) size: Point,
    /// Row by row.
    pub(super) tiles: Vec<Tile>,
    pub(super) start: Point,
    pub(super) enemies: Vec<Point>,
    /// The cells of buttons and doors, each with the number that joins them.
    pub(super) locks: Vec<(usize, u8)>,
}

/// A character of the map, with its cell and its line and column in the file.
#[derive(Clone, Copy)]
struct Mark {
    character: char,
    cell: Point,
    place: (usize, usize),
}

impl Mark {
    fn lock(self) -> Option<u8> {
        match self.character {
            '1'..='9' => Some(self.character as u8 - b'1'),
            'A'..='I' => Some(self.character as u8 - b'A'),
            _ => None,
        }
    }

    fn fault(self, file: &str, message: impl Into<String>) -> InputError {
        InputError::new(file, message).at(self.place.0, self.place.1)
    }
}

impl Dungeon {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let (bytes, text) = read_text(path)?;
        let mut dungeon = Self::parse(&path.display().to_string(), &text)?;
        dungeon.sha256 = sha256(bytes);
        Ok(dungeon)
    }

    /// Whether the file is meant as a dungeon, though it may have faults.
    pub fn is_map(path: &Path) -> bool {
        let Ok((_, text)) = read_text(path) else {
            return false;
        };
        let drawn = || (text.chars()).filter(|c| !c.is_whitespace() && !SEPARATORS.contains(c));
        let all = drawn().count();
        let known = drawn().filter(|&c| Tile::of(c).is_some()).count();
        // A table of numbers is all known characters too, but has no walls.
        let walls = text.matches('x').count();
        let ends = [text.contains('p'), text.contains('0')];
        let has_ends = ends == [true; 2] || ends.contains(&true) && text.contains("x;x");
        let is_open_floor = known == all && text.matches('.').count() * 2 > all;
        has_ends && (is_open_floor || known * 10 >= all * 9 && walls >= 8 && walls * walls >= all)
    }

    /// `file` names the text in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, InputError> {
        let marks = marks(file, text)?;
        let all = |character: char| marks.iter().filter(move |m| m.character == character);
        let lacks = |what: &str| InputError::new(file, format!("the map has no {what}")).at(1, 1);
        let start = all('p').next().ok_or_else(|| lacks("player, `p`"))?;
        all('0').next().ok_or_else(|| lacks("goal, `0`"))?;
        if let Some(second) = all('p').nth(1) {
            return Err(second.fault(file, "a second player; a map has one `p`"));
        }
        if let Some(extra) = all('f').nth(MAX_ENEMIES) {
            return Err(extra.fault(file, format!("over the limit of {MAX_ENEMIES} enemies")));
        }
        for (button, door) in ('1'..='9').zip('A'..='I') {
            if let (None, Some(mark)) = (all(button).next(), all(door).next()) {
                return Err(mark.fault(file, format!("door `{door}` has no button `{button}`")));
            }
        }

        let size = [0, 1].map(|axis| marks.iter().fold(0, |most, m| most.max(m.cell[axis] + 1)));
        let mut dungeon = Self {
            sha256: sha256(text),
            file: file.to_owned(),
            size,
            tiles: vec![Tile::Void; (size[0] * size[1]) as usize],
            start: start.cell,
            enemies: all('f').map(|mark| mark.cell).collect(),
            locks: Vec::new(),
        };
        for mark in &marks {
            let index = (mark.cell[1] * size[0] + mark.cell[0]) as usize;
            dungeon.tiles[index] = Tile::of(mark.character).unwrap_or(Tile::Void);
            dungeon.locks.extend(mark.lock().map(|lock| (index, lock)));
        }
        let mut under = Area::body(start.cell.map(|at| at * TILE)).cells();
        if under.any(|cell| dungeon.tile(cell).is_solid()) {
            let message = "the player needs two cells by two, to the right of `p` and below it";
            return Err(start.fault(file, message));
        }
        Ok(dungeon)
    }

    /// Columns and rows.
    pub fn size(&self) -> Point {
        self.size
    }

    pub(super) fn index(&self, cell: Point) -> Option<usize> {
        Grid(self.size).index(cell)
    }

    /// All around the map is void.
    pub fn tile(&self, cell: Point) -> Tile {
        self.index(cell)
            .map_or(Tile::Void, |index| self.tiles[index])
    }
}

fn marks(file: &str, text: &str) -> Result<Vec<Mark>, InputError> {
    let mut marks = Vec::new();
    for (row, line) in text.trim_end().lines().enumerate() {
        let characters = (1..).zip(line.trim_end().chars());
        let cells = characters.filter(|(_, character)| !SEPARATORS.contains(character));
        for (column, (place, character)) in cells.enumerate() {
            let mark = Mark {
                character,
                cell: [column as i32, row as i32],
                place: (row + 1, place),
            };
            if Tile::of(character).is_none() {
                let shown = character.escape_debug();
                return Err(mark.fault(file, format!("unknown character `{shown}`; {LEGEND}")));
            }
            if column.max(row) >= MAX_SIDE {
                let message = format!("the map is over the limit of {MAX_SIDE} cells a side");
                return Err(mark.fault(file, message));
            }
            marks.push(mark);
        }
    }
    Ok(marks)
}
