//! The planner's knowledge of the terrain: for each place to stand and each speed, what every move
//! costs on the way to the exit, in time and in risk. Enemies are left to the moment.

use super::guide;
use super::kernel::*;
use super::memory::{Memory, Recall};
use super::moves::Repertoire;
use super::tries::{Tries, Try};
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::hero::load_hero;
use seta_envs::platformer::sim::layout::*;
use std::ops::Range;

/// Value iteration stops here even if costs still creep.
const MAX_SWEEPS: usize = 200;
/// Each turn in the way costs a sweep, so a level longer than this many columns is first settled
/// in windows that overlap by `OVERLAP`.
const WINDOW: i32 = 400;
const OVERLAP: i32 = 48;

pub(super) struct Table<'a> {
    stage: &'a Stage,
    pub tries: Tries,
    recall: Option<Recall>,
    /// The first so many moves do not jump.
    step_moves: usize,
    /// For each node on a route: where following it leads, and the route's tick there.
    shortcuts: Vec<Option<(Try, i32)>>,
    /// For each node: its cost to the exit, by any move and by a step.
    values: Vec<[i32; 2]>,
}

impl<'a> Table<'a> {
    /// `solution` says in which order the keys are fetched.
    pub fn new(stage: &'a Stage, solution: &[i32], memory: Option<&Memory>) -> Self {
        let mut tries = Tries::new(stage, solution);
        let recall = memory.and_then(|memory| memory.recall(&tries));
        tries.try_all(recall.as_ref());
        Self {
            stage,
            step_moves: Repertoire::of(stage, guide::look(stage)).steps.len(),
            shortcuts: vec![None; tries.nodes()],
            values: vec![[HOPELESS; 2]; tries.nodes()],
            tries,
            recall,
        }
    }

    /// Lets the planner use the pieces of a route, which it takes to be risky. They carry it over
    /// what its own moves cannot do, such as a bounce off an enemy.
    pub fn learn(&mut self, inputs: &[i32]) {
        let (stage, Tries { known, guide, .. }) = (self.stage, &self.tries);
        let mut stops = Vec::new();
        stage.play(inputs, |frame, _, state| {
            let hero = load_hero(&stage.rules, state);
            let node = node_of(&stage.rules, known, guide, &hero);
            stops.extend((node >= 0).then_some((frame as i32, node)));
        });
        stops.push((inputs.len() as i32, WON));
        for pair in stops.windows(2) {
            let ((tick, node), (next_tick, next)) = (pair[0], pair[1]);
            let cost = (next_tick - tick) * TICK + guide.death / 2;
            let way = Try {
                node: next,
                cost: cost.try_into().unwrap_or(u16::MAX),
                left_ground: true,
                ..Try::default()
            };
            self.shortcuts[node as usize] = Some((way, tick));
        }
    }

    /// Solves for the costs by value iteration, and gives the guide that holds them.
    pub fn guide(&mut self) -> Vec<i32> {
        let nodes = self.values.len();
        let rules = &self.stage.rules;
        let mut order: Vec<_> = (0..nodes).collect();
        let mut end = rules.columns * bit(rules.field == 0 && rules.columns > WINDOW);
        while end > 0 {
            let [from, to] = [end - WINDOW, end + OVERLAP].map(|column| {
                let sites = &self.tries.sites.all;
                sites.partition_point(|site| site.x < column * TILE) * SPEEDS as usize
            });
            self.settle(&order[from..to]);
            end -= WINDOW;
        }
        if rules.field != 0 {
            order.sort_by_cached_key(|&node| {
                let [layer, site, _] = self.tries.parts(node);
                let (site, keys) = (self.tries.sites.all[site], self.tries.layers[layer]);
                progress_at(self.stage.words(), rules, site.x, site.y, keys)
            });
        }
        self.settle(&order);

        let mut known = self.tries.known.clone();
        for node in 0..nodes {
            let own = &mut known[node_at(&self.tries.guide, node as i32)..];
            [own[record::COST], own[record::COST_STAYING]] = self.values[node];
            own[record::ROUTE_TICK] = self.shortcuts[node].map_or(-1, |(_, tick)| tick);
            let entries = &mut own[record::ENTRIES..][..=self.tries.moves()];
            for (place, (cost, bits)) in entries.iter_mut().zip(self.entries(node)) {
                let excess = if cost < HOPELESS {
                    cost - self.values[node][0]
                } else {
                    cost
                };
                *place = (excess.clamp(0, entry::MOST) << entry::COST_BITS) | bits;
            }
            entries.sort_unstable();
        }
        known
    }

    /// `nodes` are in the order of the way. Costs spread from the exit, so sweeps mostly run back.
    fn settle(&mut self, nodes: &[usize]) {
        for sweep in 0..MAX_SWEEPS {
            let mut settled = true;
            for (&forward, &backward) in nodes.iter().zip(nodes.iter().rev()) {
                let node = if sweep % 4 == 3 { forward } else { backward };
                let staying = self.cheapest(node, 0..self.step_moves, HOPELESS);
                let jumps = self.step_moves..self.tries.moves();
                let any = self.cheapest(node, jumps, staying.min(self.by_route(node)));
                settled &= self.values[node][0] - any < TICK;
                self.values[node] = [any, staying];
            }
            if settled {
                break;
            }
        }
    }

    /// The least cost of these moves, if it is under `least`. Risk only adds to a cost, so it is
    /// measured just for moves that would win without it.
    fn cheapest(&mut self, node: usize, plans: Range<usize>, mut least: i32) -> i32 {
        loop {
            let mut hopeful = (HOPELESS, 0);
            for plan in plans.clone() {
                let (meant, mistimed) = self.tries.of(node, plan);
                let value = self.value(meant);
                match mistimed {
                    _ if value >= least => {}
                    Some(tries) => least = least.min(value + self.risk(value, tries)),
                    None => hopeful = hopeful.min((value, plan)),
                }
            }
            let (value, plan) = hopeful;
            if value >= least {
                return least;
            }
            self.tries.try_mistimed(self.recall.as_ref(), node, plan);
        }
    }

    fn by_route(&self, node: usize) -> i32 {
        self.shortcuts[node].map_or(HOPELESS, |(way, _)| self.value(way))
    }

    fn value(&self, attempt: Try) -> i32 {
        match attempt.node {
            WON => i32::from(attempt.cost),
            LOST => HOPELESS,
            node => {
                let [any, staying] = self.values[node as usize];
                i32::from(attempt.cost) + staying.min(any + i32::from(attempt.rush))
            }
        }
    }

    fn risk(&self, as_meant: i32, tries: &[Try; TRIES - 1]) -> i32 {
        (1..)
            .zip(tries)
            .map(|(n, &attempt)| {
                regret(&self.tries.guide, as_meant, self.value(attempt), slip_of(n))
            })
            .sum()
    }

    /// The cost and the low bits of each of a node's entries.
    fn entries(&self, node: usize) -> impl Iterator<Item = (i32, i32)> {
        let site = self.tries.sites.all[self.tries.parts(node)[1]];
        let near = features_near(self.stage.words(), &self.stage.rules, site.x, site.y);
        let doubted = near & feature::NEAR_LIFT != 0;
        let moves = (0..self.tries.moves() as i32).map(move |plan| {
            let (meant, mistimed) = self.tries.of(node, plan as usize);
            let value = self.value(meant);
            let Some(tries) = mistimed else {
                return (value, plan | entry::ROUGH);
            };
            let mut all = tries.iter().chain([&meant]);
            let plain = all.all(|attempt| !attempt.left_ground);
            (
                value + self.risk(value, tries),
                plan | if doubted {
                    entry::ROUGH
                } else {
                    entry::PLAIN * bit(plain)
                },
            )
        });
        moves.chain([(self.by_route(node), entry::ROUTE)])
    }
}
