//! Two versions of some levels, side by side.

use seta_core::{Record, Study};
use seta_envs::InputError;
use seta_envs::platformer::{Choices, Reader};
use seta_indicators::edit::Comparison;
use std::path::Path;

#[derive(Clone, Debug)]
pub struct Versions<'a> {
    /// In the natural order of their names.
    pub pairs: Vec<Pair<'a>>,
    pub added: Vec<&'a Record>,
    pub removed: Vec<&'a Record>,
}

#[derive(Clone, Debug)]
pub struct Pair<'a> {
    pub old: &'a Record,
    pub new: &'a Record,
    pub comparison: Comparison,
}

impl<'a> Versions<'a> {
    /// Levels pair off by name, unless there is only one on each side.
    pub fn of(old: &'a Study, new: &'a Study) -> Self {
        let twin = |record: &Record| match (&old.records[..], &new.records[..]) {
            ([only], [_]) => Some(only),
            (all, _) => (all.iter().find(|other| other.name == record.name))
                .or_else(|| all.iter().find(|other| room(other) == room(record))),
        };
        let mut records: Vec<_> = new.records.iter().collect();
        records.sort_by(|a, b| natord::compare(&a.name, &b.name));
        let (mut pairs, mut added) = (Vec::new(), Vec::new());
        for new in records {
            match twin(new) {
                Some(old) => pairs.push(Pair::of(old, new)),
                None => added.push(new),
            }
        }
        let is_gone = |record: &&Record| pairs.iter().all(|pair| pair.old.name != record.name);
        Self {
            removed: old.records.iter().filter(is_gone).collect(),
            pairs,
            added,
        }
    }
}

impl<'a> Pair<'a> {
    pub fn of(old: &'a Record, new: &'a Record) -> Self {
        Self {
            old,
            new,
            comparison: Comparison::of(old, new),
        }
    }
}

/// The versions of one LDtk project may be in files of different names.
fn room(record: &Record) -> &str {
    record.name.rsplit('#').next().unwrap_or_default()
}

/// It reads an old copy as the new level is read, unless the copy has a seta.toml of its own.
pub fn reader_of_copy(old: &Path, new: &Path, mut choices: Choices) -> Result<Reader, InputError> {
    let usual = Reader::new(choices.clone())?;
    let project = |path| usual.setup(path).ok()?.project.file.canonicalize().ok();
    let (own, theirs) = (project(old), project(new));
    if own.is_none() || own == theirs {
        choices.project = choices.project.or(theirs);
        choices.copy = Some([old.to_owned(), new.to_owned()]);
    }
    Reader::new(choices)
}
