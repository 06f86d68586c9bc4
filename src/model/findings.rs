//! What passed and what failed, for JUnit and the exit code.

use super::told::Told;
use crate::goals::Judged;
use seta_agents::coverage::Reach;
use seta_core::Finding;
use seta_experiments::model::{Failure, Outcome};

impl Told<'_> {
    /// The objective, each test that was played, each requirement that was met with, and each goal.
    pub fn findings(&self) -> Vec<Finding> {
        let finding = |test: &str, goal: String, passed: bool, evidence: String| Finding {
            test: test.to_owned(),
            scenario: self.model.name.clone(),
            goal,
            passed,
            sure: true,
            invalid: false,
            evidence,
            witness: None,
        };
        let judged = |test, goal, failure: Option<&Failure>| {
            let evidence = failure.map(|one| {
                format!(
                    "{}, after: {}",
                    one.mismatch.message,
                    self.sequence(&one.shrunk)
                )
            });
            finding(test, goal, failure.is_none(), evidence.unwrap_or_default())
        };
        let Outcome {
            walk,
            failures,
            fault,
        } = self.outcome;
        let evidence = fault.clone().unwrap_or_else(|| self.lead());
        let objective = finding(
            "coverage",
            "the objective is met".to_owned(),
            walk.is_met && fault.is_none(),
            evidence,
        );
        let mut findings = vec![Finding {
            invalid: fault.is_some(),
            ..objective
        }];
        if self.is_played {
            let tests = failures
                .iter()
                .map(|one| one.test + 1)
                .fold(walk.tests.len(), usize::max);
            for test in 0..tests {
                findings.push(judged(
                    "tests",
                    format!("test {}", test + 1),
                    failures.iter().find(|one| one.test == test),
                ));
            }
            for (name, reach) in &walk.requirements {
                let failure = self.failure_of(name);
                let is_tried = failure.is_some() || *reach == Reach::Covered;
                findings.extend(is_tried.then(|| judged("requirements", name.clone(), failure)));
            }
        }
        let felt = self.felt.into_iter().flat_map(Judged::findings);
        findings.extend(felt.map(|own| Finding {
            scenario: self.model.name.clone(),
            ..own.clone()
        }));
        findings
    }
}
