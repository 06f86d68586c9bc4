//! Cells that are filled up to a line: slopes, slabs, doors and the tops of ladders. The grid
//! takes them for empty, so a move is corrected before and after it.

use super::body::*;
use super::layout::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;

/// Beside what a slope rises, a body steps up or down this far.
const STEP: i32 = 3 * PX;
/// In place of a height: there is no surface.
pub const NO_SURFACE: i32 = 1 << 30;

/// [`move_body`], and over surfaces too. It goes through those with a bit of `passes`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn travel(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    from: &Body,
    dx: i32,
    dy: i32,
    grounded: bool,
    passes: i32,
) -> Moved {
    let near = features_near(stage, rules, from.x, from.y) & feature::NEAR_SURFACE != 0;
    let mut start = body(from.x, from.y, from.half_width, from.height);
    let mut blocked = false;
    let mut reach = variable(dy);
    if near {
        let y = mounted(
            stage,
            rules,
            from.x,
            from.y,
            from.half_width,
            from.height,
            dx,
            passes,
        );
        blocked = y == NO_SURFACE;
        start.y = start.y.min(y);
        // On the ground it feels for a floor that falls away under it.
        if grounded && dy > 0 {
            reach = dy.max(dx.abs() + STEP);
        }
    }
    let across = dx * bit(!blocked);
    let mut moved = move_body(
        stage,
        rules,
        state,
        &start,
        across,
        reach,
        grounded && !near,
    );
    if near {
        if blocked {
            moved.wall_row = (start.y >> TILE_BITS).max(0);
        }
        let (left, right) = (moved.x - start.half_width, moved.x + start.half_width);
        if dy < 0 {
            let (top, bottom) = (moved.y - start.height, start.y - start.height - TILE);
            let solid = passes | feature::ONE_WAY;
            if surface(stage, rules, left, right, top, bottom, solid) != NO_SURFACE {
                moved.y = start.y;
                moved.ceiling_column = moved.x >> TILE_BITS;
                moved.ceiling_row = bottom >> TILE_BITS;
            }
        } else {
            let y = surface(stage, rules, left, right, start.y, moved.y + PX, passes);
            if y <= moved.y {
                moved.y = y;
                moved.floor = true;
            } else if !moved.floor {
                moved.y = start.y + dy;
            }
        }
    }
    moved
}

/// The height of the feet after going sideways up whatever rises there, or [`NO_SURFACE`] if it
/// rises like a wall.
#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
#[allow(clippy::too_many_arguments)]
fn mounted(
    stage: &[i32],
    rules: &Rules,
    x: i32,
    y: i32,
    half_width: i32,
    height: i32,
    dx: i32,
    passes: i32,
) -> i32 {
    let (left, right) = (x + dx.min(0) - half_width, x + dx.max(0) + half_width);
    let step = dx.abs() + STEP;
    let (top, solid) = (y - height.max(step), passes | feature::ONE_WAY);
    let mut highest = surface(stage, rules, left, right, top, y, solid).min(y);
    if highest < y - step {
        highest = NO_SURFACE;
    }
    highest
}

/// Where the feet of a body from `left` to `right` would be on the highest surface in the rows from
/// `top` to `bottom`. One-way surfaces above `top` do not count.
#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
pub fn surface(
    stage: &[i32],
    rules: &Rules,
    left: i32,
    right: i32,
    top: i32,
    bottom: i32,
    passes: i32,
) -> i32 {
    let mut highest = variable(NO_SURFACE);
    for column in (left >> TILE_BITS)..(right >> TILE_BITS) + 1 {
        for row in (top >> TILE_BITS)..(bottom >> TILE_BITS) + 1 {
            let bits = feature_at(stage, rules, column, row);
            if bits & feature::SURFACE != 0 && bits & passes == 0 {
                let low = (bits >> feature::LEFT_BITS) & 31;
                let rise = ((bits >> feature::RIGHT_BITS) & 31) - low;
                let corner = if rise > 0 { right } else { left };
                let along = (corner - column * TILE).clamp(0, TILE);
                let y = (row + 1) * TILE - (low + 1) * PX - rise * (along >> 4);
                if y >= top || bits & feature::ONE_WAY == 0 {
                    highest = highest.min(y);
                }
            }
        }
    }
    highest
}
