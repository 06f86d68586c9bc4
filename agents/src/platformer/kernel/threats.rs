//! How near a learned player expects enemies to come, as inputs for its network.

use super::imagine::*;
use crate::network::kernel::ONE;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_envs::platformer::sim::layout::*;

/// The [`nearness`] of the nearest enemy to a player that is at a place so many ticks on.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn threat(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    scratch: &mut [i32],
    dream: &Dream,
    ticks: i32,
    x: i32,
    y: i32,
) -> i32 {
    let mut most = 0i32;
    if scratch[ENEMIES] > 0 {
        let time = (dream.time + ticks).min(scratch[UNTIL]) - 1;
        let now = future(stage, rules, state, scratch, time);
        for index in 0..scratch[ENEMIES] {
            let enemy = phantom(&*scratch, now, index);
            let across = (x - enemy.x).abs() - enemy.reach;
            let upright = (enemy.y - enemy.height - y).max(y - dream.hero.body.height - enemy.y);
            let alive = 1 - ((dream.stomped >> index) & 1);
            most = most.max(alive * nearness(across.max(2 * upright)));
        }
    }
    most
}

/// From 0 for a gap of two tiles up to [`ONE`] for none, and twice that for an overlap.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn nearness(gap: i32) -> i32 {
    (ONE - (gap.max(0) >> (TILE_BITS - 7))).max(0) + ONE * bit(gap < 0)
}
