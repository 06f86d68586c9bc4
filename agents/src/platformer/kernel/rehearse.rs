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
    /// Of its time, its haste, and the enemies that are about to hit after it.
    pub cost: i32,
    pub left_ground: bool,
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
        value += known[node_at(guide, outcome.node)];
    } else if outcome.node == LOST {
        value = 2 * HOPELESS - outcome.cost;
    }
    value
}

/// What a mistimed try adds to the cost of a move: a quarter of its loss, up to that of a failure.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn regret(guide: &Guide, as_meant: i32, mistimed: i32) -> i32 {
    // Merely being a little behind is no loss.
    (mistimed - as_meant - 2 * guide.slack).max(0).min(guide.death) >> 2
}

/// Plays a move, `phase` ticks into it, until the first look that finds the player ready again.
/// `slip` is -1 for a try that is early, 1 for one that is late, else 0.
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
        time: from.time,
    };
    let mut pattern = move_of(known, guide, plan);
    if slip != 0 {
        displace(stage, rules, state, guide, &mut dream.hero, slip);
        let ticks = slip * (guide.slack >> 5);
        pattern.release += ticks * bit(pattern.release > 0);
        pattern.switch += ticks * bit(pattern.switch > 0);
    }

    let mut outcome = Outcome {
        node: LOST,
        cost: 0,
        left_ground: false,
    };
    let mut ticks = 0i32;
    let mut next_look = guide.look;
    let mut end = variable(HORIZON);
    while ticks < end {
        let held = buttons(known, guide, &pattern, phase + ticks);
        let hit = imagine(stage, rules, state, scratch, &mut dream, held);
        ticks += 1;
        if outcome.node != LOST {
            // The move is over. A hit now could still be dodged, the better the later it comes.
            if hit {
                outcome.cost += guide.death >> (1 + 4 * (guide.tail + ticks - end) / guide.tail);
                end = 0;
            }
        } else {
            let haste = (dream.hero.vx.abs() - guide.pace).max(0);
            outcome.cost += TICK + haste * guide.t0 / guide.speed_step;
            outcome.left_ground = outcome.left_ground || !dream.hero.ground;
            if hit || dream.hero.body.y > (rules.rows + 1) * TILE {
                end = 0;
            } else if dream.hero.body.x > rules.exit {
                outcome.node = WON;
                end = 0;
            } else if ticks == next_look {
                next_look += guide.look;
                outcome.node = node_of(rules, known, guide, &dream.hero);
                if outcome.node != LOST {
                    end = (ticks + guide.tail * bit(scratch[ENEMIES] > 0)).min(HORIZON);
                }
            }
        }
    }
    scratch[IMAGINED] += ticks;
    outcome
}

/// Being early or late is being behind or ahead, which may be past the edge of the floor.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn displace(stage: &[i32], rules: &Rules, state: &[i32], guide: &Guide, hero: &mut Hero, slip: i32) {
    let half = (((hero.vx.abs() * guide.slack) >> 5) + guide.t1 * (PX >> 1)).min(TILE - PX);
    let dx = half * slip * (1 - 2 * bit(hero.vx < 0));
    for _half in 0..2i32 {
        move_x(stage, rules, state, &mut hero.body, dx);
    }
    hero.body.x = hero.body.x.max(0);
    if hero.ground {
        hero.ground = move_y(stage, rules, state, &mut hero.body, 1);
    }
}
