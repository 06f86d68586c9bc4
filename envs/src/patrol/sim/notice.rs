//! What an intruder can see of the guards.

use super::layout::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;

/// An intruder notices a guard or camera in its line of sight from this many times its range.
pub const NOTICE: f64 = 2.0;

/// Whether nothing stops sight in any cell on the line between the middles of two cells. Each cell
/// of the line shares a side with the one before.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn in_sight(world: &[i32], head: &Head, from: i32, right: i32, down: i32) -> bool {
    let (across, along) = (right.abs(), down.abs());
    let (sideways, onward) = ((right >> 31) | 1, ((down >> 31) | 1) * head.width);
    let mut cell = head.cells + from;
    let mut left = across + along;
    // Not negative while the next border between columns comes no later than that between rows.
    let mut lead = across - along;
    let mut veil = 0i32;
    while veil == 0 && left >= 0 {
        let terrain = world[cell as usize] & TERRAIN;
        if terrain != 0 {
            veil = world[(head.veils + terrain) as usize];
        }
        let rows = lead >> 31;
        cell += (sideways & !rows) | (onward & rows);
        lead += 2 * ((across & rows) - (along & !rows));
        left -= 1;
    }
    veil == 0
}
