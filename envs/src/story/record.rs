//! A story's findings as readings, which goals and sweeps take like any others.

use super::findings::{Fault, Findings, Flaw};
use crate::InputError;
use seta_core::{Estimate, Harder, Reading, Record, Scalar, Status, Value};
use std::path::Path;

/// Solved if an ending can surely be reached, unsolvable if surely none can, and else unknown.
pub fn record(path: &Path) -> Result<Record, InputError> {
    let found = super::check(path, &[])?;
    let is_solved = (found.endings.iter()).any(|one| one.choices.is_some() && !one.uncertain);
    let doubts = found.unfollowed.iter().filter(|one| one.matters);
    let doubts = doubts.map(|one| match one.passage.as_str() {
        "" => format!("Not followed: {}.", one.name),
        passage => format!("Not followed: {} in `{passage}`.", one.name),
    });
    let faults = found.faults.iter().map(Fault::sentence);
    Ok(Record {
        path: path.display().to_string(),
        name: (path.file_name().unwrap_or(path.as_os_str()).display()).to_string(),
        sha256: found.sha256.clone(),
        status: match (is_solved, found.is_uncertain) {
            (true, _) => Status::Solved,
            (false, true) => Status::Unknown,
            (false, false) => Status::Unsolvable,
        },
        notes: faults.chain(doubts).chain(found.notes.clone()).collect(),
        readings: readings(&found),
        ..Record::default()
    })
}

impl Fault {
    /// Such as ``Dead end: `Cellar`, after "Go down".``
    pub fn sentence(&self) -> String {
        let mut text = format!("{}: `{}`", self.kind.name(), self.passage);
        text[..1].make_ascii_uppercase();
        text.extend(self.about.iter().map(|about| format!(" ({about})")));
        if let Some(choices) = self.choices.as_ref().filter(|all| !all.is_empty())
            && self.kind != Flaw::Unreachable
        {
            text += &format!(", after \"{}\"", choices.join("\", \""));
        }
        text + if self.uncertain { " (uncertain)." } else { "." }
    }
}

fn readings(found: &Findings) -> Vec<Reading> {
    let faults = |kind| found.with(kind).len();
    let endings = found.endings.iter().filter(|one| one.choices.is_some());
    let doubts = found.unfollowed.iter().filter(|one| one.matters);
    let counts = [
        (
            "passages",
            found.passages.len(),
            "Passages that are written to be shown as pages.",
        ),
        ("endings", endings.count(), "Endings that can be reached."),
        (
            "dead_ends",
            faults(Flaw::DeadEnd),
            "Passages that can leave the reader with no way on.",
        ),
        (
            "broken_links",
            faults(Flaw::BrokenLink),
            "Links to passages that do not exist.",
        ),
        (
            "traps",
            faults(Flaw::Trap),
            "Loops that the reader can never leave.",
        ),
        (
            "unreachable",
            faults(Flaw::Unreachable),
            "Passages that no reader can see.",
        ),
        (
            "uncertain",
            doubts.count(),
            "Macros that are not followed, and that a verdict depends on.",
        ),
    ];
    let meaning = "Ways through the story, with each loop taken as one place.";
    let mut readings = vec![scalar(
        "paths",
        "Paths",
        meaning,
        found.paths.as_float(),
        Scalar::COUNT,
    )];
    for (name, count, meaning) in counts {
        let mut label = name.replace('_', " ");
        label[..1].make_ascii_uppercase();
        readings.push(scalar(name, &label, meaning, count as f64, Scalar::COUNT));
    }
    for ending in &found.endings {
        let plain = format!("ending.{}", key(&ending.passage));
        let numbered = (2..=readings.len()).map(|number| format!("{plain}_{number}"));
        let mut names = std::iter::once(plain.clone()).chain(numbered);
        let name = names.find(|name| Reading::find(&readings, name).is_none());
        let meaning = "The share of paths that reach this ending.";
        readings.extend(
            name.map(|name| scalar(&name, &ending.passage, meaning, ending.share, Scalar::SHARE)),
        );
    }
    readings
}

/// A name in small letters, digits and underscores.
fn key(name: &str) -> String {
    let words = name.split(|one: char| !one.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    match words.is_empty() {
        true => "unnamed".to_owned(),
        false => words.join("_").to_lowercase(),
    }
}

fn scalar(name: &str, label: &str, meaning: &str, value: f64, unit: &str) -> Reading {
    Reading {
        name: name.to_owned(),
        label: label.to_owned(),
        meaning: meaning.to_owned(),
        value: Value::Scalar(Scalar {
            estimate: Estimate::exact(value),
            unit: unit.to_owned(),
            harder: if unit == Scalar::SHARE {
                Harder::Lower
            } else {
                Harder::Higher
            },
        }),
    }
}
