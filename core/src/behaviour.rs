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

    /// How many different agents it has. A trial names one of them.
    fn members(&self) -> usize {
        1
    }

    /// How many kinds of agent there could be, where it has at most one of each kind.
    fn niches(&self) -> usize {
        self.members()
    }

    /// The stretches from whose start an agent that fails goes on, other than the first.
    fn checkpoints(&self) -> Vec<usize> {
        Vec::new()
    }

    /// Plays one block of episodes, with splitting.
    fn block(&self, trial: Trial) -> Result<Tally, RunError>;

    /// Plays several blocks. A population may play them all at once.
    fn blocks(&self, trials: &[Trial]) -> Result<Vec<Tally>, RunError> {
        trials.iter().map(|&trial| self.block(trial)).collect()
    }

    /// Plays one episode from start to end, and records it.
    fn trace(&self, trial: Trial) -> Result<Trace, RunError>;

    /// What a member who follows a plan does when it makes no error and nobody stops it.
    fn plan(&self, _member: usize) -> Option<Trace> {
        None
    }

    /// Who watches the scenario, if anybody does.
    fn watch(&self) -> Option<&dyn Watch> {
        None
    }
}

/// When each place of a scenario is in view.
pub trait Watch: Sync {
    /// The width and height of the scenario's picture.
    fn size(&self) -> [u32; 2];

    /// Whether an agent can get to the cell.
    fn is_open(&self, cell: [u32; 2]) -> bool;

    /// How many seconds a take lasts: several of the longest round.
    fn span(&self) -> f64;

    /// How many takes there are, each with other luck; 1 if luck plays no part.
    fn takes(&self) -> usize;

    /// Adds the start and end of each sighting of the cell in a take, in any order.
    fn sightings(&self, take: usize, cell: [u32; 2], sightings: &mut Vec<[f64; 2]>);
}

/// A request for play: by whom, under which errors, and with which luck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    pub errors: Errors,
    pub stream: Stream,
    pub member: usize,
}

impl Trial {
    /// For the first member, who is often the only one.
    pub fn new(errors: Errors, stream: Stream) -> Self {
        Self {
            errors,
            stream,
            member: 0,
        }
    }

    pub fn by(self, member: usize) -> Self {
        Self { member, ..self }
    }
}

/// Why episodes could not be played. Failing in an episode is no error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct RunError(pub String);
