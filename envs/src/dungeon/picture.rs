//! How a dungeon looks.

use super::space::{BODY, Point, TILE};
use super::{Dungeon, Keys, Quest, Tile};
use seta_core::{Look, Picture, Shape};

/// Those of the tiles by their numbers, then the start and the enemies.
const LOOKS: [(&str, Shape, [u8; 3]); 11] = [
    ("void", Shape::Block, [214, 219, 226]),
    ("floor", Shape::Blank, [0, 0, 0]),
    ("wall", Shape::Block, [104, 110, 124]),
    ("goal", Shape::Flag, [40, 160, 90]),
    ("coin", Shape::Dot, [226, 190, 60]),
    ("food", Shape::Dot, [236, 120, 180]),
    ("fire", Shape::Thorns, [232, 92, 40]),
    ("button", Shape::Key, [150, 96, 40]),
    ("door", Shape::Block, [190, 136, 70]),
    ("start", Shape::Flag, [60, 120, 220]),
    ("enemy", Shape::Creature, [120, 60, 160]),
];
/// The colours of one way, of another, and of both.
const WAYS: [[u8; 3]; 3] = [[110, 180, 235], [240, 150, 50], [30, 40, 60]];
const START: u8 = 9;
pub(super) const ENEMY: u8 = 10;

impl Dungeon {
    pub fn picture(&self) -> Picture {
        let mut cells: Vec<u8> = self.tiles.iter().map(|&tile| tile as u8).collect();
        let enemies = self.enemies.iter().map(|&cell| (cell, ENEMY));
        for (cell, look) in enemies.chain([(self.start, START)]) {
            if let Some(index) = self.index(cell) {
                cells[index] = look;
            }
        }
        let looks = LOOKS.map(|(name, shape, colour)| Look {
            name: name.to_owned(),
            shape,
            colour,
            height: 1.0,
        });
        Picture {
            width: self.size[0] as u32,
            height: self.size[1] as u32,
            cells,
            looks: looks.into(),
            frame: None,
        }
    }

    /// The picture, with the floor that two named strings of actions walk on.
    pub fn compared(&self, plays: [(&str, &[u8]); 2]) -> Picture {
        // By cell, a bit for each play.
        let mut walkers = vec![0_u8; self.tiles.len()];
        for (number, (_, actions)) in plays.into_iter().enumerate() {
            let mut quest = Quest::new(self);
            for &action in actions {
                quest.press(Keys::of(action.into()));
                if let Some(index) = self.index(quest.place.map(|at| (at + BODY / 2) / TILE)) {
                    walkers[index] |= 1 << number;
                }
            }
        }
        let mut picture = self.picture();
        for (cell, walkers) in picture.cells.iter_mut().zip(walkers) {
            if *cell == Tile::Floor as u8 && walkers > 0 {
                *cell = LOOKS.len() as u8 + walkers - 1;
            }
        }
        let ways = [plays[0].0, plays[1].0, "both"].into_iter().zip(WAYS);
        picture.looks.extend(ways.map(|(name, colour)| Look {
            name: name.to_owned(),
            shape: Shape::Block,
            colour,
            height: 1.0,
        }));
        picture
    }
}

/// The middle of a body's lowest row of pixels, in cells. So the player's is never in a wall.
pub(super) fn foot([x, y]: Point) -> [f32; 2] {
    [x + BODY / 2, y + BODY - 1].map(|pixels| pixels as f32 / TILE as f32)
}
