//! How a dungeon looks.

use super::Dungeon;
use super::space::{BODY, Point, TILE};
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
}

/// The middle of a body's lowest row of pixels, in cells. So the player's is never in a wall.
pub(super) fn foot([x, y]: Point) -> [f32; 2] {
    [x + BODY / 2, y + BODY - 1].map(|pixels| pixels as f32 / TILE as f32)
}
