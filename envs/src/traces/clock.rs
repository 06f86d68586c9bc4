//! The column of a sheet that tells the time, in whatever unit.

use crate::text::moment;
use crate::{InputError, Row, Sheet};
use std::ops::Range;

pub(super) const NAMES: [&str; 9] = [
    "time",
    "t",
    "seconds",
    "time_s",
    "time_ms",
    "ms",
    "timestamp",
    "tick",
    "frame",
];
/// A clock beyond this does not count from the start of play, and would lose its fractions.
const LATEST_START: f64 = 1e5;
/// No play is as long in any unit, and differences must fit the floats of a trace.
const LONGEST: f64 = 1e15;
/// What a system's clock reads in this century, and its counts a second: Unix time in milliseconds,
/// microseconds and nanoseconds, and the ticks of .NET.
const EPOCHS: [(Range<f64>, f64); 4] = [
    (9e11..5e12, 1e3),
    (9e14..5e15, 1e6),
    (9e17..5e18, 1e9),
    (6.3e17..6.7e17, 1e7),
];

pub(super) struct Clock<'a> {
    sheet: &'a Sheet,
    pub column: usize,
}

impl<'a> Clock<'a> {
    pub fn of(sheet: &'a Sheet) -> Result<Self, InputError> {
        let column = sheet.need(&NAMES)?;
        Ok(Self { sheet, column })
    }

    /// For each row of one play, of which there is at least one.
    pub fn times(&self, rows: &[&Row]) -> Result<Vec<f32>, InputError> {
        let Self { sheet, column } = *self;
        let has_dates = moment(rows[0].text(column)).is_some();
        let read = |row: &Row| match has_dates {
            true => (moment(row.text(column)).map(|time| time.as_microsecond() as f64))
                .ok_or_else(|| sheet.wrong(row, column, "a date and time, as in its first row")),
            false => sheet.number(row, column),
        };
        let first = read(rows[0])?;
        let per_second = if has_dates { 1e6 } else { self.rate(first) };
        let is_late = first.abs() / per_second > LATEST_START;
        let (start, mut last) = (if is_late { first } else { 0.0 }, first);
        let time = |row: &&Row| {
            let now = read(row)?;
            if now < std::mem::replace(&mut last, now) {
                let must = "no less than in the row before; several plays in one file need a column `play`";
                let wrong = sheet.wrong(row, column, must).message;
                return Err(sheet.fault(row, column, format!("time runs backwards: {wrong}")));
            }
            let time = (now - start) / per_second;
            if time > LONGEST {
                let must = format!("within {LONGEST:e} of the start of its play");
                return Err(sheet.wrong(row, column, &must));
            }
            Ok(time as f32)
        };
        rows.iter().map(time).collect()
    }

    /// The counts a second, by the unit that is named or else by the first reading.
    fn rate(&self, first: f64) -> f64 {
        match self.sheet.unit(self.column).as_str() {
            _ if self.sheet.column(&["time_ms", "ms"]) == Some(self.column) => 1000.0,
            "ms" => 1000.0,
            "min" => 1.0 / 60.0,
            _ => (EPOCHS.iter().find(|(span, _)| span.contains(&first))).map_or(1.0, |own| own.1),
        }
    }
}
