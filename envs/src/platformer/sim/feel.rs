//! The whole law of motion: what a designer's physics adds to running and jumping.

use super::hero::*;
use super::layout::*;
use super::surface::travel;
use super::terrain::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;

/// A wall this near can be jumped from.
const WALL_REACH: i32 = 2 * PX;

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn move_with_feel(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    hero: &mut Hero,
    held: i32,
    bump: &mut Bump,
) {
    let feel = load_feel(stage, index_of(rules.feel));
    let pressed = held - (held & hero.poise.held);
    hero.poise.held = held;
    crouch(rules, hero, held);
    if rules.actions > button::UP {
        grip(stage, rules, hero, held);
    }
    leap(rules, &feel, hero, held, pressed);
    steer(rules, &feel, hero, held);
    if feel.dash_speed != 0 {
        dash(rules, &feel, hero, held, pressed);
    }
    let mut passes = hero.poise.keys;
    if hero.poise.ladder != 0 {
        climb(&feel, hero, held);
        passes |= feature::LADDER;
    }

    let before = variable(hero.body.y);
    let near = features_near(stage, rules, hero.body.x, before);
    let mut dx = hero.vx;
    let mut dy = hero.vy;
    if hero.poise.ride != 0 {
        let from = place_on(stage, hero.poise.ride, hero.poise.clock);
        let to = place_on(stage, hero.poise.ride, hero.poise.clock + 1);
        dx += stage[to] - stage[from];
        dy += (stage[to + 1] - stage[from + 1]).max(0) * bit(dy > 0);
    }
    dx = dx.clamp(PX - TILE, TILE - PX);
    let grounded = hero.ground && hero.poise.ride + hero.poise.ladder == 0;
    let mut moved = travel(stage, rules, state, &hero.body, dx, dy, grounded, passes);
    if moved.x >= rules.columns * TILE {
        moved.x = rules.columns * TILE - 1;
        hero.vx = 0;
    }
    hero.poise.ride = 0;
    if near & feature::NEAR_LIFT != 0 && hero.poise.ladder == 0 {
        board(stage, rules, state, &feel, hero, &mut moved);
    }
    hero.poise.clock += 1;
    arrive(rules, hero, &moved, bump);
    if hero.poise.ladder != 0 {
        hold_on(stage, rules, hero, held);
    }

    hero.vy = hero.vy.min(feel.most_fall);
    if hero.ground && feel.quirks == 0 {
        hero.vy = 1;
    }
    if feel.wall_lift != 0 {
        cling(stage, rules, state, &feel, hero, held);
    }
    hero.poise.touch = 0;
    if near & feature::NEAR_TOUCH != 0 {
        touch(stage, rules, &feel, hero, before);
    }
}

/// Every kind of jump. The ground comes before a wall, and a wall before the air.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn leap(rules: &Rules, feel: &Feel, hero: &mut Hero, held: i32, pressed: i32) {
    let jumping = held & button::JUMP != 0;
    let fresh = pressed & button::JUMP != 0;
    hero.poise.buffered = (hero.poise.buffered - 1).max(0);
    if fresh {
        hero.poise.buffered = feel.buffer + 1;
    }
    let mut ready = fresh && hero.poise.grace > 0 && hero.vy >= 0;
    hero.poise.grace = (hero.poise.grace - 1).max(0);
    if hero.ground {
        let lenient = feel.quirks == 0 || feel.buffer > 0;
        ready = (jumping && hero.may_jump) || (lenient && hero.poise.buffered > 0);
        hero.poise.grace = feel.coyote;
        hero.poise.spent = 0;
    }

    let mut begins = ready;
    if !ready && !hero.ground && fresh {
        if hero.poise.wall != 0 {
            hero.jump = feel.wall_lift;
            hero.vx = -hero.poise.wall * feel.wall_push;
            hero.poise.facing = -hero.poise.wall;
            hero.poise.lock = feel.wall_lock;
            begins = true;
        } else if hero.poise.spent & (DASHED - 1) < feel.air_jumps {
            hero.jump = feel.air_lift;
            hero.poise.spent += 1;
            begins = true;
        }
    }
    if begins {
        hero.poise.buffered = 0;
        hero.poise.grace = 0;
        hero.poise.ladder = 0;
        hero.poise.forced = 0;
    }

    let goes_on = begins || jumping || feel.variable == 0 || hero.poise.forced != 0;
    if !goes_on && hero.jump > 0 && hero.vy < 0 {
        hero.vy = share_of(hero.vy, feel.cut);
    }
    rise(rules, hero, goes_on, ready);
    hero.poise.forced *= bit(hero.jump > 0);
    hero.may_jump = hero.ground && !jumping && !begins;
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn steer(rules: &Rules, feel: &Feel, hero: &mut Hero, held: i32) {
    let way = direction(held) * bit(!hero.ducking);
    let mut push = push_of(rules, held).abs();
    let mut brake = rules.brake;
    if !hero.ground {
        push = share_of(push, feel.air_control);
        brake = share_of(brake, feel.air_control);
    }
    let mut most = feel.most_walk;
    if held & button::SPEED != 0 {
        most = feel.most_run;
    }

    if hero.poise.lock > 0 {
        hero.poise.lock = (hero.poise.lock - 1) * bit(!hero.ground || hero.vy < 0);
    } else if way == 0 {
        hero.vx -= hero.vx.max(-brake).min(brake);
    } else {
        let along = hero.vx * way;
        if along < 0 {
            push = push.max(brake);
        }
        hero.vx = way * (along + push).min(most.max(along - brake));
    }
    stand_still(rules, hero);
}

/// A dash goes straight sideways, the way that the player last steered, and once in each flight.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn dash(rules: &Rules, feel: &Feel, hero: &mut Hero, held: i32, pressed: i32) {
    if hero.poise.dash <= feel.dash_rest && direction(held) != 0 {
        hero.poise.facing = direction(held);
    }
    if pressed & button::DASH != 0 && hero.poise.dash == 0 && hero.poise.spent & DASHED == 0 {
        hero.poise.dash = feel.dash_ticks + feel.dash_rest;
        hero.poise.spent |= DASHED;
        hero.poise.ladder = 0;
    }
    if hero.poise.dash > feel.dash_rest {
        hero.vx = hero.poise.facing * feel.dash_speed;
        hero.vy = bit(hero.ground);
        hero.jump = 0;
    } else if hero.poise.dash == feel.dash_rest {
        hero.vx = hero.vx.max(-rules.top_run).min(rules.top_run);
    }
    hero.poise.dash = (hero.poise.dash - 1).max(0);
}

/// Notes a wall beside a player in the air, and slows its fall if it pushes against it.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn cling(stage: &[i32], rules: &Rules, state: &[i32], feel: &Feel, hero: &mut Hero, held: i32) {
    hero.poise.wall = 0;
    if !hero.ground {
        let row = (hero.body.y - (hero.body.height >> 1)) >> TILE_BITS;
        let reach = hero.body.half_width + WALL_REACH;
        let left = cell_at(stage, rules, state, (hero.body.x - reach) >> TILE_BITS, row);
        let right = cell_at(stage, rules, state, (hero.body.x + reach) >> TILE_BITS, row);
        let (left, right) = (left & cell::STOPS_SIDE, right & cell::STOPS_SIDE);
        hero.poise.wall = right - left + left * right * (1 - 2 * bit(direction(held) < 0));
        if hero.poise.wall != 0 {
            hero.may_jump = hero.vy >= 0 && held & button::JUMP == 0;
            if direction(held) == hero.poise.wall {
                hero.vy = hero.vy.min(feel.wall_slide);
            }
        }
    }
}

/// `share` is in 256ths.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn share_of(amount: i32, share: i32) -> i32 {
    (amount * share) >> 8
}
