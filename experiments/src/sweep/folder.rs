//! The folder of a sweep, and what it holds of a plan.

use super::{Fault, Plan, Warn};
use crate::store::{Cells, StoreError};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// It marks a folder as a sweep's, and is locked by a process that runs all of it.
const MARK: &str = ".seta-sweep";
const CELLS: &str = "cells";
/// What a merge replaces.
const MERGED: &str = "results.h5 results.json report.html summary.csv effects.csv cells.csv curves.csv plots studies";
/// No write takes this long, so an unfinished file of this age was left by a process that was killed.
const ABANDONED: Duration = Duration::from_hours(6);

#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

/// The numbers of a plan's cells, by how far they are.
#[derive(Debug, Default)]
pub struct State {
    pub done: Vec<usize>,
    /// With the reason.
    pub failed: Vec<(usize, String)>,
    pub missing: Vec<usize>,
    /// Those of the failed that ran twice, and failed for the same reason.
    pub hopeless: HashSet<usize>,
}

impl Folder {
    /// It writes nothing, and refuses a folder in which a sweep would replace other files.
    pub fn at(path: &Path) -> Result<Self, Fault> {
        let taken = MERGED.split(' ').find(|name| path.join(name).exists());
        match taken.filter(|_| !path.join(MARK).exists()) {
            Some(name) => Err(format!(
                "{} has a {name} that is not a sweep's; give --out a new folder",
                path.display()
            )
            .into()),
            None => Ok(Self(path.to_owned())),
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn cells(&self) -> PathBuf {
        self.0.join(CELLS)
    }

    /// Where a training cell keeps its checkpoint, policy and learning curve.
    pub(super) fn training(&self, key: &str) -> PathBuf {
        self.0.join("training").join(key)
    }

    /// Makes it, and clears away what killed processes have left.
    pub fn prepare(&self) -> Result<File, StoreError> {
        fs::create_dir_all(self.cells()).map_err(StoreError::writing(&self.0))?;
        for entry in [self.0.clone(), self.cells()]
            .iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten()
        {
            let age = entry
                .metadata()
                .and_then(|data| data.modified())
                .map(|time| time.elapsed());
            let name = entry.file_name().to_string_lossy().into_owned();
            if [".partial-", ".update-partial-"]
                .iter()
                .any(|start| name.starts_with(start))
                && age.is_ok_and(|age| age.is_ok_and(|age| age > ABANDONED))
            {
                fs::remove_file(entry.path())
                    .or_else(|_| fs::remove_dir_all(entry.path()))
                    .ok();
            }
        }
        let mark = File::options()
            .create(true)
            .append(true)
            .open(self.0.join(MARK));
        mark.map_err(StoreError::writing(&self.0))
    }

    /// As [`Self::prepare`], and then waits for any other process that runs the whole sweep. That
    /// only spares work, so a file system without locks is no error.
    pub fn claim(&self, waiting: impl FnOnce()) -> Result<File, StoreError> {
        let mark = self.prepare()?;
        if let Err(TryLockError::WouldBlock) = mark.try_lock() {
            waiting();
            mark.lock().ok();
        }
        Ok(mark)
    }

    /// In the order of their names.
    pub(super) fn files(&self) -> Result<Vec<PathBuf>, Fault> {
        if !self.cells().exists() {
            return Ok(Vec::new());
        }
        let paths =
            fs::read_dir(self.cells()).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> =
            paths.map_err(|why| format!("cannot read {}: {why}", self.cells().display()))?;
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "h5"));
        paths.sort();
        Ok(paths)
    }

    /// A damaged file is set aside, so that its cells count as missing and are run again.
    pub(super) fn usable<T>(read: Result<T, StoreError>, warn: Warn) -> Result<Option<T>, Fault> {
        let error = match read {
            Ok(content) => return Ok(Some(content)),
            Err(error) => error,
        };
        match &error {
            StoreError::Damaged { path, .. } | StoreError::Foreign { path } => {
                let aside = path.with_extension("damaged");
                fs::rename(path, &aside).ok();
                warn(format!(
                    "{} cannot be read, so its cells count as missing",
                    aside.display()
                ));
            }
            // Another machine has just replaced it, or set it aside.
            StoreError::Read { cause, .. }
                if matches!(
                    cause.kind(),
                    std::io::ErrorKind::StaleNetworkFileHandle | std::io::ErrorKind::NotFound
                ) => {}
            _ => return Err(error.into()),
        }
        Ok(None)
    }

    pub fn state(&self, plan: &Plan, warn: Warn) -> Result<State, Fault> {
        let mut failures: HashMap<_, _> = plan.cells().map(|cell| (plan.key(cell), None)).collect();
        let mut repeated = HashSet::new();
        for files in self.files()?.chunks(64) {
            let read = files
                .par_iter()
                .map(|file| Self::usable(Cells::read_heads(file), warn));
            for head in read
                .collect::<Result<Vec<_>, _>>()?
                .into_iter()
                .flatten()
                .flatten()
            {
                if let Some(known) = failures.get_mut(&*head.key)
                    && known
                        .as_ref()
                        .is_none_or(|failure: &String| !failure.is_empty())
                {
                    match known.as_ref() == Some(&head.failure) {
                        true => repeated.insert(head.key),
                        false => repeated.remove(&head.key),
                    };
                    *known = Some(head.failure);
                }
            }
        }
        let mut state = State::default();
        for cell in plan.cells() {
            match plan.fault(cell).or(failures[plan.key(cell)].as_deref()) {
                Some("") => state.done.push(cell),
                Some(reason) => state.failed.push((cell, reason.to_owned())),
                None => state.missing.push(cell),
            }
            state
                .hopeless
                .extend(repeated.contains(plan.key(cell)).then_some(cell));
        }
        Ok(state)
    }
}

impl State {
    /// What a run would do. A failure may have been the machine's, so it is tried again,
    /// unless it is hopeless.
    pub fn wanted(&self, plan: &Plan) -> Vec<usize> {
        let failed = self.failed.iter().map(|(cell, _)| *cell);
        let again =
            failed.filter(|&cell| plan.fault(cell).is_none() && !self.hopeless.contains(&cell));
        self.missing.iter().copied().chain(again).collect()
    }
}
