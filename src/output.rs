//! What reaches the terminal and the disk.

use crate::options::Common;
use crate::{BAD_INPUT, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;
use seta_core::{Record, Status, Study};
use seta_envs::remote::Launched;
use seta_experiments::store::{self, RunFolder};
use seta_reports::Table;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Held while files are being written.
static WRITING: Mutex<()> = Mutex::new(());
/// The next Ctrl-C only clears this.
static PATIENT: AtomicBool = AtomicBool::new(false);

/// The exit code after Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// Ctrl-C ends the process at once, or just after a result that is being written is whole.
pub fn stop_cleanly_on_interrupt() -> Result<()> {
    let stop = || {
        if PATIENT.swap(false, Ordering::Relaxed) {
            return;
        }
        let _finished = WRITING.lock();
        let _ended = Launched::end_all();
        std::process::exit(INTERRUPTED.into());
    };
    Ok(ctrlc::set_handler(stop)?)
}

/// Leaves the first Ctrl-C to the caller, who can ask whether it has come.
pub fn defer_interrupt() -> impl Fn() -> bool {
    PATIENT.store(true, Ordering::Relaxed);
    || !PATIENT.load(Ordering::Relaxed)
}

/// Undoes that.
pub fn heed_interrupt() {
    PATIENT.store(false, Ordering::Relaxed);
}

/// `done` is the template that says how far the work is.
pub fn progress_bar(length: usize, done: &str) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template(&format!("{{spinner}} {{bar:40}} {done}, {{eta}} left"));
    let bar = ProgressBar::new(length as u64).with_style(style?);
    bar.enable_steady_tick(Duration::from_millis(100));
    Ok(bar.with_finish(ProgressFinish::AndClear))
}

/// Fails if no result can be saved in `parent`.
pub fn check_writable(parent: &Path) -> Result<()> {
    let _writing = WRITING.lock();
    Ok(RunFolder::begin(parent, "rank").map(drop)?)
}

/// Makes a new numbered folder in `parent` with all that `write` writes, or nothing at all.
pub fn save(
    parent: &Path,
    label: &str,
    write: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let _writing = WRITING.lock();
    let folder = RunFolder::begin(parent, label)?;
    write(folder.path())?;
    Ok(folder.commit()?)
}

/// Writes the stored result, and all that is drawn from it.
pub fn write_study(study: &Study, folder: &Path) -> Result<()> {
    store::write(study, &folder.join("results.h5"))?;
    Ok(seta_reports::write_all(study, folder)?)
}

/// Replaces in a folder the files that `write` writes, each at one stroke, and gives their paths.
pub fn save_again(folder: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<Vec<PathBuf>> {
    let _writing = WRITING.lock();
    let fresh = RunFolder::begin(folder, "update")?;
    write(fresh.path())?;
    Ok(fresh.spread()?)
}

/// Writes a file, and the folders that it is in.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let written = folder.and_then(|()| std::fs::write(path, content));
    written.map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

/// A study in a folder of its own, inside that of an answer.
pub fn write_study_within(study: &Study, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    write_study(study, folder)
}

/// Saves a study along with whatever `more` writes, and shows it even if that fails.
pub fn give_study(
    study: &Study,
    label: &str,
    common: &Common,
    more: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let saved = save(common.out(), label, |folder| {
        write_study(study, folder).and_then(|()| more(folder))
    });
    show(study, saved.as_deref().ok(), common)?;
    saved
}

/// Prints a study as JSON or as a table, and says where its files are.
pub fn show(study: &Study, folder: Option<&Path>, common: &Common) -> Result<()> {
    match common.json {
        true => conclude(seta_reports::json(study), "", folder, common),
        false => conclude(
            Value::Null,
            &laid_out(seta_reports::table(study)),
            folder,
            common,
        ),
    }
}

/// Prints the document or the text, as was asked.
pub fn answer(document: &Value, text: &str, common: &Common) -> Result<()> {
    match common.json {
        true => print(&format!("{document}\n")),
        false => print(text),
    }
}

/// The same, and says where the files are.
pub fn conclude(
    mut document: Value,
    text: &str,
    folder: Option<&Path>,
    common: &Common,
) -> Result<()> {
    document["folder"] = folder.map(|folder| folder.display().to_string()).into();
    answer(&document, text, common)?;
    let page = folder.map(|folder| folder.join("report.html"));
    if let Some(page) = page.filter(|page| page.exists()) {
        tell_file("report", &page);
    }
    Ok(())
}

pub fn laid_out(cells: Table) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING);
    table.set_header(cells.header).add_rows(cells.rows);
    format!("{}\n", table.trim_fmt())
}

/// Those that have rows, with a blank line between them.
pub fn all_laid_out(tables: impl IntoIterator<Item = Table>) -> String {
    let filled = tables.into_iter().filter(|table| !table.rows.is_empty());
    filled.map(laid_out).collect::<Vec<_>>().join("\n")
}

/// Tells the notes of levels, and gives the exit code that they call for.
pub fn tell_notes<'a>(records: impl IntoIterator<Item = &'a Record>) -> u8 {
    let mut code = 0;
    for record in records {
        for note in &record.notes {
            if record.status == Status::Invalid {
                tell("error", note);
                code = BAD_INPUT;
            } else {
                tell("note", &format!("{}: {note}", record.name));
            }
        }
    }
    code
}

/// Writes to standard output. A reader that has seen enough is no error.
pub fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

/// Tells each as a note.
pub fn note<'a>(notes: impl IntoIterator<Item = &'a String>) {
    notes.into_iter().for_each(|note| tell("note", note));
}

/// Says where a file is that the user will want next.
pub fn tell_file(what: &str, path: &Path) {
    tell(what, &path.display().to_string());
}

/// Writes a line to standard error. File names may hold control characters, which a terminal
/// would obey.
pub fn tell(kind: &str, message: &str) {
    let message = seta_reports::printable(message);
    // With standard error gone, there is nobody to tell.
    let _ = writeln!(std::io::stderr(), "{kind}: {message}");
}
