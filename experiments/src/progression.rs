//! A ranking in the order of play, beside the difficulty that was intended.

use crate::rank::Ranking;
use seta_core::{Estimate, Record, RunError};
use seta_indicators::progression::{Feature, FeatureKind, Progression, sampled};

/// The intended difficulty at evenly spaced moments. An empty one only has to keep rising.
#[derive(Clone, Copy, Debug)]
pub struct Intent<'a>(&'a [f64]);

/// The levels that have a difficulty.
#[derive(Clone, Debug)]
pub struct Course<'a> {
    pub steps: Vec<Step<'a>>,
    /// Their places count among the steps.
    pub features: Vec<Feature>,
}

#[derive(Clone, Debug)]
pub struct Step<'a> {
    /// From 1, among all levels in the order of play.
    pub number: usize,
    pub record: &'a Record,
    pub difficulty: Estimate,
    pub intended: f64,
    pub findings: Vec<FeatureKind>,
    /// The level that would suit this place best.
    pub suggested: &'a Record,
}

impl<'a> Intent<'a> {
    pub fn new(curve: &'a [f64]) -> Result<Self, RunError> {
        match curve.iter().find(|value| !(0.0..=100.0).contains(*value)) {
            Some(value) => Err(RunError(format!(
                "a difficulty of {value} cannot be aimed at; give numbers from 0 to 100"
            ))),
            None => Ok(Self(curve)),
        }
    }

    /// For each of so many levels; none, if it is empty.
    pub fn targets(self, count: usize) -> Vec<f64> {
        sampled(self.0, if self.0.is_empty() { 0 } else { count })
    }
}

impl<'a> Course<'a> {
    /// The intent runs over all levels, those without a difficulty too.
    pub fn of(ranking: &'a Ranking, intent: Intent) -> Self {
        let targets = intent.targets(ranking.study.records.len());
        let measured = |(index, record): (usize, &'a Record)| {
            Some((index, record, record.estimate("difficulty")?))
        };
        let levels = ranking.in_play_order().enumerate().filter_map(measured);
        let (indices, records, difficulties): (Vec<_>, Vec<_>, Vec<_>) = levels.collect();
        let targets = indices.iter().filter_map(|&index| targets.get(index));
        let found = Progression::of(&difficulties, &targets.copied().collect::<Vec<_>>());
        let step = |place: usize| Step {
            number: indices[place] + 1,
            record: records[place],
            difficulty: difficulties[place],
            intended: found.intended[place],
            findings: (found.features.iter())
                .filter(|feature| (feature.first..=feature.last).contains(&place))
                .map(|feature| feature.kind)
                .collect(),
            suggested: records[found.order[place]],
        };
        Self {
            steps: (0..records.len()).map(step).collect(),
            features: found.features,
        }
    }
}
