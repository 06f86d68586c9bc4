//! `seta progression`

use crate::Result;
use crate::options::{Common, Sampling, World, measure};
use crate::output::{self, Answer};
use clap::Args;
use serde_json::json;
use seta_core::{Estimate, Record};
use seta_indicators::Curves;
use seta_indicators::progression::{Feature, FeatureKind, Progression, sampled};
use seta_reports::{
    Figure, Mark, Section, Series, Summary, Table, estimated, plot_series, quantity,
};
use std::path::PathBuf;

#[derive(Args)]
pub struct Progress {
    /// Levels and folders, in the order of play [default: those of ./seta.toml]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The intended difficulty at evenly spaced moments, such as 0.2,1,0.5,2 [default: that of
    /// seta.toml, or else any curve that keeps rising]
    #[arg(long, value_name = "D,D...", value_delimiter = ',')]
    curve: Vec<f64>,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    sampling: Sampling,
}

impl Progress {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (reader, mut settings) = (self.world.reader()?, self.sampling.settings(common)?);
        settings.metric.curves = Curves::Off;
        let files = self.world.files(&self.paths, &reader)?;
        let setup = reader.setup(&files.levels[0])?;
        let curve = if self.curve.is_empty() {
            &setup.project.curve
        } else {
            &self.curve
        };
        check_curve(curve)?;
        let ranking = measure(&files, &reader, &settings, common)?;
        let code = output::tell_notes(ranking.in_play_order());

        // Each measured level, with its number among all.
        let all: Vec<_> = (1..).zip(ranking.in_play_order()).collect();
        let measured: Vec<(usize, &Record, Estimate)> = all
            .iter()
            .filter_map(|&(number, record)| Some((number, record, record.estimate("difficulty")?)))
            .collect();
        // The curve runs over all levels, those without a difficulty too.
        let whole = sampled(curve, if curve.is_empty() { 0 } else { all.len() });
        let intended = measured.iter().filter_map(|level| whole.get(level.0 - 1));
        let found = Progression::of(
            &measured.iter().map(|level| level.2).collect::<Vec<_>>(),
            &intended.copied().collect::<Vec<_>>(),
        );
        let name = |place: usize| measured[place].1.name.clone();
        let order: Vec<_> = found.order.iter().map(|&place| name(place)).collect();

        let (mut rows, mut levels) = (Vec::new(), Vec::new());
        for &(number, record) in &all {
            let place = measured.iter().position(|level| level.0 == number);
            let covers = |feature: &&Feature| {
                place.is_some_and(|place| (feature.first..=feature.last).contains(&place))
            };
            let words: Vec<_> = found
                .features
                .iter()
                .filter(covers)
                .map(|feature| word(feature.kind))
                .collect();
            let (difficulty, intended) = (
                record.estimate("difficulty"),
                place.map(|place| found.intended[place]),
            );
            rows.push(vec![
                number.to_string(),
                record.name.clone(),
                difficulty.map_or(record.status.name().to_owned(), |own| estimated(&own, "")),
                intended
                    .map(|intended| quantity(intended, ""))
                    .unwrap_or_default(),
                words.join(", "),
                place
                    .map(|place| order[place].clone())
                    .filter(|other| *other != record.name)
                    .unwrap_or_default(),
            ]);
            levels.push(json!({
                "path": record.path, "name": record.name, "status": record.status.name(),
                "difficulty": difficulty.map(|own| own.least()), "interval": difficulty.map(|own| [own.low, own.high]),
                "intended": intended, "findings": words,
            }));
        }
        let features = found.features.iter().map(|feature| json!({ "kind": feature.kind, "levels": (feature.first..=feature.last).map(name).collect::<Vec<_>>() }));
        let document = json!({ "steps": ranking.study.steps, "levels": levels, "findings": features.collect::<Vec<_>>(), "suggested_order": order });

        let mark = |&Feature { kind, first, last }: &Feature| Mark {
            first,
            last,
            word: word(kind).to_owned(),
        };
        let series = Series {
            title: "Difficulty in the order of play",
            meaning: match curve.is_empty() {
                true => {
                    "Bars are 95% intervals. No curve was given, so the green line runs through the most levels that keep rising."
                }
                false => "Bars are 95% intervals. The green line is the intended curve.",
            },
            axis: "Difficulty",
            points: measured
                .iter()
                .zip(&found.intended)
                .map(|(level, &intended)| (level.0, level.2, intended))
                .collect(),
            marks: found.features.iter().map(mark).collect(),
        };
        let plot = plot_series(&series)?;
        let table = Table::new(
            &[
                "#",
                "Level",
                "Difficulty",
                "Intended",
                "Finding",
                "Better here",
            ],
            rows,
        );
        let section = Section {
            heading: "Progression".to_owned(),
            figures: vec![Figure::of_plot(&plot)],
            table: table.clone(),
            links: vec![[
                "Where each level is hard".to_owned(),
                "levels/report.html".to_owned(),
            ]],
            ..Section::default()
        };
        let summary = Summary {
            title: "progression".to_owned(),
            lead: lead(&found, all.len() - measured.len(), name),
            sections: vec![section],
        };
        Answer {
            summary,
            document,
            tables: vec![table],
        }
        .give("progression", common, |folder| {
            output::write(&folder.join("progression.svg"), plot)?;
            output::write_study_within(&ranking.study, &folder.join("levels"))
        })?;
        Ok(code)
    }
}

pub fn check_curve(curve: &[f64]) -> Result<()> {
    if let Some(value) = curve.iter().find(|value| !(0.0..=100.0).contains(*value)) {
        return Err(format!(
            "a difficulty of {value} cannot be aimed at; give numbers from 0 to 100"
        )
        .into());
    }
    Ok(())
}

fn word(kind: FeatureKind) -> &'static str {
    match kind {
        FeatureKind::Spike => "spike",
        FeatureKind::Dip => "dip",
        FeatureKind::Plateau => "plateau",
    }
}

fn lead(found: &Progression, unmeasured: usize, name: impl Fn(usize) -> String) -> String {
    const TOLD: usize = 6;
    let told = |feature: &Feature| match feature.kind {
        FeatureKind::Plateau => format!(
            "A plateau from {} to {}.",
            name(feature.first),
            name(feature.last)
        ),
        kind => format!("A {} at {}.", word(kind), name(feature.first)),
    };
    let mut sentences: Vec<_> = found.features.iter().take(TOLD).map(told).collect();
    sentences.extend(
        found
            .features
            .len()
            .checked_sub(TOLD + 1)
            .map(|more| format!("And {} more.", more + 1)),
    );
    sentences.extend(
        (sentences.is_empty() && !found.order.is_empty())
            .then(|| "No spike, dip or plateau.".to_owned()),
    );
    sentences.extend(
        (unmeasured > 0).then(|| format!("{unmeasured} could not be measured, and are left out.")),
    );
    sentences.join(" ")
}
