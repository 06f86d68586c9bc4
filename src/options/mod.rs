//! Flags that several commands share, each defined once.

mod common;
mod measuring;
mod world;

pub use common::Common;
pub use measuring::{Cache, Calibration, Playing, Sampling, measure};
pub use world::{Level, Levels, World};

use crate::Result;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, value_parser};
use serde::de::DeserializeOwned;
use seta_core::{Condition, Rule};
use seta_experiments::experience::Modules;
use seta_indicators::Curves;
use std::path::PathBuf;

#[derive(Args)]
pub struct Goals {
    /// A goal as in `seta test`, such as "difficulty < 2" or "Valid(always health > 0)", with exit
    /// code 1 if it fails; it may be given several times
    #[arg(id = "goal", long, value_name = "GOAL", value_parser = goal)]
    pub all: Vec<Condition>,
}

fn goal(text: &str) -> Result<Condition> {
    let goal: Condition = text.parse()?;
    match goal.rule {
        Rule::Changes(..) => Err("it compares scenarios; put it in a suite for `seta test`".into()),
        _ => Ok(goal),
    }
}

#[derive(Args)]
pub struct Experience {
    /// Read emotions and cognitive load, by the settings `default`, `dungeon` or `platformer`, or
    /// by a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    experience: Option<PathBuf>,
}

impl Experience {
    pub fn modules(&self) -> Result<Option<Modules>> {
        Ok(self.experience.as_deref().map(Modules::read).transpose()?)
    }
}

#[derive(Args)]
pub struct GameLevels {
    /// Only this level of the game; it may be given several times [default: all]
    #[arg(id = "level", long, value_name = "NAME")]
    pub names: Vec<String>,
}

/// A value by the name that it has in a file.
pub fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

pub fn curves() -> impl TypedValueParser<Value = Curves> {
    one_of(&["off", "coarse", "fine"])
}

/// Steps of training, which JSON can count exactly.
pub fn steps() -> RangedU64ValueParser {
    value_parser!(u64).range(1..1 << 53)
}
