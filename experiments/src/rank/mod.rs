//! Ranking platformer levels: solve each, measure it, order them.

mod cache;
mod entrant;
mod files;
pub mod learner;
mod onlooker;
mod order;
mod readings;
mod who;

pub use entrant::{BY_HEART, DIES_IDLE, Entry};
pub(crate) use entrant::{Entrant, round};
pub use files::Files;
pub(crate) use files::name;
pub use onlooker::Onlooker;
pub use order::order;
pub use readings::READINGS;
pub(crate) use readings::no_reading;
pub use who::Who;

use crate::Device;
use crate::experience::{Modules, World};
use rayon::prelude::*;
use serde_json::json;
use seta_core::{Record, RunError, Skill, Study};
use seta_envs::InputError;
use seta_envs::platformer::{self, Reader};
use seta_indicators::Difficulty;
use seta_indicators::calibration::Calibration;
use seta_indicators::experience::Experience;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u64,
    pub player: Who,
    pub metric: Difficulty,
    /// The name of the scalar reading to rank by.
    pub by: String,
    /// A folder in which records are kept for later runs.
    pub cache: Option<PathBuf>,
    /// It adds the clear rate of a game's own players.
    pub calibration: Option<Calibration>,
    /// It adds the readings of emotion, load and claims, from some whole plays.
    pub experience: Option<Arc<Experience>>,
    pub onlooker: Option<Arc<Onlooker>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            player: Who::default(),
            metric: Difficulty::default(),
            by: "difficulty".to_owned(),
            cache: None,
            calibration: None,
            experience: None,
            onlooker: None,
        }
    }
}

impl Settings {
    /// Sets how long a difficulty is sampled. The budget of steps suits the usual precision, so a
    /// finer one lifts it, as a count of episodes does.
    pub fn sample(
        &mut self,
        precision: Option<f64>,
        episodes: Option<u32>,
    ) -> Result<(), RunError> {
        self.metric.precision = precision.unwrap_or(self.metric.precision);
        if !(0.0..=1.0).contains(&self.metric.precision) {
            return Err(RunError(format!(
                "precision is {}; it must be from 0 to 1",
                self.metric.precision
            )));
        }
        self.metric.episodes = episodes.map_or(self.metric.episodes, |count| count as usize);
        self.metric.thrifty &=
            episodes.is_none() && self.metric.precision >= Difficulty::default().precision;
        Ok(())
    }

    pub fn feel(&mut self, modules: &Modules) -> Result<(), InputError> {
        let analysis = modules.analysis(World::Platformer, [], self.seed)?;
        self.experience = Some(analysis.experience.into());
        Ok(())
    }

    /// Reads a file from `seta calibrate`, which holds only for the player that it was fitted to.
    pub fn calibrate(&mut self, path: &Path) -> Result<(), InputError> {
        let calibration = crate::calibrate::read(path)?;
        let (theirs, own) = (&calibration.player, self.player.to_string());
        if *theirs != own {
            let message = format!("the calibration is for the player {theirs}, not {own}");
            return Err(InputError::new(&path.display().to_string(), message));
        }
        self.metric.all_skills = true;
        self.calibration = Some(calibration);
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub struct Ranking {
    pub study: Study,
    /// The places of its records, in the order of play.
    places: Vec<usize>,
    /// How many came from the cache. Their steps are not counted.
    pub cached: usize,
}

/// A level's record and the steps that it took; none if it came from the cache.
pub type Measured = (Record, Option<u64>);

/// Ranks the levels, calling `progress` as each file is done. A bad level is `invalid` in the
/// result and stops no other; only a fault of the device is an error.
pub fn rank(
    files: &Files,
    reader: &Reader,
    settings: &Settings,
    device: &Device,
    progress: impl Fn() + Sync,
) -> Result<Ranking, RunError> {
    let batches = device.batches(&files.levels, |paths| {
        let entries = paths
            .par_iter()
            .flat_map_iter(|path| Entry::all(reader.open(path)));
        let done = measure(entries.collect(), settings, device)?;
        paths.iter().for_each(|_| progress());
        Ok(done)
    })?;
    Ok(Ranking::of(
        batches.into_iter().flatten().collect(),
        reader,
        settings,
        device,
    ))
}

impl Ranking {
    /// `measured` is in the order of play.
    pub fn of(
        measured: Vec<Measured>,
        reader: &Reader,
        settings: &Settings,
        device: &Device,
    ) -> Self {
        let (mut records, steps): (Vec<Record>, Vec<_>) = measured.into_iter().unzip();
        files::name(&mut records);
        let played: Vec<_> = records.iter().map(|record| record.path.clone()).collect();
        // Levels that tie come in one order, however the files were given.
        records.sort_by(|a, b| natord::compare(&a.path, &b.path).then_with(|| a.path.cmp(&b.path)));
        order(&mut records, &settings.by);
        let places: BTreeMap<_, _> = records.iter().map(|record| &record.path).zip(0..).collect();
        let versions = [
            ("seta", env!("CARGO_PKG_VERSION")),
            ("world", platformer::VERSION),
        ];
        Self {
            places: played.iter().map(|path| places[path]).collect(),
            cached: steps.iter().filter(|steps| steps.is_none()).count(),
            study: Study {
                subject: crate::subjects::levels(),
                seed: settings.seed,
                settings: described(reader, settings).to_string(),
                versions: versions
                    .map(|(name, version)| (name.into(), version.into()))
                    .into(),
                device: device.name(),
                steps: steps.iter().flatten().sum(),
                ranked_by: settings.by.clone(),
                records,
            },
        }
    }

    pub fn in_play_order(&self) -> impl Iterator<Item = &Record> {
        self.places.iter().map(|&place| &self.study.records[place])
    }
}

/// The physics and the legend are those of text levels outside any project.
fn described(reader: &Reader, settings: &Settings) -> serde_json::Value {
    let skills: BTreeMap<_, _> = Skill::ALL.map(|s| (s.name(), s.errors())).into();
    let mut described = json!({
        "player": settings.player.to_string(),
        "sampling": settings.metric,
        "skills": skills,
    });
    for setup in reader.setups() {
        let file = setup.project.file.display().to_string();
        let place = if file.is_empty() {
            &mut described
        } else {
            &mut described["projects"][file]
        };
        setup
            .describe()
            .into_iter()
            .for_each(|(key, value)| place[key] = value);
    }
    if let Some(experience) = &settings.experience {
        described["experience"] = json!(**experience);
    }
    if let Some(calibration) = &settings.calibration {
        described["calibration"] = json!(calibration);
    }
    described
}

/// Measures some levels in rounds, each of which plays all that any of them asks for.
pub fn measure(
    entries: Vec<Entry>,
    settings: &Settings,
    device: &Device,
) -> Result<Vec<Measured>, RunError> {
    let entrants = entries.into_par_iter().with_max_len(1);
    let mut entrants: Vec<_> = entrants
        .map(|entry| Entrant::new(entry, settings))
        .collect();
    while !entrants.iter().all(Entrant::is_done) {
        round(entrants.iter_mut(), device)?;
    }
    let entrants = entrants.into_par_iter();
    Ok(entrants.map(|entrant| entrant.finish(settings)).collect())
}
