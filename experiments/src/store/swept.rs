//! The merged file of a sweep.

use super::table::{Attributes, Fault, Reader, Writer, link_name, text};
use super::values::{read_estimates, write_estimates};
use super::{StoreError, add_group, read_as, write_as};
use hdf5_pure::{AttrValue, File, Group, GroupBuilder};
use seta_core::bootstrap::Mean;
use seta_core::swept::{Aggregate, Choice, Figures, Outcome, Point, Setting, Swept};
use std::mem::take;
use std::path::Path;

const FORMAT: &str = "seta sweep";
const ENDS: [&str; 2] = ["low", "high"];
const STRATIFIED_ENDS: [&str; 2] = ["stratified.low", "stratified.high"];

pub fn write_sweep(swept: &Swept, path: &Path) -> Result<(), StoreError> {
    let written = write_as(path, FORMAT, |file| {
        file.set_attr("name", text(&swept.name));
        file.set_attr("source", text(&swept.source));
        file.set_attr("version", text(&swept.version));
        file.set_attr("ranked_by", text(&serde_json::to_string(&swept.ranked_by)?));
        add_group(file, "settings", |group| {
            let mut table = Writer::new(group, &swept.settings);
            table.texts("name", |setting| &setting.name);
            table.numbers("numeric", |setting| u8::from(setting.numeric));
            table.lists("values", |s| &s.values, |t| t.texts("text", |value| value));
        });
        add_group(file, "cells", |group| {
            let mut table = Writer::new(group, &swept.rows);
            table.texts("cell", |row| &row.cell);
            table.texts("status", |row| &row.status);
            table.texts("notes", |row| &row.notes);
            table.texts("device", |row| &row.device);
            table.numbers("steps", |row| row.steps);
            write_choices(&mut table, swept, |row| &row.choice);
        });
        add_group(file, "readings", |group| {
            write_figures(group, &swept.figures)
        });
        add_group(file, "summary", |group| {
            write_aggregates(group, swept, &swept.summary)
        });
        add_group(file, "effects", |group| {
            write_aggregates(group, swept, &swept.effects)
        });
        Ok(())
    });
    written.map(drop)
}

pub fn read_sweep(path: &Path) -> Result<Swept, StoreError> {
    read_as(path, FORMAT, |file, root| {
        let settings = read_settings(file)?;
        let table = Reader::open(file.group("cells")?, "cell")?;
        let (mut cell, mut status) = (table.texts("cell")?, table.texts("status")?);
        let (mut notes, mut device) = (table.texts("notes")?, table.texts("device")?);
        let (steps, mut choices) = (table.numbers("steps")?, read_choices(&table, &settings)?);
        let row = |row: usize| Outcome {
            cell: take(&mut cell[row]),
            choice: take(&mut choices[row]),
            status: take(&mut status[row]),
            notes: take(&mut notes[row]),
            device: take(&mut device[row]),
            steps: steps[row],
        };
        let figures = read_figures(&file.group("readings")?, table.rows)?;
        Ok(Swept {
            name: root.text("name")?,
            source: root.text("source")?,
            version: root.text("version")?,
            ranked_by: serde_json::from_str(&root.text("ranked_by")?)?,
            rows: (0..table.rows).map(row).collect(),
            summary: read_aggregates(file.group("summary")?, &settings, &figures)?,
            effects: read_aggregates(file.group("effects")?, &settings, &figures)?,
            settings,
            figures,
        })
    })
}

fn read_settings(file: &File) -> Result<Vec<Setting>, Fault> {
    let table = Reader::open(file.group("settings")?, "name")?;
    let (mut name, numeric) = (table.texts("name")?, table.numbers::<u8>("numeric")?);
    let mut values = table.lists("values", |table| table.texts("text"))?;
    if name.first().is_none_or(|first| first != Swept::STUDY) {
        return Err("it names no study".into());
    }
    let setting = |row: usize| Setting {
        name: take(&mut name[row]),
        values: take(&mut values[row]),
        numeric: numeric[row] != 0,
    };
    Ok((0..table.rows).map(setting).collect())
}

fn column(setting: &Setting) -> String {
    link_name(&format!("setting.{}", setting.name))
}

fn write_choices<R>(table: &mut Writer<R>, swept: &Swept, choice: fn(&R) -> &Choice) {
    for (place, setting) in swept.settings.iter().enumerate() {
        table.numbers(&column(setting), |row| {
            choice(row)[place].map_or(-1, |n| n as i32)
        });
    }
}

fn read_choices(table: &Reader, settings: &[Setting]) -> Result<Vec<Choice>, Fault> {
    let mut choices = vec![Vec::with_capacity(settings.len()); table.rows];
    for setting in settings {
        for (choice, value) in choices
            .iter_mut()
            .zip(table.numbers::<i32>(&column(setting))?)
        {
            if value >= setting.values.len() as i32 {
                return Err(format!("`{}` has no value {value}", setting.name).into());
            }
            choice.push(value.try_into().ok());
        }
    }
    if choices.iter().any(|choice| choice[0].is_none()) {
        return Err("a row belongs to no study".into());
    }
    Ok(choices)
}

fn write_figures(parent: &mut GroupBuilder, all: &[Figures]) {
    for (position, figures) in (0..).zip(all) {
        let mut group = parent.create_group(&link_name(&figures.name));
        group.set_attr("position", AttrValue::U64(position));
        group.set_attr("name", text(&figures.name));
        group.set_attr("label", text(&figures.label));
        group.set_attr("meaning", text(&figures.meaning));
        group.set_attr("unit", text(&figures.unit));
        group.set_attr(
            "kind",
            text(if figures.is_curve { "curve" } else { "scalar" }),
        );
        let mut table = Writer::new(&mut group, &figures.points);
        table.numbers("row", |point| point.row);
        if figures.is_curve {
            table.numbers("amount", |point| point.amount);
        }
        write_estimates(&mut table, |point| point.estimate);
        parent.add_group(group.finish());
    }
}

fn read_figures(parent: &Group, rows: usize) -> Result<Vec<Figures>, Fault> {
    let mut all = Vec::new();
    for name in parent.groups()? {
        let group = parent.group(&name)?;
        let heading = Attributes::of(&group)?;
        let (table, is_curve) = (
            Reader::open(group, "row")?,
            heading.text("kind")? == "curve",
        );
        let amounts = is_curve.then(|| table.numbers("amount")).transpose()?;
        let (own, estimates) = (table.numbers::<u32>("row")?, read_estimates(&table)?);
        if !own.is_sorted() || own.last().is_some_and(|&row| row as usize >= rows) {
            return Err("a reading belongs to no cell".into());
        }
        let point = |index: usize| Point {
            row: own[index],
            amount: amounts.as_ref().map_or(0.0, |amounts| amounts[index]),
            estimate: estimates[index],
        };
        let figures = Figures {
            name: heading.text("name")?,
            label: heading.text("label")?,
            meaning: heading.text("meaning")?,
            unit: heading.text("unit")?,
            is_curve,
            points: (0..table.rows).map(point).collect(),
        };
        all.push((heading.number("position")?, figures));
    }
    all.sort_by_key(|(position, _)| *position);
    Ok(all.into_iter().map(|(_, figures)| figures).collect())
}

fn write_aggregates(group: &mut GroupBuilder, swept: &Swept, aggregates: &[Aggregate]) {
    let mut table = Writer::new(group, aggregates);
    table.numbers("reading", |row| row.figure);
    table.numbers("cells", |row| row.cells);
    table.numbers("measured", |row| row.measured);
    table.numbers("bounded", |row| row.bounded);
    table.numbers("iqm", |row| row.mean.value);
    table.pairs(ENDS, f64::NAN, |row| row.mean.interval);
    table.pairs(STRATIFIED_ENDS, f64::NAN, |row| row.mean.stratified);
    write_choices(&mut table, swept, |row| &row.choice);
}

fn read_aggregates(
    group: Group,
    settings: &[Setting],
    figures: &[Figures],
) -> Result<Vec<Aggregate>, Fault> {
    let table = Reader::open(group, "reading")?;
    let (figure, cells) = (table.numbers::<u32>("reading")?, table.numbers("cells")?);
    let (measured, bounded) = (table.numbers("measured")?, table.numbers("bounded")?);
    let (mean, mut choices) = (table.numbers("iqm")?, read_choices(&table, settings)?);
    let present = |end: f64| (!end.is_nan()).then_some(end);
    let interval = table.pairs(ENDS, present)?;
    let stratified = table.pairs(STRATIFIED_ENDS, present)?;
    if figure
        .iter()
        .any(|&figure| figure as usize >= figures.len())
    {
        return Err("a mean belongs to no reading".into());
    }
    let aggregate = |row: usize| Aggregate {
        choice: take(&mut choices[row]),
        figure: figure[row],
        cells: cells[row],
        measured: measured[row],
        bounded: bounded[row],
        mean: Mean {
            value: mean[row],
            interval: interval[row],
            stratified: stratified[row],
        },
    };
    Ok((0..table.rows).map(aggregate).collect())
}
