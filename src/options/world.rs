//! Which levels to read, and how.

use crate::{Result, output};
use clap::Args;
use seta_envs::platformer::{Choices, Project, Reader, Stage};
use seta_experiments::rank::Files;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Levels {
    /// Text levels, Tiled maps, LDtk projects or folders of them, in the order of play [default:
    /// those of ./seta.toml]
    #[arg(id = "paths", value_name = "PATH")]
    pub given: Vec<PathBuf>,

    #[command(flatten)]
    pub world: World,
}

#[derive(Args)]
pub struct Level {
    /// A text level, a Tiled map, or one level of an LDtk project as `world.ldtk#Name`
    #[arg(value_name = "LEVEL")]
    pub path: PathBuf,

    #[command(flatten)]
    world: World,
}

#[derive(Args)]
#[command(next_help_heading = "Reading levels")]
pub struct World {
    /// What the characters of a text level mean: `default`, `full`, `iv4xr`, a TOML file, or a JSON
    /// legend of the VGLC
    #[arg(long, value_name = "NAME|FILE")]
    legend: Option<PathBuf>,

    /// How things move: `default` (also called `mario`), `plain`, `agile`, `iv4xr`, or a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    physics: Option<PathBuf>,

    /// The seta.toml to use [default: the nearest in each level's folder or above]
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
}

impl World {
    pub fn choices(&self) -> Choices {
        Choices {
            physics: self.physics.clone(),
            legend: self.legend.clone(),
            project: self.project.clone(),
            ..Choices::default()
        }
    }

    pub fn reader(&self) -> Result<Reader> {
        Ok(Reader::new(self.choices())?)
    }

    /// The chosen seta.toml, or else that of the current folder.
    pub fn project(&self) -> Result<Option<Project>> {
        let here = Some(Path::new(Project::FILE)).filter(|file| file.is_file());
        let file = self.project.as_deref().or(here);
        Ok(file.map(Project::read).transpose()?)
    }
}

impl Level {
    pub fn read(&self) -> Result<Stage> {
        Ok(self.world.reader()?.one(&self.path)?)
    }
}

impl Levels {
    /// Those that are given, or else the project's.
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        if !self.given.is_empty() {
            return Ok(self.given.clone());
        }
        let listed = self.world.project()?.map(|project| project.levels);
        let advice =
            "name a level or a folder; `seta init PATH` writes a seta.toml that names them for you";
        Ok(listed.filter(|paths| !paths.is_empty()).ok_or(advice)?)
    }

    pub fn open(&self) -> Result<(Files, Reader)> {
        let reader = self.world.reader()?;
        Ok((Self::find(&self.paths()?, &reader)?, reader))
    }

    /// The levels at any paths. It tells what it passes over.
    pub fn find(paths: &[PathBuf], reader: &Reader) -> Result<Files> {
        let files = Files::find(paths, reader)?;
        for path in &files.skipped {
            output::tell(
                "skipped",
                &format!("{} is prose, not a level", path.display()),
            );
        }
        Ok(files)
    }
}
