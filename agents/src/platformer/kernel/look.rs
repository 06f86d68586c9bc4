//! The planner: look, extrapolate, choose a move.
//!
//! A look at tick `t` can change only the buttons from `t + age + lag` on. So the planner acts on
//! an observation that is `age` ticks old, without one having to be stored.

use super::choice::choose;
use super::imagine::*;
use super::layout::*;
use super::risk::possible;
use crate::perturb::rules::{Dose, age, channel};
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::random::draw;
use seta_envs::platformer::sim::hero::*;
use seta_envs::platformer::sim::layout::*;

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
    let now = takes_effect(dose, key, &*brain);
    let dream = extrapolate(stage, rules, state, guide, dose, key, &*brain, scratch, now);

    let rehearsed = route_at(guide, now);
    let on_route =
        dream.hero.body.x == known[rehearsed] && dream.hero.body.y == known[rehearsed + 1];
    if guide.by_heart != 0 && on_route {
        brain[mind::PLAN] = entry::ROUTE + now;
        brain[mind::BEGAN] = now;
        brain[mind::PROGRESSED] = clock;
    } else {
        choose(
            stage, rules, state, known, guide, key, brain, scratch, &dream, now,
        );
    }

    // One tick more than a look's worth, since the next age may round the other way.
    let pattern = move_of(known, guide, brain[mind::PLAN]);
    for tick in now..now + guide.look + 1 {
        let place = intent(&*brain, tick);
        brain[place] = buttons(known, guide, &pattern, tick - brain[mind::BEGAN], true);
    }
    brain[mind::STEPS] += scratch[IMAGINED];
}

/// The first tick whose buttons a look at this one can change.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn takes_effect(dose: &Dose, key: u32, brain: &[i32]) -> i32 {
    brain[mind::CLOCK] + age(dose, key, brain[mind::CLOCK]) + dose.lag
}

/// Where the player expects to be at tick `now`, by what it sees and the buttons that it means.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn extrapolate(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    guide: &Guide,
    dose: &Dose,
    key: u32,
    brain: &[i32],
    scratch: &mut [i32],
    now: i32,
) -> Dream {
    let clock = brain[mind::CLOCK];

    // A misjudgement lasts for half a second.
    let epoch = 2 * clock / guide.second;
    let blur = guide.blur * (now - clock - dose.lag);
    perceive(stage, rules, state, scratch, blur, key, epoch);
    scratch[UNTIL] = now - clock - state[at::PAUSE].min(now - clock) + HORIZON;
    let mut dream = Dream {
        hero: load_hero(rules, state),
        stomped: 0,
        clearance: 0,
        grounded: brain[mind::GROUNDED],
        time: 0,
    };

    // If its jump came early, it knows that the button is down already.
    let mut pressed = clock;
    while dream.hero.jump > 0 && pressed < now && brain[intent(brain, pressed)] & button::JUMP == 0
    {
        pressed += 1;
    }
    pressed *= bit(pressed < now && pressed <= clock + dose.lag);
    // It misjudges its own speed. Over a long delay that error sets in late, where it has the
    // speed that the plan will start from.
    let misjudged = (clock + state[at::PAUSE]).max(now - guide.second * 2 / 5);
    for tick in clock + state[at::PAUSE]..now {
        if tick == misjudged {
            let speed = dream.hero.vx.abs() + guide.speed_step;
            let error = misjudge(speed, blur, draw(key, epoch, channel::FREE));
            dream.hero.vx = possible(rules, dream.hero.vx + error);
        }
        let held = brain[intent(brain, tick.max(pressed))];
        imagine(
            stage,
            rules,
            state,
            scratch,
            &mut dream,
            held,
            rules.feel != 0,
        );
    }
    scratch[IMAGINED] += dream.time;
    dream
}
