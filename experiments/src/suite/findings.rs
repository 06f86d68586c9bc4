//! The verdicts of goals on records.

use super::Test;
use crate::rank::{READINGS, no_reading};
use indexmap::IndexMap;
use serde::Serialize;
use seta_core::{Condition, Finding, Goal, Record, RunError, Status};

/// How a scenario fares over all tests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Standing<'a> {
    /// Equal shares of goals met have equal ranks.
    pub rank: usize,
    pub scenario: &'a str,
    pub met: usize,
    pub goals: usize,
}

/// `before` is the record that a goal on changes compares it with.
pub fn finding(test: &str, goal: &Condition, record: &Record, before: Option<&Record>) -> Finding {
    let (verdict, invalid) = (goal.judge(record, before), record.status == Status::Invalid);
    Finding {
        test: test.to_owned(),
        scenario: match is_patrol(record) {
            true => format!("{}#{}", record.path, record.name),
            false if record.path.is_empty() => record.name.clone(),
            false => record.path.clone(),
        },
        goal: goal.text.clone(),
        passed: verdict.passed && !invalid,
        sure: verdict.sure,
        invalid,
        evidence: verdict.evidence,
        witness: verdict.witness.map(|reading| reading.label.clone()),
    }
}

/// The best first.
pub fn standings(findings: &[Finding]) -> Vec<Standing<'_>> {
    let mut counts: IndexMap<&str, [usize; 2]> = IndexMap::new();
    for finding in findings {
        let [met, goals] = counts.entry(&finding.scenario).or_default();
        *met += usize::from(finding.passed);
        *goals += 1;
    }
    let share = |&[met, goals]: &[usize; 2]| met as f64 / goals as f64;
    counts.sort_by(|_, a, _, b| share(b).total_cmp(&share(a)));
    let standings = counts.iter().map(|(scenario, own)| Standing {
        rank: 1 + counts.partition_point(|_, other| share(other) > share(own)),
        scenario,
        met: own[0],
        goals: own[1],
    });
    standings.collect()
}

/// Each goal of a test on each record that it chooses.
pub(super) fn judge(test: &Test, records: &[Record]) -> Result<Vec<Finding>, RunError> {
    check_readings(test, records)?;
    let is_chosen = |record: &&Record| {
        !is_patrol(record) || test.patrols.is_empty() || test.patrols.contains(&record.name)
    };
    let (name, mut findings, mut before) = (test.name(), Vec::new(), None);
    for record in records.iter().filter(is_chosen) {
        let goals = test.goals.iter();
        findings.extend(goals.map(|goal| finding(&name, goal, record, before)));
        before = Some(record);
    }
    Ok(findings)
}

/// A reading that no record has is a mistake, unless a scenario may rightly lack it.
fn check_readings(test: &Test, records: &[Record]) -> Result<(), RunError> {
    let readings = records.iter().flat_map(|record| &record.readings);
    let scalars = readings.filter(|reading| reading.scalar().is_some());
    let mut known: Vec<_> = scalars.map(|reading| reading.name.as_str()).collect();
    known.sort_unstable();
    known.dedup();
    let may_lack = |name: &str| name == "stress" || READINGS.iter().any(|(_, own)| *own == name);
    let is_known = |name: &&str| known.is_empty() || known.contains(name) || may_lack(name);
    match test.readings().find(|name| !is_known(name)) {
        Some(name) => Err(no_reading("this kind of scenario", name, &known)),
        None => Ok(()),
    }
}

fn is_patrol(record: &Record) -> bool {
    record.path.to_lowercase().ends_with(".toml")
}
