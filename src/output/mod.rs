//! What reaches the terminal and the disk.

mod disk;
mod interrupt;
mod terminal;

pub use disk::{check_writable, save, save_again, write, write_study, write_study_within};
pub use interrupt::{INTERRUPTED, defer_interrupt, heed_interrupt, stop_cleanly_on_interrupt};
pub use terminal::{
    all_laid_out, laid_out, note, print, progress_bar, tell, tell_file, tell_notes,
};

use crate::Result;
use crate::options::Common;
use serde_json::Value;
use seta_core::Study;
use std::path::{Path, PathBuf};

/// Saves a study along with whatever `more` writes, and shows it even if that fails.
pub fn give_study(
    study: &Study,
    label: &str,
    common: &Common,
    more: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let saved = save(common.out(), label, |folder| {
        write_study(study, folder).and_then(|()| more(folder))
    });
    show(study, saved.as_deref().ok(), common)?;
    saved
}

/// Prints a study as JSON or as a table, and says where its files are.
pub fn show(study: &Study, folder: Option<&Path>, common: &Common) -> Result<()> {
    match common.json {
        true => conclude(seta_reports::json(study), "", folder, common),
        false => conclude(
            Value::Null,
            &laid_out(seta_reports::table(study)),
            folder,
            common,
        ),
    }
}

/// Prints the document or the text, as was asked.
pub fn answer(document: &Value, text: &str, common: &Common) -> Result<()> {
    match common.json {
        true => print(&format!("{document}\n")),
        false => print(text),
    }
}

/// The same, and says where the files are.
pub fn conclude(
    mut document: Value,
    text: &str,
    folder: Option<&Path>,
    common: &Common,
) -> Result<()> {
    document["folder"] = folder.map(|folder| folder.display().to_string()).into();
    answer(&document, text, common)?;
    let page = folder.map(|folder| folder.join("report.html"));
    if let Some(page) = page.filter(|page| page.exists()) {
        tell_file("report", &page);
    }
    Ok(())
}
