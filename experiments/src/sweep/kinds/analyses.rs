//! Cells that read the experience of a dungeon, a story or recorded traces.

use super::super::Fault;
use super::super::inputs::{Facts, Inputs};
use super::super::settings::Settings;
use super::{Done, Identity, Task};
use crate::experience::{Analysis, Scenario};
use serde_json::json;
use seta_core::Errors;
use seta_envs::sha256;

/// Of one core, for each simulated play.
const SECONDS: f64 = 0.01;

pub(super) fn identify(cell: &Settings, inputs: &Inputs) -> Result<Identity, Fault> {
    let scenario = scenario(cell, inputs)?;
    let read = || {
        Ok(Facts {
            hash: scenario.sha256()?,
            size: 0.0,
        })
    };
    let facts = inputs
        .facts
        .get(json!(["analysis", cell.scenario]).to_string(), read)?;
    let Analysis {
        experience,
        behaviour,
        personas,
        sickness,
        errors,
        ..
    } = analysis(&scenario, cell, inputs)?;
    let described = json!([
        sha256(format!("{experience:?} {sickness:?}")),
        behaviour,
        personas,
        errors
    ]);
    Ok(Identity::of(
        facts,
        described,
        SECONDS * experience.plays as f64,
    ))
}

pub(super) fn run(task: &Task) -> Result<Done, Fault> {
    let scenario = scenario(task.cell, task.inputs)?;
    task.identity.confirm(&scenario.sha256()?)?;
    Ok(Done {
        records: vec![scenario.record(&analysis(&scenario, task.cell, task.inputs)?)],
        ..Done::default()
    })
}

fn scenario(cell: &Settings, inputs: &Inputs) -> Result<Scenario, Fault> {
    let path = inputs.path(&cell.scenario);
    let found = Scenario::find(&path).0.pop();
    Ok(found.ok_or_else(|| format!("{} is no dungeon, story or trace", path.display()))?)
}

fn analysis(scenario: &Scenario, cell: &Settings, inputs: &Inputs) -> Result<Analysis, Fault> {
    Ok(Analysis {
        errors: cell.over(&Errors::NONE, "errors")?,
        ..inputs.analysis(cell, scenario.world())?
    })
}
