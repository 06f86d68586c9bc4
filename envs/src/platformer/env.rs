//! The platformer behind the Gym-style interface. `docs/platformer.md` describes it.

use super::Stage;
use super::sim::hero::load_hero;
use super::sim::layout::*;
use super::window::{Backdrop, WINDOW};
use seta_core::{Action, Env, Space, Step};
use std::sync::Arc;

/// How many sprites are observed.
const NEAREST: usize = 8;
const PLAYER: usize = 8;
const PER_SPRITE: usize = 4;
const OBSERVED: usize = PLAYER + NEAREST * PER_SPRITE + WINDOW * WINDOW;

#[derive(Clone, Debug)]
pub struct Platformer {
    stage: Stage,
    backdrop: Arc<Backdrop>,
    state: Vec<i32>,
}

impl Platformer {
    pub fn new(stage: Stage) -> Self {
        Self {
            state: stage.start(),
            backdrop: Backdrop::new(&stage).into(),
            stage,
        }
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn state(&self) -> &[i32] {
        &self.state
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
        Space::Discrete(self.stage.rules.actions as u32)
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
        let before = self.state[at::PROGRESS];
        self.stage.step(&mut self.state, held as i32);
        Step {
            reward: tiles(self.state[at::PROGRESS] - before),
            ending: self.stage.ending(self.state[at::STATUS]),
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        let state = &self.state[..];
        let hero = load_hero(&self.stage.rules, state);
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
            hero.jump as f32 / self.stage.rules.fade as f32,
            state[at::SIZE] as f32,
        ]);

        // Sorted by insertion, which needs no allocation.
        let sprites = sprites.as_chunks_mut::<PER_SPRITE>().0;
        sprites.fill([0.0; PER_SPRITE]);
        let mut distances = [i32::MAX; NEAREST];
        for sprite in self.stage.sprites(state) {
            let (dx, dy) = (sprite.x - x, sprite.y - y);
            let mut distance = dx.abs() + dy.abs();
            let mut seen = [
                (sprite.kind + 1) as f32,
                tiles(dx),
                tiles(dy),
                sprite.facing as f32,
            ];
            let place = distances.iter().take_while(|&&d| d <= distance).count();
            for index in place..NEAREST {
                std::mem::swap(&mut distances[index], &mut distance);
                std::mem::swap(&mut sprites[index], &mut seen);
                if distance == i32::MAX {
                    break;
                }
            }
        }

        let centre = [x >> TILE_BITS, y >> TILE_BITS];
        self.backdrop.write(&self.stage, state, centre, grid);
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
        ends.take_while(|&end| self.state[at::PROGRESS] >= end)
            .count()
    }
}
