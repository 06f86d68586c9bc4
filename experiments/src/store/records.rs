//! The table `/records`: all of a record but its readings.

use super::table::{Fault, Reader, Writer, named};
use hdf5_pure::{Group, GroupBuilder};
use seta_core::{Look, Picture, Record, Shape, Status};
use std::mem::take;

/// Stands for a whole number that does not exist.
const ABSENT: i64 = -1;

const TIES: [&str; 2] = ["tie_first", "tie_last"];
const FURTHEST: [&str; 2] = ["furthest_x", "furthest_y"];
const SIZE: [&str; 2] = ["width", "height"];

pub fn write(group: &mut GroupBuilder, records: &[Record]) -> Result<(), Fault> {
    let frames: Vec<String> = records.iter().map(frame).collect::<Result<_, _>>()?;
    Writer::new(group, &frames).texts("frame", |frame| frame);
    let mut table = Writer::new(group, records);
    table.texts("path", |record| &record.path);
    table.texts("name", |record| &record.name);
    table.texts("sha256", |record| &record.sha256);
    table.texts("status", |record| record.status.name());
    table.numbers("rank", |record| record.rank.map_or(ABSENT, i64::from));
    table.pairs(TIES, ABSENT, |record| record.ties);
    table.pairs(FURTHEST, ABSENT, |record| record.furthest);
    table.pairs(SIZE, ABSENT, size);
    table.lists("notes", |record| &record.notes, write_notes);
    table.lists("looks", looks, write_looks);
    let length = |record: &Record| cells(record).len();
    table.joined("cells", length, |table| table.numbers("look", cells));
    Ok(())
}

pub fn read(group: Group) -> Result<Vec<Record>, Fault> {
    let table = Reader::open(group, "path")?;
    let mut path = table.texts("path")?;
    let mut name = table.texts("name")?;
    let mut sha256 = table.texts("sha256")?;
    let status = table.texts("status")?;
    let rank = table.numbers("rank")?;
    let ties = table.pairs(TIES, present)?;
    let furthest = table.pairs(FURTHEST, present)?;
    let size = table.pairs(SIZE, present)?;
    let frame = table.texts("frame")?;
    let mut notes = table.lists("notes", |table| table.texts("text"))?;
    let mut looks = table.lists("looks", read_looks)?;
    let mut cells = table.lists("cells", |table| table.numbers("look"))?;
    let record = |row: usize| {
        let frame = serde_json::from_str(&frame[row])?;
        Ok(Record {
            path: take(&mut path[row]),
            name: take(&mut name[row]),
            sha256: take(&mut sha256[row]),
            status: named(&Status::ALL, Status::name, &status[row])?,
            notes: take(&mut notes[row]),
            rank: present(rank[row]),
            ties: ties[row],
            furthest: furthest[row],
            picture: size[row].map(|[width, height]| Picture {
                width,
                height,
                cells: take(&mut cells[row]),
                looks: take(&mut looks[row]),
                frame,
            }),
            readings: Vec::new(),
        })
    };
    (0..table.rows).map(record).collect()
}

fn size(record: &Record) -> Option<[u32; 2]> {
    let picture = record.picture.as_ref()?;
    Some([picture.width, picture.height])
}

fn frame(record: &Record) -> serde_json::Result<String> {
    let picture = record.picture.as_ref();
    serde_json::to_string(&picture.and_then(|picture| picture.frame.as_ref()))
}

fn cells(record: &Record) -> &[u8] {
    let picture = record.picture.as_ref();
    picture.map_or(&[], |picture| &picture.cells)
}

fn looks(record: &Record) -> &[Look] {
    let picture = record.picture.as_ref();
    picture.map_or(&[], |picture| &picture.looks)
}

fn write_notes(table: &mut Writer<String>) {
    table.texts("text", |note| note);
}

fn write_looks(table: &mut Writer<Look>) {
    table.texts("name", |look| &look.name);
    table.texts("shape", |look| look.shape.name());
    table.numbers("red", |look| look.colour[0]);
    table.numbers("green", |look| look.colour[1]);
    table.numbers("blue", |look| look.colour[2]);
    table.numbers("height", |look| look.height);
}

fn read_looks(table: &Reader) -> Result<Vec<Look>, Fault> {
    let mut name = table.texts("name")?;
    let shape = table.texts("shape")?;
    let red = table.numbers("red")?;
    let green = table.numbers("green")?;
    let blue = table.numbers("blue")?;
    let height = table.numbers("height")?;
    let look = |row: usize| {
        Ok(Look {
            name: take(&mut name[row]),
            shape: named(&Shape::ALL, Shape::name, &shape[row])?,
            colour: [red[row], green[row], blue[row]],
            height: height[row],
        })
    };
    (0..table.rows).map(look).collect()
}

fn present(number: i64) -> Option<u32> {
    number.try_into().ok()
}
