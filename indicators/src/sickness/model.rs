//! The forest, and how well it does.

use super::{Minute, Minutes};
use crate::forest::{Evaluation, Example, Forest, Growth, evaluate, listed};
use serde::{Deserialize, Serialize};
use seta_core::{RunError, Stream};
use std::collections::{BTreeMap, BTreeSet};

pub const FORMAT: &str = "seta-sickness-1";
/// Sickness builds up, so the minute's number is a feature wherever it is known.
const ELAPSED: &str = "minute";

/// Not balanced, so that a risk is a chance among people like those who gave the ratings.
pub const GROWTH: Growth = Growth {
    trees: 300,
    leaf: 1,
    draws: 1.0,
    balanced: false,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    format: String,
    features: Vec<String>,
    /// The least rating that counts as sick.
    pub sick_from: f64,
    forest: Forest,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assessment {
    pub people: usize,
    pub minutes: usize,
    /// Their share.
    pub sick: f64,
    pub people_held_out: Option<Evaluation>,
    /// The same people are in training and test, as in the published study.
    pub minutes_shuffled: Option<Evaluation>,
}

impl Model {
    /// Learns from the minutes that have a rating.
    pub fn train(
        minutes: &Minutes,
        sick_from: f64,
        luck: Stream,
    ) -> Result<(Self, Assessment), RunError> {
        let rated: Vec<_> = (minutes.rows.iter().filter(|row| row.rating.is_some())).collect();
        let examples = minutes.examples(sick_from);
        let sick = examples.iter().filter(|example| example.yes).count();
        if sick == 0 || sick == rated.len() {
            return Err(RunError(format!(
                "there is nothing to learn: {sick} of {} ratings are {sick_from} or more, and both kinds are needed",
                rated.len()
            )));
        }
        let times: Vec<_> = (rated.iter().map(|row| row.number.unwrap_or(0) as f32)).collect();
        let people: Vec<_> = rated.iter().map(|row| &row.person).collect();
        let alone: Vec<_> = (0..rated.len()).collect();
        let assessment = Assessment {
            people: BTreeSet::from_iter(&people).len(),
            minutes: rated.len(),
            sick: sick as f64 / rated.len() as f64,
            people_held_out: evaluate(&examples, &times, &people, GROWTH, luck),
            minutes_shuffled: evaluate(&examples, &times, &alone, GROWTH, luck),
        };
        let model = Self {
            format: FORMAT.to_owned(),
            features: minutes.all_names(),
            sick_from,
            forest: Forest::grow(&Vec::from_iter(&examples), GROWTH, luck),
        };
        Ok((model, assessment))
    }

    /// The chance of sickness in each minute. The features must be just those that it was trained
    /// on, in any order.
    pub fn risks(&self, minutes: &Minutes) -> Result<Vec<f64>, RunError> {
        let names = minutes.all_names();
        if let Some(difference) = difference(&names, &self.features) {
            return Err(RunError(format!(
                "the model was trained on other features: {difference}"
            )));
        }
        let places: BTreeMap<_, _> = names.iter().zip(0..).collect();
        let ordered = |row: &Minute| -> Vec<f32> {
            let values = row.all_features();
            (self.features.iter().map(|name| values[places[name]])).collect()
        };
        let rows: Vec<_> = minutes.rows.iter().map(ordered).collect();
        let rows: Vec<_> = rows.iter().map(Vec::as_slice).collect();
        Ok(self.forest.chances(&rows))
    }

    pub fn features(&self) -> &[String] {
        &self.features
    }

    /// Whether one that was read from a file is whole.
    pub fn is_sound(&self) -> bool {
        self.forest.is_sound(self.features.len())
    }
}

impl Minutes {
    /// Those that have a rating.
    pub fn examples(&self, sick_from: f64) -> Vec<Example> {
        let example = |row: &Minute| {
            Some(Example {
                yes: row.rating? >= sick_from,
                features: row.all_features(),
            })
        };
        self.rows.iter().filter_map(example).collect()
    }

    /// Adds the rows of another, which must have the same features in any order.
    pub fn append(&mut self, other: Self) -> Result<(), RunError> {
        if self.rows.is_empty() {
            *self = other;
            return Ok(());
        }
        if let Some(difference) = difference(&other.all_names(), &self.all_names()) {
            return Err(RunError(format!(
                "the tables before it have other features: {difference}"
            )));
        }
        let places: BTreeMap<_, _> = other.names.iter().zip(0..).collect();
        for row in other.rows {
            let features = (self.names.iter().map(|name| row.features[places[name]])).collect();
            self.rows.push(Minute { features, ..row });
        }
        Ok(())
    }

    fn all_names(&self) -> Vec<String> {
        let is_timed = self.rows.iter().all(|row| row.number.is_some());
        let elapsed = is_timed.then(|| ELAPSED.to_owned());
        self.names.iter().cloned().chain(elapsed).collect()
    }
}

impl Minute {
    fn all_features(&self) -> Vec<f32> {
        let elapsed = self.number.map(|number| number as f32);
        self.features.iter().copied().chain(elapsed).collect()
    }
}

fn difference(given: &[String], wanted: &[String]) -> Option<String> {
    let [given, wanted] = [given, wanted].map(BTreeSet::from_iter);
    let parts = [("lacks", &wanted - &given), ("adds", &given - &wanted)];
    let parts: Vec<_> = (parts.into_iter().filter(|part| !part.1.is_empty()))
        .map(|(verb, names)| format!("{verb} {}", listed(&Vec::from_iter(names))))
        .collect();
    (!parts.is_empty()).then(|| format!("this {}", parts.join("; it ")))
}
