//! What a cell holds.

use super::space::{Area, Point, TILE};

/// Its number is what an observation shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tile {
    Void,
    Floor,
    Wall,
    Goal,
    Coin,
    Food,
    Fire,
    Button,
    Door,
}

impl Tile {
    /// In the order of their numbers.
    pub const ALL: [Self; 9] = [
        Self::Void,
        Self::Floor,
        Self::Wall,
        Self::Goal,
        Self::Coin,
        Self::Food,
        Self::Fire,
        Self::Button,
        Self::Door,
    ];

    /// The start and the enemies stand on floor.
    pub(super) fn of(character: char) -> Option<Self> {
        Some(match character {
            '_' | ' ' => Self::Void,
            '.' | 'p' | 'f' => Self::Floor,
            'x' => Self::Wall,
            '0' => Self::Goal,
            'm' => Self::Coin,
            'r' => Self::Food,
            '^' => Self::Fire,
            '1'..='9' => Self::Button,
            'A'..='I' => Self::Door,
            _ => return None,
        })
    }

    pub fn is_solid(self) -> bool {
        matches!(self, Self::Void | Self::Wall | Self::Door)
    }

    /// What the player must touch, for one that lies in this cell.
    pub(super) fn area(self, [column, row]: Point) -> Area {
        let [x, y] = [column * TILE, row * TILE];
        match self {
            Self::Coin => Area::new([x + 4, y], [12, TILE]),
            Self::Food => Area::new([x + 5, y + 5], [TILE, TILE]),
            _ => Area::new([x, y], [TILE, TILE]),
        }
    }
}
