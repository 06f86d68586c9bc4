//! Tables as spreadsheets and people save them.

mod number;
mod row;

pub use row::Row;

use crate::InputError;
use csv::StringRecord;
use number::Spelled;
use seta_core::signal;
use std::sync::OnceLock;

/// The header is among so many first lines.
const MOST_TITLES: usize = 1000;
const MOST_COLUMNS: usize = 10_000;
const MOST_ROWS: usize = 5_000_000;
/// Rows times columns, since a short row stands for a whole one.
const MOST_FIELDS: usize = 100_000_000;
const UNITS: [&str; 16] = [
    "-", "#", "%", "s", "sec", "seconds", "ms", "min", "frame", "frames", "tick", "ticks", "px",
    "pixels", "tiles", "m",
];

/// A CSV file with any usual separator, letter case and blank rows, anything above its header, and
/// perhaps a row of units below it.
#[derive(Clone, Debug)]
pub struct Sheet {
    file: String,
    header: Row,
    units: Row,
    pub rows: Vec<Row>,
    /// Spreadsheets take `;` between fields where the comma is the decimal mark.
    has_semicolons: bool,
    /// Whether some number surely has a decimal point, and the same for a decimal comma.
    marks: [OnceLock<bool>; 2],
}

impl Sheet {
    /// The header is the first line with a column of one of the names in `key`, beside some other.
    /// `wanted` says what a header must name.
    pub fn parse(file: &str, text: &str, key: &[&str], wanted: &str) -> Result<Self, InputError> {
        let is_header = |names: Row| {
            column(&names, key).is_some()
                && names.fields().filter(|name| !name.is_empty()).count() > 1
        };
        let header = (0..MOST_TITLES)
            .zip(text.lines())
            .find_map(|(index, line)| {
                let fits = |&separator: &u8| rows(line, separator, 0).any(is_header);
                Some((index, (*b",;\t|").into_iter().find(fits)?))
            });
        let missing =
            || InputError::new(file, format!("no header; it must name {wanted}")).at(1, 1);
        let (skipped, separator) = header.ok_or_else(missing)?;
        let table = text.splitn(skipped + 1, '\n').last().unwrap_or_default();
        let mut rows = rows(table, separator, skipped).peekable();
        let mut sheet = Self::empty(file, rows.next().ok_or_else(missing)?);
        sheet.has_semicolons = separator == b';';
        let key = sheet.column(key).ok_or_else(missing)?;
        sheet.units = rows.next_if(|row| is_units(row, key)).unwrap_or_default();
        let columns = sheet.names().count();
        if columns > MOST_COLUMNS {
            let message = format!("over the limit of {MOST_COLUMNS} columns");
            return Err(sheet.header_fault(MOST_COLUMNS, message));
        }
        rows.try_for_each(|row| sheet.push(row, columns))?;
        Ok(sheet)
    }

    /// For the fields of JSON, whose numbers have decimal points. It has no header yet.
    pub(crate) fn of_json(file: &str) -> Self {
        Self {
            marks: [true.into(), false.into()],
            ..Self::empty(file, Row::default())
        }
    }

    fn empty(file: &str, header: Row) -> Self {
        Self {
            file: file.to_owned(),
            header,
            units: Row::default(),
            rows: Vec::new(),
            has_semicolons: false,
            marks: Default::default(),
        }
    }

    pub(crate) fn with_header(self, header: Row) -> Self {
        Self { header, ..self }
    }

    /// Adds a row to a table of so many columns.
    pub(crate) fn push(&mut self, row: Row, columns: usize) -> Result<(), InputError> {
        let most = MOST_ROWS.min(MOST_FIELDS / columns.max(1));
        if self.rows.len() >= most {
            let message =
                format!("over the limit of {most} rows of {columns} columns; split the file");
            return Err(self.fault(&row, 0, message));
        }
        self.rows.push(row);
        Ok(())
    }

    /// Of the columns, as they are written.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.header.fields()
    }

    pub fn header_fault(&self, column: usize, message: String) -> InputError {
        self.fault(&self.header, column, message)
    }

    /// The column with the first of these names that any has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        column(&self.header, names)
    }

    pub fn need(&self, names: &[&str]) -> Result<usize, InputError> {
        let missing = || self.header_fault(0, format!("the header has no column {:?}", names[0]));
        self.column(names).ok_or_else(missing)
    }

    pub fn fault(&self, row: &Row, column: usize, message: String) -> InputError {
        InputError::new(&self.file, message).at(row.line, column + 1)
    }

    /// Says what a field is, and what it `must` be.
    pub fn wrong(&self, row: &Row, column: usize, must: &str) -> InputError {
        let (name, value) = (self.header.text(column).to_lowercase(), row.text(column));
        self.fault(
            row,
            column,
            format!("{name} is {value:?}; it must be {must}"),
        )
    }

    /// In small letters and without brackets. It is empty if the file gives none.
    pub(crate) fn unit(&self, column: usize) -> String {
        unit(self.units.text(column))
    }

    /// A finite number, with a decimal point or comma. Its thousands may be set apart.
    pub fn number(&self, row: &Row, column: usize) -> Result<f64, InputError> {
        let number = self
            .any_number(row, column)?
            .filter(|number| number.is_finite());
        number.ok_or_else(|| self.wrong(row, column, "a number"))
    }

    /// It may be infinite. `1,250` is read as the file's other numbers tell, or else is an error.
    pub(crate) fn any_number(&self, row: &Row, column: usize) -> Result<Option<f64>, InputError> {
        let (mark, decimal, whole) = match Spelled::read(row.text(column)) {
            Some(Spelled::Either {
                mark,
                decimal,
                whole,
            }) => (mark, decimal, whole),
            Some(Spelled::Sure { number, .. }) => return Ok(Some(number)),
            None => return Ok(None),
        };
        Ok(Some(match mark {
            '.' if !self.shows('.') && self.shows(',') => whole,
            '.' => decimal,
            _ if self.shows('.') && !self.shows(',') => whole,
            _ if self.has_semicolons || !self.shows('.') && self.shows(',') => decimal,
            _ => {
                let must = format!("written as {whole} or as {decimal}, whichever is meant");
                return Err(self.wrong(row, column, &must));
            }
        }))
    }

    fn shows(&self, wanted: char) -> bool {
        let has = |text: &str| {
            text.contains(['.', ','])
                && matches!(Spelled::read(text), Some(Spelled::Sure { mark, .. }) if mark == Some(wanted))
        };
        let find = || self.rows.iter().flat_map(Row::fields).any(has);
        *self.marks[usize::from(wanted == ',')].get_or_init(find)
    }

    /// A whole number, whose thousands may be set apart.
    pub fn count(&self, row: &Row, column: usize) -> Result<u64, InputError> {
        let number = Spelled::read(row.text(column)).map(|spelled| match spelled {
            // A spreadsheet may give every number three decimals.
            Spelled::Either { mark, decimal, .. } if decimal.fract() == 0.0 && self.shows(mark) => {
                decimal
            }
            Spelled::Either { whole, .. } => whole,
            Spelled::Sure { number, .. } => number,
        });
        let count = number.filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number));
        (count.map(|count| count as u64)).ok_or_else(|| self.wrong(row, column, "a whole number"))
    }

    pub fn flag(&self, row: &Row, column: usize) -> Result<bool, InputError> {
        match (
            row.text(column).to_lowercase().as_str(),
            self.number(row, column),
        ) {
            ("true" | "yes", _) | (_, Ok(1.0)) => Ok(true),
            ("false" | "no", _) | (_, Ok(0.0)) => Ok(false),
            _ => Err(self.wrong(row, column, "0 or 1")),
        }
    }
}

/// Those that are not blank, of a text that has `skipped` lines before it.
fn rows(text: &str, separator: u8, skipped: usize) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = StringRecord::new();
    let all = std::iter::from_fn(move || {
        reader.read_record(&mut record).ok().filter(|&more| more)?;
        // The reader gives a row the place where the last one ended, before any blank lines.
        let place = record.position()?;
        let after = text[place.byte() as usize..].bytes();
        let blank = after.take_while(|&byte| byte == b'\n').count();
        Some(Row::new(skipped + place.line() as usize + blank, &record))
    });
    all.filter(|row| row.first_beyond(0).is_some())
}

fn unit(text: &str) -> String {
    text.trim_matches(['(', ')', '[', ']']).to_lowercase()
}

/// It has a unit but no value, and nothing else in the column `key`.
fn is_units(row: &Row, key: usize) -> bool {
    let is_unit = |text: &str| UNITS.contains(&unit(text).as_str());
    let is_value = |text: &str| {
        Spelled::read(text).is_some()
            || ["true", "false", "yes", "no"].contains(&unit(text).as_str())
    };
    (row.text(key).is_empty() || is_unit(row.text(key)))
        && row.fields().any(is_unit)
        && !row.fields().any(is_value)
}

fn column(header: &Row, names: &[&str]) -> Option<usize> {
    let is = |name: &str, own: &str| {
        own.replace([' ', '-'], "_").eq_ignore_ascii_case(name) || signal::named(own) == name
    };
    names
        .iter()
        .find_map(|name| header.fields().position(|own| is(name, own)))
}
