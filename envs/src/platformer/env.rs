//! The platformer behind the Gym-style interface. `docs/platformer.md` describes it.

use super::Stage;
use super::sim::hero::load_hero;
use super::sim::layout::*;
use seta_core::{Action, Env, Space, Step};

/// The side of the square of tiles that is observed, and the count of sprites.
const WINDOW: i32 = 15;
const NEAREST: usize = 8;
const PLAYER: usize = 8;
const PER_SPRITE: usize = 4;
const OBSERVED: usize = PLAYER + NEAREST * PER_SPRITE + (WINDOW * WINDOW) as usize;

#[derive(Clone, Debug)]
pub struct Platformer {
    stage: Stage,
    state: Vec<i32>,
}

impl Platformer {
    pub fn new(stage: Stage) -> Self {
        let state = stage.start();
        Self { stage, state }
    }
}

pub(super) fn tiles(length: i32) -> f32 {
    length as f32 / TILE as f32
}

impl Env for Platformer {
    fn observation_space(&self) -> Space {
        let far = super::Level::MAX_COLUMNS as f32;
        Space::Box {
            low: vec![-far; OBSERVED],
            high: vec![far; OBSERVED],
        }
    }

    fn action_space(&self) -> Space {
        Space::Discrete(button::COMBINATIONS as u32)
    }

    fn tick_ms(&self) -> Option<f64> {
        Some(self.stage.physics.tick_ms())
    }

    /// The world holds no chance, so the seed has no effect.
    fn reset(&mut self, _seed: Option<u64>) {
        self.state = self.stage.start();
    }

    fn step(&mut self, action: &Action) -> Step {
        let &Action::Discrete(held) = action else {
            panic!("the platformer takes discrete actions, not {action:?}");
        };
        let before = self.state[at::X];
        self.stage.step(&mut self.state, held as i32);
        Step {
            reward: tiles(self.state[at::X] - before),
            ending: self.stage.ending(self.state[at::STATUS]),
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        let (words, rules, state) = (self.stage.words(), &self.stage.rules, &self.state[..]);
        let hero = load_hero(rules, state);
        let (x, y) = (hero.body.x, hero.body.y);
        let (player, rest) = observation.split_at_mut(PLAYER);
        let (sprites, grid) = rest.split_at_mut(NEAREST * PER_SPRITE);
        player.copy_from_slice(&[
            tiles(x),
            tiles(y),
            tiles(hero.vx),
            tiles(hero.vy),
            hero.ground.into(),
            hero.may_jump.into(),
            hero.jump as f32,
            state[at::SIZE] as f32,
        ]);

        let mut nearest: Vec<_> = self.stage.sprites(state).collect();
        nearest.sort_by_key(|sprite| (sprite.x - x).abs() + (sprite.y - y).abs());
        sprites.fill(0.0);
        for (seen, sprite) in sprites.chunks_mut(PER_SPRITE).zip(nearest) {
            let (dx, dy) = (tiles(sprite.x - x), tiles(sprite.y - y));
            seen.copy_from_slice(&[(sprite.kind + 1) as f32, dx, dy, sprite.facing as f32]);
        }

        let (left, top) = ((x >> TILE_BITS) - WINDOW / 2, (y >> TILE_BITS) - WINDOW / 2);
        for (column, cells) in (left..).zip(grid.chunks_exact_mut(WINDOW as usize)) {
            for (row, seen) in (top..).zip(cells) {
                // Empty, a platform, or solid.
                const SEEN: [f32; 4] = [0.0, 0.0, 1.0, 2.0];
                let bits = cell_at(words, rules, state, column, row);
                *seen = SEEN[(bits & (cell::STOPS_SIDE | cell::STOPS_FALL)) as usize];
            }
        }
    }

    fn position(&self) -> [f32; 2] {
        let [x, y] = self.stage.place(self.state[at::COLUMN], self.state[at::Y]);
        [x as f32 + 0.5, y as f32 + 0.5]
    }

    fn stretches(&self) -> usize {
        self.stage.stretch_ends().count()
    }

    fn stretch(&self) -> usize {
        let ends = self.stage.stretch_ends();
        ends.take_while(|&end| self.state[at::X] >= end).count()
    }
}
