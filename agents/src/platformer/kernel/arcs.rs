//! A learned player's eye for jumps: roughly where each way of steering would bring it down.
//!
//! The arcs of one fan share their height, so a row of the level is one word of bits for them all,
//! and the loops over them compile to vector instructions. An arc ends at the first ceiling, and
//! enemies are taken to go straight on.

use super::imagine::*;
use super::layout::*;
use crate::network::kernel::ONE;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_envs::platformer::sim::layout::*;

/// The arcs of a fan, and the inputs that each gives.
const ARCS: usize = 8;
pub const FAN: usize = 3 * ARCS;
/// The words that a fan works in, [`ARCS`] of each: what steers it, place, speed, whether it still
/// flies, the row and the floor that it ended at, and how near it came to an enemy.
const PUSH: usize = 0;
const X: usize = ARCS;
const VX: usize = 2 * ARCS;
const FLYING: usize = 3 * ARCS;
const ROW: usize = 4 * ARCS;
const FLOOR: usize = 5 * ARCS;
const DANGER: usize = 6 * ARCS;
pub const WORK: usize = 7 * ARCS;

/// It follows an arc for this many looks at most.
const LOOKS: i32 = 9;
/// A landing is firm if there is floor this far to either side, and room to slide on.
const MARGIN: i32 = 10 * PX;

/// Writes the [`FAN`] inputs for jumping as soon and as high as it can or, if not `eager`, for
/// waiting one look on the ground and letting go of the button in the air.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn fan(
    stage: &[i32],
    rules: &Rules,
    known: &[i32],
    guide: &Guide,
    scratch: &[i32],
    dream: &Dream,
    eager: bool,
    to_go: i32,
    work: &mut [i32],
    inputs: &mut [i32],
) {
    let column = (dream.hero.body.x >> TILE_BITS).min(rules.columns - 1);
    let origin = (column - chart::WEST) * TILE;
    let mut y = dream.hero.body.y;
    for arc in 0..ARCS {
        work[PUSH + arc] = steering(rules, arc as i32);
        work[X + arc] = dream.hero.body.x - origin;
        work[VX + arc] = dream.hero.vx;
        work[FLYING + arc] = 1;
        work[ROW + arc] = y >> TILE_BITS;
        work[FLOOR + arc] = 0;
        work[DANGER + arc] = 0;
    }

    let grounded = dream.hero.ground;
    let mut take_off = guide.look * bit(grounded);
    if eager {
        take_off = bit(grounded && !dream.hero.may_jump);
    }
    let mut lift = dream.hero.jump * bit(eager && !grounded);
    let mut vy = dream.hero.vy * bit(!grounded);
    let mut tick = 0i32;
    let mut flying = 1i32;
    while flying != 0 && tick < LOOKS * guide.look && y < rules.rows * TILE {
        if grounded && tick == take_off {
            lift = rules.jump_ticks;
            vy = -lift * rules.jump_speed;
        } else if lift > 0 {
            vy = -lift * rules.jump_speed;
            lift -= 1;
        }
        let (feet, head) = (y >> TILE_BITS, (y - dream.hero.body.height) >> TILE_BITS);
        y += vy.clamp(-TILE, TILE);
        let new_head = (y - dream.hero.body.height) >> TILE_BITS;
        let walls = row_bits(rules, known, guide, column, feet, chart::WALLS)
            | row_bits(rules, known, guide, column, head, chart::WALLS);
        let below = row_bits(rules, known, guide, column, feet + 1, chart::FLOORS);
        let floor = below * bit(y >> TILE_BITS > feet);
        let roof =
            row_bits(rules, known, guide, column, new_head, chart::ROOFS) * bit(new_head < head);
        // Before take-off, an arc ends where it has no floor.
        let footing = below | (0 - bit(tick >= take_off));

        for index in 0..scratch[ENEMIES] {
            pass(
                stage, rules, scratch, dream, index, tick, origin, y, vy, work,
            );
        }
        flying = 0;
        for arc in 0..ARCS {
            let live = work[FLYING + arc];
            let vx = work[VX + arc] + work[PUSH + arc];
            let there = (work[X + arc] + vx).clamp(TILE, 31 * TILE - 1);
            let free = live & bit(walls & span(there, rules.half_width) == 0);
            let x = work[X + arc] + ((there - work[X + arc]) & (0 - free));
            let width = span(x, rules.half_width);
            let still = live & bit((floor | roof) & width == 0) & bit(footing & width != 0);
            work[X + arc] = x;
            // An arc that has ended keeps the speed that it ended with.
            work[VX + arc] =
                (dragged(vx, rules.drag_x) & (0 - free)) | (work[VX + arc] & (live - 1));
            work[ROW + arc] += (feet - work[ROW + arc]) & (0 - live);
            work[FLOOR + arc] |= floor & (still - live);
            work[FLYING + arc] = still;
            flying |= still;
        }
        if tick >= take_off {
            vy = dragged(vy, rules.drag_y) + rules.gravity;
        }
        tick += 1;
    }

    for arc in 0..ARCS {
        let (x, floor) = (work[X + arc], work[FLOOR + arc]);
        // With one foot on the floor, that foot counts. An arc that ended in the air drifts on.
        let lean = holds(floor, x + rules.half_width) - holds(floor, x - rules.half_width);
        let (row, slide) = (work[ROW + arc], work[VX + arc] * guide.look);
        let walls = row_bits(rules, known, guide, column, row, chart::WALLS);
        let drifts = bit(floor == 0 && holds(walls, x + slide) + holds(walls, x + 2 * slide) == 0);
        let foot = (origin + x + lean * rules.half_width + drifts * 2 * slide) >> TILE_BITS;
        let left = known[chart_at(guide, chart_place(rules, foot, row)) + chart::TO_GO];
        let firm = bit(floor != 0)
            + holds(floor, x - MARGIN) * holds(floor, x + MARGIN)
            + holds(floor, x + slide) * (1 + holds(floor, x + 2 * slide));
        let lands = bit(left < HOPELESS);
        let gain = (to_go - left).clamp(-12 * chart::STRIDE, 18 * chart::STRIDE);
        inputs[arc] = lands * (ONE + firm * (ONE / 4)) - ONE;
        inputs[ARCS + arc] = lands * bit(to_go < HOPELESS) * gain * (ONE / 8 / chart::STRIDE);
        inputs[2 * ARCS + arc] = work[DANGER + arc] - (ONE - 1) * bit(work[DANGER + arc] < 0);
    }
}

/// What an arc adds to its speed each tick: from running left, by way of nothing, to running right.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn steering(rules: &Rules, arc: i32) -> i32 {
    let quarters = arc - 3 - bit(arc == 0);
    quarters * (rules.run >> 2)
}

/// The bit of a row at `x`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn holds(bits: i32, x: i32) -> i32 {
    (bits >> (x >> TILE_BITS).clamp(0, 31)) & 1
}

/// The bits of the columns that a body covers.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn span(x: i32, half_width: i32) -> i32 {
    (1i32 << ((x - half_width) >> TILE_BITS)) | (1i32 << ((x + half_width) >> TILE_BITS))
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn row_bits(
    rules: &Rules,
    known: &[i32],
    guide: &Guide,
    column: i32,
    row: i32,
    word: usize,
) -> i32 {
    known[chart_at(guide, chart_place(rules, column, row)) + word]
}

/// Notes how near each arc is to an enemy at its height. A stomp ends the arc, and is noted as -1.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn pass(
    stage: &[i32],
    rules: &Rules,
    scratch: &[i32],
    dream: &Dream,
    index: i32,
    tick: i32,
    origin: i32,
    y: i32,
    vy: i32,
    work: &mut [i32],
) {
    let enemy = enemy_of(scratch, index);
    let kind = kind_of(stage, rules, enemy.kind);
    let moved = tick + 1 - (arrival_of(scratch, index) - dream.time).max(0);
    let mut x = enemy.x - origin + enemy.facing * kind.speed * moved;
    let mut feet = enemy.y + enemy.vy * tick.min(8) * bit(enemy.base == 0);
    if kind.motion == motion::PLANT {
        let resting = enemy.y >= enemy.base && enemy.timer + tick < kind.wait;
        x = enemy.x - origin;
        feet = enemy.base - kind.rise * bit(!resting);
    }
    let level = y > feet - kind.height && y < feet + dream.hero.body.height + vy.max(0);
    if level && moved > 0 && (dream.stomped >> index) & 1 == 0 {
        let stomps = bit(kind.stompable != 0 && vy > 0 && y - vy < feet - PX);
        for arc in 0..ARCS {
            let live = work[FLYING + arc];
            let gap = (work[X + arc] + work[VX + arc] - x).abs() - kind.reach;
            let hit = live & bit(gap < 0);
            let near = (ONE - (gap.max(0) >> (TILE_BITS - 7))).max(0) + ONE * hit;
            let bounces = stomps & hit & bit(work[DANGER + arc] <= ONE);
            let danger = work[DANGER + arc].max(near) | (0 - bounces);
            work[DANGER + arc] += (danger - work[DANGER + arc]) & (0 - live);
            work[FLYING + arc] = live - bounces;
        }
    }
}
