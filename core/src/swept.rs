//! A merged sweep: all that is stored of it, and all that its reports are drawn from.

use crate::Estimate;
use crate::bootstrap::Mean;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Swept {
    pub name: String,
    /// The text of the sweep's file.
    pub source: String,
    pub version: String,
    /// The first is the study.
    pub settings: Vec<Setting>,
    /// For each study, the name of the reading that it is about; empty if there is none.
    pub ranked_by: Vec<String>,
    /// One for each cell, or for each patrol of a cell.
    pub rows: Vec<Outcome>,
    pub figures: Vec<Figures>,
    /// Over the seeds of each scenario and setting, and over all scenarios.
    pub summary: Vec<Aggregate>,
    /// Over all that shares one value of one setting.
    pub effects: Vec<Aggregate>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setting {
    pub name: String,
    pub values: Vec<String>,
    /// All values are numbers.
    pub numeric: bool,
}

/// For each setting, the place of its value among [`Setting::values`].
pub type Choice = Vec<Option<u32>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The hash of all that the cell depends on.
    pub cell: String,
    pub choice: Choice,
    /// That of a record, or one of the two below.
    pub status: String,
    /// Among them the reason for a failure.
    pub notes: String,
    pub device: String,
    pub steps: u64,
}

impl Outcome {
    pub const FAILED: &str = "failed";
    pub const MISSING: &str = "missing";
}

/// One scalar reading or one curve, in every row that has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures {
    pub name: String,
    pub label: String,
    pub meaning: String,
    /// For a curve, that of its amounts.
    pub unit: String,
    pub is_curve: bool,
    /// By row.
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub row: u32,
    /// 0 for a scalar.
    pub amount: f64,
    pub estimate: Estimate,
}

/// The interquartile mean of one reading over some rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Aggregate {
    /// What those rows have in common.
    pub choice: Choice,
    /// Its place among [`Swept::figures`].
    pub figure: u32,
    /// The rows, those of them that have the reading, and those in which it is only a lower bound.
    pub cells: u32,
    pub measured: u32,
    pub bounded: u32,
    pub mean: Mean,
}

impl Figures {
    /// For a scalar.
    pub fn of_row(&self, row: u32) -> Option<Estimate> {
        let place = self.points.binary_search_by_key(&row, |point| point.row);
        Some(self.points[place.ok()?].estimate)
    }
}

impl Swept {
    pub const STUDY: &str = "study";
    pub const SCENARIO: &str = "scenario";
    pub const PATROL: &str = "patrol";
    pub const SEED: &str = "seed";

    /// The name and the value of each setting that is chosen.
    pub fn chosen<'a>(&'a self, choice: &'a Choice) -> impl Iterator<Item = [&'a str; 2]> {
        let named = |(setting, value): (&'a Setting, &Option<u32>)| {
            Some([&*setting.name, &*setting.values[(*value)? as usize]])
        };
        self.settings.iter().zip(choice).filter_map(named)
    }

    /// Such as `scenario a.txt, seed 2`.
    pub fn in_words(&self, choice: &Choice) -> String {
        let parts = self.chosen(choice).map(|pair| pair.join(" "));
        let is_needless = self.settings[0].values.len() == 1;
        let parts = parts.skip(usize::from(is_needless && choice[0].is_some()));
        parts.collect::<Vec<_>>().join(", ")
    }

    pub fn count(&self, status: &str) -> usize {
        self.rows.iter().filter(|row| row.status == status).count()
    }
}
