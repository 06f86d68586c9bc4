//! What plays the episodes. Every device gives the same numbers.

use crate::cards::Card;
#[cfg(feature = "gpu")]
use crate::gpu::Gpu;
use crate::platformer::Crew;
use rayon::prelude::*;
use seta_core::{Population, RunError, Tally, Trial};

#[derive(Clone)]
pub enum Device {
    /// The threads of rayon's pool.
    Cpu,
    #[cfg(feature = "gpu")]
    Gpu(Gpu),
}

impl Device {
    /// The best GPU that this process may use. It never falls back to the CPU.
    pub fn gpu() -> Result<Self, RunError> {
        cfg_select! {
            feature = "gpu" => Gpu::open().map(Self::Gpu),
            _ => Err(Self::unbuilt()),
        }
    }

    /// All such GPUs; at least one.
    pub fn gpus() -> Result<Vec<Self>, RunError> {
        cfg_select! {
            feature = "gpu" => Ok(Gpu::open_all()?.into_iter().map(Self::Gpu).collect()),
            _ => Err(Self::unbuilt()),
        }
    }

    /// What to do about it, if there is none. It opens no device.
    pub fn why_no_gpu() -> Option<String> {
        cfg_select! {
            feature = "gpu" => Gpu::usable().err().map(|why| why.0),
            _ => Some(Self::unbuilt().0),
        }
    }

    /// Fails if no machine could give this build a GPU.
    pub fn check_gpu_support() -> Result<(), RunError> {
        cfg!(feature = "gpu")
            .then_some(())
            .ok_or_else(Self::unbuilt)
    }

    fn unbuilt() -> RunError {
        let message = "this build has no GPU support; install Seta with `--features gpu`, and on \
                       Linux a Vulkan loader (libvulkan1)";
        RunError(message.into())
    }

    /// Those of the machine, usable or not.
    pub fn cards() -> Vec<Card> {
        cfg_select! {
            feature = "gpu" => Gpu::cards(),
            _ => Vec::new(),
        }
    }

    pub fn card(&self) -> Option<&Card> {
        match self {
            Self::Cpu => None,
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => Some(gpu.card()),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Cpu => "cpu".to_owned(),
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => format!("gpu: {}", gpu.name()),
        }
    }

    /// Plays a block for each job. The outer error is the device's, the inner ones are the jobs'.
    pub fn play(&self, jobs: &[(&Crew, Trial)]) -> Result<Vec<Result<Tally, RunError>>, RunError> {
        match self {
            Self::Cpu => {
                let jobs = jobs.par_iter().with_max_len(1);
                Ok(jobs.map(|(crew, trial)| crew.block(*trial)).collect())
            }
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => gpu.play(jobs),
        }
    }

    /// Runs `work` on batches of scenarios. A GPU needs many at once to be full; the CPU takes
    /// them singly, which keeps few in memory.
    pub fn batches<T: Sync, R: Send>(
        &self,
        scenarios: &[T],
        work: impl Fn(&[T]) -> Result<R, RunError> + Sync + Send,
    ) -> Result<Vec<R>, RunError> {
        match self {
            Self::Cpu => scenarios.par_chunks(1).with_max_len(1).map(work).collect(),
            #[cfg(feature = "gpu")]
            Self::Gpu(_) => scenarios.chunks(Gpu::SCENARIOS).map(work).collect(),
        }
    }
}
