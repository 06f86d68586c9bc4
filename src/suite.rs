//! `seta test`

use crate::answer::{Answer, link, section};
use crate::goals::{self, HEADER, row};
use crate::options::{Cache, Common};
use crate::{Result, output};
use clap::Args;
use serde_json::{Value, json};
use seta_core::{Finding, Study};
use seta_experiments::rank::Settings;
use seta_experiments::suite::{Standing, Suite, Tested, standings};
use seta_reports::{Section, Summary, Table, counted, junit};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Args)]
pub struct Test {
    /// The tests and their goals
    #[arg(value_name = "SUITE.toml")]
    suite: PathBuf,

    /// Also write the JUnit XML here, for a CI service to find. Only an earlier one is replaced
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    #[command(flatten)]
    cache: Cache,
}

impl Test {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (suite, device) = (Suite::read(&self.suite)?, common.device()?);
        self.junit.as_deref().map_or(Ok(()), check_replaceable)?;
        output::check_writable(common.out())?;
        let base = Settings {
            seed: common.seed,
            cache: self.cache.folder(common),
            ..Settings::default()
        };
        let bar = output::progress_bar(suite.tests.len(), "{pos}/{len} tests")?;
        let tested = suite.run(&base, &device, || bar.inc(1))?;
        bar.finish_and_clear();

        let findings = tested.iter().flat_map(|test| test.findings.clone());
        let (findings, studies): (Vec<_>, _) = (findings.collect(), distinct_studies(&tested));
        let xml = junit(&self.suite.display().to_string(), &findings)?;
        answer(&tested, &findings, &studies).give("test", common, |folder| {
            for (index, study) in studies.iter().enumerate() {
                output::write_study_within(study, &folder.join(study_folder(index)))?;
            }
            output::write(&folder.join("junit.xml"), &xml)
        })?;
        if let Some(path) = &self.junit {
            output::write(path, &xml)?;
        }
        Ok(goals::exit_code(&findings))
    }
}

fn check_replaceable(path: &Path) -> Result<()> {
    let old = std::fs::read(path).unwrap_or_default();
    if !old.is_empty() && !String::from_utf8_lossy(&old).contains("<testsuite") {
        let path = path.display();
        return Err(format!("{path} is no JUnit file, and Seta writes over nothing else").into());
    }
    Ok(())
}

/// Several tests may rest on one.
fn distinct_studies(tested: &[Tested]) -> Vec<&Arc<Study>> {
    let mut studies = Vec::new();
    for study in tested.iter().flat_map(|test| &test.studies) {
        if place(study, &studies).is_none() {
            studies.push(study);
        }
    }
    studies
}

fn place(study: &Arc<Study>, among: &[&Arc<Study>]) -> Option<usize> {
    among.iter().position(|other| Arc::ptr_eq(other, study))
}

fn study_folder(index: usize) -> String {
    format!("study-{}", index + 1)
}

fn answer(tested: &[Tested], findings: &[Finding], studies: &[&Arc<Study>]) -> Answer {
    let failed: Vec<_> = findings.iter().filter(|finding| !finding.passed).collect();
    let failures = (failed.iter()).map(|one| [vec![one.test.clone()], row(one)].concat());
    let failures = Table::new(&[&["Test"], &HEADER[..]].concat(), failures);
    let standings = standings(findings);
    let ranking = ranking(&standings);

    let of_test = |test: &Tested| Section {
        links: (test.studies.iter())
            .filter_map(|study| place(study, studies))
            .map(|index| link("The report, with maps and replays", &study_folder(index)))
            .collect(),
        ..section(
            &test.name,
            &[],
            Table::new(&HEADER, test.findings.iter().map(row)),
        )
    };
    let mut sections: Vec<_> = tested.iter().map(of_test).collect();
    sections.push(section("By goals met", &[], ranking.clone()));
    let tests = tested.iter().map(|test| {
        json!({
            "name": test.name,
            "passed": test.findings.iter().all(|finding| finding.passed),
            "results": test.findings,
        })
    });
    let (passed, checks) = (
        findings.len() - failed.len(),
        counted(findings.len(), "check"),
    );
    Answer {
        document: json!({
            "steps": studies.iter().map(|study| study.steps).sum::<u64>(),
            "passed": failed.is_empty(),
            "tests": tests.collect::<Value>(),
            "ranking": standings,
        }),
        tables: vec![ranking, failures],
        summary: Summary {
            title: "design goals".to_owned(),
            lead: format!("{passed} of {checks} passed, and {} failed.", failed.len()),
            sections,
        },
    }
}

/// A tie is marked with `=`, as in any ranking.
fn ranking(standings: &[Standing]) -> Table {
    let equals = standings.chunk_by(|a, b| a.rank == b.rank);
    let rows = equals.flat_map(|equals| {
        let tie = if equals.len() > 1 { "=" } else { "" };
        equals.iter().map(move |own| {
            let met = format!("{} of {}", own.met, own.goals);
            vec![format!("{}{tie}", own.rank), own.scenario.to_owned(), met]
        })
    });
    Table::new(&["#", "Scenario", "Goals met"], rows)
}
