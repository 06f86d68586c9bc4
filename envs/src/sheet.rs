//! Tables as spreadsheets and people save them.

use crate::InputError;
use csv::StringRecord;
use seta_core::signal;

/// A CSV file with any usual separator, letter case and blank rows, and anything above its header.
#[derive(Clone, Debug)]
pub struct Sheet {
    file: String,
    header: Row,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// From 1.
    line: usize,
    fields: StringRecord,
}

impl Sheet {
    /// The header is the first line with a column of one of the names in `key`, beside some other.
    /// `wanted` says what a header must name.
    pub fn parse(file: &str, text: &str, key: &[&str], wanted: &str) -> Result<Self, InputError> {
        let is_header = |names: &StringRecord| {
            column(names, key).is_some() && names.iter().filter(|name| !name.is_empty()).count() > 1
        };
        let header = text.lines().enumerate().find_map(|(index, line)| {
            let fits = |&separator: &u8| {
                reader(line, separator)
                    .records()
                    .flatten()
                    .any(|names| is_header(&names))
            };
            Some((index, (*b",;\t|").into_iter().find(fits)?))
        });
        let missing =
            || InputError::new(file, format!("no header; it must name {wanted}")).at(1, 1);
        let (skipped, separator) = header.ok_or_else(missing)?;
        let table = text.splitn(skipped + 1, '\n').last().unwrap_or_default();
        // The reader gives a row the place where the last one ended, before any blank lines.
        let row = |fields: StringRecord| {
            let (line, byte) = fields
                .position()
                .map_or((1, 0), |place| (place.line(), place.byte()));
            let blank = table[byte as usize..]
                .bytes()
                .take_while(|&byte| byte == b'\n')
                .count();
            let line = skipped + line as usize + blank;
            Row { line, fields }
        };
        let rows = reader(table, separator).into_records().flatten().map(row);
        let mut rows = rows.filter(|row| row.fields.iter().any(|field| !field.is_empty()));
        Ok(Self {
            file: file.to_owned(),
            header: rows.next().ok_or_else(missing)?,
            rows: rows.collect(),
        })
    }

    /// From fields that were read in another way, each row with its line.
    pub(crate) fn of(file: &str, header: StringRecord, rows: Vec<(usize, StringRecord)>) -> Self {
        Self {
            file: file.to_owned(),
            header: Row {
                line: 1,
                fields: header,
            },
            rows: rows
                .into_iter()
                .map(|(line, fields)| Row { line, fields })
                .collect(),
        }
    }

    /// Of the columns, as they are written.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.header.fields.iter()
    }

    pub fn header_fault(&self, column: usize, message: String) -> InputError {
        self.fault(&self.header, column, message)
    }

    /// The column with the first of these names that any has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        column(&self.header.fields, names)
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

    /// A number with a decimal point or a decimal comma.
    pub fn number(&self, row: &Row, column: usize) -> Result<f64, InputError> {
        let number = row.text(column).replace(',', ".").parse::<f64>().ok();
        number
            .filter(|number| number.is_finite())
            .ok_or_else(|| self.wrong(row, column, "a number"))
    }

    /// A whole number, whose thousands may be set apart.
    pub fn count(&self, row: &Row, column: usize) -> Result<u64, InputError> {
        let text = row.text(column);
        let groups: Vec<_> = text
            .split([',', '.', ' ', '\u{a0}', '\u{202f}', '\''])
            .collect();
        let in_thousands = groups[1..].iter().all(|group| group.len() == 3);
        let count = match in_thousands {
            true => groups.concat().parse().ok(),
            false => self
                .number(row, column)
                .ok()
                .filter(|n| n.fract() == 0.0 && *n >= 0.0)
                .map(|n| n as u64),
        };
        count
            .filter(|&count| count < 1 << 50)
            .ok_or_else(|| self.wrong(row, column, "a whole number"))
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

impl Row {
    /// The first column from this one on that is not empty.
    pub(crate) fn first_beyond(&self, columns: usize) -> Option<usize> {
        (columns..self.fields.len()).find(|&column| !self.text(column).is_empty())
    }

    /// Empty past the row's end.
    pub fn text(&self, column: usize) -> &str {
        self.fields.get(column).unwrap_or_default()
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes())
}

fn column(header: &StringRecord, names: &[&str]) -> Option<usize> {
    let is = |name: &str, own: &str| {
        own.replace([' ', '-'], "_").eq_ignore_ascii_case(name) || signal::named(own) == name
    };
    names
        .iter()
        .find_map(|name| header.iter().position(|own| is(name, own)))
}
