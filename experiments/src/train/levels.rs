//! Training the platformer's players: one for some levels, or the general one.

use super::{Arena, Scenario, Settings, failed};
use crate::rank::{Files, learner};
use rayon::prelude::*;
use seta_agents::Many;
use seta_agents::platformer::learned::{Course, Practice, WORLD};
use seta_agents::platformer::{Solved, Verdict, solve};
use seta_core::{Errors, RunError, Stream};
use seta_envs::InputError;
use seta_envs::platformer::{Choices, Reader, Stage};
use seta_envs::sha256;
use std::path::{Path, PathBuf};

/// Far more columns than the network has weights, so that it cannot learn them by heart.
const GENERATED: usize = 8_000;

pub(super) fn given(paths: &[PathBuf], choices: &Choices) -> Result<Arena, RunError> {
    // A name such as `default` is no file, and stays as it is.
    let absolute = |path: &Path| match path.exists() {
        true => std::path::absolute(path).map_err(failed),
        false => Ok(path.to_owned()),
    };
    let reader = Reader::new(choices.clone()).map_err(failed)?;
    let files = Files::find(paths, &reader).map_err(failed)?;
    let read = |(name, stage): (String, Result<Stage, InputError>)| {
        let stage = stage.map_err(failed)?;
        let search = solve(&stage);
        let solution = search.inputs;
        match search.verdict {
            Verdict::Solved => Ok(Solved { stage, solution }),
            _ => Err(RunError(format!(
                "{name}: no route was found through it, so it cannot be practised; leave it out, \
                 or see how far one gets with `seta rank`"
            ))),
        }
    };
    let levels: Vec<_> = files
        .levels
        .par_iter()
        .flat_map(|path| reader.open(path).levels)
        .map(read)
        .collect();
    let levels = levels.into_iter().collect::<Result<Vec<_>, _>>()?;

    let fingerprints = levels.iter().map(|level| level.stage.fingerprint());
    let sha256 = sha256(fingerprints.collect::<String>());
    let scenario = Scenario::Levels {
        paths: files
            .levels
            .iter()
            .map(|path| absolute(path))
            .collect::<Result<_, _>>()?,
        choices: Choices {
            physics: choices.physics.as_deref().map(absolute).transpose()?,
            legend: choices.legend.as_deref().map(absolute).transpose()?,
            project: choices.project.as_deref().map(absolute).transpose()?,
            ..choices.clone()
        },
    };
    let title = match &files.levels[..] {
        [one] => one.display().to_string(),
        many => format!("{} levels", many.len()),
    };
    let columns = levels.iter().map(|level| level.stage.rules.columns as u64);
    Ok(Arena {
        sha256,
        slots: learner::SLOTS,
        ..arena(
            scenario,
            title,
            Course::new(&levels)?,
            learner::settings(columns.sum()),
        )
    })
}

/// The run that made the weights that ship with Seta.
pub(super) fn generated() -> Result<Arena, RunError> {
    let course = Course::generated(GENERATED, Stream::new(0).purpose("course"))?;
    let settings = Settings {
        steps: 120_000_000,
        horizon: 64,
        minibatch: 2048,
        epochs: 1,
        learning_rate: 2e-3,
        discount: 0.997,
        lambda: 0.85,
        barrier: 0.002,
        hidden: vec![160, 64],
        ..learner::settings(0)
    };
    Ok(arena(
        Scenario::General,
        "generated levels".to_owned(),
        course,
        settings,
    ))
}

fn arena(scenario: Scenario, title: String, course: Course, settings: Settings) -> Arena {
    Arena {
        scenario,
        title,
        world: WORLD,
        sha256: String::new(),
        source: Box::new(move |slots: usize| Many(vec![Practice::new(&course); slots])),
        slots: 128,
        settings,
        errors: Errors::NONE,
    }
}
