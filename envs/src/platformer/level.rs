//! Levels as text.

use super::legend::{Legend, Symbol, Tile};
use crate::InputError;

/// A grid of tiles and sprites, with a start and an exit.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub(super) width: usize,
    pub(super) height: usize,
    /// Row by row.
    tiles: Vec<Tile>,
    /// Column, row and name.
    pub(super) sprites: Vec<(usize, usize, String)>,
    /// Column and row. Row -1, above the level, is where a column without a floor starts.
    pub(super) start: (usize, i32),
    pub(super) exit: (usize, i32),
}

impl Level {
    /// Positions are 32-bit fixed-point numbers, and the planner's table grows with the floors.
    pub const MAX_COLUMNS: usize = 4096;
    pub const MAX_ROWS: usize = 256;
    pub const MAX_FLOORS: usize = 16_384;

    /// Reads a row a line. Short rows are filled with empty tiles, so a row number is always a
    /// line number less one.
    pub fn parse(file: &str, text: &str, legend: &Legend) -> Result<Self, InputError> {
        let fault =
            |x: usize, y: usize, message: String| InputError::new(file, message).at(y + 1, x + 1);
        let padding = |c: char| c == '\n' || (c.is_whitespace() && legend.get(c).is_none());
        let lines = text.trim_end_matches(padding).lines();
        let rows: Vec<_> = lines.map(|line| line.trim_end_matches(padding)).collect();
        let (width, height) = measure(&rows).map_err(|(x, y, message)| fault(x, y, message))?;

        let mut level = Self {
            width,
            height,
            tiles: vec![Tile::Empty; width * height],
            sprites: Vec::new(),
            start: (0, 0),
            exit: (0, 0),
        };
        for (y, row) in rows.iter().enumerate() {
            for (x, character) in row.chars().enumerate() {
                match legend.get(character) {
                    Some(Symbol::Tile(tile)) => level.tiles[y * width + x] = *tile,
                    Some(Symbol::Sprite(name)) => level.sprites.push((x, y, name.clone())),
                    None => {
                        let message = format!(
                            "{character:?} is not in the legend; correct it, or give a legend \
                             that has it with --legend"
                        );
                        return Err(fault(x, y, message));
                    }
                }
            }
        }
        level
            .settle()
            .map_err(|(x, y, message)| fault(x, y, message))?;
        Ok(level)
    }

    pub(super) fn tile(&self, x: usize, y: usize) -> Tile {
        self.tiles[y * self.width + x]
    }

    /// Every cell, column by column.
    pub(super) fn cells(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let height = self.height;
        (0..self.width).flat_map(move |x| (0..height).map(move |y| (x, y)))
    }

    /// Finds the start and the exit, and places what tiles imply.
    fn settle(&mut self) -> Result<(), Fault> {
        let floors = self.cells().filter(|&(x, y)| self.is_floor(x, y));
        if let Some((x, y)) = floors.into_iter().nth(Self::MAX_FLOORS) {
            let most = Self::MAX_FLOORS;
            let message = format!("over the limit of {most} tiles to stand on; split the level");
            return Err((x, y, message));
        }
        self.start = self.mark(Tile::Start, "start", 0)?;
        self.exit = self.mark(Tile::Exit, "exit", self.width - 1)?;
        let (exit_x, exit_y) = self.exit;
        if exit_x <= self.start.0 {
            let message = "the exit must lie to the right of the start".to_owned();
            return Err((exit_x, exit_y.max(0) as usize, message));
        }
        // The flag pole takes the place of whatever is in the eleven tiles above its foot.
        for y in (exit_y - 11).max(1)..=exit_y {
            self.tiles[y as usize * self.width + exit_x] = Tile::Empty;
        }
        Ok(())
    }

    /// The cell that is marked with `tile`, or else the lowest floor of a column.
    fn mark(&self, tile: Tile, name: &str, column: usize) -> Result<(usize, i32), Fault> {
        let marks: Vec<_> = self
            .cells()
            .filter(|&(x, y)| self.tile(x, y) == tile)
            .collect();
        // A pole drawn with several exit marks is one exit, with its foot at the lowest.
        let other = |&&(x, _): &&(usize, usize)| tile == Tile::Start || x != marks[0].0;
        if let Some(&(x, y)) = marks.iter().skip(1).find(other) {
            return Err((x, y, format!("a second {name}; a level has only one")));
        }
        let floor = (0..self.height).rfind(|&y| self.is_floor(column, y));
        Ok(match marks.last() {
            Some(&(x, y)) => (x, y as i32),
            None => (column, floor.unwrap_or(0) as i32 - 1),
        })
    }

    fn is_floor(&self, x: usize, y: usize) -> bool {
        let open_above = y == 0 || !self.tile(x, y - 1).is_solid();
        let tile = self.tile(x, y);
        (tile.is_solid() || tile == Tile::Platform) && open_above
    }

    /// Whether this is the top left tile of a plant's pipe. Pipes that touch pair off from the
    /// left, and one that is a single tile wide has no plant.
    pub(super) fn has_plant(&self, x: usize, y: usize) -> bool {
        let pipe = |x: usize, y: usize| matches!(self.tile(x, y), Tile::Pipe | Tile::PlantPipe);
        self.tile(x, y) == Tile::PlantPipe
            && (y == 0 || !pipe(x, y - 1))
            && (0..x).rev().take_while(|&left| pipe(left, y)).count() % 2 == 0
            && (x + 1 == self.width || pipe(x + 1, y) || (x > 0 && pipe(x - 1, y)))
    }

    pub(super) fn fires(&self, x: usize, y: usize) -> bool {
        match self.tile(x, y) {
            Tile::Cannon => y == 0 || self.tile(x, y - 1) != Tile::Cannon,
            tile => tile == Tile::CannonHead,
        }
    }
}

/// Column, row and message.
type Fault = (usize, usize, String);

/// The width and height, if the rows can be a level at all.
fn measure(rows: &[&str]) -> Result<(usize, usize), Fault> {
    let mut width = 0;
    for (y, row) in rows.iter().enumerate() {
        let binary = |c: char| c == char::REPLACEMENT_CHARACTER || (c.is_control() && c != '\t');
        if let Some(x) = row.chars().position(binary) {
            let message = "this is not text; a level is a plain text file in UTF-8";
            return Err((x, y, message.to_owned()));
        }
        if y == Level::MAX_ROWS {
            let message = format!("over the limit of {y} rows; split the level");
            return Err((0, y, message));
        }
        width = width.max(row.chars().count());
        if width > Level::MAX_COLUMNS {
            let x = Level::MAX_COLUMNS;
            let message = format!("over the limit of {x} columns; split the level");
            return Err((x, y, message));
        }
    }
    if width == 0 {
        return Err((0, 0, "the file is empty".to_owned()));
    }
    let alternates = |(y, row): (usize, &&str)| row.is_empty() == (y % 2 == 1);
    if rows.len() > 3 && rows.iter().enumerate().all(alternates) {
        let message = "every second line is blank; remove them, or fill them with empty tiles";
        return Err((0, 1, message.to_owned()));
    }
    Ok((width, rows.len()))
}
