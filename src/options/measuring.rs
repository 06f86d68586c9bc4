//! How levels are measured.

use super::{Common, Experience};
use crate::{Result, output};
use clap::{Args, value_parser};
use seta_envs::platformer::Reader;
use seta_experiments::rank::{Files, Ranking, Settings, Who, rank};
use std::path::PathBuf;

#[derive(Args)]
#[command(next_help_heading = "Measuring levels")]
pub struct Playing {
    /// Who plays: `planner`, which plans each move; `general`, a network for any level; `ppo`, a
    /// network trained on each level; `replay`, which plays one solution open-loop; or weights
    /// from `seta train`
    #[arg(long, value_name = "NAME|FILE", default_value_t)]
    player: Who,

    #[command(flatten)]
    pub experience: Experience,

    /// Stop sampling a level when its interval is within this share of its difficulty [default: 0.05]
    #[arg(long, value_name = "SHARE")]
    precision: Option<f64>,
}

#[derive(Args)]
pub struct Sampling {
    #[command(flatten)]
    playing: Playing,

    /// Play at most this many episodes for a level's difficulty, whatever they cost [default: up
    /// to 16384, within a budget of steps]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    episodes: Option<u32>,

    #[command(flatten)]
    cache: Cache,
}

#[derive(Args)]
pub struct Cache {
    /// Keep each level's result in the results folder, and reuse it while nothing has changed
    #[arg(long)]
    cache: bool,
}

#[derive(Args)]
pub struct Calibration {
    /// A file from `seta calibrate`, which adds the clear rate of your own players as
    /// clear_rate.people
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
}

impl Playing {
    pub fn settings(&self, common: &Common) -> Result<Settings> {
        let mut settings = Settings {
            seed: common.seed,
            player: self.player.clone(),
            ..Settings::default()
        };
        let sampled = settings.sample(self.precision, None);
        sampled.map_err(|why| format!("--{why}"))?;
        if let Some(modules) = self.experience.modules()? {
            settings.feel(&modules)?;
        }
        Ok(settings)
    }
}

impl Sampling {
    pub fn settings(&self, common: &Common) -> Result<Settings> {
        let mut settings = self.playing.settings(common)?;
        settings.sample(None, self.episodes)?;
        settings.cache = self.cache.folder(common);
        Ok(settings)
    }
}

impl Cache {
    pub fn folder(&self, common: &Common) -> Option<PathBuf> {
        self.cache.then(|| common.cache())
    }
}

impl Calibration {
    pub fn add_to(&self, settings: &mut Settings) -> Result<()> {
        let mut paths = self.calibration.iter();
        Ok(paths.try_for_each(|path| settings.calibrate(path))?)
    }
}

/// Ranks the files under a progress bar.
pub fn measure(
    files: &Files,
    reader: &Reader,
    settings: &Settings,
    common: &Common,
) -> Result<Ranking> {
    let device = common.device()?;
    // Better to learn now than after the work that the result cannot be saved.
    output::check_writable(common.out())?;
    let bar = output::progress_bar(files.levels.len(), "{pos}/{len} files")?;
    let ranking = rank(files, reader, settings, &device, || bar.inc(1));
    bar.finish_and_clear();
    for project in reader.setups().iter().map(|setup| &setup.project) {
        for key in project.idle_keys(&files.levels) {
            output::tell(
                "note",
                &format!(
                    "{}: [level.{key:?}] names no file, so it does nothing",
                    project.file.display()
                ),
            );
        }
    }
    Ok(ranking?)
}
