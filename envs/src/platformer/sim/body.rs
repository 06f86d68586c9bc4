//! Moving a box through the grid.

use super::layout::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;

/// Vertical moves go in pieces of at most this.
const STRIDE: i32 = 8 * PX;

/// `x` is the centre and `y` the feet.
#[cfg_attr(feature = "gpu", derive(CubeType))]
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub x: i32,
    pub y: i32,
    pub half_width: i32,
    pub height: i32,
    /// The cell that last stopped it from the side or from above.
    pub hit_column: i32,
    pub hit_row: i32,
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn body(x: i32, y: i32, half_width: i32, height: i32) -> Body {
    Body {
        x,
        y,
        half_width,
        height,
        hit_column: 0,
        hit_row: 0,
    }
}

/// Moves sideways by less than a tile, and says whether a wall stopped it.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn move_x(stage: &[i32], rules: &Rules, state: &[i32], body: &mut Body, dx: i32) -> bool {
    let column = (leading_edge(&*body, dx) + dx) >> TILE_BITS;
    let mut blocked = false;
    if dx != 0 {
        let mut row = (body.y - body.height) >> TILE_BITS;
        // The cell that holds the feet never blocks.
        let last = (body.y >> TILE_BITS) - bit(column == body.x >> TILE_BITS);
        while row <= last {
            if cell_at(stage, rules, state, column, row) & cell::STOPS_SIDE != 0 {
                blocked = true;
                body.hit_column = column;
                body.hit_row = row;
            }
            row += 1;
        }
    }
    if blocked {
        snap_x(body, dx);
    } else {
        body.x += dx;
    }
    blocked
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn leading_edge(body: &Body, dx: i32) -> i32 {
    if dx > 0 {
        body.x + body.half_width
    } else {
        body.x - body.half_width
    }
}

/// Puts the leading edge at the end of the column that it is in.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn snap_x(body: &mut Body, dx: i32) {
    let start = (leading_edge(&*body, dx) >> TILE_BITS) << TILE_BITS;
    if dx > 0 {
        body.x = start + TILE - PX - body.half_width;
    } else {
        body.x = start + body.half_width;
    }
}

/// Moves up or down, and says whether a ceiling or a floor stopped it.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn move_y(stage: &[i32], rules: &Rules, state: &[i32], body: &mut Body, dy: i32) -> bool {
    let own = body.x >> TILE_BITS;
    // A body is at most a tile wide, so one corner at most is in another column.
    let left = (body.x - body.half_width) >> TILE_BITS;
    let right = (body.x + body.half_width) >> TILE_BITS;
    let other = left + right - own;
    let mut rest = dy;
    let mut blocked = false;
    while rest != 0 && !blocked {
        let piece = rest.max(-STRIDE).min(STRIDE);
        let mut row = (body.y + piece + PX) >> TILE_BITS;
        let mut stops = variable(cell::STOPS_FALL);
        if dy < 0 {
            row = (body.y + piece - body.height) >> TILE_BITS;
            stops = cell::STOPS_RISE;
        }
        if row != body.y >> TILE_BITS && cell_at(stage, rules, state, own, row) & stops != 0 {
            blocked = true;
            body.hit_column = own;
        } else if other != own && cell_at(stage, rules, state, other, row) & stops != 0 {
            blocked = true;
            body.hit_column = other;
        }
        if !blocked {
            body.y += piece;
            rest -= piece;
        } else if dy < 0 {
            body.hit_row = row;
            body.y = (((body.y - body.height) >> TILE_BITS) << TILE_BITS) + body.height;
        } else {
            body.y = (((body.y - PX) >> TILE_BITS) << TILE_BITS) + TILE - PX;
        }
    }
    blocked
}
