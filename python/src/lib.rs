//! The native half of the Python package. `seta/_native.pyi` describes it, and only the package
//! itself calls it.

mod batch;
mod faults;
mod foreign;
mod policy;
mod render;
mod results;
mod robustness;
mod training;
mod world;

use pyo3::prelude::*;
use std::ffi::OsString;
use std::path::PathBuf;

/// Runs the command line, and gives its exit code.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>, python: PathBuf) -> u8 {
    py.detach(|| seta::main(arguments, Some(python)))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<policy::Policy>()?;
    module.add_class::<robustness::Robustness>()?;
    module.add_class::<results::Sweep>()?;
    module.add_class::<training::Training>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(results::check_writable, module)?)?;
    module.add_function(wrap_pyfunction!(results::save, module)?)?;
    module.add_function(wrap_pyfunction!(results::table, module)?)
}
