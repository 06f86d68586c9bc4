//! The planner: look, extrapolate, choose a move.
//!
//! A look at tick `t` can change only the buttons from `t + age + lag` on. So the planner acts on
//! an observation that is `age` ticks old, without one having to be stored.

use super::imagine::*;
use super::layout::*;
use super::rehearsal::*;
use crate::perturb::rules::{Dose, age, channel};
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::random::draw;
use seta_envs::platformer::sim::hero::*;
use seta_envs::platformer::sim::layout::*;

/// Seconds without progress after which it tries other moves, and after which it takes any risk.
const RESTLESS: i32 = 2;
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
clearance: 0,
        grounded: brain[mind::GROUNDED],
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
    let here = node_at(guide, node.max(0));
    let mut count = guide.air_moves + 1;
    let mut tries = guide.t11;
    if node >= 0 {
 tries = TRIES as i32;
        count = guide.ground_moves + 1;
        if known[here + record::COST] < brain[mind::NEAREST] - TICK {
            brain[mind::NEAREST] = known[here + record::COST];
            brain[mind::PROGRESSED] = brain[mind::CLOCK];
        }
    }
    let stalled = brain[mind::CLOCK] - brain[mind::PROGRESSED];
    let restless = (stalled - RESTLESS * guide.second).max(0);
    let roaming = restless > 0 && (2 * restless / guide.second) % guide.t15 == 0;
    let under_way = brain[mind::PLAN];
    let elapsed = now - brain[mind::BEGAN];
    let mut best = variable(UNTRIED);
    let mut least = 0i32;
    let mut index = 0i32;
    while index < count {
        let mut plan = guide.ground_moves + index - 1;
        let mut phase = 0i32;
        let mut worth_a_try = true;
        // What the move costs before it is tried, and the part of that which a try does not show.
        let mut tabled = 0i32;
        let mut extra = 0i32;
let mut trusted = false;
        if node >= 0 {
            let offer = known[here + record::ENTRIES + index as usize];
            plan = offer & entry::MOVE;
            if plan == entry::ROUTE {
                worth_a_try = known[here + record::ROUTE_TICK] >= 0;
                plan += known[here + record::ROUTE_TICK];
            }
            tabled = known[here + record::COST] + (offer >> entry::COST_BITS);
            if offer >> entry::COST_BITS == entry::MOST {
                tabled = HOPELESS;
            }
            trusted = offer & entry::ROUGH == 0;
            least = tabled + guide.t3;
            if move_of(known, guide, plan).release > 0 {
                extra = rush(guide, dream.grounded);
            }
            if roaming && known[here + record::COST] < HOPELESS {
                let whim = draw(key, 2 * stalled / guide.second, 128 + (plan & 127) as u32);
                extra += ((whim & 255) as i32 * restless * TICK) >> 9;
                tabled = 0;
                least = 0;
 trusted = false;
            } else if offer & entry::PLAIN != 0 && index + scratch[ENEMIES] + restless == 0 {
                brain[mind::PLAN] = plan;
                brain[mind::BEGAN] = now;
                best = tabled;
            }
        } else if index == 0 {
            plan = under_way;
            phase = elapsed;
        } else {
            worth_a_try = dream.hero.jump > 0 || move_of(known, guide, plan).release == 0;
            extra = guide.death * guide.t10 / 16;
        }

        if least >= best {
            count = 0;
        } else if worth_a_try {
            // The table's word stands, unless the exact state is much worse than its node.
            let doubt = guide.death * guide.t9 / 16 * bit(trusted);
            let mut terrain = 0i32;
            let mut as_meant = 0i32;
            let mut cost = tabled + extra;
            let mut attempt = 0i32;
            while attempt < tries && cost < best {
                let slip = slip_of(attempt);
                let outcome = rehearse(stage, rules, state, known, guide, scratch, dream, plan, phase, slip);
                let value = value_of(known, guide, &outcome);
                if attempt == 0 {
                    as_meant = value;
                    terrain = value;
                    extra += weighted(outcome.threat, slip);
                    if node >= 0 && value - outcome.cost >= brain[mind::NEAREST] - TICK {
                        extra += restless * guide.t14;
                    }
                    if value >= HOPELESS || (trusted && outcome.clearance > guide.t13 * PX) {
                        attempt = tries;
                    }
                } else if outcome.threat > 0 {
                    extra += weighted(outcome.threat, slip);
                } else {
                    terrain += regret(guide, as_meant, value, slip);
                }
                cost = tabled.max(terrain - doubt) + extra;
                attempt += 1;
            }
            if node < 0 && index == 0 && as_meant < HOPELESS {
                least = as_meant + guide.death * guide.t10 / 16;
            }
            if cost < best {
                best = cost;
                brain[mind::PLAN] = plan;
                brain[mind::BEGAN] = now - phase;
            }
        }
        index += 1;
    }
}
