//! The planner's knowledge of the terrain: for each place to stand and each speed, what every move
//! costs on the way to the exit, in time and in risk. Enemies are left to the moment.

use super::guide;
use super::kernel::*;
use super::moves::Repertoire;
use super::sites::{Footing, Sites};
use rayon::prelude::*;
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::hero::load_hero;
use seta_envs::platformer::sim::layout::*;
use std::num::NonZeroU32;
use std::ops::Range;

/// Value iteration stops here even if costs still creep.
const MAX_SWEEPS: usize = 200;
/// Each turn in the way costs a sweep, so a level longer than this many columns is first settled
/// in windows that overlap by `OVERLAP`.
const WINDOW: i32 = 400;
const OVERLAP: i32 = 48;

pub(super) struct Table<'a> {
    stage: &'a Stage,
    /// The same with a floor wherever a lift goes, on which the moves are tried.
    terrain: Stage,
    /// The state at the start, in which no cell has changed.
    state: Vec<i32>,
    scratch: Vec<i32>,
    known: Vec<i32>,
    guide: Guide,
    /// The first so many moves do not jump.
    step_moves: usize,
    sites: Sites,
    /// The keys of each layer of nodes.
    layers: Vec<i32>,
    /// For each node and move: how it ends as meant, and where its mistimed tries are.
    meant: Vec<(Try, Option<NonZeroU32>)>,
    /// These are played only for moves that might be a node's cheapest. The first is a blank.
    mistimed: Vec<[Try; TRIES - 1]>,
    /// For each node on a route: where following it leads.
    shortcuts: Vec<Option<Try>>,
    /// For each node: its cost to the exit, by any move and by a step.
    values: Vec<[i32; 2]>,
    pub steps: u64,
}

#[derive(Clone, Copy, Default)]
struct Try {
    node: i32,
    cost: u16,
    rush: u16,
    left_ground: bool,
}

impl<'a> Table<'a> {
    /// `solution` says in which order the keys are fetched.
    pub fn new(stage: &'a Stage, solution: &[i32]) -> Self {
        let mut known = guide::blank(stage, false);
        let (terrain, mut layers) = (stage.without_waiting(), vec![0]);
        if stage.rules.field != 0 {
            stage.play(solution, |_, _, state| {
                layers.push(load_poise(state, at::POISE).keys)
            });
            layers.dedup();
        }
        let sites = Sites::of(&terrain);
        let layer_nodes = sites.all.len() * SPEEDS as usize;
        for keys in 0..=feature::COLOURS {
            let layer = layers
                .iter()
                .rposition(|&own| own & keys == own)
                .unwrap_or(0);
            let place = load_guide(&known, 0).layers + keys;
            known[place as usize] = (layer * layer_nodes) as i32;
        }
        let (from, nodes) = (known.len(), layers.len() * layer_nodes);
        known.extend(&sites.index);
        let to = known.len();
        guide::amend(&mut known, |g| {
            (g.sites, g.nodes) = (from as i32, to as i32)
        });
        let guide = load_guide(&known, 0);
        known.resize(node_at(&guide, nodes as i32), -1);

        let table = Self {
            stage,
            state: terrain.start(),
            terrain,
            step_moves: Repertoire::of(stage, guide::look(stage)).steps.len(),
            layers,
            scratch: vec![0; SCRATCH],
            known,
            guide,
            sites,
            meant: Vec::new(),
            mistimed: vec![Default::default()],
            shortcuts: vec![None; nodes],
            values: vec![[HOPELESS; 2]; nodes],
            steps: 0,
        };
        let mut meant = vec![Default::default(); nodes * table.moves()];
        let rows = meant.par_chunks_mut(table.moves()).enumerate();
        let fill = |scratch: &mut [i32; SCRATCH], (node, row): (usize, &mut [(Try, _)])| {
            for (plan, own) in row.iter_mut().enumerate() {
                own.0 = table.attempt(scratch, node, plan, 0);
            }
            std::mem::take(&mut scratch[IMAGINED]) as u64
        };
        let steps = rows.map_init(|| [0; SCRATCH], fill).sum();
        Self {
            meant,
            steps,
            ..table
        }
    }

    fn moves(&self) -> usize {
        self.guide.ground_moves as usize
    }

    /// A node's site, the keys of its layer, and its speed.
    fn parts(&self, node: usize) -> (usize, i32, i32) {
        let (place, sites) = (node / SPEEDS as usize, self.sites.all.len());
        let speed = (node as i32 % SPEEDS - SPEEDS / 2) * self.guide.speed_step;
        (place % sites, self.layers[place / sites], speed)
    }

    fn attempt(&self, scratch: &mut [i32], node: usize, plan: usize, slip: i32) -> Try {
        let (site, keys, speed) = self.parts(node);
        let site = self.sites.all[site];
        if site.footing != Footing::Floor && speed != 0 {
            return Try {
                node: LOST,
                ..Try::default()
            };
        }
        let Self {
            terrain: stage,
            state,
            known,
            guide,
            ..
        } = self;
        let from = Dream {
            hero: site.hero(&stage.rules, speed, keys),
            stomped: 0,
            clearance: 0,
            grounded: 64,
            time: 0,
        };
        let outcome = rehearse(
            stage.words(),
            &stage.rules,
            state,
            known,
            guide,
            scratch,
            &from,
            plan as i32,
            0,
            slip,
        );
        Try {
            node: outcome.node,
            cost: outcome.cost as u16,
            rush: outcome.rush as u16,
            left_ground: outcome.left_ground,
        }
    }

    /// Lets the planner use the pieces of a route, which it takes to be risky. They carry it over
    /// what its own moves cannot do, such as a bounce off an enemy.
    pub fn learn(&mut self, inputs: &[i32]) {
        let stage = self.stage;
        let mut stops = Vec::new();
        stage.play(inputs, |frame, _, state| {
            let hero = load_hero(&stage.rules, state);
            let node = node_of(&stage.rules, &self.known, &self.guide, &hero);
            stops.extend((node >= 0).then_some((frame as i32, node)));
        });
        stops.push((inputs.len() as i32, WON));
        for pair in stops.windows(2) {
            let ((tick, node), (next_tick, next)) = (pair[0], pair[1]);
            let cost = (next_tick - tick) * TICK + self.guide.death / 2;
            self.known[node_at(&self.guide, node) + record::ROUTE_TICK] = tick;
            self.shortcuts[node as usize] = Some(Try {
                node: next,
                cost: cost.try_into().unwrap_or(u16::MAX),
                rush: 0,
                left_ground: true,
            });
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
                let sites = self
                    .sites
                    .all
                    .partition_point(|site| site.x < column * TILE);
                sites * SPEEDS as usize
            });
            self.settle(&order[from..to]);
            end -= WINDOW;
        }
        if rules.field != 0 {
            order.sort_by_cached_key(|&node| {
                let (site, keys, _) = self.parts(node);
                let site = self.sites.all[site];
                progress_at(self.stage.words(), rules, site.x, site.y, keys)
            });
        }
        self.settle(&order);

        let mut known = self.known.clone();
        for node in 0..nodes {
            let own = &mut known[node_at(&self.guide, node as i32)..];
            [own[record::COST], own[record::COST_STAYING]] = self.values[node];
            let entries = &mut own[record::ENTRIES..][..=self.moves()];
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
                let shortcut = self.shortcuts[node].map_or(HOPELESS, |way| self.value(way));
                let any = self.cheapest(node, self.step_moves..self.moves(), staying.min(shortcut));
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
                let (meant, mistimed) = self.meant[node * self.moves() + plan];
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
            let mut scratch = std::mem::take(&mut self.scratch);
            let tries = std::array::from_fn(|n| {
                self.attempt(&mut scratch, node, plan, slip_of(n as i32 + 1))
            });
            self.steps += std::mem::take(&mut scratch[IMAGINED]) as u64;
            self.scratch = scratch;
            let index = node * self.moves() + plan;
            self.meant[index].1 = NonZeroU32::new(self.mistimed.len() as u32);
            self.mistimed.push(tries);
        }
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

    fn risk(&self, as_meant: i32, tries: NonZeroU32) -> i32 {
        let tries = (1..).zip(&self.mistimed[tries.get() as usize]);
        tries
            .map(|(n, &attempt)| regret(&self.guide, as_meant, self.value(attempt), slip_of(n)))
            .sum()
    }

    /// The cost and the low bits of each of a node's entries.
    fn entries(&self, node: usize) -> impl Iterator<Item = (i32, i32)> {
        let moves = (0..).zip(&self.meant[node * self.moves()..][..self.moves()]);
        let site = self.sites.all[self.parts(node).0];
        let near = features_near(self.stage.words(), &self.stage.rules, site.x, site.y);
        let doubted = near & feature::NEAR_LIFT != 0;
        let moves = moves.map(move |(plan, &(meant, mistimed))| {
            let value = self.value(meant);
            let Some(tries) = mistimed else {
                return (value, plan | entry::ROUGH);
            };
            let mut all = self.mistimed[tries.get() as usize].iter().chain([&meant]);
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
        let shortcut = self.shortcuts[node].map_or(HOPELESS, |way| self.value(way));
        moves.chain([(shortcut, entry::ROUTE)])
    }
}
