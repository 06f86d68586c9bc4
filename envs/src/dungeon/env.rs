//! The dungeon behind the Gym-style interface.

use super::space::{Area, Point, TILE};
use super::{Keys, Quest, TICKS_A_SECOND, Tile, picture};
use seta_core::{Action, Ending, Env, Space, Step};

/// How many columns and rows are observed, around the player's cell.
pub const WINDOW: usize = 31;
const PLAYER: usize = 5;
/// How many enemies are observed.
const NEAREST: usize = 8;
const PER_ENEMY: usize = 3;
const TILES: usize = PLAYER + NEAREST * PER_ENEMY;
/// The length of an observation.
pub const OBSERVED: usize = TILES + WINDOW * WINDOW;

/// An observation, read by its parts.
#[derive(Clone, Copy)]
pub struct Sight<'a>(pub &'a [f32]);

impl Sight<'_> {
    pub fn place(self) -> Point {
        [self.0[0] as i32, self.0[1] as i32]
    }

    pub fn health(self) -> f32 {
        self.0[2]
    }

    pub fn facing(self) -> Point {
        [self.0[3] as i32, self.0[4] as i32]
    }

    /// The places of those in view, the nearest first.
    pub fn enemies(self) -> impl Iterator<Item = Point> {
        let [x, y] = self.place();
        let entries = self.0[PLAYER..TILES].as_chunks::<PER_ENEMY>().0.iter();
        let present = entries.take_while(|entry| entry[0] > 0.5);
        present.map(move |entry| [x + entry[1] as i32, y + entry[2] as i32])
    }

    /// The cell at the top left of the window.
    pub fn corner(self) -> Point {
        corner(self.place())
    }

    /// The numbers of the window's tiles.
    pub fn rows(&self) -> &[[f32; WINDOW]] {
        self.0[TILES..].as_chunks().0
    }
}

fn corner(place: Point) -> Point {
    place.map(|at| (at + TILE / 2).div_euclid(TILE) - WINDOW as i32 / 2)
}

impl Env for Quest {
    fn observation_space(&self) -> Space {
        let far = (self.map.size[0].max(self.map.size[1]) * TILE).max(1000) as f32;
        Space::Box {
            low: vec![-far; OBSERVED],
            high: vec![far; OBSERVED],
        }
    }

    fn action_space(&self) -> Space {
        Space::Discrete(Keys::COUNT.into())
    }

    fn tick_ms(&self) -> Option<f64> {
        Some(1000.0 / f64::from(TICKS_A_SECOND))
    }

    /// The world holds no chance, so the seed has no effect.
    fn reset(&mut self, _seed: Option<u64>) {
        self.restart();
    }

    fn step(&mut self, action: &Action) -> Step {
        let &Action::Discrete(number) = action else {
            panic!("the dungeon takes discrete actions, not {action:?}");
        };
        let gains = |quest: &Self| {
            let won = quest.ending == Some(Ending::Success);
            (quest.coins + quest.kills + 10 * u32::from(won)) as f32 + quest.health as f32 / 10.0
        };
        let before = gains(self);
        self.press(Keys::of(number));
        Step {
            reward: gains(self) - before,
            ending: self.ending.clone(),
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        observation.fill(0.0);
        let ([x, y], facing) = (self.place, self.facing);
        let player = [x, y, self.health, facing[0], facing[1]];
        observation[..PLAYER].copy_from_slice(&player.map(|value| value as f32));

        // Sorted by insertion, which needs no allocation.
        let entries = observation[PLAYER..TILES].as_chunks_mut::<PER_ENEMY>().0;
        let view = Area::view(self.place);
        let square = |entry: &[f32; PER_ENEMY]| entry[1] * entry[1] + entry[2] * entry[2];
        let areas = self.enemies.iter().map(|enemy| enemy.area());
        for Area { corner, .. } in areas.filter(|area| area.meets(view)) {
            let new = [1.0, (corner[0] - x) as f32, (corner[1] - y) as f32];
            let farther =
                |entry: &[f32; PER_ENEMY]| entry[0] == 0.0 || square(entry) > square(&new);
            if let Some(rank) = entries.iter().position(farther) {
                entries[rank..].rotate_right(1);
                entries[rank] = new;
            }
        }

        // What lies outside the map stays 0, which is void.
        let [left, top] = corner(self.place);
        let columns = left.max(0)..(left + WINDOW as i32).min(self.map.size[0]);
        let rows = observation[TILES..].as_chunks_mut::<WINDOW>().0;
        for (row, seen) in (top..).zip(rows) {
            if let Some(first) = self.map.index([columns.start, row]) {
                let tiles: &[Tile] = &self.map.tiles[first..first + columns.len()];
                let seen = &mut seen[(columns.start - left) as usize..];
                for (seen, &tile) in seen.iter_mut().zip(tiles) {
                    *seen = f32::from(tile as u8);
                }
            }
        }
    }

    fn position(&self) -> [f32; 2] {
        picture::foot(self.place)
    }
}
