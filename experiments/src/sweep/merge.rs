//! Joining the stored cells of a plan. Nothing in the result depends on which file holds a cell, or
//! on what else is stored.

use super::table::Table;
use super::{Detail, Fault, Folder, Plan, Warn, details, kinds, summary};
use crate::store::{Cells, Head};
use indexmap::{IndexMap, IndexSet};
use seta_core::swept::{Figures, Outcome, Point, Swept};
use seta_core::{Estimate, Reading, Record, Value};
use std::collections::HashMap;

pub struct Merged {
    pub swept: Swept,
    pub details: Vec<Detail>,
}

/// A stored cell, in little memory.
struct Found {
    head: Head,
    records: Vec<Brief>,
    whole: Vec<Record>,
}

struct Brief {
    name: String,
    status: &'static str,
    notes: String,
    /// Each with its place among the headings.
    points: Vec<(u32, f64, Estimate)>,
}

/// Readings by name, unit, meaning, and whether they are curves.
type Headings = IndexMap<(String, String, String, bool), String>;

pub fn merge(plan: &Plan, folder: &Folder, warn: Warn) -> Result<Merged, Fault> {
    let (found, headings) = gather(plan, folder, warn)?;
    let mut table = Table::new(plan);
    let mut figures = IndexMap::<u32, Vec<Point>>::new();
    for cell in plan.cells() {
        let own = found[plan.key(cell)].as_ref();
        let failure = plan.fault(cell).or(own.map(|own| &*own.head.failure));
        let row = Outcome {
            cell: plan.key(cell).to_owned(),
            status: failure
                .map_or(Outcome::MISSING, |_| Outcome::FAILED)
                .to_owned(),
            notes: failure.unwrap_or_default().to_owned(),
            device: own.map(|own| own.head.device.clone()).unwrap_or_default(),
            steps: own.map_or(0, |own| own.head.steps),
            choice: Vec::new(),
        };
        let Some(own) = own.filter(|own| own.head.failure.is_empty()) else {
            table.add(cell, None, row);
            continue;
        };
        // By name, so that a patrol's place does not depend on the luck of a seed.
        let mut records: Vec<_> = own.records.iter().collect();
        records.sort_by(|a, b| natord::compare(&a.name, &b.name));
        for (number, record) in records.into_iter().enumerate() {
            for &(heading, amount, estimate) in &record.points {
                let row = table.rows.len() as u32;
                figures.entry(heading).or_default().push(Point {
                    row,
                    amount,
                    estimate,
                });
            }
            let row = Outcome {
                status: record.status.to_owned(),
                notes: record.notes.clone(),
                steps: if number == 0 { row.steps } else { 0 },
                ..row.clone()
            };
            table.add(cell, Some(&record.name), row);
        }
    }
    let whole = |cell| {
        let own = found[plan.key(cell)]
            .as_ref()
            .filter(|own| !own.whole.is_empty())?;
        Some((cell, table.choice(cell, None), &own.head, &own.whole[..]))
    };
    let details = details::of(plan, plan.cells().filter_map(whole))?;
    drop(found);

    let mut swept = Swept {
        name: plan.name.clone(),
        source: plan.source.clone(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        ranked_by: (0..plan.studies.len())
            .map(|study| ranked_by(plan, study))
            .collect(),
        figures: named(figures, &headings),
        settings: table.settings(),
        rows: table.rows,
        ..Swept::default()
    };
    (swept.summary, swept.effects) = summary::of(&swept);
    Ok(Merged { swept, details })
}

/// That of a study's first cell which has one.
fn ranked_by(plan: &Plan, study: usize) -> String {
    let mut cells = plan.cells().filter(|&cell| plan.cells[cell].study == study);
    let name = |cell| kinds::ranked_by(plan.studies[study].kind, &plan.settings(cell).ok()?).ok();
    cells.find_map(name).unwrap_or_default()
}

type ByKey<'a> = HashMap<&'a str, Option<Found>>;

fn gather<'a>(plan: &'a Plan, folder: &Folder, warn: Warn) -> Result<(ByKey<'a>, Headings), Fault> {
    let mut found: ByKey = plan.cells().map(|cell| (plan.key(cell), None)).collect();
    let mut headings = Headings::new();
    let has_details = |cell: &usize| plan.studies[plan.cells[*cell].study].details;
    let detailed: IndexSet<_> = plan
        .cells()
        .filter(has_details)
        .map(|cell| plan.key(cell))
        .collect();
    for file in folder.files()? {
        let Cells { heads, records } =
            Folder::usable(Cells::read(&file), warn)?.unwrap_or_default();
        let mut records = records.into_iter();
        for head in heads {
            let mut whole: Vec<_> = records.by_ref().take(head.records as usize).collect();
            if let Some(known) = found.get_mut(&*head.key)
                && known
                    .as_ref()
                    .is_none_or(|known| !known.head.failure.is_empty())
            {
                let records = whole
                    .iter()
                    .map(|record| brief(record, &mut headings))
                    .collect();
                if !detailed.contains(&*head.key) {
                    whole = Vec::new();
                }
                *known = Some(Found {
                    head,
                    records,
                    whole,
                });
            }
        }
    }
    Ok((found, headings))
}

fn brief(record: &Record, headings: &mut Headings) -> Brief {
    let mut points = Vec::new();
    for Reading {
        name,
        label,
        meaning,
        value,
    } in &record.readings
    {
        let (unit, own) = match value {
            Value::Scalar(scalar) if scalar.is_unknown() => continue,
            Value::Scalar(scalar) => (&scalar.unit, &[(0.0, scalar.estimate)][..]),
            Value::Curve(curve) => (&curve.unit, &curve.points[..]),
            _ => continue,
        };
        let heading = (
            name.clone(),
            unit.clone(),
            meaning.clone(),
            matches!(value, Value::Curve(_)),
        );
        let heading = headings.insert_full(heading, label.clone()).0 as u32;
        points.extend(
            own.iter()
                .map(|&(amount, estimate)| (heading, amount, estimate)),
        );
    }
    points.shrink_to_fit();
    Brief {
        name: record.name.clone(),
        status: record.status.name(),
        notes: record.notes.join(" "),
        points,
    }
}

/// Readings of one name are one, unless their units differ; a later one then has its unit in its name.
fn named(figures: IndexMap<u32, Vec<Point>>, headings: &Headings) -> Vec<Figures> {
    let mut all: Vec<Figures> = Vec::new();
    let mut places = HashMap::new();
    for (heading, points) in figures {
        let Some(((name, unit, meaning, is_curve), label)) = headings.get_index(heading as usize)
        else {
            continue;
        };
        let place = *places.entry((name, unit, is_curve)).or_insert(all.len());
        if place == all.len() {
            let is_taken = all.iter().any(|other| other.name == *name);
            all.push(Figures {
                name: if is_taken {
                    format!("{name}.{unit}")
                } else {
                    name.clone()
                },
                label: label.clone(),
                meaning: meaning.clone(),
                unit: unit.clone(),
                is_curve: *is_curve,
                points: Vec::new(),
            });
        }
        all[place].points.extend(points);
    }
    all.iter_mut()
        .for_each(|figures| figures.points.sort_by_key(|point| point.row));
    all
}
