//! What the records of a study are, as data: all that reports need beside the readings.

use crate::Status;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// An experiment declares one, and it is stored with each result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subject {
    /// One record, such as `level`.
    pub noun: String,
    /// Several. It is also their key in JSON.
    pub plural: String,
    /// What rank 1 is, such as `easiest`. Empty where records have no rank.
    pub first: String,
    /// The top of a page without ranks, and a remark below it. `{records}` stands for their count.
    pub lead: [String; 2],
    /// Words to show in place of a status, by its name. With empty ones it means nothing.
    pub statuses: BTreeMap<String, String>,
    /// If there are any, a status is a verdict. Each says what it means of the first record: when
    /// that is alone, and among others, where `{standing}` stands for its place.
    pub verdicts: BTreeMap<String, [String; 2]>,
    /// The keys that each record has in JSON, measured or not: scalars, lists and objects.
    pub scalars: Vec<String>,
    pub lists: Vec<String>,
    pub objects: Vec<String>,
    /// The scalar whose interval JSON also gives as `interval`.
    pub interval: Option<String>,
    /// JSON also has each cell of heat maps and fields.
    pub cells: bool,
    /// The figures that are shown beside a route, each with its unit. One without a unit is a flag.
    pub figures: Vec<[String; 2]>,
    /// The letters that a row may take in a terminal. Scalars that do not fit are left out.
    pub width: usize,
}

impl Default for Subject {
    fn default() -> Self {
        Self::new("scenario", "")
    }
}

impl Subject {
    /// Such as `Subject::new("level", "easiest")`.
    pub fn new(noun: &str, first: &str) -> Self {
        Self {
            noun: noun.to_owned(),
            plural: format!("{noun}s"),
            first: first.to_owned(),
            lead: ["{records}.", "Intervals are 95%."].map(str::to_owned),
            statuses: BTreeMap::new(),
            verdicts: BTreeMap::new(),
            scalars: Vec::new(),
            lists: Vec::new(),
            objects: Vec::new(),
            interval: None,
            cells: false,
            figures: Vec::new(),
            width: 160,
        }
    }

    pub fn is_ranked(&self) -> bool {
        !self.first.is_empty()
    }

    pub fn has_verdicts(&self) -> bool {
        !self.verdicts.is_empty()
    }

    /// What a status is called in JSON and CSV.
    pub fn status_key(&self) -> &'static str {
        if self.has_verdicts() {
            "verdict"
        } else {
            "status"
        }
    }

    /// As people are shown it.
    pub fn status(&self, status: Status) -> &str {
        self.statuses
            .get(status.name())
            .map_or(status.name(), String::as_str)
    }
}
