//! The words of a stage (a level under a physics, which never changes) and of a state.

#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::words;

/// Lengths are in 16,384ths of a sixteenth of a tile, whatever the physics calls a pixel.
pub const PX_BITS: i32 = 14;
pub const PX: i32 = 1 << PX_BITS;
pub const TILE_BITS: i32 = 18;
pub const TILE: i32 = 1 << TILE_BITS;
/// Drag is the share of a speed that a tick takes away, in 65,536ths.
pub const WHOLE: i32 = 1 << 16;
/// No body falls faster, which keeps products in range when there is no drag.
pub const TOP_SPEED: i32 = 4 * TILE;

/// No kind, row, column or origin. A sprite of this kind has been removed.
pub const NONE: i32 = -1;

/// The bits of an action.
pub mod button {
    pub const LEFT: i32 = 1;
    pub const RIGHT: i32 = 2;
    pub const DOWN: i32 = 4;
    pub const SPEED: i32 = 8;
    pub const JUMP: i32 = 16;
    /// The count of actions.
    pub const COMBINATIONS: i32 = 32;
    /// By bit.
    pub const NAMES: [&str; 5] = ["left", "right", "down", "speed", "jump"];
}

/// The bits of a cell of the grid.
pub mod cell {
    pub const STOPS_SIDE: i32 = 1;
    pub const STOPS_FALL: i32 = 2;
    pub const STOPS_RISE: i32 = 4;
    pub const SOLID: i32 = 7;
    pub const BRICK: i32 = 8;
    pub const GIVES_COIN: i32 = 16;
    pub const GIVES_POWER: i32 = 32;
    pub const GIVES_LIFE: i32 = 64;
    pub const GIVES: i32 = 112;
    pub const COIN: i32 = 128;
    /// Cells that can be used up. The bits from `NUMBER_BITS` on number their bit in a state.
    pub const CHANGES: i32 = 248;
    pub const NUMBER_BITS: i32 = 8;
}

/// The bits that say which cells around a cell ever stop anything: five columns from two to its
/// left, each of six rows from three above it.
pub mod around {
    pub const LEFT: i32 = 2;
    pub const COLUMNS: i32 = 5;
    pub const ABOVE: i32 = 3;
    pub const ROWS: i32 = 6;
    /// The top bit of each column.
    pub const TOPS: i32 = 0x0104_1041;
    /// The row below it has a brick, which may be gone, or a hidden block, which is no floor yet.
    pub const ON_BRICK: i32 = 1 << 30;
    pub const ON_HIDDEN: i32 = 1 << 31;
}

/// Where things are in a state. One bit for each cell that can change follows the header, and
/// the sprites, oldest first, follow those.
pub mod at {
    pub const STATUS: usize = 0;
    /// Ticks of the world, which stands still during a pause.
    pub const TICK: usize = 1;
    pub const PAUSE: usize = 2;
    pub const X: usize = 3;
    pub const Y: usize = 4;
    pub const VX: usize = 5;
    pub const VY: usize = 6;
    pub const HEIGHT: usize = 7;
    pub const JUMP: usize = 8;
    /// 1 or 0, like `WAS_GROUND`, `MAY_JUMP` and `DUCKING`.
    pub const GROUND: usize = 9;
    pub const FACING: usize = 10;
    /// 0 small, 1 large, 2 with fire.
    pub const SIZE: usize = 11;
    /// Ticks for which the player cannot be hurt.
    pub const SAFE: usize = 12;
    pub const HELD: usize = 13;
    pub const COINS: usize = 14;
    pub const LIVES: usize = 15;
    /// The player's last column inside the level, which is where a fall is booked.
    pub const COLUMN: usize = 16;
    /// The first and last column and row that were in view at the last survey.
    pub const VIEW: usize = 17;
    /// Ticks until the cannons fire.
    pub const FUSE: usize = 21;
    /// The flags of [`around`](super::around) under which a floor is in doubt.
    pub const DOUBT: usize = 22;
    pub const WAS_GROUND: usize = 23;
    pub const MAY_JUMP: usize = 24;
    pub const DUCKING: usize = 25;
    /// The range of the view's left edge within which no spawn enters or leaves it.
    pub const QUIET: usize = 26;
    pub const SPRITES: usize = 28;
    pub const USED: usize = 29;
}

pub mod status {
    pub const RUNNING: i32 = 0;
    pub const CLEARED: i32 = 1;
    pub const FELL: i32 = 2;
    pub const OUT_OF_TIME: i32 = 3;
    /// More sprites than the state has room for. It is an error, not a failure.
    pub const OVERFLOW: i32 = 4;
    /// Plus the kind of the sprite.
    pub const HIT: i32 = 5;
}

words! {
    /// The head of a stage.
    Rules, load_rules {
        columns: 0,
        rows: 1,
        /// Where the grid starts: column by column, each with an empty cell above and below.
        grid: 2,
        /// Where the kinds of sprite start.
        kinds: 3,
        /// Where the index starts that gives each column's first [`Spawn`]. The last spawn is
        /// a blank, far beyond the level.
        spawns: 4,
        /// Where the sprites start in a state, and how many fit.
        sprites: 5,
        capacity: 6,
        exit: 7,
        time_limit: 8,
        view_x: 9,
        view_y: 10,
        half_width: 11,
        height: 12,
        large_height: 13,
        walk: 14,
        run: 15,
        standstill: 16,
        drag_x: 17,
        drag_y: 18,
        gravity: 19,
        jump_speed: 20,
        jump_ticks: 21,
        bounce_ticks: 22,
        change_ticks: 23,
        safe_ticks: 24,
        cannon_period: 25,
        cannon_shy: 26,
        /// The kinds that blocks and the player give out.
        mushroom: 27,
        flower: 28,
        life: 29,
        fireball: 30,
        /// Where the [`around`] bits of each cell start, column by column.
        arounds: 31,
        has_coins: 32,
        /// The greatest reach and height of any kind of sprite.
        reach: 33,
        tallest: 34,
    }
}

words! {
    /// What all sprites of a kind share. `data/physics.toml` explains the fields.
    Kind, load_kind {
        motion: 0,
        role: 1,
        speed: 2,
        half_width: 3,
        height: 4,
        reach: 5,
        gravity: 6,
        drag_y: 7,
        hop: 8,
        pop: 9,
        turns_at_edges: 10,
        stompable: 11,
        /// -1 if a stomp removes it.
        stomped_into: 12,
        fireproof: 13,
        rise: 14,
        wait: 15,
        shy: 16,
    }
}

words! {
    /// A cell that gives out sprites: once as it comes into view, or over and over as a cannon.
    Spawn, load_spawn {
        kind: 0,
        column: 1,
        row: 2,
        cannon: 3,
    }
}

pub mod motion {
    pub const WALKER: i32 = 0;
    pub const FLIER: i32 = 1;
    pub const PLANT: i32 = 2;
}

pub mod role {
    pub const ENEMY: i32 = 0;
    pub const SHELL: i32 = 1;
    pub const GROW: i32 = 2;
    pub const FIRE: i32 = 3;
    pub const LIFE: i32 = 4;
    pub const SHOT: i32 = 5;
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn kind_of(stage: &[i32], rules: &Rules, kind: i32) -> Kind {
    load_kind(stage, index_of(rules.kinds + kind * Kind::WORDS as i32))
}

/// Where a cell is in the stage. Past the sides the edge column repeats; above and below is empty.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn cell_index(rules: &Rules, column: i32, row: i32) -> i32 {
    let column = column.max(0).min(rules.columns - 1);
    rules.grid + column * (rules.rows + 2) + (row + 1).max(0).min(rules.rows + 1)
}

/// A cell as it is now: a used block is plain solid, and a used brick or coin is gone.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn cell_at(stage: &[i32], rules: &Rules, state: &[i32], column: i32, row: i32) -> i32 {
    let mut bits = stage[cell_index(rules, column, row) as usize];
    if bits & cell::CHANGES != 0 {
        let number = bits >> cell::NUMBER_BITS;
        if (state[at::USED + (number >> 5) as usize] >> (number & 31)) & 1 != 0 {
            let is_block = bits & cell::GIVES != 0;
            bits = 0;
            if is_block {
                bits = cell::SOLID;
            }
        }
    }
    bits
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn use_up(state: &mut [i32], bits: i32) {
    let number = bits >> cell::NUMBER_BITS;
    state[at::USED + (number >> 5) as usize] |= 1i32 << (number & 31);
    state[at::DOUBT] |= around::ON_BRICK * bit(bits & cell::BRICK != 0);
}

/// A speed less the share `drag` of it. Its last four bits are rounded off in that share, so that
/// the product fits 32 bits; a falling speed therefore never quite dies away on a floor.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn dragged(speed: i32, drag: i32) -> i32 {
    speed - ((((speed + 8) >> 4) * drag + 2048) >> 12)
}

/// A number that is not negative, as an index. Going by `u32` spares the CPU an overflow check.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn index_of(number: i32) -> usize {
    let unsigned = number as u32;
    unsigned as usize
}

/// 1 for true, 0 for false.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn bit(condition: bool) -> i32 {
    let mut value = 0i32;
    if condition {
        value = 1;
    }
    value
}

/// The value itself. A kernel needs this to start a mutable variable from a named constant.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn variable(value: i32) -> i32 {
    value
}
