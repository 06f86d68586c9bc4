//! How each of the planner's moves ends from each node of a level, as meant and mistimed.

use super::guide;
use super::kernel::*;
use super::memory::Recall;
use super::sites::{Footing, Sites};
use rayon::prelude::*;
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::*;
use std::num::NonZeroU32;

pub(super) struct Tries {
    /// The stage with a floor wherever a lift goes, on which the moves are tried.
    pub terrain: Stage,
    /// The state at the start, in which no cell has changed.
    state: Vec<i32>,
    /// A guide with room for the nodes, and its head.
    pub known: Vec<i32>,
    pub guide: Guide,
    pub sites: Sites,
    /// The keys of each layer of nodes.
    pub layers: Vec<i32>,
    /// For each node and move: how it ends as meant, and where its mistimed tries are.
    meant: Vec<(Try, Option<NonZeroU32>)>,
    /// These are played only for moves that might be a node's cheapest. The first is a blank.
    mistimed: Vec<[Try; TRIES - 1]>,
    pub steps: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Try {
    pub node: i32,
    pub cost: u16,
    pub rush: u16,
    pub left_ground: bool,
    /// The whole tiles that it goes to either side, at most.
    pub range: u16,
}

impl Tries {
    /// Without any try as yet. `solution` says in which order the keys are fetched.
    pub fn new(stage: &Stage, solution: &[i32]) -> Self {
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
        Self {
            state: terrain.start(),
            terrain,
            layers,
            known,
            guide,
            sites,
            meant: Vec::new(),
            mistimed: vec![Default::default()],
            steps: 0,
        }
    }

    pub fn moves(&self) -> usize {
        self.guide.ground_moves as usize
    }

    pub fn nodes(&self) -> usize {
        self.layers.len() * self.sites.all.len() * SPEEDS as usize
    }

    /// A node's layer, its site, and the number of its speed.
    pub fn parts(&self, node: usize) -> [usize; 3] {
        let (place, sites) = (node / SPEEDS as usize, self.sites.all.len());
        [place / sites, place % sites, node % SPEEDS as usize]
    }

    pub fn node(&self, [layer, site, speed]: [usize; 3]) -> usize {
        (layer * self.sites.all.len() + site) * SPEEDS as usize + speed
    }

    /// A move as meant, and mistimed if it has been tried so.
    pub fn of(&self, node: usize, plan: usize) -> (Try, Option<&[Try; TRIES - 1]>) {
        let (meant, place) = self.meant[node * self.moves() + plan];
        (
            meant,
            place.map(|place| &self.mistimed[place.get() as usize]),
        )
    }

    /// Tries every move as meant.
    pub fn try_all(&mut self, recall: Option<&Recall>) {
        let mut meant = vec![Default::default(); self.nodes() * self.moves()];
        let rows = meant.par_chunks_mut(self.moves()).enumerate();
        let fill = |scratch: &mut [i32; SCRATCH], (node, row): (usize, &mut [(Try, _)])| {
            for (plan, own) in row.iter_mut().enumerate() {
                own.0 = self.attempt(scratch, recall, node, plan, 0);
            }
            std::mem::take(&mut scratch[IMAGINED]) as u64
        };
        self.steps = rows.map_init(|| [0; SCRATCH], fill).sum();
        self.meant = meant;
    }

    pub fn try_mistimed(&mut self, recall: Option<&Recall>, node: usize, plan: usize) {
        let mut scratch = [0; SCRATCH];
        let tries = std::array::from_fn(|n| self.attempt(&mut scratch, recall, node, plan, n + 1));
        self.steps += scratch[IMAGINED] as u64;
        let index = node * self.moves() + plan;
        self.meant[index].1 = NonZeroU32::new(self.mistimed.len() as u32);
        self.mistimed.push(tries);
    }

    /// Try 0 is the move as meant.
    fn attempt(
        &self,
        scratch: &mut [i32],
        recall: Option<&Recall>,
        node: usize,
        plan: usize,
        number: usize,
    ) -> Try {
        if let Some(known) = recall.and_then(|recall| recall.attempt(self, node, plan, number)) {
            return known;
        }
        let [layer, site, speed] = self.parts(node);
        let (site, rules) = (self.sites.all[site], &self.terrain.rules);
        let speed = (speed as i32 - SPEEDS / 2) * self.guide.speed_step;
        if site.footing != Footing::Floor && speed != 0 {
            return Try {
                node: LOST,
                ..Try::default()
            };
        }
        let from = Dream {
            hero: site.hero(rules, speed, self.layers[layer]),
            stomped: 0,
            clearance: 0,
            grounded: 64,
            time: 0,
        };
        let outcome = rehearse(
            self.terrain.words(),
            rules,
            &self.state,
            &self.known,
            &self.guide,
            scratch,
            &from,
            plan as i32,
            0,
            slip_of(number as i32),
        );
        Try {
            node: outcome.node,
            cost: outcome.cost as u16,
            rush: outcome.rush as u16,
            left_ground: outcome.left_ground,
            range: (outcome.range >> TILE_BITS) as u16,
        }
    }
}
