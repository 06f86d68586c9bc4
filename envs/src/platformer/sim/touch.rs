//! What happens when things meet.

use super::hero::*;
use super::layout::*;
use super::sprite::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;

/// Whether the player overlaps a sprite whose feet are at (`x`, `y`).
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn touches(hero: &Hero, x: i32, y: i32, reach: i32, height: i32) -> bool {
    let dy = hero.body.y - y;
    (hero.body.x - x).abs() < reach && dy > -height && dy < hero.body.height
}

/// Whether a touch comes from above.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn is_stomp(hero: &Hero, y: i32) -> bool {
    hero.vy > 0 && hero.body.y <= y && !(hero.ground && hero.was_ground)
}

/// The player has touched the sprite in `slot`.
#[cfg_attr(feature = "gpu", cube)]
pub fn meet(stage: &[i32], rules: &Rules, state: &mut [i32], slot: usize) {
    let mut hero = load_hero(rules, &*state);
    let mut sprite = load_sprite(&*state, slot);
    let kind = kind_of(stage, rules, sprite.kind);
    unsettle(&mut sprite);
    let resting = kind.role == role::SHELL && sprite.facing == 0;
    if kind.role > role::SHELL {
        if kind.role != role::SHOT {
            collect(rules, state, kind.role);
            sprite.kind = NONE;
        }
    } else if kind.stompable != 0 && is_stomp(&hero, sprite.y) {
        bounce(
            stage,
            rules,
            &*state,
            &mut hero,
            sprite.y - (kind.height >> 1),
        );
        store_hero(rules, state, &hero);
        state[at::SAFE] = 1;
        if kind.role == role::SHELL {
            sprite.facing = bit(resting) * state[at::FACING];
        } else {
            squash(stage, rules, &mut sprite, kind.stomped_into);
        }
    } else if resting {
        state[at::SAFE] = 1;
        sprite.facing = state[at::FACING];
    } else {
        hurt(rules, state, status::HIT + sprite.kind);
    }
    store_sprite(state, slot, &sprite);
}

/// A hit takes a power-up, or else a hit point, or else ends the play with the status `cause`.
#[cfg_attr(feature = "gpu", cube)]
pub fn hurt(rules: &Rules, state: &mut [i32], cause: i32) {
    if state[at::SAFE] == 0 && state[at::STATUS] == status::RUNNING {
        if state[at::SIZE] > 0 {
            state[at::SIZE] -= 1;
            state[at::PAUSE] = rules.change_ticks;
            state[at::SAFE] = rules.safe_ticks;
        } else if state[at::SPARE_HITS] > 0 {
            state[at::SPARE_HITS] -= 1;
            state[at::SAFE] = rules.safe_ticks;
        } else {
            state[at::STATUS] = cause;
        }
    }
}

#[cfg_attr(feature = "gpu", cube)]
fn squash(stage: &[i32], rules: &Rules, sprite: &mut Sprite, into: i32) {
    sprite.kind = into;
    sprite.vy = 0;
    if into != NONE {
        let kind = kind_of(stage, rules, into);
        sprite.leeway = new_sprite(stage, rules, into, sprite.x, sprite.y, 1).leeway;
        if kind.role == role::SHELL {
            // A new shell has already made its first move.
            sprite.facing = 0;
            sprite.base = 0;
            sprite.y -= kind.pop;
            sprite.vy = dragged(-kind.pop, kind.drag_y) + kind.gravity;
        }
    }
}

#[cfg_attr(feature = "gpu", cube)]
fn collect(rules: &Rules, state: &mut [i32], gift: i32) {
    let size = 1 + bit(gift == role::FIRE);
    if gift == role::LIFE {
        state[at::LIVES] += 1;
    } else if state[at::SIZE] < size {
        state[at::SIZE] = size;
        state[at::PAUSE] = rules.change_ticks;
    } else {
        state[at::COINS] += 1;
    }
}

/// A head or a shell has hit a cell: it gives out what it holds or breaks, and jolts whatever
/// stands on it.
#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
pub fn bump(stage: &[i32], rules: &Rules, state: &mut [i32], column: i32, row: i32, hard: bool) {
    let bits = cell_at(stage, rules, &*state, column, row);
    if bits & (cell::GIVES | cell::BRICK) != 0 {
        for index in 0..state[at::SPRITES] {
            jolt(stage, rules, state, slot(rules, index), column, row);
        }
        if hard || bits & cell::GIVES != 0 {
            use_up(state, bits);
        }
        state[at::COINS] += bit(bits & cell::GIVES_COIN != 0);
        if bits & (cell::GIVES_POWER | cell::GIVES_LIFE) != 0 {
            let mut gift = rules.mushroom;
            if bits & cell::GIVES_LIFE != 0 {
                gift = rules.life;
            } else if state[at::SIZE] > 0 {
                gift = rules.flower;
            }
            let x = column * TILE + 9 * PX;
            let mut item = new_sprite(stage, rules, gift, x, row * TILE + 7 * PX, 1);
            item.timer = 1;
            add_sprite(rules, state, &item);
        }
    }
}

#[cfg_attr(feature = "gpu", cube)]
fn jolt(stage: &[i32], rules: &Rules, state: &mut [i32], slot: usize, column: i32, row: i32) {
    let mut sprite = load_sprite(&*state, slot);
    unsettle(&mut sprite);
    if sprite.kind != NONE && (sprite.y - PX) >> TILE_BITS == row - 1 {
        let kind = kind_of(stage, rules, sprite.kind);
        let over = (sprite.x - column * TILE - 8 * PX).abs() < 8 * PX + kind.half_width;
        if over && kind.motion != motion::FLIER && kind.role != role::SHOT {
            if kind.role == role::ENEMY {
                sprite.kind = NONE;
            } else if kind.gravity > 0 {
                sprite.facing = -state[at::FACING];
                sprite.vy = -rules.jolt;
            }
        }
    }
    store_sprite(state, slot, &sprite);
}

/// The moving shell or the fireball in `own` strikes the enemies and shells that it overlaps.
#[cfg_attr(feature = "gpu", cube)]
pub fn strike(stage: &[i32], rules: &Rules, state: &mut [i32], own: usize) {
    let missile = load_sprite(&*state, own);
    let weapon = kind_of(stage, rules, missile.kind);
    for index in 0..state[at::SPRITES] {
        let other = slot(rules, index);
        let target = load_sprite(&*state, other);
        if other != own && target.kind != NONE && state[own] != NONE {
            let kind = kind_of(stage, rules, target.kind);
            let dy = missile.y - target.y;
            let near = (missile.x - target.x).abs() < weapon.reach;
            if kind.role <= role::SHELL && near && dy > -kind.height && dy < weapon.height {
                let is_shell = kind.role == role::SHELL;
                let withstands = kind.fireproof != 0 || (is_shell && target.facing != 0);
                if weapon.role == role::SHELL || !withstands {
                    state[other] = NONE;
                }
                if weapon.role == role::SHOT || is_shell {
                    state[own] = NONE;
                }
            }
        }
    }
}
