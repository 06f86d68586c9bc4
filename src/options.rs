//! Flags that several commands share.

use clap::{Args, ValueEnum};
use miette::{IntoDiagnostic, Result};
use seta_envs::InputError;
use seta_envs::platformer::{self, Legend, Physics};
use seta_experiments::Device;
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// The same seed gives the same numbers, on any device and with any count of threads
    #[arg(long, global = true, default_value_t = 0)]
    pub seed: u64,

    /// Threads to use; 0 is one for each core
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
            DeviceName::Gpu => Device::gpu().into_diagnostic(),
        }
    }

    pub fn out(&self) -> &Path {
        self.out.as_deref().unwrap_or(Path::new("results"))
    }
}

#[derive(Args)]
pub struct World {
    /// What the characters of a level mean: `default` (also called `mario`), or a TOML file
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    pub legend: PathBuf,

    /// How things move: `default` (also called `mario`), or a TOML file with what differs from it
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    pub physics: PathBuf,
}

impl World {
    pub fn is_default(&self) -> bool {
        [&self.physics, &self.legend]
            .iter()
            .all(|name| name.as_os_str() == "default")
    }

    pub fn load(&self) -> Result<(Physics, Legend), InputError> {
        platformer::load(&self.physics, &self.legend)
    }
}
