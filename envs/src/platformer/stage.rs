//! A level under a physics, ready to be played.

use super::level::Tile;
use super::packing::{Cast, Packed, pack, swept};
use super::sim::layout::*;
use super::sim::sprite::{Sprite, TRACKED, add_sprite, load_sprite, new_sprite, slot};
use super::{Legend, Level, Physics, sim};
use crate::InputError;
use crate::sha256;
use seta_core::Ending;
use std::str::FromStr;
use std::sync::Arc;

/// The platformer's scenario. Clones share their words.
#[derive(Clone, Debug)]
pub struct Stage {
    pub(super) level: Arc<Level>,
    pub(super) physics: Arc<Physics>,
    pub(super) cast: Arc<Cast>,
    /// The spawn and the track of each enemy that has a track.
    tracked: Arc<[[i32; 2]]>,
    words: Arc<[i32]>,
    /// The progress at the exit.
    pub finish: i32,
    pub rules: Rules,
}

impl Stage {
    /// The width of a stretch, for splitting.
    pub const STRETCH: i32 = 8 * TILE;

    /// The cause that ends a play in which more sprites are out than a state has room for.
    pub const OVERFLOW: &str = "too many sprites";

    /// # Panics
    /// Where [`Self::try_new`] fails.
    pub fn new(level: Level, physics: Arc<Physics>) -> Self {
        Self::try_new(level, physics).unwrap_or_else(|message| panic!("{message}"))
    }

    /// It fails if the level names a sprite that the physics lacks, or has more enemies, paths or
    /// keys than a stage holds.
    pub fn try_new(level: Level, physics: Arc<Physics>) -> Result<Self, String> {
        let Packed {
            words,
            rules,
            cast,
            tracked,
            finish,
        } = pack(&level, &physics)?;
        Ok(Self {
            level: Arc::new(level),
            physics,
            cast: cast.into(),
            tracked: tracked.into(),
            words: words.into(),
            finish,
            rules,
        })
    }

    /// The same stage with a platform wherever a lift ever is, and no lifts.
    pub fn without_waiting(&self) -> Self {
        let mut level = Level::clone(&self.level);
        for cell in self.rails() {
            if matches!(level.grid.get(cell), Tile::Empty | Tile::Coin) {
                level.grid.set(cell, Tile::Platform);
            }
        }
        match std::mem::take(&mut level.lifts).len() {
            0 => self.clone(),
            _ => Self::new(level, self.physics.clone()),
        }
    }

    /// The same stage with no coyote time, if this one has some.
    pub fn without_coyote_time(&self) -> Option<Self> {
        (self.feel().coyote > 0).then(|| {
            let mut physics = Physics::clone(&self.physics);
            physics.jump.coyote_time = 0.0;
            Self::new(Level::clone(&self.level), physics.into())
        })
    }

    /// It differs wherever a result or a report of the stage could.
    pub fn fingerprint(&self) -> String {
        let words: Vec<_> = self
            .words
            .iter()
            .chain(&self.start())
            .flat_map(|word| word.to_le_bytes())
            .collect();
        let told = format!(
            "{:?}",
            (
                self.picture(),
                &self.level.notes,
                &self.level.lacks,
                self.physics.tick_ms(),
                self.physics.is_usual()
            )
        );
        sha256([words, told.into_bytes()].concat())
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    /// All zeros under the plain law of motion.
    pub fn feel(&self) -> Feel {
        match self.rules.feel {
            0 => Feel::default(),
            from => load_feel(&self.words, from as usize),
        }
    }

    /// Whether it has only what the default physics and legend have.
    pub fn is_usual(&self) -> bool {
        self.physics.is_usual() && self.rules.feel == 0 && self.tracked.is_empty()
    }

    pub fn has_tracked_enemies(&self) -> bool {
        !self.tracked.is_empty()
    }

    /// Where the track of each lift starts.
    pub fn lifts(&self) -> &[i32] {
        let feel = self.feel();
        &self.words[feel.lifts as usize..][..feel.lift_count as usize]
    }

    /// The cells of the level through which the floor of a lift passes.
    pub fn rails(&self) -> impl Iterator<Item = [usize; 2]> {
        let cells = self
            .lifts()
            .iter()
            .flat_map(|&track| swept(&self.words, track));
        let inside = |&[x, y]: &[i32; 2]| {
            (0..self.rules.columns).contains(&x) && (0..self.rules.rows).contains(&y)
        };
        cells.filter(inside).map(|cell| cell.map(|n| n as usize))
    }

    /// Whether a cell is one to touch, or in the column of the finish line.
    pub fn is_exit(&self, [column, row]: [i32; 2]) -> bool {
        let bits = features_near(&self.words, &self.rules, column * TILE, row * TILE);
        column * TILE == self.rules.exit || bits & feature::EXIT != 0
    }

    pub fn checkpoints(&self) -> impl Iterator<Item = [usize; 2]> {
        let grid = &self.level.grid;
        grid.cells()
            .filter(|&cell| grid.get(cell) == Tile::Checkpoint)
    }

    /// The names of the buttons that do something here, by bit.
    pub fn buttons(&self) -> &'static [&'static str] {
        &button::NAMES[..self.rules.actions.ilog2() as usize]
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
        state[at::SPARE_HITS] = i32::from(self.physics.player.hit_points) - 1;
        let poise = Poise {
            facing: 1,
            ..Poise::default()
        };
        state[at::POISE..][..Poise::WORDS].copy_from_slice(&poise.words());
        for &[origin, track] in &*self.tracked {
            let (kind, place) = (
                load_spawn(&self.words, origin as usize).kind,
                place_on(&self.words, track, 0),
            );
            let (x, y) = (self.words[place], self.words[place + 1]);
            let sprite = Sprite {
                vy: 0,
                base: track,
                origin,
                leeway: TRACKED,
                ..new_sprite(&self.words, &self.rules, kind, x, y, 1)
            };
            add_sprite(&self.rules, &mut state, &sprite);
        }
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

    /// The spawns of the enemies that follow a track.
    pub(super) fn tracked(&self) -> impl Iterator<Item = Spawn> {
        self.tracked
            .iter()
            .map(|&[origin, _]| load_spawn(&self.words, origin as usize))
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
            status::HAZARD => "hazard",
            status::DEADLY => "deadly zone",
            _ => &self.cast.kinds.get((code - status::HIT) as usize)?.0,
        };
        Some(Ending::Failure(cause.to_owned()))
    }

    /// The cell of the level in which to book what happened to a player at `column` and `y`.
    pub fn place(&self, column: i32, y: i32) -> [u32; 2] {
        let row = (y >> TILE_BITS).clamp(0, self.rules.rows - 1);
        [column.clamp(0, self.rules.columns - 1) as u32, row as u32]
    }

    /// The progress at which each stretch ends. The last ends only by clearing the level.
    pub fn stretch_ends(&self) -> impl Iterator<Item = i32> + use<> {
        let start = self.level.start.0 as i32 * TILE * bit(self.rules.field == 0);
        let ends = (start + Self::STRETCH..self.finish).step_by(Self::STRETCH as usize);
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
