//! Environments and policies written in Python, behind Seta's traits. Their other halves are
//! `seta._adapters` and `seta._players`.

use crate::faults::in_python;
use numpy::{PyArray1, PyReadonlyArrayDyn};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use seta_agents::{Actor, Task};
use seta_core::{Ending, RunError, Space, Step, VectorEnv, not_finite};
use std::sync::Arc;

/// The codes of `seta._adapters`.
const RUNNING: u8 = 0;
const TRUNCATED: u8 = 2;

type Numbers<'py, T = f32> = PyReadonlyArrayDyn<'py, T>;

/// Clones share the environments.
#[derive(Clone)]
pub struct Foreign {
    adapter: Arc<Py<PyAny>>,
    pub name: String,
    observations: Space,
    actions: Space,
    /// The steps of each slot's episode so far.
    lengths: Vec<u64>,
}

#[derive(FromPyObject)]
enum Described {
    Discrete(u32),
    Box((Vec<f32>, Vec<f32>)),
}

impl Foreign {
    pub fn new(adapter: &Bound<'_, PyAny>) -> PyResult<Self> {
        let space = |name| -> PyResult<Space> {
            Ok(match adapter.getattr(name)?.getattr("plain")?.extract()? {
                Described::Discrete(count) => Space::Discrete(count),
                Described::Box((low, high)) => Space::Box { low, high },
            })
        };
        Ok(Self {
            adapter: adapter.clone().unbind().into(),
            name: adapter.getattr("name")?.extract()?,
            observations: space("observations")?,
            actions: space("actions")?,
            lengths: vec![0; adapter.getattr("slots")?.extract()?],
        })
    }

    fn check(&self, slot: usize, observation: &[f32], reward: f32) -> Result<(), RunError> {
        let Some(what) = not_finite(observation, reward) else {
            return Ok(());
        };
        let (name, step) = (&self.name, self.lengths[slot]);
        Err(RunError(format!(
            "{name} gave {what}, at step {step} of an episode"
        )))
    }
}

impl VectorEnv for Foreign {
    fn slots(&self) -> usize {
        self.lengths.len()
    }

    fn observation_space(&self) -> Space {
        self.observations.clone()
    }

    fn action_space(&self) -> Space {
        self.actions.clone()
    }

    fn reset(&mut self, slot: usize, seed: u64, observation: &mut [f32]) -> Result<(), RunError> {
        // Some environments hand their seed to a generator that takes no more than 31 bits.
        let seed = seed >> 33;
        in_python(|py| {
            let adapter = self.adapter.bind(py);
            let first = adapter.call_method1(intern!(py, "reset"), (slot, seed))?;
            observation.copy_from_slice(first.extract::<Numbers>()?.as_slice()?);
            Ok(())
        })?;
        self.lengths[slot] = 0;
        self.check(slot, observation, 0.0)
    }

    fn step(
        &mut self,
        active: &[bool],
        actions: &[f32],
        observations: &mut [f32],
        steps: &mut [Step],
    ) -> Result<(), RunError> {
        let size = self.observations.dimensions();
        let slots = || (0..active.len()).filter(|&slot| active[slot]);
        let mut all_finite = true;
        in_python(|py| {
            let arguments = (mask(py, active), PyArray1::from_slice(py, actions));
            let adapter = self.adapter.bind(py);
            let stepped = adapter.call_method1(intern!(py, "step"), arguments)?;
            let (seen, rewards, endings): (Numbers, Numbers, Numbers<u8>) = stepped.extract()?;
            let (seen, rewards) = (seen.as_slice()?, rewards.as_slice()?);
            let endings = endings.as_slice()?;
            for slot in slots() {
                let own = slot * size..(slot + 1) * size;
                all_finite &= (seen[own.clone()].iter())
                    .fold(rewards[slot].is_finite(), |all, x| all & x.is_finite());
                observations[own.clone()].copy_from_slice(&seen[own]);
                self.lengths[slot] += 1;
                steps[slot].reward = rewards[slot];
                // Whether an episode was a success is for `Task` to say.
                steps[slot].ending = match endings[slot] {
                    RUNNING => None,
                    TRUNCATED => Some(Ending::OutOfTime),
                    _ => Some(Ending::Failure(String::new())),
                };
            }
            Ok(())
        })?;
        let check = |slot| {
            self.check(
                slot,
                &observations[slot * size..][..size],
                steps[slot].reward,
            )
        };
        match all_finite {
            true => Ok(()),
            false => slots().try_for_each(check),
        }
    }
}

impl Task for Foreign {
    fn succeeded(&mut self, slot: usize, _: &Ending) -> Result<bool, RunError> {
        in_python(|py| {
            let adapter = self.adapter.bind(py);
            adapter.call_method1("succeeded", (slot,))?.extract()
        })
    }
}

pub struct ForeignActor(pub Py<PyAny>);

impl Actor for ForeignActor {
    fn begin(&mut self, _slot: usize) -> Result<(), RunError> {
        in_python(|py| self.0.call_method0(py, "begin").map(drop))
    }

    fn act(&mut self, active: &[bool], seen: &[f32], actions: &mut [f32]) -> Result<(), RunError> {
        in_python(|py| {
            let arguments = (mask(py, active), PyArray1::from_slice(py, seen));
            let chosen = self
                .0
                .bind(py)
                .call_method1(intern!(py, "act"), arguments)?;
            actions.copy_from_slice(chosen.extract::<Numbers>()?.as_slice()?);
            Ok(())
        })
    }
}

fn mask<'py>(py: Python<'py>, active: &[bool]) -> Bound<'py, PyBytes> {
    let bytes: Vec<u8> = active.iter().map(|&active| active.into()).collect();
    PyBytes::new(py, &bytes)
}
