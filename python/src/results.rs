//! The folders of results.

use crate::faults::bad_input;
use pyo3::prelude::*;
use seta_core::swept::Swept;
use seta_experiments::store::{self, RunFolder, StoreError};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The header and the rows that the command line prints for a stored study.
#[pyfunction]
pub fn table(py: Python<'_>, path: PathBuf) -> PyResult<(Vec<String>, Vec<Vec<String>>)> {
    let study = py.detach(|| store::read(&path)).map_err(bad_input)?;
    let table = seta_reports::table(&study);
    Ok((table.header, table.rows))
}

#[pyfunction]
pub fn check_writable(parent: PathBuf) -> PyResult<()> {
    let folder = RunFolder::begin(&parent, "probe");
    folder.map(drop).map_err(bad_input)
}

/// Makes a new numbered folder in `parent` with all the files, or nothing at all.
#[pyfunction]
pub fn save(parent: PathBuf, label: &str, files: BTreeMap<String, Vec<u8>>) -> PyResult<PathBuf> {
    let folder = RunFolder::begin(&parent, label).map_err(bad_input)?;
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content)?;
    }
    folder.commit().map_err(bad_input)
}

#[pyclass(module = "seta._native", frozen)]
pub struct Sweep(Swept);

#[pymethods]
impl Sweep {
    /// None for a file of another kind.
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> PyResult<Option<Self>> {
        match py.detach(|| store::read_sweep(&path)) {
            Err(StoreError::Foreign { .. }) => Ok(None),
            swept => swept.map(|swept| Some(Self(swept))).map_err(bad_input),
        }
    }

    fn json(&self) -> String {
        seta_reports::sweep::json(&self.0).to_string()
    }

    /// The header, and the rows as JSON.
    fn sheet(&self, name: &str) -> PyResult<(Vec<String>, String)> {
        let sheets = seta_reports::sweep::sheets(&self.0);
        let names = sheets.each_ref().map(|sheet| sheet.name).join(", ");
        let sheet = sheets.into_iter().find(|sheet| sheet.name == name);
        let sheet = sheet
            .ok_or_else(|| bad_input(format!("a sweep has the tables {names}, not {name:?}")))?;
        let rows = sheet
            .rows
            .map(|row| serde_json::Value::from(row).to_string());
        Ok((
            sheet.header,
            format!("[{}]", rows.collect::<Vec<_>>().join(",")),
        ))
    }
}
