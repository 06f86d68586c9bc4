//! Finding the levels among the paths that a user names.

use seta_core::Record;
use seta_envs::InputError;
use seta_envs::platformer::{FileKind, Reader};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

#[derive(Clone, Debug, Default)]
pub struct Files {
    /// As the paths were given, each folder's in natural order, and each once. One that cannot be
    /// read is here too, and will be `invalid`.
    pub levels: Vec<PathBuf>,
    /// Text files in folders that hold sentences rather than tiles.
    pub skipped: Vec<PathBuf>,
}

impl Files {
    /// A named file is always taken for a level. Folders are searched to any depth.
    pub fn find(paths: &[PathBuf], reader: &Reader) -> Result<Self, InputError> {
        let mut files = Self::default();
        for path in paths {
            let first = files.levels.len();
            match path.is_dir() {
                true => files.search(path, reader),
                false => files.levels.push(path.clone()),
            }
            let order = |a: &PathBuf, b: &PathBuf| {
                natord::compare(&a.to_string_lossy(), &b.to_string_lossy()).then_with(|| a.cmp(b))
            };
            files.levels[first..].sort_by(order);
        }
        if files.levels.is_empty() {
            let folders: Vec<_> = paths.iter().map(|p| p.display().to_string()).collect();
            let message = "no levels here; a level is a .txt or .lvl file of tiles, a Tiled map or an LDtk project";
            return Err(InputError::new(&folders.join(", "), message));
        }
        let mut seen = HashSet::new();
        files
            .levels
            .retain(|path| seen.insert(path.canonicalize().unwrap_or(path.clone())));
        Ok(files)
    }

    /// It passes over what is hidden, editors' backups, and Seta's own results.
    fn search(&mut self, folder: &Path, reader: &Reader) {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_spare = entry.file_type().is_dir()
                && (name == "backups" || entry.path().join("results.json").exists());
            entry.depth() == 0 || !(name.starts_with('.') || is_spare)
        };
        for entry in WalkDir::new(folder)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_wanted)
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() => match reader.kind_of(entry.path()) {
                    FileKind::Level => self.levels.push(entry.into_path()),
                    FileKind::Prose => self.skipped.push(entry.into_path()),
                    FileKind::Other => {}
                },
                Err(error) if error.loop_ancestor().is_none() => {
                    let matters =
                        |path: &&Path| path.is_dir() || reader.kind_of(path) == FileKind::Level;
                    self.levels
                        .extend(error.path().filter(matters).map(Path::to_owned));
                }
                _ => {}
            }
        }
    }
}

/// Names each record by its path without the folders that all of them share.
pub(crate) fn name(records: &mut [Record]) {
    let paths: Vec<_> = records
        .iter()
        .map(|record| PathBuf::from(&record.path))
        .collect();
    let mut shared = paths.first().and_then(|path| path.parent());
    while let Some(folder) = shared.filter(|f| !paths.iter().all(|p| p.starts_with(f))) {
        shared = folder.parent();
    }
    for (record, path) in records.iter_mut().zip(&paths) {
        let tail = shared.and_then(|folder| path.strip_prefix(folder).ok());
        record.name = tail.unwrap_or(path).display().to_string();
    }
}
