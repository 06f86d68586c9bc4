//! Finding the action logs of a map.

use seta_envs::{InputError, ending};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The work grows with the square of their number.
const MAX_LOGS: usize = 1000;

/// The files that are named, and the logs at any depth in the folders, each once and in order.
/// Where some logs of a folder have the map's name in their own, the rest are of other maps.
pub fn logs_at(paths: &[PathBuf], map: &Path) -> Result<Vec<PathBuf>, InputError> {
    let (mut logs, mut real) = (Vec::new(), BTreeSet::new());
    for path in paths {
        let found = match path.is_dir() {
            true => logs_in(path, map)?,
            false => vec![path.clone()],
        };
        let new = |log: &PathBuf| real.insert(log.canonicalize().unwrap_or_else(|_| log.clone()));
        logs.extend(found.into_iter().filter(new));
        if logs.len() > MAX_LOGS {
            let message = format!("over the limit of {MAX_LOGS} logs; take a sample");
            return Err(InputError::new(&path.display().to_string(), message));
        }
    }
    logs.sort();
    Ok(logs)
}

fn logs_in(folder: &Path, map: &Path) -> Result<Vec<PathBuf>, InputError> {
    let fault = |message: String| InputError::new(&folder.display().to_string(), message);
    let mut logs = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry.map_err(|error| fault(format!("cannot be read: {error}")))?;
        if is_log(entry.path()) {
            logs.push(entry.into_path());
        }
    }
    if logs.is_empty() {
        let message = "no action logs here: .txt files with lines such as [7, 'dd']";
        return Err(fault(message.to_owned()));
    }
    let name = words(map);
    if logs.iter().any(|log| words(log).contains(&name)) {
        logs.retain(|log| words(log).contains(&name));
    }
    Ok(logs)
}

/// Of a file's name, with a space on both sides of each, so that `level1` is not in `level10`.
fn words(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let spaced = stem.replace(|letter: char| !letter.is_alphanumeric(), " ");
    format!(" {} ", spaced.to_lowercase())
}

/// One that cannot be read counts, so that reading it tells why.
fn is_log(path: &Path) -> bool {
    if !path.is_file() || ending(path) != "txt" {
        return false;
    }
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(64).read_to_end(&mut head));
    read.is_err() || head.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'[')
}
