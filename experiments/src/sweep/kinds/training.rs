//! Cells that train a player in one of Seta's own worlds.

use super::super::Fault;
use super::super::inputs::{Facts, Inputs};
use super::super::settings::Settings;
use super::{Done, Identity, Task};
use crate::train::{Exam, Scenario, Training};
use serde_json::json;
use seta_core::{Estimate, Harder, Reading, Record, Scalar, Status, Value};
use seta_learning::ppo;
use std::time::Duration;

pub(super) const GYM_RS: &str = "gym-rs:";
/// Steps of training that a core takes in a second.
const RATE: f64 = 40e3;
pub(super) const CHECKPOINT_EVERY: Duration = Duration::from_secs(30);

pub(super) fn identify(cell: &Settings, inputs: &Inputs) -> Result<Identity, Fault> {
    let scenario = scenario(cell, inputs)?;
    let (errors, training) = (cell.group("errors"), cell.group("training"));
    if scenario.mixes_skills() && !errors.is_empty() {
        return Err(
            "a player of levels practises under the errors of every skill; leave out `errors`"
                .into(),
        );
    }
    if cell.within("env").next().is_some() {
        return Err("`env` goes only with a Gymnasium environment".into());
    }
    cell.over(&ppo::Settings::default(), "training")?.check()?;
    // Opening may solve levels on other threads, which must not be waiting for it.
    let key = json!(["arena", scenario]).to_string();
    let open = || {
        let arena = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()?
            .install(|| {
                scenario
                    .open()
                    .map(|arena| (arena.world, arena.sha256, arena.settings.steps))
            })?;
        Ok(Facts {
            hash: format!("{} {}", arena.0, arena.1),
            size: arena.2 as f64,
        })
    };
    let facts = inputs.facts.get(key, open)?;
    let steps = training
        .get("steps")
        .and_then(|steps| steps.as_f64())
        .unwrap_or(facts.size);
    let described = json!([cell.patrol, cell.slots, errors, training]);
    Ok(Identity::of(facts, described, steps / RATE))
}

fn scenario(cell: &Settings, inputs: &Inputs) -> Result<Scenario, Fault> {
    let (path, choices) = (inputs.path(&cell.scenario), inputs.choices(cell)?);
    let is_plain = choices == Default::default();
    let scenario = match cell.scenario.strip_prefix(GYM_RS) {
        Some(name) => Scenario::Gym(name.to_owned()),
        None if cell.scenario == "general" && !path.exists() => Scenario::General,
        None if cell.scenario.to_lowercase().ends_with(".toml") => Scenario::Site {
            path,
            patrol: cell.patrol.clone(),
        },
        None => Scenario::Levels {
            paths: vec![path],
            choices,
        },
    };
    match scenario {
        Scenario::Levels { .. } if cell.patrol.is_none() => Ok(scenario),
        Scenario::Site { .. } if is_plain => Ok(scenario),
        _ if is_plain && cell.patrol.is_none() => Ok(scenario),
        _ => Err(
            "`physics`, `legend` and `project` go only with levels, and `patrol` only with a site"
                .into(),
        ),
    }
}

pub(super) fn run(task: &Task) -> Result<Option<Done>, Fault> {
    let cell = task.cell;
    let mut arena = scenario(cell, task.inputs)?.open()?;
    task.identity
        .confirm(&format!("{} {}", arena.world, arena.sha256))?;
    arena.settings = cell.over(&arena.settings, "training")?;
    arena.errors = cell.over(&arena.errors, "errors")?;
    arena.slots = cell.slots.map_or(arena.slots, |slots| slots.max(1).into());
    let mut training = Training::at(task.folder, arena, cell.seed, task.device)?;

    training.run(
        CHECKPOINT_EVERY,
        task.is_stopped,
        |training, progress, _| {
            (task.progress)(progress.steps as f64 / training.trainer().settings().steps as f64);
            Ok(())
        },
    )?;
    if !training.trainer().is_done() {
        return Ok(None);
    }
    let Exam {
        success,
        mean_return,
        ..
    } = training.examine()?;
    Ok(Some(examined(
        Some(success),
        mean_return,
        training.trainer().steps(),
    )))
}

pub(super) fn examined(success: Option<Estimate>, mean_return: f64, steps: u64) -> Done {
    let reading = |name: &str, label: &str, what: &str, estimate, unit: &str| Reading {
        name: name.to_owned(),
        label: label.to_owned(),
        meaning: format!(
            "The trained player's {what}, in {} fresh episodes.",
            Exam::EPISODES
        ),
        value: Value::Scalar(Scalar {
            estimate,
            unit: unit.to_owned(),
            harder: Harder::Lower,
        }),
    };
    let success = success.map(|share| {
        reading(
            "exam.success",
            "Success",
            "share of successes",
            share,
            Scalar::SHARE,
        )
    });
    let mean = reading(
        "exam.return",
        "Return",
        "mean return",
        Estimate::exact(mean_return),
        "",
    );
    let record = Record {
        status: Status::Trained,
        readings: success.into_iter().chain([mean]).collect(),
        ..Record::default()
    };
    Done {
        records: vec![record],
        steps,
        ..Done::default()
    }
}
