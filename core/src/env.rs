//! Worlds, in the manner of Gymnasium.

/// A world that an agent acts in, one step at a time.
pub trait Env {
    fn observation_space(&self) -> Space;

    fn action_space(&self) -> Space;

    /// The length of a step, where the world has one. Without it, amounts of error are in steps.
    fn tick_ms(&self) -> Option<f64> {
        None
    }

    /// Starts an episode. A seed makes it repeatable; `None` continues the world's own stream.
    fn reset(&mut self, seed: Option<u64>);

    fn step(&mut self, action: &Action) -> Step;

    /// Writes what an agent sees now, in place.
    fn observe(&self, observation: &mut [f32]);

    /// Where the agent is, in the cells of the world's picture.
    fn position(&self) -> [f32; 2] {
        [0.0, 0.0]
    }

    /// Into how many stretches the way to success is cut, for splitting.
    fn stretches(&self) -> usize {
        1
    }

    /// The stretch that the agent is in, from 0.
    fn stretch(&self) -> usize {
        0
    }
}

/// The set that observations or actions come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Space {
    /// The numbers `0..n`. Action 0 is taken to mean "do nothing".
    Discrete(u32),
    /// One closed range for each dimension.
    Box { low: Vec<f32>, high: Vec<f32> },
}

impl Space {
    /// How many numbers make up one element.
    pub fn dimensions(&self) -> usize {
        match self {
            Self::Discrete(_) => 1,
            Self::Box { low, .. } => low.len(),
        }
    }

    /// The action of an agent that has not acted yet: 0, or as near to it as the space allows.
    pub fn rest(&self) -> Action {
        match self {
            Self::Discrete(_) => Action::Discrete(0),
            Self::Box { low, high } => {
                let ranges = low.iter().zip(high);
                Action::Continuous(ranges.map(|(&l, &h)| 0f32.clamp(l, h)).collect())
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Discrete(u32),
    Continuous(Vec<f32>),
}

impl Action {
    /// As a [`VectorEnv`](crate::VectorEnv) takes it.
    pub fn into_numbers(self) -> Vec<f32> {
        match self {
            Self::Discrete(number) => vec![number as f32],
            Self::Continuous(values) => values,
        }
    }
}

/// What one step brought.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub reward: f32,
    /// Set on the last step of an episode.
    pub ending: Option<Ending>,
}

impl Step {
    /// The episode ended by the rules of the world.
    pub fn terminated(&self) -> bool {
        matches!(self.ending, Some(Ending::Success | Ending::Failure(_)))
    }

    /// The episode was cut off by the time limit.
    pub fn truncated(&self) -> bool {
        self.ending == Some(Ending::OutOfTime)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Success,
    /// With its cause, such as `fall`.
    Failure(String),
    /// Counts as a failure in every metric.
    OutOfTime,
}

impl Ending {
    /// The name of a success, among the events of a trace.
    pub const SUCCESS: &str = "clear";

    pub fn name(&self) -> &str {
        match self {
            Self::Success => Self::SUCCESS,
            Self::Failure(cause) => cause,
            Self::OutOfTime => "out of time",
        }
    }
}
