//! `seta diff`

use crate::answer::{Answer, link, section, with_difficulty};
use crate::options::{Common, Levels, Sampling, World, measure};
use crate::{Result, output};
use clap::Args;
use serde_json::{Value, json};
use seta_core::{Record, Status, Study};
use seta_envs::platformer::Reader;
use seta_experiments::edit::{Pair, Versions, reader_of_copy};
use seta_experiments::{store, subjects};
use seta_indicators::Curves;
use seta_indicators::edit::{Comparison, Edit, Place};
use seta_reports::{Figure, Section, Summary, Table, counted, estimated, place, quantity};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Diff {
    /// The level before the edit, a folder of levels, or the result of a ranking
    old: PathBuf,

    /// The same after it. Where there are several levels, they pair off by name
    new: PathBuf,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    sampling: Sampling,
}

impl Diff {
    pub fn run(self, common: &Common) -> Result<u8> {
        let reader = match store::find(&self.new) {
            Some(_) => self.world.reader()?,
            None => reader_of_copy(&self.old, &self.new, self.world.choices())?,
        };
        let old = self.study(&self.old, &reader, common)?;
        let new = self.study(&self.new, &self.world.reader()?, common)?;
        let versions = Versions::of(&old, &new);

        let is_told_anyway = |record: &&Record| {
            let has_same =
                |pair: &Pair| pair.old.name == record.name && pair.new.notes == record.notes;
            versions.pairs.iter().any(has_same)
        };
        let older = old.records.iter().filter(|record| !is_told_anyway(record));
        let code = output::tell_notes(older.chain(&new.records));
        answer(&versions, old.steps + new.steps)?.give("diff", common, |folder| {
            output::write_study_within(&old, &folder.join("old"))?;
            output::write_study_within(&new, &folder.join("new"))
        })?;
        Ok(code)
    }

    fn study(&self, path: &Path, reader: &Reader, common: &Common) -> Result<Study> {
        if let Some(file) = store::find(path) {
            let study = store::read(&file)?;
            if study.subject.plural != subjects::levels().plural {
                return Err(format!("{} is no ranking of levels", path.display()).into());
            }
            return Ok(study);
        }
        let mut settings = self.sampling.settings(common)?;
        settings.metric.curves = Curves::Off;
        let files = Levels::find(&[path.to_owned()], reader)?;
        Ok(measure(&files, reader, &settings, common)?.study)
    }
}

fn answer(versions: &Versions, steps: u64) -> Result<Answer> {
    let Versions {
        pairs,
        added,
        removed,
    } = versions;
    let (mut sections, mut rows, mut details) = (Vec::new(), Vec::new(), Vec::new());
    let is_alone = pairs.len() == 1 && added.is_empty() && removed.is_empty();
    for pair in pairs {
        let (name, lines) = (&pair.new.name, lines(&pair.comparison));
        details.extend((lines.iter()).map(|line| [vec![name.clone()], line.clone()].concat()));
        // The verdict on a level that is alone is the page's lead.
        let verdict = (!is_alone).then(|| sentence(pair));
        rows.extend(verdict.clone().map(|verdict| vec![name.clone(), verdict]));
        if pair.comparison.beyond_noise || !lines.is_empty() {
            sections.push(Section {
                sentences: verdict.into_iter().collect(),
                figures: figures(pair)?,
                ..section(name, &[], Table::new(&["Where", "What"], lines))
            });
        }
    }
    for (word, records) in [("Added.", added), ("Removed.", removed)] {
        rows.extend((records.iter()).map(|record| vec![record.name.clone(), word.to_owned()]));
    }
    let overview = Table::new(&["Level", "Change"], rows);
    let report = |side| link(&format!("The report on the {side} version"), side);
    sections.push(Section {
        links: ["old", "new"].map(report).into(),
        ..section(
            if is_alone { "Reports" } else { "All levels" },
            &[],
            overview.clone(),
        )
    });
    Ok(Answer {
        document: document(versions, steps),
        tables: vec![overview, Table::new(&["Level", "Where", "What"], details)],
        summary: Summary {
            title: "what an edit changed".to_owned(),
            lead: if is_alone {
                sentence(&pairs[0])
            } else {
                tally(versions)
            },
            sections,
        },
    })
}

fn tally(versions: &Versions) -> String {
    let changed = (versions.pairs.iter()).filter(|pair| pair.comparison.beyond_noise);
    let (changed, levels) = (changed.count(), counted(versions.pairs.len(), "level"));
    match [versions.added.len(), versions.removed.len()] {
        [0, 0] => format!("{changed} of {levels} changed beyond noise."),
        [added, removed] => {
            format!("{changed} of {levels} changed beyond noise; {added} added, {removed} removed.")
        }
    }
}

fn document(versions: &Versions, steps: u64) -> Value {
    let side = |record: &Record| {
        with_difficulty(
            json!({ "path": record.path, "status": record.status.name() }),
            record,
        )
    };
    let level = |Pair {
                     old,
                     new,
                     comparison,
                 }: &Pair| {
        json!({
            "name": new.name,
            "old": side(old),
            "new": side(new),
            "change": comparison.change.map(|change| change.least()),
            "interval": comparison.change.map(|change| [change.low, change.high]),
            "beyond_noise": comparison.beyond_noise,
            "edits": comparison.edits,
            "places": comparison.places,
        })
    };
    let names = |records: &[&Record]| records.iter().map(|own| &*own.name).collect::<Value>();
    json!({
        "steps": steps,
        "levels": versions.pairs.iter().map(level).collect::<Value>(),
        "added": names(&versions.added),
        "removed": names(&versions.removed),
    })
}

/// What an edit did, in short.
pub fn sentence(pair: &Pair) -> String {
    let comparison = &pair.comparison;
    let [old, new] = [pair.old, pair.new].map(|record| match record.estimate("difficulty") {
        Some(difficulty) => quantity(difficulty.least(), ""),
        None => subjects::levels().status(record.status).to_owned(),
    });
    let Some(change) = comparison.change else {
        return match [pair.old.status, pair.new.status] {
            [before, after] if before == after => format!("Still {new}."),
            [Status::Solved, _] => format!("From a difficulty of {old} to {new}."),
            [_, Status::Solved] => format!("From {old} to a difficulty of {new}."),
            _ => format!("From {old} to {new}."),
        };
    };
    let verdict = match (comparison.beyond_noise, change.least() > 0.0) {
        _ if change.least() == 0.0 && comparison.edits.is_empty() => {
            return format!("Unchanged, at {new}.");
        }
        (true, true) => "Harder",
        (true, false) => "Easier",
        (false, _) => "Within noise",
    };
    let explains = |own: &&Place| comparison.beyond_noise && own.change * change.least() > 0.0;
    let mostly = comparison.places.iter().find(explains);
    let mostly =
        mostly.map(|own| format!(", most of all by {} at {}", own.cause, place(own.x, own.y)));
    let (change, mostly) = (estimated(&change, ""), mostly.unwrap_or_default());
    format!("{verdict}: from {old} to {new}, a change of {change}{mostly}.")
}

/// Where and what: the edits, and then the places whose difficulty changed.
fn lines(comparison: &Comparison) -> Vec<Vec<String>> {
    let span = |[from, to]: [u32; 2]| match from == to {
        true => from.to_string(),
        false => format!("{from} to {to}"),
    };
    let edit =
        |Edit { x, y, what }: &Edit| vec![place(span(*x), span(*y)), format!("edit: {what}")];
    let change = |own: &Place| {
        let noise = if own.beyond_noise { "beyond" } else { "within" };
        let what = format!(
            "difficulty {} by {}, {noise} noise",
            signed(own.change),
            own.cause
        );
        vec![place(own.x, own.y), what]
    };
    let edits = comparison.edits.iter().map(edit);
    edits.chain(comparison.places.iter().map(change)).collect()
}

fn signed(change: f64) -> String {
    let plus = if change > 0.0 { "+" } else { "" };
    format!("{plus}{}", quantity(change, ""))
}

/// The old level, and the new one with its edits and the places whose change is beyond noise.
fn figures(
    Pair {
        old,
        new,
        comparison,
    }: &Pair,
) -> Result<Vec<Figure>> {
    let edits = (comparison.edits.iter()).map(|edit| (edit.x, edit.y, String::new()));
    let places = comparison.places.iter().filter(|own| own.beyond_noise);
    let places = places.map(|own| ([own.x; 2], [own.y; 2], signed(own.change)));
    let mut figures = Vec::new();
    for (side, record, boxes) in [
        ("Old", old, Vec::new()),
        ("New", new, edits.chain(places).collect()),
    ] {
        if let Some(picture) = &record.picture {
            let mut figure = Figure::of_level(picture)?;
            (figure.title, figure.boxes) = (format!("{side}: {}", record.path), boxes);
            figures.push(figure);
        }
    }
    Ok(figures)
}
