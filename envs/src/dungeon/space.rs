//! Boxes, cells, and walking among walls.

use super::Keys;

/// The side of a cell.
pub const TILE: i32 = 20;
/// The side of the player and of an enemy. So a way must be two cells wide.
pub const BODY: i32 = 30;
/// Pixels a tick, on each axis.
pub const SPEED: i32 = 5;
/// The side of the view, which has the player in its middle. Walls do not block it.
const VIEW: i32 = 600;

/// A cell, or the top left corner of something in pixels.
pub type Point = [i32; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub corner: Point,
    size: Point,
}

impl Area {
    pub fn new(corner: Point, size: Point) -> Self {
        Self { corner, size }
    }

    pub fn body(corner: Point) -> Self {
        Self::new(corner, [BODY; 2])
    }

    /// What a player at this place sees. A thing that lies against its edge counts.
    pub fn view(player: Point) -> Self {
        Self::new(player.map(|at| at - (VIEW - BODY) / 2 - 1), [VIEW + 2; 2])
    }

    pub fn meets(self, other: Self) -> bool {
        (0..2).all(|axis| {
            self.corner[axis] < other.corner[axis] + other.size[axis]
                && other.corner[axis] < self.corner[axis] + self.size[axis]
        })
    }

    /// With the cells above and to the left, whose food reaches out of them.
    pub fn cells_near(self) -> impl Iterator<Item = Point> {
        let corner = self.corner.map(|at| at - SPEED);
        Self::new(corner, self.size.map(|side| side + SPEED)).cells()
    }

    pub fn cells(self) -> impl Iterator<Item = Point> {
        let [columns, rows] = [0, 1].map(|axis| {
            let last = self.corner[axis] + self.size[axis] - 1;
            self.corner[axis].div_euclid(TILE)..last.div_euclid(TILE) + 1
        });
        rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
    }
}

/// Where a tick of these keys takes the player. Each axis moves by itself, so it slides on walls.
pub fn walk(mut place: Point, keys: Keys, is_solid: impl Fn(Point) -> bool) -> Point {
    for axis in (0..2).filter(|&axis| keys.way[axis] != 0) {
        let mut next = place;
        next[axis] += SPEED * keys.way[axis];
        if !Area::body(next).cells().any(&is_solid) {
            place = next;
        }
    }
    place
}

/// Numbers the cells of a map of this size, row by row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid(pub Point);

impl Grid {
    pub fn cell(self, index: usize) -> Point {
        [index as i32 % self.0[0], index as i32 / self.0[0]]
    }

    pub fn index(self, [column, row]: Point) -> Option<usize> {
        let inside = (0..self.0[0]).contains(&column) && (0..self.0[1]).contains(&row);
        inside.then(|| (row * self.0[0] + column) as usize)
    }

    pub fn beside(self, index: usize) -> impl Iterator<Item = usize> {
        let [x, y] = self.cell(index);
        let cells = [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]];
        cells.into_iter().filter_map(move |cell| self.index(cell))
    }
}
