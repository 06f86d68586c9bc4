//! The file that describes a game and its levels.

use crate::robustness::Settings;
use crate::train::tuned;
use schemars::JsonSchema;
use serde::Deserialize;
use seta_core::{Errors, RunError};
use seta_envs::remote::godot::{Game, Level, Success};
use seta_envs::{InputError, ending, from_toml, read_text, sha256};
use seta_learning::ppo;
use std::path::Path;
use toml::Table;

/// A game in its own engine, for `seta game` and `seta train`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameFile {
    pub game: Game,
    /// Without any, the game is one level.
    #[serde(default, rename = "level")]
    pub levels: Vec<Level>,
    /// Those of the regular player. By default: a delay of one step, noise of 0.1 and observation
    /// noise of 0.5.
    errors: Option<Amounts>,
    /// PPO's settings, where they differ from the usual ones. `horizon` is for 16 agents.
    #[serde(default)]
    #[schemars(with = "ppo::Settings")]
    training: Table,
    #[serde(skip)]
    pub sha256: String,
}

/// Times are in milliseconds if the game has a `step_ms`, and else in steps. The rest is 0.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Amounts {
    /// The deviation of the moment at which a change of action takes effect.
    timing: f64,
    /// The age of what the player sees.
    delay: f64,
    /// The share of discrete actions that slip, or the error of continuous ones.
    noise: f64,
    /// The error of each observed number, in multiples of its change in a step.
    observation: f64,
}

impl GameFile {
    /// Tells it from a site, which is TOML too.
    pub fn seems_to_be_at(path: &Path) -> bool {
        let has_game = |(_, text): (_, String)| match text.parse::<Table>() {
            Ok(table) => table.contains_key("game"),
            Err(_) => text.lines().any(|line| line.trim() == "[game]"),
        };
        ending(path) == "toml" && read_text(path).is_ok_and(has_game)
    }

    pub fn read(path: &Path) -> Result<Self, InputError> {
        let (name, (bytes, text)) = (path.display().to_string(), read_text(path)?);
        let mut file: Self = from_toml(&name, &text)?;
        file.sha256 = sha256(bytes);
        file.game.folder = path.parent().unwrap_or(path).to_owned();
        if file.levels.is_empty() {
            let name = path.file_stem().unwrap_or_default().display().to_string();
            file.levels.push(Level {
                name,
                arguments: Vec::new(),
            });
        }
        file.check().map_err(|why| InputError::new(&name, why))?;
        Ok(file)
    }

    fn check(&self) -> Result<(), String> {
        self.game.check()?;
        for (index, Level { name, .. }) in self.levels.iter().enumerate() {
            if self.levels[..index].iter().any(|other| other.name == *name) {
                return Err(format!("two levels are named {name:?}"));
            }
        }
        let settings = self.settings(0).and_then(|settings| settings.check());
        settings.map_err(|why| why.0)
    }

    /// Keeps the levels with these names, or all if there are no names.
    pub fn choose(&mut self, names: &[String]) -> Result<(), RunError> {
        let known: Vec<_> = self.levels.iter().map(|level| &*level.name).collect();
        if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
            let known = known.join(", ");
            return Err(RunError(format!(
                "there is no level {name:?}; choose among {known}"
            )));
        }
        (self.levels).retain(|level| names.is_empty() || names.contains(&level.name));
        Ok(())
    }

    /// Their times are in steps.
    pub fn settings(&self, seed: u64) -> Result<Settings, RunError> {
        let mut settings = Settings {
            seed,
            ..Settings::default()
        };
        settings.training.survival = matches!(self.game.success, Success::Steps(_));
        settings.training = tuned(&settings.training, None, &self.training)?;
        if let Some(amounts) = self.errors {
            let step = self.game.step_ms.unwrap_or(1.0);
            settings.metric.reference = Errors {
                timing: amounts.timing / step,
                delay: amounts.delay / step,
                pause: 0.0,
                noise: amounts.noise,
                observation: amounts.observation,
            };
        }
        Ok(settings)
    }
}
