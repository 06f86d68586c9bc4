//! A level, whatever file it came from.

mod draft;
mod locks;
mod marks;
mod text;
mod tile;

pub(super) use draft::{Draft, Fault, Remarks};
pub use marks::Marks;
pub(super) use marks::is_roofed;
pub(super) use tile::{COLOURS, Meaning, Tile};

/// Column and row.
pub type Cell = [usize; 2];

/// A grid of tiles, with what moves in it, a start and an exit.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub(super) grid: Grid,
    pub(super) sprites: Vec<Placed>,
    pub(super) lifts: Vec<Lift>,
    /// Column and row. Row -1, above the level, is where a column without a floor starts.
    pub(super) start: (usize, i32),
    pub(super) exit: Exit,
    /// For each bit of a key, its place in [`COLOURS`].
    pub(super) colours: Vec<usize>,
    /// Whether the start and the exit are guesses.
    pub guessed: [bool; 2],
    /// Sentences on what was guessed, changed or left out.
    pub notes: Vec<String>,
    /// What it holds that the simulation does not, each with its place.
    pub lacks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grid {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    tiles: Vec<Tile>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Exit {
    /// The left edge of a column, at any height. The row is where its flag stands.
    Line(usize, i32),
    /// Cells to touch.
    Cells(Vec<Cell>),
}

/// A sprite in a level, with whatever the level says of it beyond its kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Placed {
    pub cell: Cell,
    /// A sprite of the physics.
    pub kind: String,
    /// What the level calls it.
    pub name: Option<String>,
    /// Width and height, in tiles.
    pub size: Option<[f64; 2]>,
    pub stompable: Option<bool>,
    pub way: Way,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lift {
    /// In tiles.
    pub width: Option<f64>,
    /// Of the middle of its top.
    pub way: Way,
    /// The way is that of its outer edges instead.
    pub between: bool,
}

/// Points in tiles, to go along and back, or round if the last is the first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Way {
    pub points: Vec<[f64; 2]>,
    /// In tiles a second.
    pub speed: Option<f64>,
}

impl Level {
    /// Positions are 32-bit fixed-point numbers, and the planner's table grows with the floors.
    pub const MAX_COLUMNS: usize = 4096;
    pub const MAX_ROWS: usize = 1024;
    pub const MAX_TILES: usize = 1 << 20;
    pub const MAX_FLOORS: usize = 16_384;

    pub(super) fn tile(&self, x: usize, y: usize) -> Tile {
        self.grid.get([x, y])
    }

    /// The cell of the start and one of the exit, as [`Marks`] would give them.
    pub fn marks(&self) -> [Cell; 2] {
        let exit = match &self.exit {
            Exit::Line(x, y) => [*x, (*y).max(0) as usize],
            Exit::Cells(cells) => cells[cells.len() - 1],
        };
        [[self.start.0, self.start.1.max(0) as usize], exit]
    }

    /// A sentence on the start and the exit, if one is a guess.
    pub(super) fn guess(&self) -> Option<String> {
        let marks = ["start", "exit"]
            .into_iter()
            .zip(self.marks())
            .zip(self.guessed);
        let guessed = marks.filter(|&(_, guessed)| guessed);
        let said: Vec<_> = guessed
            .map(|((name, [x, y]), _)| format!("{name} = [{x}, {y}]"))
            .collect();
        (!said.is_empty())
            .then(|| format!("Guessed, until seta.toml says: {}.", said.join(" and ")))
    }

    /// Whether this is the top left tile of a plant's pipe. Pipes that touch pair off from the
    /// left, and one that is a single tile wide has no plant.
    pub(super) fn has_plant(&self, x: usize, y: usize) -> bool {
        let pipe = |x: usize, y: usize| matches!(self.tile(x, y), Tile::Pipe | Tile::PlantPipe);
        self.tile(x, y) == Tile::PlantPipe
            && (y == 0 || !pipe(x, y - 1))
            && (0..x).rev().take_while(|&left| pipe(left, y)).count() % 2 == 0
            && (x + 1 == self.grid.width || pipe(x + 1, y) || (x > 0 && pipe(x - 1, y)))
    }

    pub(super) fn fires(&self, x: usize, y: usize) -> bool {
        match self.tile(x, y) {
            Tile::Cannon => y == 0 || self.tile(x, y - 1) != Tile::Cannon,
            tile => tile == Tile::CannonHead,
        }
    }
}

impl Grid {
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            tiles: vec![Tile::Empty; width * height],
        }
    }

    /// Empty outside.
    pub fn get(&self, [x, y]: Cell) -> Tile {
        match x < self.width && y < self.height {
            true => self.tiles[y * self.width + x],
            false => Tile::Empty,
        }
    }

    pub fn set(&mut self, [x, y]: Cell, tile: Tile) {
        self.tiles[y * self.width + x] = tile;
    }

    /// The tile so far from a cell.
    pub fn beside(&self, [x, y]: Cell, dx: isize, dy: isize) -> Tile {
        self.get([x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)])
    }

    /// Every cell, column by column.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let height = self.height;
        (0..self.width).flat_map(move |x| (0..height).map(move |y| [x, y]))
    }

    pub fn has(&self, wanted: impl Fn(Tile) -> bool) -> bool {
        self.tiles.iter().any(|&tile| wanted(tile))
    }

    pub fn change(&mut self, change: impl Fn(Tile) -> Tile) {
        self.tiles.iter_mut().for_each(|tile| *tile = change(*tile));
    }

    pub fn is_floor(&self, cell: Cell) -> bool {
        self.get(cell).holds() && !self.beside(cell, 0, -1).is_solid()
    }
}
