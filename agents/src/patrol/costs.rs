//! What it costs an intruder to walk somewhere: time, and a dislike of watched places. It knows
//! how much of the time a place is watched, but nothing of when.

use seta_envs::patrol::sim::layout::NONE;
use seta_envs::patrol::{Ground, World, distance};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// What a cell that is watched all the time adds to its cost of 1.
const WARINESS: f32 = 12.0;
/// The intruder likes to keep this many metres from a wall, and thrice that from a fixed view.
const MARGIN: f64 = 0.6;

pub(super) struct Costs<'a> {
    pub world: &'a World,
    cells: Vec<Cost>,
}

#[derive(Clone, Copy)]
struct Cost {
    /// For each cell of length; infinite for a wall.
    weight: f32,
    /// A change in this is paid once. It stands for fences, doors, sensors and fixed cameras.
    level: f32,
}

/// The cheapest ways from some cells to all others.
pub(super) struct Flood {
    pub cost: Vec<f32>,
    /// The cell before; itself for a source.
    pub parent: Vec<u32>,
    /// The number of the source.
    pub source: Vec<u32>,
}

impl<'a> Costs<'a> {
    pub fn new(world: &'a World) -> Self {
        let ground = &world.site.ground;
        let size = (ground.width + ground.height) as f32;
        let cost = |cell: usize| {
            let (mut watched, mut unnoticed) = (0.0, 1.0f32);
            for exposure in world.exposures(cell) {
                let watcher = &world.watchers[exposure.watcher];
                let poses = if watcher.period == 1 {
                    1
                } else {
                    watcher.poses.len()
                };
                if exposure.poses as usize == poses {
                    unnoticed *= 1.0 - watcher.detection as f32;
                } else {
                    watched += watcher.detection as f32 * exposure.poses as f32 / poses as f32;
                }
            }
            let barrier = world.barrier(cell);
            let along = barrier.delay as f32 / barrier.reach.max(1) as f32 / 4.0;
            Cost {
                weight: match barrier.delay {
                    NONE => f32::INFINITY,
                    _ => 1.0 + along + WARINESS * watched.min(1.0),
                },
                level: barrier.delay.max(0) as f32 / 2.0 - size * unnoticed.max(1e-4).ln(),
            }
        };
        let mut costs = Self {
            world,
            cells: (0..ground.cells.len()).map(cost).collect(),
        };
        let margin = (MARGIN / ground.metres).ceil() as u8;
        costs.keep_away(margin, 0.5, |cell| world.barrier(cell).delay != 0);
        let fixed: Vec<bool> = (costs.cells.iter().enumerate())
            .map(|(cell, cost)| cost.level > 0.0 && world.barrier(cell).delay == 0)
            .collect();
        costs.keep_away(margin.saturating_mul(3).max(2), 2.0, |cell| fixed[cell]);
        costs
    }

    /// The same, with walls where cells are `shut`.
    pub fn without(&self, shut: impl Fn(usize) -> bool) -> Self {
        let cost = |(cell, &cost): (usize, &Cost)| Cost {
            weight: if shut(cell) {
                f32::INFINITY
            } else {
                cost.weight
            },
            ..cost
        };
        Self {
            world: self.world,
            cells: self.cells.iter().enumerate().map(cost).collect(),
        }
    }

    /// Of a straight line, unless it meets a wall or costs more than `most`.
    pub fn line(&self, from: usize, to: usize, most: f32) -> Option<f32> {
        let ground = &self.world.site.ground;
        let ends = [from, to].map(|cell| ground.middle(cell));
        let borders = (ends[1][0] - ends[0][0]).abs() + (ends[1][1] - ends[0][1]).abs();
        let each = (distance(ends) / borders.max(1.0) / 2.0) as f32;
        let (mut last, mut sum) = (self.cells[from], 0.0);
        for cell in ground.line(ends[0], ends[1]).skip(1) {
            let cost = self.cells[cell];
            sum += (last.weight + cost.weight) * each + (cost.level - last.level).abs();
            if sum > most {
                return None;
            }
            last = cost;
        }
        Some(sum)
    }

    /// Calls `each` with the cells next to this one that can be entered, and the cost of that. A
    /// diagonal needs all four cells to be alike.
    pub fn neighbours(&self, cell: usize, mut each: impl FnMut(usize, f32)) {
        let ground = &self.world.site.ground;
        let (place, own) = (ground.place(cell), self.cells[cell]);
        for next in Ground::SIDES
            .into_iter()
            .filter_map(|by| ground.beside(place, by))
        {
            let cost = self.cells[next];
            if cost.weight.is_finite() {
                each(
                    next,
                    (own.weight + cost.weight) / 2.0 + (cost.level - own.level).abs(),
                );
            }
        }
        let alike = |cell: usize| {
            self.cells[cell].weight.is_finite() && self.cells[cell].level == own.level
        };
        for by in Ground::CORNERS {
            if let Some(next) = ground.beside(place, by)
                && [
                    next,
                    cell.wrapping_add_signed(by[0]),
                    next.wrapping_add_signed(-by[0]),
                ]
                .into_iter()
                .all(alike)
            {
                each(
                    next,
                    (own.weight + self.cells[next].weight) * std::f32::consts::FRAC_1_SQRT_2,
                );
            }
        }
    }

    /// Dijkstra's algorithm. The bits of floats from 0 up sort as the floats do.
    pub fn flood(&self, sources: &[usize]) -> Flood {
        let count = self.cells.len();
        let mut flood = Flood {
            cost: vec![f32::INFINITY; count],
            parent: vec![0; count],
            source: vec![0; count],
        };
        let mut open = BinaryHeap::new();
        let key = |cost: f32, cell: usize| Reverse(u64::from(cost.to_bits()) << 32 | cell as u64);
        for (number, &cell) in (0..).zip(sources) {
            (flood.cost[cell], flood.parent[cell], flood.source[cell]) = (0.0, cell as u32, number);
            open.push(key(0.0, cell));
        }
        while let Some(Reverse(packed)) = open.pop() {
            let (cost, cell) = (
                f32::from_bits((packed >> 32) as u32),
                packed as u32 as usize,
            );
            if cost > flood.cost[cell] {
                continue;
            }
            self.neighbours(cell, |next, step| {
                if cost + step < flood.cost[next] {
                    (flood.cost[next], flood.parent[next]) = (cost + step, cell as u32);
                    flood.source[next] = flood.source[cell];
                    open.push(key(cost + step, next));
                }
            });
        }
        flood
    }

    /// Makes cells dearer, by up to `dislike`, the nearer they are to one that is `shunned`.
    fn keep_away(&mut self, margin: u8, dislike: f32, shunned: impl Fn(usize) -> bool) {
        let ground = &self.world.site.ground;
        let mut met: Vec<bool> = (0..self.cells.len()).map(shunned).collect();
        let rim = |&cell: &usize| met[cell] && ground.sides(cell).any(|next| !met[next]);
        let mut queue: VecDeque<_> = (0..met.len())
            .filter(rim)
            .map(|cell| (cell, margin))
            .collect();
        while let Some((cell, left)) = queue.pop_front() {
            let place = ground.place(cell);
            let around = Ground::SIDES.into_iter().chain(Ground::CORNERS);
            for next in around.filter_map(|by| ground.beside(place, by)) {
                if !std::mem::replace(&mut met[next], true) && self.cells[next].weight.is_finite() {
                    self.cells[next].weight += dislike * f32::from(left) / f32::from(margin);
                    if left > 1 {
                        queue.push_back((next, left - 1));
                    }
                }
            }
        }
    }
}
