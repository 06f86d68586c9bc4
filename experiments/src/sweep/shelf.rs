//! Storing cells as they finish.
//!
//! A process has one open file, under a name of its own. It replaces that file at one stroke by one
//! with more cells, until it is full. So a cell is safe within moments, files are few, and none is
//! ever shared, changed in place or removed.

use crate::store::{Cells, Head, StoreError};
use seta_core::Record;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

const MOST_CELLS: usize = 2048;
const MOST_BYTES: usize = 4 << 20;
/// After a write it rests so many times as long, which bounds the share of time that writing takes.
const REST: u32 = 30;
const RESTS: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(5)];

pub(super) struct Shelf {
    folder: PathBuf,
    file: PathBuf,
    open: Cells,
    /// How many of the open cells are on disk.
    written: usize,
    due: Instant,
}

impl Shelf {
    pub fn new(folder: PathBuf) -> Self {
        // By time, so that the later of two failures is read last.
        let time = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_millis();
        let luck = RandomState::new().hash_one(std::process::id());
        Self {
            file: folder.join(format!("{time:012x}-{luck:016x}.h5")),
            folder,
            open: Cells::default(),
            written: 0,
            due: Instant::now(),
        }
    }

    pub fn add(&mut self, head: Head, records: Vec<Record>) {
        self.open.heads.push(head);
        self.open.records.extend(records);
    }

    pub fn is_due(&self) -> bool {
        self.open.heads.len() >= MOST_CELLS || Instant::now() >= self.due
    }

    /// Gives the count of cells that were not on disk before, and of the failures among them.
    pub fn write(&mut self) -> Result<[usize; 2], StoreError> {
        let new = &self.open.heads[self.written..];
        let counts = [
            new.len(),
            new.iter().filter(|head| !head.failure.is_empty()).count(),
        ];
        if !new.is_empty() {
            let started = Instant::now();
            let bytes = self.open.write(&self.file)?;
            self.written = self.open.heads.len();
            if self.written >= MOST_CELLS || bytes >= MOST_BYTES {
                *self = Self::new(self.folder.clone());
            }
            self.due = Instant::now() + (started.elapsed() * REST).clamp(RESTS[0], RESTS[1]);
        }
        Ok(counts)
    }
}
