//! `seta report`

use crate::options::Common;
use crate::{Result, output};
use clap::Args;
use seta_experiments::store::{self, StoreError};
use std::path::PathBuf;

#[derive(Args)]
pub struct Report {
    /// The folder of an earlier run, or its results.h5
    #[arg(value_name = "RESULT")]
    file: PathBuf,
}

impl Report {
    pub fn run(mut self, common: &Common) -> Result<u8> {
        if self.file.is_dir() {
            self.file.push("results.h5");
        }
        let study = match store::read(&self.file) {
            Err(StoreError::Foreign { .. }) => return self.of_sweep(common),
            study => study?,
        };
        let folder = output::save(common.out(), "report", |folder| {
            Ok(seta_reports::write_all(&study, folder)?)
        })?;
        output::show(&study, Some(&folder), common)?;
        Ok(0)
    }

    fn of_sweep(self, common: &Common) -> Result<u8> {
        let swept = store::read_sweep(&self.file)?;
        let folder = output::save(common.out(), "report", |folder| {
            store::write_sweep(&swept, &folder.join("results.h5"))?;
            Ok(seta_reports::sweep::write_all(&swept, &[], folder)?)
        })?;
        crate::sweep::show(&swept, serde_json::json!({}), &folder, common).map(|()| 0)
    }
}
