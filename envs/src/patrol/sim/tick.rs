//! One tick of the intruder. It crosses at most one border between columns and one between rows,
//! one after the other, and is looked for in every cell that it touches. So it can skip neither a
//! wall nor a cone.

use super::layout::*;
use super::watch::{look, quiet};
#[cfg(feature = "gpu")]
use cubecl::prelude::*;

/// Puts the intruder at a place, at a tick. [`post_guards`](super::post_guards) does the rest.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn begin(state: &mut [i32], x: i32, y: i32, tick: i32, deadline: i32) {
    clear(state);
    state[at::X] = x;
    state[at::Y] = y;
    state[at::TICK] = tick;
    state[at::DEADLINE] = deadline;
    state[at::SEEN_BY] = NONE;
}

/// Kernels have no `fill`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::needless_range_loop)]
pub fn clear(words: &mut [i32]) {
    for word in 0..words.len() {
        words[word] = 0;
    }
}

/// Moves by `vx` and `vy`, each cut to one cell and both together to a length of one cell.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn step(
    world: &[i32],
    head: &Head,
    state: &mut [i32],
    guards: &mut [i32],
    key: u32,
    vx: i32,
    vy: i32,
) {
    let (tick, pass) = (state[at::TICK], state[at::ESCAPING]);
    let start = (state[at::Y] >> CELL_BITS) * head.width + (state[at::X] >> CELL_BITS);
    let mut between = start;
    if state[at::HELD] > 0 {
        state[at::HELD] -= 1;
    } else if vx != 0 || vy != 0 {
        between = walk(world, head, state, vx, vy);
    }
    let end = (state[at::Y] >> CELL_BITS) * head.width + (state[at::X] >> CELL_BITS);

    let mut seen_by = look(world, head, guards, key, tick, pass, start, NONE);
    if end != start {
        state[at::WORK] = 0;
        seen_by = look(world, head, guards, key, tick, pass, end, seen_by);
        if between != start && between != end {
            seen_by = look(world, head, guards, key, tick, pass, between, seen_by);
        }
    }
    state[at::TICK] = tick + 1;
    if seen_by != NONE {
        state[at::STATUS] = status::SEEN;
        state[at::SEEN_BY] = seen_by;
    } else {
        if world[(head.cells + end) as usize] & MARKED != 0 {
            arrive(world, head, state, end);
        }
        if state[at::STATUS] == status::RUNNING && tick + 1 >= state[at::DEADLINE] {
            state[at::STATUS] = status::OUT_OF_TIME;
        }
    }
}

/// Skips up to `most` ticks of standing still in which nothing but the clocks can change, and
/// returns how many. While the intruder is held, `most` must be less than is left of that.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn rest(
    world: &[i32],
    head: &Head,
    state: &mut [i32],
    guards: &mut [i32],
    key: u32,
    most: i32,
) -> i32 {
    let tick = state[at::TICK];
    let cell = (state[at::Y] >> CELL_BITS) * head.width + (state[at::X] >> CELL_BITS);
    let mut ticks = most.min(state[at::DEADLINE] - tick - 1);
    if ticks > 0 {
        ticks = quiet(
            world,
            head,
            guards,
            key,
            tick,
            state[at::ESCAPING],
            cell,
            ticks,
        );
        if world[(head.cells + cell) as usize] & MARKED != 0 {
            let mut target = head.targets as usize;
            while target < head.exits as usize {
                if world[target] == cell && world[target + 1] >= state[at::WORK] {
                    ticks = ticks.min(world[target + 1] - state[at::WORK]);
                }
                target += 3;
            }
            state[at::WORK] += ticks;
        }
        state[at::TICK] = tick + ticks;
        state[at::HELD] = (state[at::HELD] - ticks).max(0);
    }
    ticks
}

/// Slides along walls, and stops in a fence or door. Returns the cell after the first border.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn walk(world: &[i32], head: &Head, state: &mut [i32], vx: i32, vy: i32) -> i32 {
    let (wx, wy) = (vx.clamp(-CELL, CELL), vy.clamp(-CELL, CELL));
    let scale = shortening(wx, wy);
    let (x, y) = (state[at::X], state[at::Y]);
    let mut to_x = (x + ((wx * scale) >> 14)).clamp(0, (head.width << CELL_BITS) - 1);
    let mut to_y = (y + ((wy * scale) >> 14)).clamp(0, (head.height << CELL_BITS) - 1);
    let (column, row) = (x >> CELL_BITS, y >> CELL_BITS);
    let across = (to_x >> CELL_BITS) - column;
    let down = ((to_y >> CELL_BITS) - row) * head.width;

    let start = row * head.width + column;
    let sideways_first = to_border(x, wx) * (wy.abs() >> 2) <= to_border(y, wy) * (wx.abs() >> 2);
    let mut first = down;
    if sideways_first {
        first = across;
    }
    let mut between = start + first;
    let mut bumps = 0i32;
    // Open ground, the usual case, has terrain 0.
    let terrains = world[(head.cells + between) as usize]
        | world[(head.cells + start + across + down) as usize];
    if terrains & TERRAIN != 0 {
        // Grazing a corner costs nothing: the intruder goes round its open side.
        if world[terrain_at(world, head, between)] == NONE {
            first = across + down - first;
        }
        between = cross(world, head, state, start, first);
        let mut end = between;
        if state[at::HELD] == 0 {
            end = cross(world, head, state, between, across + down - first);
            if end != start + across + down && state[at::HELD] == 0 {
                bumps = state[at::BUMPS] + 1;
            }
        }
        let (left, top) = (
            (end % head.width) << CELL_BITS,
            (end / head.width) << CELL_BITS,
        );
        to_x = to_x.clamp(left, left + CELL - 1);
        to_y = to_y.clamp(top, top + CELL - 1);
    }
    state[at::X] = to_x;
    state[at::Y] = to_y;
    state[at::BUMPS] = bumps;
    between
}

/// In 16,384ths, what shortens a move to one cell. One step of Newton's method for 1 / √s lands
/// at most 0.3% under it, and needs no division.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn shortening(x: i32, y: i32) -> i32 {
    let square = (((x >> 2) * (x >> 2) + (y >> 2) * (y >> 2)) >> 14).max(16384);
    let guess = 16384 - (((square - 16384) * 5) >> 4);
    (guess * (49152 - ((((guess * guess) >> 14) * square) >> 14))) >> 15
}

/// The way to the next border in the direction of `speed`, in 16,384ths of a cell.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn to_border(place: i32, speed: i32) -> i32 {
    ((place ^ !(speed >> 31)) & (CELL - 1)) >> 2
}

/// Tries to go from a cell to the one `by` cells on, and returns the cell that it ends in. A
/// fence or door holds it on the way in, and again if it goes along inside rather than through.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn cross(world: &[i32], head: &Head, state: &mut [i32], from: i32, by: i32) -> i32 {
    let terrain = terrain_at(world, head, from + by);
    let mut end = from + by;
    if world[terrain] == NONE {
        end = from;
    } else if world[terrain] > 0 && by != 0 {
        let (column, row) = (end % head.width, end / head.width);
        let along = (column - state[at::PAID_X])
            .abs()
            .max((row - state[at::PAID_Y]).abs());
        if terrain != terrain_at(world, head, from) || along > world[terrain + 1] {
            state[at::HELD] = world[terrain];
            state[at::PAID_X] = column;
            state[at::PAID_Y] = row;
        }
    }
    end
}

/// Where the words of a cell's terrain are.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn terrain_at(world: &[i32], head: &Head, cell: i32) -> usize {
    (head.terrains + 2 * (world[(head.cells + cell) as usize] & TERRAIN)) as usize
}

/// Books a tick in a cell with a target or an exit.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn arrive(world: &[i32], head: &Head, state: &mut [i32], cell: i32) {
    state[at::WORK] += 1;
    let mut target = head.targets as usize;
    while target < head.exits as usize {
        if world[target] == cell && state[at::WORK] > world[target + 1] {
            if world[target + 2] == 0 {
                state[at::STATUS] = status::SUCCESS;
            } else {
                state[at::ESCAPING] = 1;
            }
        }
        target += 3;
    }
    for exit in head.exits..head.watchers {
        if world[exit as usize] == cell && state[at::ESCAPING] == 1 {
            state[at::STATUS] = status::SUCCESS;
        }
    }
}
