//! The planner's knowledge of the terrain: for each place to stand and each speed, what every move
//! costs on the way to the exit, in time and in risk. Enemies are left to the moment.

use super::guide;
use super::kernel::*;
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::body::body;
use seta_envs::platformer::sim::hero::{Hero, load_hero};
use seta_envs::platformer::sim::layout::*;

/// Value iteration stops here even if costs still creep.
const MAX_SWEEPS: usize = 200;

pub(super) struct Table {
    known: Vec<i32>,
    guide: Guide,
    /// For each node and move: how each try ends.
    tries: Vec<[Try; TRIES]>,
    /// For each node on a route: where following it leads.
    shortcuts: Vec<Option<Try>>,
    pub steps: u64,
}

#[derive(Clone, Copy)]
struct Try {
    node: i32,
    cost: u16,
    rush: u16,
    left_ground: bool,
}

impl Table {
    pub fn new(stage: &Stage) -> Self {
        let mut known = guide::blank(stage, false);
        let (sites, index) = sites(stage);
        let (from, nodes) = (known.len(), sites.len() * SPEEDS as usize);
        known.extend(index);
        let to = known.len();
        guide::amend(&mut known, |g| (g.sites, g.nodes) = (from as i32, to as i32));
        let guide = load_guide(&known, 0);
        // Node 0 is read even if there is nowhere to stand.
        known.resize(node_at(&guide, nodes.max(1) as i32), -1);

        let (words, rules, state) = (stage.words(), &stage.rules, stage.start());
        let mut scratch = [0; SCRATCH];
        let mut tries = Vec::with_capacity(nodes * guide.ground_moves as usize);
        let mut steps = 0;
        for (x, y) in sites {
            for speed in 0..SPEEDS {
                let dream = standing(rules, x, y, (speed - SPEEDS / 2) * guide.speed_step);
                for plan in 0..guide.ground_moves {
                    let mut attempt = |slip| {
                        let scratch = &mut scratch;
                        let outcome =
                            rehearse(words, rules, &state, &known, &guide, scratch, &dream, plan, 0, slip);
                        Try::from(outcome)
                    };
                    let meant = attempt(0);
                    tries.push(match meant.node {
                        LOST => [meant; TRIES],
                        _ => std::array::from_fn(|n| if n == 0 { meant } else { attempt(slip_of(n as i32)) }),
                    });
                }
                steps += std::mem::take(&mut scratch[IMAGINED]) as u64;
            }
        }
        Self {
            known,
            guide,
            tries,
            shortcuts: vec![None; nodes],
            steps,
        }
    }

    /// Lets the planner use the pieces of a route, which it takes to be risky. They carry it over
    /// what its own moves cannot do, such as a bounce off an enemy.
    pub fn learn(&mut self, stage: &Stage, inputs: &[i32]) {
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

    /// Solves for the costs, and gives the guide that holds them.
    pub fn guide(&self) -> Vec<i32> {
        let nodes = self.shortcuts.len();
        let mut values = vec![[HOPELESS; 2]; nodes];
        // Costs spread from the exit, so sweeps mostly run right to left.
        for sweep in 0..MAX_SWEEPS {
            let mut settled = true;
            for index in 0..nodes {
                let node = if sweep % 4 == 3 { index } else { nodes - 1 - index };
                let mut least = [HOPELESS; 2];
                for (plan, entry) in self.entries(node, &values).enumerate() {
                    least[0] = least[0].min(entry >> entry::COST_BITS);
                    if plan < 8 {
                        least[1] = least[0];
                    }
                }
                settled &= values[node][0] - least[0] < TICK;
                values[node] = least;
            }
            if settled {
                break;
            }
        }

        let mut known = self.known.clone();
        for node in 0..nodes {
            let own = &mut known[node_at(&self.guide, node as i32)..];
            [own[record::COST], own[record::COST_STAYING]] = values[node];
            let entries = &mut own[record::ENTRIES..][..self.guide.ground_moves as usize + 1];
            for (place, entry) in entries.iter_mut().zip(self.entries(node, &values)) {
                *place = entry;
            }
            entries.sort_unstable();
        }
        known
    }

    fn entries(&self, node: usize, values: &[[i32; 2]]) -> impl Iterator<Item = i32> {
        let value = |attempt: &Try| match attempt.node {
            WON => i32::from(attempt.cost),
            LOST => HOPELESS,
            node => {
                let [any, staying] = values[node as usize];
                i32::from(attempt.cost) + staying.min(any + i32::from(attempt.rush))
            }
        };
        let pack = |cost: i32, low: i32| (cost.min(HOPELESS) << entry::COST_BITS) | low;
        let count = self.guide.ground_moves as usize;
        let moves = (0..).zip(&self.tries[node * count..][..count]);
        let moves = moves.map(move |(plan, tries)| {
            let meant = value(&tries[0]);
            let mut risk = 0;
            for n in 1..TRIES {
                risk += regret(&self.guide, meant, value(&tries[n]), slip_of(n as i32));
            }
            let plain = tries.iter().all(|attempt| !attempt.left_ground);
            pack(meant + risk, plan | (entry::PLAIN * bit(plain)))
        });
        let shortcut = self.shortcuts[node].as_ref().map_or(HOPELESS, value);
        moves.chain([pack(shortcut, entry::ROUTE)])
    }
}

impl From<Outcome> for Try {
    fn from(outcome: Outcome) -> Self {
        Self {
            node: outcome.node,
            cost: outcome.cost as u16,
            rush: outcome.rush as u16,
            left_ground: outcome.left_ground,
        }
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
