//! The rankings of a study with `details`.

use super::file::Kind;
use super::{Fault, Plan, kinds};
use crate::rank;
use crate::store::Head;
use indexmap::IndexMap;
use seta_core::swept::Choice;
use seta_core::{Record, Study};

pub struct Detail {
    /// The study's name, and what its cells have in common.
    pub name: String,
    pub choice: Choice,
    pub study: Study,
}

/// A cell of patrols is a comparison already. Other cells are ranked with those that differ only in
/// their scenario.
pub(super) fn of<'a>(
    plan: &Plan,
    cells: impl Iterator<Item = (usize, Choice, &'a Head, &'a [Record])>,
) -> Result<Vec<Detail>, Fault> {
    let mut details = IndexMap::<Choice, Detail>::new();
    for (cell, mut choice, head, records) in cells {
        let (of, settings) = (&plan.studies[plan.cells[cell].study], plan.settings(cell)?);
        let Some(subject) = kinds::subject(of.kind) else {
            continue;
        };
        choice[1].take_if(|_| of.kind != Kind::Patrol);
        let study = Study {
            subject,
            seed: settings.seed,
            settings: if head.settings.is_empty() {
                "{}"
            } else {
                &head.settings
            }
            .to_owned(),
            versions: [("seta".into(), env!("CARGO_PKG_VERSION").into())].into(),
            device: head.device.clone(),
            ranked_by: kinds::ranked_by(of.kind, &settings)?,
            ..Study::default()
        };
        let name = of.name.clone();
        let detail = details.entry(choice.clone()).or_insert(Detail {
            name,
            choice,
            study,
        });
        detail.study.steps = detail.study.steps.saturating_add(head.steps);
        detail
            .study
            .records
            .extend(records.iter().map(|record| Record {
                path: settings.scenario.clone(),
                ..record.clone()
            }));
    }
    for Detail { study, .. } in details.values_mut().filter(|own| own.choice[1].is_none()) {
        rank::name(&mut study.records);
        rank::order(&mut study.records, &study.ranked_by);
    }
    Ok(details.into_values().collect())
}
