//! What a command has found that is no ranking: a page, a document, and tables for the terminal.

use crate::options::Common;
use crate::{Result, output};
use serde_json::Value;
use seta_core::{Record, Scalar};
use seta_reports::{Section, Summary, Table, printable, quantity};
use std::path::{Path, PathBuf};

/// The folder, inside that of an answer, with the ranking that it rests on.
pub const LEVELS: &str = "levels";

pub struct Answer {
    pub summary: Summary,
    pub document: Value,
    /// For the terminal, above the summary's lead.
    pub tables: Vec<Table>,
}

impl Answer {
    /// Saves it along with whatever `more` writes, and prints it even if that fails.
    pub fn give(
        self,
        label: &str,
        common: &Common,
        more: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let saved = output::save(common.out(), label, |folder| {
            output::write(&folder.join("report.html"), self.summary.html()?)?;
            let document = format!("{:#}\n", self.document);
            output::write(&folder.join("results.json"), document)?;
            more(folder)
        });
        let tables = output::all_laid_out(self.tables);
        let gap = if tables.is_empty() { "" } else { "\n" };
        let text = format!("{tables}{gap}{}\n", printable(&self.summary.lead));
        output::conclude(self.document, &text, saved.as_deref().ok(), common)?;
        saved
    }
}

pub fn section(heading: &str, sentences: &[&str], table: Table) -> Section {
    Section {
        heading: heading.to_owned(),
        sentences: sentences.iter().map(|&own| own.to_owned()).collect(),
        table,
        ..Section::default()
    }
}

/// To the report of the study in a folder beside the page.
pub fn link(words: &str, folder: &str) -> [String; 2] {
    [words.to_owned(), format!("{folder}/report.html")]
}

pub fn link_to_levels() -> [String; 2] {
    link("Where each level is hard", LEVELS)
}

/// A share, as a percentage.
pub fn percent(share: f64) -> String {
    quantity(share, Scalar::SHARE)
}

/// What every document says of a level's difficulty, added to what else it says.
pub fn with_difficulty(mut level: Value, record: &Record) -> Value {
    let difficulty = record.estimate("difficulty");
    level["difficulty"] = difficulty.map(|own| own.least()).into();
    level["interval"] = difficulty.map(|own| vec![own.low, own.high]).into();
    level
}
