//! What metrics return. The store, the report and goals handle these, never particular metrics.

use crate::{Trace, Track};

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// A key such as `difficulty` or `tolerance.timing`. A dot nests it in JSON, where routes named
    /// `weak.1`, `weak.2` and so on make a list.
    pub name: String,
    /// A few words for a heading, such as `Timing tolerance`.
    pub label: String,
    /// One sentence that says what it means. The same for every scenario.
    pub meaning: String,
    pub value: Value,
}

impl Reading {
    /// The count of traces that a record's claims were checked on.
    pub const PLAYS: &str = "plays";
    /// The tracks of every member. Roles cannot tell a population of one from a single route.
    pub const POPULATION: &str = "population";

    pub fn find<'a>(readings: &'a [Self], name: &str) -> Option<&'a Self> {
        readings.iter().find(|reading| reading.name == name)
    }

    pub fn scalar(&self) -> Option<&Scalar> {
        match &self.value {
            Value::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    pub fn field(&self) -> Option<&Field> {
        match &self.value {
            Value::Field(field) => Some(field),
            _ => None,
        }
    }

    pub fn tracks(&self) -> Option<&[Track]> {
        match &self.value {
            Value::Tracks(tracks) => Some(tracks),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Scalar(Scalar),
    Curve(Curve),
    Timeline(Timeline),
    HeatMap(HeatMap),
    /// An episode that is worth watching.
    Replay(Trace),
    Field(Field),
    /// Things on a map that belong together.
    Tracks(Vec<Track>),
}

/// A number with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Estimate {
    /// `None` when it lies beyond all that was tried; it is then more than `low`.
    pub value: Option<f64>,
    pub low: f64,
    /// Infinite when there is no upper bound.
    pub high: f64,
}

impl Estimate {
    /// A number that was computed rather than sampled. Reports show no interval for it.
    pub fn exact(value: f64) -> Self {
        Self {
            value: Some(value),
            low: value,
            high: value,
        }
    }

    /// The value or, where there is none, the least that it can be.
    pub fn least(&self) -> f64 {
        self.value.unwrap_or(self.low)
    }

    /// By how much it exceeds another, which is taken to be independent of it.
    pub fn minus(&self, other: &Self) -> Self {
        let value = self.least() - other.least();
        Self {
            value: Some(value),
            low: value - (self.least() - self.low).hypot(other.high - other.least()),
            high: value + (self.high - self.least()).hypot(other.least() - other.low),
        }
    }

    /// Whether its interval leaves out 0.
    pub fn is_beyond_noise(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scalar {
    pub estimate: Estimate,
    /// Such as `ms`; empty for a pure number; [`Scalar::SHARE`] for a number from 0 to 1.
    pub unit: String,
    pub harder: Harder,
}

impl Scalar {
    /// The unit of chances and rates, which are shown as percentages.
    pub const SHARE: &str = "share";
    /// The unit of whole numbers.
    pub const COUNT: &str = "count";
    /// The unit of multiples.
    pub const TIMES: &str = "×";

    /// A share that may be anything. Its value is a mere stand-in, which people must not be shown.
    pub fn is_unknown(&self) -> bool {
        self.unit == Self::SHARE && self.estimate.low <= 0.0 && self.estimate.high >= 1.0
    }
}

/// Which way a scalar moves as a scenario gets harder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harder {
    Higher,
    Lower,
}

/// The share of episodes that succeed, against an amount of error.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// The unit of the amounts, as in [`Scalar::unit`].
    pub unit: String,
    /// By rising amount. Every estimate has a value.
    pub points: Vec<(f64, Estimate)>,
}

/// A signal against time in seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    pub unit: String,
    pub points: Vec<(f64, f64)>,
}

/// A quantity split by place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HeatMap {
    /// One entry for each cell and cause that has any. The shares add up to 1.
    pub cells: Vec<Spot>,
    /// The worst clusters of cells, worst first, each with its main cell and cause.
    pub hotspots: Vec<Spot>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    /// In cells from the top left.
    pub x: u32,
    pub y: u32,
    pub share: f64,
    pub cause: String,
}

/// A quantity everywhere on a map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    /// As in [`Scalar::unit`].
    pub unit: String,
    pub width: u32,
    pub height: u32,
    /// The side of one of its squares, in cells of the picture.
    pub stride: u32,
    /// Row by row from the top left. NaN where nobody can stand; infinite for "never".
    pub values: Vec<f32>,
}
