//! The rows of a merged sweep, and the settings that tell them apart.

use super::Plan;
use super::file::Kind;
use super::plan::{SCENARIO, SEED};
use indexmap::IndexSet;
use serde_json::Value as Json;
use seta_core::swept::{Choice, Outcome, Setting, Swept};

/// The rows, with a column for the study, the scenario, the patrol, whatever else varies within a
/// study, and the seed.
pub(super) struct Table<'a> {
    plan: &'a Plan,
    /// The plan's columns that are shown, but for the patrol's.
    shown: Vec<usize>,
    patrols: Option<IndexSet<String>>,
    pub rows: Vec<Outcome>,
}

impl<'a> Table<'a> {
    pub fn new(plan: &'a Plan) -> Self {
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

    pub fn choice(&mut self, cell: usize, record: Option<&str>) -> Choice {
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

    pub fn add(&mut self, cell: usize, record: Option<&str>, row: Outcome) {
        let choice = self.choice(cell, record);
        self.rows.push(Outcome { choice, ..row });
    }

    pub fn settings(&self) -> Vec<Setting> {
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
