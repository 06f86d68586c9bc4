//! Flags that several commands share.

use crate::{Result, output};
use clap::{Args, ValueEnum};
use seta_envs::platformer::{Choices, Project, Reader};
use seta_experiments::Device;
use seta_experiments::experience::Modules;
use seta_experiments::rank::{Files, Ranking, Settings, Who, rank};
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// The same seed gives the same numbers, on any device and with any count of threads
    #[arg(long, global = true, default_value_t = 0)]
    pub seed: u64,

    /// Threads to use; 0 is one for each core, or for each that Slurm gave the job
    #[arg(long, global = true, default_value_t = 0)]
    pub threads: u16,

    /// What plays the episodes
    #[arg(long, global = true, value_enum, default_value_t = DeviceName::Cpu)]
    device: DeviceName,

    /// The folder in which the run makes a new, numbered folder [default: results]
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Print one JSON document instead of a table
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum DeviceName {
    Cpu,
    Gpu,
}

impl Common {
    pub fn device(&self) -> Result<Device> {
        match self.device {
            DeviceName::Cpu => Ok(Device::Cpu),
            DeviceName::Gpu => Device::gpu().map_err(Into::into),
        }
    }

    /// With `gpu`, every one that this process may use.
    pub fn devices(&self) -> Result<Vec<Device>> {
        match self.device {
            DeviceName::Cpu => Ok(vec![Device::Cpu]),
            DeviceName::Gpu => Device::gpus().map_err(Into::into),
        }
    }

    /// The device's name, for a job that will open it on another machine.
    pub fn device_for_later(&self) -> Result<&'static str> {
        match self.device {
            DeviceName::Cpu => Ok("cpu"),
            DeviceName::Gpu => Device::check_gpu_support()
                .map(|()| "gpu")
                .map_err(Into::into),
        }
    }

    /// 0 stands for one on each core. Not every cluster confines a job to the cores that it gave it.
    pub fn threads(&self) -> usize {
        let given = |name: &str| std::env::var(name).ok()?.parse().ok();
        let given = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"]
            .into_iter()
            .find_map(given);
        match self.threads {
            0 => given.unwrap_or(0),
            threads => threads.into(),
        }
    }

    pub fn out(&self) -> &Path {
        self.out.as_deref().unwrap_or(Path::new("results"))
    }

    pub fn cache(&self) -> PathBuf {
        self.out().join(".cache")
    }
}

#[derive(Args)]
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
        Reader::new(self.choices()).map_err(Into::into)
    }

    /// The chosen seta.toml, or else that of the current folder.
    pub fn project(&self) -> Result<Option<Project>> {
        let here = Some(Path::new(Project::FILE)).filter(|file| file.is_file());
        self.project
            .as_deref()
            .or(here)
            .map(Project::read)
            .transpose()
            .map_err(Into::into)
    }

    /// Those that are given, or else the project's.
    pub fn paths(&self, given: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let paths = match given {
            [] => self
                .project()?
                .map(|project| project.levels)
                .unwrap_or_default(),
            given => given.to_vec(),
        };
        if paths.is_empty() {
            return Err("name a level or a folder; `seta init PATH` writes a seta.toml that names them for you".into());
        }
        Ok(paths)
    }

    pub fn files(&self, given: &[PathBuf], reader: &Reader) -> Result<Files> {
        let files = Files::find(&self.paths(given)?, reader)?;
        for path in &files.skipped {
            output::tell(
                "skipped",
                &format!("{} is prose, not a level", path.display()),
            );
        }
        Ok(files)
    }
}

/// How levels are measured.
#[derive(Args)]
pub struct Sampling {
    /// Who plays: `general`, a network for any level; `planner`, which plans each move; `ppo`, a
    /// network trained on each level; `replay`, which plays one solution open-loop; or weights
    /// from `seta train`
    #[arg(long, value_name = "NAME|FILE", default_value_t)]
    pub player: Who,

    /// Stop sampling a level when its interval is within this share of its difficulty [default: 0.05]
    #[arg(long, value_name = "SHARE")]
    precision: Option<f64>,

    /// Play at most this many episodes for a level's difficulty, whatever they cost [default: up
    /// to 16384, within a budget of steps]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    episodes: Option<u32>,

    /// Also measure emotions and cognitive load, by a TOML file or by the `default`
    #[arg(long, value_name = "NAME|FILE")]
    experience: Option<PathBuf>,

    /// Keep each level's result in the results folder, and reuse it while nothing has changed
    #[arg(long)]
    cache: bool,
}

impl Sampling {
    pub fn modules(&self) -> Result<Option<Modules>> {
        self.experience
            .as_deref()
            .map(Modules::read)
            .transpose()
            .map_err(Into::into)
    }

    pub fn settings(&self, common: &Common) -> Result<Settings> {
        let mut settings = Settings {
            seed: common.seed,
            player: self.player.clone(),
            cache: self.cache.then(|| common.cache()),
            ..Settings::default()
        };
        settings
            .sample(self.precision, self.episodes)
            .map_err(|error| format!("--{error}"))?;
        if let Some(modules) = self.modules()? {
            settings.feel(&modules)?;
        }
        Ok(settings)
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
    ranking.map_err(Into::into)
}
