//! Finding the levels among the paths that a user names.

use seta_envs::platformer::Legend;
use seta_envs::{InputError, read_text};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// In a folder, files with other endings are not levels.
const ENDINGS: [&str; 2] = ["txt", "lvl"];

#[derive(Clone, Debug, Default)]
pub struct Files {
    /// In natural order, each once. One that cannot be read is here too, and will be `invalid`.
    pub levels: Vec<PathBuf>,
    /// Text files in folders that hold sentences rather than tiles.
    pub skipped: Vec<PathBuf>,
}

impl Files {
    /// A named file is always taken for a level. Folders are searched to any depth.
    pub fn find(paths: &[PathBuf], legend: &Legend) -> Result<Self, InputError> {
        let mut files = Self::default();
        for path in paths {
            if !path.is_dir() {
                files.levels.push(path.clone());
                continue;
            }
            let visible = |entry: &DirEntry| {
                entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
            };
            for entry in WalkDir::new(path)
                .follow_links(true)
                .into_iter()
                .filter_entry(visible)
            {
                match entry {
                    Ok(entry) if entry.file_type().is_file() && has_ending(entry.path()) => {
                        let text = read_text(entry.path());
                        if text.is_ok_and(|(_, text)| legend.is_prose(&text)) {
                            files.skipped.push(entry.into_path());
                        } else {
                            files.levels.push(entry.into_path());
                        }
                    }
                    Err(error) if error.loop_ancestor().is_none() => {
                        let matters = |path: &&Path| path.is_dir() || has_ending(path);
                        files
                            .levels
                            .extend(error.path().filter(matters).map(Path::to_owned));
                    }
                    _ => {}
                }
            }
        }
        if files.levels.is_empty() {
            let folders: Vec<_> = paths.iter().map(|p| p.display().to_string()).collect();
            let message = "no levels here; a level is a .txt or .lvl file of tiles";
            return Err(InputError::new(&folders.join(", "), message));
        }
        let order = |a: &PathBuf, b: &PathBuf| {
            natord::compare(&a.to_string_lossy(), &b.to_string_lossy()).then_with(|| a.cmp(b))
        };
        files.levels.sort_by(order);
        let mut seen = HashSet::new();
        files
            .levels
            .retain(|path| seen.insert(path.canonicalize().unwrap_or(path.clone())));
        Ok(files)
    }

    /// Each level's path without the folders that all of them share.
    pub(super) fn names(&self) -> Vec<String> {
        let mut shared = self.levels.first().and_then(|path| path.parent());
        while let Some(folder) = shared.filter(|f| !self.levels.iter().all(|p| p.starts_with(f))) {
            shared = folder.parent();
        }
        let name = |path: &PathBuf| {
            let tail = shared.and_then(|folder| path.strip_prefix(folder).ok());
            tail.unwrap_or(path).display().to_string()
        };
        self.levels.iter().map(name).collect()
    }
}

fn has_ending(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ENDINGS
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known))
}
