//! Flow of least cost on arcs without capacities, by the primal-dual method: Dijkstra's search for
//! the cheapest paths, then Dinic's blocking flows along all of them at once.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// Arc `2 * n` is the `n`th that was added, and `2 * n + 1` is its way back.
pub struct Network {
    leaving: Vec<Vec<usize>>,
    heads: Vec<usize>,
    costs: Vec<i64>,
    room: Vec<i64>,
    /// What a node has to send or, below 0, to take.
    pub supply: Vec<i64>,
    potential: Vec<i64>,
}

impl Network {
    pub fn new(nodes: usize) -> Self {
        Self {
            leaving: vec![Vec::new(); nodes],
            heads: Vec::new(),
            costs: Vec::new(),
            room: Vec::new(),
            supply: vec![0; nodes],
            potential: vec![0; nodes],
        }
    }

    /// The cost is not below 0.
    pub fn add(&mut self, from: usize, to: usize, cost: i64) {
        self.leaving[from].push(self.heads.len());
        self.leaving[to].push(self.heads.len() + 1);
        self.heads.extend([to, from]);
        self.costs.extend([cost, -cost]);
        self.room.extend([i64::MAX / 2, 0]);
    }

    /// The flow on each arc, unless some supply has nowhere to go.
    pub fn solve(mut self) -> Option<Vec<usize>> {
        while self.supply.iter().any(|&supply| supply > 0) {
            self.reprice()?;
            while self.push_along_cheapest() {}
        }
        let backwards = self.room.iter().skip(1).step_by(2);
        Some(backwards.map(|&flow| flow as usize).collect())
    }

    fn sources(&self) -> impl Iterator<Item = usize> {
        (0..self.supply.len()).filter(|&node| self.supply[node] > 0)
    }

    /// Never below 0, on an arc with room.
    fn reduced(&self, from: usize, arc: usize) -> i64 {
        self.costs[arc] + self.potential[from] - self.potential[self.heads[arc]]
    }

    /// Makes the cheapest path to each node cost nothing.
    fn reprice(&mut self) -> Option<()> {
        let mut distances = vec![None; self.supply.len()];
        let mut queue: BinaryHeap<_> = self.sources().map(|node| Reverse((0, node))).collect();
        let (mut furthest, mut has_taker) = (0, false);
        while let Some(Reverse((distance, node))) = queue.pop() {
            if distances[node].is_some() {
                continue;
            }
            (distances[node], furthest) = (Some(distance), distance);
            has_taker |= self.supply[node] < 0;
            for &arc in &self.leaving[node] {
                if self.room[arc] > 0 && distances[self.heads[arc]].is_none() {
                    queue.push(Reverse((
                        distance + self.reduced(node, arc),
                        self.heads[arc],
                    )));
                }
            }
        }
        for (potential, distance) in self.potential.iter_mut().zip(distances) {
            *potential += distance.unwrap_or(furthest);
        }
        has_taker.then_some(())
    }

    fn is_free(&self, from: usize, arc: usize) -> bool {
        self.room[arc] > 0 && self.reduced(from, arc) == 0
    }

    /// Says whether anything moved.
    fn push_along_cheapest(&mut self) -> bool {
        let sources: Vec<_> = self.sources().collect();
        let levels = self.levels(&sources);
        let (mut tried, mut has_moved) = (vec![0; levels.len()], false);
        for source in sources {
            let mut path: Vec<usize> = Vec::new();
            while self.supply[source] > 0 {
                let node = path.last().map_or(source, |&arc| self.heads[arc]);
                if self.supply[node] < 0 {
                    self.push(source, node, &path);
                    path.clear();
                    has_moved = true;
                } else if let Some(&arc) = self.leaving[node].get(tried[node]) {
                    if levels[self.heads[arc]] == levels[node] + 1 && self.is_free(node, arc) {
                        path.push(arc);
                    } else {
                        tried[node] += 1;
                    }
                } else if let Some(arc) = path.pop() {
                    tried[self.heads[arc ^ 1]] += 1;
                } else {
                    break;
                }
            }
        }
        has_moved
    }

    /// How many free arcs lie between a source and each node.
    fn levels(&self, sources: &[usize]) -> Vec<usize> {
        let mut levels = vec![usize::MAX; self.supply.len()];
        sources.iter().for_each(|&source| levels[source] = 0);
        let mut queue: VecDeque<_> = sources.iter().copied().collect();
        while let Some(node) = queue.pop_front() {
            for &arc in &self.leaving[node] {
                if levels[self.heads[arc]] == usize::MAX && self.is_free(node, arc) {
                    levels[self.heads[arc]] = levels[node] + 1;
                    queue.push_back(self.heads[arc]);
                }
            }
        }
        levels
    }

    fn push(&mut self, source: usize, taker: usize, path: &[usize]) {
        let ends = self.supply[source].min(-self.supply[taker]);
        let amount = path.iter().map(|&arc| self.room[arc]).fold(ends, i64::min);
        self.supply[source] -= amount;
        self.supply[taker] += amount;
        for &arc in path {
            self.room[arc] -= amount;
            self.room[arc ^ 1] += amount;
        }
    }
}
