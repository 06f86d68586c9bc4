//! Finding a way through a level by search over real states.

use super::bound;
use rustc_hash::{FxHashMap, FxHashSet};
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::button::{DASH, DOWN, JUMP, LEFT, RIGHT, SPEED, UP};
use seta_envs::platformer::sim::layout::*;
use seta_envs::platformer::sim::sprite::TRACKED;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The inputs were replayed, and clear the level.
    Solved,
    /// Even an optimistic bound cannot reach the exit.
    Unsolvable,
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    pub verdict: Verdict,
    /// One for each tick: the solution, or else the way to the furthest place to stand on.
    pub inputs: Vec<i32>,
    pub steps: u64,
}

/// How finely a pass searches. States that round to the same are merged, so a pass that runs out
/// of states has proven nothing.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    /// Thirtieths of a second for which an action is held.
    hold: usize,
    /// Bits of a position that are dropped.
    grain: i32,
    /// Whether states differ by where the sprites are, so that waiting can be tried.
    sees_sprites: bool,
    /// States for every 200 columns.
    budget: usize,
}

pub(super) const PASSES: [Pass; 3] = [
    Pass {
        hold: 3,
        grain: TILE_BITS - 1,
        sees_sprites: false,
        budget: 50_000,
    },
    Pass {
        hold: 2,
        grain: TILE_BITS - 2,
        sees_sprites: true,
        budget: 300_000,
    },
    Pass {
        hold: 1,
        grain: TILE_BITS - 3,
        sees_sprites: false,
        budget: 300_000,
    },
];

/// A pass stops when its states fill this many words (128 MiB).
const MAX_WORDS: usize = 32 << 20;
const ACTIONS: [i32; 8] = [
    RIGHT | SPEED,
    RIGHT | SPEED | JUMP,
    RIGHT,
    0,
    JUMP,
    LEFT | SPEED,
    LEFT | SPEED | JUMP,
    DOWN,
];

/// An action that has not yet led to another state is held up to this many times as long.
const PERSISTENCE: usize = 8;

fn actions(stage: &Stage) -> Vec<i32> {
    let mut actions = ACTIONS.to_vec();
    actions.extend((stage.rules.field != 0).then_some(LEFT));
    actions.extend((stage.rules.actions > UP && stage.rules.features != 0).then_some(UP));
    if stage.feel().dash_speed != 0 {
        actions.extend([RIGHT | SPEED | DASH, LEFT | SPEED | DASH]);
    }
    actions
}

/// Searches ever more finely for a way to the exit, and tries for a proof if the first pass fails.
pub fn solve(stage: &Stage) -> Search {
    solve_telling(stage, || {})
}

/// It calls `at_a_loss` before the finer passes, which may take seconds.
pub fn solve_telling(stage: &Stage, at_a_loss: impl FnOnce()) -> Search {
    solve_by(stage, PASSES, at_a_loss)
}

fn solve_by(stage: &Stage, passes: [Pass; 3], at_a_loss: impl FnOnce()) -> Search {
    let mut best = search(stage, &[], passes[0], || false);
    if best.verdict == Verdict::Unknown && !bound::may_reach_exit(stage) {
        best.verdict = Verdict::Unsolvable;
    }
    if best.verdict != Verdict::Unknown {
        return best;
    }
    at_a_loss();
    // The third pass may run beside the second, but counts only if that one fails.
    let solved = AtomicBool::new(false);
    let second = || {
        let found = search(stage, &[], passes[1], || false);
        solved.store(found.verdict == Verdict::Solved, Ordering::Relaxed);
        found
    };
    let third = || search(stage, &[], passes[2], || solved.load(Ordering::Relaxed));
    let reach = |inputs: &[i32]| stage.after(inputs)[at::PROGRESS];
    for found in <[Search; 2]>::from(rayon::join(second, third)) {
        if best.verdict == Verdict::Unknown {
            best.steps += found.steps;
            if found.verdict == Verdict::Solved || reach(&found.inputs) > reach(&best.inputs) {
                (best.verdict, best.inputs) = (found.verdict, found.inputs);
            }
        }
    }
    best
}

struct Node {
    parent: usize,
    action: i32,
    ticks: usize,
    /// Where its state is in the arena.
    words: std::ops::Range<usize>,
}

/// Weighted A* from the end of `opening`. A state is the less urgent the more states its tile
/// already holds, which leads the search out of dead ends.
pub(super) fn search(
    stage: &Stage,
    opening: &[i32],
    pass: Pass,
    is_needless: impl Fn() -> bool,
) -> Search {
    let rules = &stage.rules;
    let length = (rules.columns as usize).max((stage.finish >> TILE_BITS) as usize);
    let budget = pass.budget * length.div_ceil(200);
    let hold = pass.hold * (100.0 / 3.0 / stage.physics().tick_ms()).round().max(1.0) as usize;
    let (actions, top_speed) = (actions(stage), rules.top_run.max(1));
    let ticks_a_hold = (hold / pass.hold) as i32;
    let mut state = stage.after(opening);
    let mut arena = stage.live(&state).to_vec();
    let mut nodes = vec![Node {
        parent: 0,
        action: 0,
        ticks: 0,
        words: 0..arena.len(),
    }];
    let mut open = BinaryHeap::from([(Reverse(0), 0)]);
    let mut seen = FxHashSet::default();
    let mut crowd = FxHashMap::default();
    let (mut furthest, mut steps) = ((state[at::PROGRESS], 0), 0);

    'search: while let Some((_, parent)) = open.pop() {
        if nodes.len() > budget || arena.len() > MAX_WORDS || is_needless() {
            break;
        }
        let words = nodes[parent].words.clone();
        let before = key(stage, &arena[words.clone()], pass);
        for &action in &actions {
            state[..words.len()].copy_from_slice(&arena[words.clone()]);
            if action == DOWN && state[at::SIZE] == 0 && !actions.contains(&UP) {
                continue;
            }
            // A slow climb or walk would else be taken for standing still.
            let mut ticks = 0;
            let mut place = [i32::MIN; 2];
            while ticks == 0
                || (rules.feel != 0
                    && ticks < PERSISTENCE * hold
                    && (place != [state[at::X], state[at::Y]] || !stage.lifts().is_empty())
                    && key(stage, &state, pass) == before)
            {
                place = [state[at::X], state[at::Y]];
                (0..hold).for_each(|_| stage.step(&mut state, action));
                ticks += hold;
            }
            steps += ticks as u64;
            let cleared = state[at::STATUS] == status::CLEARED;
            let alive = state[at::STATUS] == status::RUNNING;
            if !cleared && (!alive || !seen.insert(key(stage, &state, pass))) {
                continue;
            }
            let (progress, node, from) = (state[at::PROGRESS], nodes.len(), arena.len());
            arena.extend_from_slice(stage.live(&state));
            nodes.push(Node {
                parent,
                action,
                ticks,
                words: from..arena.len(),
            });
            if cleared || (state[at::GROUND] != 0 && progress > furthest.0) {
                furthest = (progress, node);
            }
            if cleared {
                break 'search;
            }
            let keys = load_poise(&state, at::POISE).keys;
            let tile = (state[at::X] >> TILE_BITS, state[at::Y] >> TILE_BITS, keys);
            let others = crowd.entry(tile).and_modify(|n| *n += 1).or_insert(0);
            let to_go =
                ((i64::from(stage.finish) - i64::from(progress)) / i64::from(top_speed)) as i32;
            let cost = state[at::TICK] + 3 * to_go + *others * ticks_a_hold / 2;
            open.push((Reverse(cost), node));
        }
    }

    let mut inputs = Vec::new();
    let mut node = furthest.1;
    while node != 0 {
        inputs.extend(std::iter::repeat_n(nodes[node].action, nodes[node].ticks));
        node = nodes[node].parent;
    }
    inputs.extend(opening.iter().rev());
    inputs.reverse();
    let mut played = 0;
    let end = stage.play(&inputs, |frame, _, _| played = frame);
    inputs.truncate(played);
    let verdict = match end[at::STATUS] {
        status::CLEARED => Verdict::Solved,
        _ => Verdict::Unknown,
    };
    Search {
        verdict,
        inputs,
        steps,
    }
}

/// The state, rounded and hashed.
fn key(stage: &Stage, state: &[i32], pass: Pass) -> u64 {
    let fold = |hash: u64, word: i32| {
        (hash.rotate_left(23) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let airborne = 1 - state[at::GROUND];
    let player = [
        state[at::X] >> pass.grain,
        state[at::Y] >> pass.grain,
        state[at::VX] >> (pass.grain - 2),
        airborne * (state[at::VY] >> (pass.grain - 1)),
        state[at::JUMP] / stage.rules.fade.max(stage.rules.launch / 8),
        airborne,
        state[at::MAY_JUMP],
        state[at::DUCKING],
        state[at::SIZE],
        state[at::PAUSE],
        state[at::SPARE_HITS],
    ];
    let used = &state[at::USED..stage.rules.sprites as usize];
    let mut hash = player.into_iter().fold(0, fold);
    if stage.rules.feel != 0 {
        let poise = load_poise(state, at::POISE);
        let flags = [
            poise.ladder,
            poise.grace,
            poise.lock,
            poise.dash,
            poise.held & JUMP,
        ]
        .map(|word| bit(word != 0));
        hash = [poise.keys, poise.spent]
            .into_iter()
            .chain(flags)
            .fold(hash, fold);
        // Near a lift, waiting leads to other states.
        let words = stage.words();
        for &track in stage.lifts() {
            let place = place_on(words, track, poise.clock);
            let (x, y) = (words[place], words[place + 1]);
            if (x - state[at::X]).abs().max((y - state[at::Y]).abs()) < 24 * TILE {
                let period = load_track(words, track as usize).period;
                let phase = [
                    x >> (TILE_BITS - 1),
                    y >> (TILE_BITS - 1),
                    2 * (poise.clock % period) / period,
                ];
                hash = phase.into_iter().fold(hash, fold);
            }
        }
    }
    if pass.sees_sprites {
        let near = |x: i32| (x - state[at::X]).abs() < 4 * TILE;
        for sprite in stage.sprites(state).filter(|sprite| near(sprite.x)) {
            let timer = if sprite.leeway == TRACKED {
                sprite.facing
            } else {
                sprite.timer >> 3
            };
            let place = [sprite.x >> TILE_BITS, sprite.y >> TILE_BITS];
            hash = place.into_iter().fold(fold(hash, timer), fold);
        }
        hash = fold(hash, used.iter().map(|word| word.count_ones() as i32).sum());
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use seta_envs::platformer::{Legend, Level, Physics};

    #[test]
    fn a_beatable_level_that_exhausts_the_budget_is_unknown() {
        let stage: Stage = format!("-M\n{}", "X".repeat(60)).parse().unwrap();
        let starved = PASSES.map(|pass| Pass { budget: 20, ..pass });
        assert_eq!(solve_by(&stage, starved, || {}).verdict, Verdict::Unknown);
        assert_eq!(solve(&stage).verdict, Verdict::Solved);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            cases: 400,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_proof_is_ever_refuted_by_a_search(
            air in "(-{8}(-{1,14}[X%2S]{1,2}){0,2}\n){6}",
            wall in "(-{20}X\n){0,7}",
            enemies in "-{2,24}[gkG*?-]",
            ground in "X{8}(-{8,19}X{1,3}){1,2}",
            physics in "(like = 'plain'\n)?(jump\\.coyote_time = 0\\.[1-4])?",
        ) {
            let level = Level::parse("a", &format!("{air}{wall}M{enemies}\n{ground}"), &Legend::default());
            let stage = Stage::new(level.unwrap(), Physics::parse("p", &physics).unwrap().into());
            if !bound::may_reach_exit(&stage) {
                prop_assert_ne!(search(&stage, &[], PASSES[0], || false).verdict, Verdict::Solved);
            }
        }
    }
}
