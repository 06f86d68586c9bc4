//! The verdicts of goals, the same in every command that has any.

use crate::{BAD_INPUT, GOAL_FAILED};
use serde_json::{Value, json};
use seta_core::{Condition, Finding, Reading, Record, Status, Study};
use seta_experiments::suite::finding;
use seta_reports::Table;

pub const HEADER: [&str; 4] = ["Scenario", "Goal", "Result", "Evidence"];

pub fn row(finding: &Finding) -> Vec<String> {
    let mut evidence = finding.evidence.trim_end_matches('.').to_owned();
    if !finding.sure {
        evidence += "; not beyond doubt";
    }
    if let Some(label) = finding.witness.as_ref().filter(|_| !finding.passed) {
        evidence += &format!("; see “{label}” in its report");
    }
    let result = if finding.invalid {
        "ERROR"
    } else {
        result(finding.passed)
    };
    let (scenario, goal) = (finding.scenario.clone(), finding.goal.clone());
    vec![scenario, goal, result.to_owned(), evidence]
}

pub fn result(passed: bool) -> &'static str {
    if passed { "pass" } else { "FAIL" }
}

pub fn exit_code<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> u8 {
    let failed = findings.into_iter().filter(|finding| !finding.passed);
    let codes = failed.map(|finding| {
        if finding.invalid {
            BAD_INPUT
        } else {
            GOAL_FAILED
        }
    });
    codes.max().unwrap_or(0)
}

/// A study of experience, with each goal judged on each scenario that could be read.
pub struct Judged<'a> {
    pub study: &'a Study,
    verdicts: Vec<(&'a Record, &'a Condition, Finding)>,
}

impl<'a> Judged<'a> {
    pub fn new(study: &'a Study, goals: &'a [Condition]) -> Self {
        let is_valid = |record: &&Record| record.status != Status::Invalid;
        let judged = |record| {
            (goals.iter())
                .map(move |goal| (record, goal, finding("experience", goal, record, None)))
        };
        let verdicts = study
            .records
            .iter()
            .filter(is_valid)
            .flat_map(judged)
            .collect();
        Self { study, verdicts }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.verdicts.iter().map(|(.., finding)| finding)
    }

    pub fn document(&self) -> Value {
        let goals = self.verdicts.iter().map(|(record, goal, finding)| {
            json!({
                "goal": finding.goal,
                "passed": finding.passed,
                "sure": finding.sure,
                "matches": matches(goal, record),
                "traces": record.estimate(Reading::PLAYS).map(|count| count.least() as u64),
                "scenario": finding.scenario,
                "evidence": finding.evidence,
            })
        });
        let mut document = seta_reports::json(self.study);
        document["goals"] = goals.collect();
        document
    }

    /// The readings, and the goals.
    pub fn tables(&self) -> [Table; 2] {
        let goals = Table::new(&HEADER, self.findings().map(row));
        [seta_reports::table(self.study), goals]
    }
}

/// How many traces meet a goal's formula; none for a goal on a figure.
fn matches(goal: &Condition, record: &Record) -> Option<u64> {
    let share = record.estimate(&goal.claim()?.share_name())?.least();
    Some((share * record.estimate(Reading::PLAYS)?.least()).round() as u64)
}
