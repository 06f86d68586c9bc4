//! A video as a scenario.

use crate::sickness::watch;
use seta_core::{Estimate, Harder, Reading, Record, RunError, Scalar, Status, Timeline, Value};
use seta_envs::ending;
use seta_indicators::sickness::Model;
use std::path::{Path, PathBuf};

/// Those of the containers that [`watch`] takes. A folder of a game also has pictures, sounds and
/// TypeScript, so `gif`, `ogg`, `ts` and `mts` are left out.
const ENDINGS: [&str; 15] = [
    "mp4", "m4v", "mov", "3gp", "mkv", "webm", "avi", "flv", "mpg", "mpeg", "m2ts", "ogv", "wmv",
    "asf", "y4m",
];

pub(super) fn is_one(path: &Path) -> bool {
    ENDINGS.contains(&ending(path).as_str())
}

/// Its input log has its name.
pub(super) fn log_of(video: &Path) -> Option<PathBuf> {
    let logs = ["csv", "jsonl"].map(|ending| video.with_extension(ending));
    logs.into_iter().find(|log| log.is_file())
}

/// The risks of sickness, and notes on a damaged video or a log that does not fit it.
pub(super) fn record(video: &Path, model: Option<&Model>) -> Result<Record, RunError> {
    let fault = |why: &str| RunError(format!("{}: {why}", video.display()));
    let model =
        model.ok_or_else(|| fault("a video needs `sickness`, a model, in the experience file"))?;
    let watched =
        watch(video, log_of(video).as_deref(), "").map_err(|why| RunError(why.to_string()))?;
    let risks = model.risks(&watched.minutes).map_err(|why| fault(&why.0))?;
    let reading = |name: &str, label: &str, when: &str, value| Reading {
        name: name.to_owned(),
        label: label.to_owned(),
        meaning: format!("The risk of cybersickness {when}."),
        value,
    };
    let unit = Scalar::SHARE.to_owned();
    let share = |risk: f64| {
        Value::Scalar(Scalar {
            estimate: Estimate::exact(risk),
            unit: unit.clone(),
            harder: Harder::Higher,
        })
    };
    let mean = risks.iter().sum::<f64>() / risks.len().max(1) as f64;
    let peak = risks.iter().copied().fold(0.0, f64::max);
    let points = (0..)
        .map(|minute| 60.0 * f64::from(minute))
        .zip(risks)
        .collect();
    let timeline = Value::Timeline(Timeline {
        unit: unit.clone(),
        points,
    });
    let readings = vec![
        reading(
            "sickness",
            "Sickness",
            "in a minute, on average",
            share(mean),
        ),
        reading(
            "peak_sickness",
            "Peak sickness",
            "in the worst minute",
            share(peak),
        ),
        reading(
            "timelines.sickness",
            "Sickness",
            "in the minute from each time on",
            timeline,
        ),
    ];
    Ok(Record {
        status: Status::Recorded,
        notes: watched.notes,
        readings,
        ..Record::default()
    })
}
