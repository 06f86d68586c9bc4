//! Plays many episodes in one world, on a device.

use super::episode::Episode;
use super::kernel::episode_key;
use super::{Outcome, Script};
use crate::Device;
use crate::perturb::Dose;
use rayon::prelude::*;
use seta_core::{Errors, RunError, Stream, Trace};
use seta_envs::patrol::World;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Some episodes of one script. With one stream, all scripts meet the same luck.
#[derive(Clone, Copy, Debug)]
pub struct Sortie<'a> {
    pub script: &'a Script,
    pub dose: Dose,
    pub stream: Stream,
    pub episodes: usize,
}

impl Sortie<'_> {
    pub fn key(&self, episode: usize) -> u32 {
        episode_key(self.stream.word(), episode as i32)
    }

    pub(super) fn play(&self, world: &World) -> Vec<Outcome> {
        let mut episode = Episode::new(world, self.script, self.dose);
        (0..self.episodes)
            .map(|number| episode.play(self.key(number)))
            .collect()
    }
}

pub struct Runner {
    pub world: Arc<World>,
    #[cfg(feature = "gpu")]
    gpu: Option<super::gpu::Loaded>,
    steps: AtomicU64,
}

impl Runner {
    pub fn new(world: Arc<World>, device: &Device) -> Result<Self, RunError> {
        #[cfg(not(feature = "gpu"))]
        let Device::Cpu = device;
        Ok(Self {
            #[cfg(feature = "gpu")]
            gpu: match device {
                Device::Cpu => None,
                Device::Gpu(gpu) => Some(super::gpu::Loaded::new(gpu, &world)?),
            },
            world,
            steps: AtomicU64::new(0),
        })
    }

    /// The outcomes of each sortie.
    pub fn play(&self, sorties: &[Sortie]) -> Result<Vec<Vec<Outcome>>, RunError> {
        let outcomes = self.outcomes(sorties)?;
        self.count(outcomes.iter().flatten());
        Ok(outcomes)
    }

    pub(super) fn count<'a>(&self, outcomes: impl Iterator<Item = &'a Outcome>) {
        let steps = outcomes.map(|outcome| u64::from(outcome.steps));
        self.steps.fetch_add(steps.sum(), Ordering::Relaxed);
    }

    /// One episode, on the CPU. `key` is that of an episode of some sortie.
    pub fn record(&self, script: &Script, dose: Dose, key: u32) -> Trace {
        Episode::new(&self.world, script, dose).record(key)
    }

    /// One episode without errors, on the CPU.
    pub fn replay(&self, script: &Script, key: u32) -> Outcome {
        Episode::new(&self.world, script, Dose::default()).play(key)
    }

    /// How many steps it has played, single episodes aside.
    pub fn steps(&self) -> u64 {
        self.steps.load(Ordering::Relaxed)
    }

    /// An intruder can pause and drift. Delay of reaction touches only one that has a reflex.
    pub fn dose(&self, errors: Errors) -> Result<Dose, RunError> {
        if errors.timing != 0.0 {
            return Err(RunError(
                "an intruder's errors are delays and noise only".into(),
            ));
        }
        Dose::new(errors, Some(1000.0 * self.world.site.tick()))
    }

    fn outcomes(&self, sorties: &[Sortie]) -> Result<Vec<Vec<Outcome>>, RunError> {
        #[cfg(feature = "gpu")]
        if let Some(gpu) = &self.gpu {
            return gpu.play(&self.world, sorties);
        }
        Ok(sorties
            .par_iter()
            .map(|sortie| sortie.play(&self.world))
            .collect())
    }
}

/// The share of outcomes that are successes.
pub fn share(outcomes: &[Outcome]) -> f64 {
    outcomes
        .iter()
        .filter(|outcome| outcome.succeeded())
        .count() as f64
        / outcomes.len().max(1) as f64
}
