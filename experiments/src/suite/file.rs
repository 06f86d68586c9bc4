//! A suite as users write it.

use crate::experience::BehaviourKind;
use crate::patrol::IntruderKind;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use seta_core::Condition;
use seta_envs::{InputError, from_toml, read_text};
use std::path::{Path, PathBuf};

/// Tests of design goals. Paths count from this file's folder.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    #[serde(rename = "test")]
    pub tests: Vec<Test>,
    #[serde(skip)]
    pub file: PathBuf,
}

/// One behaviour, with goals, over scenarios of one world.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Test {
    /// Default: its goals.
    name: Option<String>,
    /// Levels and folders in the order of play, site files, dungeons, stories, recorded traces, or
    /// stored results. Default: the levels of the seta.toml beside the suite.
    #[serde(default)]
    pub scenarios: Vec<PathBuf>,
    /// Such as `solved`, `clear_rate.novice >= 90%` or `drop(difficulty) <= 20%`.
    #[schemars(with = "Vec<String>")]
    #[serde(deserialize_with = "goals")]
    pub goals: Vec<Condition>,
    /// Readings to measure and report, beside those that the goals name.
    #[serde(default)]
    pub metrics: Vec<String>,
    /// For levels: `planner`, `general`, `ppo`, `replay`, or a file of weights.
    pub player: Option<String>,
    pub physics: Option<PathBuf>,
    pub legend: Option<PathBuf>,
    /// A file from `seta calibrate`, which gives `clear_rate.people`.
    pub calibration: Option<PathBuf>,
    /// Characters, attention and models: a file, `dungeon` or `platformer`. Default: the world's.
    pub experience: Option<PathBuf>,
    /// Who plays dungeons. Default: as the experience says.
    pub behaviour: Option<BehaviourKind>,
    /// The share of a difficulty that its interval may reach.
    pub precision: Option<f64>,
    /// The most episodes for a difficulty.
    pub episodes: Option<u32>,
    /// For sites: the patrols to judge. Default: all.
    #[serde(default)]
    pub patrols: Vec<String>,
    pub intruders: Option<IntruderKind>,
    /// Batches of 256 intruders to breed against each patrol.
    pub batches: Option<u16>,
}

/// Read one by one, so that a fault has the place of its own goal.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Written(Condition);

fn goals<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Condition>, D::Error> {
    let written = Vec::<Written>::deserialize(from)?;
    Ok(written.into_iter().map(|goal| goal.0).collect())
}

impl TryFrom<String> for Written {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

impl Suite {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let file = path.display().to_string();
        let suite: Self = from_toml(&file, &read_text(path)?.1)?;
        if suite.tests.is_empty() || suite.tests.iter().any(|test| test.goals.is_empty()) {
            return Err(InputError::new(
                &file,
                "a suite needs a [[test]], and each test a goal",
            ));
        }
        Ok(Self {
            file: path.to_owned(),
            ..suite
        })
    }
}

impl Test {
    pub fn name(&self) -> String {
        let goals = || {
            self.goals
                .iter()
                .map(|goal| goal.text.as_str())
                .collect::<Vec<_>>()
                .join(", ")
        };
        self.name.clone().unwrap_or_else(goals)
    }

    pub(super) fn readings(&self) -> impl Iterator<Item = &str> {
        let named = self.goals.iter().filter_map(Condition::reading);
        named.chain(self.metrics.iter().map(String::as_str))
    }
}
