//! Statements about a trace: linear temporal logic with bounds of time, and patterns of emotions.
//! `docs/experience.md` has the language.

mod check;
mod pattern;
mod syntax;

use crate::{RunError, Trace};
use std::str::FromStr;

/// A formula that some traces, all or none must meet.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub text: String,
    pub quantifier: Quantifier,
    pub formula: Formula,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Sat,
    Valid,
    UnSat,
}

/// It holds or not at each row of a trace, and a trace meets it if it holds at the first.
#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Truth(bool),
    /// Whether it holds where the first is less than the second, equal, and greater.
    Compare(Term, [bool; 3], Term),
    /// The first of these signals that the trace has is more than in the row before, or less.
    Rises(Vec<String>),
    Falls(String),
    Event(String),
    /// The player's x and y, each from its first figure to just under its second.
    Inside([[f32; 2]; 2]),
    Not(Box<Self>),
    All(Vec<Self>),
    /// False at the last row.
    Next(Box<Self>),
    /// It holds, and did not in the row before.
    Begins(Box<Self>),
    /// The second comes true from so many seconds on to so many, and the first holds until then.
    Until(Box<Self>, [f32; 2], Box<Self>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(f32),
    Signal(String),
}

const WHENEVER: [f32; 2] = [0.0, f32::INFINITY];

impl Formula {
    fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(other.into()),
        }
    }

    fn any(options: Vec<Self>) -> Self {
        Self::All(options.into_iter().map(Self::negated).collect()).negated()
    }

    fn eventually(self, within: [f32; 2]) -> Self {
        Self::Until(Self::Truth(true).into(), within, self.into())
    }

    fn always(self, within: [f32; 2]) -> Self {
        self.negated().eventually(within).negated()
    }
}

impl Claim {
    /// Whether a goal is meant as one.
    pub fn is_meant(text: &str) -> bool {
        syntax::quantifier(text).is_some()
    }

    /// That of the reading with the share of traces that meet the formula.
    pub fn share_name(&self) -> String {
        format!("matches.{}", self.text.replace('.', "·"))
    }

    /// That of the replay which decides it, if one does.
    pub fn witness_name(&self) -> String {
        self.share_name().replacen("matches", "witness", 1)
    }

    /// Whether a trace meets the formula, and the row at which that is settled.
    pub fn check(&self, trace: &Trace) -> Result<(bool, usize), RunError> {
        let holds = self.formula.rows(trace)?;
        match holds.first() {
            Some(&holds) => Ok((holds, self.formula.settled(trace, 0)?)),
            None => Err(RunError("the trace is empty".into())),
        }
    }

    /// Whether a trace with this outcome decides the claim by itself.
    pub fn is_decided_by(&self, matches: bool) -> bool {
        matches != (self.quantifier == Quantifier::Valid)
    }

    /// Given the share of traces that meet the formula.
    pub fn holds(&self, share: f64) -> bool {
        match self.quantifier {
            Quantifier::Sat => share > 0.0,
            Quantifier::Valid => share == 1.0,
            Quantifier::UnSat => share == 0.0,
        }
    }
}

impl FromStr for Claim {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        syntax::claim(text)
    }
}

impl FromStr for Formula {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        syntax::formula(text)
    }
}
