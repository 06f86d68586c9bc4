//! Writing and showing a merged sweep.

use super::{extend, warn};
use crate::options::Common;
use crate::{Result, output};
use serde_json::Value;
use seta_core::swept::Swept;
use seta_experiments::store;
use seta_experiments::sweep::{Folder, Merged, Plan, merge};
use seta_reports::{portable, printable, sweep};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The rows and readings of each study that a terminal is shown.
const SHOWN: [usize; 2] = [30, 2];

pub(super) fn write(plan: &Plan, folder: &Folder) -> Result<Swept> {
    let Merged { swept, details } = merge(plan, folder, &warn)?;
    let written = output::save_again(folder.path(), |fresh| {
        let mut links = Vec::new();
        for (number, detail) in (1..).zip(&details) {
            let mut inner = format!("studies/{:.60}", portable(&detail.name));
            if details
                .iter()
                .filter(|other| portable(&other.name) == portable(&detail.name))
                .count()
                > 1
            {
                inner += &format!("-{number}");
            }
            output::write_study_within(&detail.study, &fresh.join(&inner))?;
            links.push([
                format!("The report of {}", swept.in_words(&detail.choice)),
                inner + "/report.html",
            ]);
        }
        store::write_sweep(&swept, &fresh.join("results.h5"))?;
        sweep::write_all(&swept, &links, fresh).map_err(Into::into)
    })?;
    remove_outdated(folder.path(), &written.into_iter().collect());
    Ok(swept)
}

/// The plots and reports of settings that the sweep no longer has. A user's own files stay.
fn remove_outdated(folder: &Path, written: &HashSet<PathBuf>) {
    let entries = ["plots", "studies"]
        .into_iter()
        .flat_map(|inner| std::fs::read_dir(folder.join(inner)));
    for path in entries
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| !written.contains(path))
    {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.matches("--").count() >= 2 && name.ends_with(".svg") {
            std::fs::remove_file(&path).ok();
        } else if store::read(&path.join("results.h5")).is_ok() {
            std::fs::remove_dir_all(&path).ok();
        }
    }
}

/// `document` has what is known of the run beside the result.
pub fn show(swept: &Swept, mut document: Value, folder: &Path, common: &Common) -> Result<()> {
    extend(&mut document, sweep::json(swept));
    document["summary"] = folder.join("summary.csv").display().to_string().into();
    let tables = (0..swept.settings[0].values.len()).map(|study| sweep::table(swept, study, SHOWN));
    let tables = tables.filter(|table| !table.rows.is_empty()).map(|table| {
        let more = if table.rows.len() == SHOWN[0] {
            " …\n"
        } else {
            ""
        };
        format!("{}{more}\n", output::laid_out(table))
    });
    let text = tables.collect::<String>() + &printable(&sweep::lead(swept)) + "\n";
    output::conclude(document, &text, Some(folder), common)
}
