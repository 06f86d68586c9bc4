//! How a stage and a play of it look.

use super::Stage;
use super::env::tiles;
use super::legend::Tile;
use super::physics::Role;
use super::sim::layout::*;
use seta_core::{Look, Picture, Shape, Trace};

/// The looks of tiles, which come before those of sprites.
const TILE_LOOKS: [(&str, Shape, [u8; 3]); 13] = [
    ("empty", Shape::Blank, [0, 0, 0]),
    ("start", Shape::Flag, [60, 120, 220]),
    ("exit", Shape::Flag, [40, 160, 90]),
    ("ground", Shape::Block, [134, 140, 150]),
    ("solid", Shape::Block, [104, 110, 124]),
    ("platform", Shape::Ledge, [110, 124, 150]),
    ("brick", Shape::Block, [186, 160, 140]),
    ("block", Shape::Block, [222, 196, 110]),
    ("power-up block", Shape::Block, [226, 170, 70]),
    ("hidden block", Shape::Outline, [190, 170, 110]),
    ("coin", Shape::Dot, [226, 190, 60]),
    ("pipe", Shape::Block, [120, 170, 130]),
    ("cannon", Shape::Block, [66, 70, 80]),
];

fn look(tile: Tile) -> u8 {
    match tile {
        Tile::Empty | Tile::Start | Tile::Exit => 0,
        Tile::Ground => 3,
        Tile::Solid => 4,
        Tile::Platform => 5,
        Tile::Brick => 6,
        Tile::CoinBlock | Tile::LifeBlock => 7,
        Tile::PowerBlock => 8,
        Tile::HiddenCoin | Tile::HiddenLife => 9,
        Tile::Coin => 10,
        Tile::Pipe | Tile::PlantPipe => 11,
        Tile::Cannon | Tile::CannonHead | Tile::CannonBody => 12,
    }
}

impl Stage {
    /// The number of a kind of sprite among the picture's looks. They come after all tiles.
    pub fn sprite_look(kind: i32) -> u8 {
        TILE_LOOKS.len() as u8 + kind as u8
    }

    pub fn picture(&self) -> Picture {
        let level = &self.level;
        let mut cells = vec![0; level.width * level.height];
        let mut paint =
            |x: usize, y: i32, look: u8| cells[y.max(0) as usize * level.width + x] = look;
        for (x, y) in level.cells() {
            paint(x, y as i32, look(level.tile(x, y)));
        }
        for spawn in self.spawns().filter(|spawn| spawn.cannon == 0) {
            // A plant is shown on top of its pipe.
            let above = bit(self.cell(spawn.column, spawn.row) != 0);
            if self.cell(spawn.column, spawn.row - above) == 0 {
                paint(
                    spawn.column as usize,
                    spawn.row - above,
                    Self::sprite_look(spawn.kind),
                );
            }
        }
        paint(level.start.0, level.start.1, 1);
        paint(level.exit.0, level.exit.1, 2);

        let of_tiles = TILE_LOOKS.map(|(name, shape, colour)| Look {
            name: name.to_owned(),
            shape,
            colour,
            height: 1.0,
        });
        let of_sprites = self.physics.sprites.iter().map(|(name, sprite)| Look {
            name: name.clone(),
            shape: match sprite.role {
                Role::Enemy if !sprite.stompable => Shape::Spike,
                Role::Enemy | Role::Shell => Shape::Creature,
                _ => Shape::Dot,
            },
            colour: sprite.colour,
            height: (sprite.height / self.physics.tile) as f32,
        });
        Picture {
            frame: None,
            width: level.width as u32,
            height: level.height as u32,
            cells,
            looks: of_tiles.into_iter().chain(of_sprites).collect(),
        }
    }

    /// Plays `inputs`, one a tick from frame 1, and records until they or the episode end.
    pub fn trace(&self, inputs: &[i32]) -> Trace {
        let mut trace = Trace::default();
        let mut actions = button::NAMES.map(|_| Vec::new());
        let (mut heights, mut coins) = (Vec::new(), Vec::new());
        let mut size = 0;
        self.play(inputs, |frame, held, state| {
            let time = frame as f64 * self.physics.tick_ms() / 1000.0;
            trace.push(time as f32, [tiles(state[at::X]), tiles(state[at::Y] + PX)]);
            for (index, column) in actions.iter_mut().enumerate() {
                column.push(((held >> index) & 1) as f32);
            }
            heights.push(tiles(state[at::HEIGHT]));
            coins.push(state[at::COINS] as f32);
            for sprite in self.sprites(state) {
                trace.actors.row.push(frame as u32);
                trace.actors.look.push(Self::sprite_look(sprite.kind));
                trace.actors.x.push(tiles(sprite.x));
                trace.actors.y.push(tiles(sprite.y + PX));
            }
            if state[at::SIZE] != size {
                trace.note(if state[at::SIZE] > size {
                    "power-up"
                } else {
                    "hurt"
                });
                size = state[at::SIZE];
            }
            if let Some(ending) = self.ending(state[at::STATUS]) {
                trace.note(ending.name());
            }
        });
        trace.actions = button::NAMES
            .map(String::from)
            .into_iter()
            .zip(actions)
            .collect();
        trace.signals = [("height".into(), heights), ("coins".into(), coins)].into();
        trace
    }
}
