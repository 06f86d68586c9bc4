//! Trying a move in the head. The table and the live planner both judge moves this way.

use super::imagine::*;
use super::layout::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_envs::platformer::sim::body::*;
use seta_envs::platformer::sim::hero::*;
use seta_envs::platformer::sim::layout::*;

/// In place of a node: the move clears the level, or fails.
pub const WON: i32 = -2;
pub const LOST: i32 = -1;

#[cfg_attr(feature = "gpu", derive(CubeType))]
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// Where the move ends.
    pub node: i32,
    /// Of its time, haste and effort.
    pub cost: i32,
    /// The cost of an enemy that hits during the move, or soon after it.
    pub threat: i32,
    /// What it would cost to jump again at once.
    pub rush: i32,
    pub left_ground: bool,
    pub clearance: i32,
}

/// The node that stands for a player who is ready for a new move, else `LOST`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn node_of(rules: &Rules, known: &[i32], guide: &Guide, hero: &Hero) -> i32 {
    let mut node = variable(LOST);
    if hero.ground && hero.may_jump {
        let first = known[(guide.sites + site_index(rules, hero.body.x, hero.body.y)) as usize];
        if first >= 0 {
            let speed = (2 * hero.vx + SPEEDS * guide.speed_step).max(0) / (2 * guide.speed_step);
            node = first + speed.min(SPEEDS - 1);
        }
    }
    node
}

/// The cost of a move and of the way on from its end. Of two failures, the later is cheaper.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn value_of(known: &[i32], guide: &Guide, outcome: &Outcome) -> i32 {
    let mut value = outcome.cost;
    if outcome.node >= 0 {
        let end = node_at(guide, outcome.node);
        value += known[end + record::COST_STAYING].min(known[end + record::COST] + outcome.rush);
    } else if outcome.node == LOST {
        value = 2 * HOPELESS - outcome.cost;
    }
    value
}

/// A move is tried as meant, and then early and late by one, two and three deviations.
pub const TRIES: usize = 7;

/// The deviations by which a try is late: 0, 1, -1, 2, -2, 3, -3.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn slip_of(attempt: i32) -> i32 {
    ((attempt + 1) >> 1) * (2 * (attempt & 1) - 1)
}

/// A loss times about the share of a normal distribution that is nearest to a try: 1/4, 1/16 or
/// 1/128. A loss even as meant counts double.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn weighted(loss: i32, slip: i32) -> i32 {
    (2 * loss) >> (2 * bit(slip != 0) + (slip * slip + slip.abs()) / 2)
}

/// What a mistimed try adds to the cost of a move. No loss is greater than that of a failure.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn regret(guide: &Guide, as_meant: i32, mistimed: i32, slip: i32) -> i32 {
    // Merely being a little behind is no loss.
    weighted((mistimed - as_meant - 4 * guide.slack).max(0).min(guide.death), slip)
}

/// The risk of jumping so soon after a landing that the press may come before it, and be lost.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn rush(guide: &Guide, grounded: i32) -> i32 {
    let halvings = (24 * (grounded - 1).max(0).min(64) + guide.slack / 2) / guide.slack;
    (guide.death >> halvings.min(30)) * bit(halvings < 4) * guide.t4 / 16
}

/// Plays a move, `phase` ticks into it, until the first look that finds the player ready again.
/// The try is `slip` deviations late.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
#[allow(clippy::too_many_arguments)]
pub fn rehearse(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    known: &[i32],
    guide: &Guide,
    scratch: &mut [i32],
    from: &Dream,
    plan: i32,
    phase: i32,
    slip: i32,
) -> Outcome {
    let mut dream = Dream {
        hero: copy_hero(&from.hero),
        stomped: from.stomped,
        grounded: from.grounded,
 clearance: HOPELESS,
        time: from.time,
    };
    let mut pattern = move_of(known, guide, plan);
    if slip != 0 {
        mistime(stage, rules, state, guide, &mut dream.hero, &mut pattern, phase, slip);
    }

    let mut outcome = Outcome {
        node: LOST,
        cost: guide.t6 * bit(pattern.release > 0 && from.hero.ground),
        threat: 0,
        rush: 0,
        left_ground: false,
clearance: 0,
    };
    let mut ticks = 0i32;
    let mut haste = 0i32;
    let mut next_look = guide.look;
    let mut end = variable(HORIZON);
    while ticks < end {
        let held = buttons(known, guide, &pattern, phase + ticks);
        let hit = imagine(stage, rules, state, scratch, &mut dream, held);
        ticks += 1;
        if outcome.node != LOST {
            // The move is over. A hit now could still be dodged, the better the later it comes.
            if hit {
                outcome.threat = guide.death >> (1 + 4 * (guide.tail + ticks - end) / guide.tail);
                end = 0;
            }
        } else {
            haste += (dream.hero.vx.abs() - guide.pace).max(0);
            outcome.cost += TICK;
            outcome.left_ground = outcome.left_ground || !dream.hero.ground;
            if hit {
                outcome.threat = guide.death;
                end = 0;
            } else if dream.hero.body.y > (rules.rows + 1) * TILE {
                end = 0;
            } else if dream.hero.body.x > rules.exit {
                outcome.node = WON;
                end = 0;
            } else if ticks == next_look {
                next_look += guide.look;
                outcome.node = node_of(rules, known, guide, &dream.hero);
                if outcome.node != LOST {
                    outcome.rush = rush(guide, dream.grounded);
                    end = (ticks + guide.tail * bit(scratch[ENEMIES] > 0)).min(HORIZON);
                }
            }
        }
    }
    outcome.cost += haste * guide.t0 / guide.speed_step;
    outcome.clearance = dream.clearance;
    scratch[IMAGINED] += ticks;
    outcome
}

/// Bends a try so that each of its errors carries the player further if it is late, and less far
/// if it is early. A late start is a start from further on, which may be past the edge.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn mistime(stage: &[i32], rules: &Rules, state: &[i32], guide: &Guide, hero: &mut Hero, pattern: &mut Move, phase: i32, slip: i32) {
    let heading = 1 - 2 * bit(hero.vx < 0);
    let first = push_of(rules, pattern.first);
    let mut slack = guide.slack;
    // Errors that are independent add up to less than their sum, so these are scaled down.
    let ticks = (slip * guide.slack * guide.t7) / 256;
    if pattern.release > 0 && hero.ground {
        pattern.release = (pattern.release + ticks).max(pattern.press + 1);
    } else {
        slack = slack * (16 - guide.t5 * bit(hero.ground) - guide.t12 * bit(!hero.ground)) / 16;
        if phase == 0 {
            // A push that lasts longer or shorter than meant leaves another speed.
            let change = (first + dragged(hero.vx, rules.drag_x) - hero.vx).abs();
            let limit = TILE - PX - rules.run;
            let error = heading * slip * ((change * guide.slack) >> 4) * guide.t8 / 16;
            hero.vx = (hero.vx + error).max(-limit).min(limit);
        }
    }
    if pattern.switch > phase {
        let slows = (push_of(rules, pattern.second) - first) * heading < 0;
        pattern.switch += ticks * (2 * bit(slows) - 1);
    }

    let deviation = (((hero.vx.abs() * slack) >> 4) + guide.t1 * (PX >> 1)).min(TILE - PX);
    let dx = deviation * heading * (1 - 2 * bit(slip < 0));
    for _each in 0..slip.abs() {
        hero.body.x = move_body(stage, rules, state, &hero.body, dx, 0, false).x.max(0);
    }
    if hero.ground {
        hero.ground = move_body(stage, rules, state, &hero.body, 0, 1, true).floor;
    }
}
