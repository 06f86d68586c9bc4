//! `seta sweep`

mod merged;
mod outlook;
mod progress;

pub use merged::show;

use crate::options::Common;
use crate::{BAD_INPUT, Result, output};
use clap::{ArgGroup, Args};
use serde_json::{Value, json};
use seta_core::swept::Outcome;
use seta_experiments::sweep::{Folder, Plan, Ran, Shard, State, run, slurm};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

#[derive(Args)]
#[command(group(ArgGroup::new("mode")))]
pub struct Sweep {
    /// The studies and their settings. Its results go to --out itself [default: results/NAME]
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,

    /// List the cells and estimate their cost, and run nothing
    #[arg(long, group = "mode")]
    dry_run: bool,

    /// Run one of N parts. Count from 0 or from 1
    #[arg(long, value_name = "I/N", conflicts_with_all = ["slurm", "status", "cancel", "merge"])]
    shard: Option<Shard>,

    /// Submit the sweep to Slurm, as a job array and a merge
    #[arg(long, group = "mode")]
    slurm: bool,

    /// Say how far the sweep is, and which of its jobs Slurm has
    #[arg(long, group = "mode")]
    status: bool,

    /// Cancel the sweep's Slurm jobs. Finished cells stay
    #[arg(long, group = "mode")]
    cancel: bool,

    /// Merge the cells that are there, and run nothing
    #[arg(long, group = "mode")]
    merge: bool,

    /// Leave the merge to a later command
    #[arg(long, group = "mode")]
    no_merge: bool,

    /// Also run the cells that have failed twice for the same reason
    #[arg(long)]
    retry: bool,

    /// The folder from which the file's paths count [default: its own]
    #[arg(long, value_name = "DIR")]
    base: Option<PathBuf>,
}

fn warn(message: String) {
    output::tell("note", &message);
}

impl Sweep {
    /// `python` is the interpreter that runs this command, if one does.
    pub fn run(self, common: &Common, python: Option<PathBuf>) -> Result<u8> {
        let (started, stem) = (Instant::now(), self.file.file_stem().unwrap_or_default());
        let out = common
            .out
            .clone()
            .unwrap_or_else(|| common.out().join(stem));
        let folder = Folder::at(&out)?;
        if self.cancel {
            return outlook::cancel(&folder, common);
        }
        let plan = Plan::read(
            &self.file,
            self.base.as_deref(),
            common.seed,
            python.clone(),
        );
        let plan = Arc::new(plan?);
        let state = || -> Result<State> {
            let mut state = folder.state(&plan, &warn)?;
            state.hopeless.retain(|_| !self.retry);
            Ok(state)
        };
        if self.dry_run {
            return outlook::dry_run(&plan, &state()?, self.shard, common);
        }
        if self.status {
            return outlook::status(&plan, &state()?, &folder, common);
        }
        if self.slurm {
            return submit(&plan, &state()?, &folder, common, python, self.retry);
        }

        let devices = if self.merge {
            Vec::new()
        } else {
            common.devices()?
        };
        let waiting = || output::tell("waiting", "another process is running this sweep");
        let claim = if self.shard.is_some() {
            folder.prepare()
        } else {
            folder.claim(waiting)
        };
        let _claim = claim?;
        let (mut now, mut ran) = (state()?, Ran::default());
        let reused = now.done.len();
        if !self.merge {
            let wanted = outlook::wanted(&plan, &now, self.shard);
            let (is_stopped, mut shown) =
                (output::defer_interrupt(), progress::Progress::new(reused)?);
            let outcome = run(&plan, &wanted, &folder, &devices, &is_stopped, |ran| {
                shown.update(ran)
            });
            drop(shown);
            ran = outcome.map_err(|why| {
                format!("{why}; finished cells are kept, so run the sweep again to go on")
            })?;
            if is_stopped() {
                output::tell(
                    "stopped",
                    &format!(
                        "{} of {} cells are stored; run the sweep again to go on",
                        ran.stored, ran.cells
                    ),
                );
                return Ok(output::INTERRUPTED);
            }
            output::heed_interrupt();
            now = state()?;
        }

        let mut document = counts(&plan, &now, &folder);
        let names: Vec<_> = devices.iter().map(|device| device.name()).collect();
        extend(
            &mut document,
            json!({ "ran": ran.stored, "reused": reused, "steps": ran.steps, "devices": names }),
        );
        outlook::tell_failures(&plan, &now);
        let is_merged = !self.no_merge && (self.shard.is_none() || now.missing.is_empty());
        let swept = is_merged
            .then(|| merged::write(&plan, &folder))
            .transpose()?;
        // Only the merge reads a file of cells whole, so it may find more of them missing.
        let is_whole =
            now.failed.is_empty() && swept.iter().all(|own| own.count(Outcome::MISSING) == 0);
        document["merged"] = is_merged.into();
        document["seconds"] = started.elapsed().as_secs_f64().into();
        match &swept {
            Some(swept) => show(swept, document, folder.path(), common)?,
            None => output::answer(&document, &outlook::sentence(&now), common)?,
        }
        Ok(if is_whole { 0 } else { BAD_INPUT })
    }
}

/// The keys that every answer has.
fn counts(plan: &Plan, state: &State, folder: &Folder) -> Value {
    json!({
        "sweep": plan.name,
        "folder": folder.path().display().to_string(),
        "cells": plan.cells().len(),
        "done": state.done.len(),
        "failed": state.failed.len(),
        "missing": state.missing.len(),
    })
}

fn extend(document: &mut Value, more: Value) {
    if let (Value::Object(document), Value::Object(more)) = (document, more) {
        document.extend(more);
    }
}

fn submit(
    plan: &Plan,
    state: &State,
    folder: &Folder,
    common: &Common,
    python: Option<PathBuf>,
    retry: bool,
) -> Result<u8> {
    let program: Vec<OsString> = match python {
        Some(python) => vec![python.into(), "-P".into(), "-m".into(), "seta".into()],
        None => vec![std::env::current_exe()?.into()],
    };
    let mut flags = vec![
        format!("--seed={}", common.seed),
        format!("--threads={}", common.threads),
    ];
    flags.extend(retry.then(|| "--retry".to_owned()));
    let device = common.device_for_later()?;
    outlook::tell_failures(plan, state);
    folder.prepare()?;
    let jobs = slurm::submit(plan, &state.wanted(plan), folder, &program, &flags, device)?;
    let slurm::Submitted {
        array,
        tasks,
        merge,
        ..
    } = &jobs;
    let text =
        format!("Submitted job {array}, an array of {tasks}, and job {merge} to merge it.\n");
    let mut document = counts(plan, state, folder);
    document["slurm"] = json!(jobs);
    output::answer(&document, &text, common)?;
    output::tell("logs", &jobs.folder.display().to_string());
    Ok(0)
}
