//! The files of cybersickness prediction: videos, input logs, tables, ratings and models.

mod table;
mod video;

pub use table::{csv, rate, read_table};
pub use video::{Watched, watch};

use crate::pad::stored;
use seta_envs::InputError;
use seta_indicators::sickness::{FORMAT, Model};
use std::path::Path;

/// A model that `seta sickness train` has saved.
pub fn read(path: &Path) -> Result<Model, InputError> {
    stored::read(path, FORMAT, "seta sickness train", Model::is_sound)
}
