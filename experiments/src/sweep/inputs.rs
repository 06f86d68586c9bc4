//! The files that cells name, each read as seldom as memory allows.

use super::Fault;
use super::file::Kind;
use super::settings::Settings;
use crate::experience::{Analysis, Modules, Scenario, World};
use crate::rank::{Files, Who};
use serde_json::json;
use seta_envs::platformer::{Choices, Reader};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(super) struct Inputs {
    /// Where paths count from.
    pub base: PathBuf,
    /// The interpreter that has Seta's package.
    pub python: Option<PathBuf>,
    readers: Memo<Arc<Reader>>,
    players: Memo<Who>,
    analyses: Memo<Analysis>,
    /// What is known of a scenario, by all that went into reading it.
    pub facts: Memo<Facts>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Facts {
    /// The hash of all that a scenario was read from.
    pub hash: String,
    /// For the estimate of cost: a level's ticks of play, a site's patrols, or steps of training.
    pub size: f64,
}

impl Inputs {
    pub fn new(base: PathBuf, python: Option<PathBuf>) -> Self {
        Self {
            base,
            python,
            readers: Memo::new(256),
            players: Memo::new(256),
            analyses: Memo::new(256),
            facts: Memo::new(1 << 17),
        }
    }

    pub fn path(&self, written: &str) -> PathBuf {
        self.base.join(written)
    }

    /// A name such as `plain` is no file, and stays as it is.
    pub fn name_or_path(&self, written: &str) -> PathBuf {
        let path = self.path(written);
        let is_file = path.is_file() || path.extension().is_some();
        if is_file { path } else { written.into() }
    }

    /// Such as `CartPole-v1` or `module:factory`.
    pub fn is_pythons(&self, scenario: &str) -> bool {
        let version = scenario
            .rsplit_once("-v")
            .map(|(_, number)| number.parse::<u32>());
        let is_code = scenario.contains(':') && !scenario.contains(['/', '\\', '#']);
        (is_code || version.is_some_and(|number| number.is_ok())) && !self.path(scenario).exists()
    }

    pub fn choices(&self, cell: &Settings) -> Result<Choices, Fault> {
        Ok(Choices {
            physics: cell.physics.as_deref().map(|name| self.name_or_path(name)),
            legend: cell.legend.as_deref().map(|name| self.name_or_path(name)),
            project: cell.project.as_deref().map(|name| self.path(name)),
            changes: toml::Table::try_from(cell.group("physics"))?,
            copy: None,
        })
    }

    pub fn reader(&self, cell: &Settings) -> Result<Arc<Reader>, Fault> {
        let choices = self.choices(cell)?;
        (self.readers).get(json!(choices).to_string(), || {
            Ok(Reader::new(choices)?.into())
        })
    }

    pub fn player(&self, written: &str) -> Result<Who, Fault> {
        let read = || Ok(self.name_or_path(written).to_string_lossy().parse()?);
        self.players.get(written.to_owned(), read)
    }

    pub fn analysis(&self, cell: &Settings, world: World) -> Result<Analysis, Fault> {
        let key = json!([
            format!("{world:?}"),
            cell.experience,
            cell.goals,
            cell.group("experience")
        ]);
        let analysis = self.analyses.get(key.to_string(), || {
            let modules =
                Modules::read(&self.name_or_path(cell.experience.as_deref().unwrap_or("default")))?;
            let ready = modules.ready(world, |file| cell.amend("experience", file))?;
            Ok(ready.with(cell.claims()?, 0))
        });
        analysis.map(|own| Analysis {
            seed: cell.seed,
            ..own
        })
    }

    /// What a pattern matches and, for ranking, each level of a folder or an LDtk project.
    pub fn scenarios(
        &self,
        written: &str,
        kind: Kind,
        fixed: &Settings,
    ) -> Result<Vec<String>, Fault> {
        let mut paths = vec![self.path(written)];
        if written.contains(['*', '?']) && !paths[0].exists() {
            let pattern =
                Path::new(&glob::Pattern::escape(&self.base.to_string_lossy())).join(written);
            let options = glob::MatchOptions {
                require_literal_leading_dot: true,
                ..glob::MatchOptions::new()
            };
            paths =
                glob::glob_with(&pattern.to_string_lossy(), options)?.collect::<Result<_, _>>()?;
            paths.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
            if paths.is_empty() {
                return Err(format!("no file matches {written:?}, which leaves no cell").into());
            }
        } else if kind == Kind::Analyse && paths[0].is_dir() {
            let found = Scenario::find(&paths[0]).0;
            if !found.is_empty() {
                paths = found.iter().flat_map(|own| own.paths().to_vec()).collect();
            }
        } else if kind != Kind::Rank {
            return Ok(vec![written.to_owned()]);
        }
        if kind == Kind::Rank {
            // A fault of the physics or the legend is told for each cell.
            let reader = self.reader(fixed).unwrap_or_default();
            let levels = |path: PathBuf| match path.extension().map(|end| end.to_ascii_lowercase())
            {
                Some(end) if end == "ldtk" || end == "json" => {
                    let levels = reader.open(&path).levels.into_iter();
                    levels.map(|(path, _)| path.into()).collect()
                }
                _ => vec![path],
            };
            paths = Files::find(&paths, &reader)?
                .levels
                .into_iter()
                .flat_map(levels)
                .collect();
        }
        // An absolute path stays so, wherever the sweep's file is.
        let base = if Path::new(written).is_absolute() {
            Path::new("")
        } else {
            &self.base
        };
        let label = |path: &PathBuf| {
            path.strip_prefix(base)
                .unwrap_or(path)
                .display()
                .to_string()
        };
        Ok(paths.iter().map(label).collect())
    }

    /// A message that is the same wherever the sweep's folder is.
    pub fn told(&self, fault: &dyn std::fmt::Display) -> String {
        let (message, base) = (fault.to_string(), self.base.join(""));
        match self.base.parent() {
            Some(_) => message.replace(&*base.to_string_lossy(), ""),
            None => message,
        }
    }
}

type Place<T> = Arc<OnceLock<Result<T, String>>>;

/// Values by a key, each made once. When it is full it begins again.
pub(super) struct Memo<T> {
    known: Mutex<HashMap<String, Place<T>>>,
    room: usize,
}

impl<T: Clone> Memo<T> {
    fn new(room: usize) -> Self {
        let known = Mutex::default();
        Self { known, room }
    }

    pub fn get(&self, key: String, make: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= self.room && !known.contains_key(&key) {
            known.clear();
        }
        let place = known.entry(key).or_default().clone();
        drop(known);
        Ok(place
            .get_or_init(|| make().map_err(|why| why.to_string()))
            .clone()?)
    }
}
