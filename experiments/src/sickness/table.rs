//! Tables of features, with a row for each minute, and of ratings.

use seta_core::signal;
use seta_envs::{InputError, Row, Sheet, read_text};
use seta_indicators::sickness::{Minute, Minutes};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const PERSON: [&str; 4] = ["person", "player", "participant", "id"];
const MINUTE: [&str; 1] = ["minute"];
const RATING: [&str; 4] = ["rating", "fms", "label", "sick"];

/// Every column of numbers but those of the person, the minute and the rating is a feature. The
/// header is known by one of those three, or of `expected`. Without a column of people, the file is
/// one.
pub fn read_table(path: &Path, expected: &[String]) -> Result<Minutes, InputError> {
    let (file, labels) = (
        path.display().to_string(),
        [&PERSON[..], &MINUTE, &RATING].concat(),
    );
    let mut keys = labels.clone();
    keys.extend(expected.iter().map(String::as_str));
    let wanted = "features, beside `person`, `minute` or `rating`";
    let sheet = without_summaries(Sheet::parse(&file, &read_text(path)?.1, &keys, wanted)?);
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    for (column, name) in sheet.names().map(signal::named).enumerate() {
        if names.contains(&name) {
            return Err(sheet.header_fault(column, format!("two columns are called {name:?}")));
        }
        let has_digit = |row: &Row| row.text(column).contains(|one: char| one.is_ascii_digit());
        let has_numbers = sheet.rows.iter().any(has_digit);
        if has_numbers && !name.is_empty() && !labels.contains(&name.as_str()) {
            names.push(name);
            columns.push(column);
        }
    }
    if names.is_empty() || sheet.rows.is_empty() {
        let message = "it has no features; `seta sickness features` makes them from a video";
        return Err(InputError::new(&file, message));
    }
    let (labels, width) = (Labels::of(&sheet), sheet.names().count());
    let minute = |row: &Row| {
        if !row.text(width).is_empty() {
            let message = "this row has more fields than the header".to_owned();
            return Err(sheet.fault(row, width, message));
        }
        let feature = |&column: &usize| match sheet.number(row, column)? as f32 {
            value if value.is_finite() => Ok(value),
            _ => Err(sheet.wrong(row, column, "under 1e38 in size")),
        };
        Ok(Minute {
            person: labels.person(row).unwrap_or(&file).to_owned(),
            number: labels.minute(row)?,
            features: columns.iter().map(feature).collect::<Result<_, _>>()?,
            rating: labels.rating(row)?,
        })
    };
    let rows = sheet.rows.iter().map(minute).collect::<Result<_, _>>()?;
    Ok(Minutes { names, rows })
}

/// Gives minutes their ratings: by person and minute, or row by row if the file has no minutes.
pub fn rate(minutes: &mut Minutes, path: &Path) -> Result<(), InputError> {
    let file = path.display().to_string();
    let sheet = without_summaries(Sheet::parse(
        &file,
        &read_text(path)?.1,
        &RATING,
        "`minute` and `rating`",
    )?);
    let labels = Labels::of(&sheet);
    let Some(minute_column) = labels.minute else {
        let (given, wanted) = (sheet.rows.len(), minutes.rows.len());
        if given != wanted {
            let message = format!(
                "it has {given} ratings for {wanted} minutes, and no column \"minute\" to match them by"
            );
            return Err(sheet.header_fault(0, message));
        }
        for (minute, row) in minutes.rows.iter_mut().zip(&sheet.rows) {
            minute.rating = labels.rating(row)?;
        }
        return Ok(());
    };
    let people: BTreeSet<_> = minutes.rows.iter().map(|row| row.person.clone()).collect();
    if people.len() > 1 {
        sheet.need(&PERSON)?;
    }
    let mut places: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (place, row) in minutes.rows.iter().enumerate() {
        let key = (row.person.to_lowercase(), row.number);
        places.entry(key).or_default().push(place);
    }
    for row in &sheet.rows {
        let only = people.first().map_or("", String::as_str);
        let (person, number) = (labels.person(row).unwrap_or(only), labels.minute(row)?);
        let why = match places.remove(&(person.to_lowercase(), number)).as_deref() {
            Some(&[place]) => {
                minutes.rows[place].rating = labels.rating(row)?;
                continue;
            }
            Some(_) => "is in several tables; put a column `rating` in each of them instead",
            None => "is in no table, or is rated twice; minutes count from 0",
        };
        let message = format!("minute {} of {person:?} {why}", row.text(minute_column));
        return Err(sheet.fault(row, minute_column, message));
    }
    Ok(())
}

fn without_summaries(mut sheet: Sheet) -> Sheet {
    let label = sheet.column(&PERSON).unwrap_or(0);
    sheet.rows.retain(|row| !row.is_summary(label));
    sheet
}

/// As [`read_table`] reads it, with an empty column for ratings.
pub fn csv(minutes: &Minutes) -> csv::Result<Vec<u8>> {
    let mut text = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut text);
    let names = minutes.names.iter().map(String::as_str);
    writer.write_record([PERSON[0], MINUTE[0], RATING[0]].into_iter().chain(names))?;
    for row in &minutes.rows {
        // A spreadsheet would run a name that starts like a formula.
        let is_sign = |first: char| "=+-@".contains(first) || first.is_whitespace();
        let person = row.person.trim_start_matches(is_sign);
        writer.serialize((person, row.number, row.rating, &row.features))?;
    }
    writer.flush()?;
    drop(writer);
    Ok(text)
}

/// The columns that are no features.
struct Labels<'a> {
    sheet: &'a Sheet,
    person: Option<usize>,
    minute: Option<usize>,
    rating: Option<usize>,
}

impl<'a> Labels<'a> {
    fn of(sheet: &'a Sheet) -> Self {
        Self {
            sheet,
            person: sheet.column(&PERSON),
            minute: sheet.column(&MINUTE),
            rating: sheet.column(&RATING),
        }
    }

    fn person<'r>(&self, row: &'r Row) -> Option<&'r str> {
        self.person.map(|column| row.text(column))
    }

    fn minute(&self, row: &Row) -> Result<Option<u32>, InputError> {
        let number = |column| {
            u32::try_from(self.sheet.count(row, column)?)
                .map_err(|_| self.sheet.wrong(row, column, "the number of a minute"))
        };
        self.minute.map(number).transpose()
    }

    /// An empty field is a minute that was not rated.
    fn rating(&self, row: &Row) -> Result<Option<f64>, InputError> {
        let given = self.rating.filter(|&column| !row.text(column).is_empty());
        let rating = |column| match self.sheet.flag(row, column) {
            Ok(sick) => Ok(f64::from(sick)),
            Err(_) => self.sheet.number(row, column),
        };
        given.map(rating).transpose()
    }
}
