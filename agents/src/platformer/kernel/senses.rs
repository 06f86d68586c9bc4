//! What a learned player's network is shown: the terrain around its cell, itself, and enemies.

use super::arcs::{ARCS, FAN};
use super::imagine::*;
use super::layout::*;
use crate::network::kernel::ONE;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_envs::platformer::sim::layout::*;

/// The window of walls: its columns and rows, and how many lie behind and above the player.
const COLUMNS: i32 = 9;
const BEHIND: i32 = 2;
const ROWS: i32 = 8;
const ABOVE: i32 = 5;
/// The columns whose floors it is shown, and how many of them lie behind.
const FLOORS: i32 = 16;
const FLOORS_BEHIND: i32 = 3;
/// Columns beyond the window in which it sees a wall at its own height.
const FAR: i32 = 6;

const AT_FLOORS: usize = (COLUMNS * ROWS) as usize;
const AT_FAR: usize = AT_FLOORS + 2 * FLOORS as usize;
const AT_EDGES: usize = AT_FAR + FAR as usize;
const AT_WAY: usize = AT_EDGES + 4;
/// The inputs that depend on the player's cell alone come first.
pub const TERRAIN: usize = AT_WAY + chart::WAY as usize;

const SELF: usize = 20;
/// The last of the inputs about itself: how soon it can jump.
pub const AT_READY: usize = TERRAIN + SELF - 1;
/// The nearest enemies.
const SLOTS: i32 = 4;
const PER_SLOT: usize = 9;
const AT_SLOTS: usize = TERRAIN + SELF;
/// What staying on the ground would bring, and two fans of arcs, come last.
pub const AT_STAY: usize = AT_SLOTS + SLOTS as usize * PER_SLOT;
pub const AT_FANS: usize = AT_STAY + ARCS;
pub const INPUTS: usize = AT_FANS + 2 * FAN;

/// Writes the first [`TERRAIN`] inputs for a cell of the chart. Blocks are as at the start.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn survey(
    stage: &[i32],
    rules: &Rules,
    known: &[i32],
    guide: &Guide,
    place: i32,
    values: &mut [i32],
) {
    let column = place / chart_rows(rules);
    let row = place % chart_rows(rules) - chart::SKY;
    for dx in 0..COLUMNS {
        for dy in 0..ROWS {
            let bits = stage[index_of(cell_index(rules, column + dx - BEHIND, row + dy - ABOVE))];
            let wall = bit(bits & cell::STOPS_SIDE != 0) + bit(bits & cell::STOPS_RISE != 0);
            values[index_of(dx * ROWS + dy)] = wall * (ONE >> 1);
        }
    }
    for dx in 0..FAR {
        let bits = stage[index_of(cell_index(rules, column + COLUMNS - BEHIND + dx, row))];
        values[AT_FAR + index_of(dx)] = ONE * bit(bits & cell::STOPS_SIDE != 0);
    }

    // Ahead: the floor that is left, the pit after it, and the floor after that.
    let mut part = 0i32;
    for index in 0..4usize {
        values[AT_EDGES + index] = 0;
    }
    for index in 0..FLOORS {
        let dx = index - FLOORS_BEHIND;
        let there = chart_place(rules, column + dx, row);
        let drop = chart_byte(known, guide, there, chart::DROP);
        let climb = chart_byte(known, guide, there, chart::CLIMB);
        let mut below = variable(-ONE);
        if drop >= 0 {
            below = ONE - drop.min(7) * (ONE >> 3);
        }
        values[AT_FLOORS + 2 * index_of(index)] = below;
        values[AT_FLOORS + 2 * index_of(index) + 1] = bit(climb > 0) * (7 - climb) * (ONE >> 2);
        if dx > 0 {
            let firm = drop == 0 || (part > 0 && (drop > 0 || climb > 0));
            part += bit(bit(firm) == part & 1);
            if part < 3 {
                values[AT_EDGES + index_of(part)] += ONE >> 2;
            }
        } else if dx < 0 {
            values[AT_EDGES + 3] = bit(drop == 0) * (values[AT_EDGES + 3] + (ONE >> 1));
        }
    }
    for index in 0..chart::WAY {
        values[AT_WAY + index_of(index)] = chart_byte(known, guide, place, index) * (ONE >> 2);
    }
}

/// Writes the inputs for the player and the enemies as they are imagined. It leaves [`AT_READY`],
/// and all from [`AT_STAY`] on, blank.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn sense(
    stage: &[i32],
    rules: &Rules,
    guide: &Guide,
    brain: &[i32],
    scratch: &[i32],
    dream: &Dream,
    values: &mut [i32],
) {
    let across = (dream.hero.body.x & (TILE - 1)) >> (TILE_BITS - 8);
    let speed = per_look(guide, dream.hero.vx);
    let held = held_for(brain[mind::PLAN]);
    let idle = brain[mind::CLOCK] - brain[mind::PROGRESSED];
    let own = &mut values[TERRAIN..INPUTS];
    own[0] = 2 * across - ONE;
    own[1] = (2 * across - ONE).abs() * 2 - ONE;
    own[2] = ((dream.hero.body.y & (TILE - 1)) >> (TILE_BITS - 9)) - ONE;
    own[3] = speed;
    own[4] = speed.clamp(-ONE / 2, ONE / 2) * 2;
    own[5] = (speed - ONE).max(0) * 2;
    own[6] = per_look(guide, dream.hero.vy) >> 1;
    own[7] = ONE * bit(dream.hero.vy > 0 && !dream.hero.ground);
    own[8] = ONE * bit(dream.hero.ground);
    own[9] = ONE * bit(dream.hero.may_jump);
    own[10] = 2 * ONE * dream.hero.jump / rules.launch.max(rules.lift).max(1);
    own[11] = ONE * bit(dream.hero.jump > 0);
    own[12] = ONE * bit(dream.hero.large);
    own[13] = dream.grounded.min(8) * (ONE >> 3);
    own[14] = ONE * bit(held & button::RIGHT != 0);
    own[15] = ONE * bit(held & button::LEFT != 0);
    own[16] = ONE * bit(held & button::SPEED != 0);
    own[17] = ONE * bit(held & button::JUMP != 0);
    own[18] = 2 * ONE * (idle % (RESOLVE * guide.second)) / (RESOLVE * guide.second);
    #[allow(clippy::needless_range_loop, reason = "kernels have no fill")]
    for index in SELF..INPUTS - TERRAIN {
        own[index] = 0;
    }

    for index in 0..scratch[ENEMIES] {
        let nearness = nearness_of(scratch, dream, index);
        if nearness > 0 {
            let mut rank = 0i32;
            for other in 0..scratch[ENEMIES] {
                rank += bit(nearness_of(scratch, dream, other) - bit(other > index) >= nearness);
            }
            // It has counted itself.
            if rank <= SLOTS {
                let from = AT_SLOTS + index_of(rank - 1) * PER_SLOT;
                let own = &mut values[from..from + PER_SLOT];
                show(stage, rules, guide, scratch, dream, index, own);
            }
        }
    }
}

/// From [`ONE`] for an enemy on the player down to 0 for one that is too far off, or stomped.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn nearness_of(scratch: &[i32], dream: &Dream, index: i32) -> i32 {
    let enemy = enemy_of(scratch, index);
    let dx = enemy.x - dream.hero.body.x;
    let far = dx.max(dx * -2i32) + ((enemy.y - dream.hero.body.y).abs() >> 1);
    (ONE - (far >> (TILE_BITS - 8)) / 12).max(0) * (1 - ((dream.stomped >> index) & 1))
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn show(
    stage: &[i32],
    rules: &Rules,
    guide: &Guide,
    scratch: &[i32],
    dream: &Dream,
    index: i32,
    own: &mut [i32],
) {
    let enemy = enemy_of(scratch, index);
    let kind = kind_of(stage, rules, enemy.kind);
    let planted = bit(kind.motion == motion::PLANT);
    let vx = enemy.facing * kind.speed * (1 - planted);
    // A shot that is not fired yet is shown as far behind its cannon as it would have to be.
    let early = (arrival_of(scratch, index) - dream.time).max(0);
    let dx = (enemy.x - vx * early - dream.hero.body.x) >> (TILE_BITS - 8);
    let dy = (enemy.y - dream.hero.body.y) >> (TILE_BITS - 8);
    own[0] = nearness_of(scratch, dream, index) * 2;
    own[1] = (dx / 3).clamp(-4 * ONE, 4 * ONE);
    own[2] = (dy / 2).clamp(-3 * ONE, 3 * ONE);
    own[3] = dx.clamp(-2 * ONE, 2 * ONE) / 2;
    own[4] = per_look(guide, vx) * 2;
    own[5] = per_look(guide, enemy.vy) * (1 + 4 * planted);
    own[6] = ONE * (1 - kind.stompable);
    own[7] = (kind.height >> (TILE_BITS - 8)).min(4 * ONE) + ONE * bit(kind.hop != 0);
    own[8] = planted * (ONE + 2 * ONE * enemy.timer.clamp(0, kind.wait) / kind.wait.max(1));
}

/// A speed in tiles a look, as an input.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn per_look(guide: &Guide, speed: i32) -> i32 {
    ((speed >> (TILE_BITS - 8)) * guide.look).clamp(-8 * ONE, 8 * ONE)
}
