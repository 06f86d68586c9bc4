//! A level under a physics, ready to be played.

use super::packing::pack;
use super::sim::layout::*;
use super::sim::sprite::{Sprite, load_sprite, slot};
use super::{Legend, Level, Physics, sim};
use crate::InputError;
use seta_core::Ending;
use std::str::FromStr;
use std::sync::Arc;

/// The platformer's scenario. Clones share their words.
#[derive(Clone, Debug)]
pub struct Stage {
    pub(super) level: Arc<Level>,
    pub(super) physics: Arc<Physics>,
    words: Arc<[i32]>,
    pub rules: Rules,
}

impl Stage {
    /// The width of a stretch, for splitting.
    pub const STRETCH: i32 = 8 * TILE;

    /// The cause that ends a play in which more sprites are out than a state has room for.
    pub const OVERFLOW: &str = "too many sprites";

    /// # Panics
    /// If the level was read with a legend made for another physics, whose sprites this one lacks.
    pub fn new(level: Level, physics: Arc<Physics>) -> Self {
        let (words, rules) = pack(&level, &physics);
        Self {
            level: Arc::new(level),
            physics,
            words: words.into(),
            rules,
        }
    }

    pub fn words(&self) -> &[i32] {
        &self.words
    }

    pub fn physics(&self) -> &Physics {
        &self.physics
    }

    /// The state at frame 0, which is one tick with no input.
    pub fn start(&self) -> Vec<i32> {
        let mut state = vec![0; slot(&self.rules, self.rules.capacity)];
        let (column, row) = self.level.start;
        state[at::X] = column as i32 * TILE + 8 * PX;
        state[at::Y] = row * TILE + 15 * PX;
        state[at::FACING] = 1;
        state[at::FUSE] = self.rules.cannon_period;
        state[at::DOUBT] = around::ON_HIDDEN;
        state[at::VIEW] = i32::MAX;
        self.step(&mut state, 0);
        state
    }

    #[inline]
    pub fn step(&self, state: &mut [i32], held: i32) {
        sim::step(&self.words, &self.rules, state, held);
    }

    /// Steps many states, which lie end to end, each with its own buttons.
    pub fn step_batch(&self, states: &mut [i32], held: &[i32]) {
        let words = slot(&self.rules, self.rules.capacity);
        assert_eq!(
            states.len(),
            words * held.len(),
            "one action for each state"
        );
        for (state, &held) in states.chunks_exact_mut(words).zip(held) {
            self.step(state, held);
        }
    }

    /// Plays `inputs`, shows `watch` each frame with its buttons and state, and gives the last.
    pub fn play(&self, inputs: &[i32], mut watch: impl FnMut(usize, i32, &[i32])) -> Vec<i32> {
        let mut state = self.start();
        watch(0, 0, &state);
        for (index, &held) in inputs.iter().enumerate() {
            if state[at::STATUS] != status::RUNNING {
                break;
            }
            self.step(&mut state, held);
            watch(index + 1, held, &state);
        }
        state
    }

    /// The state in which `inputs` leave the level.
    pub fn after(&self, inputs: &[i32]) -> Vec<i32> {
        self.play(inputs, |_, _, _| {})
    }

    /// The words of a state that are in use; the rest is room for more sprites.
    pub fn live<'a>(&self, state: &'a [i32]) -> &'a [i32] {
        &state[..slot(&self.rules, state[at::SPRITES])]
    }

    pub fn sprites(&self, state: &[i32]) -> impl Iterator<Item = Sprite> {
        let all = (0..state[at::SPRITES]).map(|i| load_sprite(state, slot(&self.rules, i)));
        all.filter(|sprite| sprite.kind != NONE)
    }

    pub fn spawns(&self) -> impl Iterator<Item = Spawn> {
        let first = self.words[self.rules.spawns as usize] as usize;
        let starts = (first..self.words.len() - Spawn::WORDS).step_by(Spawn::WORDS);
        starts.map(|start| load_spawn(&self.words, start))
    }

    /// A cell's bits before anything has changed.
    pub fn cell(&self, column: i32, row: i32) -> i32 {
        self.words[cell_index(&self.rules, column, row) as usize]
    }

    /// How a state with this status has ended, if it has.
    pub fn ending(&self, code: i32) -> Option<Ending> {
        let cause = match code {
            status::RUNNING => return None,
            status::CLEARED => return Some(Ending::Success),
            status::OUT_OF_TIME => return Some(Ending::OutOfTime),
            status::FELL => "fall",
            status::OVERFLOW => Self::OVERFLOW,
            _ => self
                .physics
                .sprites
                .keys()
                .nth((code - status::HIT) as usize)?,
        };
        Some(Ending::Failure(cause.to_owned()))
    }

    /// The cell of the level in which to book what happened to a player at `column` and `y`.
    pub fn place(&self, column: i32, y: i32) -> [u32; 2] {
        let row = (y >> TILE_BITS).clamp(0, self.rules.rows - 1);
        [column.clamp(0, self.rules.columns - 1) as u32, row as u32]
    }

    /// The `x` at which each stretch ends. The last ends only by clearing the level.
    pub fn stretch_ends(&self) -> impl Iterator<Item = i32> + use<> {
        let start = self.level.start.0 as i32 * TILE;
        let ends = (start + Self::STRETCH..self.rules.exit).step_by(Self::STRETCH as usize);
        ends.chain([i32::MAX])
    }
}

/// Reads a level in the default legend, under the default physics.
impl FromStr for Stage {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let level = Level::parse("level", text, &Legend::default())?;
        Ok(Self::new(level, Arc::default()))
    }
}
