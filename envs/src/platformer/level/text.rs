//! Levels as text.

use super::{Draft, Fault, Level, Marks};
use crate::InputError;
use crate::platformer::Legend;

impl Level {
    /// Reads a row a line. Short rows are filled with empty tiles, so a row number is always a
    /// line number less one.
    pub fn parse(file: &str, text: &str, legend: &Legend) -> Result<Self, InputError> {
        Self::parse_with(file, text, legend, &Marks::default(), 1)
    }

    pub(in crate::platformer) fn parse_with(
        file: &str,
        text: &str,
        legend: &Legend,
        marks: &Marks,
        headroom: usize,
    ) -> Result<Self, InputError> {
        let level = draft(text, legend).and_then(|draft| draft.finish(marks, headroom));
        level.map_err(|([x, y], message)| InputError::new(file, message).at(y + 1, x + 1))
    }
}

fn draft(text: &str, legend: &Legend) -> Result<Draft, Fault> {
    let rows = legend.rows(text);
    let (width, height) = measure(&rows)?;
    let mut draft = Draft::new(width, height).map_err(|message| ([0, 0], message))?;
    draft.framework = legend.has_pole();
    for (y, row) in rows.iter().enumerate() {
        for (x, character) in row.chars().enumerate() {
            let Some(symbol) = legend.get(character) else {
                let message = format!(
                    "{character:?} is not in the legend; correct it, or give a legend that has it \
                     with --legend"
                );
                return Err(([x, y], message));
            };
            for y in (y + 1).saturating_sub(symbol.height)..=y {
                draft.put([x, y], &symbol.meaning, &symbol.name);
            }
        }
    }
    Ok(draft)
}

/// The width and height, if the rows can be a level at all.
fn measure(rows: &[&str]) -> Result<(usize, usize), Fault> {
    let mut width = 0;
    for (y, row) in rows.iter().enumerate() {
        let binary = |c: char| c == char::REPLACEMENT_CHARACTER || (c.is_control() && c != '\t');
        if let Some(x) = row.chars().position(binary) {
            let message = "this is not text; a level is a plain text file in UTF-8";
            return Err(([x, y], message.to_owned()));
        }
        if y == Level::MAX_ROWS {
            let message = format!("over the limit of {y} rows; split the level");
            return Err(([0, y], message));
        }
        width = width.max(row.chars().count());
        if width > Level::MAX_COLUMNS {
            let x = Level::MAX_COLUMNS;
            let message = format!("over the limit of {x} columns; split the level");
            return Err(([x, y], message));
        }
    }
    if width == 0 {
        return Err(([0, 0], "the file is empty".to_owned()));
    }
    let alternates = |(y, row): (usize, &&str)| row.is_empty() == (y % 2 == 1);
    if rows.len() > 3 && rows.iter().enumerate().all(alternates) {
        let message = "every second line is blank; remove them, or fill them with empty tiles";
        return Err(([0, 1], message.to_owned()));
    }
    Ok((width, rows.len()))
}
