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
}

/// Where a move has ended, and what stopped it.
#[cfg_attr(feature = "gpu", derive(CubeType))]
#[derive(Clone, Copy, Debug)]
pub struct Moved {
    pub x: i32,
    pub y: i32,
    /// The row of a wall and the column of a ceiling, or [`NONE`].
    pub wall_row: i32,
    pub ceiling_column: i32,
    pub ceiling_row: i32,
    pub floor: bool,
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn body(x: i32, y: i32, half_width: i32, height: i32) -> Body {
    Body {
        x,
        y,
        half_width,
        height,
    }
}

/// Moves sideways by less than a tile, and then up or down. `grounded` says that the last move
/// ended on a floor.
///
/// Most moves pass through open air or along a floor, which one word of the stage shows. Only the
/// others probe cell by cell.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn move_body(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    body: &Body,
    dx: i32,
    dy: i32,
    grounded: bool,
) -> Moved {
    let column = body.x >> TILE_BITS;
    let row = body.y >> TILE_BITS;
    let resting = grounded && dy > 0;
    let mut clear = false;
    if (column as u32) < rules.columns as u32 && (row as u32) < rules.rows as u32 {
        let near = stage[index_of(rules.arounds + column * rules.rows + row)];
        // From here on, positions are counted from the top left of the cells around.
        let x = (body.x & (TILE - 1)) + around::LEFT * TILE;
        let y = (body.y & (TILE - 1)) + around::ABOVE * TILE;
        let left = ((x + dx.min(0) - body.half_width) >> TILE_BITS) * around::ROWS;
        let right = ((x + dx.max(0) + body.half_width) >> TILE_BITS) * around::ROWS;
        let columns = around::TOPS & ((2i32 << right) - (1i32 << left));
        if resting {
            let top = (y - body.height) >> TILE_BITS;
            let floor = (2i32 << around::ABOVE) << (((x + dx) >> TILE_BITS) * around::ROWS);
            let swept = columns * ((2i32 << around::ABOVE) - (1i32 << top.max(0)));
            clear = top >= 0 && near & (swept | floor | state[at::DOUBT]) == floor;
        } else {
            let top = (y + dy.min(0) - body.height) >> TILE_BITS;
            let bottom = (y + (dy + PX).max(0)) >> TILE_BITS;
            clear = top >= 0
                && bottom < around::ROWS
                && near & (columns * ((2i32 << bottom) - (1i32 << top))) == 0;
        }
    }
    let mut moved = unhindered(body.x + dx, body.y + dy * bit(!resting), resting);
    if !clear {
        // Kernels cannot assign a whole struct.
        let probed = probe(
            stage,
            rules,
            state,
            body.x,
            body.y,
            body.half_width,
            body.height,
            dx,
            dy,
        );
        moved.x = probed.x;
        moved.y = probed.y;
        moved.wall_row = probed.wall_row;
        moved.ceiling_column = probed.ceiling_column;
        moved.ceiling_row = probed.ceiling_row;
        moved.floor = probed.floor;
    }
    moved
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn unhindered(x: i32, y: i32, floor: bool) -> Moved {
    Moved {
        x,
        y,
        wall_row: NONE,
        ceiling_column: NONE,
        ceiling_row: 0,
        floor,
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
#[allow(clippy::too_many_arguments)]
fn probe(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    x: i32,
    y: i32,
    half_width: i32,
    height: i32,
    dx: i32,
    dy: i32,
) -> Moved {
    let mut moved = unhindered(x, y, false);
    if dx != 0 {
        probe_x(stage, rules, state, &mut moved, half_width, height, dx);
    }
    probe_y(stage, rules, state, &mut moved, half_width, height, dy);
    moved
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn probe_x(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    moved: &mut Moved,
    half_width: i32,
    height: i32,
    dx: i32,
) {
    let column = (leading_edge(moved.x, half_width, dx) + dx) >> TILE_BITS;
    let mut row = (moved.y - height) >> TILE_BITS;
    // The cell that holds the feet never blocks.
    let last = (moved.y >> TILE_BITS) - bit(column == moved.x >> TILE_BITS);
    while row <= last {
        if cell_at(stage, rules, state, column, row) & cell::STOPS_SIDE != 0 {
            moved.wall_row = row;
        }
        row += 1;
    }
    if moved.wall_row == NONE {
        moved.x += dx;
    } else {
        moved.x = snapped(moved.x, half_width, dx);
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn leading_edge(x: i32, half_width: i32, dx: i32) -> i32 {
    if dx > 0 {
        x + half_width
    } else {
        x - half_width
    }
}

/// The `x` that puts the leading edge at the end of the column that it is in.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn snapped(x: i32, half_width: i32, dx: i32) -> i32 {
    let start = (leading_edge(x, half_width, dx) >> TILE_BITS) << TILE_BITS;
    if dx > 0 {
        start + TILE - PX - half_width
    } else {
        start + half_width
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn probe_y(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    moved: &mut Moved,
    half_width: i32,
    height: i32,
    dy: i32,
) {
    let own = moved.x >> TILE_BITS;
    // A body is under two tiles wide, so these are all of its columns.
    let left = (moved.x - half_width) >> TILE_BITS;
    let right = (moved.x + half_width) >> TILE_BITS;
    let mut rest = dy;
    while rest != 0 {
        let piece = rest.clamp(-STRIDE, STRIDE);
        let mut row = (moved.y + piece + PX) >> TILE_BITS;
        let mut stops = variable(cell::STOPS_FALL);
        if dy < 0 {
            row = (moved.y + piece - height) >> TILE_BITS;
            stops = cell::STOPS_RISE;
        }
        let by_own =
            row != moved.y >> TILE_BITS && cell_at(stage, rules, state, own, row) & stops != 0;
        let by_left = left != own && cell_at(stage, rules, state, left, row) & stops != 0;
        if by_own
            || by_left
            || (right != own && cell_at(stage, rules, state, right, row) & stops != 0)
        {
            rest = 0;
            if dy < 0 {
                let other = if by_left { left } else { right };
                moved.ceiling_column = (if by_own { own } else { other }).max(0);
                moved.ceiling_row = row;
                moved.y = (((moved.y - height) >> TILE_BITS) << TILE_BITS) + height;
            } else {
                moved.floor = true;
                moved.y = (((moved.y - PX) >> TILE_BITS) << TILE_BITS) + TILE - PX;
            }
        } else {
            moved.y += piece;
            rest -= piece;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platformer::Stage;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            cases: 64,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_short_cut_agrees_with_probing(
            text in "([X%S2]?-{2,4}[X%S2]{0,3}-{2,4}[X%S2]{0,3}\n){8}",
            moves in prop::collection::vec((0..8 * TILE, 0..8 * TILE, -14 * PX..14 * PX, -TILE..2 * TILE), 400),
            height in 4 * PX..5 * TILE,
            half_width in PX..TILE,
        ) {
            let stage: Stage = text.parse().unwrap();
            let (words, rules, state) = (stage.words(), &stage.rules, stage.start());
            for (x, y, dx, dy) in moves {
                let landed = probe(words, rules, &state, x, y, half_width, height, 0, TILE);
                for (y, grounded) in [(y, false), (landed.y, landed.floor)] {
                    let from = body(x, y, half_width, height);
                    let quick = move_body(words, rules, &state, &from, dx, dy, grounded);
                    let slow = probe(words, rules, &state, x, y, half_width, height, dx, dy);
                    prop_assert_eq!(format!("{quick:?}"), format!("{slow:?}"));
                }
            }
        }
    }
}
