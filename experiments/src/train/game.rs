//! Training in a game that runs in its own engine.

use super::scenario::lasting;
use super::{Arena, Scenario, Worlds, failed};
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
        slots: game.slots(),
        source: Box::new(game),
        settings: training,
        errors: Errors {
            timing: metric.reference.timing * step,
            delay: metric.reference.delay * step,
            noise: metric.reference.noise,
            ..Errors::NONE
        },
    })
}

impl Worlds for Shared {
    fn make(&self, _: usize) -> Box<dyn VectorEnv> {
        Box::new(self.clone())
    }

    fn are_simulated(&self) -> bool {
        false
    }

    fn post_mortem(&self) -> Option<serde_json::Value> {
        self.remote().post_mortem()
    }
}
