//! `seta.toml`: how a game's levels are to be read.

use super::level::{Marks, Meaning};
use super::{Physics, PhysicsFile, Rooms};
use crate::text::from_toml;
use crate::{InputError, read_text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

/// How a game's levels are read. Paths count from this file's folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    /// Files and folders, in the order of play. A command without a path takes these.
    pub levels: Vec<PathBuf>,
    /// A preset, a file, or a table with the keys of such a file.
    #[schemars(with = "Option<PhysicsEntry>")]
    physics: Option<toml::Value>,
    /// For text levels: a preset, or a TOML or JSON file.
    pub(super) legend: Option<PathBuf>,
    pub(super) rooms: Rooms,
    /// What classes, layers, IntGrid values and images mean, in any letter case.
    names: BTreeMap<String, String>,
    /// Starts and exits, by the level's file. `#` and its name pick a level of an LDtk project.
    level: BTreeMap<String, Marks>,
    /// The intended difficulty at evenly spaced moments, from the first level to the last.
    pub curve: Vec<f64>,
    #[serde(skip)]
    pub file: PathBuf,
    /// The keys of `level`, by the name of their file.
    #[serde(skip)]
    keys: BTreeMap<OsString, Vec<String>>,
}

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it only describes the key")]
enum PhysicsEntry {
    Name(String),
    Table(Box<Physics>),
}

/// The table by itself, so that a fault in it has a place.
#[derive(Deserialize)]
struct Inline {
    #[serde(rename = "physics")]
    _physics: Physics,
}

impl Project {
    pub const FILE: &str = "seta.toml";

    pub fn read(path: &Path) -> Result<Self, InputError> {
        let (file, (_, text)) = (path.display().to_string(), read_text(path)?);
        let mut project: Self = from_toml(&file, &text)?;
        if project
            .physics
            .as_ref()
            .is_some_and(|physics| !physics.is_str())
        {
            from_toml::<Inline>(&file, &text)?;
        }
        project.file = path.to_owned();
        for key in project.level.keys() {
            let name = split(Path::new(key))
                .0
                .file_name()
                .unwrap_or_default()
                .to_owned();
            project.keys.entry(name).or_default().push(key.clone());
        }
        project.levels = project
            .levels
            .iter()
            .map(|level| project.folder().join(level))
            .collect();
        Ok(project)
    }

    /// The whole paths of its `levels`.
    pub(super) fn listed(&self) -> HashSet<PathBuf> {
        let files = self.levels.iter().map(|path| split(path).0);
        files.filter_map(|file| file.canonicalize().ok()).collect()
    }

    /// The nearest file in a level's folder or above: along its path as written, so that a link
    /// belongs to the project that has it, and then along its real one.
    pub(super) fn nearest(level: &Path) -> Option<PathBuf> {
        let goes_back = |path: &PathBuf| path.components().any(|part| part == Component::ParentDir);
        let written = std::path::absolute(level)
            .ok()
            .filter(|path| !goes_back(path));
        let paths = [written, level.canonicalize().ok()];
        let folders = paths.iter().flatten().flat_map(|path| path.ancestors());
        let nearest = folders
            .map(|folder| folder.join(Self::FILE))
            .find(|file| file.is_file())?;
        let is_here = std::path::absolute(Self::FILE).is_ok_and(|here| here == nearest);
        Some(if is_here { Self::FILE.into() } else { nearest })
    }

    pub(super) fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }

    fn fault(&self, message: String) -> InputError {
        InputError::new(&self.file.display().to_string(), message)
    }

    pub(super) fn physics(&self) -> Result<PhysicsFile, InputError> {
        match &self.physics {
            Some(toml::Value::Table(table)) => Ok(PhysicsFile::of(
                &self.file.display().to_string(),
                table.clone(),
            )),
            Some(toml::Value::String(name)) => PhysicsFile::load(Path::new(name), self.folder()),
            _ => Ok(PhysicsFile::default()),
        }
    }

    /// By names in small letters.
    pub(super) fn names(&self, physics: &Physics) -> Result<BTreeMap<String, Meaning>, InputError> {
        let entry = |(name, meaning): (&String, &String)| {
            let unknown = || self.fault(format!("[names] {name:?}: {}", Meaning::unknown(meaning)));
            Ok((
                name.to_lowercase(),
                Meaning::named(meaning, physics).ok_or_else(unknown)?,
            ))
        };
        self.names.iter().map(entry).collect()
    }

    /// The marks for a level, which is one of the `parts` of its file. The end of a path will do as
    /// a key.
    pub(super) fn marks(
        &self,
        path: &Path,
        part: &str,
        parts: &[&str],
    ) -> Result<Marks, InputError> {
        let whole = path.canonicalize().unwrap_or(path.to_owned());
        let mut found = Marks::default();
        for key in self
            .keys
            .get(path.file_name().unwrap_or_default())
            .into_iter()
            .flatten()
        {
            let (file, room) = split(Path::new(key));
            let exact = self.folder().join(&file).canonicalize().ok();
            if !exact.map_or(whole.ends_with(&file) || path.ends_with(&file), |exact| {
                exact == whole
            }) {
                continue;
            }
            if room
                .as_ref()
                .map_or(parts.len() > 1, |room| !parts.contains(&room.as_str()))
            {
                let (file, names) = (file.display(), parts.join(", "));
                return Err(self.fault(format!(
                    "[level.{key:?}] must name a level, as in \"{file}#{}\"; there are {names}",
                    parts[0]
                )));
            }
            if room.is_none_or(|room| room == part) {
                found = self.level[key].clone();
            }
        }
        Ok(found)
    }

    /// The keys of `[level]` that fit none of these files, nor any that exists.
    pub fn idle_keys(&self, files: &[PathBuf]) -> Vec<&str> {
        let is_idle = |key: &&String| {
            let (file, _) = split(Path::new(key));
            !self.folder().join(&file).exists()
                && !files.iter().any(|path| split(path).0.ends_with(&file))
        };
        self.level
            .keys()
            .filter(is_idle)
            .map(String::as_str)
            .collect()
    }
}

/// `world.ldtk#Cave` as a file and the name of a level in it.
pub(super) fn split(path: &Path) -> (PathBuf, Option<String>) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_project = |file: &str| {
        [".ldtk", ".json"]
            .iter()
            .any(|ending| file.to_lowercase().ends_with(ending))
    };
    match name.rsplit_once('#') {
        Some((file, part)) if is_project(file) => {
            (path.with_file_name(file), Some(part.to_owned()))
        }
        _ => (path.to_owned(), None),
    }
}
