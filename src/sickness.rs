//! `seta sickness`

use crate::answer::{Answer, percent, section};
use crate::options::Common;
use crate::scores::{explanation, scores};
use crate::{Result, output};
use clap::{Args, Subcommand};
use serde_json::{Map, json};
use seta_core::Stream;
use seta_envs::traces::is_trace;
use seta_experiments::sickness::{self, Watched};
use seta_indicators::sickness::{Assessment, Minute, Minutes, Model};
use seta_reports::{Summary, Table};
use std::path::{Path, PathBuf};

const FEATURES: &str = "features.csv";
const MODEL: &str = "sickness.json";

#[derive(Args)]
pub struct Sickness {
    #[command(subcommand)]
    step: Step,
}

#[derive(Subcommand)]
enum Step {
    /// Make a table of features, with a row for each minute of a video
    Features {
        /// A file that ffmpeg can decode, such as an MP4
        video: PathBuf,

        #[command(flatten)]
        inputs: Inputs,

        /// Who played [default: the video's name, without its ending]
        #[arg(long, value_name = "NAME")]
        person: Option<String>,
    },
    /// Learn from tables of features and people's ratings, and say how well that works
    Train {
        /// CSV files with the columns person, minute and rating; all others are features
        #[arg(required = true, value_name = "CSV")]
        tables: Vec<PathBuf>,

        /// A CSV file with the columns person, minute and rating, if the tables have no ratings
        #[arg(long, value_name = "CSV")]
        ratings: Option<PathBuf>,

        /// The least rating that counts as sick
        #[arg(long, value_name = "RATING", default_value_t = 1.0)]
        sick_from: f64,
    },
    /// Give the risk of sickness in each minute
    Predict {
        /// From `seta sickness train`
        model: PathBuf,

        /// A video, or a CSV table of features
        #[arg(value_name = "VIDEO|CSV")]
        source: PathBuf,

        #[command(flatten)]
        inputs: Inputs,
    },
}

#[derive(Args)]
struct Inputs {
    /// The video's log of inputs: CSV or JSON Lines with `time` in seconds, and a column for each
    /// button or stick
    #[arg(id = "inputs", long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl Sickness {
    pub fn run(self, common: &Common) -> Result<u8> {
        output::check_writable(common.out())?;
        match self.step {
            Step::Features {
                video,
                inputs,
                person,
            } => features(watch(&video, inputs.log, person)?, common),
            Step::Train {
                tables,
                ratings,
                sick_from,
            } => train(&rated(&tables, ratings)?, sick_from, common),
            Step::Predict {
                model,
                source,
                inputs,
            } => predict(&model, &source, inputs.log, common),
        }?;
        Ok(0)
    }
}

fn watch(video: &Path, inputs: Option<PathBuf>, person: Option<String>) -> Result<Watched> {
    let stem = video.file_stem().unwrap_or_default().to_string_lossy();
    let person = person.as_deref().unwrap_or(&stem);
    let watched = sickness::watch(video, inputs.as_deref(), person)?;
    output::note(&watched.notes);
    Ok(watched)
}

fn features(watched: Watched, common: &Common) -> Result<()> {
    let Watched {
        minutes, seconds, ..
    } = watched;
    let folder = output::save(common.out(), "features", |folder| {
        output::write(&folder.join(FEATURES), sickness::csv(&minutes)?)
    })?;
    let file = folder.join(FEATURES).display().to_string();
    let named = |row: &Minute| {
        let values = row.features.iter().map(|value| json!(value));
        let features: Map<_, _> = minutes.names.iter().cloned().zip(values).collect();
        json!({ "minute": row.number, "features": features })
    };
    let rows: Vec<_> = minutes.rows.iter().map(named).collect();
    let text = format!(
        "{} features for each minute of {seconds:.0} s of video. Fill in the column `rating`, and give the file to `seta sickness train`.\n",
        minutes.names.len()
    );
    let document = json!({ "seconds": seconds, "minutes": rows, "file": file });
    output::conclude(document, &text, Some(&folder), common)?;
    output::tell("features", &file);
    Ok(())
}

fn rated(tables: &[PathBuf], ratings: Option<PathBuf>) -> Result<Minutes> {
    let minutes = sickness::rated(tables, ratings.as_deref())?;
    let unrated = (minutes.rows.iter().filter(|row| row.rating.is_none())).count();
    if unrated == minutes.rows.len() {
        return Err(format!(
            "{}: no minute has a rating; fill in a column `rating`, or give --ratings",
            tables[0].display()
        )
        .into());
    }
    if unrated > 0 {
        output::tell("note", &format!("minutes left out as unrated: {unrated}"));
    }
    Ok(minutes)
}

fn train(minutes: &Minutes, sick_from: f64, common: &Common) -> Result<()> {
    let (model, assessment) = Model::train(minutes, sick_from, Stream::new(common.seed))?;
    let protocols = [
        ("People held out", &assessment.people_held_out),
        ("Minutes shuffled", &assessment.minutes_shuffled),
    ];
    let table = scores("Protocol", protocols);
    let sentence = format!(
        "Of {} minutes, {} are rated {sick_from} or more, and count as sick. People: {}.",
        assessment.minutes,
        percent(assessment.sick),
        assessment.people
    );
    let section = section("Accuracy", &[&sentence], table.clone());
    let mut document = json!(assessment);
    document["model"] = MODEL.into();
    let answer = Answer {
        document,
        tables: vec![table],
        summary: Summary {
            title: "cybersickness model".to_owned(),
            lead: verdict(&assessment),
            sections: vec![section, explanation()],
        },
    };
    let folder = answer.give("sickness", common, |folder| {
        output::write(&folder.join(MODEL), serde_json::to_vec(&model)?)
    })?;
    output::tell_file("model", &folder.join(MODEL));
    Ok(())
}

fn verdict(assessment: &Assessment) -> String {
    match &assessment.people_held_out {
        Some(held) => format!(
            "With whole people held out, {} of minutes are predicted rightly, against {} from elapsed time alone and {} for the commoner answer.",
            percent(held.forest.accuracy),
            percent(held.elapsed_time.accuracy),
            percent(held.majority.accuracy)
        ),
        None => "How well it does for somebody new is unknown: that needs a column `person` with two people or more.".to_owned(),
    }
}

fn predict(model: &Path, source: &Path, inputs: Option<PathBuf>, common: &Common) -> Result<()> {
    if is_trace(source) && inputs.is_some() {
        return Err("--inputs goes with a video; a table has its features already".into());
    }
    let model = sickness::read(model)?;
    let minutes = match is_trace(source) {
        true => sickness::read_table(source, model.features())?,
        false => watch(source, inputs, None)?.minutes,
    };
    let risks = (model.risks(&minutes)).map_err(|why| format!("{}: {why}", source.display()))?;
    let (mut listed, mut rows) = (Vec::new(), Vec::new());
    for (place, (row, &risk)) in (0..).zip(minutes.rows.iter().zip(&risks)) {
        let minute = row.number.unwrap_or(place);
        listed.push(json!({ "person": row.person, "minute": minute, "risk": risk }));
        let bar = "█".repeat((20.0 * risk).round() as usize);
        rows.push(vec![
            row.person.clone(),
            minute.to_string(),
            percent(risk),
            bar,
        ]);
    }
    let table = Table::new(&["Person", "Minute", "Risk", ""], rows);
    let sentence = format!(
        "The risk is the forest's chance of a rating of {} or more. Minutes count from 0.",
        model.sick_from
    );
    let section = section("Risk by minute", &[&sentence], table.clone());
    let answer = Answer {
        document: json!({ "sick_from": model.sick_from, "minutes": listed }),
        tables: vec![table],
        summary: Summary {
            title: "cybersickness risk".to_owned(),
            lead: format!(
                "Sickness is more likely than not in {} of {} minutes. The highest risk is {}.",
                risks.iter().filter(|&&risk| risk > 0.5).count(),
                risks.len(),
                percent(risks.iter().copied().fold(0.0, f64::max))
            ),
            sections: vec![section],
        },
    };
    answer.give("risk", common, |_| Ok(())).map(drop)
}
