//! The site as a grid of square cells.

/// In cells from the top left corner of the ground: x to the right, y down.
pub type Point = [f64; 2];

#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    pub width: usize,
    pub height: usize,
    /// The side of a cell.
    pub metres: f64,
    /// Row by row; each an index into `terrains`.
    pub cells: Vec<u8>,
    /// The first is open ground and the second is wall.
    pub terrains: Vec<Terrain>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// Such as `wall`, `fence` or `main gate`.
    pub name: String,
    /// For an intruder.
    pub passage: Passage,
    pub stops_guards: bool,
    pub stops_sight: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passage {
    Free,
    /// It takes this many seconds.
    Slow(f64),
    Never,
}

impl Ground {
    pub const OPEN: u8 = 0;
    pub const WALL: u8 = 1;
    pub const SIDES: [[isize; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];
    pub const CORNERS: [[isize; 2]; 4] = [[1, 1], [-1, 1], [1, -1], [-1, -1]];
    pub const MAX_TERRAINS: usize = 64;
    pub const MAX_SIDE: usize = 16_384;
    pub const MAX_CELLS: usize = 16 << 20;

    /// Open ground, which knows of walls too.
    pub fn new(width: usize, height: usize, metres: f64) -> Self {
        let terrain = |name: &str, passage| Terrain {
            name: name.to_owned(),
            passage,
            stops_guards: passage == Passage::Never,
            stops_sight: passage == Passage::Never,
        };
        Self {
            width,
            height,
            metres,
            cells: vec![Self::OPEN; width * height],
            terrains: vec![
                terrain("open", Passage::Free),
                terrain("wall", Passage::Never),
            ],
        }
    }

    /// The index of the cell that holds a point, if any does.
    pub fn cell_at(&self, [x, y]: Point) -> Option<usize> {
        let inside =
            (0.0..self.width as f64).contains(&x) && (0.0..self.height as f64).contains(&y);
        inside.then(|| y as usize * self.width + x as usize)
    }

    pub fn middle(&self, cell: usize) -> Point {
        [cell % self.width, cell / self.width].map(|part| part as f64 + 0.5)
    }

    pub fn terrain(&self, cell: usize) -> &Terrain {
        &self.terrains[usize::from(self.cells[cell])]
    }

    /// The cell that lies some columns and rows from the one at a column and row, if any does.
    #[inline]
    pub fn beside(&self, [x, y]: [usize; 2], [right, down]: [isize; 2]) -> Option<usize> {
        let (x, y) = (x.wrapping_add_signed(right), y.wrapping_add_signed(down));
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }

    /// The column and row of a cell.
    #[inline]
    pub fn place(&self, cell: usize) -> [usize; 2] {
        let (cell, width) = (cell as u32, self.width as u32);
        [(cell % width) as usize, (cell / width) as usize]
    }

    /// The cells that share a side with this one.
    pub fn sides(&self, cell: usize) -> impl Iterator<Item = usize> {
        let place = self.place(cell);
        Self::SIDES
            .into_iter()
            .filter_map(move |by| self.beside(place, by))
    }

    /// The cells that a line between two points of the ground meets, in order. Each shares a side
    /// with the one before, so no line slips between two cells that touch at a corner.
    pub fn line(&self, from: Point, to: Point) -> impl Iterator<Item = usize> + use<> {
        let strides = [1, self.width as isize];
        let [mut across, mut down] = [0, 1].map(|axis| {
            let (start, span) = (from[axis], to[axis] - from[axis]);
            let first = if span < 0.0 {
                start.fract()
            } else {
                1.0 - start.fract()
            };
            Crossings {
                left: (start as usize).abs_diff(to[axis] as usize),
                stride: strides[axis] * span.signum() as isize,
                next: first / span.abs(),
                apart: 1.0 / span.abs(),
            }
        });
        let mut cell = from[1] as usize * self.width + from[0] as usize;
        let rest = (0..across.left + down.left).map(move |_| {
            let sideways = down.left == 0 || (across.left > 0 && across.next <= down.next);
            let crossed = if sideways { &mut across } else { &mut down };
            crossed.left -= 1;
            crossed.next += crossed.apart;
            cell = cell.wrapping_add_signed(crossed.stride);
            cell
        });
        std::iter::once(cell).chain(rest)
    }
}

/// Where a line crosses the cell borders of one axis, in shares of its length.
struct Crossings {
    left: usize,
    stride: isize,
    next: f64,
    apart: f64,
}
