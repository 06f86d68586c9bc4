//! The learned players: look and extrapolate as the planner does, then ask a network.

use super::arcs::{ARCS, FAN, WORK, fan, stay};
use super::imagine::{ENEMIES, IMAGINED, imagine};
use super::layout::*;
use super::look::{extrapolate, takes_effect};
use super::senses::*;
use crate::network::kernel::{ONE, think};
use crate::perturb::rules::Dose;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::random::{bell, draw};
use seta_envs::platformer::sim::layout::*;

/// No layer of a player's network is wider.
pub const WIDEST: usize = 256;
/// Seconds without progress after which it tries other actions than its favourite.
const CALM: i32 = 2;
/// The deviation of the noise that does so at first: about that of sampling, as in training.
const WHIM: i32 = ONE * 5 / 4;

/// One whole look. `values` has [`WIDEST`] words, and `work` has [`WORK`].
#[cfg_attr(feature = "gpu", cube)]
#[inline]
#[allow(clippy::too_many_arguments)]
pub fn react(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    known: &[i32],
    guide: &Guide,
    dose: &Dose,
    key: u32,
    brain: &mut [i32],
    scratch: &mut [i32],
    values: &mut [i32],
    work: &mut [i32],
) {
    let place = glance(
        stage, rules, state, known, guide, dose, key, brain, scratch, values, work,
    );
    survey(stage, rules, known, guide, place, values);
    // What it imagined is done with, so the scratch words can hold the sums.
    think(&known[index_of(guide.net)..known.len()], values, scratch);
    let action = pick(guide, key, &*brain, &*values);
    commit(guide, brain, action);
}

/// Writes the inputs that follow the terrain, and gives the cell of the chart to [`survey`].
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn glance(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    known: &[i32],
    guide: &Guide,
    dose: &Dose,
    key: u32,
    brain: &mut [i32],
    scratch: &mut [i32],
    values: &mut [i32],
    work: &mut [i32],
) -> i32 {
    let now = takes_effect(dose, key, &*brain);
    let mut dream = extrapolate(stage, rules, state, guide, dose, key, &*brain, scratch, now);
    // What follows moves the imagined enemies on, so this comes first.
    sense(stage, rules, guide, &*brain, &*scratch, &dream, values);
    if dream.hero.ground && scratch[ENEMIES] > 0 {
        let inputs = &mut values[AT_STAY..AT_STAY + ARCS];
        stay(stage, rules, state, guide, scratch, &dream, inputs);
    }
    // Once a jump is spent, holding the button changes nothing, and the second fan stays blank.
    let fans = 1 + bit(dream.hero.jump > 0 || dream.hero.ground);
    for number in 0..fans {
        let from = AT_FANS + index_of(number) * FAN;
        let (eager, to_go) = (number > 0, brain[mind::TO_GO]);
        let (work, inputs) = (&mut work[0..WORK], &mut values[from..from + FAN]);
        fan(
            stage, rules, state, known, guide, scratch, &dream, eager, to_go, work, inputs,
        );
    }
    let (x, y) = (dream.hero.body.x, dream.hero.body.y);
    let place = chart_place(rules, x >> TILE_BITS, y >> TILE_BITS);

    // A press before a landing is lost, so it works out when within this look to press.
    let gait = held_for(brain[mind::PLAN] % (ACTIONS / 2));
    let mut wait = 0i32;
    while wait < guide.look && !dream.hero.may_jump && dream.hero.jump == 0 {
        if dream.hero.vy < 0 {
            wait = guide.look;
        } else {
            imagine(
                stage,
                rules,
                state,
                scratch,
                &mut dream,
                gait,
                rules.feel != 0,
            );
            scratch[IMAGINED] += 1;
            wait += 1;
        }
    }
    wait += bit(!dream.hero.may_jump && dream.hero.jump == 0);
    values[AT_READY] = 2 * ONE * (guide.look + 1 - wait) / (guide.look + 1);
    brain[mind::BEGAN] = now;
    brain[mind::READY] = now + wait;
    brain[mind::STEPS] += scratch[IMAGINED];
    place
}

/// The action with the highest output. The longer it gets nowhere, the more it leaves to chance.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn pick(guide: &Guide, key: u32, brain: &[i32], outputs: &[i32]) -> i32 {
    let clock = brain[mind::CLOCK];
    let idle = clock - brain[mind::PROGRESSED];
    let mut whim = 0i32;
    let mut spell = clock;
    if idle > CALM * guide.second {
        // Whims grow, and last longer, each time that its resolve runs out.
        let despair = idle / (RESOLVE * guide.second);
        whim = WHIM * (1 + despair);
        spell = clock / (guide.look * (1 + 2 * despair));
    }
    let mut best = 0i32;
    let mut highest = 0i32;
    for action in 0..ACTIONS {
        let mut score = outputs[index_of(action)];
        if whim > 0 {
            score += (bell(draw(key, spell, 128 + action as u32)) * whim) >> 8;
        }
        if action == 0 || score > highest {
            best = action;
            highest = score;
        }
    }
    best
}

/// Means to do an action from the tick of the last glance on. It lasts a tick more than a look,
/// since the next age may round the other way.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn commit(guide: &Guide, brain: &mut [i32], action: i32) {
    brain[mind::PLAN] = action;
    let now = brain[mind::BEGAN];
    for tick in now..now + guide.look + 1 {
        let place = intent(&*brain, tick);
        brain[place] =
            held_for(action) - (held_for(action) & button::JUMP) * bit(tick < brain[mind::READY]);
    }
}

/// Notes how far a player that stands somewhere still has to go.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn take_stock(rules: &Rules, state: &[i32], known: &[i32], guide: &Guide, brain: &mut [i32]) {
    let place = chart_place(rules, state[at::X] >> TILE_BITS, state[at::Y] >> TILE_BITS);
    let to_go = known[chart_at(guide, place) + chart::TO_GO];
    if to_go < HOPELESS && chart_byte(known, guide, place, chart::DROP) == 0 {
        brain[mind::TO_GO] = to_go;
        if to_go < brain[mind::NEAREST] {
            brain[mind::NEAREST] = to_go;
            brain[mind::PROGRESSED] = brain[mind::CLOCK];
        }
    }
}
