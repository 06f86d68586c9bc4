//! The files of a merged sweep.

mod page;
mod sheets;

pub(crate) use page::by_interest;
pub use page::{json, lead, table};
pub use sheets::{Sheet, sheets};

use crate::plots::effects;
use crate::{ReportError, portable};
use seta_core::swept::Swept;
use std::path::Path;

/// More plots than this are not drawn; `effects.csv` has their numbers.
const MOST_PLOTS: usize = 400;

/// Writes the page, the JSON, the sheets and the plots into `folder`, which must exist. `links` are
/// the words and the paths of further pages.
pub fn write_all(swept: &Swept, links: &[[String; 2]], folder: &Path) -> Result<(), ReportError> {
    for sheet in sheets(swept) {
        let path = folder.join(format!("{}.csv", sheet.name));
        (sheet.write(&path)).map_err(|why| ReportError::Write {
            path,
            cause: why.into(),
        })?;
    }
    let path = folder.join("plots");
    std::fs::create_dir(&path).map_err(|cause| ReportError::Write { path, cause })?;
    let mut plots = Vec::new();
    for effect in effects::all(swept).take(MOST_PLOTS) {
        let stem = effect
            .names()
            .map(|name| format!("{:.60}", portable(name)))
            .join("--");
        let mut path = folder.join(format!("plots/{stem}.svg"));
        if path.exists() {
            path.set_extension(format!("{}.svg", plots.len()));
        }
        plots.push((effect.study, crate::write(&path, effect.draw())?));
    }
    crate::write(
        &folder.join("report.html"),
        page::summary(swept, &plots, links).html(),
    )?;
    crate::write(
        &folder.join("results.json"),
        Ok(format!("{:#}\n", json(swept))),
    )
    .map(drop)
}
