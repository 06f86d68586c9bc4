//! The findings of a suite as JUnit XML, which CI services show.

use crate::{Drawn, printable};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use seta_core::Finding;

/// A test is a suite there, and each of its goals on each scenario is a case.
pub fn junit(name: &str, findings: &[Finding]) -> Drawn {
    let mut report = Report::new(printable(name));
    for own in findings.chunk_by(|a, b| a.test == b.test) {
        let mut suite = TestSuite::new(printable(&own[0].test));
        for finding in own {
            let mut status = match (finding.passed, finding.invalid) {
                (true, _) => TestCaseStatus::success(),
                (false, true) => TestCaseStatus::non_success(NonSuccessKind::Error),
                (false, false) => TestCaseStatus::non_success(NonSuccessKind::Failure),
            };
            status.set_message(printable(&finding.evidence));
            let mut case = TestCase::new(
                printable(&format!("{}: {}", finding.scenario, finding.goal)),
                status,
            );
            case.set_classname(printable(&finding.test))
                .set_system_out(printable(&finding.evidence));
            suite.add_test_case(case);
        }
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}
