//! The files of cybersickness prediction: videos, input logs, tables, ratings and models.

mod table;
mod video;

pub use table::{csv, rate, read_table};
pub use video::{Watched, watch};

use crate::pad::stored;
use seta_envs::InputError;
use seta_indicators::sickness::{FORMAT, Minutes, Model};
use std::path::{Path, PathBuf};

/// A model that `seta sickness train` has saved.
pub fn read(path: &Path) -> Result<Model, InputError> {
    stored::read(path, FORMAT, "seta sickness train", Model::is_sound)
}

/// The minutes of several tables, with their own ratings or those of another file.
pub fn rated(tables: &[PathBuf], ratings: Option<&Path>) -> Result<Minutes, InputError> {
    let mut minutes = Minutes::default();
    for path in tables {
        let appended = minutes.append(read_table(path, &[])?);
        appended.map_err(|why| InputError::new(&path.display().to_string(), why.to_string()))?;
    }
    if let Some(path) = ratings {
        rate(&mut minutes, path)?;
    }
    Ok(minutes)
}
