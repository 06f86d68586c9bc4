//! Timing errors, delay and noise. The rules in [`rules`] are the only ones: [`Perturbed`] wraps
//! them around any agent, [`Erring`] around any vector of worlds, and the players that run in
//! kernels call them directly.

mod blur;
mod erring;
mod lapses;
pub mod rules;
mod wrapper;

pub use blur::Blur;
pub use erring::Erring;
pub use rules::Dose;
pub use wrapper::Perturbed;

use seta_core::{Errors, RunError};

/// The base lag, in standard deviations of the jitter: no change of action can come earlier.
const LAG_SIGMAS: f64 = 2.5;
const MAX_TICKS: f64 = 1024.0;
/// A pause needs no memory, so it may be longer.
const MAX_PAUSE: f64 = 1_048_576.0;

impl Dose {
    /// Converts amounts into ticks. Without a tick length, they are in ticks already. Observation
    /// noise is no part of a dose, and is refused here so that nobody loses it unawares.
    pub fn new(errors: Errors, tick_ms: Option<f64>) -> Result<Self, RunError> {
        if errors.observation != 0.0 {
            let message = "this player cannot be given observation noise";
            return Err(RunError(message.into()));
        }
        let ticks = |name: &str, amount: f64, most: f64| {
            let ticks = amount / tick_ms.unwrap_or(1.0);
            let message = format!("{name} is {amount}; it must be from 0 to {most} steps");
            let good = (0.0..=most).contains(&ticks);
            good.then_some(ticks).ok_or(RunError(message))
        };
        if !(0.0..=1.0).contains(&errors.noise) {
            let message = format!("noise is {}; it must be from 0 to 1", errors.noise);
            return Err(RunError(message));
        }
        let timing = ticks("timing", errors.timing, MAX_TICKS)?;
        let fine = |ticks: f64| (ticks * 256.0).round() as i32;
        let lag = (LAG_SIGMAS * timing).ceil() as i32;
        Ok(Self {
            jitter: fine(timing),
            lag,
            delay: fine(ticks("delay", errors.delay, MAX_TICKS)?),
            pause: fine(ticks("pause", errors.pause, MAX_PAUSE)?),
            noise: (errors.noise * 65536.0).round() as i32,
            mask: (2 * lag as u32 + 1).next_power_of_two() as i32 - 1,
        })
    }

    /// The dose for a player whose observation noise comes from a [`Blur`].
    pub fn beside_blur(errors: Errors, tick_ms: Option<f64>) -> Result<Self, RunError> {
        let (observation, mut rest) = (errors.observation, errors);
        if !(0.0..f64::INFINITY).contains(&observation) {
            let message = format!("observation noise is {observation}; it must be 0 or more");
            return Err(RunError(message));
        }
        rest.observation = 0.0;
        Self::new(rest, tick_ms)
    }

    /// The length of the queue that the rules keep their state in. It starts as zeros.
    pub fn queue_words(&self) -> usize {
        rules::RING + self.mask as usize + 1
    }

    /// The greatest age that an observation can have.
    pub fn oldest(&self) -> usize {
        (self.delay as usize).div_ceil(256)
    }
}
