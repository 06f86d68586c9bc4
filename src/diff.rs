//! `seta diff`

use crate::Result;
use crate::options::{Common, Sampling, World, measure};
use crate::output::{self, Answer};
use clap::Args;
use serde_json::{Value, json};
use seta_core::{Record, Study};
use seta_envs::platformer::Reader;
use seta_experiments::store;
use seta_indicators::Curves;
use seta_indicators::edit::{Comparison, Edit, Place};
use seta_reports::{Figure, Section, Summary, Table, estimated, quantity};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Diff {
    /// The level before the edit, a folder of levels, or the results.h5 of a ranking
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
        let (old, new) = (
            self.study(&self.old, common)?,
            self.study(&self.new, common)?,
        );
        let code = output::tell_notes(&old.records).max(output::tell_notes(&new.records));
        // The levels of one LDtk project may be in files of different names.
        let key = |record: &Record| {
            record
                .name
                .rsplit('#')
                .next()
                .unwrap_or_default()
                .to_owned()
        };
        let alone = old.records.len() == 1 && new.records.len() == 1;
        let is_twin = |a: &Record, b: &Record, among: &Study| {
            alone
                || a.name == b.name
                || (key(a) == key(b) && among.records.iter().all(|other| other.name != b.name))
        };
        let mut records: Vec<_> = new.records.iter().collect();
        records.sort_by_key(|record| &record.name);
        let pairs: Vec<_> = records
            .iter()
            .map(|&after| {
                (
                    old.records
                        .iter()
                        .find(|before| is_twin(before, after, &old)),
                    after,
                )
            })
            .collect();
        let added: Vec<_> = pairs
            .iter()
            .filter(|pair| pair.0.is_none())
            .map(|pair| &pair.1.name)
            .collect();
        let is_gone = |before: &&Record| pairs.iter().all(|pair| pair.0 != Some(*before));
        let removed: Vec<_> = old
            .records
            .iter()
            .filter(is_gone)
            .map(|record| &record.name)
            .collect();

        let (mut levels, mut sections, mut rows, mut details, mut changed) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new(), 0);
        for (before, after) in pairs
            .iter()
            .filter_map(|&(before, after)| Some((before?, after)))
        {
            let comparison = Comparison::of(before, after);
            let told = sentence(before, after, &comparison);
            changed += usize::from(comparison.beyond_noise);
            rows.push(vec![after.name.clone(), told.clone()]);
            let lines: Vec<_> = comparison
                .edits
                .iter()
                .map(edit)
                .chain(comparison.places.iter().map(place))
                .collect();
            details.extend(
                lines
                    .iter()
                    .map(|line| [vec![after.name.clone()], line.clone()].concat()),
            );
            if comparison.beyond_noise || !lines.is_empty() {
                sections.push(Section {
                    heading: after.name.clone(),
                    sentences: vec![told],
                    figures: figures(before, after, &comparison)?,
                    table: Table::new(&["Where", "What"], lines),
                    ..Section::default()
                });
            }
            levels.push(json!({
                "name": after.name, "old": side(before), "new": side(after),
                "change": comparison.change.map(|change| change.least()),
                "interval": comparison.change.map(|change| [change.low, change.high]),
                "beyond_noise": comparison.beyond_noise, "edits": comparison.edits, "places": comparison.places,
            }));
        }
        let lead = match &rows[..] {
            [only] if added.is_empty() && removed.is_empty() => only[1].clone(),
            _ => format!(
                "{changed} of {} levels changed beyond noise; {} were added, and {} removed.",
                rows.len(),
                added.len(),
                removed.len()
            ),
        };
        rows.extend(
            [("added", &added), ("removed", &removed)]
                .iter()
                .flat_map(|(word, names)| {
                    names
                        .iter()
                        .map(|&name| vec![name.clone(), (*word).to_owned()])
                }),
        );
        let overview = Table::new(&["Level", "Change"], rows.into_iter().filter(|_| !alone));
        let links = ["old", "new"].map(|side| {
            [
                format!("The report on the {side} levels"),
                format!("{side}/report.html"),
            ]
        });
        sections.push(Section {
            heading: "All levels".to_owned(),
            table: overview.clone(),
            links: links.into(),
            ..Section::default()
        });
        let answer = Answer {
            document: json!({ "steps": old.steps + new.steps, "levels": levels, "added": added, "removed": removed }),
            tables: vec![overview, Table::new(&["Level", "Where", "What"], details)],
            summary: Summary {
                title: "what an edit changed".to_owned(),
                lead,
                sections,
            },
        };
        answer.give("diff", common, |folder| {
            output::write_study_within(&old, &folder.join("old"))?;
            output::write_study_within(&new, &folder.join("new"))
        })?;
        Ok(code)
    }

    fn study(&self, path: &Path, common: &Common) -> Result<Study> {
        if path.extension().is_some_and(|ending| ending == "h5") {
            let study = store::read(path)?;
            if study.subject.plural != seta_experiments::subjects::levels().plural {
                return Err(format!("{} is no ranking of levels", path.display()).into());
            }
            return Ok(study);
        }
        let (reader, mut settings) = (self.reader(path)?, self.sampling.settings(common)?);
        settings.metric.curves = Curves::Off;
        Ok(measure(
            &self.world.files(&[path.to_owned()], &reader)?,
            &reader,
            &settings,
            common,
        )?
        .study)
    }

    /// An old copy is read as the new level is, unless it has a seta.toml of its own.
    fn reader(&self, path: &Path) -> Result<Reader> {
        let (usual, mut choices) = (self.world.reader()?, self.world.choices());
        let project = |path| usual.setup(path).ok()?.project.file.canonicalize().ok();
        let (own, new) = (project(path), project(&self.new));
        if path == self.old
            && self.new.extension().is_none_or(|ending| ending != "h5")
            && (own.is_none() || own == new)
        {
            choices.project = choices.project.or(new);
            choices.copy = Some([self.old.clone(), self.new.clone()]);
        }
        Reader::new(choices).map_err(Into::into)
    }
}

/// What an edit did, in short.
pub fn sentence(before: &Record, after: &Record, comparison: &Comparison) -> String {
    let [old, new] = [before, after].map(|record| {
        record
            .estimate("difficulty")
            .map_or(record.status.name().to_owned(), |own| {
                quantity(own.least(), "")
            })
    });
    let Some(change) = comparison.change else {
        return format!("It was {old}, and is {new}.");
    };
    let verdict = match (comparison.beyond_noise, change.least() > 0.0) {
        _ if change.least() == 0.0 && comparison.edits.is_empty() => {
            return format!("Unchanged, at {new}.");
        }
        (true, true) => "Harder",
        (true, false) => "Easier",
        (false, _) => "Within noise",
    };
    let mostly = comparison
        .places
        .iter()
        .find(|place| comparison.beyond_noise && place.change * change.least() > 0.0);
    let mostly = mostly.map(|place| {
        format!(
            ", most of all by {} at x {}, y {}",
            place.cause, place.x, place.y
        )
    });
    format!(
        "{verdict}: from {old} to {new}, a change of {}{}.",
        estimated(&change, ""),
        mostly.unwrap_or_default()
    )
}

fn side(record: &Record) -> Value {
    let difficulty = record.estimate("difficulty");
    json!({
        "path": record.path, "status": record.status.name(),
        "difficulty": difficulty.map(|own| own.least()), "interval": difficulty.map(|own| [own.low, own.high]),
    })
}

fn edit(Edit { x, y, what }: &Edit) -> Vec<String> {
    let span = |[from, to]: [u32; 2]| {
        if from == to {
            from.to_string()
        } else {
            format!("{from}–{to}")
        }
    };
    vec![
        format!("x {}, y {}", span(*x), span(*y)),
        format!("edit: {what}"),
    ]
}

fn place(
    Place {
        x,
        y,
        cause,
        change,
        beyond_noise,
    }: &Place,
) -> Vec<String> {
    let noise = if *beyond_noise {
        "beyond noise"
    } else {
        "within noise"
    };
    vec![
        format!("x {x}, y {y}"),
        format!("difficulty {change:+.2} by {cause}, {noise}"),
    ]
}

/// The level before, and after with its edits and the places whose change is beyond noise.
fn figures(before: &Record, after: &Record, comparison: &Comparison) -> Result<Vec<Figure>> {
    let pictures = [before, after]
        .into_iter()
        .filter_map(|record| record.picture.as_ref());
    let mut figures: Vec<_> = pictures.map(Figure::of_level).collect::<Result<_, _>>()?;
    if let [_, new] = &mut figures[..] {
        new.boxes.extend(
            comparison
                .edits
                .iter()
                .map(|edit| (edit.x, edit.y, String::new())),
        );
        let places = comparison.places.iter().filter(|place| place.beyond_noise);
        new.boxes.extend(
            places.map(|place| ([place.x; 2], [place.y; 2], format!("{:+.2}", place.change))),
        );
    }
    Ok(figures)
}
