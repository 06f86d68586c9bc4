//! A run of PPO, which Python drives one update at a time.

use crate::batch::Batch;
use crate::faults::{bad_input, bad_play, check_signals};
use crate::foreign::Foreign;
use crate::policy::Policy;
use crate::world::World;
use pyo3::prelude::*;
use serde_json::Value;
use seta_agents::perturb::Erring;
use seta_agents::{Device, Many};
use seta_core::{Errors, RunError, Space, Step, VectorEnv};
use seta_learning::ppo::{Checkpoint, Progress, Settings, Trainer};
use std::path::PathBuf;

/// What a checkpoint holds beside the run.
type Note = (Errors, Vec<Progress>);

#[pyclass(module = "seta._native")]
pub struct Training {
    trainer: Trainer<Erring<Worlds>>,
    is_foreign: bool,
    note: Note,
}

#[pymethods]
impl Training {
    /// `settings` and `errors` are JSON.
    #[new]
    fn new(
        envs: &Bound<'_, PyAny>,
        settings: &str,
        errors: &str,
        seed: u64,
        gpu: bool,
    ) -> PyResult<Self> {
        let errors = amended(&Errors::NONE, errors, "errors")?;
        let (worlds, name) = Worlds::new(envs)?;
        let is_foreign = worlds.is_foreign();
        let settings = amended(&Settings::default(), settings, "settings")?;
        settings.check().map_err(bad_input)?;
        let worlds = Erring::new(worlds, errors).map_err(bad_input)?;
        let trainer = Trainer::new(settings, &name, worlds, seed, &device(gpu)?);
        Ok(Self {
            trainer: trainer.map_err(bad_play)?,
            is_foreign,
            note: (errors, Vec::new()),
        })
    }

    /// The count of slots that a checkpoint needs, and as JSON its seed, settings and errors.
    #[staticmethod]
    fn describe(path: PathBuf) -> PyResult<(usize, String)> {
        let checkpoint = Checkpoint::read(path).map_err(bad_input)?;
        let (errors, _): Note = checkpoint.note().map_err(bad_input)?;
        let mut all = serde_json::json!(checkpoint.settings());
        all["seed"] = checkpoint.seed().into();
        all["errors"] = serde_json::json!(errors);
        Ok((checkpoint.slots(), all.to_string()))
    }

    /// Unless it is `exact`, the episodes that were under way start afresh.
    #[staticmethod]
    fn resume(
        envs: &Bound<'_, PyAny>,
        path: PathBuf,
        steps: Option<u64>,
        exact: bool,
        gpu: bool,
    ) -> PyResult<Self> {
        let mut checkpoint = Checkpoint::read(path).map_err(bad_input)?;
        if !exact {
            checkpoint.drop_episodes();
        }
        let note: Note = checkpoint.note().map_err(bad_input)?;
        let (worlds, name) = Worlds::new(envs)?;
        let is_foreign = worlds.is_foreign();
        let worlds = Erring::new(worlds, note.0).map_err(bad_input)?;
        let trainer = checkpoint.resume(&name, worlds, &device(gpu)?);
        let mut trainer = trainer.map_err(bad_input)?;
        if let Some(steps) = steps {
            trainer.set_total_steps(steps);
        }
        Ok(Self {
            trainer,
            is_foreign,
            note,
        })
    }

    fn is_done(&self) -> bool {
        self.trainer.is_done()
    }

    /// Gives the update's figures as JSON.
    fn update(&mut self, py: Python<'_>) -> PyResult<String> {
        let mut progress = update(py, &mut self.trainer, self.is_foreign).map_err(bad_play)?;
        // Gymnasium does not say which endings are successes.
        progress.success.take_if(|_| self.is_foreign);
        self.note.1.push(progress);
        Ok(serde_json::json!(progress).to_string())
    }

    /// The figures of all updates, as JSON.
    fn curve(&self) -> String {
        serde_json::json!(self.note.1).to_string()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.trainer.save_with(path, &self.note).map_err(bad_input)
    }

    fn policy(&self) -> Policy {
        Policy(self.trainer.policy())
    }
}

/// Foreign worlds are played with the GIL held. Python hands it to other threads by itself as
/// they run, whereas taking it anew for each step could take milliseconds each time.
pub fn update<V: VectorEnv + Send>(
    py: Python<'_>,
    trainer: &mut Trainer<V>,
    is_foreign: bool,
) -> Result<Progress, RunError> {
    let played = match is_foreign {
        true => trainer.collect()?,
        false => py.detach(|| trainer.collect())?,
    };
    py.detach(|| trainer.improve(played, check_signals))
}

pub fn device(gpu: bool) -> PyResult<Device> {
    match gpu {
        true => Device::gpu().map_err(bad_input),
        false => Ok(Device::Cpu),
    }
}

/// `base` with the members of a JSON object in place of its own.
pub fn amended<T>(base: &T, changes: &str, what: &str) -> PyResult<T>
where
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    let changes: serde_json::Map<_, _> = serde_json::from_str(changes).map_err(bad_input)?;
    let mut all = serde_json::json!(base);
    for (name, value) in changes {
        if all.get(&name).is_none() {
            let known: Vec<_> = all
                .as_object()
                .into_iter()
                .flat_map(|all| all.keys())
                .collect();
            let message = format!("`{name}` is none of the {what}, which are {known:?}");
            return Err(bad_input(message));
        }
        all[&name] = value;
        T::deserialize(&all).map_err(|why| bad_input(format!("`{name}`: {why}")))?;
    }
    T::deserialize::<Value>(all).map_err(bad_input)
}

/// Seta's own worlds never go through Python.
enum Worlds {
    Own(Many<World>),
    Foreign(Foreign),
}

impl Worlds {
    /// With the name that goes into the weights.
    fn new(envs: &Bound<'_, PyAny>) -> PyResult<(Self, String)> {
        if let Ok(batch) = envs.cast::<Batch>() {
            let worlds = batch.try_borrow()?.worlds.clone();
            let name = worlds[0].version().to_owned();
            return Ok((Self::Own(Many(worlds)), name));
        }
        let foreign = Foreign::new(envs)?;
        let name = foreign.name.clone();
        Ok((Self::Foreign(foreign), name))
    }

    fn is_foreign(&self) -> bool {
        matches!(self, Self::Foreign(_))
    }

    fn envs(&self) -> &dyn VectorEnv {
        match self {
            Self::Own(envs) => envs,
            Self::Foreign(envs) => envs,
        }
    }

    fn envs_mut(&mut self) -> &mut dyn VectorEnv {
        match self {
            Self::Own(envs) => envs,
            Self::Foreign(envs) => envs,
        }
    }
}

/// It tells no tick length, so that errors are in steps for every environment.
impl VectorEnv for Worlds {
    fn slots(&self) -> usize {
        self.envs().slots()
    }

    fn observation_space(&self) -> Space {
        self.envs().observation_space()
    }

    fn action_space(&self) -> Space {
        self.envs().action_space()
    }

    fn reset(&mut self, slot: usize, seed: u64, observation: &mut [f32]) -> Result<(), RunError> {
        self.envs_mut().reset(slot, seed, observation)
    }

    fn step(
        &mut self,
        active: &[bool],
        actions: &[f32],
        observations: &mut [f32],
        steps: &mut [Step],
    ) -> Result<(), RunError> {
        check_signals()?;
        self.envs_mut().step(active, actions, observations, steps)
    }
}
