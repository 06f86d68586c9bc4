//! Everything that moves by itself.

use super::body::*;
use super::layout::*;
use super::surface::travel;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::words;

/// The `leeway` of a plant.
const ROOTED: i32 = -1;
/// The `leeway` of what follows a [`Track`]. It is there from the start, and wherever the view is.
pub const TRACKED: i32 = -2;
/// The `leeway` of what nothing will stop.
const FAR: i32 = 1 << 20;

words! {
    Sprite, load_sprite {
        kind: 0,
        x: 1,
        y: 2,
        vy: 3,
        /// -1 or 1; 0 for a shell at rest.
        facing: 4,
        /// Ticks that it has waited, or been on its track.
        timer: 5,
        /// A walker: 1 on the ground. A plant: its lowest `y`. Else where its track starts.
        base: 6,
        /// Where its [`Spawn`] is in the stage.
        origin: 7,
        /// Ticks for which it can go straight on without a look at the cells.
        leeway: 8,
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn slot(rules: &Rules, index: i32) -> usize {
    index_of(rules.sprites + index * Sprite::WORDS as i32)
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn store_sprite(state: &mut [i32], slot: usize, sprite: &Sprite) {
    let own = &mut state[slot..slot + Sprite::WORDS];
    own[0] = sprite.kind;
    own[1] = sprite.x;
    own[2] = sprite.y;
    own[3] = sprite.vy;
    own[4] = sprite.facing;
    own[5] = sprite.timer;
    own[6] = sprite.base;
    own[7] = sprite.origin;
    own[8] = sprite.leeway;
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn new_sprite(stage: &[i32], rules: &Rules, kind: i32, x: i32, y: i32, facing: i32) -> Sprite {
    let traits = kind_of(stage, rules, kind);
    let mut sprite = Sprite {
        kind,
        x,
        y,
        vy: -traits.pop,
        facing,
        timer: 0,
        base: 0,
        origin: NONE,
        leeway: 0,
    };
    if traits.motion == motion::PLANT {
        sprite.base = y;
        sprite.vy = -traits.speed;
        sprite.leeway = ROOTED;
    }
    sprite
}

#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn add_sprite(rules: &Rules, state: &mut [i32], sprite: &Sprite) {
    let count = state[at::SPRITES];
    if count < rules.capacity {
        store_sprite(state, slot(rules, count), sprite);
        state[at::SPRITES] = count + 1;
    } else {
        state[at::STATUS] = status::OVERFLOW;
    }
}

/// Makes a sprite look at the cells again, since they or its course may have changed.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn unsettle(sprite: &mut Sprite) {
    sprite.leeway = sprite.leeway.min(0);
}

/// Moves the sprite at `own` in `words` by one tick, if that needs no look at the cells. If it
/// says no, the sprite must [`walk`].
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn drift(stage: &[i32], rules: &Rules, words: &mut [i32], own: usize, hero_x: i32) -> bool {
    let mut sprite = load_sprite(&*words, own);
    let mut done = true;
    if sprite.leeway > 0 {
        let kind = kind_of(stage, rules, sprite.kind);
        sprite.leeway -= 1;
        sprite.x += sprite.facing * kind.speed;
        sprite.vy = dragged(sprite.vy, kind.drag_y);
        store_sprite(words, own, &sprite);
    } else if sprite.leeway == ROOTED {
        bob(&kind_of(stage, rules, sprite.kind), &mut sprite, hero_x);
        store_sprite(words, own, &sprite);
    } else if sprite.leeway == TRACKED {
        sprite.timer = (sprite.timer + 1).max(0);
        let place = place_on(stage, sprite.base, sprite.timer);
        sprite.facing = 1 - 2 * bit(stage[place] < sprite.x);
        sprite.x = stage[place];
        sprite.y = stage[place + 1];
        store_sprite(words, own, &sprite);
    } else {
        done = false;
    }
    done
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn bob(kind: &Kind, plant: &mut Sprite, hero_x: i32) {
    let mut may_turn = false;
    if plant.vy > 0 && plant.y >= plant.base {
        plant.y = plant.base;
        plant.timer += 1;
        may_turn = (hero_x - plant.x).abs() >= kind.shy + PX;
    } else if plant.vy < 0 && plant.base - plant.y > kind.rise {
        plant.y = plant.base - kind.rise;
        plant.timer += 1;
        may_turn = true;
    }
    if may_turn && plant.timer > kind.wait {
        plant.timer = 0;
        plant.vy = -plant.vy;
    }
    plant.y += plant.vy;
}

/// Moves a walker or a flier by one tick. Gives the row of the wall that turned it, else `NONE`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn walk(stage: &[i32], rules: &Rules, state: &[i32], sprite: &mut Sprite) -> i32 {
    let kind = kind_of(stage, rules, sprite.kind);
    let mut wall = variable(NONE);
    if kind.motion == motion::FLIER {
        sprite.x += sprite.facing * kind.speed;
        sprite.leeway = FAR * bit(!is_missile(&kind));
    } else if sprite.timer < kind.wait {
        // It is still rising out of its block.
        sprite.timer += 1;
        sprite.y -= kind.rise / kind.wait;
    } else {
        wall = stride(stage, rules, state, &kind, sprite);
    }
    wall
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn stride(stage: &[i32], rules: &Rules, state: &[i32], kind: &Kind, sprite: &mut Sprite) -> i32 {
    let mut dx = sprite.facing * kind.speed;
    if kind.turns_at_edges != 0 && sprite.base != 0 && dx != 0 {
        let ahead = (leading_edge(sprite.x, kind.half_width, dx) + dx) >> TILE_BITS;
        let below = cell_at(stage, rules, state, ahead, (sprite.y >> TILE_BITS) + 1);
        let x = ahead * TILE;
        let uneven = features_near(stage, rules, x, sprite.y)
            | features_near(stage, rules, x, sprite.y + TILE);
        if below & cell::STOPS_FALL == 0 && uneven & feature::SURFACE == 0 {
            sprite.x = snapped(sprite.x, kind.half_width, dx);
            sprite.facing = -sprite.facing;
            dx = 0;
        }
    }
    let from = body(sprite.x, sprite.y, kind.half_width, kind.height);
    let moved = travel(
        stage,
        rules,
        state,
        &from,
        dx,
        sprite.vy,
        sprite.base != 0,
        0,
    );
    if moved.wall_row != NONE {
        sprite.facing = -sprite.facing;
    }
    sprite.vy = dragged(sprite.vy * bit(moved.ceiling_column == NONE), kind.drag_y);
    if !moved.floor {
        sprite.vy = (sprite.vy + kind.gravity).min(TOP_SPEED);
    } else if kind.hop != 0 {
        sprite.vy = -kind.hop;
    }
    sprite.leeway = 0;
    let steady = moved.floor && sprite.base != 0 && kind.hop == 0 && moved.wall_row == NONE;
    let even = features_near(stage, rules, moved.x, moved.y) & feature::NEAR_SURFACE == 0;
    if steady && even && dx == sprite.facing * kind.speed && (dx == 0 || !is_missile(kind)) {
        sprite.leeway = leeway(stage, rules, state, kind, moved.x, moved.y, dx);
    }
    sprite.base = bit(moved.floor);
    sprite.x = moved.x;
    sprite.y = moved.y;
    moved.wall_row
}

/// Whether this is a shell or a fireball. They never drift while they move, since the world must
/// check what they strike.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn is_missile(kind: &Kind) -> bool {
    kind.role == role::SHELL || kind.role == role::SHOT
}

/// Ticks until a walker's leading edge enters a column that is not plain floor, as far as the
/// next two columns tell.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn leeway(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    kind: &Kind,
    x: i32,
    y: i32,
    dx: i32,
) -> i32 {
    let edge = leading_edge(x, kind.half_width, dx);
    let column = edge >> TILE_BITS;
    let row = y >> TILE_BITS;
    let mut ticks = 0i32;
    if dx == 0 {
        ticks = FAR;
    } else if cell_at(stage, rules, state, column, row + 1) & cell::STOPS_FALL != 0 {
        let within = edge & (TILE - 1);
        let mut room = if dx > 0 { TILE - 1 - within } else { within };
        if (column as u32) < rules.columns as u32 && (row as u32) < rules.rows as u32 {
            let near = stage[index_of(rules.arounds + column * rules.rows + row)];
            let top = ((y - kind.height) >> TILE_BITS) - row + around::ABOVE;
            let floor = 2i32 << around::ABOVE;
            let body_and_floor = 2 * floor - (1i32 << top);
            let step = around::ROWS * (1 - 2 * bit(dx < 0));
            let own = around::LEFT * around::ROWS;
            let first = bit(near & state[at::DOUBT] == 0)
                & bit((near >> (own + step)) & body_and_floor == floor);
            let second = first & bit((near >> (own + 2 * step)) & body_and_floor == floor);
            room += (first + second) * TILE;
        }
        ticks = room / kind.speed;
    }
    ticks
}
