//! Turning a level and a physics into the words that the step function reads.

mod cast;
mod features;
mod field;
mod tracks;

pub(super) use cast::Cast;
pub(super) use tracks::swept;

use super::level::{Exit, Tile, is_roofed};
use super::physics::Law;
use super::sim::layout::*;
use super::{Level, Physics};

/// The most sprites that a state holds.
const MOST_SPRITES: i32 = 256;

pub(super) struct Packed {
    pub words: Vec<i32>,
    pub rules: Rules,
    pub cast: Cast,
    /// Where the [`Spawn`] of each enemy on a track is, and its [`Track`].
    pub tracked: Vec<[i32; 2]>,
    /// The progress at the exit.
    pub finish: i32,
}

pub(super) fn pack(level: &Level, physics: &Physics) -> Result<Packed, String> {
    let (law, cast, grid) = (Law::of(physics), Cast::of(level, physics)?, &level.grid);
    let (mut rules, mut feel) = (law.rules, law.feel);
    let mut words = vec![0; Rules::WORDS];
    (rules.columns, rules.rows) = (grid.width as i32, grid.height as i32);
    rules.exit = match level.exit {
        Exit::Line(column, _) => column as i32 * TILE,
        Exit::Cells(_) => i32::MAX,
    };
    let has_ladders = grid.has(|tile| tile == Tile::Ladder);
    rules.actions = match (feel.dash_speed, has_ladders) {
        (0, false) => button::UP,
        (0, true) => button::DASH,
        _ => 2 * button::DASH,
    };
    cast.pack(physics, &mut words, &mut rules);
    pack_grid(level, &mut words, &mut rules);

    let lifts = tracks::lifts(level, physics, &mut words)?;
    (feel.lifts, feel.lift_count) = (words.len() as i32, lifts.len() as i32);
    words.extend(&lifts);
    features::pack(level, &lifts, &feel, &mut words, &mut rules);
    let mut finish = rules.exit;
    let mut length = grid.width as f64;
    if rules.exit == i32::MAX || has_ladders || !level.colours.is_empty() {
        finish = field::pack(level, &lifts, &feel, &mut words, &mut rules)?;
        length = length.max(f64::from(finish) / f64::from(TILE));
    }
    rules.time_limit = physics.ticks(physics.time_limit[0] + physics.time_limit[1] * length);
    if !law.is_plain || rules.features != 0 || rules.field != 0 {
        rules.feel = words.len() as i32;
        words.extend(feel.words());
    }

    let tracked = tracks::enemies(level, physics, &cast, &mut words)?;
    let spawns = spawns(level, &cast);
    pack_spawns(&spawns, &mut words, &mut rules);
    rules.capacity = (capacity(level, &rules, &spawns) + tracked.len() as i32).min(MOST_SPRITES);
    words[..Rules::WORDS].copy_from_slice(&rules.words());
    Ok(Packed {
        words,
        rules,
        cast,
        tracked,
        finish,
    })
}

fn pack_grid(level: &Level, words: &mut Vec<i32>, rules: &mut Rules) {
    let grid = &level.grid;
    rules.grid = words.len() as i32;
    words.resize(words.len() + grid.width * (grid.height + 2), 0);
    let mut changing = 0;
    for [x, y] in grid.cells() {
        let mut bits = level.tile(x, y).bits();
        if bits & cell::CHANGES != 0 {
            bits |= changing << cell::NUMBER_BITS;
            changing += 1;
            rules.has_coins |= bit(bits & cell::COIN != 0);
        }
        words[cell_index(rules, x as i32, y as i32) as usize] = bits;
    }
    rules.sprites = at::USED as i32 + (changing + 31) / 32;
    // A hole in the roof of a cave leads to another room, not onto the roof.
    if rules.exit == i32::MAX && level.start.1 >= 0 && is_roofed(grid) {
        for column in 0..rules.columns {
            words[cell_index(rules, column, -1) as usize] = cell::SOLID;
        }
    }

    rules.arounds = words.len() as i32;
    for [x, y] in grid.cells() {
        words.push(around_bits(words, rules, x as i32, y as i32));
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
fn spawns(level: &Level, cast: &Cast) -> Vec<Spawn> {
    let spawn = |[x, y]: [usize; 2], kind: i32, cannon: bool| Spawn {
        kind,
        column: x as i32,
        row: y as i32,
        cannon: cannon.into(),
    };
    let placed = level.sprites.iter().zip(&cast.placed);
    let free = placed.filter(|&(sprite, &kind)| !tracks::is_tracked(sprite, cast.kind(kind)));
    let mut spawns: Vec<_> = free
        .map(|(sprite, &kind)| spawn(sprite.cell, kind, false))
        .collect();
    for [x, y] in level.grid.cells() {
        if level.has_plant(x, y) {
            spawns.push(spawn([x, y], cast.number("plant"), false));
        } else if level.fires(x, y) {
            spawns.push(spawn([x, y], cast.number("bullet"), true));
        }
    }
    spawns.sort_by_key(|spawn| (spawn.column, spawn.row));
    spawns
}

/// They come last in a stage.
fn pack_spawns(spawns: &[Spawn], words: &mut Vec<i32>, rules: &mut Rules) {
    rules.spawns = words.len() as i32;
    let first_spawn = words.len() + rules.columns as usize + 1;
    words.extend((0..=rules.columns).map(|column| {
        let before = spawns.partition_point(|spawn| spawn.column < column);
        (first_spawn + before * Spawn::WORDS) as i32
    }));
    let blank = Spawn {
        column: rules.columns + 256,
        ..Spawn::default()
    };
    words.extend(spawns.iter().chain([&blank]).flat_map(Spawn::words));
}

/// Room for all that three views' width can give out, since sprites may follow the player.
fn capacity(level: &Level, rules: &Rules, spawns: &[Spawn]) -> i32 {
    let mut counts = vec![0; level.grid.width];
    let bullets = 2 + 200 / rules.cannon_period;
    for spawn in spawns {
        counts[spawn.column as usize] += if spawn.cannon != 0 { bullets } else { 1 };
    }
    for [x, y] in level.grid.cells() {
        counts[x] += bit(level.tile(x, y).bits() & (cell::GIVES_POWER | cell::GIVES_LIFE) != 0);
    }
    let span = (3 * (rules.view_x >> TILE_BITS) as usize).min(level.grid.width);
    let busiest = counts.windows(span).map(|w| w.iter().sum::<i32>()).max();
    busiest.unwrap_or(0) + 4
}
