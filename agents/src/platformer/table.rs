//! The planner's knowledge of the terrain: for each place to stand and each speed, what every move
//! costs on the way to the exit, in time and in risk. Enemies are left to the moment.

use super::guide;
use super::kernel::*;
use super::moves::STEPS;
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::body::body;
use seta_envs::platformer::sim::hero::{Hero, load_hero};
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
    /// The state at the start, in which no cell has changed.
    state: Vec<i32>,
    scratch: [i32; SCRATCH],
    known: Vec<i32>,
    guide: Guide,
    sites: Vec<(i32, i32)>,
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
    pub fn new(stage: &'a Stage) -> Self {
        let mut known = guide::blank(stage, false);
        let (sites, index) = sites(stage);
        let (from, nodes) = (known.len(), sites.len() * SPEEDS as usize);
        known.extend(index);
        let to = known.len();
        guide::amend(&mut known, |g| {
            (g.sites, g.nodes) = (from as i32, to as i32)
        });
        let guide = load_guide(&known, 0);
        known.resize(node_at(&guide, nodes as i32), -1);

        let mut table = Self {
            stage,
            state: stage.start(),
            scratch: [0; SCRATCH],
            known,
            guide,
            sites,
            meant: Vec::with_capacity(nodes * guide.ground_moves as usize),
            mistimed: vec![Default::default()],
            shortcuts: vec![None; nodes],
            values: vec![[HOPELESS; 2]; nodes],
            steps: 0,
        };
        for node in 0..nodes {
            for plan in 0..table.moves() {
                let meant = table.attempt(node, plan, 0);
                table.meant.push((meant, None));
            }
        }
        table
    }

    fn moves(&self) -> usize {
        self.guide.ground_moves as usize
    }

    fn attempt(&mut self, node: usize, plan: usize, slip: i32) -> Try {
        let Self {
            stage,
            state,
            known,
            guide,
            scratch,
            ..
        } = self;
        let (x, y) = self.sites[node / SPEEDS as usize];
        let speed = node as i32 % SPEEDS - SPEEDS / 2;
        let from = standing(&stage.rules, x, y, speed * guide.speed_step);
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
        self.steps += std::mem::take(&mut scratch[IMAGINED]) as u64;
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
        let mut end = self.stage.rules.columns;
        while self.stage.rules.columns > WINDOW && end > 0 {
            let [from, to] = [end - WINDOW, end + OVERLAP].map(|column| {
                let sites = self.sites.partition_point(|&(x, _)| x < column * TILE);
                sites * SPEEDS as usize
            });
            self.settle(from..to);
            end -= WINDOW;
        }
        self.settle(0..nodes);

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

    /// Costs spread from the exit, so sweeps mostly run right to left.
    fn settle(&mut self, nodes: Range<usize>) {
        for sweep in 0..MAX_SWEEPS {
            let mut settled = true;
            for (forward, backward) in nodes.clone().zip(nodes.clone().rev()) {
                let node = if sweep % 4 == 3 { forward } else { backward };
                let staying = self.cheapest(node, 0..STEPS, HOPELESS);
                let shortcut = self.shortcuts[node].map_or(HOPELESS, |way| self.value(way));
                let any = self.cheapest(node, STEPS..self.moves(), staying.min(shortcut));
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
            let tries = std::array::from_fn(|n| self.attempt(node, plan, slip_of(n as i32 + 1)));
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
        let moves = moves.map(|(plan, &(meant, mistimed))| {
            let value = self.value(meant);
            let Some(tries) = mistimed else {
                return (value, plan | entry::ROUGH);
            };
            let mut all = self.mistimed[tries.get() as usize].iter().chain([&meant]);
            let plain = all.all(|attempt| !attempt.left_ground);
            (
                value + self.risk(value, tries),
                plan | (entry::PLAIN * bit(plain)),
            )
        });
        let shortcut = self.shortcuts[node].map_or(HOPELESS, |way| self.value(way));
        moves.chain([(shortcut, entry::ROUTE)])
    }
}

fn standing(rules: &Rules, x: i32, y: i32, vx: i32) -> Dream {
    let hero = Hero {
        body: body(x, y, rules.half_width, rules.height),
        vx,
        vy: rules.gravity,
        jump: 0,
        ground: true,
        was_ground: true,
        may_jump: true,
        ducking: false,
        large: false,
    };
    Dream {
        hero,
        stomped: 0,
        clearance: 0,
        grounded: 64,
        time: 0,
    }
}

/// The places where the player fits and has a floor, from left to right, and their index.
fn sites(stage: &Stage) -> (Vec<(i32, i32)>, Vec<i32>) {
    let rules = &stage.rules;
    let mut index = vec![-1; ((2 * rules.columns + 1) * (rules.rows + 1)) as usize];
    let mut sites = Vec::new();
    for x in (0..=rules.exit).step_by(TILE as usize / 2) {
        let corners = [x - rules.half_width, x + rules.half_width].map(|x| x >> TILE_BITS);
        let any = |row, bits| corners.iter().any(|&c| stage.cell(c, row) & bits != 0);
        for row in -1..rules.rows - 1 {
            let y = row * TILE + 15 * PX;
            let mut occupied = (y - rules.height) >> TILE_BITS..=row;
            if any(row + 1, cell::STOPS_FALL) && !occupied.any(|row| any(row, cell::STOPS_SIDE)) {
                let first = sites.len() as i32 * SPEEDS;
                index[site_index(rules, x, y) as usize] = first;
                // It stands for its neighbours too, unless they are sites themselves.
                for beside in [(x - TILE / 2).max(0), x + TILE / 2] {
                    let other = &mut index[site_index(rules, beside, y) as usize];
                    *other = if *other < 0 { first } else { *other };
                }
                sites.push((x, y));
            }
        }
    }
    (sites, index)
}
