//! The experience of scenarios that are not ranked: recorded traces, dungeons, stories and
//! videos. That of a level is measured along with its difficulty.

mod coverage;
mod file;
mod video;

pub use file::{BehaviourKind, ExperienceFile, Modules, World};

use rayon::prelude::*;
use seta_agents::persona::Persona;
use seta_core::formula::Claim;
use seta_core::{Errors, Reading, Record, RunError, Status, Stream, Study, Trial};
use seta_envs::dungeon::Dungeon;
use seta_envs::platformer::{FileKind, Reader};
use seta_envs::{InputError, sha256, story, traces};
use seta_indicators::experience::{Experience, Play};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub enum Scenario {
    /// Files and folders of plays, taken together.
    Traces(Vec<PathBuf>),
    Dungeon(PathBuf),
    Story(PathBuf),
    Video(PathBuf),
}

/// All that a scenario's record depends on, beside its files.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub experience: Experience,
    /// Who plays a dungeon.
    pub behaviour: BehaviourKind,
    pub personas: Vec<Persona>,
    pub sickness: Option<seta_indicators::sickness::Model>,
    /// Those of who plays.
    pub errors: Errors,
    pub seed: u64,
}

/// Plays, and what is known of them beside their traces.
#[derive(Default)]
struct Playtest {
    plays: Vec<Play>,
    /// It is proven that the goal cannot be reached.
    has_no_way: bool,
    readings: Vec<Reading>,
    notes: Vec<String>,
}

impl Scenario {
    /// The scenarios of these kinds at a path, and what is left there of platformer levels. Tables
    /// beside levels or maps are not taken for traces.
    pub fn find(path: &Path) -> (Vec<Self>, Vec<PathBuf>) {
        let (mut own, mut levels, mut has_traces) = (Vec::new(), Vec::new(), false);
        let reader = Reader::default();
        for file in traces::files_in(path).unwrap_or_default() {
            if let Some(scenario) = Self::of_file(&file) {
                own.push(scenario);
            } else if reader.kind_of(&file) == FileKind::Level {
                levels.push(file);
            } else {
                has_traces |= traces::is_trace(&file);
            }
        }
        // One story may be in several files.
        if own.len() > 1
            && own.iter().all(|own| matches!(own, Self::Story(_)))
            && story::is_story(path)
        {
            own = vec![Self::Story(path.to_owned())];
        }
        match (own.is_empty(), has_traces && levels.is_empty()) {
            (true, true) => (vec![Self::Traces(vec![path.to_owned()])], levels),
            (true, false) => (own, vec![path.to_owned()]),
            (false, _) => (own, levels),
        }
    }

    /// What is no dungeon, story or video is read as traces, whatever its name, and all together.
    pub fn among(paths: &[PathBuf]) -> Vec<Self> {
        let (mut scenarios, mut traces) = (Vec::new(), Vec::new());
        for path in paths {
            let (found, _) = Self::find(path);
            match found[..] {
                [] | [Self::Traces(_)] => traces.push(path.clone()),
                _ => scenarios.extend(found),
            }
        }
        scenarios.extend((!traces.is_empty()).then_some(Self::Traces(traces)));
        scenarios
    }

    /// For a file that is a scenario by itself.
    pub fn of_file(file: &Path) -> Option<Self> {
        let kind = match file {
            _ if video::is_one(file) => Self::Video,
            _ if story::is_story(file) => Self::Story,
            _ if Dungeon::is_map(file) => Self::Dungeon,
            _ => return None,
        };
        Some(kind(file.to_owned()))
    }

    /// By the first few files of a folder, or of those that a pattern begins with.
    pub fn seem_to_be_at(path: &Path) -> bool {
        let (reader, folder) = (Reader::default(), path.ancestors().find(|own| own.exists()));
        let is_pattern = path.to_string_lossy().contains(['*', '?']);
        let files =
            traces::files_in(folder.filter(|_| is_pattern).unwrap_or(path)).unwrap_or_default();
        let is_own = |file: &PathBuf| Self::of_file(file).is_some();
        let is_level = |file: &PathBuf| !is_own(file) && reader.kind_of(file) == FileKind::Level;
        let first = || files.iter().take(8);
        !first().any(is_level) && first().any(|file| is_own(file) || traces::is_trace(file))
    }

    pub fn world(&self) -> World {
        match self {
            Self::Dungeon(_) => World::Dungeon,
            Self::Traces(_) | Self::Story(_) | Self::Video(_) => World::Recorded,
        }
    }

    pub fn paths(&self) -> &[PathBuf] {
        match self {
            Self::Traces(paths) => paths,
            Self::Dungeon(path) | Self::Story(path) | Self::Video(path) => {
                std::slice::from_ref(path)
            }
        }
    }

    /// Of all its files.
    pub fn sha256(&self) -> Result<String, InputError> {
        let mut files = Vec::new();
        for path in self.paths() {
            let is_read =
                |file: &PathBuf| file == path || traces::is_trace(file) || story::is_story(file);
            files.extend(traces::files_in(path)?.into_iter().filter(is_read));
            files.extend(video::log_of(path).filter(|_| matches!(self, Self::Video(_))));
        }
        let hash = |file: &PathBuf| {
            let unread = |why| {
                InputError::new(
                    &file.display().to_string(),
                    format!("cannot be read: {why}"),
                )
            };
            // A video may not fit in memory.
            let (mut opened, mut hashes) = (File::open(file).map_err(unread)?, String::new());
            let mut piece = Vec::new();
            while opened
                .by_ref()
                .take(1 << 24)
                .read_to_end(&mut piece)
                .map_err(unread)?
                > 0
            {
                hashes += &sha256(std::mem::take(&mut piece));
            }
            Ok(hashes + " ")
        };
        Ok(sha256(
            files.iter().map(hash).collect::<Result<String, _>>()?,
        ))
    }

    /// One that cannot be read or played is `invalid`.
    pub fn record(&self, analysis: &Analysis) -> Record {
        let path = match self.paths() {
            [one] => one.display().to_string(),
            many => format!("{} files", many.len()),
        };
        let record = self.measure(analysis).unwrap_or_else(|why| Record {
            notes: vec![why.0],
            ..Record::default()
        });
        Record {
            name: path.clone(),
            path,
            ..record
        }
    }

    fn measure(&self, analysis: &Analysis) -> Result<Record, RunError> {
        let unread = |why: InputError| RunError(why.to_string());
        let (mut playtest, status, picture) = match self {
            Self::Story(path) => return story::record(path).map_err(unread),
            Self::Video(path) => {
                return Ok(Record {
                    sha256: self.sha256().map_err(unread)?,
                    ..video::record(path, analysis.sickness.as_ref())?
                });
            }
            Self::Traces(paths) => {
                let play = |traces::Recorded { name, trace, .. }| Play { name, trace };
                let recorded = traces::read(paths).map_err(unread)?;
                let playtest = Playtest::of(recorded.into_iter().map(play).collect());
                (playtest, Status::Recorded, None)
            }
            Self::Dungeon(path) => {
                let dungeon = Dungeon::read(path).map_err(unread)?;
                let playtest = match analysis.behaviour {
                    BehaviourKind::Personas => Playtest::of(analysis.play(&dungeon)?),
                    BehaviourKind::Coverage => coverage::play(&dungeon, analysis)?,
                };
                let status = match playtest.plays.iter().any(|play| play.trace.succeeded()) {
                    true => Status::Solved,
                    false if playtest.has_no_way => Status::Unsolvable,
                    false => Status::Unknown,
                };
                (playtest, status, Some(dungeon.picture()))
            }
        };
        let found = (analysis.experience).read(&mut playtest.plays, picture.as_ref())?;
        Ok(Record {
            sha256: self.sha256().map_err(unread)?,
            status,
            notes: [playtest.notes, found.notes].concat(),
            picture: picture.or(found.picture),
            readings: [playtest.readings, found.readings].concat(),
            ..Record::default()
        })
    }
}

impl Playtest {
    fn of(plays: Vec<Play>) -> Self {
        Self {
            plays,
            ..Self::default()
        }
    }
}

impl Analysis {
    pub fn with(mut self, claims: impl IntoIterator<Item = Claim>, seed: u64) -> Self {
        claims
            .into_iter()
            .for_each(|claim| self.experience.claim(claim));
        Self { seed, ..self }
    }

    fn trial(&self, play: usize) -> Trial {
        let stream = Stream::new(self.seed).purpose("experience");
        Trial::new(self.errors, stream.number(play as u64))
    }

    /// The personas in turn.
    fn play(&self, dungeon: &Dungeon) -> Result<Vec<Play>, RunError> {
        let play = |number: usize| {
            let persona = &self.personas[number % self.personas.len()];
            let Trial { errors, stream, .. } = self.trial(number);
            Ok(Play {
                name: format!("play {} ({})", number + 1, persona.name),
                trace: persona.play(dungeon, errors, stream)?,
            })
        };
        (0..self.experience.plays)
            .into_par_iter()
            .map(play)
            .collect()
    }
}

/// A study of scenarios, in their order.
pub fn study(scenarios: &[(Scenario, Analysis)]) -> Study {
    let records = scenarios
        .par_iter()
        .map(|(scenario, analysis)| scenario.record(analysis));
    let mut records: Vec<_> = records.collect();
    crate::rank::name(&mut records);
    let described = scenarios
        .iter()
        .map(|(_, own)| serde_json::json!(own.experience));
    let mut described: Vec<_> = described.collect();
    described.dedup();
    Study {
        subject: crate::subjects::scenarios(),
        seed: scenarios.first().map_or(0, |(_, analysis)| analysis.seed),
        settings: serde_json::json!({ "experience": described }).to_string(),
        versions: [("seta".into(), env!("CARGO_PKG_VERSION").into())].into(),
        device: crate::Device::Cpu.name(),
        records,
        ..Study::default()
    }
}
