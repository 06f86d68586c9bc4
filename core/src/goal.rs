//! Conditions on readings.

use crate::{Reading, Trace, Value};
use std::ops::RangeInclusive;

/// Something that a designer wants to hold.
pub trait Goal {
    fn judge<'a>(&self, readings: &'a [Reading]) -> Verdict<'a>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict<'a> {
    pub passed: bool,
    /// An episode that shows the verdict, where one was recorded.
    pub witness: Option<&'a Trace>,
}

/// A scalar reading lies in a range. A reading that does not exist fails.
#[derive(Clone, Debug, PartialEq)]
pub struct Within {
    pub reading: String,
    pub range: RangeInclusive<f64>,
}

impl Goal for Within {
    /// The witness is a failure where the scenario is too hard, and a clear otherwise.
    fn judge<'a>(&self, readings: &'a [Reading]) -> Verdict<'a> {
        let scalar = Reading::find(readings, &self.reading).and_then(Reading::scalar);
        let Some((value, harder)) = scalar.and_then(|s| Some((s.estimate.value?, s.harder))) else {
            return Verdict {
                passed: false,
                witness: None,
            };
        };
        let too_hard = match harder {
            crate::Harder::Higher => value > *self.range.end(),
            crate::Harder::Lower => value < *self.range.start(),
        };
        let witness = readings.iter().find_map(|reading| match &reading.value {
            Value::Replay(trace) if trace.succeeded() != too_hard => Some(trace),
            _ => None,
        });
        Verdict {
            passed: self.range.contains(&value),
            witness,
        }
    }
}
