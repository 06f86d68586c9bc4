//! Cheap ways between any two cells, from a road map of about a thousand hubs.

use super::costs::{Costs, Flood};
use super::taut::Way;
use super::{Draft, Leg, Script};
use rustc_hash::FxHashMap;
use seta_envs::patrol::World;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

const HUBS: usize = 1000;

pub struct Atlas<'a> {
    pub(super) costs: Costs<'a>,
    pub(super) hubs: Vec<usize>,
    /// From each cell to its nearest hub.
    flood: Flood,
    /// By hub.
    roads: Vec<Vec<Road>>,
    /// By the hub to reach, and then by hub: the number of the road to take.
    signposts: Vec<OnceLock<Vec<u32>>>,
}

struct Road {
    to: usize,
    cost: f32,
    /// Its corners and its end.
    way: Way,
}

impl<'a> Atlas<'a> {
    pub fn new(world: &'a World) -> Self {
        let (costs, hubs) = (Costs::new(world), hubs(world));
        let mut atlas = Self {
            flood: costs.flood(&hubs),
            roads: hubs.iter().map(|_| Vec::new()).collect(),
            signposts: vec![OnceLock::new(); hubs.len()],
            costs,
            hubs,
        };
        atlas.build_roads();
        atlas
    }

    pub fn world(&self) -> &'a World {
        self.costs.world
    }

    /// Whether an intruder can get to the cell.
    pub fn holds(&self, cell: usize) -> bool {
        self.flood.cost[cell].is_finite()
    }

    /// The number of the hub that is nearest to a cell.
    pub(super) fn hub(&self, cell: usize) -> usize {
        self.flood.source[cell] as usize
    }

    /// Legs from a cell to the end of `leg`, the first with its times and all with its pace. There
    /// are none if the two cells are not joined.
    pub fn route(&self, from: usize, leg: Leg) -> Option<Vec<Leg>> {
        if !self.holds(from) || !self.holds(leg.to) {
            return None;
        }
        let mut cells = self.flood.corners(from);
        let [mut hub, goal] = [from, leg.to].map(|cell| self.hub(cell));
        let signposts = self.signposts[goal].get_or_init(|| self.signposts_to(goal));
        let mut way = self.costs.priced(&cells);
        while hub != goal {
            let road = self.roads[hub].get(signposts[hub] as usize)?;
            way.extend(&road.way);
            hub = road.to;
        }
        cells = self.flood.corners_from_source(leg.to);
        way.extend(&self.costs.priced(&cells)[1..]);

        let way = self.costs.pull_tight(&self.costs.pull_tight(&way));
        let rest = Leg {
            leave: 0,
            wait: 0,
            ..leg
        };
        let legs = way[1..].iter().enumerate();
        Some(
            legs.map(|(number, &(to, _))| Leg {
                to,
                ..if number == 0 { leg } else { rest }
            })
            .collect(),
        )
    }

    /// From a target to the nearest exit; no legs if it needs no escape.
    pub(super) fn way_out(&self, target: usize) -> Option<Vec<Leg>> {
        let (world, site) = (self.world(), &self.world().site);
        if !site.targets[target].escape {
            return Some(Vec::new());
        }
        let flood = self.costs.flood(&[world.cell(site.targets[target].at)]);
        let exits = site.exits.iter().map(|exit| world.cell(exit.at));
        let exit = exits.min_by(|&a, &b| flood.cost[a].total_cmp(&flood.cost[b]))?;
        let cells = self.costs.tight(flood.corners_from_source(exit));
        Some(cells.into_iter().map(Leg::to).collect())
    }

    /// Settles a draft, and leads round the walls any leg that meets one.
    pub fn settle(&self, mut draft: Draft) -> Option<Script> {
        draft.settle(self.world()).or_else(|| {
            let mut here = draft.entry;
            for way in &mut draft.ways {
                for leg in std::mem::take(way) {
                    match self.costs.line(here, leg.to, f32::MAX) {
                        Some(_) => way.push(leg),
                        None => way.extend(self.route(here, leg)?),
                    }
                    here = leg.to;
                }
            }
            draft.settle(self.world())
        })
    }

    /// Joins each two hubs whose regions touch, through the cheapest place on their border.
    fn build_roads(&mut self) {
        let Flood { cost, source, .. } = &self.flood;
        let mut borders = FxHashMap::<[u32; 2], (f32, [usize; 2])>::default();
        for cell in (0..cost.len()).filter(|&cell| self.holds(cell)) {
            self.costs.neighbours(cell, |next, step| {
                if source[cell] != source[next] {
                    let crossing = (cost[cell] + step + cost[next], [cell, next]);
                    let best = borders
                        .entry([source[cell], source[next]])
                        .or_insert(crossing);
                    if crossing.0 < best.0 {
                        *best = crossing;
                    }
                }
            });
        }
        let mut borders: Vec<_> = borders.into_iter().collect();
        borders.sort_by_key(|&(hubs, _)| hubs);
        for ([from, to], (_, [near, far])) in borders {
            let cells: Vec<_> = self
                .flood
                .corners_from_source(near)
                .into_iter()
                .chain(self.flood.corners(far))
                .collect();
            let way = self.costs.pull_tight(&self.costs.priced(&cells))[1..].to_vec();
            let cost = way.iter().map(|(_, cost)| cost).sum();
            self.roads[from as usize].push(Road {
                to: to as usize,
                cost,
                way,
            });
        }
    }

    /// Dijkstra's algorithm over the roads, which cost much the same in both directions.
    fn signposts_to(&self, goal: usize) -> Vec<u32> {
        let (mut costs, mut signposts) = (
            vec![f32::INFINITY; self.hubs.len()],
            vec![u32::MAX; self.hubs.len()],
        );
        let mut open = BinaryHeap::from([Reverse((0, goal))]);
        costs[goal] = 0.0;
        while let Some(Reverse((bits, hub))) = open.pop() {
            if f32::from_bits(bits) > costs[hub] {
                continue;
            }
            for road in &self.roads[hub] {
                let cost = costs[hub] + road.cost;
                if cost < costs[road.to] {
                    let back = self.roads[road.to].partition_point(|back| back.to < hub);
                    (costs[road.to], signposts[road.to]) = (cost, back as u32);
                    open.push(Reverse((cost.to_bits(), road.to)));
                }
            }
        }
        signposts
    }
}

/// The entries, and in each square of a lattice the open cell that is nearest to its middle.
fn hubs(world: &World) -> Vec<usize> {
    let (site, reachable) = (&world.site, world.reachable());
    let open =
        || (0..reachable.len()).filter(|&cell| reachable[cell] && world.barrier(cell).delay == 0);
    let side = (open().count() / HUBS).isqrt().max(1) + 1;
    let across = site.ground.width.div_ceil(side);
    let mut squares = vec![None; across * site.ground.height.div_ceil(side)];
    for cell in open() {
        let [x, y] = site.ground.place(cell);
        let offer = (
            (x % side).abs_diff(side / 2) + (y % side).abs_diff(side / 2),
            cell,
        );
        let best = squares[y / side * across + x / side].get_or_insert(offer);
        *best = offer.min(*best);
    }
    let entries = site.entries.iter().map(|entry| world.cell(entry.at));
    let mut hubs: Vec<_> = squares
        .into_iter()
        .flatten()
        .map(|(_, cell)| cell)
        .chain(entries)
        .collect();
    hubs.sort_unstable();
    hubs.dedup();
    hubs
}
