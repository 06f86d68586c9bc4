//! `seta init`

use crate::answer::{Answer, section};
use crate::options::{Common, Levels};
use crate::{BAD_INPUT, Result, output};
use clap::Args;
use rayon::prelude::*;
use serde_json::{Value, json};
use seta_envs::InputError;
use seta_envs::patrol::SiteFile;
use seta_envs::platformer::{Guess, Project, Stage};
use seta_experiments::starter;
use seta_reports::{Figure, Section, Summary, Table, place, portable};
use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::Path;

const SITE: &str = "site.toml";

#[derive(Args)]
#[command(mut_arg("paths", |paths| {
    let levels = paths.get_help().unwrap_or_default().to_string();
    paths.help(levels + "; or one floor plan or map of a site")
}))]
pub struct Init {
    #[command(flatten)]
    levels: Levels,
}

/// One level as Seta reads it.
struct Preview<'a> {
    path: &'a str,
    /// The name of its picture's file.
    file: String,
    drawn: Result<(&'a Stage, Figure), &'a InputError>,
}

impl Init {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (files, reader) = self.levels.open()?;
        let opened: Vec<_> = (files.levels.par_iter().map(|path| reader.open(path))).collect();
        let levels = (1..).zip(opened.iter().flat_map(|file| &file.levels));
        let previews = levels.map(|(number, (path, stage))| Preview::new(number, path, stage));
        let previews = previews.collect::<Result<Vec<_>>>()?;
        let rows: Vec<_> = previews.iter().filter_map(Preview::row).collect();
        if let ([path], []) = (&self.levels.given[..], &rows[..])
            && SiteFile::is_map(path)
            && path.is_file()
        {
            return site(path, common);
        }
        let code = previews.iter().map(Preview::tell).max().unwrap_or(0);
        let guesses = starter::guesses(&opened);
        let mut document = json!({
            "project": null,
            "levels": previews.iter().map(Preview::document).collect::<Value>(),
            "names": guesses,
        });
        if rows.is_empty() {
            let text = "No level could be read, so no seta.toml was written.\n";
            return output::conclude(document, text, None, common).map(|()| code);
        }

        let text = starter::project(&self.levels.paths()?, &self.levels.world.choices(), &opened);
        // A new file here would go before the one that the levels have.
        let has_project = (reader.setups().iter()).any(|setup| setup.project.file.is_file());
        let lead = if !has_project && write_new(Project::FILE, &text)? {
            document["project"] = Project::FILE.into();
            "Wrote seta.toml. Check the starts, the exits and the names, and then run `seta rank`."
        } else {
            "Your seta.toml stays as it is. A fresh one is in the folder of this report."
        };
        let names = names(&guesses);
        let mut sections: Vec<_> = previews.iter().map(Preview::section).collect();
        sections.extend((!guesses.is_empty()).then(|| section("Names", &[], names.clone())));
        let answer = Answer {
            document,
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
            for preview in &previews {
                if let Ok((_, figure)) = &preview.drawn {
                    output::write(&folder.join(&preview.file), &figure.bytes)?;
                }
            }
            output::write(&folder.join(Project::FILE), &text)
        })?;
        Ok(code)
    }
}

fn site(map: &Path, common: &Common) -> Result<u8> {
    if !write_new(SITE, &starter::site(map))? {
        return Err(format!("{SITE} is there already, and nothing is written over").into());
    }
    let text =
        format!("Wrote {SITE}. Fill it in, with the help of `seta patrol {SITE} --preview`.\n");
    output::answer(&json!({ "site": SITE }), &text, common).map(|()| 0)
}

fn names(guesses: &BTreeMap<String, Guess>) -> Table {
    let rows = guesses.iter().map(|(name, guess)| {
        let words = guess
            .meaning
            .clone()
            .into_iter()
            .chain(starter::doubt(guess));
        let meaning = words.collect::<Vec<_>>().join(", ");
        vec![name.clone(), meaning, guess.count.to_string()]
    });
    Table::new(&["Name", "Taken for", "Count"], rows)
}

/// Says no if the file is there already.
fn write_new(name: &str, text: &str) -> Result<bool> {
    let file = std::fs::File::create_new(name);
    match file.and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => Ok(true),
        Err(why) if why.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(why) => Err(format!("cannot write {name}: {why}").into()),
    }
}

impl<'a> Preview<'a> {
    fn new(number: usize, path: &'a str, stage: &'a Result<Stage, InputError>) -> Result<Self> {
        let name = Path::new(path).file_name().unwrap_or_default();
        Ok(Self {
            path,
            file: format!("{number}-{:.60}.png", portable(&name.to_string_lossy())),
            drawn: match stage {
                Ok(stage) => Ok((stage, figure(stage)?)),
                Err(error) => Err(error),
            },
        })
    }

    /// Tells its notes or its error, and gives the exit code that they call for.
    fn tell(&self) -> u8 {
        match &self.drawn {
            Ok((stage, _)) => {
                for note in &stage.level().notes {
                    output::tell("note", &format!("{}: {note}", self.path));
                }
                0
            }
            Err(error) => {
                output::tell("error", &error.to_string());
                BAD_INPUT
            }
        }
    }

    fn row(&self) -> Option<Vec<String>> {
        let (stage, _) = self.drawn.as_ref().ok()?;
        let size = format!("{} by {}", stage.rules.columns, stage.rules.rows);
        let marks = stage.level().marks().into_iter().zip(stage.level().guessed);
        let marks =
            marks.map(|([x, y], guessed)| place(x, y) + if guessed { ", guessed" } else { "" });
        Some(
            [self.path.to_owned(), size]
                .into_iter()
                .chain(marks)
                .collect(),
        )
    }

    fn section(&self) -> Section {
        let (sentences, figures) = match &self.drawn {
            Ok((stage, figure)) => (stage.level().notes.clone(), vec![figure.clone()]),
            Err(error) => (vec![error.to_string()], Vec::new()),
        };
        Section {
            heading: self.path.to_owned(),
            sentences,
            figures,
            ..Section::default()
        }
    }

    fn document(&self) -> Value {
        let stage = match &self.drawn {
            Ok((stage, _)) => stage,
            Err(error) => return json!({ "path": self.path, "error": error.to_string() }),
        };
        let level = stage.level();
        let ([start, exit], [start_guessed, exit_guessed]) = (level.marks(), level.guessed);
        json!({
            "path": self.path,
            "width": stage.rules.columns,
            "height": stage.rules.rows,
            "start": start,
            "start_guessed": start_guessed,
            "exit": exit,
            "exit_guessed": exit_guessed,
            "notes": level.notes,
            "preview": self.file,
        })
    }
}

fn figure(stage: &Stage) -> Result<Figure> {
    let (mut figure, level) = (Figure::of_level(&stage.picture())?, stage.level());
    let marks = ["start", "exit"].into_iter().zip(level.marks());
    for ((name, [x, y]), guessed) in marks.zip(level.guessed) {
        let word = format!("{name}{}", if guessed { "?" } else { "" });
        figure.boxes.push(([x as u32; 2], [y as u32; 2], word));
    }
    Ok(figure)
}
