//! How much an agent errs.

use serde::{Deserialize, Serialize};

/// Amounts of each error. Times are in milliseconds where the world has a tick length, else in
/// steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Errors {
    /// Standard deviation of the moment at which a change of action takes effect.
    pub timing: f64,
    /// Age of the observation that the agent acts on.
    pub delay: f64,
    /// Mean of the random pause before each change of action.
    pub pause: f64,
    /// Discrete actions: the chance, each step, of a wrong or sticky one. Continuous actions: the
    /// standard deviation of an added error, as a share of half the action's range.
    pub noise: f64,
    /// Standard deviation of an error on each observed number, as a multiple of that number's
    /// typical change in one step. So 1 misleads about as much as seeing one step late.
    #[serde(default)]
    pub observation: f64,
}

impl Errors {
    pub const NONE: Self = Self {
        timing: 0.0,
        delay: 0.0,
        pause: 0.0,
        noise: 0.0,
        observation: 0.0,
    };

    /// One kind of error alone.
    pub fn only(kind: ErrorKind, amount: f64) -> Self {
        let mut errors = Self::NONE;
        match kind {
            ErrorKind::Timing => errors.timing = amount,
            ErrorKind::Reaction => errors.delay = amount,
            ErrorKind::Execution => errors.pause = amount,
            ErrorKind::Noise => errors.noise = amount,
            ErrorKind::Observation => errors.observation = amount,
        }
        errors
    }

    /// Every amount multiplied. Noise goes no higher than 1.
    pub fn times(self, factor: f64) -> Self {
        Self {
            timing: self.timing * factor,
            delay: self.delay * factor,
            pause: self.pause * factor,
            noise: (self.noise * factor).min(1.0),
            observation: self.observation * factor,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ErrorKind {
    Timing,
    /// Delay of reaction: acting on an old observation.
    Reaction,
    /// Delay of execution: pausing before an action. This is the delay of an agent that follows
    /// a script, on which an old observation has no effect.
    Execution,
    /// Of actions.
    Noise,
    /// Noise on what the agent sees.
    Observation,
}

impl ErrorKind {
    /// The name in results, where both delays are `delay`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Timing => "timing",
            Self::Reaction | Self::Execution => "delay",
            Self::Noise => "noise",
            Self::Observation => "observation",
        }
    }
}

/// A preset mix of errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skill {
    Novice,
    Regular,
    Expert,
}

impl Skill {
    pub const ALL: [Self; 3] = [Self::Novice, Self::Regular, Self::Expert];

    pub fn name(self) -> &'static str {
        match self {
            Self::Novice => "novice",
            Self::Regular => "regular",
            Self::Expert => "expert",
        }
    }

    /// In milliseconds. `docs/method.md` gives the source of each figure.
    pub fn errors(self) -> Errors {
        let (timing, delay, noise) = match self {
            Self::Novice => (61.0, 220.0, 0.04),
            Self::Regular => (48.0, 160.0, 0.02),
            Self::Expert => (36.0, 100.0, 0.005),
        };
        Errors {
            timing,
            delay,
            noise,
            ..Errors::NONE
        }
    }
}
