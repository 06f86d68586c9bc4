//! The range that a variable is meant to stay in.

use std::str::FromStr;

/// Written `anger=-4..4`, `gold=0..` or `$fear=..10`. Both ends are within it.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    /// With its `$`.
    pub variable: String,
    pub low: f64,
    pub high: f64,
}

impl FromStr for Bound {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write NAME=LOW..HIGH, such as anger=-4..4 or gold=0..";
        let (name, range) = text.split_once('=').ok_or(FORM)?;
        let (low, high) = range.split_once("..").ok_or(FORM)?;
        let end = |text: &str, open: f64| match text.trim() {
            "" => Ok(open),
            number => number.parse().map_err(|_| FORM),
        };
        let bound = Self {
            variable: format!("${}", name.trim().trim_start_matches('$')),
            low: end(low, f64::NEG_INFINITY)?,
            high: end(high, f64::INFINITY)?,
        };
        (bound.low <= bound.high)
            .then_some(bound)
            .ok_or("the low end must not be above the high one")
    }
}
