//! An experience as users write it.

use super::{Analysis, Scenario};
use crate::{pad, personas, sickness};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use seta_agents::persona::Persona;
use seta_core::{Condition, Errors};
use seta_envs::{InputError, from_toml, read_text};
use seta_indicators::experience::{Experience, load, occ, secondary};
use std::path::{Path, PathBuf};
use toml::Table;

const USUAL_PLAYS: u16 = 32;
const MOST_PLAYS: u16 = 2000;

/// Which modules read the traces, and how. Paths count from this file's folder.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ExperienceFile {
    /// How many plays to simulate. Default 32.
    plays: Option<u16>,
    /// Default: the ready character of the world, and for recorded traces none.
    emotion: Option<occ::Character>,
    /// Default: the ready events of the world.
    load: Option<load::Load>,
    secondary: secondary::Task,
    /// Models from `seta pad`.
    pad: Vec<PathBuf>,
    /// Who plays dungeons. Default: `personas`.
    behaviour: BehaviourKind,
    /// A file from `seta personas`. Default: the ready ones.
    personas: Option<PathBuf>,
    /// For videos: a model from `seta sickness train`.
    sickness: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BehaviourKind {
    /// Agents that play as groups of people do.
    #[default]
    Personas,
    /// Diverse tests that together take every way between rooms, buttons and doors.
    Coverage,
}

/// Where traces come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum World {
    Platformer,
    Dungeon,
    Recorded,
}

/// An experience file with all that it names, or the lack of one.
#[derive(Clone, Debug, Default)]
pub struct Modules {
    name: String,
    own: Table,
    folder: PathBuf,
    behaviour: Option<BehaviourKind>,
}

impl World {
    fn preset(self) -> &'static str {
        match self {
            Self::Platformer => include_str!("data/platformer.toml"),
            Self::Dungeon => include_str!("data/dungeon.toml"),
            Self::Recorded => "",
        }
    }
}

impl Modules {
    /// A file, or `default`, `dungeon` or `platformer`.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let name = path.display().to_string();
        let text = match name.to_lowercase().as_str() {
            "default" => String::new(),
            "dungeon" => World::Dungeon.preset().to_owned(),
            "platformer" => World::Platformer.preset().to_owned(),
            _ => read_text(path)?.1,
        };
        // Read as it is first, since only then does a fault have a place.
        from_toml::<ExperienceFile>(&name, &text)?;
        Ok(Self {
            own: from_toml(&name, &text)?,
            folder: path.parent().unwrap_or(path).to_owned(),
            name,
            behaviour: None,
        })
    }

    /// With this behaviour, if one is given, rather than the file's.
    pub fn played_by(self, behaviour: Option<BehaviourKind>) -> Self {
        Self { behaviour, ..self }
    }

    /// The modules for a world, which also judge the formulas of these goals.
    pub fn analysis<'a>(
        &self,
        world: World,
        goals: impl IntoIterator<Item = &'a Condition>,
        seed: u64,
    ) -> Result<Analysis, InputError> {
        let claims = goals.into_iter().filter_map(Condition::claim).cloned();
        Ok(self.ready(world, |_| Ok(()))?.with(claims, seed))
    }

    /// Each scenario with the modules for its world.
    pub fn pair(
        &self,
        scenarios: Vec<Scenario>,
        goals: &[Condition],
        seed: u64,
    ) -> Result<Vec<(Scenario, Analysis)>, InputError> {
        let pair = |scenario: Scenario| {
            let analysis = self.analysis(scenario.world(), goals, seed)?;
            Ok((scenario, analysis))
        };
        scenarios.into_iter().map(pair).collect()
    }

    /// The modules for a world, as yet without claims or a seed. `change` may edit their settings.
    pub fn ready(
        &self,
        world: World,
        change: impl FnOnce(&mut toml::Value) -> Result<(), String>,
    ) -> Result<Analysis, InputError> {
        let fault = |why: String| {
            InputError::new(
                if self.name.is_empty() {
                    "the experience"
                } else {
                    &self.name
                },
                why,
            )
        };
        let mut table: Table = from_toml("the ready experience", world.preset())?;
        table.extend(self.own.clone());
        let mut table = toml::Value::Table(table);
        change(&mut table).map_err(fault)?;
        let file =
            ExperienceFile::deserialize(table).map_err(|why| fault(why.message().to_owned()))?;
        let plays = file.plays.unwrap_or(USUAL_PLAYS);
        if !(1..=MOST_PLAYS).contains(&plays) {
            return Err(fault(format!("`plays` must be from 1 to {MOST_PLAYS}")));
        }
        let experience = Experience {
            plays: plays.into(),
            character: file.emotion,
            models: file
                .pad
                .iter()
                .map(|path| pad::read(&self.folder.join(path)))
                .collect::<Result<_, _>>()?,
            load: file.load.unwrap_or_default(),
            secondary: file.secondary,
            claims: Vec::new(),
        };
        experience
            .character
            .iter()
            .try_for_each(occ::Character::check)
            .map_err(fault)?;
        experience
            .load
            .check()
            .and(experience.secondary.check())
            .map_err(fault)?;
        let own = file
            .personas
            .map(|path| personas::read(&self.folder.join(path)));
        let sickness = file
            .sickness
            .map(|path| sickness::read(&self.folder.join(path)));
        Ok(Analysis {
            experience,
            behaviour: self.behaviour.unwrap_or(file.behaviour),
            personas: own.transpose()?.unwrap_or_else(Persona::usual),
            sickness: sickness.transpose()?,
            errors: Errors::NONE,
            seed: 0,
        })
    }
}
