//! All that is tried against one patrol.

use super::settings::BATCHES_A_GENERATION;
use super::{Progress, Settings, Trained, Training};
use crate::Device;
use seta_agents::patrol::{Approaches, Atlas, Intruders, Runner, Script, Search, Survey, survey};
use seta_core::{RunError, Stream};
use seta_envs::patrol::World;
use std::sync::Arc;

pub(super) struct Probe {
    pub runner: Runner,
    /// Exact search has proved that nobody gets through.
    pub closed: bool,
    /// Those that are worth trying against every patrol.
    pub scripts: Vec<Script>,
    /// Those that failed, but got furthest.
    pub attempts: Vec<Script>,
}

impl Probe {
    /// `known` are scripts to start from.
    pub fn new(
        world: Arc<World>,
        approaches: &Approaches,
        known: &[Script],
        settings: &Settings,
        stream: Stream,
        device: &Device,
        progress: Progress,
    ) -> Result<Self, RunError> {
        let (closed, mut scripts) = match survey(&world, approaches) {
            Survey::Closed => (true, Vec::new()),
            Survey::Routes(routes) => (false, if settings.seeded { routes } else { Vec::new() }),
        };
        // Against a closed patrol, the search serves only the probability of interruption.
        let batches = match (closed, world.site.response) {
            (false, _) => settings.batches,
            (true, Some(_)) => settings.batches / 4,
            (true, None) => 0,
        };
        (batches..settings.batches).for_each(|_| progress());

        let runner = Runner::new(world.clone(), device)?;
        let atlas = Atlas::new(&world);
        let search = Search::new(approaches, &atlas, &runner, stream.purpose("search"))?;
        let findings = search.run(&[&scripts, known].concat(), batches, progress)?;
        scripts.extend(findings.successes);
        Ok(Self {
            runner,
            closed,
            scripts,
            attempts: findings.attempts,
        })
    }

    /// Trains intruders to react, if the settings ask for it and it can make a difference.
    pub fn train(
        &self,
        fixed: &Intruders,
        settings: &Settings,
        stream: Stream,
        progress: Progress,
    ) -> Result<Option<Trained>, RunError> {
        let training = Training::new(settings.generations(&self.runner.world.site));
        let progress = || (0..BATCHES_A_GENERATION).for_each(|_| progress());
        if self.closed || self.runner.world.lookers() == 0 || training.generations == 0 {
            (0..training.generations).for_each(|_| progress());
            return Ok(None);
        }
        let stream = stream.purpose("training");
        training
            .run(fixed, &self.attempts, stream, &progress)
            .map(Some)
    }
}
