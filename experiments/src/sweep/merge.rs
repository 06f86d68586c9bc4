//! Joining the stored cells of a plan. Nothing in the result depends on which file holds a cell, or
//! on what else is stored.

use super::file::Kind;
use super::plan::{SCENARIO, SEED};
use super::{Fault, Folder, Plan, Warn, summary};
use crate::store::{Cells, Head};
use crate::{rank, robustness};
use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;
use seta_core::swept::{Choice, Figures, Outcome, Point, Setting, Swept};
use seta_core::{Estimate, Reading, Record, Study, Subject, Value};
use seta_indicators::intrusion::Vulnerability;
use std::collections::HashMap;

pub struct Merged {
    pub swept: Swept,
    pub details: Vec<Detail>,
}

/// A ranking of a study with `details`.
pub struct Detail {
    /// The study's name, and what its cells have in common.
    pub name: String,
    pub choice: Choice,
    pub study: Study,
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
    let details = details(plan, &found, &mut table)?;
    drop(found);

    let mut swept = Swept {
        name: plan.name.clone(),
        source: plan.source.clone(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        figures: named(figures, &headings),
        settings: table.settings(),
        rows: table.rows,
        ..Swept::default()
    };
    (swept.summary, swept.effects) = summary::of(&swept);
    Ok(Merged { swept, details })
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

/// The rows, with a column for the study, the scenario, the patrol, whatever else varies within a
/// study, and the seed.
struct Table<'a> {
    plan: &'a Plan,
    /// The plan's columns that are shown, but for the patrol's.
    shown: Vec<usize>,
    patrols: Option<IndexSet<String>>,
    rows: Vec<Outcome>,
}

impl<'a> Table<'a> {
    fn new(plan: &'a Plan) -> Self {
        let varies = |&column: &usize| {
            let mut pairs = plan.cells.array_windows();
            pairs.any(|[a, b]| a.study == b.study && a.choice[column] != b.choice[column])
        };
        let patrol = plan.columns.get_index_of(Swept::PATROL);
        let others = (SEED + 1..plan.columns.len()).filter(|&column| Some(column) != patrol);
        let has_patrols =
            patrol.is_some() || plan.studies.iter().any(|study| study.kind == Kind::Patrol);
        Self {
            plan,
            shown: [SCENARIO]
                .into_iter()
                .chain(others.filter(varies))
                .chain([SEED])
                .collect(),
            patrols: has_patrols.then(IndexSet::new),
            rows: Vec::new(),
        }
    }

    fn choice(&mut self, cell: usize, record: Option<&str>) -> Choice {
        let (plan, own) = (self.plan, &self.plan.cells[cell]);
        let shown = self.shown.iter().map(|&column| own.choice[column]);
        let mut choice: Vec<_> = [Some(own.study as u32)].into_iter().chain(shown).collect();
        if let Some(patrols) = &mut self.patrols {
            let given = plan.chosen(cell).find(|(name, _)| *name == Swept::PATROL);
            let name = record.filter(|_| plan.studies[own.study].kind == Kind::Patrol);
            let name = name.or(given.and_then(|(_, name)| name.as_str()));
            choice.insert(
                2,
                name.map(|name| patrols.insert_full(name.to_owned()).0 as u32),
            );
        }
        choice
    }

    fn add(&mut self, cell: usize, record: Option<&str>, row: Outcome) {
        let choice = self.choice(cell, record);
        self.rows.push(Outcome { choice, ..row });
    }

    fn settings(&self) -> Vec<Setting> {
        let texts = |name: &str, values: Vec<String>| Setting {
            name: name.to_owned(),
            values,
            numeric: false,
        };
        let text = |value: &Json| value.as_str().map_or(value.to_string(), str::to_owned);
        let shown = self
            .shown
            .iter()
            .filter_map(|&column| self.plan.columns.get_index(column));
        let shown = shown.map(|(name, values)| Setting {
            numeric: values.iter().all(Json::is_number),
            ..texts(name, values.iter().map(text).collect())
        });
        let studies = self.plan.studies.iter().map(|study| study.name.clone());
        let mut settings: Vec<_> = [texts(Swept::STUDY, studies.collect())]
            .into_iter()
            .chain(shown)
            .collect();
        if let Some(patrols) = &self.patrols {
            settings.insert(2, texts(Swept::PATROL, patrols.iter().cloned().collect()));
        }
        settings
    }
}

/// A comparison for each cell of patrols, and else a ranking of the cells that differ only in their
/// scenario.
fn details(plan: &Plan, found: &ByKey, table: &mut Table) -> Result<Vec<Detail>, Fault> {
    let mut studies = IndexMap::<Choice, Detail>::new();
    for cell in plan.cells() {
        let of = &plan.studies[plan.cells[cell].study];
        let own = found[plan.key(cell)].as_ref();
        let Some(own) = own.filter(|own| !own.whole.is_empty()) else {
            continue;
        };
        let (settings, mut choice) = (plan.settings(cell)?, table.choice(cell, None));
        let by = |usual| robustness::Settings::reading(settings.by.as_deref().unwrap_or(usual));
        let (subject, ranked_by) = match of.kind {
            Kind::Rank => (Subject::Levels, by("difficulty")?),
            Kind::Robustness => (Subject::Environments, by("all")?),
            Kind::Patrol => (Subject::Patrols, Vulnerability::NAME.to_owned()),
            Kind::Analyse => (Subject::Scenarios, String::new()),
            Kind::Train => continue,
        };
        choice[1].take_if(|_| subject != Subject::Patrols);
        let study = Study {
            subject,
            seed: settings.seed,
            settings: Some(own.head.settings.clone())
                .filter(|text| !text.is_empty())
                .unwrap_or("{}".into()),
            versions: [("seta".into(), env!("CARGO_PKG_VERSION").into())].into(),
            device: own.head.device.clone(),
            ranked_by,
            ..Study::default()
        };
        let name = of.name.clone();
        let study = &mut studies
            .entry(choice.clone())
            .or_insert(Detail {
                name,
                choice,
                study,
            })
            .study;
        study.steps += own.head.steps;
        study.records.extend(own.whole.iter().map(|record| Record {
            path: settings.scenario.clone(),
            ..record.clone()
        }));
    }
    for Detail { study, .. } in studies
        .values_mut()
        .filter(|own| own.study.subject != Subject::Patrols)
    {
        rank::name(&mut study.records);
        rank::order(&mut study.records, &study.ranked_by);
    }
    Ok(studies.into_values().collect())
}
