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
    if state[at::STATUS] == status::RUNNING {
        if state[at::PAUSE] > 0 {
            state[at::PAUSE] -= 1;
        } else if state[at::Y] > rules.rows * TILE + DEPTH {
            state[at::STATUS] = status::FELL;
        } else if state[at::TICK] >= rules.time_limit {
            state[at::STATUS] = status::OUT_OF_TIME;
        } else {
            state[at::TICK] += 1;
            let left = camera(state[at::X], rules.view_x, rules.columns);
            forget(rules, state, left);
            spawn(stage, rules, state, left);
            let missiles = move_sprites(stage, rules, state);
            move_player(stage, rules, state, held);
            if missiles {
                strike_all(stage, rules, state);
            }
        }
    }
}

/// Closes the ranks over the sprites that were removed, or have left the view.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn forget(rules: &Rules, state: &mut [i32], left: i32) {
    let mut kept = 0i32;
    for index in 0..state[at::SPRITES] {
        let sprite = load_sprite(&*state, slot(rules, index));
        let beside = sprite.x < left - FRINGE || sprite.x > left + rules.view_x + FRINGE;
        if sprite.kind != NONE && !beside && sprite.y <= rules.rows * TILE + DEPTH {
            if kept != index {
                store_sprite(state, slot(rules, kept), &sprite);
            }
            kept += 1;
        }
    }
    state[at::SPRITES] = kept;
}

/// Says whether any is a shell or a fireball.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn move_sprites(stage: &[i32], rules: &Rules, state: &mut [i32]) -> bool {
    let mut missiles = false;
    for index in 0..state[at::SPRITES] {
        let own = slot(rules, index);
        let mut sprite = load_sprite(&*state, own);
        if sprite.kind != NONE {
            let kind = kind_of(stage, rules, sprite.kind);
            let wall = move_sprite(stage, rules, &*state, &kind, &mut sprite, state[at::X]);
            if wall != NONE && kind.role == role::SHOT {
                sprite.kind = NONE;
            }
            store_sprite(state, own, &sprite);
            if kind.role == role::SHELL || kind.role == role::SHOT {
                missiles = true;
                if wall != NONE && kind.role == role::SHELL {
                    let column = (sprite.x >> TILE_BITS) - sprite.facing;
                    bump(stage, rules, state, column, wall, true);
                }
            }
        }
    }
    missiles
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn move_player(stage: &[i32], rules: &Rules, state: &mut [i32], held: i32) {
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

    if move_hero(stage, rules, &*state, &mut hero, held) {
        let column = hero.body.hit_column;
        bump(stage, rules, state, column, hero.body.hit_row, hero.large);
    }
    if hero.body.x > rules.exit {
        hero.body.x = rules.exit;
        hero.vx = 0;
        state[at::STATUS] = status::CLEARED;
    }
    let column = hero.body.x >> TILE_BITS;
    if hero.body.y < rules.rows * TILE + (hero.body.height >> 1) {
        state[at::COLUMN] = column;
    }
    let waist = (hero.body.y - (hero.body.height >> 1)) >> TILE_BITS;
    let bits = cell_at(stage, rules, &*state, column, waist);
    if bits & cell::COIN != 0 {
        use_up(state, bits);
        state[at::COINS] += 1;
    }

    // The newest sprite is met first.
    let mut index = state[at::SPRITES];
    while index > 0 {
        index -= 1;
        let sprite = load_sprite(&*state, slot(rules, index));
        if sprite.kind != NONE {
            let kind = kind_of(stage, rules, sprite.kind);
            if touches(&hero, sprite.x, sprite.y, kind.reach, kind.height) {
                meet(stage, rules, state, &mut hero, slot(rules, index));
            }
        }
    }
    store_hero(state, &hero);
}

#[cfg_attr(feature = "gpu", cube)]
fn shoot(stage: &[i32], rules: &Rules, state: &mut [i32]) {
    let mut flying = 0i32;
    for index in 0..state[at::SPRITES] {
        flying += bit(state[slot(rules, index)] == rules.fireball);
    }
    if flying < MAX_FIREBALLS {
        let facing = state[at::FACING];
        let x = state[at::X] + facing * 6 * PX;
        let y = state[at::Y] - 20 * PX;
        add_sprite(rules, state, &new_sprite(stage, rules, rules.fireball, x, y, facing));
    }
}

#[cfg_attr(feature = "gpu", cube)]
fn strike_all(stage: &[i32], rules: &Rules, state: &mut [i32]) {
    for index in 0..state[at::SPRITES] {
        let sprite = load_sprite(&*state, slot(rules, index));
        if sprite.kind != NONE && sprite.facing != 0 {
            let part = kind_of(stage, rules, sprite.kind).role;
            if part == role::SHELL || part == role::SHOT {
                strike(stage, rules, state, slot(rules, index));
            }
        }
    }
}
