//! The SETA interface. A socio-emotional test agent is one [`Behaviour`], any number of
//! [`Metric`]s and any number of [`Goal`]s, run against a scenario.
//!
//! This crate does no I/O and knows no particular world.

mod behaviour;
pub mod bootstrap;
mod env;
mod errors;
pub mod formula;
mod frame;
mod goal;
mod metric;
mod picture;
pub mod random;
mod reading;
mod splitting;
pub mod stats;
mod study;
mod subject;
pub mod swept;
mod thin;
mod trace;
mod track;
mod vector;
mod words;

pub use behaviour::{Agent, Behaviour, Population, RunError, Trial, Watch};
pub use env::{Action, Ending, Env, Space, Step};
pub use errors::{ErrorKind, Errors, Skill};
pub use frame::{Affine, Frame};
pub use goal::{Change, Condition, Finding, Goal, Rule, Verdict};
pub use metric::{Measurement, Metric, measure, measure_with};
pub use picture::{Look, Picture, Shape};
pub use random::Stream;
pub use reading::{
    Curve, Estimate, Field, Harder, HeatMap, Reading, Scalar, Spot, Timeline, Value,
};
pub use splitting::{BLOCK, Failure, Fate, Source, Splitter, Tally};
pub use study::{Record, Status, Study};
pub use subject::Subject;
pub use trace::{Actors, Event, Trace, signal};
pub use track::{Role, Track};
pub use vector::{VectorEnv, not_finite};
