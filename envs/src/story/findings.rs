//! What the checks of a story find.

use serde::{Serialize, Serializer};
use std::ops::AddAssign;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub title: String,
    /// Of the story's files, one after another.
    pub sha256: String,
    /// The pages that differ in something that bears on the way ahead.
    pub states: usize,
    /// Those that end in a fault are among them.
    pub paths: Count,
    /// Whether the counts depend on something that is not followed.
    pub is_uncertain: bool,
    pub has_loops: bool,
    pub endings: Vec<Ending>,
    pub faults: Vec<Fault>,
    pub on_every_path: Vec<String>,
    pub variables: Vec<Variable>,
    /// Whether the ranges of the variables are whole, rather than those seen before a limit.
    pub ranges_are_whole: bool,
    pub unfollowed: Vec<Unfollowed>,
    pub notes: Vec<String>,
    /// Those that a reader could be shown, the start first.
    pub passages: Vec<String>,
    pub links: Vec<Link>,
}

/// A number of paths: exact below 2^64, and to the precision of a float from there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Exact(u64),
    /// The float, times ten to this power.
    About(f64, i32),
}

#[derive(Clone, Debug, Serialize)]
pub struct Ending {
    pub passage: String,
    pub paths: Count,
    /// Of all paths.
    pub share: f64,
    /// The fewest that lead there, if any do.
    pub choices: Option<Vec<String>>,
    /// Whether it is in doubt that it can, or cannot, be reached.
    pub uncertain: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    pub kind: Flaw,
    pub passage: String,
    /// The target of a broken link, or the variable that is out of bounds.
    pub about: Option<String>,
    /// How many end in it.
    pub paths: Count,
    /// The fewest that show it. For an unreachable passage they lead to one that has a link to it.
    pub choices: Option<Vec<String>>,
    /// The passages that those choices go through.
    pub route: Vec<String>,
    pub uncertain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    DeadEnd,
    BrokenLink,
    /// A loop with no way out.
    Trap,
    Unreachable,
    OutOfBounds,
}

/// The range of a variable that holds numbers.
#[derive(Clone, Debug, Serialize)]
pub struct Variable {
    pub name: String,
    #[serde(flatten)]
    pub range: Range,
    /// Once each passage is shown, in the order that they can first be reached.
    pub by_passage: Vec<(String, Range)>,
    pub uncertain: bool,
}

/// An end is infinite where a loop moves it without limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unfollowed {
    #[serde(rename = "macro")]
    pub name: String,
    /// Empty where it belongs to no passage.
    pub passage: String,
    /// Whether a verdict depends on it.
    pub matters: bool,
}

/// Between two of [`Findings::passages`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// Whether a reader can take it; `None` if that is in doubt.
    pub is_open: Option<bool>,
}

impl Findings {
    /// The passages with a kind of fault.
    pub fn with(&self, kind: Flaw) -> Vec<&str> {
        let faults = self.faults.iter().filter(|fault| fault.kind == kind);
        faults.map(|fault| fault.passage.as_str()).collect()
    }
}

impl Flaw {
    pub fn name(self) -> &'static str {
        match self {
            Self::DeadEnd => "dead end",
            Self::BrokenLink => "broken link",
            Self::Trap => "endless loop",
            Self::Unreachable => "unreachable",
            Self::OutOfBounds => "out of bounds",
        }
    }
}

impl Count {
    pub const ZERO: Self = Self::Exact(0);

    /// The greatest float stands for any greater count, since JSON has no infinity.
    pub fn as_float(self) -> f64 {
        self.in_units_of(0).min(f64::MAX)
    }

    pub fn share_of(self, whole: Self) -> f64 {
        self.in_units_of(whole.power()) / whole.in_units_of(whole.power()).max(1.0)
    }

    fn power(self) -> i32 {
        match self {
            Self::Exact(_) => 0,
            Self::About(_, power) => power,
        }
    }

    fn in_units_of(self, power: i32) -> f64 {
        let count = match self {
            Self::Exact(count) => count as f64,
            Self::About(count, _) => count,
        };
        count * 10f64.powi(self.power() - power)
    }
}

impl Default for Count {
    fn default() -> Self {
        Self::ZERO
    }
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        *self = match (*self, other) {
            (Self::Exact(a), Self::Exact(b)) if let Some(sum) = a.checked_add(b) => {
                Self::Exact(sum)
            }
            (a, b) => {
                let power = a.power().max(b.power());
                match a.in_units_of(power) + b.in_units_of(power) {
                    sum @ 1e200.. => Self::About(sum / 1e100, power + 100),
                    sum => Self::About(sum, power),
                }
            }
        };
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Exact(count) => serializer.serialize_u64(count),
            Self::About(..) => serializer.serialize_f64(self.as_float()),
        }
    }
}

impl std::fmt::Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exact(count) => write!(f, "{count}"),
            Self::About(count, power) => {
                let tens = count.log10().floor() as i32;
                write!(f, "{:.3}e{}", count / 10f64.powi(tens), tens + power)
            }
        }
    }
}
