//! Who sees a cell at a tick.

use super::layout::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::random::draw;

/// Channels of [`draw`]. Each watcher has a key of its own, so none is shared with an agent.
const START: u32 = 0;
const HOLD: u32 = 1;
const TURN: u32 = 2;
const NOTICE: u32 = 3;

/// The watcher who notices an intruder in this cell, or else `seen_by`. Whether a watcher is alert
/// is drawn once for each `pass`: the way in, and the way out.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub(super) fn look(
    world: &[i32],
    head: &Head,
    guards: &mut [i32],
    key: u32,
    tick: i32,
    pass: i32,
    cell: i32,
    seen_by: i32,
) -> i32 {
    let mut found = seen_by;
    // Glances come by watcher, and those of one share its pose.
    let mut unposed = 0i32;
    let mut pose = 0i32;
    for glance in first_glance(world, head, cell)..first_glance(world, head, cell + 1) {
        let words =
            &world[head.glances as usize + 2 * glance..head.glances as usize + 2 * glance + 2];
        let watcher = words[0] >> POSE_BITS;
        if watcher >= unposed {
            unposed = watcher + 1;
            pose = pose_at(world, &schedule_of(world, head, watcher), guards, key, tick);
        }
        if ((pose - (words[0] & POSE)) as u32) < words[1] as u32
            && is_alert(&schedule_of(world, head, watcher), key, pass)
        {
            found = watcher;
        }
    }
    found
}

/// For how many ticks from this one on, up to `most`, it is sure that nobody notices the cell.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub(super) fn quiet(
    world: &[i32],
    head: &Head,
    guards: &mut [i32],
    key: u32,
    tick: i32,
    pass: i32,
    cell: i32,
    most: i32,
) -> i32 {
    let mut ticks = most;
    for glance in first_glance(world, head, cell)..first_glance(world, head, cell + 1) {
        let words =
            &world[head.glances as usize + 2 * glance..head.glances as usize + 2 * glance + 2];
        let schedule = schedule_of(world, head, words[0] >> POSE_BITS);
        if is_alert(&schedule, key, pass) {
            let into = pose_at(world, &schedule, guards, key, tick) - (words[0] & POSE);
            if into < words[1] {
                ticks = ticks.min((-into).max(0));
            }
            if schedule.slot == NONE {
                ticks = ticks.min(schedule.period - into);
            } else {
                ticks = ticks.min(guards[schedule.slot as usize + guard::UNTIL] - tick);
            }
        }
    }
    ticks
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn first_glance(world: &[i32], head: &Head, cell: i32) -> usize {
    (world[(head.cells + cell) as usize] as u32 >> GLANCE_BITS) as usize
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn schedule_of(world: &[i32], head: &Head, watcher: i32) -> Schedule {
    load_schedule(
        world,
        head.watchers as usize + watcher as usize * Schedule::WORDS,
    )
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn is_alert(schedule: &Schedule, key: u32, pass: i32) -> bool {
    ((draw(key ^ schedule.salt as u32, pass, NOTICE) >> 16) as i32) < schedule.detection
}

/// Which of its poses a watcher has. For one state of the guards, `tick` must never fall.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn pose_at(world: &[i32], schedule: &Schedule, guards: &mut [i32], key: u32, tick: i32) -> i32 {
    if schedule.slot == NONE {
        ((tick + head_start(schedule, key)) as u32 % schedule.period as u32) as i32
    } else {
        let slot = schedule.slot as usize;
        if tick >= guards[slot + guard::UNTIL] {
            wander(world, schedule, guards, key, tick);
        }
        let leg = load_leg(world, guards[slot + guard::LEG] as usize);
        leg.first + (tick - guards[slot + guard::BEGAN]).min(leg.ticks)
    }
}

/// Puts each guard who wanders on its first leg, which began before tick 0.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn post_guards(world: &[i32], head: &Head, guards: &mut [i32], key: u32) {
    for watcher in 0..head.watcher_count {
        let schedule = schedule_of(world, head, watcher);
        if schedule.slot != NONE {
            set_out(
                world,
                &schedule,
                guards,
                key,
                0,
                -head_start(&schedule, key),
            );
        }
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn head_start(schedule: &Schedule, key: u32) -> i32 {
    let mut ticks = schedule.offset;
    if schedule.random_start != 0 {
        ticks += (draw(key ^ schedule.salt as u32, 0, START) % schedule.period as u32) as i32;
    }
    ticks
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
fn wander(world: &[i32], schedule: &Schedule, guards: &mut [i32], key: u32, tick: i32) {
    let slot = schedule.slot as usize;
    while tick >= guards[slot + guard::UNTIL] {
        let (leg, now) = (
            load_leg(world, guards[slot + guard::LEG] as usize),
            guards[slot + guard::UNTIL],
        );
        let mut next = leg.next;
        if ((draw(key ^ schedule.salt as u32, now, TURN) >> 16) as i32) < leg.turn_chance {
            next = leg.turn;
        }
        set_out(world, schedule, guards, key, next, now);
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline]
fn set_out(
    world: &[i32],
    schedule: &Schedule,
    guards: &mut [i32],
    key: u32,
    number: i32,
    now: i32,
) {
    let place = schedule.legs as usize + number as usize * Leg::WORDS;
    let leg = load_leg(world, place);
    let hold = draw(key ^ schedule.salt as u32, now, HOLD) % (leg.hold as u32 + 1);
    let slot = schedule.slot as usize;
    guards[slot + guard::LEG] = place as i32;
    guards[slot + guard::BEGAN] = now;
    guards[slot + guard::UNTIL] = now + leg.ticks + hold as i32;
}
