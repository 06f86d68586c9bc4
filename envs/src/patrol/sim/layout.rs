//! The words of a world (a site under a patrol, which never changes) and of a state.

#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::words;

/// Lengths are in 65,536ths of a cell. A tick is the time that the intruder needs for one cell.
pub const CELL_BITS: i32 = 16;
pub const CELL: i32 = 1 << CELL_BITS;
/// Chances are in 65,536ths.
pub const CERTAIN: i32 = 1 << 16;
/// The delay of a terrain that cannot be passed; also no watcher, and no slot.
pub const NONE: i32 = -1;

/// A cell's word holds its terrain, a mark for a target or an exit, and the number of its first
/// glance. Its glances end where those of the next cell start.
pub const TERRAIN: i32 = 63;
pub const MARKED: i32 = 64;
pub const GLANCE_BITS: u32 = 7;
/// A glance is two words: a watcher above the first pose that sees the cell, and a count of poses.
pub const POSE_BITS: i32 = 21;
pub const POSE: i32 = (1 << POSE_BITS) - 1;

words! {
    /// The first words of a world: its size, and where each table starts.
    Head, load_head {
        width: 0,
        height: 1,
        /// Two words each: the delay in ticks, and how many cells one delay pays for.
        terrains: 2,
        /// Three words each: the cell, the ticks of the task, and whether to escape.
        targets: 3,
        /// A cell each. They start where the targets end, and end where the watchers start.
        exits: 4,
        watchers: 5,
        watcher_count: 6,
        cells: 7,
        glances: 8,
        /// A word for each terrain: 1 if it stops sight.
        veils: 9,
        rumours: 10,
        rumour_count: 11,
    }
}

words! {
    /// What an intruder knows beforehand of a guard who leaves things to chance.
    Rumour, load_rumour {
        watcher: 0,
        /// Of its round, with the mean wait at each stop.
        period: 1,
        /// 1 if it draws waits or turns, so that a sighting goes stale.
        wanders: 2,
        /// The square of the distance in cells from which it is noticed.
        reach: 3,
        /// Where the looks of its poses start in the world.
        looks: 4,
    }
}

words! {
    /// Where such a guard is in some pose, and the part of its round in which it looks like that.
    Look, load_look {
        column: 0,
        row: 1,
        direction: 2,
        moment: 3,
        ticks: 4,
    }
}

words! {
    Schedule, load_schedule {
        period: 0,
        offset: 1,
        /// Where a guard who wanders has its words among those of the guards, or [`NONE`].
        slot: 2,
        random_start: 3,
        /// What makes its luck its own.
        salt: 4,
        detection: 5,
        /// Where its legs start in the world.
        legs: 6,
    }
}

words! {
    /// The way of a guard who wanders from one stop to another. The pose after its last is the
    /// guard standing there.
    Leg, load_leg {
        first: 0,
        ticks: 1,
        /// The longest extra wait at its end.
        hold: 2,
        /// The leg that goes on, and the one that turns back.
        next: 3,
        turn: 4,
        turn_chance: 5,
    }
}

/// The words of the intruder.
pub mod at {
    pub const STATUS: usize = 0;
    pub const TICK: usize = 1;
    pub const X: usize = 2;
    pub const Y: usize = 3;
    /// Ticks left at a fence or door.
    pub const HELD: usize = 4;
    /// The column and row where it last had to wait for one.
    pub const PAID_X: usize = 5;
    pub const PAID_Y: usize = 6;
    /// Ticks spent at a target so far.
    pub const WORK: usize = 7;
    /// 1 once the task is done, and only the escape is left.
    pub const ESCAPING: usize = 8;
    /// For how many ticks in a row it has run into a wall.
    pub const BUMPS: usize = 9;
    pub const SEEN_BY: usize = 10;
    /// The tick at which it is out of time.
    pub const DEADLINE: usize = 11;
    pub const WORDS: usize = 12;
}

/// The words of a guard who wanders. They are brought up to date only when it matters.
pub mod guard {
    pub const LEG: usize = 0;
    /// The ticks at which that leg starts, and at which the next one does.
    pub const BEGAN: usize = 1;
    pub const UNTIL: usize = 2;
    pub const WORDS: usize = 3;
}

pub mod status {
    pub const RUNNING: i32 = 0;
    pub const SUCCESS: i32 = 1;
    pub const SEEN: i32 = 2;
    pub const OUT_OF_TIME: i32 = 3;
}
