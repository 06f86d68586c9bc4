//! The words of a guide (what a player knows of a level) and of a mind (what it keeps in an episode).

#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::words;
use seta_envs::platformer::sim::layout::*;

/// Costs are in sixteenths of a tick.
pub const TICK: i32 = 16;
/// The cost of a place from which the planner knows no way on. Such costs are not added up.
pub const HOPELESS: i32 = 1 << 27;
/// Speeds in the table, from running left to running right.
pub const SPEEDS: i32 = 9;

words! {
    /// The head of a guide.
    Guide, load_guide {
        /// 1 for a player that plays the route open-loop, and has no table.
        scripted: 0,
        /// Where the route starts: for each tick the player's x and y, and its next buttons.
        route: 1,
        route_ticks: 2,
        /// 1 if the planner sticks to the route for as long as it finds itself exactly on it.
        by_heart: 3,
        /// Where the moves start: those for the ground, then those for the air.
        moves: 4,
        ground_moves: 5,
        air_moves: 6,
        /// Where the index starts that gives the first node of each half column and row, or -1.
        sites: 7,
        /// Where the nodes start. See [`record`].
        nodes: 8,
        /// The speed between two nodes of a site.
        speed_step: 9,
        /// The speed above which the planner feels hurried.
        pace: 10,
        /// Ticks between two looks.
        look: 11,
        /// Ticks in a second.
        second: 12,
        /// The deviation that it expects of its timing, in sixteenths of a tick.
        slack: 13,
        /// Ticks for which it watches out for enemies after a move.
        tail: 14,
        /// The cost of a failure.
        death: 15,
        /// The deviation of its guess of a speed, in 1,024ths of that speed for each tick of age.
        blur: 16,
        /// Where a learned player's [`chart`] starts, and its network, which comes last; else 0.
        chart: 17,
        net: 18,
        /// Where the list starts that gives, for each set of keys, the first node of its layer.
        layers: 19,
        /// Ticks without progress that it bears calmly, and those after which it gives up. Both
        /// allow for waiting for a lift.
        calm: 20,
        patience: 21,
        /// The ticks of its speed that it needs to stop in, in sixteenths.
        stopping: 22,
    }
}

pub const ROUTE_WORDS: i32 = 3;

/// Where things are in a node.
pub mod record {
    /// The cost to the exit, and the same for a player that does not jump at once.
    pub const COST: usize = 0;
    pub const COST_STAYING: usize = 1;
    /// A tick at which the route is here, or -1.
    pub const ROUTE_TICK: usize = 2;
    /// One [`entry`](super::entry) for each move and one for the route, cheapest first.
    pub const ENTRIES: usize = 3;
}

/// An entry of a node: by how much a move costs more than the node's cheapest, above these bits.
pub mod entry {
    pub const COST_BITS: i32 = 9;
    pub const MOST: i32 = 1 << 21;
    /// The cost leaves out some risk: the move is not the cheapest even so, or a lift is near.
    pub const ROUGH: i32 = 256;
    /// The move stays on the ground, even when mistimed.
    pub const PLAIN: i32 = 128;
    pub const MOVE: i32 = 127;
    /// In place of a move: follow the route from the node's tick. As a plan: plus that tick.
    pub const ROUTE: i32 = 127;
}

words! {
    /// Buttons over time: `first` until `switch`, then `second`, with jump from `press` until
    /// `release`.
    Move, load_move {
        first: 0,
        switch: 1,
        second: 2,
        press: 3,
        release: 4,
        /// The tick from which it follows the route instead, or -1.
        route: 5,
        /// The tick at which it presses jump `again`, or the one of its `dash`, if not 0.
        again: 6,
        dash: 7,
        /// It lasts at least this many ticks, so that a slow player gets to another node.
        least: 8,
    }
}

/// Where things are in a mind. The ring of intended buttons, by tick, follows the header; the
/// queue of the errors follows that.
pub mod mind {
    /// Ticks since the start, pauses included.
    pub const CLOCK: usize = 0;
    /// Real and imagined steps since the count was last taken.
    pub const STEPS: usize = 1;
    /// The buttons that the world got last.
    pub const HELD: usize = 2;
    /// The move or action under way and the tick at which it began; for a script, the next line.
    pub const PLAN: usize = 3;
    pub const BEGAN: usize = 4;
    /// The lowest cost to the exit so far, and the tick at which it was reached.
    pub const NEAREST: usize = 5;
    pub const PROGRESSED: usize = 6;
    /// Ticks that it has seen itself on the ground in a row.
    pub const GROUNDED: usize = 7;
    /// The length of the ring, less one.
    pub const MASK: usize = 8;
    /// The chart's cost from where a learned player last stood; for the planner, its progress when
    /// it was nearest.
    pub const TO_GO: usize = 9;
    /// The first tick at which it expects the jump button to do anything.
    pub const READY: usize = 10;
    pub const INTENTS: usize = 11;
}

/// A learned player's actions: stand, walk or run right, walk or run left; then each with jump.
pub const ACTIONS: i32 = 10;
/// Seconds without progress that count as a failure in practice. The network is shown how many
/// are gone, and so grows bolder.
pub const RESOLVE: i32 = 5;

/// What a learned player knows of each cell: some words, and then signed bytes.
pub mod chart {
    /// Rows above the level that it covers. It covers one below, too.
    pub const SKY: i32 = 5;
    pub const WORDS: usize = 8;
    /// The cost to the exit from the floor below; `HOPELESS` if there is none. A tile walked
    /// costs `STRIDE`.
    pub const TO_GO: usize = 0;
    pub const STRIDE: i32 = 4;
    /// A bit for each cell of its row, from `WEST` columns to its left on.
    pub const WALLS: usize = 1;
    pub const FLOORS: usize = 2;
    pub const ROOFS: usize = 3;
    pub const WEST: i32 = 12;
    pub const BYTES: usize = 4;
    /// The count of bytes that hold offsets along the rough way to the exit.
    pub const WAY: i32 = 14;
    /// The bytes for the rows down to a floor (-1 over a pit), and up to one (0 if none is near).
    pub const DROP: i32 = 14;
    pub const CLIMB: i32 = 15;
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn chart_rows(rules: &Rules) -> i32 {
    chart::SKY + rules.rows + 1
}

/// The number of the chart's cell that is nearest to this one.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn chart_place(rules: &Rules, column: i32, row: i32) -> i32 {
    column.max(0).min(rules.columns - 1) * chart_rows(rules)
        + (row.min(rules.rows) + chart::SKY).max(0)
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn chart_at(guide: &Guide, place: i32) -> usize {
    index_of(guide.chart + place * chart::WORDS as i32)
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn chart_byte(known: &[i32], guide: &Guide, place: i32, byte: i32) -> i32 {
    let word = known[chart_at(guide, place) + chart::BYTES + index_of(byte >> 2)];
    (word << (24 - 8 * (byte & 3))) >> 24
}

/// The buttons of one of the [`ACTIONS`].
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn held_for(action: i32) -> i32 {
    let jumps = bit(action >= ACTIONS / 2);
    let gait = action - jumps * (ACTIONS / 2);
    button::RIGHT * bit(gait == 1 || gait == 2)
        + button::LEFT * bit(gait > 2)
        + button::SPEED * bit(gait == 2 || gait == 4)
        + button::JUMP * jumps
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn intent(brain: &[i32], tick: i32) -> usize {
    mind::INTENTS + (tick & brain[mind::MASK]) as usize
}

/// Where the route's record of a tick is; the last one stands for all later ticks.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn route_at(guide: &Guide, tick: i32) -> usize {
    (guide.route + ROUTE_WORDS * tick.min(guide.route_ticks - 1)) as usize
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn node_at(guide: &Guide, node: i32) -> usize {
    (guide.nodes + node * (guide.ground_moves + 1 + record::ENTRIES as i32)) as usize
}

/// Where a site is in the index. Sites are half a tile apart, and row -1 is on top of the level.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn site_index(rules: &Rules, x: i32, y: i32) -> i32 {
    let half_column = ((x + (TILE >> 2)) >> (TILE_BITS - 1)).min(2 * rules.columns);
    half_column * (rules.rows + 1) + ((y >> TILE_BITS) + 1).max(0).min(rules.rows)
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn move_of(known: &[i32], guide: &Guide, plan: i32) -> Move {
    let number = plan * bit(plan < entry::ROUTE);
    let mut pattern = load_move(known, guide.moves as usize + number as usize * Move::WORDS);
    if plan >= entry::ROUTE {
        pattern.route = plan - entry::ROUTE;
    }
    pattern
}

/// The buttons of a move, `phase` ticks after it began.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn buttons(known: &[i32], guide: &Guide, pattern: &Move, phase: i32, feeling: bool) -> i32 {
    let mut held = pattern.second;
    if phase < pattern.switch {
        held = pattern.first;
    }
    if phase >= pattern.press && phase < pattern.release {
        held |= button::JUMP;
    }
    if feeling {
        held |= button::JUMP
            * bit(pattern.again > 0
                && phase >= pattern.again
                && phase < pattern.again + guide.second / 2);
        held |= button::DASH
            * bit(pattern.dash > 0 && phase >= pattern.dash && phase < pattern.dash + guide.look);
    }
    if pattern.route >= 0 {
        held = known[route_at(guide, pattern.route + phase) + 2];
    }
    held
}
