//! The loop that joins player, errors and world.

use super::layout::*;
use super::look::look;
use crate::perturb::rules::{Dose, mistime, pauses, slip};
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_envs::platformer::sim::layout::*;
use seta_envs::platformer::sim::step;

/// Seconds without progress after which a player has run out of time.
const PATIENCE: i32 = 20;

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
    goal: i32,
    budget: i32,
) {
    let rules = load_rules(stage, 0);
    let guide = load_guide(known, 0);
    let queue_from = mind::INTENTS + brain[mind::MASK] as usize + 1;
    let queue_to = brain.len();
    while state[at::STATUS] == status::RUNNING && state[at::X] < goal && brain[mind::STEPS] < budget
    {
        let clock = brain[mind::CLOCK];
        if guide.scripted == 0 && clock % guide.look == 0 {
            look(
                stage, &rules, &*state, known, &guide, dose, key, brain, scratch,
            );
        }
        // Either player allows for the base lag, by asking now for what it wants then.
        let mut wanted = brain[intent(&*brain, clock + dose.lag)];
        let line = brain[mind::PLAN];
        if guide.scripted != 0 {
            wanted = known[route_at(&guide, line) + 2];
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
        let held = slip(dose, queue, key, clock, timed, button::COMBINATIONS);
        step(stage, &rules, state, held);

        brain[mind::HELD] = held;
        brain[mind::GROUNDED] = (brain[mind::GROUNDED] + 1) * state[at::GROUND];
        brain[mind::CLOCK] = clock + 1;
        brain[mind::STEPS] += 1;
        let stalled = clock - brain[mind::PROGRESSED];
        if stalled > PATIENCE * guide.second && state[at::STATUS] == status::RUNNING {
            state[at::STATUS] = status::OUT_OF_TIME;
        }
    }
}
