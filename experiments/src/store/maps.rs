//! The columns of fields and tracks.

use super::table::{Fault, Joiner, Reader, Writer, named};
use seta_core::{Field, Role, Track, Value};
use std::mem::take;

pub fn write_fields(table: &mut Writer<Field>) {
    table.numbers("width", |field| field.width);
    table.numbers("height", |field| field.height);
    table.numbers("stride", |field| field.stride);
    let values = |table: &mut Joiner<Field>| table.numbers("value", |field| &field.values);
    table.joined("squares", |field| field.values.len(), values);
}

pub fn read_fields(table: &Reader, unit: &str) -> Result<Vec<Value>, Fault> {
    let width = table.numbers("width")?;
    let height = table.numbers("height")?;
    let stride = table.numbers("stride")?;
    let values = table.lists("squares", |table| table.numbers("value"))?;
    let fields = values.into_iter().enumerate().map(|(row, values)| Field {
        unit: unit.to_owned(),
        width: width[row],
        height: height[row],
        stride: stride[row],
        values,
    });
    Ok(fields.map(Value::Field).collect())
}

/// A track may lack times or facings, so each has a list of its own.
pub fn write_tracks(table: &mut Writer<Vec<Track>>) {
    let points = |table: &mut Joiner<Track>| {
        table.numbers("x", |track| &track.x);
        table.numbers("y", |track| &track.y);
    };
    let times = |table: &mut Joiner<Track>| table.numbers("time", |track| &track.time);
    let facings = |table: &mut Joiner<Track>| table.numbers("facing", |track| &track.facing);
    let columns = |table: &mut Writer<Track>| {
        table.texts("name", |track| &track.name);
        table.texts("role", |track| track.role.name());
        table.texts("words", |track| &track.words);
        table.joined("points", |track| track.x.len(), points);
        table.joined("times", |track| track.time.len(), times);
        table.joined("facings", |track| track.facing.len(), facings);
        table.dictionaries("figures", |track| &track.figures);
    };
    table.lists("tracks", |tracks| tracks, columns);
}

pub fn read_tracks(table: &Reader) -> Result<Vec<Value>, Fault> {
    let lists = table.lists("tracks", |table| {
        let column = |list, name| table.lists(list, |table| table.numbers(name));
        let mut name = table.texts("name")?;
        let role = table.texts("role")?;
        let mut words = table.texts("words")?;
        let mut x = column("points", "x")?;
        let mut y = column("points", "y")?;
        let mut time = column("times", "time")?;
        let mut facing = column("facings", "facing")?;
        let mut figures = table.dictionaries("figures")?;
        let track = |row: usize| {
            Ok(Track {
                name: take(&mut name[row]),
                role: named(&Role::ALL, Role::name, &role[row])?,
                words: take(&mut words[row]),
                time: take(&mut time[row]),
                x: take(&mut x[row]),
                y: take(&mut y[row]),
                facing: take(&mut facing[row]),
                figures: take(&mut figures[row]),
            })
        };
        (0..table.rows).map(track).collect()
    })?;
    Ok(lists.into_iter().map(Value::Tracks).collect())
}
