//! Finding the rooms and corridors of a map, which marks none.

use super::Holds;
use super::space::Grid;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// No spot of the floor is more steps than this from the middle of its part.
const REACH: u32 = 20;
/// Fewer spots than this between rooms are a doorway or a niche, and no part of their own.
const LEAST_SPOTS: usize = 6;
/// The clearance of what is called a room: six cells by six.
const ROOMY: u32 = 3;

/// Spots that hang together.
pub(super) struct Part {
    pub middle: usize,
    pub spots: Vec<usize>,
    pub is_room: bool,
}

/// The spots that hold no door, button or goal.
struct Floor {
    grid: Grid,
    is_plain: Vec<bool>,
    clearances: Vec<u32>,
    /// By spot, the middle of its room or corridor.
    areas: Vec<Option<usize>>,
    /// By spot, the steps to the nearest middle of a part, and that middle.
    nearest: Vec<(u32, usize)>,
}

/// Each door, button and goal is a part, and each room and corridor is one or several.
pub(super) fn divide(
    grid: Grid,
    spots: &[Option<Holds>],
    is_burning: impl Fn(usize) -> bool,
) -> Vec<Part> {
    let is_plain = |&own: &Option<Holds>| own == Some(Holds::default());
    let mut floor = Floor {
        grid,
        is_plain: spots.iter().map(is_plain).collect(),
        clearances: clearances(grid, spots),
        areas: vec![None; spots.len()],
        nearest: vec![(u32::MAX, 0); spots.len()],
    };
    floor.find_rooms(is_burning);
    let middles = floor.find_corridors();
    floor.spread(&middles);
    floor.fill_gaps();
    let mut parts = floor.parts();
    let mut taken = floor.is_plain;
    for (first, holds) in spots.iter().enumerate() {
        if holds.is_some() && !taken[first] {
            let spots = flood(grid, first, &mut taken, |spot| spots[spot] == *holds);
            parts.push(Part {
                middle: central(grid, &spots),
                spots,
                is_room: false,
            });
        }
    }
    parts
}

impl Floor {
    fn spots(&self) -> Vec<usize> {
        let all = 0..self.is_plain.len();
        all.filter(|&spot| self.is_plain[spot]).collect()
    }

    /// Every way from a room to a wider one narrows by a third or more.
    fn find_rooms(&mut self, is_burning: impl Fn(usize) -> bool) {
        let (grid, mut order) = (self.grid, self.spots());
        order.sort_by_key(|&spot| Reverse(self.clearances[spot]));
        let mut taken = vec![false; self.areas.len()];
        let mut earlier = taken.clone();
        for peak in order {
            if taken[peak] {
                continue;
            }
            let least = 2 * self.clearances[peak] / 3;
            let is_wide = |spot: usize| self.is_plain[spot] && self.clearances[spot] > least;
            let wide = flood(grid, peak, &mut taken, is_wide);
            let is_fringe = (wide.iter()).any(|&spot| grid.beside(spot).any(|next| earlier[next]));
            wide.iter().for_each(|&spot| earlier[spot] = true);
            if !is_fringe {
                let merit = |spot: usize| Some((!is_burning(spot), self.clearances[spot]));
                let best = wide.iter().filter_map(|&spot| merit(spot)).max();
                let inner = wide.iter().copied().filter(|&spot| merit(spot) == best);
                let middle = central(grid, &inner.collect::<Vec<_>>());
                self.widen(middle, wide);
            }
        }
    }

    /// A room reaches from its wide spots out to its walls, and so not into its corridors.
    fn widen(&mut self, middle: usize, mut open: Vec<usize>) {
        (open.iter()).for_each(|&spot| self.areas[spot] = Some(middle));
        while let Some(spot) = open.pop() {
            let [x, y] = self.grid.cell(spot);
            let around = (0..9).map(|number| [x + number % 3 - 1, y + number / 3 - 1]);
            for next in around.filter_map(|cell| self.grid.index(cell)) {
                let is_outer = self.clearances[next] < self.clearances[spot];
                if is_outer && self.is_plain[next] && self.areas[next].is_none() {
                    self.areas[next] = Some(middle);
                    open.push(next);
                }
            }
        }
    }

    /// They are what the rooms leave. Gives the middles of both.
    fn find_corridors(&mut self) -> Vec<usize> {
        let (mut taken, mut middles) = (vec![false; self.areas.len()], Vec::new());
        for first in self.spots() {
            let area = self.areas[first];
            let belongs = |spot: usize| self.is_plain[spot] && self.areas[spot] == area;
            let spots = flood(self.grid, first, &mut taken, belongs);
            let middle = match area {
                Some(room) if spots.contains(&room) => Some(room),
                _ => (spots.len() >= LEAST_SPOTS).then(|| central(self.grid, &spots)),
            };
            spots.iter().for_each(|&spot| self.areas[spot] = middle);
            middles.extend(middle);
        }
        middles
    }

    /// Lets new middles take the spots that are nearer to them, of their own area or of none.
    fn spread(&mut self, middles: &[usize]) {
        (middles.iter()).for_each(|&spot| self.nearest[spot] = (0, spot));
        let mut queue = VecDeque::from(middles.to_vec());
        while let Some(spot) = queue.pop_front() {
            let (steps, middle) = self.nearest[spot];
            for next in self.grid.beside(spot) {
                let is_free = [None, self.areas[spot]].contains(&self.areas[next]);
                if self.is_plain[next] && is_free && steps + 1 < self.nearest[next].0 {
                    self.nearest[next] = (steps + 1, middle);
                    queue.push_back(next);
                }
            }
        }
    }

    /// The farthest spot becomes a middle until all are in reach, so halls and dead ends are seen.
    fn fill_gaps(&mut self) {
        let steps = |spot: usize| (self.nearest[spot].0, spot);
        let mut farthest: BinaryHeap<_> = self.spots().into_iter().map(steps).collect();
        while let Some((steps, spot)) = farthest.pop().filter(|far| far.0 > REACH) {
            match self.nearest[spot].0 {
                now if now < steps => farthest.push((now, spot)),
                _ => self.spread(&[spot]),
            }
        }
    }

    fn parts(&self) -> Vec<Part> {
        let middle_of = |spot: &usize| self.nearest[*spot].1;
        let mut spots = self.spots();
        spots.sort_by_key(middle_of);
        let part = |spots: &[usize]| {
            let middle = middle_of(&spots[0]);
            Part {
                middle,
                spots: spots.to_vec(),
                is_room: self.areas[middle] == Some(middle) && self.clearances[middle] >= ROOMY,
            }
        };
        let groups = spots.chunk_by(|one, other| middle_of(one) == middle_of(other));
        groups.map(part).collect()
    }
}

/// How far each spot is from the nearest with a wall or a door, in a king's moves.
fn clearances(grid: Grid, spots: &[Option<Holds>]) -> Vec<u32> {
    let is_open = |own: &Option<Holds>| own.is_some_and(|holds| holds.doors == 0);
    let far = |own| if is_open(own) { u32::MAX } else { 0 };
    let mut clearances: Vec<_> = spots.iter().map(far).collect();
    // One pass down the map and one back, each looking at the neighbours that it has passed.
    let down = (0..spots.len()).map(|spot| (spot, 1));
    let up = (0..spots.len()).rev().map(|spot| (spot, -1));
    for (spot, way) in down.chain(up) {
        let [x, y] = grid.cell(spot);
        for cell in [
            [x - way, y],
            [x - 1, y - way],
            [x, y - way],
            [x + 1, y - way],
        ] {
            let passed = grid.index(cell).map_or(0, |other| clearances[other]);
            clearances[spot] = clearances[spot].min(passed.saturating_add(1));
        }
    }
    clearances
}

/// Takes the spots that belong with the first and hang together with it.
fn flood(
    grid: Grid,
    first: usize,
    taken: &mut [bool],
    belongs: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let (mut found, mut open) = (Vec::new(), vec![first]);
    while let Some(spot) = open.pop() {
        if !std::mem::replace(&mut taken[spot], true) {
            found.push(spot);
            open.extend(grid.beside(spot).filter(|&next| belongs(next)));
        }
    }
    found
}

/// The one that is nearest to their mean.
fn central(grid: Grid, spots: &[usize]) -> usize {
    let at = |spot: usize, axis: usize| i64::from(grid.cell(spot)[axis]);
    let sums: [i64; 2] = [0, 1].map(|axis| spots.iter().map(|&spot| at(spot, axis)).sum());
    let off = |spot, axis| (at(spot, axis) * spots.len() as i64 - sums[axis]).pow(2);
    let nearest = (spots.iter()).min_by_key(|&&spot| (off(spot, 0) + off(spot, 1), spot));
    *nearest.expect("a part has a spot")
}
