//! Fences and doors, in ticks and cells.

use super::sim::layout::NONE;
use super::{Ground, Passage, Site};
use std::collections::VecDeque;

/// What a terrain means for the intruder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Barrier {
    /// Ticks that it holds the intruder for; [`NONE`] if it cannot be passed.
    pub delay: i32,
    /// No part of it is more cells across.
    pub thickness: i32,
    /// How many cells the intruder may go inside it for one delay: a slanting way through.
    pub reach: i32,
}

/// By terrain.
pub(super) fn barriers(site: &Site) -> Vec<Barrier> {
    let ground = &site.ground;
    let mut barriers: Vec<_> = ground
        .terrains
        .iter()
        .map(|terrain| Barrier {
            delay: match terrain.passage {
                Passage::Free => 0,
                Passage::Slow(seconds) => site.ticks(seconds),
                Passage::Never => NONE,
            },
            thickness: 0,
            reach: 0,
        })
        .collect();
    let delay = |barriers: &[Barrier], cell: usize| barriers[usize::from(ground.cells[cell])].delay;
    let mut met = vec![false; ground.cells.len()];
    let mut queue = VecDeque::new();
    let is_barrier =
        |&cell: &usize| ground.cells[cell] != Ground::OPEN && delay(&barriers, cell) != NONE;
    for cell in (0..ground.cells.len()).filter(is_barrier) {
        let other = |next: usize| {
            ground.cells[next] != ground.cells[cell] && delay(&barriers, next) != NONE
        };
        if ground.sides(cell).any(other) {
            met[cell] = true;
            queue.push_back((cell, 1));
        }
    }
    while let Some((cell, depth)) = queue.pop_front() {
        let barrier = &mut barriers[usize::from(ground.cells[cell])];
        (barrier.thickness, barrier.reach) = (2 * depth, 3 * depth + 1);
        for next in ground
            .sides(cell)
            .filter(|&next| ground.cells[next] == ground.cells[cell])
        {
            if !std::mem::replace(&mut met[next], true) {
                queue.push_back((next, depth + 1));
            }
        }
    }
    barriers
}
