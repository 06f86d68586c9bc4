//! Sprites that enter with the view.

use super::layout::*;
use super::sprite::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;

/// One edge of the view, which is centred on the player as far as the level allows.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn camera(centre: i32, view: i32, tiles: i32) -> i32 {
    (centre - (view >> 1)).min(tiles * TILE - view).max(0)
}

/// Adds the sprites whose cell has just come within a tile of the view, and fires the cannons.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn spawn(stage: &[i32], rules: &Rules, state: &mut [i32], left: i32) {
    state[at::FUSE] -= 1;
    if left < state[at::QUIET] || left >= state[at::QUIET + 1] || state[at::FUSE] == 0 {
        survey(stage, rules, state, left);
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
fn survey(stage: &[i32], rules: &Rules, state: &mut [i32], left: i32) {
    let first = (left >> TILE_BITS) - 1;
    let last = ((left + rules.view_x) >> TILE_BITS) + 1;
    let top = camera(state[at::Y], rules.view_y, rules.rows);
    let highest = (top >> TILE_BITS) - 1;
    let lowest = ((top + rules.view_y) >> TILE_BITS) + 1;
    let volley = state[at::FUSE] == 0;
    let begin = stage[index_of(rules.spawns + first.max(0))];
    let mut origin = begin;
    let end = stage[index_of(rules.spawns + (last + 1).min(rules.columns))];
    while origin < end {
        let source = load_spawn(stage, origin as usize);
        let was_in_view = source.column >= state[at::VIEW]
            && source.column <= state[at::VIEW + 1]
            && source.row >= state[at::VIEW + 2]
            && source.row <= state[at::VIEW + 3];
        let due = if source.cannon != 0 {
            volley
        } else {
            !was_in_view
        };
        if due && source.row >= highest && source.row <= lowest {
            emit(stage, rules, state, origin);
        }
        origin += Spawn::WORDS as i32;
    }
    state[at::FUSE] += rules.cannon_period * bit(volley);
    state[at::VIEW] = first;
    state[at::VIEW + 1] = last;
    state[at::VIEW + 2] = highest;
    state[at::VIEW + 3] = lowest;

    // Nothing changes until the view moves back a column, or on so far that a spawn leaves or
    // enters it. A level higher than the view is surveyed on every tick.
    let leaves = (load_spawn(stage, begin as usize).column + 2) * TILE;
    let enters = (load_spawn(stage, end as usize).column - 1) * TILE - rules.view_x;
    state[at::QUIET] = ((first + 1) * TILE).max((last - 1) * TILE - rules.view_x);
    state[at::QUIET + 1] = leaves.min(enters) * bit(rules.rows * TILE <= rules.view_y);
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
fn emit(stage: &[i32], rules: &Rules, state: &mut [i32], origin: i32) {
    let source = load_spawn(stage, origin as usize);
    let mut x = source.column * TILE + 8 * PX;
    let mut y = source.row * TILE + 15 * PX;
    let away = x - state[at::X];
    let facing = 1 - 2 * bit(away > TILE);
    let mut wanted = true;
    if source.cannon != 0 {
        wanted = away.abs() > rules.cannon_shy;
        x += facing * 8 * PX;
    } else {
        // A cell has one sprite out at a time.
        for index in 0..state[at::SPRITES] {
            let other = load_sprite(&*state, slot(rules, index));
            if other.origin == origin && other.kind != NONE {
                wanted = false;
            }
        }
        if kind_of(stage, rules, source.kind).motion == motion::PLANT {
            x += 9 * PX;
            y += 3 * PX;
        }
    }
    if wanted {
        let mut sprite = new_sprite(stage, rules, source.kind, x, y, facing);
        sprite.origin = origin;
        add_sprite(rules, state, &sprite);
    }
}
