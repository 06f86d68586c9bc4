//! What reaches the terminal and the disk.

use crate::options::Common;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use miette::{IntoDiagnostic, Result};
use seta_core::Study;
use seta_experiments::store::{self, RunFolder};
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
        std::process::exit(INTERRUPTED.into());
    };
    ctrlc::set_handler(stop).into_diagnostic()
}

/// Leaves the first Ctrl-C to the caller, who can ask whether it has come.
pub fn defer_interrupt() -> impl Fn() -> bool {
    PATIENT.store(true, Ordering::Relaxed);
    || !PATIENT.load(Ordering::Relaxed)
}

/// `done` is the template that says how far the work is.
pub fn progress_bar(length: usize, done: &str) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template(&format!("{{spinner}} {{bar:40}} {done}, {{eta}} left"));
    let bar = ProgressBar::new(length as u64).with_style(style.into_diagnostic()?);
    bar.enable_steady_tick(Duration::from_millis(100));
    Ok(bar.with_finish(ProgressFinish::AndClear))
}

/// Fails if no result can be saved in `parent`.
pub fn check_writable(parent: &Path) -> Result<()> {
    let _writing = WRITING.lock();
    RunFolder::begin(parent, "rank").map(drop).into_diagnostic()
}

/// Makes a new numbered folder in `parent` with all that `write` writes, or nothing at all.
pub fn save(
    parent: &Path,
    label: &str,
    write: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let _writing = WRITING.lock();
    let folder = RunFolder::begin(parent, label).into_diagnostic()?;
    write(folder.path())?;
    folder.commit().into_diagnostic()
}

/// Writes the stored result, and all that is drawn from it.
pub fn write_study(study: &Study, folder: &Path) -> Result<()> {
    store::write(study, &folder.join("results.h5")).into_diagnostic()?;
    seta_reports::write_all(study, folder).into_diagnostic()
}

/// Prints a study as JSON or as a table, and says where its files are.
pub fn show(study: &Study, folder: Option<&Path>, common: &Common) -> Result<()> {
    if common.json {
        let mut document = seta_reports::json(study);
        document["folder"] = folder.map(|folder| folder.display().to_string()).into();
        print(&format!("{document}\n"))?;
    } else {
        let cells = seta_reports::table(study);
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::NOTHING);
        table.set_header(cells.header).add_rows(cells.rows);
        print(&format!("{}\n", table.trim_fmt()))?;
    }
    if let Some(folder) = folder {
        tell("report", &folder.join("report.html").display().to_string());
    }
    Ok(())
}

/// Writes to standard output. A reader that has seen enough is no error.
pub fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.into_diagnostic(),
    }
}

/// Writes a line to standard error. File names may hold control characters, which a terminal
/// would obey.
pub fn tell(kind: &str, message: &str) {
    let message = seta_reports::printable(message);
    // With standard error gone, there is nobody to tell.
    let _ = writeln!(std::io::stderr(), "{kind}: {message}");
}
