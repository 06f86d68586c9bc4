//! `seta test`

use crate::options::Common;
use crate::output::{self, Answer};
use crate::{BAD_INPUT, GOAL_FAILED, Result};
use clap::Args;
use serde_json::json;
use seta_core::{Finding, Study};
use seta_experiments::rank::Settings;
use seta_experiments::suite::{Suite, Tested};
use seta_reports::{Section, Summary, Table, junit};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Args)]
pub struct Test {
    /// The tests and their goals
    #[arg(value_name = "SUITE.toml")]
    suite: PathBuf,

    /// Also write the JUnit XML here, for a CI service to find. Only an earlier one is replaced
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Keep each level's result in the results folder, and reuse it while nothing has changed
    #[arg(long)]
    cache: bool,
}

impl Test {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (suite, device) = (Suite::read(&self.suite)?, common.device()?);
        if let Some(path) = &self.junit
            && std::fs::read(path).is_ok_and(|old| {
                !old.is_empty() && !String::from_utf8_lossy(&old).contains("<testsuite")
            })
        {
            return Err(format!(
                "{} is no JUnit file, and Seta writes over nothing else",
                path.display()
            )
            .into());
        }
        output::check_writable(common.out())?;
        let base = Settings {
            seed: common.seed,
            cache: self.cache.then(|| common.cache()),
            ..Settings::default()
        };
        let bar = output::progress_bar(suite.tests.len(), "{pos}/{len} tests")?;
        let tested = suite.run(&base, &device, || bar.inc(1));
        bar.finish_and_clear();
        let tested = tested?;

        let findings: Vec<_> = tested
            .iter()
            .flat_map(|test| test.findings.clone())
            .collect();
        let mut studies: Vec<&Arc<Study>> = Vec::new();
        let sections = tested
            .iter()
            .map(|test| section(test, &mut studies))
            .collect::<Vec<_>>();
        let failed: Vec<_> = findings.iter().filter(|finding| !finding.passed).collect();
        let standings = standings(&findings);
        let ranking = standings.iter().map(|(rank, scenario, [met, goals])| {
            vec![
                rank.to_string(),
                (*scenario).to_owned(),
                format!("{met} of {goals}"),
            ]
        });
        let ranking = Table::new(&["#", "Scenario", "Goals met"], ranking);
        let failures = failed
            .iter()
            .map(|finding| [vec![finding.test.clone()], row(finding)].concat());
        let tests = tested.iter().map(|test| json!({ "name": test.name, "passed": test.findings.iter().all(|finding| finding.passed), "results": test.findings }));
        let ranked = standings.iter().map(|(rank, scenario, [met, goals])| json!({ "rank": rank, "scenario": scenario, "met": met, "goals": goals }));
        let answer = Answer {
            document: json!({
                "steps": studies.iter().map(|study| study.steps).sum::<u64>(), "passed": failed.is_empty(),
                "tests": tests.collect::<Vec<_>>(), "ranking": ranked.collect::<Vec<_>>(),
            }),
            tables: vec![
                ranking.clone(),
                Table::new(&[&["Test"], &HEADER[..]].concat(), failures),
            ],
            summary: Summary {
                title: "design goals".to_owned(),
                lead: format!(
                    "{} of {} checks passed, and {} failed.",
                    findings.len() - failed.len(),
                    findings.len(),
                    failed.len()
                ),
                sections: [
                    sections,
                    vec![Section {
                        heading: "By goals met".to_owned(),
                        table: ranking,
                        ..Section::default()
                    }],
                ]
                .concat(),
            },
        };
        let xml = junit(&self.suite.display().to_string(), &findings)?;
        answer.give("test", common, |folder| {
            output::write(&folder.join("junit.xml"), &xml)?;
            (1..).zip(&studies).try_for_each(|(number, study)| {
                output::write_study_within(study, &folder.join(format!("study-{number}")))
            })
        })?;
        self.junit
            .iter()
            .try_for_each(|path| output::write(path, &xml))?;
        Ok(failed
            .iter()
            .map(|finding| {
                if finding.invalid {
                    BAD_INPUT
                } else {
                    GOAL_FAILED
                }
            })
            .max()
            .unwrap_or(0))
    }
}

const HEADER: [&str; 4] = ["Result", "Scenario", "Goal", "Evidence"];

fn row(finding: &Finding) -> Vec<String> {
    let result = match (finding.passed, finding.invalid) {
        (true, _) => "pass",
        (false, true) => "ERROR",
        (false, false) => "FAIL",
    };
    let doubt = if finding.sure {
        ""
    } else {
        "; not beyond doubt"
    };
    let witness = finding
        .witness
        .as_ref()
        .filter(|_| !finding.passed)
        .map(|label| format!("; see “{label}” in its report"));
    let evidence = format!(
        "{}{doubt}{}",
        finding.evidence.trim_end_matches('.'),
        witness.unwrap_or_default()
    );
    vec![
        result.to_owned(),
        finding.scenario.clone(),
        finding.goal.clone(),
        evidence,
    ]
}

/// It adds those of the test's studies that no earlier test has.
fn section<'a>(test: &'a Tested, studies: &mut Vec<&'a Arc<Study>>) -> Section {
    let mut link = |study: &'a Arc<Study>| {
        let known = studies.iter().position(|old| Arc::ptr_eq(old, study));
        studies.extend(known.is_none().then_some(study));
        let number = known.map_or(studies.len(), |index| index + 1);
        [
            "The report, with maps and replays".to_owned(),
            format!("study-{number}/report.html"),
        ]
    };
    Section {
        heading: test.name.clone(),
        table: Table::new(&HEADER, test.findings.iter().map(row)),
        links: test.studies.iter().map(&mut link).collect(),
        ..Section::default()
    }
}

/// Each scenario's rank, and how many goals it meets of how many. Equal shares have equal ranks.
fn standings(findings: &[Finding]) -> Vec<(usize, &str, [usize; 2])> {
    let mut counts: BTreeMap<&str, (usize, [usize; 2])> = BTreeMap::new();
    for (index, finding) in findings.iter().enumerate() {
        let (_, [met, goals]) = counts.entry(&finding.scenario).or_insert((index, [0; 2]));
        (*met, *goals) = (*met + usize::from(finding.passed), *goals + 1);
    }
    let share = |[met, goals]: [usize; 2]| met as f64 / goals as f64;
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by(|(_, a), (_, b)| share(b.1).total_cmp(&share(a.1)).then(a.0.cmp(&b.0)));
    let rank =
        |own: [usize; 2]| 1 + counts.partition_point(|(_, other)| share(other.1) > share(own));
    counts
        .iter()
        .map(|&(scenario, (_, own))| (rank(own), scenario, own))
        .collect()
}
