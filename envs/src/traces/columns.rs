//! What each column of a recorded sheet is.

use super::Recorded;
use super::clock::Clock;
use crate::{InputError, Row, Sheet};
use seta_core::{Trace, signal};
use std::collections::HashMap;

const PLAY: [&str; 6] = [
    "play",
    "trace",
    "episode",
    "session",
    "attempt",
    "session_id",
];
const PLAYER: [&str; 4] = ["player", "player_id", "participant", "user"];
const EVENT: [&str; 2] = ["event", "events"];
/// No place is as far in any unit, and differences must fit the floats of a trace.
const FARTHEST: f32 = 1e15;
/// Plays times columns, since each play keeps each signal apart.
const MOST_SIGNALS: usize = 2_000_000;

struct Columns<'a> {
    sheet: &'a Sheet,
    clock: Clock<'a>,
    place: [Option<usize>; 2],
    event: Option<usize>,
    signals: Vec<(String, usize)>,
}

pub(super) fn plays(file: &str, sheet: &Sheet) -> Result<Vec<Recorded>, InputError> {
    let (play, player) = (sheet.column(&PLAY), sheet.column(&PLAYER));
    let columns = Columns::of(sheet, [play, player])?;
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    let (mut key, width) = ([""; 2], sheet.names().count());
    for row in &sheet.rows {
        if let Some(extra) = row.first_beyond(width) {
            let message = "this row has more fields than the header; a decimal comma needs `;` \
                           between fields, or quotes";
            return Err(sheet.fault(row, extra, message.to_owned()));
        }
        // An empty field says that it is as in the row before.
        for (own, column) in key.iter_mut().zip([player, play]) {
            *own = column
                .map(|column| row.text(column))
                .filter(|text| !text.is_empty())
                .unwrap_or(own);
        }
        let place = *places.entry(key).or_insert(groups.len());
        if place >= MOST_SIGNALS / width {
            let message =
                format!("over the limit of {place} plays of {width} columns; split the file");
            return Err(sheet.fault(row, 0, message));
        }
        groups.extend((place == groups.len()).then(|| (key, Vec::new())));
        groups[place].1.push(row);
    }
    if groups.is_empty() {
        return Err(InputError::new(file, "it has a header, but no rows"));
    }
    let recorded = |([player, play], rows): &([&str; 2], Vec<&Row>)| {
        let which = format!("{player} {play}");
        Ok(Recorded {
            name: if groups.len() > 1 {
                format!("{file}#{}", which.trim())
            } else {
                file.to_owned()
            },
            player: if player.is_empty() { file } else { player }.to_owned(),
            trace: columns.trace(rows)?,
        })
    };
    groups.iter().map(recorded).collect()
}

impl<'a> Columns<'a> {
    fn of(sheet: &'a Sheet, labels: [Option<usize>; 2]) -> Result<Self, InputError> {
        let (clock, event) = (Clock::of(sheet)?, sheet.column(&EVENT));
        let axis = |axis: &str| {
            let names =
                ["", "pos", "pos_", "position_", "player_"].map(|start| format!("{start}{axis}"));
            sheet.column(&names.each_ref().map(String::as_str))
        };
        // A world in three dimensions is seen from above, or from the side if it has no depth.
        let extent = |column: &usize| {
            let values = || {
                sheet
                    .rows
                    .iter()
                    .filter_map(|row| number(sheet, row, *column).ok()?)
            };
            values().fold(f32::MIN, f32::max) - values().fold(f32::MAX, f32::min)
        };
        let down = [axis("z"), axis("y")]
            .into_iter()
            .flatten()
            .max_by(|a, b| extent(a).total_cmp(&extent(b)));
        let mut signals: Vec<(String, usize)> = Vec::new();
        for (column, name) in sheet.names().map(signal::named).enumerate() {
            let filled = sheet.rows.iter().filter(|row| !row.text(column).is_empty());
            let vote = |row| match number(sheet, row, column) {
                Ok(None) => -1,
                _ => 1,
            };
            let lead: isize = filled.map(vote).sum();
            let is_taken = [Some(clock.column), event]
                .iter()
                .chain(&labels)
                .any(|own| *own == Some(column));
            if lead >= 0 && !is_taken && !name.is_empty() {
                if signals.iter().any(|(other, _)| *other == name) {
                    return Err(
                        sheet.header_fault(column, format!("two columns are called {name:?}"))
                    );
                }
                signals.push((name, column));
            }
        }
        Ok(Self {
            sheet,
            clock,
            place: [axis("x"), down],
            event,
            signals,
        })
    }

    fn trace(&self, rows: &[&Row]) -> Result<Trace, InputError> {
        let (sheet, mut trace) = (self.sheet, Trace::default());
        for (row, time) in rows.iter().zip(self.clock.times(rows)?) {
            trace.time.push(time);
            let events = self
                .event
                .into_iter()
                .flat_map(|column| row.text(column).split('+'));
            events
                .map(signal::named)
                .filter(|name| !name.is_empty())
                .for_each(|name| trace.note(&name));
        }
        for (name, column) in &self.signals {
            trace.signals.insert(
                name.clone(),
                self.values(rows, *column, name != signal::ATTENTION)?,
            );
        }
        let place = |column: Option<usize>| {
            let Some(column) = column else {
                return Ok(vec![f32::NAN; rows.len()]);
            };
            let values = self.values(rows, column, true)?;
            let is_far = |value: &f32| value.is_finite() && value.abs() > FARTHEST;
            match values.iter().position(is_far) {
                Some(far) => Err(sheet.wrong(rows[far], column, &format!("within ±{FARTHEST:e}"))),
                None => Ok(values),
            }
        };
        (trace.x, trace.y) = (place(self.place[0])?, place(self.place[1])?);
        Ok(trace)
    }

    /// Where a signal `lasts`, an empty field keeps its value, and else is 0.
    fn values(&self, rows: &[&Row], column: usize, lasts: bool) -> Result<Vec<f32>, InputError> {
        let sheet = self.sheet;
        let first = rows.iter().find_map(|row| number(sheet, row, column).ok()?);
        let mut last = first.unwrap_or(0.0);
        let value = |row: &&Row| {
            last = match row.text(column) {
                "" if lasts => last,
                "" => 0.0,
                _ => number(sheet, row, column)?
                    .ok_or_else(|| sheet.wrong(row, column, "a number"))?,
            };
            Ok(last)
        };
        rows.iter().map(value).collect()
    }
}

/// It may be infinite, or a truth.
fn number(sheet: &Sheet, row: &Row, column: usize) -> Result<Option<f32>, InputError> {
    let is = |word: &&str| row.text(column).eq_ignore_ascii_case(word);
    let truth = || Some(["false", "true"].iter().position(is)? as f32);
    let number = sheet.any_number(row, column)?;
    Ok(number.map(|number| number as f32).or_else(truth))
}
