//! The errors, for CPU and GPU. They are causal, and see an action only as a token: a number from
//! 0 up that differs when the action does. Token 0 is "do nothing".

#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::random::{bell, draw, round_at_random};
use seta_core::words;

words! {
    /// [`seta_core::Errors`] in integers. Times are in 256ths of a tick.
    Dose, load_dose {
        jitter: 0,
        /// Whole ticks by which a change of action is late on average.
        lag: 1,
        delay: 2,
        pause: 3,
        /// In 65,536ths.
        noise: 4,
        /// The length of the queue's ring, less one.
        mask: 5,
    }
}

/// Channels of [`draw`]. Those from `FREE` on are left to others.
pub mod channel {
    pub const JITTER: u32 = 0;
    pub const ROUNDING: u32 = 1;
    pub const AGE: u32 = 2;
    pub const PAUSE: u32 = 3;
    pub const NOISE: u32 = 4;
    pub const BLUR: u32 = 6;
    pub const FREE: u32 = 8;
}

/// The words of a queue: the last token put in, the first tick free for the next, the
/// last one out, the last one done, the token that a pause was drawn for, and that pause's rest.
const WANTED: usize = 0;
const FREE_FROM: usize = 1;
const RELEASED: usize = 2;
const DONE: usize = 3;
const PAUSED_FOR: usize = 4;
const PAUSE_LEFT: usize = 5;
/// Then, by tick: the token that is due, plus one.
pub(super) const RING: usize = 6;

/// Timing: each change of token comes out after the base lag plus its own jitter. Changes keep
/// their order, `spacing` ticks apart at least: 1 keeps a short tap from vanishing.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn mistime(
    dose: &Dose,
    queue: &mut [i32],
    key: u32,
    tick: i32,
    token: i32,
    spacing: i32,
) -> i32 {
    if token != queue[WANTED] {
        let fine = (bell(draw(key, tick, channel::JITTER)) * dose.jitter + 128) >> 8;
        let jitter = round_at_random(fine, draw(key, tick, channel::ROUNDING));
        let late = dose.lag + jitter.max(-dose.lag).min(dose.lag);
        let due = (tick + late).max(queue[FREE_FROM]);
        queue[RING + (due & dose.mask) as usize] = token + 1;
        queue[FREE_FROM] = due + spacing;
        queue[WANTED] = token;
    }
    let now = RING + (tick & dose.mask) as usize;
    if queue[now] != 0 {
        queue[RELEASED] = queue[now] - 1;
        queue[now] = 0;
    }
    queue[RELEASED]
}

/// Delay of reaction: how many ticks old the observation is that the agent acts on.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn age(dose: &Dose, key: u32, tick: i32) -> i32 {
    round_at_random(dose.delay, draw(key, tick, channel::AGE))
}

/// Delay of execution: whether the agent, who wants `token`, does nothing on this tick instead.
/// Each new token draws a [`pause`].
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn pauses(dose: &Dose, queue: &mut [i32], key: u32, tick: i32, token: i32) -> bool {
    if token != queue[PAUSED_FOR] {
        queue[PAUSE_LEFT] = pause(dose, key, tick);
        queue[PAUSED_FOR] = token;
    }
    let pausing = queue[PAUSE_LEFT] > 0;
    if pausing {
        queue[PAUSE_LEFT] -= 1;
    }
    pausing
}

/// The ticks of a pause that begins on this one: evenly from nothing to twice the mean.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn pause(dose: &Dose, key: u32, tick: i32) -> i32 {
    let bits = draw(key, tick, channel::PAUSE);
    // In two parts, since the whole product may not fit.
    let share = (bits >> 22) as i32 * 2 + 1;
    let fine = share * (dose.pause >> 10) + ((share * (dose.pause & 1023)) >> 10);
    round_at_random(fine, bits)
}

/// Noise on one of `choices` discrete actions: half of the slips repeat the last action done, and
/// half are any other action than the one meant.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn slip(dose: &Dose, queue: &mut [i32], key: u32, tick: i32, action: i32, choices: i32) -> i32 {
    let bits = draw(key, tick, channel::NOISE);
    if (bits >> 16) as i32 >= dose.noise || choices < 2 {
        queue[DONE] = action;
    } else if bits & 1 != 0 {
        let other = (draw(key, tick, channel::NOISE + 1) >> 1) as i32 % (choices - 1);
        queue[DONE] = (action + 1 + other) % choices;
    }
    queue[DONE]
}

/// Noise on one dimension of a continuous action, in 65,536ths of half its range. Each dimension
/// needs a key of its own.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn jolt(dose: &Dose, key: u32, tick: i32) -> i32 {
    (bell(draw(key, tick, channel::NOISE)) * dose.noise) >> 8
}
