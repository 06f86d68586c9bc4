//! The loop that joins player, errors and world.

use super::layout::*;
use super::look::look;
use super::reflex::{react, take_stock};
use crate::perturb::rules::{Dose, mistime, pauses, slip};
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_envs::platformer::sim::layout::*;
use seta_envs::platformer::sim::step;

/// Plays until the episode ends, the player is at `goal` or beyond, or about `budget` steps are
/// on the mind's count. Playing in several calls gives the same as playing in one.
#[cfg_attr(feature = "gpu", cube)]
#[allow(clippy::too_many_arguments)]
pub fn advance(
    stage: &[i32],
    known: &[i32],
    dose: &Dose,
    key: u32,
    brain: &mut [i32],
    state: &mut [i32],
    scratch: &mut [i32],
    values: &mut [i32],
    work: &mut [i32],
    goal: i32,
    budget: i32,
) {
    let rules = load_rules(stage, 0);
    let guide = load_guide(known, 0);
    while state[at::STATUS] == status::RUNNING
        && state[at::PROGRESS] < goal
        && brain[mind::STEPS] < budget
    {
        if guide.scripted == 0 && is_looking(&guide, &*brain) {
            if guide.net == 0 {
                look(
                    stage, &rules, &*state, known, &guide, dose, key, brain, scratch,
                );
            } else {
                react(
                    stage, &rules, &*state, known, &guide, dose, key, brain, scratch, values, work,
                );
            }
        }
        enact(stage, &rules, known, &guide, dose, key, brain, state);
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn is_looking(guide: &Guide, brain: &[i32]) -> bool {
    brain[mind::CLOCK] % guide.look == 0
}

/// One tick: what the player means passes through the errors into the world.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn enact(
    stage: &[i32],
    rules: &Rules,
    known: &[i32],
    guide: &Guide,
    dose: &Dose,
    key: u32,
    brain: &mut [i32],
    state: &mut [i32],
) {
    let clock = brain[mind::CLOCK];
    let queue_from = mind::INTENTS + brain[mind::MASK] as usize + 1;
    let queue_to = brain.len();
    // Every player allows for the base lag, by asking now for what it wants then.
    let mut wanted = brain[intent(&*brain, clock + dose.lag)];
    let line = brain[mind::PLAN];
    if guide.scripted != 0 {
        wanted = known[route_at(guide, line) + 2];
        if line < guide.route_ticks {
            brain[mind::PROGRESSED] = clock;
        }
    }
    if pauses(dose, &mut brain[queue_from..queue_to], key, clock, wanted) {
        wanted = 0;
    } else {
        brain[mind::PLAN] = line + guide.scripted;
    }
    let queue = &mut brain[queue_from..queue_to];
    let timed = mistime(dose, queue, key, clock, wanted, 1);
    // No slip of a thumb is a dash.
    let held = slip(
        dose,
        queue,
        key,
        clock,
        timed,
        rules.actions.min(button::DASH),
    );
    step(stage, rules, state, held);

    brain[mind::HELD] = held;
    brain[mind::GROUNDED] = (brain[mind::GROUNDED] + 1) * state[at::GROUND];
    brain[mind::CLOCK] = clock + 1;
    brain[mind::STEPS] += 1;
    if guide.chart != 0 && state[at::GROUND] != 0 {
        take_stock(rules, &*state, known, guide, brain);
    }
    let stalled = clock - brain[mind::PROGRESSED];
    if stalled > guide.patience && state[at::STATUS] == status::RUNNING {
        state[at::STATUS] = status::OUT_OF_TIME;
    }
}
