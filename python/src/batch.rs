//! Copies of one of Seta's worlds, which the Gymnasium classes step.

use crate::faults::bad_input;
use crate::policy::plain;
use crate::render::render;
use crate::world::{Scenario, World};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use seta_core::{Action, Ending, Env, Space};

/// Smaller batches step in less time than it can take to get the GIL back.
const WORTH_RELEASING: usize = 256;

#[pyclass(module = "seta._native")]
#[derive(Clone)]
pub struct Batch {
    scenario: String,
    pub worlds: Vec<World>,
    /// How each slot's episode has ended, if it has.
    endings: Vec<Option<Ending>>,
    actions: Space,
    seen: usize,
}

type Flags<'py> = Bound<'py, PyArray1<bool>>;
type Observations<'py> = Bound<'py, PyArray2<f32>>;
type Stepped<'py> = (
    Observations<'py>,
    Bound<'py, PyArray1<f64>>,
    Flags<'py>,
    Flags<'py>,
    Option<Flags<'py>>,
);

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python<'_>, scenario: String, slots: usize) -> PyResult<Self> {
        let parsed: Scenario = serde_json::from_str(&scenario).map_err(bad_input)?;
        let world = py.detach(|| parsed.load()).map_err(bad_input)?;
        Ok(Self {
            scenario,
            endings: vec![None; slots],
            actions: world.action_space(),
            seen: world.observation_space().dimensions(),
            worlds: vec![world; slots],
        })
    }

    /// A pickle holds the scenario, but no episode.
    fn __getnewargs__(&self) -> (String, usize) {
        (self.scenario.clone(), self.worlds.len())
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    /// A batch of another size, with the first slot's world in each.
    fn copies(&self, slots: usize) -> Self {
        Self {
            scenario: self.scenario.clone(),
            worlds: vec![self.worlds[0].clone(); slots],
            endings: vec![None; slots],
            actions: self.actions.clone(),
            seen: self.seen,
        }
    }

    fn spaces<'py>(&self, py: Python<'py>) -> PyResult<[Bound<'py, PyAny>; 2]> {
        let observations = self.worlds[0].observation_space();
        Ok([plain(py, &observations)?, plain(py, &self.actions)?])
    }

    fn tick_ms(&self) -> Option<f64> {
        self.worlds[0].tick_ms()
    }

    /// Starts an episode in each of the slots, with its seed if it has one.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seeds: Vec<(usize, Option<u64>)>,
    ) -> PyResult<Observations<'py>> {
        for (slot, seed) in seeds {
            self.worlds[slot].reset(seed);
            self.endings[slot] = None;
        }
        let mut observations = vec![0.0; self.worlds.len() * self.seen];
        for (world, seen) in self.worlds.iter().zip(observations.chunks_mut(self.seen)) {
            world.observe(seen);
        }
        let shape = [self.worlds.len(), self.seen];
        observations.into_pyarray(py).reshape(shape)
    }

    /// A slot whose episode has ended starts the next one instead. The last array tells the
    /// successes, if any episode has ended now.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArrayDyn<'py, f32>,
    ) -> PyResult<Stepped<'py>> {
        let (actions, slots) = (actions.as_slice()?, self.worlds.len());
        self.check(actions)?;
        let (observations, rewards) = match slots < WORTH_RELEASING {
            true => self.advance(actions),
            false => py.detach(|| self.advance(actions)),
        };
        let flags = |is: fn(&Ending) -> bool| {
            let flags = self.endings.iter().map(|one| one.as_ref().is_some_and(is));
            flags.collect::<Vec<_>>().into_pyarray(py)
        };
        let any_ended = self.endings.iter().any(Option::is_some);
        Ok((
            observations.into_pyarray(py).reshape([slots, self.seen])?,
            rewards.into_pyarray(py),
            flags(|ending| *ending != Ending::OutOfTime),
            flags(|ending| *ending == Ending::OutOfTime),
            any_ended.then(|| flags(|ending| *ending == Ending::Success)),
        ))
    }

    fn ending(&self, slot: usize) -> Option<&str> {
        self.endings[slot].as_ref().map(Ending::name)
    }

    fn render<'py>(&self, py: Python<'py>, slot: usize) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let (shape, pixels) = render(&self.worlds[slot]);
        pixels.into_pyarray(py).reshape(shape)
    }
}

impl Batch {
    fn check(&self, actions: &[f32]) -> PyResult<()> {
        let is_bad = |&value: &f32| match self.actions {
            Space::Discrete(count) => value as u32 >= count || value as u32 as f32 != value,
            Space::Box { .. } => !value.is_finite(),
        };
        let Some(index) = actions.iter().position(is_bad) else {
            return Ok(());
        };
        let rule = match self.actions {
            Space::Discrete(count) => format!("a whole number from 0 to {}", count - 1),
            Space::Box { .. } => "finite".to_owned(),
        };
        let whose = match self.worlds.len() {
            1 => String::new(),
            _ => format!(" of environment {}", index / self.actions.dimensions()),
        };
        let value = actions[index];
        Err(bad_input(format!(
            "the action{whose} must be {rule}, not {value}"
        )))
    }

    fn advance(&mut self, actions: &[f32]) -> (Vec<f32>, Vec<f64>) {
        let mut observations = vec![0.0; self.worlds.len() * self.seen];
        let mut rewards = vec![0.0; self.worlds.len()];
        let (mut action, acted) = (self.actions.rest(), self.actions.dimensions());
        for (slot, world) in self.worlds.iter_mut().enumerate() {
            if self.endings[slot].take().is_some() {
                world.reset(None);
            } else {
                match &mut action {
                    Action::Discrete(number) => *number = actions[slot] as u32,
                    Action::Continuous(values) => {
                        values.copy_from_slice(&actions[slot * acted..][..acted]);
                    }
                }
                let step = world.step(&action);
                (rewards[slot], self.endings[slot]) = (step.reward.into(), step.ending);
            }
            world.observe(&mut observations[slot * self.seen..][..self.seen]);
        }
        (observations, rewards)
    }
}
