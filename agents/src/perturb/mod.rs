//! Timing errors, delay and noise. The rules in [`rules`] are the only ones: [`Perturbed`] wraps
//! them around any agent, and the players that run in kernels call them directly.

pub mod rules;
mod wrapper;

pub use rules::Dose;
pub use wrapper::Perturbed;

use seta_core::{Errors, RunError};

/// The base lag, in standard deviations of the jitter: no change of action can come earlier.
const LAG_SIGMAS: f64 = 2.5;
const MAX_TICKS: f64 = 1024.0;
/// A pause needs no memory, so it may be longer.
const MAX_PAUSE: f64 = 1_048_576.0;

impl Dose {
    /// Converts amounts into ticks. Without a tick length, they are in ticks already.
    pub fn new(errors: Errors, tick_ms: Option<f64>) -> Result<Self, RunError> {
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

    /// The length of the queue that the rules keep their state in. It starts as zeros.
    pub fn queue_words(&self) -> usize {
        rules::RING + self.mask as usize + 1
    }

    /// The greatest age that an observation can have.
    pub fn oldest(&self) -> usize {
        (self.delay as usize).div_ceil(256)
    }
}
