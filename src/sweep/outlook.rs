//! What is said of a sweep without running it.

use super::{counts, extend};
use crate::options::Common;
use crate::{Result, output};
use indicatif::HumanDuration;
use serde_json::{Map, Value, json};
use seta_experiments::sweep::{Folder, Plan, Shard, State, slurm};
use seta_reports::{Table, counted, printable};
use std::collections::HashSet;
use std::time::Duration;

/// The page and `cells.csv` have the rest.
const FAILURES_TOLD: usize = 10;

/// The cells that a run would do.
pub(super) fn wanted(plan: &Plan, state: &State, shard: Option<Shard>) -> Vec<usize> {
    let mut wanted = state.wanted(plan);
    if let Some(shard) = shard {
        let own: HashSet<_> = plan.shard(shard).into_iter().collect();
        wanted.retain(|cell| own.contains(cell));
    }
    wanted
}

pub(super) fn sentence(state: &State) -> String {
    let [done, failed, missing] = [state.done.len(), state.failed.len(), state.missing.len()];
    format!(
        "{}: {done} done, {failed} failed, {missing} to run.\n",
        counted(done + failed + missing, "cell")
    )
}

fn in_words(plan: &Plan, cell: usize) -> String {
    let settings = plan
        .chosen(cell)
        .map(|(name, value)| format!(" {name}={value}"));
    printable(&format!(
        "{}:{}",
        plan.study(cell),
        settings.collect::<String>()
    ))
}

/// Each reason once.
pub(super) fn tell_failures(plan: &Plan, state: &State) {
    let mut seen = HashSet::new();
    let new = state
        .failed
        .iter()
        .filter(|(_, reason)| seen.insert(reason));
    for (cell, reason) in new.take(FAILURES_TOLD) {
        output::tell("error", &format!("{}: {reason}", in_words(plan, *cell)));
    }
    if !state.hopeless.is_empty() {
        let cells = counted(state.hopeless.len(), "cell");
        output::tell(
            "note",
            &format!(
                "{cells} failed twice for the same reason, and will run again only with --retry"
            ),
        );
    }
}

pub(super) fn dry_run(
    plan: &Plan,
    state: &State,
    shard: Option<Shard>,
    common: &Common,
) -> Result<u8> {
    let mut states = vec!["to run"; plan.cells().len()];
    state.done.iter().for_each(|&cell| states[cell] = "done");
    state
        .failed
        .iter()
        .for_each(|&(cell, _)| states[cell] = "failed");
    let cells = shard.map_or(plan.cells().collect(), |shard| plan.shard(shard));
    let wanted = wanted(plan, state, shard);
    let (seconds, threads) = (plan.seconds(&wanted), rayon::current_num_threads());
    tell_failures(plan, state);
    if common.json {
        let listed = |&cell: &usize| {
            let settings = plan
                .chosen(cell)
                .map(|(name, value)| (name.to_owned(), value.clone()));
            let settings: Map<_, _> = settings.collect();
            json!({ "study": plan.study(cell), "settings": settings, "state": states[cell], "cell": plan.key(cell) })
        };
        // Line by line, since a tree of a million cells would not fit in memory.
        let head = json!({ "sweep": plan.name, "cells": cells.len(), "to_run": wanted.len(), "core_seconds": seconds, "threads": threads });
        let head = head.to_string();
        let list: Vec<_> = cells
            .iter()
            .map(listed)
            .map(|cell: Value| cell.to_string())
            .collect();
        output::print(&format!(
            "{},\"list\":[{}]}}\n",
            &head[..head.len() - 1],
            list.join(",")
        ))?;
    } else {
        let line = |&cell: &usize| format!("{:6}  {}\n", states[cell], in_words(plan, cell));
        let cost = cost(seconds, threads);
        output::print(&(cells.iter().map(line).collect::<String>() + &sentence(state) + &cost))?;
    }
    Ok(if plan.cells().any(|cell| plan.fault(cell).is_some()) {
        crate::BAD_INPUT
    } else {
        0
    })
}

fn cost(seconds: f64, threads: usize) -> String {
    let [all, here] = [seconds, seconds / threads as f64]
        .map(|own| HumanDuration(Duration::from_secs_f64(own.clamp(1.0, 1e12))));
    match seconds {
        0.0 => String::new(),
        ..2.0 => "A second or two of one core, at most.\n".to_owned(),
        _ if threads == 1 => format!("Roughly {all} of one core.\n"),
        _ => format!("Roughly {all} of one core, or {here} on {threads}.\n"),
    }
}

pub(super) fn status(plan: &Plan, state: &State, folder: &Folder, common: &Common) -> Result<u8> {
    // The counts are of use also where Slurm cannot be asked.
    let jobs = slurm::queued(folder)
        .inspect_err(|why| output::tell("note", &why.to_string()))
        .ok();
    let mut document = counts(plan, state, folder);
    extend(&mut document, json!({ "jobs": jobs }));
    let rows = jobs
        .into_iter()
        .flatten()
        .map(|job| vec![job.id, job.state, job.reason]);
    let table = Table::new(&["Job", "State", "Reason"], rows);
    let table = if table.rows.is_empty() {
        String::new()
    } else {
        output::laid_out(table)
    };
    tell_failures(plan, state);
    output::answer(&document, &(table + &sentence(state)), common).map(|()| 0)
}

pub(super) fn cancel(folder: &Folder, common: &Common) -> Result<u8> {
    let jobs = slurm::cancel(folder)?;
    let ids: Vec<_> = jobs.iter().map(|job| &*job.id).collect();
    let text = match &ids[..] {
        [] => format!(
            "Slurm has no job for {}.\n",
            printable(&folder.path().display().to_string())
        ),
        ids => format!("Cancelled {}.\n", ids.join(", ")),
    };
    output::answer(&json!({ "cancelled": ids }), &text, common).map(|()| 0)
}
