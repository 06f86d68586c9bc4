//! The two kernels. One thread is one episode, and one workgroup is one block.

use crate::perturb::rules::{Dose, load_dose};
use crate::platformer::kernel::{SCRATCH, WIDEST, WORK, advance, mind};
use cubecl::prelude::*;
use seta_core::{BLOCK, words};
use seta_envs::platformer::sim::layout::at;

words! {
    /// The head of what a block is told for a launch. Its [`Dose`] follows, then a key for each
    /// episode, then for each episode the one that it starts from, or [`SPARE`].
    Order, load_order {
        /// Where the stage starts among the levels, where its guide does, and where that ends.
        stage: 0,
        known: 1,
        end: 2,
        /// Where the block's first mind and state are, and the length of each.
        brains: 3,
        brain_words: 4,
        states: 5,
        state_words: 6,
        /// Where a fresh mind and state are, after all the orders.
        spare: 7,
        goal: 8,
    }
}

pub const SPARE: i32 = -1;
const KEYS: usize = Order::WORDS + Dose::WORDS;
const SOURCES: usize = KEYS + BLOCK;
pub const ORDER_WORDS: usize = SOURCES + BLOCK;
/// What an episode sends back: status, column, y, progress and steps.
pub const REPORT_WORDS: usize = 5;

/// Restarts the episodes that failed. Sources are survivors, which nothing here overwrites.
#[cube(launch)]
pub fn restart(orders: &[i32], brains: &mut [i32], states: &mut [i32]) {
    let head = CUBE_POS_X as usize * ORDER_WORDS;
    let order = load_order(orders, head);
    let own = UNIT_POS_X as i32;
    let source = orders[head + SOURCES + own as usize];
    if source != own {
        copy(
            orders,
            brains,
            order.brains,
            order.brain_words,
            order.spare,
            source,
            own,
        );
        let spare = order.spare + order.brain_words;
        copy(
            orders,
            states,
            order.states,
            order.state_words,
            spare,
            source,
            own,
        );
    }
}

#[cube]
fn copy(orders: &[i32], all: &mut [i32], first: i32, words: i32, spare: i32, from: i32, to: i32) {
    for word in 0..words {
        let value = if from == SPARE {
            orders[(spare + word) as usize]
        } else {
            all[(first + from * words + word) as usize]
        };
        all[(first + to * words + word) as usize] = value;
    }
}

/// Plays each episode on toward its block's goal, for about `budget` steps at most.
#[cube(launch)]
pub fn play(
    levels: &[i32],
    orders: &[i32],
    brains: &mut [i32],
    states: &mut [i32],
    reports: &mut [i32],
    budget: i32,
) {
    let head = CUBE_POS_X as usize * ORDER_WORDS;
    let order = load_order(orders, head);
    let dose = load_dose(orders, head + Order::WORDS);
    let own = UNIT_POS_X as i32;
    let key = orders[head + KEYS + own as usize] as u32;
    let stage = &levels[order.stage as usize..order.known as usize];
    let known = &levels[order.known as usize..order.end as usize];
    let brain_from = (order.brains + own * order.brain_words) as usize;
    let brain = &mut brains[brain_from..brain_from + order.brain_words as usize];
    let state_from = (order.states + own * order.state_words) as usize;
    let state = &mut states[state_from..state_from + order.state_words as usize];
    let mut scratch = Array::<i32>::new(SCRATCH);
    let mut values = Array::<i32>::new(WIDEST);
    let mut work = Array::<i32>::new(WORK);

    advance(
        stage,
        known,
        &dose,
        key,
        brain,
        state,
        scratch.as_mut_slice(),
        values.as_mut_slice(),
        work.as_mut_slice(),
        order.goal,
        budget,
    );

    let report = (CUBE_POS_X as usize * BLOCK + own as usize) * REPORT_WORDS;
    reports[report] = state[at::STATUS];
    reports[report + 1] = state[at::COLUMN];
    reports[report + 2] = state[at::Y];
    reports[report + 3] = state[at::PROGRESS];
    reports[report + 4] = brain[mind::STEPS];
    brain[mind::STEPS] = 0;
}
