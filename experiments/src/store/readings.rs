//! `/readings`: one table for each reading, with a row for each record that has it.

use super::table::{Attributes, Fault, Reader, Writer, link_name, text};
use super::{maps, replays, values};
use hdf5_pure::{Group, GroupBuilder};
use seta_core::{Harder, Reading, Record, Value};
use std::collections::{BTreeMap, BTreeSet};

/// What the rows of a table have in common, as its attributes.
type Heading = BTreeMap<&'static str, String>;

struct Row<'a> {
    record: u32,
    /// Among the record's readings.
    position: u32,
    value: &'a Value,
}

pub fn write(parent: &mut GroupBuilder, records: &[Record]) -> Result<(), Fault> {
    let mut tables: BTreeMap<Heading, Vec<Row>> = BTreeMap::new();
    for (record, readings) in (0..).zip(records.iter().map(|record| &record.readings)) {
        for (position, reading) in (0..).zip(readings) {
            tables.entry(heading(reading)?).or_default().push(Row {
                record,
                position,
                value: &reading.value,
            });
        }
    }
    let mut taken = BTreeSet::new();
    for (heading, rows) in tables {
        // Readings of one name that differ in label, unit or the like need a table each.
        let mut name = link_name(&heading["name"]);
        let stem = name.clone();
        let mut number = 1;
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{stem}~{number}");
        }
        let mut group = parent.create_group(&name);
        for (key, value) in &heading {
            group.set_attr(key, text(value));
        }
        write_rows(&mut group, &rows);
        parent.add_group(group.finish());
    }
    Ok(())
}

/// Gives each record its readings, in their first order.
pub fn read(parent: &Group, records: &mut [Record]) -> Result<(), Fault> {
    let mut found = BTreeMap::new();
    for name in parent.groups()? {
        let group = parent.group(&name)?;
        let heading = Attributes::of(&group)?;
        let table = Reader::open(group, "record")?;
        let record = table.numbers::<u32>("record")?;
        let position = table.numbers::<u32>("position")?;
        for (row, value) in read_values(&table, &heading)?.into_iter().enumerate() {
            let reading = Reading {
                name: heading.text("name")?,
                label: heading.text("label")?,
                meaning: heading.text("meaning")?,
                value,
            };
            found.insert((record[row], position[row]), reading);
        }
    }
    for ((record, _), reading) in found {
        let record = records.get_mut(record as usize);
        let record = record.ok_or("a reading belongs to no record")?;
        record.readings.push(reading);
    }
    Ok(())
}

fn heading(reading: &Reading) -> Result<Heading, Fault> {
    let mut heading = Heading::from([
        ("name", reading.name.clone()),
        ("label", reading.label.clone()),
        ("meaning", reading.meaning.clone()),
    ]);
    let (kind, unit) = match &reading.value {
        Value::Scalar(scalar) => {
            let harder = match scalar.harder {
                Harder::Higher => "higher",
                Harder::Lower => "lower",
            };
            heading.insert("harder", harder.into());
            ("scalar", Some(&scalar.unit))
        }
        Value::Curve(curve) => ("curve", Some(&curve.unit)),
        Value::Timeline(timeline) => ("timeline", Some(&timeline.unit)),
        Value::HeatMap(_) => ("heat map", None),
        Value::Replay(trace) => {
            heading.extend(replays::heading(trace)?);
            ("replay", None)
        }
        Value::Field(field) => ("field", Some(&field.unit)),
        Value::Tracks(_) => ("tracks", None),
    };
    heading.insert("kind", kind.into());
    heading.extend(unit.map(|unit| ("unit", unit.clone())));
    Ok(heading)
}

fn write_rows(group: &mut GroupBuilder, rows: &[Row]) {
    let mut table = Writer::new(group, rows);
    table.numbers("record", |row| row.record);
    table.numbers("position", |row| row.position);

    // The rows share a heading, and so a variant.
    macro_rules! all {
        ($variant:path) => {
            &mut Writer::new(
                group,
                rows.iter().filter_map(|row| match row.value {
                    $variant(inner) => Some(inner),
                    _ => None,
                }),
            )
        };
    }
    match rows[0].value {
        Value::Scalar(_) => values::write_scalars(all!(Value::Scalar)),
        Value::Curve(_) => values::write_curves(all!(Value::Curve)),
        Value::Timeline(_) => values::write_timelines(all!(Value::Timeline)),
        Value::HeatMap(_) => values::write_heat_maps(all!(Value::HeatMap)),
        Value::Replay(first) => replays::write(all!(Value::Replay), first),
        Value::Field(_) => maps::write_fields(all!(Value::Field)),
        Value::Tracks(_) => maps::write_tracks(all!(Value::Tracks)),
    }
}

fn read_values(table: &Reader, heading: &Attributes) -> Result<Vec<Value>, Fault> {
    match heading.text("kind")?.as_str() {
        "scalar" => {
            let harder = match heading.text("harder")?.as_str() {
                "higher" => Harder::Higher,
                "lower" => Harder::Lower,
                other => return Err(format!("unknown direction {other:?}").into()),
            };
            values::read_scalars(table, &heading.text("unit")?, harder)
        }
        "curve" => values::read_curves(table, &heading.text("unit")?),
        "timeline" => values::read_timelines(table, &heading.text("unit")?),
        "heat map" => values::read_heat_maps(table),
        "replay" => replays::read(table, heading),
        "field" => maps::read_fields(table, &heading.text("unit")?),
        "tracks" => maps::read_tracks(table),
        other => Err(format!("unknown kind of reading {other:?}").into()),
    }
}
