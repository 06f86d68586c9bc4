//! Turning a level and a physics into the words that the step function reads.

use super::legend::Tile;
use super::physics::SpriteKind;
use super::sim::layout::*;
use super::{Level, Physics};

/// The words of a stage, and their head.
pub(super) fn pack(level: &Level, physics: &Physics) -> (Vec<i32>, Rules) {
    let mut rules = rules(level, physics);
    let mut words = vec![0; Rules::WORDS];

    rules.kinds = words.len() as i32;
    for sprite in physics.sprites.values() {
        let kind = kind(sprite, physics);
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
    let spawns = spawns(level, physics);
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
    rules.capacity = capacity(level, &rules, &spawns);

    words[..Rules::WORDS].copy_from_slice(&rules.words());
    (words, rules)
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
