//! The files of PAD prediction: annotated traces, and models.

mod flower_hunter;
pub(crate) mod stored;

use seta_core::{RunError, signal};
use seta_envs::InputError;
use seta_envs::traces::{self, Recorded};
use seta_indicators::pad::{DIMENSIONS, FORMAT, Model, Play, signals_of};
use std::path::{Path, PathBuf};

/// A model that `seta pad` has saved.
pub fn read(path: &Path) -> Result<Model, InputError> {
    stored::read(path, FORMAT, "seta pad", Model::is_sound)
}

/// The plays that have an annotation, and those that have none.
pub fn plays(recorded: &[Recorded]) -> (Vec<Play<'_>>, Vec<Play<'_>>) {
    let has = |play: &Play, dimension: &str| play.trace.signals.contains_key(dimension);
    (recorded.iter().map(play)).partition(|play| DIMENSIONS.iter().any(|name| has(play, name)))
}

/// The signals with these names or, without any, all but the annotations.
pub fn signals(names: &[String], plays: &[Play]) -> Result<Vec<String>, RunError> {
    let signals = match names {
        [] => signals_of(plays),
        names => names.iter().map(|name| signal::named(name)).collect(),
    };
    if signals.is_empty() || signals.iter().any(|name| DIMENSIONS.contains(&&**name)) {
        let why = "a model needs signals to learn from, and an annotation cannot be one of them";
        return Err(RunError(why.into()));
    }
    Ok(signals)
}

/// Users' own traces, and those of the Flower Hunter study.
pub fn annotated(paths: &[PathBuf]) -> Result<Vec<Recorded>, InputError> {
    let (mut all, mut own) = (Vec::new(), Vec::new());
    for path in paths {
        match flower_hunter::read(path)? {
            study if study.is_empty() => own.push(path.clone()),
            study => all.extend(study),
        }
    }
    all.extend(traces::read(&own)?);
    Ok(all)
}

pub fn play(recorded: &Recorded) -> Play<'_> {
    Play {
        name: &recorded.name,
        player: &recorded.player,
        trace: &recorded.trace,
    }
}
