//! The files of PAD prediction: annotated traces, and models.

mod flower_hunter;
pub(crate) mod stored;

use seta_envs::InputError;
use seta_envs::traces::{self, Recorded};
use seta_indicators::pad::{FORMAT, Model, Play};
use std::path::{Path, PathBuf};

/// A model that `seta pad` has saved.
pub fn read(path: &Path) -> Result<Model, InputError> {
    stored::read(path, FORMAT, "seta pad", Model::is_sound)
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
