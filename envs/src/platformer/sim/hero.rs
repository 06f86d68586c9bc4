//! The player's own movement: all of a tick that depends on buttons and walls alone.

use super::body::*;
use super::layout::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;

#[cfg_attr(feature = "gpu", derive(CubeType))]
#[derive(Clone, Copy, Debug)]
pub struct Hero {
    pub body: Body,
    pub vx: i32,
    pub vy: i32,
    /// Ticks for which holding the button still lifts it.
    pub jump: i32,
    pub ground: bool,
    pub was_ground: bool,
    pub may_jump: bool,
    pub ducking: bool,
    pub large: bool,
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn load_hero(rules: &Rules, state: &[i32]) -> Hero {
    Hero {
        body: body(
            state[at::X],
            state[at::Y],
            rules.half_width,
            state[at::HEIGHT],
        ),
        vx: state[at::VX],
        vy: state[at::VY],
        jump: state[at::JUMP],
        ground: state[at::GROUND] != 0,
        was_ground: state[at::WAS_GROUND] != 0,
        may_jump: state[at::MAY_JUMP] != 0,
        ducking: state[at::DUCKING] != 0,
        large: state[at::SIZE] > 0,
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn store_hero(state: &mut [i32], hero: &Hero) {
    state[at::X] = hero.body.x;
    state[at::Y] = hero.body.y;
    state[at::HEIGHT] = hero.body.height;
    state[at::VX] = hero.vx;
    state[at::VY] = hero.vy;
    state[at::JUMP] = hero.jump;
    state[at::GROUND] = bit(hero.ground);
    state[at::WAS_GROUND] = bit(hero.was_ground);
    state[at::MAY_JUMP] = bit(hero.may_jump);
    state[at::DUCKING] = bit(hero.ducking);
}

/// A copy that shares nothing with the original, in a kernel too.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn copy_hero(hero: &Hero) -> Hero {
    Hero {
        body: body(
            hero.body.x,
            hero.body.y,
            hero.body.half_width,
            hero.body.height,
        ),
        vx: hero.vx,
        vy: hero.vy,
        jump: hero.jump,
        ground: hero.ground,
        was_ground: hero.was_ground,
        may_jump: hero.may_jump,
        ducking: hero.ducking,
        large: hero.large,
    }
}

/// Moves the player by one tick.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn move_hero(stage: &[i32], rules: &Rules, state: &[i32], hero: &mut Hero, held: i32) -> Moved {
    hero.was_ground = hero.ground;
    if hero.ground {
        hero.ducking = hero.large && held & button::DOWN != 0;
    }
    hero.body.height = rules.height;
    if hero.large && !hero.ducking {
        hero.body.height = rules.large_height;
    }

    let jumping = held & button::JUMP != 0;
    if !jumping {
        hero.jump = 0;
    } else if hero.ground && hero.may_jump {
        hero.jump = rules.jump_ticks;
        hero.vy = -hero.jump * rules.jump_speed;
    } else if hero.jump > 0 {
        hero.vy = -hero.jump * rules.jump_speed;
        hero.jump -= 1;
    }
    hero.may_jump = hero.ground && !jumping;

    if !hero.ducking {
        hero.vx += push_of(rules, held);
    }
    if hero.vx.abs() < rules.standstill {
        hero.vx = 0;
    }

    let moved = move_body(
        stage,
        rules,
        state,
        &hero.body,
        hero.vx,
        hero.vy,
        hero.ground,
    );
    hero.body.x = moved.x;
    hero.body.y = moved.y;
    hero.ground = moved.floor;
    if moved.ceiling_column != NONE {
        hero.jump = 0;
        hero.vy = 0;
    }
    if moved.wall_row != NONE || moved.x < 0 {
        hero.body.x = moved.x.max(0);
        hero.vx = 0;
    }

    hero.vx = dragged(hero.vx, rules.drag_x);
    hero.vy = dragged(hero.vy, rules.drag_y);
    if !hero.ground {
        hero.vy = (hero.vy + rules.gravity).min(TOP_SPEED);
    }
    moved
}

/// What these buttons add to the speed in a tick.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn push_of(rules: &Rules, held: i32) -> i32 {
    let mut push = rules.walk;
    if held & button::SPEED != 0 {
        push = rules.run;
    }
    push * direction(held)
}

/// -1 for left, 1 for right, 0 for neither or both.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn direction(held: i32) -> i32 {
    ((held & button::RIGHT) >> 1) - (held & button::LEFT)
}

/// Springs off a sprite whose middle is at height `from`.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn bounce(stage: &[i32], rules: &Rules, state: &[i32], hero: &mut Hero, from: i32) {
    let dy = from - hero.body.y;
    hero.body.y = move_body(stage, rules, state, &hero.body, 0, dy, false).y;
    hero.jump = rules.bounce_ticks;
    hero.vy = -hero.jump * rules.jump_speed;
    hero.ground = false;
}
