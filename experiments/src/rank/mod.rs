//! Ranking platformer levels: solve each, measure it, order them.

mod entrant;
mod files;
pub mod learner;
mod order;
mod who;

pub use files::Files;
pub use order::order;
pub use who::Who;

use crate::Device;
use entrant::Entrant;
use rayon::prelude::*;
use serde_json::json;
use seta_core::{Record, RunError, Skill, Study, Subject};
use seta_envs::platformer::{self, Legend, Physics};
use seta_indicators::Difficulty;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u64,
    pub physics: Arc<Physics>,
    /// Made for that physics.
    pub legend: Legend,
    pub player: Who,
    pub metric: Difficulty,
    /// The name of the scalar reading to rank by.
    pub by: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            physics: Arc::default(),
            legend: Legend::default(),
            player: Who::default(),
            metric: Difficulty::default(),
            by: "difficulty".to_owned(),
        }
    }
}

/// Ranks the levels, calling `progress` as each is done. A bad level is `invalid` in the result
/// and stops no other; only a fault of the device is an error.
pub fn rank(
    files: &Files,
    settings: &Settings,
    device: &Device,
    progress: impl Fn() + Sync,
) -> Result<Study, RunError> {
    let batches = device.batches(&files.levels, |paths| {
        let done = measure(paths, settings, device)?;
        done.iter().for_each(|_| progress());
        Ok(done)
    })?;
    let (mut records, steps): (Vec<Record>, Vec<u64>) = batches.into_iter().flatten().unzip();
    for (record, name) in records.iter_mut().zip(files.names()) {
        record.name = name;
    }
    order(&mut records, &settings.by);

    let skills: BTreeMap<_, _> = Skill::ALL.map(|s| (s.name(), s.errors())).into();
    let described = json!({
        "player": settings.player.to_string(),
        "sampling": settings.metric,
        "skills": skills,
        "physics": *settings.physics,
        "legend": settings.legend,
    });
    let versions = [
        ("seta", env!("CARGO_PKG_VERSION")),
        ("world", platformer::VERSION),
    ];
    Ok(Study {
        subject: Subject::Levels,
        seed: settings.seed,
        settings: described.to_string(),
        versions: versions
            .map(|(name, version)| (name.into(), version.into()))
            .into(),
        device: device.name(),
        steps: steps.iter().sum(),
        ranked_by: settings.by.clone(),
        records,
    })
}

/// Measures some levels in rounds, each of which plays all that any of them asks for.
fn measure(
    paths: &[PathBuf],
    settings: &Settings,
    device: &Device,
) -> Result<Vec<(Record, u64)>, RunError> {
    let mut entrants: Vec<_> = paths
        .par_iter()
        .map(|p| Entrant::new(p, settings))
        .collect();
    loop {
        let mut jobs = Vec::new();
        let mut counts = Vec::new();
        for entrant in &mut entrants {
            let before = jobs.len();
            if let Some((crew, measurement)) = &mut entrant.playing {
                jobs.extend(measurement.ask().into_iter().map(|trial| (&*crew, trial)));
            }
            counts.push(jobs.len() - before);
        }
        if jobs.is_empty() {
            return Ok(entrants.into_par_iter().map(Entrant::finish).collect());
        }
        let mut outcomes = device.play(&jobs)?.into_iter();
        for (entrant, count) in entrants
            .iter_mut()
            .zip(counts)
            .filter(|(_, count)| *count > 0)
        {
            let own: Vec<_> = outcomes.by_ref().take(count).collect();
            match (
                own.into_iter().collect::<Result<Vec<_>, _>>(),
                &mut entrant.playing,
            ) {
                (Ok(tallies), Some((_, measurement))) => {
                    entrant.steps += tallies.iter().map(|tally| tally.steps).sum::<u64>();
                    measurement.tell(tallies);
                }
                (Err(error), _) => entrant.fail(&error),
                (Ok(_), None) => {}
            }
        }
    }
}
