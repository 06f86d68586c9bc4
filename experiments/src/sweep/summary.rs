//! The means of a sweep. Rows that differ only in their seed are a stratum.

use indexmap::IndexMap;
use rayon::prelude::*;
use seta_core::bootstrap::{Mean, interquartile_mean};
use seta_core::swept::{Aggregate, Choice, Swept};
use seta_core::{Estimate, Scalar};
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
        .map(|groups| aggregates(swept, seed, &strata, groups))
        .into()
}

/// `seed` is the place of that setting.
fn aggregates(swept: &Swept, seed: usize, strata: &[Vec<usize>], groups: Groups) -> Vec<Aggregate> {
    let scalars: Vec<_> = (0..)
        .zip(&swept.figures)
        .filter(|(_, own)| !own.is_curve)
        .collect();
    let aggregate = |index: usize| {
        let (choice, own) = groups.get_index(index / scalars.len())?;
        let (figure, figures) = scalars[index % scalars.len()];
        let seeded =
            |&row: &usize| Some((swept.rows[row].choice[seed]?, figures.of_row(row as u32)?));
        let rows = own.iter().map(|&stratum| &strata[stratum]);
        let estimates: Vec<Vec<_>> = rows
            .clone()
            .map(|rows| rows.iter().filter_map(seeded).collect())
            .collect();
        let all = estimates.iter().flatten().map(|(_, estimate)| estimate);
        let is_bound =
            |estimate: &&Estimate| estimate.value.is_none() || estimate.high.is_infinite();
        Some(Aggregate {
            choice: choice.clone(),
            figure,
            cells: rows.map(|rows| rows.len() as u32).sum(),
            measured: all.clone().count() as u32,
            bounded: all.filter(is_bound).count() as u32,
            mean: mean(&estimates, &figures.unit)?,
        })
    };
    let indices = (0..groups.len() * scalars.len()).into_par_iter();
    indices.with_max_len(16).filter_map(aggregate).collect()
}

/// Each estimate of a stratum comes with its seed.
fn mean(strata: &[Vec<(u32, Estimate)>], unit: &str) -> Option<Mean> {
    let all = strata.concat();
    // One cell has no seeds to resample, but an interval of its own.
    if let [(_, only)] = all[..] {
        return Some(Mean {
            value: only.least(),
            interval: Some([only.low, only.high]),
            stratified: None,
        });
    }
    let least = |stratum: &Vec<(u32, Estimate)>| {
        stratum
            .iter()
            .map(|(seed, own)| (*seed, own.least()))
            .collect()
    };
    let strata: Vec<_> = strata.iter().map(least).collect();
    let mut mean = (!all.is_empty()).then(|| interquartile_mean(&strata))?;
    // That of a few seeds can reach beyond all that a reading can be.
    if let Some([low, high]) = &mut mean.interval {
        if all.iter().all(|(_, own)| own.low >= 0.0) {
            *low = low.max(0.0);
        }
        if unit == Scalar::SHARE {
            *high = high.min(1.0);
        }
    }
    Some(mean)
}
