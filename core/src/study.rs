//! A finished study: all that is stored, and all that reports are drawn from.

use crate::{Estimate, Picture, Reading, Subject};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Study {
    pub subject: Subject,
    pub seed: u64,
    /// Every setting that bears on the numbers, as one JSON object.
    pub settings: String,
    /// Of Seta and of the world, by name.
    pub versions: BTreeMap<String, String>,
    /// What played the episodes, such as `cpu`.
    pub device: String,
    /// Simulated steps, those that players imagine included.
    pub steps: u64,
    /// The name of the scalar reading that orders the records.
    pub ranked_by: String,
    /// By rank, then those without one.
    pub records: Vec<Record>,
}

/// The result for one scenario.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// As the user gave it.
    pub path: String,
    /// The shortest tail of the path that tells it from the others, or a patrol's name.
    pub name: String,
    /// SHA-256 of the file, in hexadecimal; empty if it could not be read.
    pub sha256: String,
    pub status: Status,
    /// Sentences for the user: why it is invalid, how far one can get, and the like.
    pub notes: Vec<String>,
    /// 1 is the easiest level, or the best patrol.
    pub rank: Option<u32>,
    /// The first and last rank whose interval overlaps this one's, if any other does.
    pub ties: Option<[u32; 2]>,
    /// The furthest cell reached, where no route was found.
    pub furthest: Option<[u32; 2]>,
    pub picture: Option<Picture>,
    pub readings: Vec<Reading>,
}

impl Record {
    /// The estimate of a scalar reading.
    pub fn estimate(&self, name: &str) -> Option<Estimate> {
        Some(Reading::find(&self.readings, name)?.scalar()?.estimate)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// A solution was found and replayed, or the player mostly succeeds when it makes no errors.
    Solved,
    /// It is proven that there is none.
    Unsolvable,
    /// An intruder can get past the patrol unseen.
    Open,
    /// It is proven that none can.
    Closed,
    /// No route was found, and no proof.
    Unknown,
    /// The player did not learn to succeed, which says nothing of how hard it is.
    NotLearned,
    /// It was played elsewhere, and only its traces were read.
    Recorded,
    /// A player was trained in it.
    Trained,
    /// It could not be read or played.
    #[default]
    Invalid,
}

impl Status {
    pub const ALL: [Self; 9] = [
        Self::Solved,
        Self::Unsolvable,
        Self::Open,
        Self::Closed,
        Self::Unknown,
        Self::NotLearned,
        Self::Recorded,
        Self::Trained,
        Self::Invalid,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Open => "open",
            Self::Closed => "closed",
            Self::Unknown => "unknown",
            Self::NotLearned => "not learned",
            Self::Recorded => "recorded",
            Self::Trained => "trained",
            Self::Invalid => "invalid",
        }
    }
}
