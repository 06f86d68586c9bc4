//! A dungeon as zones and the passages between them.
//!
//! A body needs two cells by two. Such a square is a *spot*, named by its top left cell. The player
//! can walk between any two free spots that lie side by side, and touches all that a spot holds.

use super::space::{Area, Grid, Point};
use super::{Dungeon, Tile, rooms};
use crate::InputError;
use std::collections::BTreeSet;

const MAX_ZONES: usize = 10_000;

/// Every spot that is free once all doors are open lies in one zone.
#[derive(Clone, Debug)]
pub struct Layout {
    /// By their middles, row by row. They are the states of the model, in order.
    pub zones: Vec<Zone>,
    /// From a zone to one beside it, sorted. They are the transitions of the model, in order.
    pub passages: Vec<[usize; 2]>,
    /// The zone in which the player starts.
    pub start: usize,
    grid: Grid,
    /// By spot.
    owners: Vec<Option<u16>>,
}

/// Spots that hang together and hold the same.
#[derive(Clone, Debug)]
pub struct Zone {
    /// Such as `Door A at 73,17`.
    pub name: String,
    /// The spot to which one walks to visit it.
    pub middle: Point,
    pub holds: Holds,
}

/// What the cells of a spot hold that changes where the player can go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Holds {
    /// A bit for each of the nine.
    pub doors: u16,
    pub buttons: u16,
    pub goal: bool,
}

impl Dungeon {
    pub fn layout(&self) -> Result<Layout, InputError> {
        let (grid, spots) = (Grid(self.size), self.spots());
        let is_burning = |spot| under(grid.cell(spot)).any(|cell| self.tile(cell) == Tile::Fire);
        let mut parts = rooms::divide(grid, &spots, is_burning);
        if parts.len() > MAX_ZONES {
            let message = format!("its model is over the limit of {MAX_ZONES} states");
            return Err(InputError::new(&self.file, message));
        }
        parts.sort_by_key(|part| part.middle);

        let (mut zones, mut owners) = (Vec::new(), vec![None; spots.len()]);
        for part in parts {
            for spot in part.spots {
                owners[spot] = Some(zones.len() as u16);
            }
            let middle = grid.cell(part.middle);
            let holds = spots[part.middle].unwrap_or_default();
            let plain = if part.is_room { "Room" } else { "Place" };
            let kind = holds.name().unwrap_or(plain.to_owned());
            zones.push(Zone {
                // The centre of a spot is the corner at which its last cell begins.
                name: format!("{kind} at {},{}", middle[0] + 1, middle[1] + 1),
                middle,
                holds,
            });
        }
        let mut passages = BTreeSet::new();
        for (spot, &owner) in owners.iter().enumerate() {
            // Play ends at a goal.
            if let Some(from) = owner.filter(|&zone| !zones[usize::from(zone)].holds.goal) {
                let others = grid.beside(spot).filter_map(|next| owners[next]);
                let others = others.filter(|&to| to != from);
                passages.extend(others.map(|to| [from, to].map(usize::from)));
            }
        }
        let start = grid.index(self.start).and_then(|spot| owners[spot]);
        Ok(Layout {
            zones,
            passages: passages.into_iter().collect(),
            start: start
                .expect("a map is refused if its start is not free")
                .into(),
            grid,
            owners,
        })
    }

    /// `None` for those with a wall or the void in them.
    fn spots(&self) -> Vec<Option<Holds>> {
        let mut locks = vec![0; self.tiles.len()];
        for &(index, number) in &self.locks {
            locks[index] = 1 << number;
        }
        let add = |mut holds: Holds, cell: Point| {
            let index = self.index(cell)?;
            match self.tiles[index] {
                Tile::Void | Tile::Wall => return None,
                Tile::Door => holds.doors |= locks[index],
                Tile::Button => holds.buttons |= locks[index],
                Tile::Goal => holds.goal = true,
                Tile::Floor | Tile::Coin | Tile::Food | Tile::Fire => {}
            }
            Some(holds)
        };
        let holds = |spot| under(Grid(self.size).cell(spot)).try_fold(Holds::default(), add);
        (0..self.tiles.len()).map(holds).collect()
    }
}

impl Layout {
    pub fn zone_of(&self, spot: Point) -> Option<usize> {
        self.owners[self.grid.index(spot)?].map(usize::from)
    }

    /// The zones of the one, two or four spots that a player at this pixel is on.
    pub fn zones_under(&self, place: Point) -> impl Iterator<Item = usize> {
        let cells = move || Area::body(place).cells();
        let last = cells().last().unwrap_or_default();
        let spots = cells().filter(move |cell| cell[0] < last[0] && cell[1] < last[1]);
        spots.filter_map(|spot| self.zone_of(spot))
    }

    /// The number of the passage between two zones, if they have one.
    pub fn passage(&self, from: usize, to: usize) -> Option<usize> {
        self.passages.binary_search(&[from, to]).ok()
    }

    pub fn passage_name(&self, passage: usize) -> String {
        let [from, to] = self.passages[passage].map(|zone| &self.zones[zone].name);
        format!("{from} to {to}")
    }
}

impl Holds {
    fn name(self) -> Option<String> {
        let doors = marks(self.doors, 'A').map(|mark| format!("Door {mark}"));
        let buttons = marks(self.buttons, '1').map(|mark| format!("Button {mark}"));
        let goal = self.goal.then(|| "Goal".to_owned());
        (doors.chain(buttons).chain(goal)).reduce(|all, next| format!("{all} and {next}"))
    }
}

/// The characters that the bits stand for, counted from `first`.
pub(super) fn marks(bits: u16, first: char) -> impl Iterator<Item = char> {
    let numbered = (0..u16::BITS).zip(first..);
    numbered.filter_map(move |(bit, mark)| (bits >> bit & 1 == 1).then_some(mark))
}

/// The cells of a spot.
fn under([x, y]: Point) -> impl Iterator<Item = Point> {
    [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].into_iter()
}
