//! The planner: look, extrapolate, choose a move.
//!
//! A look at tick `t` can change only the buttons from `t + age + lag` on. So the planner acts on
//! an observation that is `age` ticks old, without one having to be stored.

use super::imagine::*;
use super::layout::*;
use super::rehearse::*;
use crate::perturb::rules::{Dose, age, channel};
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::random::draw;
use seta_envs::platformer::sim::hero::*;
use seta_envs::platformer::sim::layout::*;

/// Seconds without progress after which it tries other moves, and after which it takes any risk.
const RESTLESS: i32 = 2;
const RECKLESS: i32 = 12;
const UNTRIED: i32 = 8 * HOPELESS;

#[cfg_attr(feature = "gpu", cube)]
#[inline]
#[allow(clippy::too_many_arguments)]
pub fn look(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    known: &[i32],
    guide: &Guide,
    dose: &Dose,
    key: u32,
    brain: &mut [i32],
    scratch: &mut [i32],
) {
    let clock = brain[mind::CLOCK];
    let old = age(dose, key, clock);
    let now = clock + old + dose.lag;

    // A misjudgement lasts for half a second.
    let epoch = 2 * clock / guide.second;
    let blur = guide.blur * old;
    perceive(stage, rules, state, scratch, blur * guide.t2 / 16, key, epoch);
    let mut dream = Dream {
        hero: load_hero(rules, state),
        stomped: 0,
        time: 0,
    };
    let speed = dream.hero.vx.abs() + guide.speed_step;
    dream.hero.vx += misjudge(speed, blur, draw(key, epoch, channel::FREE));
    dream.hero.vx = dream.hero.vx.max(PX - TILE + rules.run).min(TILE - PX - rules.run);

    // If its jump came early, it knows that the button is down already.
    let mut pressed = clock;
    while dream.hero.jump > 0 && pressed < now && brain[intent(&*brain, pressed)] & button::JUMP == 0 {
        pressed += 1;
    }
    pressed *= bit(pressed < now && pressed <= clock + dose.lag);
    for tick in clock + state[at::PAUSE]..now {
        let held = brain[intent(&*brain, tick.max(pressed))];
        imagine(stage, rules, state, scratch, &mut dream, held);
    }
    scratch[IMAGINED] += dream.time;

    let rehearsed = route_at(guide, now);
    let on_route = dream.hero.body.x == known[rehearsed] && dream.hero.body.y == known[rehearsed + 1];
    if guide.by_heart != 0 && on_route {
        brain[mind::PLAN] = entry::ROUTE + now;
        brain[mind::BEGAN] = now;
        brain[mind::PROGRESSED] = clock;
    } else {
        choose(stage, rules, state, known, guide, key, brain, scratch, &dream, now);
    }

    // One tick more than a look's worth, since the next age may round the other way.
    let pattern = move_of(known, guide, brain[mind::PLAN]);
    for tick in now..now + guide.look + 1 {
        let place = intent(&*brain, tick);
        brain[place] = buttons(known, guide, &pattern, tick - brain[mind::BEGAN]);
    }
    brain[mind::STEPS] += scratch[IMAGINED];
}

/// Sets the plan, by branch and bound. On the ground the table offers its moves, cheapest first;
/// enemies can only add to their cost. In the air the move under way stays unless it has soured.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn choose(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    known: &[i32],
    guide: &Guide,
    key: u32,
    brain: &mut [i32],
    scratch: &mut [i32],
    dream: &Dream,
    now: i32,
) {
    let node = node_of(rules, known, guide, &dream.hero);
    let record = node_at(guide, node.max(0));
    let mut count = guide.air_moves + 1;
    if node >= 0 {
        count = guide.ground_moves + 1;
        if known[record] < brain[mind::NEAREST] - TICK {
            brain[mind::NEAREST] = known[record];
            brain[mind::PROGRESSED] = brain[mind::CLOCK];
        }
    }
    let stalled = brain[mind::CLOCK] - brain[mind::PROGRESSED];
    let restless = (stalled - RESTLESS * guide.second).max(0);
    // In sixteenths.
    let caution = (16 - 16 * restless / ((RECKLESS - RESTLESS) * guide.second)).max(1);

    let under_way = brain[mind::PLAN];
    let elapsed = now - brain[mind::BEGAN];
    let mut best = variable(UNTRIED);
    let mut index = 0i32;
    while index < count {
        let mut plan = guide.ground_moves + index - 1;
        let mut phase = 0i32;
        let mut least = brain[mind::EXPECTED] + 4 * TICK;
        let mut worth_a_try = true;
        if node >= 0 {
            let offer = known[record + 2 + index as usize];
            plan = offer & entry::MOVE;
            if plan == entry::ROUTE {
                plan += known[record + 1];
            }
            least = offer >> entry::COST_BITS;
            if index == 0 && offer & entry::PLAIN != 0 && scratch[ENEMIES] + restless == 0 {
                brain[mind::PLAN] = plan;
                brain[mind::BEGAN] = now;
                best = least;
            }
            least += guide.t3;
            if restless > 0 && known[record] < HOPELESS {
                least = 0;
            } else if least >= HOPELESS && scratch[ENEMIES] == 0 && index > 0 {
                least = UNTRIED;
            } else if least >= HOPELESS {
                least = HOPELESS;
            }
            worth_a_try = plan != entry::ROUTE - 1 || offer & entry::MOVE != entry::ROUTE;
        } else if index == 0 {
            plan = under_way;
            phase = elapsed;
            least = 0;
        } else {
            worth_a_try = dream.hero.jump > 0 || move_of(known, guide, plan).release == 0;
        }

        if least >= best {
            count = 0;
        } else if worth_a_try {
            let mut cost = 0i32;
            if restless > 0 && node >= 0 {
                let whim = draw(key, 2 * stalled / guide.second, 128 + (plan & 127) as u32);
                cost = ((whim & 255) as i32 * restless * TICK) >> 10;
            }
            let mut as_meant = 0i32;
            let mut attempt = 0i32;
            while attempt < 3 && cost < best {
                // As meant, then late, then early.
                let slip = attempt - 3 * (attempt >> 1);
                let outcome = rehearse(stage, rules, state, known, guide, scratch, dream, plan, phase, slip);
                let value = value_of(known, guide, &outcome);
                if attempt == 0 {
                    as_meant = value;
                    cost += value;
                } else {
                    cost += (regret(guide, as_meant, value) * caution) >> 4;
                }
                attempt += 1;
            }
            if cost < best {
                best = cost;
                brain[mind::PLAN] = plan;
                brain[mind::BEGAN] = now - phase;
            }
        }
        index += 1;
    }
    brain[mind::EXPECTED] = best.min(brain[mind::NEAREST] + guide.death);
}
