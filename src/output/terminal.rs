//! Answers on standard output, and all else on standard error.

use crate::{BAD_INPUT, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use seta_core::{Record, Status};
use seta_reports::Table;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

/// `done` is the template that says how far the work is.
pub fn progress_bar(length: usize, done: &str) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template(&format!("{{spinner}} {{bar:40}} {done}, {{eta}} left"));
    let bar = ProgressBar::new(length as u64).with_style(style?);
    bar.enable_steady_tick(Duration::from_millis(100));
    Ok(bar.with_finish(ProgressFinish::AndClear))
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
