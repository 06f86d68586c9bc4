//! `seta progression`

use crate::answer::{Answer, LEVELS, link_to_levels, section, with_difficulty};
use crate::options::{Common, Levels, Sampling, measure};
use crate::{Result, output};
use clap::Args;
use serde_json::{Value, json};
use seta_core::Record;
use seta_experiments::progression::{Course, Intent, Step};
use seta_experiments::rank::Ranking;
use seta_indicators::Curves;
use seta_indicators::progression::{Feature, FeatureKind};
use seta_reports::{
    Figure, Mark, Section, Series, Summary, Table, counted, estimated, plot_series, quantity,
};

/// The lead names so many findings.
const TOLD: usize = 6;

#[derive(Args)]
pub struct Progression {
    /// The intended difficulty at evenly spaced moments, such as 0.2,1,0.5,2 [default: that of
    /// seta.toml, or else any curve that keeps rising]
    #[arg(long, value_name = "D,...", value_delimiter = ',')]
    curve: Vec<f64>,

    #[command(flatten)]
    levels: Levels,

    #[command(flatten)]
    sampling: Sampling,
}

impl Progression {
    pub fn run(self, common: &Common) -> Result<u8> {
        let mut settings = self.sampling.settings(common)?;
        settings.metric.curves = Curves::Off;
        let (files, reader) = self.levels.open()?;
        let setup = reader.setup(&files.levels[0])?;
        let curve = match &self.curve[..] {
            [] => &setup.project.curve,
            given => given,
        };
        let intent = Intent::new(curve)?;
        let ranking = measure(&files, &reader, &settings, common)?;
        let code = output::tell_notes(ranking.in_play_order());

        let course = Course::of(&ranking, intent);
        let (plot, table) = (plot(&course, !curve.is_empty())?, table(&ranking, &course));
        let answer = Answer {
            document: document(&ranking, &course),
            tables: vec![table.clone()],
            summary: Summary {
                title: "progression".to_owned(),
                lead: lead(&course, ranking.study.records.len()),
                sections: vec![Section {
                    figures: vec![Figure::of_plot(&plot)],
                    links: vec![link_to_levels()],
                    ..section("Progression", &[], table)
                }],
            },
        };
        answer.give("progression", common, |folder| {
            output::write(&folder.join("progression.svg"), plot)?;
            output::write_study_within(&ranking.study, &folder.join(LEVELS))
        })?;
        Ok(code)
    }
}

/// Each level in the order of play, with its number and, if it has a difficulty, its step.
fn all<'a>(
    ranking: &'a Ranking,
    course: &'a Course,
) -> impl Iterator<Item = (usize, &'a Record, Option<&'a Step<'a>>)> {
    let mut steps = course.steps.iter().peekable();
    let levels = (1..).zip(ranking.in_play_order());
    levels.map(move |(number, record)| (number, record, steps.next_if(|own| own.number == number)))
}

fn table(ranking: &Ranking, course: &Course) -> Table {
    let header = [
        "#",
        "Level",
        "Difficulty",
        "Intended",
        "Finding",
        "Better here",
    ];
    let rows = all(ranking, course).map(|(number, record, step)| {
        let mut row = vec![number.to_string(), record.name.clone()];
        match step {
            Some(step) => {
                let words: Vec<_> = step.findings.iter().copied().map(word).collect();
                let (difficulty, intended) = (&step.difficulty, step.intended);
                row.extend([
                    estimated(difficulty, ""),
                    quantity(intended, ""),
                    words.join(", "),
                ]);
                row.extend(Some(step.suggested.name.clone()).filter(|own| *own != record.name));
            }
            None => row.push(ranking.study.subject.status(record.status).to_owned()),
        }
        row.resize(header.len(), String::new());
        row
    });
    Table::new(&header, rows)
}

fn document(ranking: &Ranking, course: &Course) -> Value {
    let levels = all(ranking, course).map(|(_, record, step)| {
        let level = json!({
            "path": record.path,
            "name": record.name,
            "status": record.status.name(),
            "intended": step.map(|step| step.intended),
            "findings": step.map_or(&[][..], |step| &step.findings),
        });
        with_difficulty(level, record)
    });
    let findings = course.features.iter().map(|feature| {
        let steps = &course.steps[feature.first..=feature.last];
        let names: Value = steps.iter().map(|step| &*step.record.name).collect();
        json!({ "kind": feature.kind, "levels": names })
    });
    let order = course.steps.iter().map(|step| &*step.suggested.name);
    json!({
        "steps": ranking.study.steps,
        "levels": levels.collect::<Value>(),
        "findings": findings.collect::<Value>(),
        "suggested_order": order.collect::<Value>(),
    })
}

fn plot(course: &Course, has_curve: bool) -> Result<String> {
    let point = |step: &Step| (step.number, step.difficulty, step.intended);
    let mark = |&Feature { kind, first, last }: &Feature| Mark {
        first,
        last,
        word: word(kind).to_owned(),
    };
    plot_series(&Series {
        title: "Difficulty in the order of play",
        meaning: match has_curve {
            true => "Bars are 95% intervals. The green line is the intended curve.",
            false => {
                "Bars are 95% intervals. No curve was given, so the green line runs through the \
                 most levels that keep rising."
            }
        },
        axis: "Difficulty",
        points: course.steps.iter().map(point).collect(),
        marks: course.features.iter().map(mark).collect(),
    })
}

fn word(kind: FeatureKind) -> &'static str {
    match kind {
        FeatureKind::Spike => "spike",
        FeatureKind::Dip => "dip",
        FeatureKind::Plateau => "plateau",
    }
}

fn lead(Course { steps, features }: &Course, levels: usize) -> String {
    let told = |feature: &Feature| {
        let [first, last] = [feature.first, feature.last].map(|place| &steps[place].record.name);
        match feature.kind {
            FeatureKind::Plateau => format!("A plateau from {first} to {last}."),
            kind => format!("A {} at {first}.", word(kind)),
        }
    };
    let mut sentences: Vec<_> = features.iter().take(TOLD).map(told).collect();
    if features.len() > TOLD {
        sentences.push(format!("And {} more.", features.len() - TOLD));
    } else if features.is_empty() && !steps.is_empty() {
        sentences.push("No spike, dip or plateau.".to_owned());
    }
    if steps.len() < levels {
        let unmeasured = counted(levels - steps.len(), "level");
        sentences.push(format!(
            "This leaves out {unmeasured} that could not be measured."
        ));
    }
    sentences.join(" ")
}
