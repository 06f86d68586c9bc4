//! Who plays: single agents, and the populations that behaviours yield.

use crate::{Action, ErrorKind, Errors, Stream, Tally, Trace};

/// A black-box policy: observations in, actions out. Any such closure is one.
pub trait Agent {
    fn act(&mut self, observation: &[f32]) -> Action;
}

impl<F: FnMut(&[f32]) -> Action> Agent for F {
    fn act(&mut self, observation: &[f32]) -> Action {
        self(observation)
    }
}

/// A way of playing scenarios of type `S`.
pub trait Behaviour<S> {
    type Population: Population;

    /// Readies one or more agents for the scenario.
    fn populate(&self, scenario: &S) -> Result<Self::Population, RunError>;
}

/// Agents bound to a scenario, who play it on request. The same trial gives the same result.
pub trait Population: Send + Sync {
    /// The unit of amounts of timing error and delay: `ms` or `steps`.
    fn time_unit(&self) -> &'static str;

    /// The kind of delay that these agents can suffer.
    fn delay(&self) -> ErrorKind {
        ErrorKind::Reaction
    }

    /// Plays one block of episodes, with splitting.
    fn block(&self, trial: Trial) -> Result<Tally, RunError>;

    /// Plays one episode from start to end, and records it.
    fn trace(&self, trial: Trial) -> Result<Trace, RunError>;
}

/// A request for play: under which errors, and with which luck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    pub errors: Errors,
    pub stream: Stream,
}

/// Why episodes could not be played. Failing in an episode is no error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct RunError(pub String);
