//! Cross-validation, beside two baselines that know nothing of the game.

use super::{Example, Forest, Growth};
use serde::Serialize;
use seta_core::stats::jackknife_interval;
use seta_core::{Estimate, Stream};
use std::collections::BTreeMap;

/// Up to so many groups are each held out alone.
const MOST_ALONE: usize = 20;
/// More groups are dealt into so many folds.
const FOLDS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    pub groups: usize,
    pub folds: usize,
    pub forest: Score,
    /// A forest that sees only the time since the start.
    pub elapsed_time: Score,
    /// Always the answer that is commoner among all examples.
    pub majority: Score,
}

/// A chance over one half counts as "yes". Intervals are of 95%, by the jackknife over whole groups.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Score {
    pub accuracy: f64,
    pub accuracy_interval: [f64; 2],
    /// The mean of the accuracies on "yes" and on "no".
    pub balanced_accuracy: f64,
    pub balanced_accuracy_interval: [f64; 2],
    pub auc: f64,
}

/// Predicts each example by a forest that has seen none of its group. `times` and `groups` go by
/// example. There is no result without two groups and both answers.
pub fn evaluate<Group: Ord>(
    examples: &[Example],
    times: &[f32],
    groups: &[Group],
    growth: Growth,
    luck: Stream,
) -> Option<Evaluation> {
    let mut members: BTreeMap<&Group, Vec<usize>> = BTreeMap::new();
    for (row, group) in groups.iter().enumerate() {
        members.entry(group).or_default().push(row);
    }
    let yes = examples.iter().filter(|example| example.yes).count();
    if members.len() < 2 || yes == 0 || yes == examples.len() {
        return None;
    }
    let mut groups: Vec<_> = members.into_values().collect();
    let dealing = luck.purpose("folds");
    groups.sort_by_cached_key(|rows| dealing.number(rows[0] as u64).seed());
    let folds = match groups.len() {
        few @ ..=MOST_ALONE => few,
        _ => FOLDS,
    };
    let mut fold_of = vec![0; examples.len()];
    for (number, rows) in groups.iter().enumerate() {
        rows.iter().for_each(|&row| fold_of[row] = number % folds);
    }

    let held_out = |examples: &[Example]| {
        let mut chances = vec![0.0; examples.len()];
        for fold in 0..folds {
            let (test, train): (Vec<_>, Vec<_>) =
                (0..examples.len()).partition(|&row| fold_of[row] == fold);
            let train: Vec<_> = train.into_iter().map(|row| &examples[row]).collect();
            let cases: Vec<_> = (test.iter().map(|&row| &examples[row].features[..])).collect();
            let forest = Forest::grow(&train, growth, luck.number(fold as u64));
            for (row, chance) in test.into_iter().zip(forest.chances(&cases)) {
                chances[row] = chance;
            }
        }
        chances
    };
    let by_time = |(example, &time): (&Example, &f32)| Example {
        features: vec![time],
        yes: example.yes,
    };
    let timed: Vec<_> = examples.iter().zip(times).map(by_time).collect();
    let commoner = f64::from(u8::from(2 * yes > examples.len()));
    let score = |chances: Vec<f64>| Score::of(examples, &chances, &groups);
    Some(Evaluation {
        groups: groups.len(),
        folds,
        forest: score(held_out(examples)),
        elapsed_time: score(held_out(&timed)),
        majority: score(vec![commoner; examples.len()]),
    })
}

/// The counts of "no" that were missed and met, then those of "yes".
type Confusion = [f64; 4];

fn accuracy(counts: Confusion) -> f64 {
    (counts[1] + counts[3]) / counts.iter().sum::<f64>()
}

/// NaN where an answer never occurs.
fn balanced_accuracy([missed_no, no, missed_yes, yes]: Confusion) -> f64 {
    (no / (missed_no + no)).midpoint(yes / (missed_yes + yes))
}

impl Score {
    fn of(examples: &[Example], chances: &[f64], groups: &[Vec<usize>]) -> Self {
        let count = |rows: &Vec<usize>| {
            let mut counts = Confusion::default();
            for &row in rows {
                let yes = examples[row].yes;
                counts[2 * usize::from(yes) + usize::from(yes == (chances[row] > 0.5))] += 1.0;
            }
            counts
        };
        let groups: Vec<_> = groups.iter().map(count).collect();
        let [plain, balanced] =
            [accuracy, balanced_accuracy].map(|figure| jackknife_interval(&groups, figure));
        let ends = |own: Estimate| [own.low.max(0.0), own.high.min(1.0)];
        Self {
            accuracy: plain.least(),
            accuracy_interval: ends(plain),
            balanced_accuracy: balanced.least(),
            balanced_accuracy_interval: ends(balanced),
            auc: auc(examples, chances),
        }
    }
}

fn auc(examples: &[Example], chances: &[f64]) -> f64 {
    let [yes, no] = [true, false].map(|answer| {
        let rows = (0..examples.len()).filter(|&row| examples[row].yes == answer);
        rows.map(|row| chances[row]).collect::<Vec<_>>()
    });
    seta_core::stats::auc(&yes, &no)
}
