//! A learned player's eye for jumps: roughly where each way of steering would bring it down.
//!
//! The arcs of one fan share their height, so a row of the level is one word of bits for them all,
//! and the loops over them compile to vector instructions. An arc ends at the first ceiling.

use super::imagine::*;
use super::layout::*;
use super::threats::{nearness, threat};
use crate::network::kernel::ONE;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_envs::platformer::sim::layout::*;

/// The arcs of a fan, and the inputs that each gives.
pub const ARCS: usize = 8;
pub const FAN: usize = 4 * ARCS;
/// The words that a fan works in, [`ARCS`] of each: what steers it, place, speed, whether it still
/// flies, the row and the floor that it ended at, how near it came to an enemy, and its ticks.
const PUSH: usize = 0;
const X: usize = ARCS;
const VX: usize = 2 * ARCS;
const FLYING: usize = 3 * ARCS;
const ROW: usize = 4 * ARCS;
const FLOOR: usize = 5 * ARCS;
const DANGER: usize = 6 * ARCS;
const TICKS: usize = 7 * ARCS;
pub const WORK: usize = 8 * ARCS;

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
    state: &[i32],
    known: &[i32],
    guide: &Guide,
    scratch: &mut [i32],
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
        work[TICKS + arc] = 0;
    }

    let grounded = dream.hero.ground;
    let most = fastest(rules);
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
            lift = rules.lift;
            vy = -rules.launch;
        } else if lift > 0 {
            vy = -lift;
            lift -= rules.fade;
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

        if scratch[ENEMIES] > 0 && dream.time + tick < scratch[UNTIL] {
            let now = future(stage, rules, state, scratch, dream.time + tick);
            for index in 0..scratch[ENEMIES] {
                let enemy = phantom(&*scratch, now, index);
                // On a floor, `y` has already gone through it.
                let level =
                    y > enemy.y - enemy.height && y < enemy.y + dream.hero.body.height + vy.max(0);
                if level && (dream.stomped >> index) & 1 == 0 {
                    let stomps = enemy.stompable != 0 && vy > 0 && y - vy < enemy.y - PX;
                    pass(enemy.x - origin, enemy.reach, bit(stomps), work);
                }
            }
        }
        flying = 0;
        for arc in 0..ARCS {
            let live = work[FLYING + arc];
            let vx = (work[VX + arc] + work[PUSH + arc]).max(-most).min(most);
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
            work[TICKS + arc] += live;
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

        // It cannot jump again at once, so it minds what comes by while it slides on.
        let mut most = 0i32;
        for looks in 1..1 + 2 * bit(floor != 0) {
            let (x, y) = (origin + x + looks * slide * 3 / 4, (row + 1) * TILE - PX);
            let ticks = work[TICKS + arc] + looks * guide.look;
            most = most.max(threat(stage, rules, state, scratch, dream, ticks, x, y));
        }
        inputs[3 * ARCS + arc] = most;
    }
}

/// Writes an input for each way of steering: how near an enemy comes if it stays on the ground.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn stay(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    guide: &Guide,
    scratch: &mut [i32],
    dream: &Dream,
    inputs: &mut [i32],
) {
    #[allow(clippy::needless_range_loop, reason = "kernels have no iterators")]
    for arc in 0..ARCS {
        let mut x = dream.hero.body.x;
        let mut vx = dream.hero.vx;
        let mut most = 0i32;
        for looks in 1..4i32 {
            for _tick in 0..guide.look {
                vx = (vx + steering(rules, arc as i32))
                    .max(-fastest(rules))
                    .min(fastest(rules));
                x += vx;
                vx = dragged(vx, rules.drag_x);
            }
            let (ticks, y) = (looks * guide.look, dream.hero.body.y);
            most = most.max(threat(stage, rules, state, scratch, dream, ticks, x, y));
        }
        inputs[arc] = most;
    }
}

/// What an arc adds to its speed each tick: from running left, by way of nothing, to running right.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn steering(rules: &Rules, arc: i32) -> i32 {
    let quarters = arc - 3 - bit(arc == 0);
    quarters * (rules.run >> 2)
}

/// No arc goes faster. Where drag alone limits the speed, this never does.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn fastest(rules: &Rules) -> i32 {
    rules.top_run + 64 * TILE * bit(rules.brake == 0)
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
fn pass(x: i32, reach: i32, stomps: i32, work: &mut [i32]) {
    for arc in 0..ARCS {
        let live = work[FLYING + arc];
        let gap = (work[X + arc] + work[VX + arc] + work[PUSH + arc] - x).abs() - reach;
        let hit = live & bit(gap < 0);
        let bounces = stomps & hit & bit(work[DANGER + arc] <= ONE);
        let danger = work[DANGER + arc].max(nearness(gap)) | (0 - bounces);
        work[DANGER + arc] += (danger - work[DANGER + arc]) & (0 - live);
        work[FLYING + arc] = live - bounces;
    }
}
