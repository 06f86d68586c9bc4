//! What people are shown of a sweep.

use crate::{Figure, Section, Summary, Table, quantity};
use serde_json::{Value, json};
use seta_core::swept::{Aggregate, Outcome, Setting, Swept};
use std::collections::{BTreeMap, HashMap};

/// The sheets have the rest.
const MOST_ROWS: usize = 200;
const MOST_PLOTS: usize = 60;

/// The counts are of rows: a cell of patrols has one for each.
pub fn json(swept: &Swept) -> Value {
    let mut statuses = BTreeMap::<_, usize>::new();
    swept
        .rows
        .iter()
        .for_each(|row| *statuses.entry(&row.status).or_default() += 1);
    let failure = |row: &Outcome| {
        let settings: BTreeMap<_, _> = swept.chosen(&row.choice).map(Into::into).collect();
        json!({ "settings": settings, "reason": row.notes })
    };
    let failures: Vec<_> = failures(swept).take(MOST_ROWS).map(failure).collect();
    let settings: Vec<_> = swept.settings.iter().map(|setting| &setting.name).collect();
    let readings: Vec<_> = swept.figures.iter().map(|figures| &figures.name).collect();
    json!({
        "sweep": swept.name,
        "version": swept.version,
        "settings": settings,
        "readings": readings,
        "rows": swept.rows.len(),
        "statuses": statuses,
        "failures": failures,
    })
}

fn failures(swept: &Swept) -> impl Iterator<Item = &Outcome> {
    swept
        .rows
        .iter()
        .filter(|row| row.status == Outcome::FAILED)
}

pub fn lead(swept: &Swept) -> String {
    let (name, rows) = (&swept.name, swept.rows.len());
    match [Outcome::FAILED, Outcome::MISSING].map(|status| swept.count(status)) {
        [0, 0] => format!("{name}: all {rows} results are in."),
        [failed, missing] => {
            let done = rows - failed - missing;
            format!(
                "{name}: {done} of {rows} results are in; {failed} failed, and {missing} are missing."
            )
        }
    }
}

fn means(swept: &Swept, study: usize) -> impl Iterator<Item = &Aggregate> {
    let all = swept.summary.iter();
    all.filter(move |own| own.choice[0] == Some(study as u32))
}

/// The places of a study's readings: first the one that it is about, and last those that are the same
/// under all settings of each scenario.
pub fn by_interest(swept: &Swept, study: usize) -> Vec<u32> {
    let is_subject = |setting: &Setting| [Swept::SCENARIO, Swept::PATROL].contains(&&*setting.name);
    let (mut firsts, mut changes) = (HashMap::new(), BTreeMap::new());
    for own in means(swept, study) {
        let chosen = swept.settings.iter().zip(&own.choice);
        let scenario: Vec<_> = chosen
            .filter(|(setting, _)| is_subject(setting))
            .map(|(_, value)| value)
            .collect();
        let first = *firsts
            .entry((own.figure, scenario))
            .or_insert(own.mean.value);
        *changes.entry(own.figure).or_default() |= first != own.mean.value;
    }
    let mut figures: Vec<(u32, bool)> = changes.into_iter().collect();
    let leads =
        |figure: u32| swept.ranked_by.get(study) == Some(&swept.figures[figure as usize].name);
    figures.sort_by_key(|&(figure, changes)| (!leads(figure), !changes));
    figures.into_iter().map(|(figure, _)| figure).collect()
}

/// The first rows of a study's summary, with a column for each of its first readings.
pub fn table(swept: &Swept, study: usize, [rows, readings]: [usize; 2]) -> Table {
    let mut figures = by_interest(swept, study);
    figures.truncate(readings);
    let is_used = |&setting: &usize| means(swept, study).any(|own| own.choice[setting].is_some());
    let settings: Vec<_> = (1..swept.settings.len()).filter(is_used).collect();

    let groups = swept.summary.chunk_by(|a, b| a.choice == b.choice);
    let groups = groups.filter(|group| group[0].choice[0] == Some(study as u32));
    let row = |group: &[Aggregate]| {
        let value = |&place: &usize| match (group[0].choice[place], &swept.settings[place]) {
            (Some(value), setting) => setting.values[value as usize].clone(),
            (None, setting) if setting.name == Swept::SCENARIO => "all".to_owned(),
            (None, _) => String::new(),
        };
        let mean = |&figure: &u32| {
            let own = group.iter().find(|own| own.figure == figure);
            own.map(|own| shown(own, &swept.figures[figure as usize].unit))
                .unwrap_or_default()
        };
        settings
            .iter()
            .map(value)
            .chain(figures.iter().map(mean))
            .collect()
    };
    let names = settings.iter().map(|&place| &*swept.settings[place].name);
    let names = names.chain(
        figures
            .iter()
            .map(|&figure| &*swept.figures[figure as usize].name),
    );
    Table::new(&names.collect::<Vec<_>>(), groups.take(rows).map(row))
}

/// Such as `≥ 2.10 (1.90 to 2.30), 4 of 5`.
fn shown(own: &Aggregate, unit: &str) -> String {
    if !own.mean.value.is_finite() {
        return "∞".to_owned();
    }
    let mut text = if own.bounded > 0 { "≥ " } else { "" }.to_owned();
    text += &match own.mean.interval.filter(|ends| ends[1].is_finite()) {
        Some(ends) => crate::with_interval(own.mean.value, ends, unit),
        None => quantity(own.mean.value, unit),
    };
    if own.measured < own.cells {
        text += &format!(", {} of {}", own.measured, own.cells);
    }
    text
}

pub(super) fn summary(swept: &Swept, plots: &[(u32, String)], links: &[[String; 2]]) -> Summary {
    let how = "A figure is the interquartile mean over seeds, and over scenarios where it says “all”. \
               Its 95% interval comes from resampling the seeds, and is wide when they are few. \
               “≥” marks a mean with lower bounds in it, and \
               “4 of 5” one for which some cells have no such reading.";
    let files = [
        "summary.csv",
        "effects.csv",
        "cells.csv",
        "curves.csv",
        "results.h5",
    ];
    let last = Section {
        heading: "How to read it".to_owned(),
        sentences: vec![how.to_owned()],
        links: links
            .iter()
            .cloned()
            .chain(files.map(|name| [name; 2].map(str::to_owned)))
            .collect(),
        ..Section::default()
    };
    let mut sections = Vec::new();
    let failed = failures(swept).take(MOST_ROWS);
    let failed = failed.map(|row| vec![swept.in_words(&row.choice), row.notes.clone()]);
    let failed = Table::new(&["Cell", "Reason"], failed);
    sections.extend((!failed.rows.is_empty()).then(|| Section {
        heading: format!("Failed cells: {}", swept.count(Outcome::FAILED)),
        table: failed,
        ..Section::default()
    }));
    for (study, name) in swept.settings[0].values.iter().enumerate() {
        let table = table(swept, study, [MOST_ROWS, usize::MAX]);
        let cut = format!("These are the first {MOST_ROWS} rows; summary.csv has all.");
        sections.push(Section {
            heading: format!("{name}: means"),
            sentences: (table.rows.len() == MOST_ROWS)
                .then_some(cut)
                .into_iter()
                .collect(),
            table,
            ..Section::default()
        });
        let own = plots.iter().filter(|(own, _)| *own == study as u32);
        let cut = format!("These are the first {MOST_PLOTS} plots; the folder plots has more.");
        sections.push(Section {
            heading: format!("{name}: each reading against each setting"),
            sentences: (own.clone().count() > MOST_PLOTS)
                .then_some(cut)
                .into_iter()
                .collect(),
            figures: own
                .take(MOST_PLOTS)
                .map(|(_, svg)| Figure::of_plot(svg))
                .collect(),
            ..Section::default()
        });
    }
    sections.push(last);
    sections.retain(|own| own.links.len() + own.figures.len() + own.table.rows.len() > 0);
    Summary {
        title: swept.name.clone(),
        lead: lead(swept),
        sections,
    }
}
