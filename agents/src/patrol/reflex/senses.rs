//! What an intruder with a reflex notices and expects, for CPU and GPU.
//!
//! It knows its route, the timetable, and the rounds of the guards who leave things to chance.
//! Where such a guard is, it learns in [`notice`] alone; from then on it reckons that the guard
//! walks on.

use super::layout::*;
use crate::network::kernel::ONE;
use crate::patrol::kernel::{Brief, Stride, load_stride, mind};
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_envs::patrol::sim::layout::{CELL_BITS, Head, Look, Rumour, at, load_look, load_rumour};
use seta_envs::patrol::sim::{in_sight, pose_at, schedule_of};

/// How many stations it minds behind it and ahead, and from how many it minds the target.
const BEHIND: i32 = 6;
const AHEAD: i32 = 14;
const TARGET_AHEAD: i32 = 32;
/// A guard counts within 2⁴ beats of the intruder's time at a station, and a camera within 2¹.
const GUARD_BITS: i32 = 4;
const CAMERA_BITS: i32 = 1;
/// The input for a sighting that the intruder would be in the midst of.
const SURELY: i32 = ONE + ONE / 2;

/// Brings the beliefs up to date, and returns how near the nearest guard is that it notices.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn notice(
    world: &[i32],
    head: &Head,
    key: u32,
    state: &[i32],
    guards: &mut [i32],
    wits: &mut [i32],
) -> i32 {
    let tick = state[at::TICK];
    let (column, row) = (state[at::X] >> CELL_BITS, state[at::Y] >> CELL_BITS);
    let mut nearest = 0i32;
    for number in 0..head.rumour_count as usize {
        let rumour = load_rumour(world, head.rumours as usize + number * Rumour::WORDS);
        let schedule = schedule_of(world, head, rumour.watcher);
        let pose = pose_at(world, &schedule, guards, key, tick);
        let look = load_look(world, rumour.looks as usize + pose as usize * Look::WORDS);
        let (right, down) = (look.column - column, look.row - row);
        let square = right * right + down * down;
        let own = wit::BELIEFS + (number + 1) * belief::WORDS;
        let mut noticed = square <= rumour.reach;
        if noticed {
            noticed = in_sight(world, head, row * head.width + column, right, down);
        }
        if noticed {
            let into = tick + wits[own + belief::OFFSET] + rumour.period - look.moment;
            // A look that was expected tells nothing new of how long a pause has lasted.
            if wits[own + belief::TRUST] == 0
                || wits[own + belief::DIRECTION] != look.direction
                || into % rumour.period >= look.ticks
            {
                wits[own + belief::OFFSET] =
                    look.moment + look.ticks / 2 + rumour.period - tick % rumour.period;
            }
            wits[own + belief::TRUST] = ONE;
            wits[own + belief::DIRECTION] = look.direction;
            wits[own + belief::NOTICED] = tick;
            nearest = nearest.max(ONE - share(square, rumour.reach));
        } else if rumour.wanders != 0 && wits[own + belief::TRUST] != 0 {
            let age = tick - wits[own + belief::NOTICED];
            wits[own + belief::TRUST] = ONE - share(age, rumour.period);
        }
    }
    nearest
}

/// In 256ths, and no more than all.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn share(part: i32, whole: i32) -> i32 {
    let mut result = (part / (whole / ONE).max(1)).min(ONE);
    if whole < 1 << 22 {
        result = part.min(whole) * ONE / whole.max(1);
    }
    result
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn station_of(reflex: &[i32], number: i32) -> Station {
    load_station(reflex, Habit::WORDS + number as usize * Station::WORDS)
}

/// Finds the last station that the running point has passed, and returns the effort up to that
/// point.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn locate(
    script: &[i32],
    reflex: &[i32],
    habit: &Habit,
    state: &[i32],
    brain: &[i32],
    wits: &mut [i32],
) -> i32 {
    let leg = brain[mind::LEG];
    let stride = load_stride(script, Brief::WORDS + leg as usize * Stride::WORDS);
    let into = brain[mind::WALKING] * (stride.ticks - brain[mind::LEFT]);
    let mut number = wits[wit::STATION];
    while !has_passed(&station_of(reflex, number), leg, into) {
        number -= 1;
    }
    while has_passed(&station_of(reflex, number + 1), leg, into) {
        number += 1;
    }
    wits[wit::STATION] = number;
    let station = station_of(reflex, number);
    let mut done = station.hold;
    if number == habit.target && state[at::ESCAPING] == 0 {
        done = done.min(state[at::WORK]);
    }
    station.effort + done + into - station.into
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn has_passed(station: &Station, leg: i32, into: i32) -> bool {
    station.leg < leg || (station.leg == leg && station.into <= into)
}

/// Fills in the inputs, which must be zeros, but for [`input::GUARD`]. Returns whether any watcher
/// ever sees the part of the route that it minds.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn expect(
    reflex: &[i32],
    habit: &Habit,
    effort: i32,
    state: &[i32],
    brain: &[i32],
    wits: &[i32],
    inputs: &mut [i32],
) -> bool {
    let (tick, here, leg) = (state[at::TICK], wits[wit::STATION], brain[mind::LEG]);
    let (first, last) = (
        (here - BEHIND).max(0),
        (here + AHEAD).min(habit.stations - 1),
    );
    let minds_target = state[at::ESCAPING] == 0 && habit.target - here <= TARGET_AHEAD;
    let watched = station_of(reflex, first).threats < station_of(reflex, last + 1).threats;
    if watched {
        let hesitates = brain[mind::WALKING] == 0 || tick < wits[wit::RESUME];
        let halted = hesitates || wits[wit::ORDER] != order::GO;
        let turning = hesitates || wits[wit::ORDER] != order::BACK;
        let (lag, lag_back) = (habit.pause * halted as i32, habit.pause * turning as i32);
        // After the stations in turn: the two that it stands between, and the target.
        for turn in first..last + 3 + minds_target as i32 {
            let mut number = turn;
            if turn > last + 2 {
                number = habit.target;
            } else if turn > last {
                number = (here + turn - last - 1).min(last);
            }
            let (station, ahead) = (station_of(reflex, number), number - here);
            let pauses = habit.pause * (station.leg - leg).abs();
            let mut stay = station.hold;
            let mut when = (tick + lag + pauses + station.effort - effort).max(station.due);
            let mut zone = input::EACH
                * ((ahead > -3) as usize
                    + (ahead > 0) as usize
                    + (ahead > 2) as usize
                    + (ahead > 4) as usize
                    + (ahead > 8) as usize);
            if turn > last + 2 {
                zone = input::TARGET;
                if ahead == 0 {
                    when = tick;
                    stay += station.effort - effort;
                }
            } else if turn > last {
                zone = input::HERE;
                when = tick;
                stay = 0;
            } else if ahead <= 0 {
                when = tick + lag_back + pauses + (effort - station.effort - stay).max(0);
                if number == habit.target {
                    stay = 0;
                }
            }
            if stay > 0 && turn <= last {
                let hold = input::HOLDS + (ahead > 0) as usize;
                inputs[hold] = inputs[hold].max(ONE - ahead.abs() * (ONE / 16));
            }
            // In the far zones, every other station is enough.
            if turn > last || stay > 0 || (ahead - 1).abs() <= 3 || number & 1 == 0 {
                foresee(reflex, habit, number, when, stay, wits, zone, inputs);
            }
        }

        let (target, end) = (
            station_of(reflex, habit.target),
            station_of(reflex, habit.stations),
        );
        let works = here == habit.target && state[at::ESCAPING] == 0;
        inputs[input::WAITING] = ONE * (wits[wit::ORDER] == order::WAIT) as i32;
        inputs[input::BACKING] = ONE * (wits[wit::ORDER] == order::BACK) as i32;
        inputs[input::HESITATING] = ONE * hesitates as i32;
        inputs[input::WORKING] = ONE * works as i32;
        inputs[input::WORK] = share(state[at::WORK], target.hold) * works as i32;
        inputs[input::PROGRESS] = share(effort, end.effort);
        inputs[input::IMPATIENCE] = share(wits[wit::LOST], habit.patience);
    }
    watched
}

/// Raises the inputs of a zone by what threatens one who stays at a station from the tick `when`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn foresee(
    reflex: &[i32],
    habit: &Habit,
    station: i32,
    when: i32,
    stay: i32,
    wits: &[i32],
    zone: usize,
    inputs: &mut [i32],
) {
    let mut place = station_of(reflex, station).threats as usize;
    let end = station_of(reflex, station + 1).threats as usize;
    let mut soon = inputs[zone + input::SOON];
    let mut lately = inputs[zone + input::LATELY];
    let mut camera = inputs[zone + input::CAMERA];
    let mut blind = 0i32;
    while place < end {
        let threat = load_threat(reflex, place);
        let own = threat.belief as usize;
        let trust = wits[own + belief::TRUST];
        blind += (ONE - trust) * threat.share;
        if trust != 0 && wits[own + belief::DIRECTION] == threat.direction {
            let moment = (when + wits[own + belief::OFFSET] + threat.lead) as u32;
            let into = (moment % threat.period as u32) as i32;
            let since = into - threat.ticks;
            let until = threat.period * (since >= 0) as i32 - into - stay;
            if threat.camera == 0 {
                soon = soon.max((trust * nearness(habit, until, GUARD_BITS)) >> 8);
                lately = lately.max((trust * nearness(habit, since, GUARD_BITS)) >> 8);
            } else {
                let near = nearness(habit, since.min(until), CAMERA_BITS);
                camera = camera.max((threat.camera * near) >> 8);
            }
        }
        place += Threat::WORDS;
    }
    inputs[zone + input::SOON] = soon;
    inputs[zone + input::LATELY] = lately;
    inputs[zone + input::CAMERA] = camera;
    inputs[zone + input::BLIND] = inputs[zone + input::BLIND].max((blind >> 8).min(SURELY));
}

/// 1 for a gap of no ticks, 0 for one of `2^bits` beats, and more for an overlap.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn nearness(habit: &Habit, gap: i32, bits: i32) -> i32 {
    let most = habit.beat << bits;
    (ONE - ((gap.min(most).max(-most) * habit.scale) >> (8 + bits))).min(SURELY)
}
