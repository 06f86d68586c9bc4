//! The flags of every command.

use crate::Result;
use clap::{Args, ValueEnum};
use seta_experiments::Device;
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// The same seed gives the same numbers, with any count of threads
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// Threads to use; 0 is one for each core, or for each that Slurm gave the job
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=4096))]
    pub threads: u16,

    /// What plays levels and patrols, and trains networks
    #[arg(long, global = true, value_name = "NAME", value_enum, default_value_t = DeviceName::Cpu)]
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
            DeviceName::Gpu => Ok(Device::gpu()?),
        }
    }

    /// With `gpu`, every one that this process may use.
    pub fn devices(&self) -> Result<Vec<Device>> {
        match self.device {
            DeviceName::Cpu => Ok(vec![Device::Cpu]),
            DeviceName::Gpu => Ok(Device::gpus()?),
        }
    }

    /// The device's name, for a job that will open it on another machine.
    pub fn device_for_later(&self) -> Result<&'static str> {
        match self.device {
            DeviceName::Cpu => Ok("cpu"),
            DeviceName::Gpu => Ok(Device::check_gpu_support().map(|()| "gpu")?),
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
