//! The means of a sweep. Rows that differ only in their seed are a stratum.

use indexmap::IndexMap;
use rayon::prelude::*;
use seta_core::Estimate;
use seta_core::bootstrap::interquartile_mean;
use seta_core::swept::{Aggregate, Choice, Figures, Swept};
use std::collections::HashSet;

/// Strata, by their places, under what they have in common.
type Groups = IndexMap<Choice, Vec<usize>>;

/// The summary and the effects.
pub(super) fn of(swept: &Swept) -> (Vec<Aggregate>, Vec<Aggregate>) {
    let place = |name: &str| {
        swept
            .settings
            .iter()
            .position(|setting| setting.name == name)
    };
    let (scenario, seed) = (
        place(Swept::SCENARIO).unwrap_or(0),
        place(Swept::SEED).unwrap_or(0),
    );
    let mut strata = Groups::new();
    for (number, row) in swept.rows.iter().enumerate() {
        let mut choice = row.choice.clone();
        choice[seed] = None;
        strata.entry(choice).or_default().push(number);
    }

    // By study and setting.
    let mut varied = HashSet::new();
    for (one, next) in strata
        .keys()
        .zip(strata.keys().skip(1))
        .filter(|(a, b)| a[0] == b[0])
    {
        varied.extend(
            (1..one.len())
                .filter(|&n| one[n] != next[n])
                .map(|n| (one[0], n)),
        );
    }
    let (mut summary, mut pooled, mut effects) = (Groups::new(), Groups::new(), Groups::new());
    for (number, choice) in strata.keys().enumerate() {
        summary.insert(choice.clone(), vec![number]);
        if varied.contains(&(choice[0], scenario)) {
            let mut rest = choice.clone();
            rest[scenario] = None;
            pooled.entry(rest).or_default().push(number);
        }
        let is_varied = |setting: usize| varied.contains(&(choice[0], setting));
        let is_alone = !(1..choice.len()).any(is_varied);
        let is_plotted =
            |&n: &usize| choice[n].is_some() && (is_varied(n) || (is_alone && n == scenario));
        for setting in (1..choice.len()).filter(is_plotted) {
            let mut own = vec![None; choice.len()];
            (own[0], own[setting]) = (choice[0], choice[setting]);
            effects.entry(own).or_default().push(number);
        }
    }
    summary.extend(pooled);
    summary.sort_by_key(|choice, _| (choice[0], choice[scenario].is_some()));
    effects.sort_by_key(|choice, _| (choice[0], choice[1..].iter().position(Option::is_some)));
    let strata: Vec<_> = strata.into_values().collect();
    [summary, effects]
        .map(|groups| aggregates(swept, &strata, groups))
        .into()
}

fn aggregates(swept: &Swept, strata: &[Vec<usize>], groups: Groups) -> Vec<Aggregate> {
    let groups: Vec<_> = groups.into_iter().collect();
    let scalars: Vec<_> = (0..)
        .zip(&swept.figures)
        .filter(|(_, own)| !own.is_curve)
        .collect();
    let aggregate = |(choice, own): &(Choice, Vec<usize>), (figure, figures): (u32, &Figures)| {
        let estimate = |&row: &usize| figures.of_row(row as u32);
        let estimates = |&stratum: &usize| {
            strata[stratum]
                .iter()
                .filter_map(estimate)
                .collect::<Vec<_>>()
        };
        let estimates: Vec<_> = own.iter().map(estimates).collect();
        let (all, values) = (
            estimates.concat(),
            estimates
                .iter()
                .map(|own| own.iter().map(|e| e.least()).collect()),
        );
        let (mean, interval) = match all[..] {
            [] => return None,
            // One cell has no seeds to resample, but an interval of its own.
            [only] => (only.least(), Some([only.low, only.high])),
            _ => interquartile_mean(&values.collect::<Vec<_>>()),
        };
        let is_bound =
            |estimate: &&Estimate| estimate.value.is_none() || estimate.high.is_infinite();
        Some(Aggregate {
            choice: choice.clone(),
            figure,
            cells: own
                .iter()
                .map(|&stratum| strata[stratum].len() as u32)
                .sum(),
            measured: all.len() as u32,
            bounded: all.iter().filter(is_bound).count() as u32,
            mean,
            interval,
        })
    };
    let each = |index: usize| {
        aggregate(
            &groups[index / scalars.len()],
            scalars[index % scalars.len()],
        )
    };
    (0..groups.len() * scalars.len())
        .into_par_iter()
        .with_max_len(16)
        .filter_map(each)
        .collect()
}
