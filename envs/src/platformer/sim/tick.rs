//! One tick of the whole world.

use super::hero::*;
use super::layout::*;
use super::spawn::*;
use super::sprite::*;
use super::touch::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;

/// How far below the level, and how far beside the view, things are gone.
const DEPTH: i32 = 2 * TILE;
const FRINGE: i32 = 4 * TILE;
const MAX_FIREBALLS: i32 = 2;

/// Advances `state` by one tick with the buttons `held`. A finished state stays as it is.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn step(stage: &[i32], rules: &Rules, state: &mut [i32], held: i32) {
    // The last word of the header is read first, so that the CPU checks the bounds only once.
    if state[at::SPRITES] >= 0 && state[at::STATUS] == status::RUNNING {
        if state[at::PAUSE] > 0 {
            state[at::PAUSE] -= 1;
        } else if state[at::Y] > rules.rows * TILE + DEPTH {
            state[at::STATUS] = status::FELL;
        } else if state[at::TICK] >= rules.time_limit {
            state[at::STATUS] = status::OUT_OF_TIME;
        } else {
            tick(stage, rules, state, held);
        }
    }
}

/// What moving the sprites has shown to need doing, one bit each.
const REMOVED: i32 = 1;
const NEAR: i32 = 2;
const MISSILE: i32 = 4;

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn tick(stage: &[i32], rules: &Rules, state: &mut [i32], held: i32) {
    state[at::TICK] += 1;
    let left = camera(state[at::X], rules.view_x, rules.columns);
    spawn(stage, rules, state, left);
    // Sprites go by where the player was, and move before they can be jolted.
    let hero_x = state[at::X];
    let head = move_player(stage, rules, state, held);
    let mut chores = move_sprites(stage, rules, state, left, hero_x);
    if head.column != NONE {
        let hard = state[at::SIZE] > 0;
        bump(stage, rules, state, head.column, head.row, hard);
        chores |= REMOVED;
    }
    if chores & NEAR != 0 {
        meet_all(stage, rules, state);
    }
    if chores & MISSILE != 0 {
        strike_all(stage, rules, state);
    }
    if chores & REMOVED != 0 {
        close_ranks(rules, state);
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn move_sprites(stage: &[i32], rules: &Rules, state: &mut [i32], left: i32, hero_x: i32) -> i32 {
    let mut chores = 0i32;
    for index in 0..state[at::SPRITES] {
        let own = slot(rules, index);
        let before = load_sprite(&*state, own);
        let beside = (before.x - left + FRINGE) as u32 > (rules.view_x + 2 * FRINGE) as u32;
        let gone = beside && before.leeway != TRACKED;
        if before.kind == NONE || gone || before.y > rules.rows * TILE + DEPTH {
            state[own] = NONE;
            chores |= REMOVED;
        } else {
            if !drift(stage, rules, state, own, hero_x) {
                chores |= walk_in_world(stage, rules, state, own);
            }
            let after = load_sprite(&*state, own);
            let near = ((after.x - state[at::X] + rules.reach) as u32) < (2 * rules.reach) as u32;
            chores |= NEAR * (bit(near) & bit(after.y - state[at::Y] < rules.tallest));
        }
    }
    chores
}

/// A wall ends a fireball, and takes a blow from a shell. Gives [`MISSILE`] for either in flight.
#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
fn walk_in_world(stage: &[i32], rules: &Rules, state: &mut [i32], own: usize) -> i32 {
    let mut sprite = load_sprite(&*state, own);
    let wall = walk(stage, rules, &*state, &mut sprite);
    store_sprite(state, own, &sprite);
    let kind = kind_of(stage, rules, sprite.kind);
    if wall != NONE && kind.role == role::SHOT {
        state[own] = NONE;
    } else if wall != NONE && kind.role == role::SHELL {
        let column = (sprite.x >> TILE_BITS) - sprite.facing;
        bump(stage, rules, state, column, wall, true);
    }
    MISSILE * bit(is_missile(&kind) && sprite.facing != 0)
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn move_player(stage: &[i32], rules: &Rules, state: &mut [i32], held: i32) -> Bump {
    let mut hero = load_hero(rules, &*state);
    state[at::SAFE] = (state[at::SAFE] - 1).max(0);
    if direction(held) != 0 && !hero.ducking {
        state[at::FACING] = direction(held);
    } else if hero.vx.abs() > 2 * PX {
        state[at::FACING] = 1 - 2 * bit(hero.vx < 0);
    }
    if state[at::SIZE] == 2 && held & button::SPEED > state[at::HELD] & button::SPEED {
        shoot(stage, rules, state);
    }
    state[at::HELD] = held;

    let mut head = Bump {
        column: NONE,
        row: 0,
    };
    if rules.feel == 0 {
        let plain = move_hero(stage, rules, &*state, &mut hero, held, false);
        head.column = plain.column;
        head.row = plain.row;
        store_hero(rules, state, &hero);
        state[at::PROGRESS] = hero.body.x;
    } else {
        move_player_with_feel(stage, rules, state, held, &mut head);
    }
    if state[at::X] > rules.exit {
        state[at::X] = rules.exit;
        state[at::PROGRESS] = state[at::PROGRESS].min(rules.exit);
        state[at::VX] = 0;
        state[at::STATUS] = status::CLEARED;
    }
    let column = state[at::X] >> TILE_BITS;
    let waist = (state[at::Y] - (state[at::HEIGHT] >> 1)) >> TILE_BITS;
    if waist < rules.rows {
        state[at::COLUMN] = column;
    }
    if rules.has_coins != 0 {
        let bits = cell_at(stage, rules, &*state, column, waist);
        if bits & cell::COIN != 0 {
            use_up(state, bits);
            state[at::COINS] += 1;
        }
    }
    head
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
fn move_player_with_feel(
    stage: &[i32],
    rules: &Rules,
    state: &mut [i32],
    held: i32,
    head: &mut Bump,
) {
    let mut hero = load_hero(rules, &*state);
    let bumped = move_hero(stage, rules, &*state, &mut hero, held, true);
    head.column = bumped.column;
    head.row = bumped.row;
    store_hero(rules, state, &hero);
    let mut progress = hero.body.x;
    if rules.field != 0 {
        progress = progress_at(stage, rules, hero.body.x, hero.body.y, hero.poise.keys);
    }
    if progress != ASTRAY {
        state[at::PROGRESS] = progress;
    }
    if hero.poise.touch & feature::EXIT != 0 {
        state[at::STATUS] = status::CLEARED;
    } else if hero.poise.touch & feature::KILLS != 0 {
        state[at::STATUS] = status::DEADLY;
    } else if hero.poise.touch != 0 {
        hurt(rules, state, status::HAZARD);
    }
}

/// The newest sprite is met first.
#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
fn meet_all(stage: &[i32], rules: &Rules, state: &mut [i32]) {
    let mut index = state[at::SPRITES];
    while index > 0 {
        index -= 1;
        let sprite = load_sprite(&*state, slot(rules, index));
        if sprite.kind != NONE {
            let kind = kind_of(stage, rules, sprite.kind);
            if touches(
                &load_hero(rules, &*state),
                sprite.x,
                sprite.y,
                kind.reach,
                kind.height,
            ) {
                meet(stage, rules, state, slot(rules, index));
            }
        }
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
fn close_ranks(rules: &Rules, state: &mut [i32]) {
    let mut kept = 0i32;
    for index in 0..state[at::SPRITES] {
        let sprite = load_sprite(&*state, slot(rules, index));
        if sprite.kind != NONE {
            store_sprite(state, slot(rules, kept), &sprite);
            kept += 1;
        }
    }
    state[at::SPRITES] = kept;
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
fn shoot(stage: &[i32], rules: &Rules, state: &mut [i32]) {
    let mut flying = 0i32;
    for index in 0..state[at::SPRITES] {
        flying += bit(state[slot(rules, index)] == rules.fireball);
    }
    if flying < MAX_FIREBALLS {
        let facing = state[at::FACING];
        let x = state[at::X] + facing * 6 * PX;
        let y = state[at::Y] - 20 * PX;
        add_sprite(
            rules,
            state,
            &new_sprite(stage, rules, rules.fireball, x, y, facing),
        );
    }
}

#[cfg_attr(feature = "gpu", cube)]
fn strike_all(stage: &[i32], rules: &Rules, state: &mut [i32]) {
    for index in 0..state[at::SPRITES] {
        let sprite = load_sprite(&*state, slot(rules, index));
        let moving = sprite.kind != NONE && sprite.facing != 0;
        if moving && is_missile(&kind_of(stage, rules, sprite.kind)) {
            strike(stage, rules, state, slot(rules, index));
        }
    }
}
