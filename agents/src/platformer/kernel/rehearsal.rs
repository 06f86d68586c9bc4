//! Trying a move in the head. The table and the live planner both judge moves this way.

use super::imagine::*;
use super::layout::*;
use super::risk::{bend, rush, unease};
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_envs::platformer::sim::hero::*;
use seta_envs::platformer::sim::layout::*;

/// In place of a node: the move clears the level, or fails.
pub const WON: i32 = -2;
pub const LOST: i32 = -1;

/// A move that has not ended after this many ticks, and four seconds, is lost.
const LONGEST: i32 = 240;
/// What a jump costs beyond its time, which keeps the planner from hopping along flat ground.
const EFFORT: i32 = 3 * TICK;
/// What a tick costs for each step of speed above a walk. Running gains less than that, so the
/// planner runs only where it is safer, and otherwise sees enemies in time.
const HASTE: i32 = 30;

#[cfg_attr(feature = "gpu", derive(CubeType))]
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// Where the move ends.
    pub node: i32,
    /// Of its time, haste and effort.
    pub cost: i32,
    /// The cost of an enemy that hits during the move or soon after it, or of a lift's edge.
    pub threat: i32,
    /// What it would cost to jump again at once.
    pub rush: i32,
    pub left_ground: bool,
    /// See [`Dream`].
    pub clearance: i32,
    /// The furthest that the player has been from where it began, sideways.
    pub range: i32,
}

/// The node that stands for a player who is ready for a new move, else `LOST`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn node_of(rules: &Rules, known: &[i32], guide: &Guide, hero: &Hero) -> i32 {
    let mut node = variable(LOST);
    if hero.may_jump && (hero.ground || hero.poise.wall != 0) {
        let first = known[(guide.sites + site_index(rules, hero.body.x, hero.body.y)) as usize];
        if first >= 0 {
            // On a ladder or a wall, the speed does not matter.
            let vx = hero.vx * bit(hero.ground && hero.poise.ladder == 0);
            let speed = (2 * vx + SPEEDS * guide.speed_step).max(0) / (2 * guide.speed_step);
            node = first + speed.min(SPEEDS - 1) + known[index_of(guide.layers + hero.poise.keys)];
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
    let mut outcome = Outcome {
        node: LOST,
        cost: 0,
        threat: 0,
        rush: 0,
        left_ground: false,
        clearance: 0,
        range: 0,
    };
    // Each law of motion gets a loop of its own.
    if rules.feel == 0 {
        play_out(
            stage,
            rules,
            state,
            known,
            guide,
            scratch,
            from,
            plan,
            phase,
            slip,
            false,
            &mut outcome,
        );
    } else {
        play_with_feel(
            stage,
            rules,
            state,
            known,
            guide,
            scratch,
            from,
            plan,
            phase,
            slip,
            &mut outcome,
        );
    }
    outcome
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
#[allow(clippy::too_many_arguments)]
fn play_with_feel(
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
    outcome: &mut Outcome,
) {
    play_out(
        stage, rules, state, known, guide, scratch, from, plan, phase, slip, true, outcome,
    );
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn play_out(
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
    feeling: bool,
    outcome: &mut Outcome,
) {
    let mut dream = Dream {
        hero: copy_hero(&from.hero),
        stomped: from.stomped,
        grounded: from.grounded,
        clearance: HOPELESS,
        time: from.time,
    };
    let mut pattern = move_of(known, guide, plan);
    if slip != 0 {
        bend(
            stage,
            rules,
            state,
            guide,
            &mut dream.hero,
            &mut pattern,
            phase,
            slip,
            feeling,
        );
    }

    outcome.cost = EFFORT * bit(pattern.release > 0 && from.hero.ground);
    let mut ticks = 0i32;
    let mut haste = 0i32;
    let mut range = (dream.hero.body.x - from.hero.body.x).abs();
    let mut next_look = guide.look.max(pattern.least - phase);
    let mut end = (4 * guide.second).max(LONGEST);
    while ticks < end {
        let held = buttons(known, guide, &pattern, phase + ticks, feeling);
        if feeling {
            // It plans no jump that counts on coyote time, which can then only save it.
            dream.hero.poise.grace *= bit(!from.hero.ground || pattern.route >= 0);
        }
        let hit = imagine(stage, rules, state, scratch, &mut dream, held, feeling);
        let mut touch = 0i32;
        if feeling {
            touch = dream.hero.poise.touch;
            touch -= (touch & feature::HURTS) * bit(dream.time < state[at::SAFE]);
        }
        ticks += 1;
        if outcome.node != LOST {
            // The move is over. A hit now could still be dodged, the better the later it comes.
            if hit {
                outcome.threat += guide.death >> (1 + 4 * (guide.tail + ticks - end) / guide.tail);
                end = 0;
            }
        } else {
            haste += (dream.hero.vx.abs() - guide.pace).max(0);
            range = range.max((dream.hero.body.x - from.hero.body.x).abs());
            outcome.cost += TICK;
            outcome.left_ground = outcome.left_ground || !dream.hero.ground;
            if hit {
                outcome.threat = guide.death;
                end = 0;
            } else if dream.hero.body.y > (rules.rows + 1) * TILE {
                end = 0;
            } else if dream.hero.body.x > rules.exit || touch & feature::EXIT != 0 {
                outcome.node = WON;
                end = 0;
            } else if touch != 0 {
                end = 0;
            } else if ticks == next_look {
                next_look += guide.look;
                outcome.node = node_of(rules, known, guide, &dream.hero);
                if outcome.node != LOST {
                    outcome.rush = rush(guide, dream.grounded) * bit(dream.hero.ground);
                    if feeling {
                        outcome.threat = unease(stage, rules, guide, &dream.hero);
                    }
                    end = ticks + guide.tail * bit(scratch[ENEMIES] > 0);
                }
            }
        }
    }
    outcome.cost += (haste >> 4) * HASTE / (guide.speed_step >> 4).max(1);
    outcome.clearance = dream.clearance;
    outcome.range = range;
    scratch[IMAGINED] += ticks;
}
