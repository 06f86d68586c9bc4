//! What a generator's text turns out to be.

use crate::experience::Scenario;
use seta_core::{Picture, RunError};
use seta_envs::dungeon::Dungeon;
use seta_envs::platformer::{Setup, Stage};
use std::sync::Arc;
use tempfile::TempDir;

#[derive(Clone)]
pub enum Made {
    Level(Stage),
    /// A dungeon or a story, in a file of that folder.
    Other(Scenario, Option<Picture>, Arc<TempDir>),
}

impl Made {
    /// Only a user's command may print anything but a level.
    pub(super) fn of(
        name: &str,
        text: &str,
        setup: &Setup,
        is_users: bool,
    ) -> Result<Self, RunError> {
        let failed = |why: &dyn std::fmt::Display| RunError(why.to_string());
        if is_users {
            let folder = tempfile::tempdir().map_err(|why| failed(&why))?;
            let is_twee = text.lines().any(|line| line.starts_with("::"));
            let file = folder
                .path()
                .join(if is_twee { "made.twee" } else { "made.txt" });
            std::fs::write(&file, text).map_err(|why| failed(&why))?;
            if let Some(scenario) = Scenario::of_file(&file) {
                let dungeon = (!is_twee).then(|| Dungeon::parse(name, text)).transpose();
                let picture = dungeon
                    .map_err(|why| failed(&why))?
                    .map(|own| own.picture());
                return Ok(Self::Other(scenario, picture, folder.into()));
            }
        }
        setup
            .parse(name, text)
            .map(Self::Level)
            .map_err(|why| failed(&why))
    }

    pub fn stage(&self) -> Option<&Stage> {
        match self {
            Self::Level(stage) => Some(stage),
            Self::Other(..) => None,
        }
    }

    /// A story has none.
    pub fn picture(&self) -> Option<Picture> {
        match self {
            Self::Level(stage) => Some(stage.picture()),
            Self::Other(_, picture, _) => picture.clone(),
        }
    }

    /// Of its file.
    pub fn ending(&self) -> &'static str {
        match self {
            Self::Other(Scenario::Story(_), ..) => "twee",
            _ => "txt",
        }
    }
}
