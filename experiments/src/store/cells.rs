//! A file of finished cells of a sweep.

use super::table::{Fault, Reader, Writer};
use super::{StoreError, add_group, add_records, read_as, read_records, write_as};
use hdf5_pure::File;
use seta_core::Record;
use std::path::Path;

const FORMAT: &str = "seta cells";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cells {
    pub heads: Vec<Head>,
    /// Those of each cell in turn.
    pub records: Vec<Record>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Head {
    pub key: String,
    /// Empty unless it failed.
    pub failure: String,
    pub device: String,
    pub steps: u64,
    /// Those of its study, where they are kept.
    pub settings: String,
    /// How many it has.
    pub records: u32,
}

impl Cells {
    /// Gives the size of the file.
    pub fn write(&self, path: &Path) -> Result<usize, StoreError> {
        write_as(path, FORMAT, |file| {
            add_group(file, "cells", |group| {
                let mut table = Writer::new(group, &self.heads);
                table.texts("key", |head| &head.key);
                table.texts("failure", |head| &head.failure);
                table.texts("device", |head| &head.device);
                table.texts("settings", |head| &head.settings);
                table.numbers("steps", |head| head.steps);
                table.numbers("records", |head| head.records);
            });
            add_records(file, &self.records)
        })
    }

    pub fn read(path: &Path) -> Result<Self, StoreError> {
        read_as(path, FORMAT, |file, _| {
            let (heads, records) = (heads(file)?, read_records(file)?);
            let claimed: usize = heads.iter().map(|head| head.records as usize).sum();
            if claimed != records.len() {
                return Err("its records do not fit its cells".into());
            }
            Ok(Self { heads, records })
        })
    }

    /// Much sooner than [`Self::read`].
    pub fn read_heads(path: &Path) -> Result<Vec<Head>, StoreError> {
        read_as(path, FORMAT, |file, _| heads(file))
    }
}

fn heads(file: &File) -> Result<Vec<Head>, Fault> {
    let table = Reader::open(file.group("cells")?, "key")?;
    let (mut key, mut failure) = (table.texts("key")?, table.texts("failure")?);
    let (mut device, mut settings) = (table.texts("device")?, table.texts("settings")?);
    let (steps, records) = (table.numbers("steps")?, table.numbers("records")?);
    let head = |row: usize| Head {
        key: std::mem::take(&mut key[row]),
        failure: std::mem::take(&mut failure[row]),
        device: std::mem::take(&mut device[row]),
        settings: std::mem::take(&mut settings[row]),
        steps: steps[row],
        records: records[row],
    };
    Ok((0..table.rows).map(head).collect())
}
