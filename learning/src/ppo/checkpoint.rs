//! Saving a run, and going on with it exactly.
//!
//! A world's state is its own affair, so a checkpoint holds each slot's episode number and actions
//! so far. Resuming plays them again, and checks that the worlds arrive where they were.

use super::worlds::Episode;
use super::{Settings, State, Trainer};
use serde::Serialize;
use serde::de::DeserializeOwned;
use seta_agents::Device;
use seta_agents::network::{Policy, WeightFile};
use seta_core::{RunError, Space, VectorEnv};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A saved run. Its file can also be read as a [`Policy`].
#[derive(Clone, Debug)]
pub struct Checkpoint {
    path: PathBuf,
    pub(super) file: WeightFile,
    pub(super) state: State,
    episodes: Vec<Episode>,
    /// Whether the episodes that were under way are played again.
    exact: bool,
    policy: Policy,
}

impl Checkpoint {
    pub fn read(path: impl AsRef<Path>) -> Result<Self, RunError> {
        let path = path.as_ref();
        let read = || {
            let bytes = WeightFile::bytes_at(path)?;
            let file = WeightFile::from_bytes(&bytes)?;
            let policy = Policy::from_file(&file)?;
            if !file.has_note("run") {
                return Err(RunError("it holds a policy, but no run".into()));
            }
            let episodes: Vec<_> = file.note("episodes")?;
            if episodes.is_empty() {
                return Err(RunError("its run has no slots".into()));
            }
            Ok(Self {
                path: path.to_owned(),
                state: file.note("run")?,
                episodes,
                exact: true,
                policy,
                file,
            })
        };
        read().map_err(|why| unusable(path, why))
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    pub fn slots(&self) -> usize {
        self.episodes.len()
    }

    /// What was given to [`Trainer::save_with`].
    pub fn note<T: DeserializeOwned>(&self) -> Result<T, RunError> {
        self.file.note("note").map_err(|why| self.unusable(why))
    }

    /// For worlds that cannot play an episode again: the run will go on with new ones.
    pub fn drop_episodes(&mut self) {
        self.exact = false;
    }

    /// Goes on with the run, in worlds like those that it had.
    pub fn resume<V: VectorEnv>(
        &self,
        world: &str,
        envs: V,
        device: &Device,
    ) -> Result<Trainer<V>, RunError> {
        let trainer = Trainer::idle(self.state.clone(), world, envs, device);
        let trainer = trainer.and_then(|trainer| self.restore(trainer));
        trainer.map_err(|why| self.unusable(why))
    }

    fn restore<V: VectorEnv>(&self, mut trainer: Trainer<V>) -> Result<Trainer<V>, RunError> {
        let (worlds, file, policy) = (&mut trainer.worlds, &self.file, &self.policy);
        same("the world", &policy.world, &trainer.world)?;
        same("a slot count of", &self.slots(), &worlds.slots())?;
        same(
            "observations of size",
            &policy.network.inputs(),
            &worlds.seen(),
        )?;
        same("the actions", &policy.actions, &worlds.action_space)?;
        let (observations, rewards) = (&self.state.observations, &self.state.rewards);
        if observations.iter().any(|scale| !scale.fits(worlds.seen()))
            || rewards.iter().any(|scale| scale.sums.len() != self.slots())
        {
            return Err(RunError("its scales are damaged".into()));
        }

        let count = trainer.model.parameters.len();
        trainer.model.parameters = file.array("parameters", count)?;
        trainer.optimiser.restore(file)?;
        worlds.episodes.clone_from(&self.episodes);
        if !self.exact {
            (0..self.slots()).try_for_each(|slot| worlds.restart(slot))?;
            return Ok(trainer);
        }

        let acted = worlds.action_space.dimensions();
        let lengths = self.episodes.iter().map(|episode| episode.length);
        let total = lengths.fold(0, usize::saturating_add).saturating_mul(acted);
        let actions = file.array("episodes.actions", total)?;
        if let Space::Discrete(count) = worlds.action_space
            && !actions.iter().all(|x| (0.0..count as f32).contains(x))
        {
            return Err(RunError("its actions are damaged".into()));
        }
        let mut actions = actions.into_iter();
        for episode in &mut worlds.episodes {
            episode.actions = actions.by_ref().take(episode.length * acted).collect();
        }
        let observations = file.array("episodes.observations", worlds.observations.len())?;
        if !worlds.replay()? || worlds.observations != observations {
            return Err(RunError(
                "its episodes went otherwise when played again: the world has changed, or its \
                 seed does not settle its luck"
                    .into(),
            ));
        }
        Ok(trainer)
    }

    pub(super) fn unusable(&self, why: RunError) -> RunError {
        unusable(&self.path, why)
    }
}

impl<V: VectorEnv> Trainer<V> {
    /// Goes on with a saved run, as if it had never stopped.
    pub fn resume(
        path: impl AsRef<Path>,
        world: &str,
        envs: V,
        device: &Device,
    ) -> Result<Self, RunError> {
        Checkpoint::read(path)?.resume(world, envs, device)
    }

    /// Writes a checkpoint. What was at the path stays until the new file is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), RunError> {
        self.save_with(path, ())
    }

    /// As [`Self::save`], with whatever the caller needs to set up its worlds again.
    pub fn save_with(&self, path: impl AsRef<Path>, note: impl Serialize) -> Result<(), RunError> {
        self.check_whole()?;
        let episodes = &self.worlds.episodes;
        let actions = episodes.iter().flat_map(|episode| &episode.actions);
        let mut file = self.policy().to_file();
        file.set_note("run", &self.state);
        file.set_note("episodes", episodes);
        file.set_note("note", note);
        file.set_array("parameters", &self.model.parameters);
        self.optimiser.save(&mut file);
        file.set_array("episodes.actions", &actions.copied().collect::<Vec<_>>());
        file.set_array("episodes.observations", &self.worlds.observations);
        write_whole(path.as_ref(), &file.to_bytes())
    }
}

/// Replaces a file at once or not at all.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    // Opened here, since the file that tempfile opens is private to its owner.
    let mut partial = tempfile::Builder::new()
        .prefix(".partial-")
        .make_in(folder, |path| std::fs::File::create_new(path))?;
    partial.as_file_mut().write_all(bytes)?;
    partial.as_file().sync_all()?;
    partial.persist(path)?;
    Ok(())
}

/// The same, with an error that names the file.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), RunError> {
    replace_file(path, bytes)
        .map_err(|why| RunError(format!("cannot write {}: {why}", path.display())))
}

fn same<T: PartialEq + std::fmt::Debug>(what: &str, saved: &T, given: &T) -> Result<(), RunError> {
    let other = || RunError(format!("it is for {what} {saved:?}, not {given:?}"));
    (saved == given).then_some(()).ok_or_else(other)
}

fn unusable(path: &Path, why: impl Display) -> RunError {
    let path = path.display();
    RunError(format!("cannot use the checkpoint {path}: {why}"))
}
