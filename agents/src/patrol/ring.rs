//! The sides from which a target can be approached. An intruder's side is where it first comes
//! within half the way from the nearest entry.

use super::costs::Costs;
use super::{Atlas, Draft, Leg, Script};
use seta_envs::patrol::{Point, Site};
use std::f64::consts::TAU;

pub(super) const SIDES: usize = 12;

pub(super) struct Ring {
    target: usize,
    /// Of the way from each cell to the target, where nobody watches.
    costs: Vec<f32>,
    radius: f32,
    furthest_entry: f32,
}

impl Ring {
    /// `bare` is the atlas of the site without watchers.
    pub fn new(bare: &Atlas, target: usize) -> Self {
        let (world, site) = (bare.world(), &bare.world().site);
        let costs = bare
            .costs
            .flood(&[world.cell(site.targets[target].at)])
            .cost;
        let entries = site.entries.iter().map(|entry| costs[world.cell(entry.at)]);
        let entries = entries.filter(|cost| cost.is_finite());
        Self {
            target,
            radius: entries.clone().fold(f32::INFINITY, f32::min) / 2.0,
            furthest_entry: entries.fold(1.0, f32::max),
            costs,
        }
    }

    /// From 1 at the target toward 0 far from it.
    pub fn nearness(&self, cell: usize) -> f64 {
        f64::from(self.furthest_entry / (self.furthest_entry + self.costs[cell]))
    }

    /// The leg on which a script first comes in, and the cell.
    pub fn crossing(&self, site: &Site, script: &Script) -> (usize, usize) {
        let crossing = |(leg, [from, to]): (usize, [Point; 2])| {
            Some((
                leg,
                site.ground.line(from, to).find(|&cell| self.holds(cell))?,
            ))
        };
        script
            .lines(site)
            .enumerate()
            .find_map(crossing)
            .unwrap_or((0, script.entry))
    }

    pub fn side(&self, site: &Site, script: &Script) -> usize {
        self.side_of(site, self.crossing(site, script).1)
    }

    /// For each side that can be used, the script that is cheapest by `atlas`. All start at tick 0.
    pub fn ways(&self, atlas: &Atlas) -> Vec<(usize, Script)> {
        let (world, site) = (atlas.world(), &atlas.world().site);
        let goal = world.cell(site.targets[self.target].at);
        let entries: Vec<_> = site
            .entries
            .iter()
            .map(|entry| world.cell(entry.at))
            .collect();
        let outside: Costs = atlas.costs.without(|cell| self.holds(cell));
        let (from_entries, to_goal) = (outside.flood(&entries), atlas.costs.flood(&[goal]));

        // The cost, the last cell outside, and the first inside.
        let mut crossings = [None::<(f32, usize, usize)>; SIDES];
        for inner in (0..self.costs.len()).filter(|&cell| self.holds(cell)) {
            let neighbours = site.ground.sides(inner).filter(|&outer| !self.holds(outer));
            for outer in neighbours.chain(entries.contains(&inner).then_some(inner)) {
                let step = atlas
                    .costs
                    .line(outer, inner, f32::MAX)
                    .unwrap_or(f32::INFINITY);
                let cost = from_entries.cost[outer] + step + to_goal.cost[inner];
                let best = &mut crossings[self.side_of(site, inner)];
                if cost < best.map_or(f32::INFINITY, |(cost, ..)| cost) {
                    *best = Some((cost, outer, inner));
                }
            }
        }

        let way_out = atlas.way_out(self.target);
        let script = |(side, crossing): (usize, Option<(f32, usize, usize)>)| {
            let (_, outer, inner) = crossing?;
            let mut cells = outside.tight(from_entries.corners_from_source(outer));
            let join = cells.len() - 1;
            cells.extend(atlas.costs.tight(to_goal.corners(inner)));
            let settle = |skipped: usize| {
                let corners = cells
                    .iter()
                    .enumerate()
                    .skip(1)
                    .filter(|&(number, _)| number != skipped);
                let ways = [
                    corners.map(|(_, &cell)| Leg::to(cell)).collect(),
                    way_out.clone()?,
                ];
                Draft {
                    entry: cells[0],
                    start: 0,
                    target: self.target,
                    ways,
                }
                .settle(world)
            };
            // The step across the ring seldom needs a leg of its own.
            let simpler = settle(join).filter(|script| self.side(site, script) == side);
            simpler
                .or_else(|| settle(0))
                .map(|script| (self.side(site, &script), script))
        };
        let mut ways: Vec<_> = crossings
            .into_iter()
            .enumerate()
            .filter_map(script)
            .collect();
        ways.sort_by_key(|(side, script)| (*side, script.finish));
        ways.dedup_by_key(|(side, _)| *side);
        ways
    }

    fn holds(&self, cell: usize) -> bool {
        self.costs[cell] <= self.radius
    }

    /// A side is centred on each axis, so that a straight corridor is not cut in two.
    fn side_of(&self, site: &Site, cell: usize) -> usize {
        let ([x, y], target) = (site.ground.middle(cell), site.targets[self.target].at);
        let turns = f64::atan2(x - target[0], target[1] - y) / TAU;
        (turns * SIDES as f64).round().rem_euclid(SIDES as f64) as usize
    }
}
