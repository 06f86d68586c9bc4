//! What `seta model` saves beside its page.

use super::told::Told;
use crate::{Result, output};
use seta_agents::coverage::Test;
use seta_experiments::model::Saved;
use std::fs;
use std::path::Path;

/// The suite, the failures, JUnit's report and the experience.
pub fn write(told: &Told, folder: &Path) -> Result<()> {
    let save = |name: &str, tests: Vec<&Test>| {
        let text = serde_json::to_string_pretty(&Saved::new(told.model, tests));
        output::write(&folder.join(name), text?)
    };
    let failures = &told.outcome.failures;
    save("suite.json", told.outcome.walk.tests.iter().collect())?;
    if !failures.is_empty() {
        save(
            "failure.json",
            failures.iter().map(|one| &one.shrunk).collect(),
        )?;
    }
    if let Some(felt) = told.felt {
        output::write_study_within(felt.study, &folder.join("experience"))?;
    }
    let junit = seta_reports::junit(&told.model.name, &told.findings())?;
    output::write(&folder.join("junit.xml"), junit)
}

/// Copies the traces that a game has recorded, if any.
pub fn keep(traces: &Path, folder: &Path) -> std::io::Result<()> {
    for entry in fs::read_dir(traces)? {
        let entry = entry?;
        fs::create_dir_all(folder)?;
        fs::copy(entry.path(), folder.join(entry.file_name()))?;
    }
    Ok(())
}
