//! Laying a user's settings over those that suit a scenario.

use super::{Settings, failed};
use serde::Serialize;
use seta_core::RunError;
use seta_envs::{from_toml, read_text};
use std::path::Path;
use toml::Table;

/// `base`, with the keys of a TOML file, and then with the fields of `flags` that are set.
pub fn tuned(
    base: &Settings,
    file: Option<&Path>,
    flags: impl Serialize,
) -> Result<Settings, RunError> {
    let mut table = Table::try_from(base).map_err(failed)?;
    if let Some(path) = file {
        let (name, (_, text)) = (path.display().to_string(), read_text(path).map_err(failed)?);
        // Read alone first, so that a fault has its place.
        let alone: Settings = from_toml(&name, &text).map_err(failed)?;
        (alone.check()).map_err(|why| RunError(format!("{name}: {why}")))?;
        table.extend(from_toml::<Table>(&name, &text).map_err(failed)?);
    }
    table.extend(Table::try_from(flags).map_err(failed)?);
    let settings: Settings = table.try_into().map_err(failed)?;
    settings.check().map(|()| settings)
}
