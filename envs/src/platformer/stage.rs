//! A level under a physics, packed into the words that the step function reads.

use super::legend::Tile;
use super::physics::SpriteKind;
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
        let mut rules = rules(&level, &physics);
        let mut words = vec![0; Rules::WORDS];

        rules.kinds = words.len() as i32;
        for sprite in physics.sprites.values() {
            let kind = kind(sprite, &physics);
            rules.reach = rules.reach.max(kind.reach);
            rules.tallest = rules.tallest.max(kind.height);
            words.extend(kind.words());
        }

        rules.grid = words.len() as i32;
        words.resize(words.len() + level.width * (level.height + 2), 0);
        let mut changing = 0;
        for (x, y) in level.cells() {
            let mut bits = level.tile(x, y).bits();
            if bits & cell::CHANGES != 0 {
                bits |= changing << cell::NUMBER_BITS;
                changing += 1;
                rules.has_coins |= bit(bits & cell::COIN != 0);
            }
            words[cell_index(&rules, x as i32, y as i32) as usize] = bits;
        }
        rules.sprites = at::USED as i32 + (changing + 31) / 32;

        rules.arounds = words.len() as i32;
        for (x, y) in level.cells() {
            words.push(around_bits(&words, &rules, x as i32, y as i32));
        }

        rules.spawns = words.len() as i32;
        let spawns = spawns(&level, &physics);
        let first_spawn = words.len() + level.width + 1;
        words.extend((0..=rules.columns).map(|column| {
            let before = spawns.partition_point(|spawn| spawn.column < column);
            (first_spawn + before * Spawn::WORDS) as i32
        }));
        words.extend(spawns.iter().flat_map(Spawn::words));
        words.extend(
            Spawn {
                column: rules.columns + 256,
                ..Spawn::default()
            }
            .words(),
        );
        rules.capacity = capacity(&level, &rules, &spawns);

        words[..Rules::WORDS].copy_from_slice(&rules.words());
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

impl Tile {
    pub(super) fn bits(self) -> i32 {
        match self {
            Self::Empty | Self::Start | Self::Exit => 0,
            Self::Ground | Self::Solid | Self::Pipe | Self::PlantPipe => cell::SOLID,
            Self::Cannon | Self::CannonHead | Self::CannonBody => cell::SOLID,
            Self::Platform => cell::STOPS_FALL,
            Self::Brick => cell::SOLID | cell::BRICK,
            Self::CoinBlock => cell::SOLID | cell::GIVES_COIN,
            Self::PowerBlock => cell::SOLID | cell::GIVES_POWER,
            Self::LifeBlock => cell::SOLID | cell::GIVES_LIFE,
            Self::HiddenCoin => cell::STOPS_RISE | cell::GIVES_COIN,
            Self::HiddenLife => cell::STOPS_RISE | cell::GIVES_LIFE,
            Self::Coin => cell::COIN,
        }
    }

    pub(super) fn is_solid(self) -> bool {
        self.bits() & cell::STOPS_SIDE != 0
    }
}

fn fixed(pixels: f64, physics: &Physics) -> i32 {
    (pixels / physics.tile * f64::from(TILE)).round() as i32
}

fn drag(kept: f64) -> i32 {
    ((1.0 - kept) * f64::from(WHOLE)).round() as i32
}

fn named(name: &str, physics: &Physics) -> i32 {
    let kind = physics.kind(name);
    kind.unwrap_or_else(|| panic!("the physics has no sprite {name:?}")) as i32
}

fn rules(level: &Level, physics: &Physics) -> Rules {
    let fixed = |pixels| fixed(pixels, physics);
    let player = &physics.player;
    let [base, per_column] = physics.time_limit_seconds;
    Rules {
        columns: level.width as i32,
        rows: level.height as i32,
        exit: level.exit.0 as i32 * TILE,
        time_limit: ((base + per_column * level.width as f64) * physics.ticks_per_second) as i32,
        view_x: fixed(physics.view[0]),
        view_y: fixed(physics.view[1]),
        half_width: fixed(player.half_width).min(TILE / 2 - 1),
        height: fixed(player.height),
        large_height: fixed(player.large_height),
        walk: fixed(player.walk),
        run: fixed(player.run),
        standstill: fixed(player.standstill),
        drag_x: drag(player.drag_x),
        drag_y: drag(player.drag_y),
        gravity: fixed(player.gravity),
        jump_speed: fixed(player.jump_speed),
        jump_ticks: player.jump_ticks.into(),
        bounce_ticks: player.bounce_ticks.into(),
        change_ticks: player.change_ticks.into(),
        safe_ticks: player.safe_ticks.into(),
        cannon_period: physics.cannon.period.into(),
        cannon_shy: fixed(physics.cannon.shy),
        mushroom: named("mushroom", physics),
        flower: named("flower", physics),
        life: named("extra life", physics),
        fireball: named("fireball", physics),
        ..Rules::default()
    }
}

fn kind(sprite: &SpriteKind, physics: &Physics) -> Kind {
    let fixed = |pixels| fixed(pixels, physics);
    let next = sprite.stomped_into.as_ref();
    Kind {
        motion: sprite.moves as i32,
        role: sprite.role as i32,
        speed: fixed(sprite.speed),
        half_width: fixed(sprite.half_width).min(TILE / 2 - 1),
        height: fixed(sprite.height),
        reach: fixed(sprite.reach),
        gravity: fixed(sprite.gravity),
        drag_y: drag(sprite.drag_y),
        hop: fixed(sprite.hop),
        pop: fixed(sprite.pop),
        turns_at_edges: sprite.turns_at_edges.into(),
        stompable: sprite.stompable.into(),
        stomped_into: next.map_or(NONE, |name| named(name, physics)),
        fireproof: sprite.fireproof.into(),
        rise: fixed(sprite.rise),
        wait: sprite.wait.into(),
        shy: fixed(sprite.shy),
    }
}

fn around_bits(words: &[i32], rules: &Rules, x: i32, y: i32) -> i32 {
    let mut all = 0;
    for index in 0..around::COLUMNS * around::ROWS {
        let column = x + index / around::ROWS - around::LEFT;
        let row = y + index % around::ROWS - around::ABOVE;
        let bits = words[cell_index(rules, column, row) as usize];
        all |= bit(bits & cell::SOLID != 0) << index;
        if row == y + 1 {
            all |= around::ON_BRICK * bit(bits & cell::BRICK != 0);
            all |= around::ON_HIDDEN * bit(bits & cell::SOLID == cell::STOPS_RISE);
        }
    }
    all
}

/// By column, then row.
fn spawns(level: &Level, physics: &Physics) -> Vec<Spawn> {
    let spawn = |x: usize, y: usize, name: &str, cannon: bool| Spawn {
        kind: named(name, physics),
        column: x as i32,
        row: y as i32,
        cannon: cannon.into(),
    };
    let placed = level.sprites.iter();
    let mut spawns: Vec<_> = placed
        .map(|(x, y, name)| spawn(*x, *y, name, false))
        .collect();
    for (x, y) in level.cells() {
        if level.has_plant(x, y) {
            spawns.push(spawn(x, y, "plant", false));
        } else if level.fires(x, y) {
            spawns.push(spawn(x, y, "bullet", true));
        }
    }
    spawns.sort_by_key(|spawn| (spawn.column, spawn.row));
    spawns
}

/// Room for all that three views' width can give out, since sprites may follow the player.
fn capacity(level: &Level, rules: &Rules, spawns: &[Spawn]) -> i32 {
    const MOST: i32 = 256;
    let mut counts = vec![0; level.width];
    let bullets = 2 + 200 / rules.cannon_period;
    for spawn in spawns {
        counts[spawn.column as usize] += if spawn.cannon != 0 { bullets } else { 1 };
    }
    for (x, y) in level.cells() {
        counts[x] += bit(level.tile(x, y).bits() & (cell::GIVES_POWER | cell::GIVES_LIFE) != 0);
    }
    let span = (3 * (rules.view_x >> TILE_BITS) as usize).min(level.width);
    let busiest = counts.windows(span).map(|w| w.iter().sum::<i32>()).max();
    (busiest.unwrap_or(0) + 4).min(MOST)
}
