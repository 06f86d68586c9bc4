//! An intruder with a reflex, for CPU and GPU. Once a beat it looks, and its network gives an
//! order: to go on with the script, to wait, or to follow the script's way back.

use super::layout::*;
use super::senses::{expect, locate, notice};
use crate::network::kernel::{ONE, think};
use crate::patrol::kernel::{Brief, Stride, advance, load_brief, load_stride, mind};
use crate::perturb::rules::{Dose, age, pause};
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_envs::patrol::sim::layout::{Head, at, status};
use seta_envs::patrol::sim::{clear, rest, step};

/// Readies the wits for an episode.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn wake(wits: &mut [i32]) {
    clear(wits);
    wits[wit::BELIEFS + belief::TRUST] = ONE;
}

/// Plays until the episode ends, or reaches the tick `until`. `values` and `sums` are scratch space
/// of [`WIDEST`] words.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn react(
    world: &[i32],
    head: &Head,
    script: &[i32],
    dose: &Dose,
    key: u32,
    state: &mut [i32],
    guards: &mut [i32],
    brain: &mut [i32],
    wits: &mut [i32],
    values: &mut [i32],
    sums: &mut [i32],
    until: i32,
) {
    let network = &script[network_of(script)..script.len()];
    while state[at::STATUS] == status::RUNNING && state[at::TICK] < until {
        if look(
            world, head, script, key, &*state, guards, brain, wits, values,
        ) {
            think(network, values, sums);
            let mut best = 0usize;
            for other in 1..order::COUNT {
                if values[other] > values[best] {
                    best = other;
                }
            }
            choose(dose, key, state[at::TICK], best as i32, wits);
        }
        obey(
            world, head, script, dose, key, state, guards, brain, wits, until,
        );
    }
}

/// Where the words of the network start in a script.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn network_of(script: &[i32]) -> usize {
    let start = load_brief(script, 0usize).reflex as usize;
    start + load_habit(script, start).network as usize
}

/// Looks if it is time to, and returns whether there is anything to choose; then `inputs` are set.
/// It goes on by itself where nobody ever watches, and once its patience is at an end.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn look(
    world: &[i32],
    head: &Head,
    script: &[i32],
    key: u32,
    state: &[i32],
    guards: &mut [i32],
    brain: &mut [i32],
    wits: &mut [i32],
    inputs: &mut [i32],
) -> bool {
    let (tick, brief) = (state[at::TICK], load_brief(script, 0usize));
    let mut asks = false;
    if tick >= wits[wit::LOOK] {
        let reflex = &script[brief.reflex as usize..script.len()];
        let habit = load_habit(reflex, 0usize);
        let nearest = notice(world, head, key, state, guards, wits);
        wits[wit::LOOK] = tick + habit.beat;
        if state[at::HELD] > 0 {
            wits[wit::LOOK] = tick + habit.beat.min(state[at::HELD]);
        } else {
            let effort = locate(script, reflex, &habit, state, &*brain, wits);
            if wits[wit::LOST] > 0 {
                brain[mind::EFFORT] = effort;
            }
            wits[wit::CHOSEN] = order::GO;
            if wits[wit::LOST] < habit.patience {
                clear(inputs);
                inputs[input::GUARD] = nearest;
                asks = expect(reflex, &habit, effort, state, &*brain, &*wits, inputs);
            } else {
                wits[wit::LOOK] = brief.deadline;
            }
        }
    }
    asks
}

/// The order takes over after the delay of reaction, and only then does it look again.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn choose(dose: &Dose, key: u32, tick: i32, chosen: i32, wits: &mut [i32]) {
    wits[wit::CHOSEN] = chosen;
    wits[wit::DUE] = tick + age(dose, key, tick);
    wits[wit::LOOK] = wits[wit::LOOK].max(wits[wit::DUE] + 1);
}

/// Follows the order for at least a tick, and no further than its next look or change.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn obey(
    world: &[i32],
    head: &Head,
    script: &[i32],
    dose: &Dose,
    key: u32,
    state: &mut [i32],
    guards: &mut [i32],
    brain: &mut [i32],
    wits: &mut [i32],
    until: i32,
) {
    let (tick, brief) = (state[at::TICK], load_brief(script, 0usize));
    let mut stop = until.min(wits[wit::LOOK]);
    if wits[wit::CHOSEN] != wits[wit::ORDER] {
        if tick < wits[wit::DUE] {
            stop = stop.min(wits[wit::DUE]);
        } else {
            change(script, &brief, dose, key, tick, brain, wits);
        }
    }
    let backs = wits[wit::ORDER] == order::BACK;
    let stands = wits[wit::ORDER] == order::WAIT || tick < wits[wit::RESUME];
    if stands {
        if tick < wits[wit::RESUME] {
            stop = stop.min(wits[wit::RESUME]);
        }
        while state[at::STATUS] == status::RUNNING && state[at::TICK] < stop {
            let mut most = stop - state[at::TICK];
            if state[at::HELD] > 0 {
                most = most.min(state[at::HELD]);
            }
            rest(world, head, state, guards, key, most - 1);
            brain[mind::STEPS] += 1;
            step(world, head, state, guards, key, 0i32, 0i32);
        }
    } else {
        let effort = brain[mind::EFFORT];
        let mut from = 0usize;
        if backs {
            from = (brief.reflex / 2) as usize;
            mirror(script, &brief, brain);
        }
        let way = &script[from..script.len()];
        advance(world, head, way, dose, key, state, guards, brain, stop);
        if backs {
            mirror(way, &brief, brain);
            brain[mind::EFFORT] = effort;
        }
    }
    let spent = state[at::TICK] - tick;
    wits[wit::LOST] += spent * (stands || backs) as i32;
    wits[wit::BACKED] += spent * backs as i32;
}

/// Takes up the chosen order. To set off, either way, costs a pause as a new leg does.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn change(
    script: &[i32],
    brief: &Brief,
    dose: &Dose,
    key: u32,
    tick: i32,
    brain: &mut [i32],
    wits: &mut [i32],
) {
    let (chosen, walking) = (wits[wit::CHOSEN], brain[mind::WALKING]);
    if chosen == order::BACK || wits[wit::ORDER] == order::BACK {
        brain[mind::VX] = -brain[mind::VX];
        brain[mind::VY] = -brain[mind::VY];
    }
    let (leg, left) = (brain[mind::LEG], brain[mind::LEFT]);
    if chosen == order::BACK {
        mirror(script, brief, brain);
    }
    brain[mind::TIMED] = brain[mind::LEG] + walking;
    brain[mind::LEAST] = brain[mind::LEFT];
    brain[mind::STALL] = 0;
    brain[mind::LEG] = leg;
    brain[mind::LEFT] = left;
    wits[wit::ORDER] = chosen;
    wits[wit::RESUME] = tick + pause(dose, key, tick) * walking * (chosen != order::WAIT) as i32;
}

/// Restates where the running point is on a script as where it is on the reverse of that.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn mirror(script: &[i32], brief: &Brief, brain: &mut [i32]) {
    let leg = brain[mind::LEG];
    let stride = load_stride(script, Brief::WORDS + leg as usize * Stride::WORDS);
    brain[mind::LEG] = brief.legs - leg - brain[mind::WALKING];
    brain[mind::LEFT] = brain[mind::WALKING] * (stride.ticks - brain[mind::LEFT]);
}
