//! An intruder who follows a script, for CPU and GPU.
//!
//! A point runs along each leg at the script's pace, and waits if the intruder falls behind. The
//! intruder steers after it. So without errors it walks the line exactly, and noise makes it drift
//! and come back.

use super::reflex::layout::wit;
use crate::perturb::rules::{Dose, channel, jolt, pause};
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::random::{bell, draw};
use seta_core::words;
use seta_envs::patrol::sim::layout::{CELL, CELL_BITS, Head, at, status};
use seta_envs::patrol::sim::{begin, clear, post_guards, rest, step};

words! {
    /// The head of a script. Its legs follow.
    Brief, load_brief {
        x: 0,
        y: 1,
        start: 2,
        deadline: 3,
        legs: 4,
        /// The first leg of the escape, which waits for the task.
        turn: 5,
        /// In 4,096ths, how much of its drift the intruder makes good in a tick.
        pull: 6,
        /// For how many ticks one draw of noise lasts.
        gust: 7,
        /// Where the words of its reflex start in the script; 0 if it has none.
        reflex: 8,
    }
}

words! {
    Stride, load_stride {
        x: 0,
        y: 1,
        /// It is not begun before this tick.
        leave: 2,
        ticks: 3,
    }
}

/// The words that the intruder keeps in mind.
pub mod mind {
    pub const LEG: usize = 0;
    /// 1 once that leg is begun.
    pub const WALKING: usize = 1;
    /// How many ticks the running point is from the leg's end, and its move in each.
    pub const LEFT: usize = 2;
    pub const VX: usize = 3;
    pub const VY: usize = 4;
    /// The noise, and the tick at which it is drawn again.
    pub const JOLT_X: usize = 5;
    pub const JOLT_Y: usize = 6;
    pub const JOLT_UNTIL: usize = 7;
    /// Ticks of the script that are done, not counting waits.
    pub const EFFORT: usize = 8;
    /// For how many legs the pause has been drawn, and the tick at which the last of them begins.
    pub const TIMED: usize = 9;
    pub const BEGINS: usize = 10;
    /// The action.
    pub const MOVE_X: usize = 11;
    pub const MOVE_Y: usize = 12;
    /// Calls of the step function: fewer than ticks, since quiet ones are skipped.
    pub const STEPS: usize = 13;
    /// The least that [`LEFT`] has been on this leg, and the moves since then.
    pub const LEAST: usize = 14;
    pub const STALL: usize = 15;
    pub const WORDS: usize = 16;
}

/// Drift beyond this counts as this much, which keeps products in range.
const MAX_DRIFT: i32 = 1024 * CELL;

/// The luck of one of the episodes of a sortie.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn episode_key(sortie: u32, episode: i32) -> u32 {
    draw(sortie, episode, 255u32)
}

/// Readies an episode.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn set_out(
    world: &[i32],
    head: &Head,
    brief: &Brief,
    key: u32,
    state: &mut [i32],
    guards: &mut [i32],
    brain: &mut [i32],
) {
    begin(state, brief.x, brief.y, brief.start, brief.deadline);
    post_guards(world, head, guards, key);
    clear(brain);
}

/// Plays until the episode ends, or reaches the tick `until`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn advance(
    world: &[i32],
    head: &Head,
    script: &[i32],
    dose: &Dose,
    key: u32,
    state: &mut [i32],
    guards: &mut [i32],
    brain: &mut [i32],
    until: i32,
) {
    let brief = load_brief(script, 0usize);
    while state[at::STATUS] == status::RUNNING && state[at::TICK] < until {
        let leg = brain[mind::LEG];
        // A script ends with a spare leg, so this is there even when all are done.
        let stride = load_stride(script, Brief::WORDS + leg as usize * Stride::WORDS);
        let mut vx = 0i32;
        let mut vy = 0i32;
        // For how many ticks it means to stand still, and whether that counts as effort.
        let mut still = state[at::HELD];
        let mut toils = 1i32;
        if still == 0 && brain[mind::WALKING] == 0 {
            if leg == brief.legs || (leg == brief.turn && state[at::ESCAPING] == 0) {
                still = brief.deadline;
            } else {
                still = await_leg(script, &stride, dose, key, state[at::TICK], brain);
                toils = 0;
            }
        }
        if still > 0 {
            let most = still.min(until - state[at::TICK]) - 1;
            brain[mind::EFFORT] += toils * (rest(world, head, state, guards, key, most) + 1);
        } else {
            steer(&brief, &stride, dose, key, &*state, brain);
            vx = brain[mind::MOVE_X];
            vy = brain[mind::MOVE_Y];
        }
        brain[mind::STEPS] += 1;
        step(world, head, state, guards, key, vx, vy);
        if brain[mind::LEFT] == 0
            && brain[mind::WALKING] != 0
            && ((state[at::X] ^ stride.x) | (state[at::Y] ^ stride.y)) >> CELL_BITS == 0
        {
            brain[mind::WALKING] = 0;
            brain[mind::LEG] = leg + 1;
        }
    }
}

/// The ticks until a leg is begun, which is after its time and then a pause. At 0, it begins it.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn await_leg(
    script: &[i32],
    stride: &Stride,
    dose: &Dose,
    key: u32,
    tick: i32,
    brain: &mut [i32],
) -> i32 {
    if brain[mind::TIMED] == brain[mind::LEG] {
        let due = tick.max(stride.leave);
        brain[mind::BEGINS] = due + pause(dose, key, due);
        brain[mind::TIMED] += 1;
    }
    if tick == brain[mind::BEGINS] {
        // The brief starts with a place, as a leg does.
        let mut from = 0usize;
        if brain[mind::LEG] > 0 {
            from = Brief::WORDS + (brain[mind::LEG] - 1) as usize * Stride::WORDS;
        }
        brain[mind::WALKING] = 1;
        brain[mind::LEFT] = stride.ticks;
        brain[mind::LEAST] = stride.ticks;
        brain[mind::STALL] = 0;
        brain[mind::VX] = (stride.x - script[from]) / stride.ticks;
        brain[mind::VY] = (stride.y - script[from + 1]) / stride.ticks;
    }
    brain[mind::BEGINS] - tick
}

/// Sets the move for this tick, and takes the running point on.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn steer(brief: &Brief, stride: &Stride, dose: &Dose, key: u32, state: &[i32], brain: &mut [i32]) {
    let (tick, left) = (state[at::TICK], brain[mind::LEFT]);
    let (vx, vy) = (brain[mind::VX], brain[mind::VY]);
    let lag_x = (stride.x - left * vx - state[at::X]).clamp(-MAX_DRIFT, MAX_DRIFT);
    let lag_y = (stride.y - left * vy - state[at::Y]).clamp(-MAX_DRIFT, MAX_DRIFT);
    let mut on = 0i32;
    let lost_for = brain[mind::STALL] - 3 * brief.gust;
    if lost_for >= 0 {
        // It has drifted round a wall. It tries some other way for a while, and then its own again.
        brain[mind::MOVE_X] = bell(draw(key, tick - lost_for, channel::FREE)) << 8;
        brain[mind::MOVE_Y] = bell(draw(key, tick - lost_for, channel::FREE + 1)) << 8;
        if lost_for
            >= (brief.gust * (draw(key, tick - lost_for, channel::FREE + 2) & 7) as i32) >> 3
        {
            brain[mind::STALL] = 2 * brief.gust;
        }
    } else if left == 0 || state[at::BUMPS] > 1 {
        // If a wall is in the way, the point goes back until the intruder can reach it.
        on -= (state[at::BUMPS] > 1 && left < stride.ticks) as i32;
        brain[mind::MOVE_X] = lag_x;
        brain[mind::MOVE_Y] = lag_y;
    } else {
        if tick >= brain[mind::JOLT_UNTIL] {
            brain[mind::JOLT_X] = jolt(dose, key, tick);
            brain[mind::JOLT_Y] = jolt(dose, !key, tick);
            brain[mind::JOLT_UNTIL] = tick + brief.gust;
        }
        if state[at::BUMPS] == 0 && left > 1 {
            brain[mind::MOVE_X] = vx + (((lag_x >> 8) * brief.pull) >> 4) + brain[mind::JOLT_X];
            brain[mind::MOVE_Y] = vy + (((lag_y >> 8) * brief.pull) >> 4) + brain[mind::JOLT_Y];
        } else {
            brain[mind::MOVE_X] = vx + lag_x;
            brain[mind::MOVE_Y] = vy + lag_y;
        }
        let behind = (lag_x >> 8) * (vx >> 8) + (lag_y >> 8) * (vy >> 8);
        on += (behind <= (vx >> 8) * (vx >> 8) + (vy >> 8) * (vy >> 8)) as i32;
    }
    brain[mind::LEFT] = left - on;
    brain[mind::EFFORT] += on;
    brain[mind::STALL] += 1;
    if left - on < brain[mind::LEAST] {
        brain[mind::LEAST] = left - on;
        brain[mind::STALL] = 0;
    }
}

/// What an episode sends back.
pub const REPORT_WORDS: usize = 9;

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn report(head: &Head, state: &[i32], brain: &[i32], wits: &[i32], into: &mut [i32]) {
    into[0] = state[at::STATUS];
    into[1] = state[at::SEEN_BY];
    into[2] = state[at::TICK];
    into[3] = (state[at::Y] >> CELL_BITS) * head.width + (state[at::X] >> CELL_BITS);
    into[4] = brain[mind::LEG];
    into[5] = brain[mind::EFFORT];
    into[6] = brain[mind::STEPS];
    into[7] = wits[wit::LOST];
    into[8] = wits[wit::BACKED];
}
