//! `seta report`

use crate::options::Common;
use crate::output;
use clap::Args;
use miette::{IntoDiagnostic, Result};
use seta_experiments::store;
use std::path::PathBuf;

#[derive(Args)]
pub struct Report {
    /// The results.h5 of an earlier run
    #[arg(value_name = "FILE.h5")]
    file: PathBuf,
}

impl Report {
    pub fn run(self, common: &Common) -> Result<u8> {
        let study = store::read(&self.file).into_diagnostic()?;
        let folder = output::save(common.out(), "report", |folder| {
            seta_reports::write_all(&study, folder).into_diagnostic()
        })?;
        output::show(&study, Some(&folder), common)?;
        Ok(0)
    }
}
