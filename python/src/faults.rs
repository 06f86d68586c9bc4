//! Exceptions, on their way through Rust and back.

use pyo3::import_exception;
use pyo3::prelude::*;
use seta_core::RunError;
use std::cell::Cell;
use std::fmt::Display;
use std::time::{Duration, Instant};

import_exception!(seta.errors, InputError);
import_exception!(seta.errors, PlayError);

/// Asking takes the GIL, which a busy thread gives up only after some milliseconds.
const ASK_FOR_SIGNALS: Duration = Duration::from_millis(100);

thread_local! {
    /// The exception behind the `RunError` that is on its way up.
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
    static ASKED: Cell<Instant> = Cell::new(Instant::now());
}

/// Calls into Python. An exception is kept for [`bad_input`] or [`bad_play`] to raise again.
pub fn in_python<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, RunError> {
    Python::attach(call).map_err(|raised| {
        RAISED.set(Some(raised));
        RunError("Python raised an exception".into())
    })
}

/// Fails after Ctrl-C. It is cheap enough for inner loops.
pub fn check_signals() -> Result<(), RunError> {
    if ASKED.get().elapsed() < ASK_FOR_SIGNALS {
        return Ok(());
    }
    ASKED.set(Instant::now());
    in_python(|py| py.check_signals())
}

pub fn bad_input(error: impl Display) -> PyErr {
    let plain = || InputError::new_err(error.to_string());
    RAISED.take().unwrap_or_else(plain)
}

pub fn bad_play(error: impl Display) -> PyErr {
    let plain = || PlayError::new_err(error.to_string());
    RAISED.take().unwrap_or_else(plain)
}
