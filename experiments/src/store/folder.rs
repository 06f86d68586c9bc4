//! The folder of one run, which appears whole or not at all.

use super::StoreError;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use walkdir::WalkDir;

/// A hidden folder to write a run's files in. Dropping it uncommitted removes it.
#[derive(Debug)]
pub struct RunFolder {
    staging: TempDir,
    parent: PathBuf,
    label: String,
}

impl RunFolder {
    /// Creates `parent` if need be, and the staging folder in it.
    pub fn begin(parent: &Path, label: &str) -> Result<Self, StoreError> {
        fs::create_dir_all(parent).map_err(StoreError::writing(parent))?;
        let staging = TempDir::with_prefix_in(format!(".{label}-partial-"), parent)
            .map_err(StoreError::writing(parent))?;
        Ok(Self {
            staging,
            parent: parent.to_owned(),
            label: label.to_owned(),
        })
    }

    /// Where to write until [`Self::commit`].
    pub fn path(&self) -> &Path {
        self.staging.path()
    }

    /// Puts the files on disk, and renames the folder to the first free `<label>-001`, `-002`, ...
    pub fn commit(mut self) -> Result<PathBuf, StoreError> {
        sync_tree(self.path()).map_err(StoreError::writing(&self.parent))?;
        let target = self.claim().map_err(StoreError::writing(&self.parent))?;
        if let Err(cause) = fs::rename(self.path(), &target) {
            fs::remove_dir(&target).ok();
            return Err(StoreError::writing(&target)(cause));
        }
        self.staging.disable_cleanup(true);
        sync_folder(&self.parent);
        Ok(target)
    }

    /// Moves each file, at one stroke, to the same place in the parent itself, and gives those places.
    pub fn spread(self) -> Result<Vec<PathBuf>, StoreError> {
        let spread = || {
            sync_tree(self.path())?;
            let (entries, mut targets) =
                (WalkDir::new(self.path()).sort_by_file_name(), Vec::new());
            for entry in entries.min_depth(1) {
                let entry = entry?;
                let target = self.parent.join(
                    entry
                        .path()
                        .strip_prefix(self.path())
                        .map_err(io::Error::other)?,
                );
                match entry.file_type().is_dir() {
                    true => fs::create_dir_all(&target)?,
                    false => fs::rename(entry.path(), &target)?,
                }
                targets.push(target);
            }
            Ok(targets)
        };
        spread().map_err(StoreError::writing(&self.parent))
    }

    /// Takes a name by creating an empty folder: only one process can, and it needs no locks.
    fn claim(&self) -> io::Result<PathBuf> {
        let mut number = 1_u64;
        loop {
            let target = self.parent.join(format!("{}-{number:03}", self.label));
            match fs::create_dir(&target) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                result => return result.map(|()| target),
            }
        }
    }
}

/// Some file systems report a full disk only now.
fn sync_tree(folder: &Path) -> io::Result<()> {
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            // Windows syncs only what is open for writing.
            File::options().write(true).open(entry.path())?.sync_all()?;
        } else if entry.file_type().is_dir() {
            sync_folder(entry.path());
        }
    }
    Ok(())
}

/// Not every system can sync a folder, so a refusal is no error.
fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}
