//! Training in a game that runs in its own engine.

use super::scenario::lasting;
use super::{Arena, Scenario, failed};
use crate::game::{GameFile, Shared};
use crate::robustness::Settings;
use seta_core::{Errors, RunError, VectorEnv};
use seta_envs::remote::godot::{self, Remote};
use std::path::Path;

/// Starts the game, with all the chosen levels at once.
pub(super) fn start(path: &Path, levels: &[String], seed: u64) -> Result<Arena, RunError> {
    let mut file = GameFile::read(path).map_err(failed)?;
    file.choose(levels)?;
    let whole = lasting(path)?;
    let Settings {
        metric,
        mut training,
        ..
    } = file.settings(seed)?;
    let game = Shared::new(Remote::start(&file.game, &file.levels, seed)?);
    training.horizon *= Settings::SLOTS.div_ceil(game.slots());
    let step = file.game.step_ms.unwrap_or(1.0);
    Ok(Arena {
        scenario: Scenario::Game {
            path: whole,
            levels: levels.to_vec(),
            seed,
        },
        title: path.display().to_string(),
        world: godot::VERSION,
        // A run may go on after the game or its file has been mended.
        sha256: String::new(),
        game: Some(game.clone()),
        slots: game.slots(),
        build: Box::new(move |_| Box::new(game.clone())),
        settings: training,
        errors: Errors {
            timing: metric.reference.timing * step,
            delay: metric.reference.delay * step,
            noise: metric.reference.noise,
            ..Errors::NONE
        },
    })
}
