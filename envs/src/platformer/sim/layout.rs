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
    pub const UP: i32 = 32;
    pub const DASH: i32 = 64;
    /// By bit. Every stage has the first [`BASIC`]; the others come with ladders and dashes.
    pub const NAMES: [&str; 7] = ["left", "right", "down", "speed", "jump", "up", "dash"];
    pub const BASIC: usize = 5;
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

/// The bits of a cell of a second grid, which only stages with such things have.
pub mod feature {
    /// One for each colour of a key or a door.
    pub const COLOURS: i32 = 31;
    pub const KEY: i32 = 1 << 5;
    pub const SPRING: i32 = 1 << 6;
    pub const HURTS: i32 = 1 << 7;
    pub const KILLS: i32 = 1 << 8;
    pub const EXIT: i32 = 1 << 9;
    /// What acts on a touch.
    pub const TOUCHES: i32 = KEY | SPRING | HURTS | KILLS | EXIT;
    pub const LADDER: i32 = 1 << 10;
    /// It is filled up to a line: a slope, a slab, a door, or the top of a ladder.
    pub const SURFACE: i32 = 1 << 11;
    /// Its surface stops only what comes down on it.
    pub const ONE_WAY: i32 = 1 << 12;
    /// Within a tick, a body with its feet here may meet a surface, a lift, or something to touch.
    pub const NEAR_SURFACE: i32 = 1 << 13;
    pub const NEAR_LIFT: i32 = 1 << 14;
    pub const NEAR_TOUCH: i32 = 1 << 15;
    /// The heights of a surface at the left and the right edge, in five bits each, from 0 to 16.
    pub const LEFT_BITS: i32 = 16;
    pub const RIGHT_BITS: i32 = 21;
    /// It is no floor, but that of a lift passes through it.
    pub const RAIL: i32 = 1 << 26;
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
    /// How far the player has got: its `x`, unless the stage has a field of progress.
    pub const PROGRESS: usize = 28;
    /// Hits that a small player can take and live.
    pub const SPARE_HITS: usize = 29;
    /// The player's [`Poise`](super::Poise).
    pub const POISE: usize = 30;
    pub const SPRITES: usize = 44;
    pub const USED: usize = 45;
}

pub mod status {
    pub const RUNNING: i32 = 0;
    pub const CLEARED: i32 = 1;
    pub const FELL: i32 = 2;
    pub const OUT_OF_TIME: i32 = 3;
    /// More sprites than the state has room for. It is an error, not a failure.
    pub const OVERFLOW: i32 = 4;
    pub const HAZARD: i32 = 5;
    pub const DEADLY: i32 = 6;
    /// Plus the kind of the sprite.
    pub const HIT: i32 = 7;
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
        /// The `x` of the finish line; out of reach where the exit is a place to touch.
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
        /// A jump rises by `launch` on its first tick and by `lift` on its second, and then by
        /// `fade` less on each. A stomp gives the lift `bounce`.
        launch: 20,
        lift: 21,
        bounce: 22,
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
        fade: 35,
        /// The speeds that a held direction settles at, after the drag.
        top_walk: 36,
        top_run: 37,
        /// What a tick without a direction takes off the speed, beside the drag.
        brake: 38,
        /// The upward speed of a shell or an item whose floor is hit from below.
        jolt: 39,
        /// The count of combinations of buttons.
        actions: 40,
        /// Where the [`Feel`] starts; 0 if the plain law of motion does.
        feel: 41,
        /// How far after a cell its [`feature`] bits are, and its progress without a key; else 0.
        /// The progress with each other set of keys follows, a grid each.
        features: 42,
        field: 43,
    }
}

words! {
    /// What a physics has beyond the plain law of motion. Shares are in 256ths.
    Feel, load_feel {
        /// 1 if the two habits of the plain law hold: a jump needs a tick of rest on the ground,
        /// and a landing leaves the falling speed to die away.
        quirks: 0,
        /// The speeds that a held direction pushes up to.
        most_walk: 1,
        most_run: 2,
        air_control: 3,
        most_fall: 4,
        variable: 5,
        /// The share of the upward speed that is left on letting go.
        cut: 6,
        coyote: 7,
        buffer: 8,
        air_jumps: 9,
        air_lift: 10,
        /// 0 without wall jumps.
        wall_lift: 11,
        wall_push: 12,
        wall_lock: 13,
        wall_slide: 14,
        /// 0 without a dash.
        dash_speed: 15,
        dash_ticks: 16,
        dash_rest: 17,
        climb: 18,
        spring: 19,
        /// Where the list of the lifts' [`Track`]s starts, and their count.
        lifts: 20,
        lift_count: 21,
    }
}

words! {
    /// What the player keeps under a [`Feel`].
    Poise, load_poise {
        /// Ticks since the start, which place the lifts.
        clock: 0,
        held: 1,
        facing: 2,
        /// Ticks left of coyote time, and for which a press of jump is remembered.
        grace: 3,
        buffered: 4,
        /// Jumps made in the air since it last stood, and [`DASHED`] if it has dashed there.
        spent: 5,
        /// 1 while a rise goes on whatever the button does.
        forced: 6,
        /// The side of a wall that it could jump from: -1, 0 or 1.
        wall: 7,
        /// Ticks for which a wall jump takes the steering away.
        lock: 8,
        /// Ticks left of a dash and the rest after it.
        dash: 9,
        /// The `x` of the middle of the ladder that it climbs, else 0.
        ladder: 10,
        /// Where the [`Track`] of the lift under it starts, else 0.
        ride: 11,
        keys: 12,
        /// Those of [`feature::TOUCHES`] that end or hurt, as of the last tick.
        touch: 13,
    }
}

pub const DASHED: i32 = 256;

words! {
    /// The way of a lift or an enemy. The `x` and `y` of each tick of its period follow: an
    /// enemy's feet, or the feet of a rider in the middle of a lift.
    Track, load_track {
        period: 0,
        half_width: 1,
    }
}

/// Where the place of a track at a tick is in the stage.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn place_on(stage: &[i32], track: i32, tick: i32) -> usize {
    let period = load_track(stage, index_of(track)).period;
    index_of(track + 2 * (tick % period)) + Track::WORDS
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

/// Only for a stage that has features.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn feature_at(stage: &[i32], rules: &Rules, column: i32, row: i32) -> i32 {
    stage[index_of(cell_index(rules, column, row) + rules.features)]
}

/// The features of the cell that holds a point; none in a stage without any.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn features_near(stage: &[i32], rules: &Rules, x: i32, y: i32) -> i32 {
    let mut bits = 0i32;
    if rules.features != 0 {
        bits = feature_at(stage, rules, x >> TILE_BITS, y >> TILE_BITS);
    }
    bits
}

/// The progress of a cell from which no way leads to the exit.
pub const ASTRAY: i32 = -(1 << 30);

/// Only for a stage that has a field of progress.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn progress_at(stage: &[i32], rules: &Rules, x: i32, y: i32, keys: i32) -> i32 {
    let grid = rules.field + keys * rules.columns * (rules.rows + 2);
    stage[index_of(cell_index(rules, x >> TILE_BITS, y >> TILE_BITS) + grid)]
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

/// A copy. A kernel needs this to start a mutable variable from a named constant, and to keep a
/// value that will change, since a `let` without `mut` there only gives it another name.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(unused_mut, clippy::let_and_return)]
pub fn variable(value: i32) -> i32 {
    let mut copy = value;
    copy
}
