//! Traces that were recorded in a user's own game, as CSV or JSON Lines. `docs/experience.md`
//! describes the columns.

mod clock;
mod columns;
mod lines;

use crate::text::{ending, read_text_within};
use crate::{InputError, Sheet};
use seta_core::Trace;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_BYTES: u64 = 256 << 20;
const ENDINGS: [&str; 4] = ["csv", "tsv", "jsonl", "ndjson"];

#[derive(Clone, Debug, PartialEq)]
pub struct Recorded {
    /// Its file, and after `#` which of that file's plays it is, if there are several.
    pub name: String,
    /// The file's name, unless a column says.
    pub player: String,
    pub trace: Trace,
}

/// By its name.
pub fn is_trace(path: &Path) -> bool {
    ENDINGS.contains(&ending(path).as_str())
}

/// The files in a folder, at any depth and in natural order, but for what is hidden and for Seta's
/// own results. A file is itself.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>, InputError> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        entry.depth() == 0 || !(is_hidden || entry.path().join("results.json").exists())
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(path)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_wanted)
    {
        let unread = |why| {
            InputError::new(
                &path.display().to_string(),
                format!("cannot be read: {why}"),
            )
        };
        files.extend(Some(entry.map_err(unread)?.into_path()).filter(|file| !file.is_dir()));
    }
    files.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(files)
}

/// The traces in these files and folders. There is at least one.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Recorded>, InputError> {
    let (mut all, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for path in paths {
        let mut files = files_in(path)?;
        files.retain(|file| file == path || is_trace(file));
        if files.is_empty() {
            let message = "no traces here; a trace is a .csv or .jsonl file";
            return Err(InputError::new(&path.display().to_string(), message));
        }
        for file in files {
            if seen.insert(file.canonicalize().unwrap_or(file.clone())) {
                let (_, text) = read_text_within(&file, MAX_BYTES)?;
                all.extend(parse(&file.display().to_string(), &text)?);
            }
        }
    }
    Ok(all)
}

pub fn parse(file: &str, text: &str) -> Result<Vec<Recorded>, InputError> {
    let list = text.trim_start().strip_prefix('[');
    if list.is_some_and(|rest| rest.trim_start().starts_with('{')) {
        let message =
            "this is one JSON list; a trace has one object a line, as `jq -c '.[]'` prints";
        return Err(InputError::new(file, message).at(1, 1));
    }
    let sheet = match text.trim_start().starts_with('{') {
        true => lines::sheet(file, text)?,
        false => Sheet::parse(file, text, &clock::NAMES, "`time` and some signal")?,
    };
    columns::plays(file, &sheet)
}
