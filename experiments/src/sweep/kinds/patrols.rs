//! Cells that compare the patrols of a site.

use super::super::Fault;
use super::super::inputs::{Facts, Inputs};
use super::super::settings::Settings;
use super::{Done, Identity, Task};
use crate::patrol;
use serde_json::json;
use seta_envs::patrol::{SiteFile, VERSION};
use seta_envs::{from_toml, read_text};
use std::sync::atomic::{AtomicUsize, Ordering};
use toml::{Table, Value};

/// Of one core, for each patrol: its exact search and measuring, and each batch.
const SECONDS: [f64; 2] = [4.0, 0.05];

pub(super) fn identify(cell: &Settings, inputs: &Inputs) -> Result<Identity, Fault> {
    let key = json!(["site", cell.scenario, cell.patrol, cell.group("site")]).to_string();
    let facts = inputs.facts.get(key, || {
        let file = site(cell, inputs)?;
        Ok(Facts {
            size: file.site.patrols.len() as f64,
            hash: file.sha256,
        })
    })?;
    let patrol::Settings {
        batches,
        seeded,
        intruders,
        ..
    } = settings(cell);
    let seconds = facts.size * (SECONDS[0] + SECONDS[1] * batches as f64);
    let described = json!([VERSION, cell.patrol, batches, seeded, intruders]);
    Ok(Identity::of(facts, described, seconds))
}

pub(super) fn run(task: &Task) -> Result<Done, Fault> {
    let (file, settings) = (site(task.cell, task.inputs)?, settings(task.cell));
    task.identity.confirm(&file.sha256)?;
    let (done, all) = (AtomicUsize::new(0), settings.progress(&file.site) + 1);
    let progress = || (task.progress)(done.fetch_add(1, Ordering::Relaxed) as f64 / all as f64);
    let study = patrol::compare(
        &task.cell.scenario,
        &file,
        &settings,
        task.device,
        &progress,
    )?;
    Ok(Done {
        records: study.records,
        steps: study.steps,
        settings: study.settings,
    })
}

fn settings(cell: &Settings) -> patrol::Settings {
    patrol::Settings {
        seed: cell.seed,
        batches: cell
            .batches
            .map_or(patrol::Settings::default().batches, usize::from),
        seeded: !cell.unseeded,
        intruders: cell.intruders,
    }
}

/// With the cell's changes. It is written anew, so that a comment does not count as content.
fn site(cell: &Settings, inputs: &Inputs) -> Result<SiteFile, Fault> {
    let path = inputs.path(&cell.scenario);
    let (name, (_, text)) = (path.display().to_string(), read_text(&path)?);
    let mut table = Value::Table(from_toml::<Table>(&name, &text)?);
    cell.amend("site", &mut table)
        .map_err(|why| format!("{name}: {why}"))?;
    let folder = path.parent().unwrap_or(&path);
    let mut file =
        SiteFile::parse(&name, &toml::to_string(&table)?, folder).map_err(|changed| {
            // Only a fault of the file as it was written has a place there.
            let own = SiteFile::parse(&name, &text, folder).err();
            own.map_or(
                format!("{name}, with this cell's settings: {}", changed.message),
                |own| own.to_string(),
            )
        })?;
    if let Some(name) = cell.patrol.as_deref() {
        let number = file.site.patrol_number(Some(name))?;
        file.site.patrols = vec![file.site.patrols.swap_remove(number)];
    }
    Ok(file)
}
