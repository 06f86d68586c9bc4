//! The folders of results.

use crate::faults::bad_input;
use pyo3::prelude::*;
use seta_experiments::store::{self, RunFolder};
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
