//! What plays the episodes. Every device gives the same numbers.

#[cfg(feature = "gpu")]
use crate::gpu::Gpu;
use crate::platformer::Crew;
use rayon::prelude::*;
use seta_core::{Population, RunError, Tally, Trial};

pub enum Device {
    /// The threads of rayon's pool.
    Cpu,
    #[cfg(feature = "gpu")]
    Gpu(Gpu),
}

impl Device {
    /// The machine's GPU. It never falls back to the CPU.
    pub fn gpu() -> Result<Self, RunError> {
        #[cfg(feature = "gpu")]
        return Gpu::open().map(Self::Gpu);
        #[cfg(not(feature = "gpu"))]
        Err(RunError(
            "this build has no GPU support; build it with `--features gpu`".into(),
        ))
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
