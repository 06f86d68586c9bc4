//! An intruder who follows a script, for CPU and GPU.
//!
//! A point runs along each leg at the script's pace, and waits if the intruder falls behind. The
//! intruder steers after it. So without errors it walks the line exactly, and noise makes it drift
//! and come back.

use crate::perturb::rules::{Dose, jolt, pauses};
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::random::draw;
use seta_core::words;
use seta_envs::patrol::sim::layout::{CELL, CELL_BITS, Head, at, status};
use seta_envs::patrol::sim::{begin, clear, post_guards, step};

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
    pub const WORDS: usize = 9;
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
#[allow(clippy::too_many_arguments)]
pub fn set_out(
    world: &[i32],
    head: &Head,
    brief: &Brief,
    key: u32,
    state: &mut [i32],
    guards: &mut [i32],
    brain: &mut [i32],
    queue: &mut [i32],
) {
    begin(state, brief.x, brief.y, brief.start, brief.deadline);
    post_guards(world, head, guards, key);
    clear(brain);
    clear(queue);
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
    queue: &mut [i32],
    until: i32,
) {
    let brief = load_brief(script, 0usize);
    while state[at::STATUS] == status::RUNNING && state[at::TICK] < until {
        let (tick, leg) = (state[at::TICK], brain[mind::LEG]);
        // A script ends with a spare leg, so this is there even when all are done.
        let stride = load_stride(script, Brief::WORDS + leg as usize * Stride::WORDS);
        let mut vx = 0i32;
        let mut vy = 0i32;
        if state[at::HELD] > 0 {
            brain[mind::EFFORT] += 1;
        } else {
            if brain[mind::WALKING] == 0 {
                if leg == brief.turn && state[at::ESCAPING] == 0 {
                    brain[mind::EFFORT] += 1;
                } else if tick >= stride.leave
                    && leg < brief.legs
                    && !pauses(dose, queue, key, tick, leg + 1)
                {
                    start_leg(script, &stride, brain);
                }
            }
            if brain[mind::WALKING] != 0 {
                let left = brain[mind::LEFT];
                let lag_x =
                    (stride.x - left * brain[mind::VX] - state[at::X]).clamp(-MAX_DRIFT, MAX_DRIFT);
                let lag_y =
                    (stride.y - left * brain[mind::VY] - state[at::Y]).clamp(-MAX_DRIFT, MAX_DRIFT);
                if left == 0 || state[at::BUMPS] > 1 {
                    // If a wall is in the way, the point goes back until the intruder can reach it.
                    if state[at::BUMPS] > 1 && left < stride.ticks {
                        brain[mind::LEFT] = left + 1;
                        brain[mind::EFFORT] -= 1;
                    }
                    vx = lag_x;
                    vy = lag_y;
                } else {
                    if tick >= brain[mind::JOLT_UNTIL] {
                        brain[mind::JOLT_X] = jolt(dose, key, tick);
                        brain[mind::JOLT_Y] = jolt(dose, !key, tick);
                        brain[mind::JOLT_UNTIL] = tick + brief.gust;
                    }
                    vx = brain[mind::VX] + lag_x;
                    vy = brain[mind::VY] + lag_y;
                    if state[at::BUMPS] == 0 && left > 1 {
                        vx = brain[mind::VX]
                            + (((lag_x >> 8) * brief.pull) >> 4)
                            + brain[mind::JOLT_X];
                        vy = brain[mind::VY]
                            + (((lag_y >> 8) * brief.pull) >> 4)
                            + brain[mind::JOLT_Y];
                    }
                    let (along_x, along_y) = (brain[mind::VX] >> 8, brain[mind::VY] >> 8);
                    let behind = (lag_x >> 8) * along_x + (lag_y >> 8) * along_y;
                    let keeps_up = (behind <= along_x * along_x + along_y * along_y) as i32;
                    brain[mind::LEFT] = left - keeps_up;
                    brain[mind::EFFORT] += keeps_up;
                }
            }
        }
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

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn start_leg(script: &[i32], stride: &Stride, brain: &mut [i32]) {
    // The brief starts with a place, as a leg does.
    let mut from = 0usize;
    if brain[mind::LEG] > 0 {
        from = Brief::WORDS + (brain[mind::LEG] - 1) as usize * Stride::WORDS;
    }
    brain[mind::WALKING] = 1;
    brain[mind::LEFT] = stride.ticks;
    brain[mind::VX] = (stride.x - script[from]) / stride.ticks;
    brain[mind::VY] = (stride.y - script[from + 1]) / stride.ticks;
}

/// What an episode sends back.
pub const REPORT_WORDS: usize = 6;

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn report(head: &Head, state: &[i32], brain: &[i32], into: &mut [i32]) {
    into[0] = state[at::STATUS];
    into[1] = state[at::SEEN_BY];
    into[2] = state[at::TICK];
    into[3] = (state[at::Y] >> CELL_BITS) * head.width + (state[at::X] >> CELL_BITS);
    into[4] = brain[mind::LEG];
    into[5] = brain[mind::EFFORT];
}
