//! What each kind of cell depends on, and how it is run. A new kind is one file here.

mod analyses;
pub(super) mod levels;
mod patrols;
mod python;
mod training;

use super::Fault;
use super::file::Kind;
use super::inputs::{Facts, Inputs};
use super::plan::Study;
use super::settings::Settings;
use crate::{Device, robustness, subjects};
use serde_json::{Value, json};
use seta_core::{Record, RunError, Subject};
use seta_envs::sha256;
use seta_indicators::intrusion::Vulnerability;
use std::path::Path;

/// What cells that differ only in their seed have in common.
pub(super) struct Identity {
    /// The hash of all that bears on their numbers.
    pub content: String,
    /// That of their scenario alone.
    pub scenario: String,
    /// Cells with the same one are readied together.
    pub shared: Option<String>,
    /// Rough seconds of one core: for that readying, and for each cell.
    pub seconds: [f64; 2],
}

/// What a cell that runs by itself is given.
pub(super) struct Task<'a> {
    pub cell: &'a Settings,
    pub identity: &'a Identity,
    pub inputs: &'a Inputs,
    pub device: &'a Device,
    /// Where it may keep checkpoints. It may not exist yet.
    pub folder: &'a Path,
    pub is_stopped: &'a (dyn Fn() -> bool + Sync),
    /// Told what share of it is done.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

#[derive(Default)]
pub(super) struct Done {
    pub records: Vec<Record>,
    pub steps: u64,
    /// As in a study.
    pub settings: String,
}

pub(super) fn identify(study: &Study, cell: &Settings, inputs: &Inputs) -> Result<Identity, Fault> {
    let mut identity = match study.kind {
        Kind::Rank => levels::identify(cell, study.details, inputs),
        Kind::Analyse => analyses::identify(cell, inputs),
        Kind::Patrol => patrols::identify(cell, inputs),
        Kind::Train if !is_pythons(cell, inputs) => training::identify(cell, inputs),
        Kind::Train | Kind::Robustness => python::identify(study.kind, cell, inputs),
    }?;
    let common = (env!("CARGO_PKG_VERSION"), study.kind.name(), study.details);
    identity.content = sha256(format!("{common:?} {}", identity.content));
    Ok(identity)
}

/// Runs a cell of any kind but `rank`. There is no result if it was stopped.
pub(super) fn run(kind: Kind, task: &Task) -> Result<Option<Done>, Fault> {
    match kind {
        Kind::Analyse => analyses::run(task).map(Some),
        Kind::Patrol => patrols::run(task).map(Some),
        Kind::Train if !is_pythons(task.cell, task.inputs) => training::run(task),
        _ => python::run(kind, task),
    }
}

/// What the records of a cell are, if they have a report of their own.
pub(super) fn subject(kind: Kind) -> Option<Subject> {
    match kind {
        Kind::Rank => Some(subjects::levels()),
        Kind::Robustness => Some(subjects::environments()),
        Kind::Patrol => Some(subjects::patrols()),
        Kind::Analyse => Some(subjects::scenarios()),
        Kind::Train => None,
    }
}

/// The name of the reading that a cell is about; empty if there is none.
pub(super) fn ranked_by(kind: Kind, cell: &Settings) -> Result<String, RunError> {
    let by = |usual| robustness::Settings::reading(cell.by.as_deref().unwrap_or(usual));
    match kind {
        Kind::Rank => by("difficulty"),
        Kind::Robustness => by("all"),
        Kind::Patrol => Ok(Vulnerability::NAME.to_owned()),
        Kind::Analyse | Kind::Train => Ok(String::new()),
    }
}

fn is_pythons(cell: &Settings, inputs: &Inputs) -> bool {
    inputs.is_pythons(&cell.scenario) && !cell.scenario.starts_with(training::GYM_RS)
}

impl Identity {
    /// `settings` must hold no path.
    fn of(facts: Facts, settings: Value, seconds: f64) -> Self {
        Self {
            content: json!([facts.hash, settings]).to_string(),
            scenario: facts.hash,
            shared: None,
            seconds: [0.0, seconds],
        }
    }

    /// A result must not be stored under the hash of what a file was before.
    fn confirm(&self, scenario: &str) -> Result<(), Fault> {
        let message = "its files have changed since the sweep began; run the sweep again";
        (self.scenario == scenario)
            .then_some(())
            .ok_or(message.into())
    }
}
