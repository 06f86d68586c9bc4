//! `seta init`

use crate::options::{Common, World};
use crate::output::{self, Answer};
use crate::{BAD_INPUT, Result};
use clap::Args;
use rayon::prelude::*;
use serde_json::json;
use seta_envs::platformer::{Project, Stage};
use seta_experiments::starter;
use seta_reports::{Figure, Section, Summary, Table};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Init {
    /// Text levels, Tiled maps, LDtk projects, or folders of them [default: those of ./seta.toml]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    world: World,
}

impl Init {
    pub fn run(self, common: &Common) -> Result<u8> {
        let reader = self.world.reader()?;
        let files = self.world.files(&self.paths, &reader)?;
        let opened: Vec<_> = files
            .levels
            .par_iter()
            .map(|path| reader.open(path))
            .collect();
        let text = starter::text(
            &self.world.paths(&self.paths)?,
            &self.world.choices(),
            &opened,
        );

        let (mut sections, mut levels, mut rows, mut code) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for (number, (path, stage)) in (1..).zip(opened.iter().flat_map(|file| &file.levels)) {
            let mut section = Section {
                heading: path.clone(),
                ..Section::default()
            };
            match stage {
                Ok(stage) => {
                    let (level, preview) = (stage.level(), preview_name(number, path));
                    let ([start, exit], [start_guessed, exit_guessed]) =
                        (level.marks(), level.guessed);
                    level
                        .notes
                        .iter()
                        .for_each(|note| output::tell("note", &format!("{path}: {note}")));
                    levels.push(json!({
                        "path": path, "width": stage.rules.columns, "height": stage.rules.rows,
                        "start": start, "start_guessed": start_guessed, "exit": exit, "exit_guessed": exit_guessed,
                        "notes": level.notes, "preview": preview,
                    }));
                    let mark = |cell, guessed| {
                        format!("{cell:?}{}", if guessed { ", guessed" } else { "" })
                    };
                    let size = format!("{} by {}", stage.rules.columns, stage.rules.rows);
                    rows.push(vec![
                        path.clone(),
                        size,
                        mark(start, start_guessed),
                        mark(exit, exit_guessed),
                    ]);
                    section.sentences.clone_from(&level.notes);
                    section.figures.push(figure(stage)?);
                }
                Err(error) => {
                    output::tell("error", &error.to_string());
                    levels.push(json!({ "path": path, "error": error.to_string() }));
                    section.sentences.push(error.to_string());
                    code = BAD_INPUT;
                }
            }
            sections.push(section);
        }
        let previews: Vec<_> = (1..)
            .zip(&mut sections)
            .filter_map(|(number, section)| {
                let bytes = std::mem::take(&mut section.figures.first_mut()?.bytes);
                Some((preview_name(number, &section.heading), bytes))
            })
            .collect();

        let guesses = starter::guesses(&opened);
        let names = guesses.iter().map(|(name, guess)| {
            let lacking = guess
                .lacks
                .as_ref()
                .map(|mechanic| format!("LEFT OUT: Seta lacks {mechanic}"));
            let meaning = lacking
                .or(guess.meaning.clone())
                .unwrap_or("NOT UNDERSTOOD".to_owned());
            let doubt = if guess.by_layer {
                " like its layer: NOT UNDERSTOOD"
            } else {
                ""
            };
            vec![name.clone(), meaning + doubt, guess.count.to_string()]
        });
        let names = Table::new(&["Name", "Taken for", "Count"], names);
        sections.extend((!guesses.is_empty()).then(|| Section {
            heading: "Names".to_owned(),
            table: names.clone(),
            ..Section::default()
        }));

        // A new file here would go before the one that the levels have.
        let has_project = reader
            .setups()
            .iter()
            .any(|setup| setup.project.file.is_file());
        let is_written =
            !rows.is_empty() && !has_project && write_new(Path::new(Project::FILE), &text)?;
        let lead = match (is_written, rows.len()) {
            (_, 0) => "No level could be read, so no seta.toml was written.",
            (true, _) => {
                "Wrote seta.toml. Check the starts, the exits and the names, and then run `seta rank`."
            }
            (false, _) => {
                "Your seta.toml stays as it is. A fresh one is in the folder of this report."
            }
        };
        let answer = Answer {
            document: json!({ "project": is_written.then_some(Project::FILE), "levels": levels, "names": guesses }),
            tables: vec![
                Table::new(&["Level", "Tiles", "Start", "Exit"], rows),
                names,
            ],
            summary: Summary {
                title: "preview".to_owned(),
                lead: lead.to_owned(),
                sections,
            },
        };
        answer.give("init", common, |folder| {
            output::write(&folder.join(Project::FILE), &text)?;
            previews
                .iter()
                .try_for_each(|(name, bytes)| output::write(&folder.join(name), bytes))
        })?;
        Ok(code)
    }
}

fn figure(stage: &Stage) -> Result<Figure> {
    let mut figure = Figure::of_level(&stage.picture())?;
    let marks = ["start", "exit"]
        .into_iter()
        .zip(stage.level().marks())
        .zip(stage.level().guessed);
    for ((name, [x, y]), guessed) in marks {
        figure.boxes.push((
            [x as u32; 2],
            [y as u32; 2],
            format!("{name}{}", if guessed { "?" } else { "" }),
        ));
    }
    Ok(figure)
}

fn preview_name(number: usize, path: &str) -> String {
    let name = Path::new(path)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    format!("{number}-{:.60}.png", seta_reports::portable(&name))
}

/// Says no if the file is there already.
fn write_new(path: &Path, text: &str) -> Result<bool> {
    match std::fs::File::create_new(path) {
        Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => Ok(false),
        file => file
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .map(|()| true)
            .map_err(Into::into),
    }
}
