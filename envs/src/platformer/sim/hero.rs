//! The player's own movement: all of a tick that depends on buttons and terrain alone.
//!
//! The plain law is here, in parts. A stage with a [`Feel`] puts more between the same parts.

use super::body::*;
use super::feel::move_with_feel;
use super::layout::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;

#[cfg_attr(feature = "gpu", derive(CubeType))]
#[derive(Clone, Copy, Debug)]
pub struct Hero {
    pub body: Body,
    pub vx: i32,
    pub vy: i32,
    /// How far holding the button lifts it on the next tick.
    pub jump: i32,
    pub ground: bool,
    pub was_ground: bool,
    pub may_jump: bool,
    pub ducking: bool,
    pub large: bool,
    pub poise: Poise,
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
        poise: load_poise(state, at::POISE),
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn store_hero(rules: &Rules, state: &mut [i32], hero: &Hero) {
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
    if rules.feel != 0 {
        store_poise(state, at::POISE, &hero.poise);
    }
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
        poise: copy_poise(&hero.poise),
    }
}

/// The cell that a head has hit; `column` is [`NONE`] if there is none.
#[cfg_attr(feature = "gpu", derive(CubeType))]
#[derive(Clone, Copy, Debug)]
pub struct Bump {
    pub column: i32,
    pub row: i32,
}

/// Moves the player by one tick. `feeling` says whether the stage has a [`Feel`]; a caller that
/// passes a constant gets a loop without the other law in it.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn move_hero(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    hero: &mut Hero,
    held: i32,
    feeling: bool,
) -> Bump {
    let mut bump = Bump {
        column: NONE,
        row: 0,
    };
    if feeling {
        move_with_feel(stage, rules, state, hero, held, &mut bump);
    } else {
        crouch(rules, hero, held);
        let jumping = held & button::JUMP != 0;
        let ready = hero.ground && hero.may_jump;
        rise(rules, hero, jumping, ready);
        hero.may_jump = hero.ground && !jumping;
        if !hero.ducking {
            hero.vx += push_of(rules, held);
        }
        stand_still(rules, hero);
        let (dx, dy) = (hero.vx, hero.vy);
        let moved = move_body(stage, rules, state, &hero.body, dx, dy, hero.ground);
        arrive(rules, hero, &moved, &mut bump);
    }
    bump
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub(super) fn crouch(rules: &Rules, hero: &mut Hero, held: i32) {
    hero.was_ground = hero.ground;
    if hero.ground {
        hero.ducking = hero.large && held & button::DOWN != 0;
    }
    hero.body.height = rules.height;
    if hero.large && !hero.ducking {
        hero.body.height = rules.large_height;
    }
}

/// Begins a jump if it is `ready`, or goes on with one, for as long as it is `jumping`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub(super) fn rise(rules: &Rules, hero: &mut Hero, jumping: bool, ready: bool) {
    if !jumping {
        hero.jump = 0;
    } else if ready {
        hero.jump = rules.lift;
        hero.vy = -rules.launch;
    } else if hero.jump > 0 {
        hero.vy = -hero.jump;
        hero.jump = (hero.jump - rules.fade).max(0);
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub(super) fn stand_still(rules: &Rules, hero: &mut Hero) {
    if hero.vx.abs() < rules.standstill {
        hero.vx = 0;
    }
}

/// Takes the outcome of a move, and then drag and gravity.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub(super) fn arrive(rules: &Rules, hero: &mut Hero, moved: &Moved, bump: &mut Bump) {
    hero.body.x = moved.x;
    hero.body.y = moved.y;
    hero.ground = moved.floor;
    bump.column = moved.ceiling_column;
    bump.row = moved.ceiling_row;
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
    hero.jump = rules.bounce;
    hero.vy = -hero.jump;
    hero.ground = false;
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn copy_poise(poise: &Poise) -> Poise {
    Poise {
        clock: poise.clock,
        held: poise.held,
        facing: poise.facing,
        grace: poise.grace,
        buffered: poise.buffered,
        spent: poise.spent,
        forced: poise.forced,
        wall: poise.wall,
        lock: poise.lock,
        dash: poise.dash,
        ladder: poise.ladder,
        ride: poise.ride,
        keys: poise.keys,
        touch: poise.touch,
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn store_poise(state: &mut [i32], from: usize, poise: &Poise) {
    let own = &mut state[from..from + Poise::WORDS];
    own[0] = poise.clock;
    own[1] = poise.held;
    own[2] = poise.facing;
    own[3] = poise.grace;
    own[4] = poise.buffered;
    own[5] = poise.spent;
    own[6] = poise.forced;
    own[7] = poise.wall;
    own[8] = poise.lock;
    own[9] = poise.dash;
    own[10] = poise.ladder;
    own[11] = poise.ride;
    own[12] = poise.keys;
    own[13] = poise.touch;
}
