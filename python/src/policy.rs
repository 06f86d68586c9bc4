//! A trained network.

use crate::faults::bad_input;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use seta_agents::network;
use seta_core::Space;
use seta_learning::ppo::write_whole;
use std::path::PathBuf;

#[pyclass(module = "seta._native", frozen)]
pub struct Policy(pub network::Policy);

#[pymethods]
impl Policy {
    #[new]
    fn new(bytes: &[u8]) -> PyResult<Self> {
        network::Policy::from_bytes(bytes)
            .map(Self)
            .map_err(bad_input)
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (self.0.to_bytes(),)
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        write_whole(&path, &self.0.to_bytes()).map_err(bad_input)
    }

    fn world(&self) -> &str {
        &self.0.world
    }

    fn inputs(&self) -> usize {
        self.0.network.inputs()
    }

    fn actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.actions)
    }

    /// The actions for observations that lie end to end.
    fn act<'py>(
        &self,
        py: Python<'py>,
        observations: PyReadonlyArrayDyn<'py, f32>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let observations = observations.as_slice()?;
        if let Some(value) = observations.iter().find(|value| !value.is_finite()) {
            return Err(bad_input(format!("the observation holds {value}")));
        }
        let rows = observations.chunks_exact(self.inputs());
        let actions = rows.flat_map(|row| self.0.choose(row).into_numbers());
        Ok(actions.collect::<Vec<_>>().into_pyarray(py))
    }
}

/// The count of a discrete space, or the bounds of a box.
pub fn plain<'py>(py: Python<'py>, space: &Space) -> PyResult<Bound<'py, PyAny>> {
    match space {
        Space::Discrete(count) => Ok(count.into_pyobject(py)?.into_any()),
        Space::Box { low, high } => (low, high).into_pyobject(py).map(Bound::into_any),
    }
}
