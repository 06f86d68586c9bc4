//! Training a player in a folder that holds its checkpoint, policy and learning curve.

mod curve;
mod exam;
mod game;
mod levels;
mod scenario;
mod tuning;
mod worlds;

pub use exam::Exam;
pub use scenario::{Arena, Scenario};
pub use seta_learning::ppo::{Progress, Settings};
pub use tuning::tuned;
pub use worlds::Worlds;

use crate::Device;
use crate::game::FAULT;
use crate::store::RunFolder;
use curve::Curve;
use serde::{Deserialize, Serialize};
use seta_agents::network::{Policy, WeightFile};
use seta_agents::perturb::Erring;
use seta_core::{Errors, RunError, Stream, VectorEnv};
use seta_envs::sha256;
use seta_learning::ppo::{Checkpoint, Trainer, write_whole};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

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
        if !arena.source.are_simulated() {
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

    /// Trains until the run is done or `is_stopped`, and saves it at the end and as `every` passes.
    /// `watch` sees each update, and whether that time has just passed.
    pub fn run(
        &mut self,
        every: Duration,
        is_stopped: impl Fn() -> bool,
        mut watch: impl FnMut(&Self, &Progress, bool) -> Result<(), RunError>,
    ) -> Result<(), RunError> {
        let mut since = Instant::now();
        while !self.trainer.is_done() && !is_stopped() {
            let progress = self.update()?;
            let is_due = since.elapsed() >= every;
            if is_due || !self.arena.source.are_simulated() {
                self.save()?;
            }
            watch(self, &progress, is_due)?;
            if is_due {
                since = Instant::now();
            }
        }
        self.save()
    }

    /// One update, which is added to the curve.
    pub fn update(&mut self) -> Result<Progress, RunError> {
        let progress = (self.trainer.update()).map_err(|why| self.leave_fault(why))?;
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
        .map_err(|why| self.leave_fault(why))
    }

    /// Writes what the worlds know of an error, and passes it on.
    fn leave_fault(&self, why: RunError) -> RunError {
        let write =
            |fault| write_whole(&self.folder.join(FAULT), format!("[{fault}]\n").as_bytes());
        match self.arena.source.post_mortem().map(write) {
            Some(Err(unwritten)) => RunError(format!("{why}; {unwritten}")),
            _ => why,
        }
    }

    pub fn set_total_steps(&mut self, steps: u64) {
        self.trainer.set_total_steps(steps);
    }

    pub fn trainer(&self) -> &Learner {
        &self.trainer
    }

    pub fn seed(&self) -> u64 {
        self.note.seed
    }

    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

/// Reads weights or a checkpoint, and gives the file's SHA-256 too.
pub fn read_policy(path: &Path) -> Result<(Policy, String), RunError> {
    let unusable = |why: &dyn Display| RunError(format!("{}: {why}", path.display()));
    let bytes = WeightFile::bytes_at(path).map_err(|why| unusable(&why))?;
    let policy = Policy::from_bytes(&bytes).map_err(|why| unusable(&why))?;
    Ok((policy, sha256(bytes)))
}

fn failed(why: impl Display) -> RunError {
    RunError(why.to_string())
}
