//! Folders of results, which are whole or absent.

use crate::Result;
use seta_core::Study;
use seta_experiments::store::{self, RunFolder};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Held while files are being written.
pub(super) static WRITING: Mutex<()> = Mutex::new(());

/// Fails if no result can be saved in `parent`.
pub fn check_writable(parent: &Path) -> Result<()> {
    let _writing = WRITING.lock();
    Ok(RunFolder::begin(parent, "rank").map(drop)?)
}

/// Makes a new numbered folder in `parent` with all that `write` writes, or nothing at all.
pub fn save(
    parent: &Path,
    label: &str,
    write: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let _writing = WRITING.lock();
    let folder = RunFolder::begin(parent, label)?;
    write(folder.path())?;
    Ok(folder.commit()?)
}

/// Writes the stored result, and all that is drawn from it.
pub fn write_study(study: &Study, folder: &Path) -> Result<()> {
    store::write(study, &folder.join("results.h5"))?;
    Ok(seta_reports::write_all(study, folder)?)
}

/// Replaces in a folder the files that `write` writes, each at one stroke, and gives their paths.
pub fn save_again(folder: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<Vec<PathBuf>> {
    let _writing = WRITING.lock();
    let fresh = RunFolder::begin(folder, "update")?;
    write(fresh.path())?;
    Ok(fresh.spread()?)
}

/// Writes a file, and the folders that it is in.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let written = folder.and_then(|()| std::fs::write(path, content));
    written.map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

/// A study in a folder of its own, inside that of an answer.
pub fn write_study_within(study: &Study, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    write_study(study, folder)
}
