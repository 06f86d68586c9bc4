//! Training a player in a folder that holds its checkpoint, policy and learning curve.

mod curve;
mod exam;
mod game;
mod levels;
mod scenario;
mod tuning;

pub use exam::Exam;
pub use scenario::{Arena, Scenario};
pub use seta_learning::ppo::{Progress, Settings};
pub use tuning::tuned;

use crate::Device;
use crate::game::FAULT;
use crate::store::RunFolder;
use curve::Curve;
use serde::{Deserialize, Serialize};
use seta_agents::perturb::Erring;
use seta_core::{Errors, RunError, Stream, VectorEnv};
use seta_learning::ppo::{Checkpoint, Trainer, write_whole};
use std::fmt::Display;
use std::path::{Path, PathBuf};

pub const CHECKPOINT: &str = "checkpoint.safetensors";
pub const POLICY: &str = "policy.safetensors";
pub const CURVE: &str = "curve.csv";
const SETTINGS: &str = "settings.toml";

type Learner = Trainer<Erring<Box<dyn VectorEnv>>>;

/// A run under way.
pub struct Training {
    trainer: Learner,
    arena: Arena,
    note: Note,
    curve: Curve,
    folder: PathBuf,
}

/// What a checkpoint needs beyond PPO's own state, so that resuming takes no arguments.
#[derive(Serialize, Deserialize)]
struct Note {
    scenario: Scenario,
    sha256: String,
    errors: Errors,
    seed: u64,
    /// The length of the curve's file.
    curve_bytes: u64,
}

impl Training {
    /// Makes a numbered folder in `parent`, with a first checkpoint. `source` is a checkpoint whose
    /// weights to start from.
    pub fn begin(
        arena: Arena,
        seed: u64,
        source: Option<&Path>,
        parent: &Path,
        device: &Device,
    ) -> Result<Self, RunError> {
        let (mut trainer, note) = Self::fresh(&arena, seed, device)?;
        if let Some(source) = source {
            trainer.start_from_checkpoint(&Checkpoint::read(source)?)?;
        }
        let staging = RunFolder::begin(parent, "train").map_err(failed)?;
        trainer.save_with(staging.path().join(CHECKPOINT), &note)?;
        let folder = staging.commit().map_err(failed)?;
        Self::in_folder(trainer, arena, note, folder)
    }

    /// Goes on from the checkpoint in a folder that is kept for just this arena and seed, or begins
    /// there if it has none.
    pub fn at(folder: &Path, arena: Arena, seed: u64, device: &Device) -> Result<Self, RunError> {
        let file = folder.join(CHECKPOINT);
        let (trainer, note) = match file.exists() {
            true => {
                let (checkpoint, worlds) = (Checkpoint::read(file)?, arena.worlds(arena.slots)?);
                let note = checkpoint.note()?;
                (checkpoint.resume(arena.world, worlds, device)?, note)
            }
            false => Self::fresh(&arena, seed, device)?,
        };
        let made = std::fs::create_dir_all(folder);
        made.map_err(|why| RunError(format!("cannot write {}: {why}", folder.display())))?;
        Self::in_folder(trainer, arena, note, folder.to_owned())
    }

    fn fresh(arena: &Arena, seed: u64, device: &Device) -> Result<(Learner, Note), RunError> {
        let envs = arena.worlds(arena.slots)?;
        let note = Note {
            scenario: arena.scenario.clone(),
            sha256: arena.sha256.clone(),
            errors: arena.errors,
            seed,
            curve_bytes: 0,
        };
        Ok((
            Trainer::new(arena.settings.clone(), arena.world, envs, seed, device)?,
            note,
        ))
    }

    /// Goes on from the checkpoint in a run's folder.
    pub fn resume(folder: &Path, device: &Device) -> Result<Self, RunError> {
        let folder = match folder.ends_with(CHECKPOINT) {
            true => folder.parent().unwrap_or(folder),
            false => folder,
        };
        let mut checkpoint = Checkpoint::read(folder.join(CHECKPOINT))?;
        let note: Note = checkpoint.note()?;
        let mut arena = note.scenario.open()?;
        if arena.sha256 != note.sha256 {
            return Err(RunError(format!(
                "cannot resume {}: {} has changed since; begin a new run from its weights",
                folder.display(),
                arena.title
            )));
        }
        arena.errors = note.errors;
        if arena.game.is_some() {
            checkpoint.drop_episodes();
        }
        let trainer = checkpoint.resume(arena.world, arena.worlds(checkpoint.slots())?, device)?;
        Self::in_folder(trainer, arena, note, folder.to_owned())
    }

    fn in_folder(
        trainer: Learner,
        arena: Arena,
        note: Note,
        folder: PathBuf,
    ) -> Result<Self, RunError> {
        Ok(Self {
            curve: Curve::open(folder.join(CURVE), note.curve_bytes)?,
            trainer,
            arena,
            note,
            folder,
        })
    }

    /// One update, which is added to the curve.
    pub fn update(&mut self) -> Result<Progress, RunError> {
        let progress = self.trainer.update()?;
        self.curve.add(&progress)?;
        Ok(progress)
    }

    /// Replaces the checkpoint, the policy and the settings, each at once or not at all.
    pub fn save(&mut self) -> Result<(), RunError> {
        self.note.curve_bytes = self.curve.settle()?;
        (self.trainer).save_with(self.folder.join(CHECKPOINT), &self.note)?;
        write_whole(&self.folder.join(POLICY), &self.trainer.policy().to_bytes())?;
        let settings = toml::to_string(self.trainer.settings()).map_err(failed)?;
        write_whole(&self.folder.join(SETTINGS), settings.as_bytes())
    }

    /// Plays the policy as it is saved, under the errors of training, on fresh seeds.
    pub fn examine(&self) -> Result<Exam, RunError> {
        Exam::sit(
            self.trainer.policy(),
            self.arena.worlds(Exam::EPISODES)?,
            self.trainer.settings().time_limit,
            Stream::new(self.note.seed).purpose("exam"),
        )
    }

    /// If a game has broken down, writes how, and the actions that led there.
    pub fn save_fault(&self) -> Result<(), RunError> {
        let game = self.arena.game.as_ref();
        match game.and_then(|game| game.remote().post_mortem()) {
            Some(fault) => write_whole(&self.folder.join(FAULT), format!("[{fault}]\n").as_bytes()),
            None => Ok(()),
        }
    }

    pub fn trainer(&mut self) -> &mut Learner {
        &mut self.trainer
    }

    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

fn failed(why: impl Display) -> RunError {
    RunError(why.to_string())
}
