//! A physics and a legend, by name or from files.

use super::{Legend, Physics};
use crate::{InputError, read_text};
use std::path::Path;

/// Each is `default` (also called `mario`), or a TOML file.
pub fn load(physics: &Path, legend: &Path) -> Result<(Physics, Legend), InputError> {
    let (file, text) = source(physics, "")?;
    let physics = Physics::parse(&file, &text)?;
    let (file, text) = source(legend, Legend::DEFAULT_TOML)?;
    let legend = Legend::parse(&file, &text, &physics)?;
    Ok((physics, legend))
}

fn source(path: &Path, default: &str) -> Result<(String, String), InputError> {
    let name = path.display().to_string();
    let text = match name.to_lowercase().as_str() {
        "default" | "mario" => default.to_owned(),
        _ => read_text(path)?.1,
    };
    Ok((name, text))
}
