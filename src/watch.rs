//! `seta rank --watch`

use crate::diff::sentence;
use crate::options::{Common, Levels, measure};
use crate::{Result, output};
use notify::{Event, RecursiveMode, Watcher};
use seta_core::{Estimate, Record, Study};
use seta_experiments::edit::Pair;
use seta_experiments::rank::{Onlooker, Settings};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// An editor saves in several steps, which are over after this much quiet.
const QUIET: Duration = Duration::from_millis(40);

/// It ends only by Ctrl-C. One folder of results is kept up to date.
pub fn run(levels: &Levels, mut settings: Settings, common: &Common) -> Result<u8> {
    settings.cache = Some(common.cache());
    // Nobody is waiting for one level until all have been ranked once.
    let has_ranked = Arc::new(AtomicBool::new(false));
    let is_awaited = has_ranked.clone();
    settings.onlooker = Some(Arc::new(Onlooker::new(move |path, difficulty| {
        if is_awaited.load(Ordering::Relaxed) {
            first_look(path, difficulty);
        }
    })));
    output::check_writable(common.out())?;
    let out = common.out().canonicalize()?;
    let (sender, changes) = mpsc::channel();
    let listen = move |event: notify::Result<Event>| {
        let is_ours = |event: &Event| {
            event.kind.is_access() || event.paths.iter().all(|path| is_result(path, &out))
        };
        if !event.is_ok_and(|event| is_ours(&event)) {
            sender.send(()).ok();
        }
    };
    let mut watcher = notify::recommended_watcher(listen)?;

    let mut last: Option<(Study, PathBuf)> = None;
    let mut watched = Vec::new();
    loop {
        let ranked = sources(levels).and_then(|sources| {
            for source in sources {
                if !watched.contains(&source) {
                    watcher.watch(&source.0, source.1)?;
                    watched.push(source);
                }
            }
            let (files, reader) = levels.open()?;
            measure(&files, &reader, &settings, common)
        });
        match (ranked, last.take()) {
            (Err(error), None) => return Err(error),
            (Err(error), old) => {
                output::tell("error", &error.to_string());
                last = old;
            }
            (Ok(new), Some(old)) if new.study.records == old.0.records => last = Some(old),
            (Ok(new), old) => {
                last = Some(update(new.study, old, common)?);
                output::tell(
                    "watching",
                    &format!("{} from the cache; Ctrl-C stops", new.cached),
                );
            }
        }
        has_ranked.store(true, Ordering::Relaxed);
        changes.recv()?;
        while changes.recv_timeout(QUIET).is_ok() {}
    }
}

fn first_look(path: &str, difficulty: Option<Estimate>) {
    let found = match difficulty {
        Some(estimate) => format!("{}; measuring on", seta_reports::estimated(&estimate, "")),
        None => "no route so far; searching on".to_owned(),
    };
    output::tell("first look", &format!("{path}: {found}"));
}

/// The folder for results may also hold levels, so only what Seta puts there counts.
fn is_result(path: &Path, out: &Path) -> bool {
    let first = path
        .strip_prefix(out)
        .ok()
        .and_then(|inner| inner.iter().next());
    path == out
        || first.is_some_and(|name| {
            [".", "rank-"]
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
        })
}

fn update(
    study: Study,
    old: Option<(Study, PathBuf)>,
    common: &Common,
) -> Result<(Study, PathBuf)> {
    let write = |folder: &Path| output::write_study(&study, folder);
    let before = |record: &Record| {
        old.iter()
            .flat_map(|old| &old.0.records)
            .find(|other| other.path == record.path)
    };
    let is_new = |record: &&Record| {
        before(record).is_none_or(|old| {
            (&old.readings, &old.notes, &old.picture)
                != (&record.readings, &record.notes, &record.picture)
        })
    };
    let folder = match &old {
        Some((_, folder)) => output::save_again(folder, write).map(|_| folder.clone()),
        None => output::save(common.out(), "rank", write),
    }?;
    output::tell_notes(study.records.iter().filter(is_new));
    output::show(&study, Some(&folder), common)?;
    for record in study.records.iter().filter(is_new) {
        if let Some(before) = before(record) {
            let sentence = sentence(&Pair::of(before, record));
            output::tell("changed", &format!("{}: {sentence}", record.name));
        }
    }
    Ok((study, folder))
}

/// The folders in which a change can bear on the levels. Editors save by replacing a file, so no
/// file is watched by itself.
fn sources(levels: &Levels) -> Result<Vec<(PathBuf, RecursiveMode)>> {
    let (choices, reader) = (levels.world.choices(), levels.world.reader()?);
    let parent = |file: &Path| {
        Path::new(".")
            .join(file)
            .parent()
            .map(Path::to_owned)
            .unwrap_or_default()
    };
    let mut folders = Vec::new();
    for path in levels.paths()? {
        // LDtk keeps separate levels in a folder named as the project.
        folders.extend([
            (path.clone(), RecursiveMode::Recursive),
            (path.with_extension(""), RecursiveMode::Recursive),
        ]);
        folders.push((parent(&path), RecursiveMode::NonRecursive));
        let project = &reader.setup(&path)?.project.file;
        folders.extend(
            project
                .file_name()
                .map(|_| (parent(project), RecursiveMode::Recursive)),
        );
    }
    let files = [choices.physics, choices.legend]
        .into_iter()
        .flatten()
        .filter(|file| file.is_file());
    folders.extend(files.map(|file| (parent(&file), RecursiveMode::NonRecursive)));
    // A second watch of a folder replaces the first, so the deep ones come last.
    folders.sort_by_key(|(_, mode)| *mode == RecursiveMode::Recursive);
    let whole = |(folder, mode): (PathBuf, _)| {
        Some((
            folder
                .canonicalize()
                .ok()
                .filter(|folder| folder.is_dir())?,
            mode,
        ))
    };
    Ok(folders.into_iter().filter_map(whole).collect())
}
