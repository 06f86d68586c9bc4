//! The experience of some scenarios, with the verdicts of goals on it.

use serde_json::{Value, json};
use seta_core::{Condition, Goal, Reading, Record, Status, Study, Verdict};
use seta_reports::Table;

pub struct Analysed<'a> {
    pub study: &'a Study,
    /// Of each goal on each scenario that could be read.
    pub verdicts: Vec<(&'a Record, &'a Condition, Verdict<'a>)>,
}

impl<'a> Analysed<'a> {
    pub fn new(study: &'a Study, goals: &'a [Condition]) -> Self {
        let valid = study
            .records
            .iter()
            .filter(|own| own.status != Status::Invalid);
        let judged = |record| {
            goals
                .iter()
                .map(move |goal| (record, goal, goal.judge(record, None)))
        };
        Self {
            study,
            verdicts: valid.flat_map(judged).collect(),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.verdicts.iter().any(|(.., verdict)| !verdict.passed)
    }

    pub fn document(&self) -> Value {
        let goals = self.verdicts.iter().map(|(record, goal, verdict)| {
            json!({
                "goal": goal.text,
                "passed": verdict.passed,
                "matches": matches(goal, record),
                "traces": record.estimate(Reading::PLAYS).map(|count| count.least() as u64),
                "scenario": record.path,
                "evidence": verdict.evidence,
            })
        });
        let mut document = seta_reports::json(self.study);
        document["goals"] = goals.collect();
        document
    }

    /// The readings, and the goals.
    pub fn tables(&self) -> [Table; 2] {
        let rows = self.verdicts.iter().map(|(record, goal, verdict)| {
            let result = if verdict.passed { "pass" } else { "FAIL" };
            vec![
                record.name.clone(),
                goal.text.clone(),
                result.to_owned(),
                verdict.evidence.clone(),
            ]
        });
        let goals = Table::new(&["Scenario", "Goal", "Result", "Evidence"], rows);
        [seta_reports::table(self.study), goals]
    }
}

/// How many traces meet a goal's formula; none for a goal on a figure.
fn matches(goal: &Condition, record: &Record) -> Option<u64> {
    let share = record.estimate(&goal.claim()?.share_name())?.least();
    Some((share * record.estimate(Reading::PLAYS)?.least()).round() as u64)
}
