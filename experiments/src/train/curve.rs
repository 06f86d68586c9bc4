//! The learning curve, a row for each update. It goes straight to its file, so that a long run
//! takes no more memory than a short one.

use super::Progress;
use seta_core::RunError;
use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

pub(super) struct Curve {
    path: PathBuf,
    rows: csv::Writer<File>,
}

impl Curve {
    /// Keeps the first `bytes` of the file: later rows are of updates that a checkpoint missed, and
    /// will come again. A file that has lost rows is begun anew.
    pub fn open(path: PathBuf, bytes: u64) -> Result<Self, RunError> {
        let open = || {
            let mut options = File::options();
            let mut file = options.create(true).write(true).open(&path)?;
            // Some file systems have no locks, which is no reason not to train.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(io::Error::other("another process is training here"));
            }
            let whole = file.metadata()?.len() >= bytes;
            file.set_len(if whole { bytes } else { 0 })?;
            let empty = file.seek(SeekFrom::End(0))? == 0;
            Ok(csv::WriterBuilder::new()
                .has_headers(empty)
                .from_writer(file))
        };
        let rows = open().map_err(|why| unwritten(&path, why))?;
        Ok(Self { path, rows })
    }

    pub fn add(&mut self, progress: &Progress) -> Result<(), RunError> {
        let written = self.rows.serialize(progress);
        let written = written.and_then(|()| Ok(self.rows.flush()?));
        written.map_err(|why| unwritten(&self.path, why))
    }

    /// Puts the rows on disk, and tells their length.
    pub fn settle(&self) -> Result<u64, RunError> {
        let file = self.rows.get_ref();
        let length = file.sync_all().and_then(|()| Ok(file.metadata()?.len()));
        length.map_err(|why| unwritten(&self.path, why))
    }
}

fn unwritten(path: &Path, why: impl Display) -> RunError {
    RunError(format!("cannot write {}: {why}", path.display()))
}
