//! How a stage and a play of it look.

use super::Stage;
use super::env::tiles;
use super::level::{COLOURS, Exit, Tile};
use super::physics::Role;
use super::sim::layout::*;
use super::sim::sprite::Sprite;
use seta_core::{Look, Picture, Shape, Trace};

/// The looks of tiles, which come before those of sprites.
const TILE_LOOKS: [(&str, Shape, [u8; 3]); 23] = [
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
    ("ladder", Shape::Ladder, [168, 122, 64]),
    ("hazard", Shape::Thorns, [214, 58, 48]),
    ("deadly zone", Shape::Block, [232, 92, 40]),
    ("spring", Shape::Slab, [60, 180, 200]),
    ("checkpoint", Shape::Flag, [150, 110, 210]),
    ("slope", Shape::Rise, [104, 110, 124]),
    ("slope", Shape::Descent, [104, 110, 124]),
    ("slab", Shape::Slab, [104, 110, 124]),
    ("way of a moving platform", Shape::Outline, [236, 196, 140]),
    ("moving platform", Shape::Ledge, [214, 130, 30]),
];
const RAIL: u8 = 21;
const LIFT: u8 = 22;
/// By [`COLOURS`]. After the sprites' looks come a key's and a door's for each that a level has.
const PAINTS: [[u8; 3]; COLOURS.len()] = [
    [150, 96, 40],
    [210, 50, 50],
    [50, 160, 70],
    [50, 100, 220],
    [226, 200, 30],
    [240, 140, 30],
    [140, 70, 190],
    [236, 120, 180],
    [205, 205, 205],
    [30, 30, 30],
    [200, 160, 40],
    [160, 166, 176],
    [166, 110, 60],
];

/// `locks` is the first look of keys and doors.
fn look(tile: Tile, locks: u8) -> u8 {
    match tile {
        Tile::Empty => 0,
        Tile::Ground => 3,
        Tile::Solid => 4,
        Tile::Platform | Tile::Ledge(_) => 5,
        Tile::Brick => 6,
        Tile::CoinBlock | Tile::LifeBlock => 7,
        Tile::PowerBlock => 8,
        Tile::HiddenCoin | Tile::HiddenLife => 9,
        Tile::Coin => 10,
        Tile::Pipe | Tile::PlantPipe => 11,
        Tile::Cannon | Tile::CannonHead | Tile::CannonBody => 12,
        Tile::Ladder => 13,
        Tile::Hazard => 14,
        Tile::Deadly => 15,
        Tile::Spring => 16,
        Tile::Checkpoint => 17,
        Tile::Slope(left, right) if right > left + 4 => 18,
        Tile::Slope(left, right) if left > right + 4 => 19,
        Tile::Slope(..) | Tile::Incline => 20,
        Tile::Key(number) => locks + 2 * number,
        Tile::Door(number) | Tile::Doorway(number) => locks + 2 * number + 1,
    }
}

impl Stage {
    /// The number of a kind of sprite among the picture's looks. They come after all tiles.
    pub fn sprite_look(kind: i32) -> u8 {
        TILE_LOOKS.len() as u8 + kind as u8
    }

    pub fn picture(&self) -> Picture {
        let level = &self.level;
        let (width, height) = (level.grid.width, level.grid.height);
        let mut cells = vec![0; width * height];
        let mut paint = |x: usize, y: i32, look: u8| cells[y.max(0) as usize * width + x] = look;
        self.rails().for_each(|[x, y]| paint(x, y as i32, RAIL));
        let locks = Self::sprite_look(self.cast.kinds.len() as i32);
        for [x, y] in level
            .grid
            .cells()
            .filter(|&cell| level.grid.get(cell) != Tile::Empty)
        {
            paint(x, y as i32, look(level.tile(x, y), locks));
        }
        for spawn in self
            .spawns()
            .chain(self.tracked())
            .filter(|spawn| spawn.cannon == 0)
        {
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
        match &level.exit {
            &Exit::Line(x, y) => paint(x, y, 2),
            Exit::Cells(cells) => cells.iter().for_each(|&[x, y]| paint(x, y as i32, 2)),
        }

        let of_tiles = TILE_LOOKS.map(|(name, shape, colour)| Look {
            name: name.to_owned(),
            shape,
            colour,
            height: 1.0,
        });
        let of_sprites = self.cast.kinds.iter().map(|(name, sprite)| Look {
            name: name.clone(),
            shape: match sprite.role {
                Role::Enemy if !sprite.stompable => Shape::Spike,
                Role::Enemy | Role::Shell => Shape::Creature,
                _ => Shape::Dot,
            },
            colour: sprite.colour,
            height: (sprite.height / self.physics.tile) as f32,
        });
        let of_locks = level.colours.iter().flat_map(|&colour| {
            [("key", Shape::Key), ("door", Shape::Block)].map(|(name, shape)| Look {
                name: format!("{} {name}", COLOURS[colour]).trim().to_owned(),
                shape,
                colour: PAINTS[colour],
                height: 1.0,
            })
        });
        Picture {
            frame: None,
            width: width as u32,
            height: height as u32,
            cells,
            looks: of_tiles
                .into_iter()
                .chain(of_sprites)
                .chain(of_locks)
                .collect(),
        }
    }

    /// The look of each thing that moves by itself, and the middle of its bottom edge in tiles.
    pub fn actors(&self, state: &[i32]) -> impl Iterator<Item = (u8, [f32; 2])> {
        let sprite = |sprite: Sprite| {
            (
                Self::sprite_look(sprite.kind),
                [tiles(sprite.x), tiles(sprite.y + PX)],
            )
        };
        let (words, clock) = (self.words(), load_poise(state, at::POISE).clock);
        let lift = move |&track: &i32| {
            let half = tiles(load_track(words, track as usize).half_width);
            let place = place_on(words, track, clock);
            let (x, y) = (tiles(words[place]), tiles(words[place + 1] + PX + TILE));
            let last = (half - 0.5).max(0.0);
            let pieces = 0..(2.0 * half).ceil() as u32;
            pieces.map(move |piece| (LIFT, [x + (piece as f32 - last).min(last), y]))
        };
        self.sprites(state)
            .map(sprite)
            .chain(self.lifts().iter().flat_map(lift))
    }

    /// Whether a cell is as the picture has it, and neither used up nor opened.
    pub fn still_shows(&self, state: &[i32], [x, y]: [usize; 2]) -> bool {
        let now = cell_at(self.words(), &self.rules, state, x as i32, y as i32);
        let lock = self
            .level
            .tile(x, y)
            .colour()
            .map_or(0, |number| 1 << number);
        (now != 0 || self.cell(x as i32, y as i32) == 0)
            && load_poise(state, at::POISE).keys & lock == 0
    }

    /// Plays `inputs`, one a tick from frame 1, and records until they or the episode end.
    pub fn trace(&self, inputs: &[i32]) -> Trace {
        let mut trace = Trace::default();
        let mut actions = vec![Vec::new(); self.buttons().len()];
        let mut progress = 0;
        let (mut size, mut hits, mut keys) = (0, i32::from(self.physics.player.hit_points) - 1, 0);
        self.play(inputs, |frame, held, state| {
            let time = frame as f64 * self.physics.tick_ms() / 1000.0;
            trace.push(time as f32, [tiles(state[at::X]), tiles(state[at::Y] + PX)]);
            for (index, column) in actions.iter_mut().enumerate() {
                column.push(((held >> index) & 1) as f32);
            }
            progress = progress.max(state[at::PROGRESS]);
            trace.set("height", tiles(state[at::HEIGHT]));
            trace.set("coins", state[at::COINS] as f32);
            trace.set(
                "progress",
                (progress as f32 / self.finish.max(1) as f32).min(1.0),
            );
            trace.set("enemy_distance", self.enemy_distance(state));
            trace.set("over_pit", f32::from(self.is_over_pit(state)));
            for (look, [x, y]) in self.actors(state) {
                trace.actors.row.push(frame as u32);
                trace.actors.look.push(look);
                trace.actors.x.push(x);
                trace.actors.y.push(y);
            }
            if std::mem::replace(&mut hits, state[at::SPARE_HITS]) != hits {
                trace.note("hurt");
            }
            if std::mem::replace(&mut keys, load_poise(state, at::POISE).keys) != keys {
                trace.note("key");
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
        let names = self.buttons().iter().map(|&name| name.to_owned());
        trace.actions = names.zip(actions).collect();
        trace
    }

    /// In tiles; infinite if none is out.
    fn enemy_distance(&self, state: &[i32]) -> f32 {
        let is_enemy =
            |own: &Sprite| kind_of(self.words(), &self.rules, own.kind).role == role::ENEMY;
        let distance = |own: Sprite| tiles(own.x - state[at::X]).hypot(tiles(own.y - state[at::Y]));
        self.sprites(state)
            .filter(is_enemy)
            .map(distance)
            .fold(f32::INFINITY, f32::min)
    }

    /// Whether it is in the air, with nothing below but the level's end or what harms.
    fn is_over_pit(&self, state: &[i32]) -> bool {
        let [x, y] = self
            .place(state[at::X] >> TILE_BITS, state[at::Y])
            .map(|n| n as usize);
        let mut below = (y..self.rules.rows as usize).map(|y| self.level.tile(x, y));
        state[at::GROUND] == 0
            && below
                .find(|tile| tile.holds() || tile.harms())
                .is_none_or(|tile| tile.harms())
    }
}
