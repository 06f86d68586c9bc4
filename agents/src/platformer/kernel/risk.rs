//! What the planner expects of its own errors.
//!
//! The constants were chosen by a search for the fewest failures on generated gaps, platforms and
//! enemies. No human results went into them.

use super::layout::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_envs::platformer::sim::body::move_body;
use seta_envs::platformer::sim::hero::{Hero, direction, push_of};
use seta_envs::platformer::sim::layout::*;
use seta_envs::platformer::sim::surface::travel;

/// A move is tried as meant, and then early and late by one, two and three deviations.
pub const TRIES: usize = 7;
/// The deviation of its sense of its own place, and what a jump from nearly rest adds to it, since
/// it has been shuffling for that place without seeing the result.
const VAGUENESS: i32 = 3 * PX;
const SHUFFLE: i32 = 2 * PX;

/// The deviations by which a try is late: 0, 1, -1, 2, -2, 3, -3.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn slip_of(attempt: i32) -> i32 {
    ((attempt + 1) >> 1) * (2 * (attempt & 1) - 1)
}

/// A loss times the chance of a try, in 256ths: about a normal distribution's, with a heavier
/// tail. A loss even as meant counts double.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn weighted(loss: i32, slip: i32) -> i32 {
    let size = slip.abs();
    let weight =
        512 * bit(size == 0) + 48 * bit(size == 1) + 16 * bit(size == 2) + 6 * bit(size == 3);
    (loss * weight) >> 8
}

/// What a mistimed try adds to the cost of a move. No loss is greater than that of a failure.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn regret(guide: &Guide, as_meant: i32, mistimed: i32, slip: i32) -> i32 {
    // Merely being a little behind is no loss.
    weighted(
        (mistimed - as_meant - 4 * guide.slack)
            .max(0)
            .min(guide.death),
        slip,
    )
}

/// The risk of jumping so soon after a landing that the press may come before it, and be lost.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn rush(guide: &Guide, grounded: i32) -> i32 {
    let halvings = (24 * (grounded - 1).clamp(0, 64) + guide.slack / 2) / guide.slack;
    ((guide.death * 3 / 4) >> halvings.min(30)) * bit(halvings < 4)
}

/// Bends a try so that each of its errors carries the player further if it is late, and less far
/// if it is early. A late start is a start from further on, which may be past the edge.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn bend(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    guide: &Guide,
    hero: &mut Hero,
    pattern: &mut Move,
    phase: i32,
    slip: i32,
    feeling: bool,
) {
    let heading = 1 - 2 * bit(hero.vx < 0);
    let first = push_of(rules, pattern.first);
    // Independent errors add up to less than their sum, so these count three quarters.
    let ticks = slip * guide.slack * 3 / 64;
    let mut deviation = variable(VAGUENESS);
    if pattern.release > 0 && hero.ground {
        pattern.release = (pattern.release + ticks).max(pattern.press + 1);
        deviation += (hero.vx.abs() * guide.slack) >> 4;
        deviation += SHUFFLE * bit(2 * hero.vx.abs() < 3 * guide.speed_step);
    } else {
        // Without a take-off, timing matters little for the place. But a push that lasts longer
        // or shorter than meant leaves another speed.
        if phase == 0 && rules.brake != 0 {
            // With brakes the speed is soon as meant, and the error is left in the place.
            let runs = pattern.first & button::SPEED != 0;
            let wanted =
                direction(pattern.first) * (if runs { rules.top_run } else { rules.top_walk });
            deviation += ((wanted - hero.vx).abs() * guide.slack) >> 5;
        } else if phase == 0 {
            let change = (first + dragged(hero.vx, rules.drag_x) - hero.vx).abs();
            hero.vx = possible(
                rules,
                hero.vx + heading * slip * ((change * guide.slack) >> 4) * 7 / 4,
            );
        }
        deviation += (hero.vx.abs() * guide.slack) >> 6;
    }
    if pattern.switch > phase {
        let slows = (push_of(rules, pattern.second) - first) * heading < 0;
        pattern.switch += ticks * (2 * bit(slows) - 1);
    }

    let dx = deviation.min(TILE - PX) * heading * (1 - 2 * bit(slip < 0));
    if feeling {
        pattern.again += ticks.max(phase + 1 - pattern.again) * bit(pattern.again > phase);
        pattern.dash += ticks.max(phase + 1 - pattern.dash) * bit(pattern.dash > phase);
        displace(stage, rules, state, hero, dx, slip.abs());
    } else {
        for _each in 0..slip.abs() {
            hero.body.x = move_body(stage, rules, state, &hero.body, dx, 0, false)
                .x
                .max(0);
        }
        if hero.ground {
            hero.ground = move_body(stage, rules, state, &hero.body, 0, 1, true).floor;
        }
    }
}

/// Moves a player sideways so many times, along slopes too. One that holds on to a ladder or a wall
/// knows where it is.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn displace(stage: &[i32], rules: &Rules, state: &[i32], hero: &mut Hero, dx: i32, times: i32) {
    let stood = hero.ground && hero.poise.ride == 0;
    for _each in 0..times * bit(hero.poise.ladder == 0 && hero.poise.wall == 0) {
        let moved = travel(
            stage,
            rules,
            state,
            &hero.body,
            dx,
            bit(stood),
            stood,
            hero.poise.keys,
        );
        hero.body.x = moved.x.max(0);
        if stood {
            hero.ground = moved.floor;
            hero.body.y += (moved.y - hero.body.y) * bit(moved.floor);
        }
    }
    if hero.poise.ride != 0 && off_centre(stage, &*hero, 0) > hero.body.half_width {
        hero.ground = false;
        hero.poise.ride = 0;
    }
}

/// How far past the nearer edge of its lift a rider would be, so much further on.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn off_centre(stage: &[i32], hero: &Hero, further: i32) -> i32 {
    let middle = stage[place_on(stage, hero.poise.ride, hero.poise.clock)];
    (hero.body.x + further - middle).abs() - load_track(stage, index_of(hero.poise.ride)).half_width
}

/// The cost of where a player would come to rest on a lift, or beside its way. The table takes that
/// whole way for a floor, and would have it walk off the end.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn unease(stage: &[i32], rules: &Rules, guide: &Guide, hero: &Hero) -> i32 {
    let slide = (hero.vx >> 4) * guide.stopping;
    // In sixteenths of a tile, from a tile before the edge.
    let mut nearness = 0i32;
    if hero.poise.ride != 0 {
        nearness = ((off_centre(stage, hero, slide) + TILE) >> (TILE_BITS - 4)).clamp(0, 24);
    } else if features_near(stage, rules, hero.body.x, hero.body.y) & feature::NEAR_LIFT != 0 {
        for side in 0..3i32 {
            let x = hero.body.x + slide + (side - 1) * (TILE >> 1);
            nearness +=
                8 * bit(features_near(stage, rules, x, hero.body.y + TILE) & feature::RAIL != 0);
        }
    }
    (guide.death >> 11) * nearness * nearness
}

/// An imagined speed, held to what keeps a move under a tile.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn possible(rules: &Rules, vx: i32) -> i32 {
    let limit = TILE - PX - rules.run;
    vx.max(-limit).min(limit)
}
