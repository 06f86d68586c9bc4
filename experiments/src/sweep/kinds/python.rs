//! Cells in Gymnasium environments. Each is a process of its own, `seta._cell`, so that they use
//! every core, and one that crashes takes no other with it.

use super::super::Fault;
use super::super::file::Kind;
use super::super::inputs::{Facts, Inputs};
use super::super::settings::Settings;
use super::training::{CHECKPOINT_EVERY, examined};
use super::{Done, Identity, Task};
use crate::train::Exam;
use crate::{Device, store};
use serde_json::{Value, json};
use seta_envs::sha256;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

/// Steps that an environment in Python takes in a second, and those of measuring and of training.
const RATE: f64 = 20e3;
const STEPS: [f64; 2] = [1e6, 5e5];

pub(super) fn identify(kind: Kind, cell: &Settings, inputs: &Inputs) -> Result<Identity, Fault> {
    if cell.patrol.is_some() || inputs.choices(cell)? != Default::default() {
        return Err(
            "`physics`, `legend`, `project` and `patrol` go with no Gymnasium environment".into(),
        );
    }
    let key = json!(["python", cell.scenario, cell.player]).to_string();
    let describe = || {
        let answer = call("describe", cell, inputs, None)?
            .ok_or("it was stopped")?
            .0;
        Ok(Facts {
            hash: sha256(answer["content"].to_string()),
            size: 0.0,
        })
    };
    let facts = inputs.facts.get(key, describe)?;
    let training = cell.group("training").get("steps").and_then(Value::as_f64);
    let training = training.unwrap_or(STEPS[1] * f64::from(cell.player.is_none()));
    let steps = training + STEPS[0] * f64::from(kind == Kind::Robustness);
    Ok(Identity::of(facts, options(cell), steps / RATE))
}

fn options(cell: &Settings) -> Value {
    json!({
        "env": cell.group("env"),
        "errors": cell.group("errors"),
        "training": cell.group("training"),
        "slots": cell.slots,
        "success": cell.success,
        "by": cell.by,
        "curves": cell.curves,
        "episodes": cell.episodes,
        "max_steps": cell.max_steps,
    })
}

pub(super) fn run(kind: Kind, task: &Task) -> Result<Option<Done>, Fault> {
    let Some((answer, scratch)) = call(kind.name(), task.cell, task.inputs, Some(task))? else {
        return Ok(None);
    };
    task.identity
        .confirm(&sha256(answer["content"].to_string()))?;
    if let Some((mean, steps)) = answer["return"].as_f64().zip(answer["steps"].as_u64()) {
        return Ok(Some(examined(None, mean, steps)));
    }
    let study = store::read(
        &scratch
            .path()
            .join(answer["results"].as_str().unwrap_or_default()),
    )?;
    Ok(Some(Done {
        records: study.records,
        steps: study.steps,
        settings: study.settings,
    }))
}

/// The child's answer and the folder that it wrote in. It stops when its input is closed, and so
/// also when this process is killed.
fn call(
    action: &str,
    cell: &Settings,
    inputs: &Inputs,
    task: Option<&Task>,
) -> Result<Option<(Value, tempfile::TempDir)>, Fault> {
    let python = inputs.python.as_ref().ok_or(
        "a Gymnasium environment needs the `seta` command of the Python package; install that with pip",
    )?;
    let scratch = tempfile::tempdir()?;
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let request = json!({
        "action": action,
        "scenario": cell.scenario,
        "player": cell.player,
        "seed": cell.seed,
        "options": options(cell),
        "base": text(&inputs.base),
        "scratch": text(scratch.path()),
        "folder": task.map(|task| text(task.folder)),
        "gpu": task.is_some_and(|task| !matches!(task.device, Device::Cpu)),
        "checkpoint_seconds": CHECKPOINT_EVERY.as_secs(),
        "exam_episodes": Exam::EPISODES,
    });
    let log = File::create(scratch.path().join("log"))?;
    let mut child = Command::new(python)
        .args(["-P", "-m", "seta._cell", &request.to_string()])
        .envs([("RAYON_NUM_THREADS", "1"), ("OMP_NUM_THREADS", "1")])
        .envs(task.and_then(|task| task.device.card()?.handover()))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(log)
        .spawn()?;
    let is_stopped = || task.is_some_and(|task| (task.is_stopped)());
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        child.stdin.take_if(|_| is_stopped());
        std::thread::sleep(Duration::from_millis(10));
    };

    let Ok(answer) = fs::read(scratch.path().join("answer.json")) else {
        let log = fs::read(scratch.path().join("log"))?;
        let log = String::from_utf8_lossy(&log);
        let last = log.lines().last().unwrap_or("it said nothing");
        let message = format!("Python ended with {status}: {last}");
        return if is_stopped() {
            Ok(None)
        } else {
            Err(message.into())
        };
    };
    let answer: Value = serde_json::from_slice(&answer)?;
    match answer["error"].as_str() {
        Some(message) => Err(message.into()),
        None => Ok(Some((answer, scratch))),
    }
}
