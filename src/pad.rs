//! `seta pad`

use crate::Result;
use crate::options::Common;
use crate::output::{self, Answer};
use clap::Args;
use serde_json::json;
use seta_core::{Stream, signal};
use seta_experiments::pad::{annotated, play};
use seta_indicators::forest::{Evaluation, Score};
use seta_indicators::pad::{Assessment, DIMENSIONS, Model, signals_of};
use seta_reports::{Section, Summary, Table};
use std::path::PathBuf;

const FILE: &str = "pad.json";

#[derive(Args)]
pub struct Pad {
    /// CSV or JSON Lines traces with a column pleasure, arousal or dominance; folders of them; or
    /// the folder of the Flower Hunter study
    #[arg(required = true, value_name = "TRACES")]
    traces: Vec<PathBuf>,

    /// The signals to learn from [default: all other columns of numbers]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    signals: Vec<String>,
}

impl Pad {
    pub fn run(self, common: &Common) -> Result<u8> {
        let recorded = annotated(&self.traces)?;
        let (plays, bare): (Vec<_>, Vec<_>) = recorded.iter().map(play).partition(|play| {
            (DIMENSIONS.iter()).any(|&dimension| play.trace.signals.contains_key(dimension))
        });
        for play in bare {
            let name = play.name;
            let message = format!("{name} has no column `pleasure`, `arousal` or `dominance`");
            if plays.is_empty() {
                return Err(message.into());
            }
            output::tell("skipped", &message);
        }
        let signals = match self.signals.is_empty() {
            true => signals_of(&plays),
            false => self
                .signals
                .iter()
                .map(|name| signal::named(name))
                .collect(),
        };
        if signals.is_empty()
            || signals
                .iter()
                .any(|name| DIMENSIONS.contains(&name.as_str()))
        {
            return Err(
                "a model needs signals to learn from, and an annotation cannot be one of them"
                    .into(),
            );
        }
        output::check_writable(common.out())?;
        let (model, assessments) = Model::train(&plays, &signals, Stream::new(common.seed))?;

        let (mut sections, mut tables, mut lead) = (Vec::new(), Vec::new(), Vec::new());
        for dimension in DIMENSIONS {
            let Some(assessment) = assessments.get(dimension) else {
                continue;
            };
            let section = section(dimension, assessment);
            tables.push(section.table.clone());
            sections.push(section);
            lead.push(match &assessment.players_held_out {
                Some(held) => format!("{} on {dimension}", percent(held.forest.balanced_accuracy)),
                None => format!("unknown on {dimension}, which only one player annotated"),
            });
        }
        let is_guess = |held: &Evaluation| held.forest.balanced_accuracy_interval[0] <= 0.5;
        let warnings: String = (assessments.iter())
            .filter(|(_, found)| found.players_held_out.as_ref().is_some_and(is_guess))
            .map(|(dimension, _)| {
                format!(" On {dimension} it is not clearly better than that, so do not rely on it.")
            })
            .collect();
        sections.push(explanation());
        let answer = Answer {
            document: json!({ "model": FILE, "signals": signals, "dimensions": assessments }),
            tables,
            summary: Summary {
                title: "PAD prediction".to_owned(),
                lead: format!(
                    "With whole players held out, balanced accuracy is {}. Guessing gets 50%.{warnings}",
                    lead.join(", ")
                ),
                sections,
            },
        };
        let folder = answer.give("pad", common, |folder| {
            output::write(&folder.join(FILE), serde_json::to_vec(&model)?)
        })?;
        output::tell("model", &folder.join(FILE).display().to_string());
        Ok(0)
    }
}

fn section(dimension: &str, assessment: &Assessment) -> Section {
    let Assessment {
        players,
        traces,
        flat_traces,
        windows,
        ..
    } = assessment;
    let heading = dimension[..1].to_uppercase() + &dimension[1..];
    let protocols = [
        ("Players held out", &assessment.players_held_out),
        ("Same players, other traces", &assessment.traces_held_out),
    ];
    Section {
        sentences: vec![format!(
            "It rises in {} of {windows} one-second windows. Players: {players}. Traces: {traces}, and {flat_traces} more that are left out because their annotation never moves.",
            percent(assessment.rising)
        )],
        table: scores(&heading, protocols),
        heading,
        ..Section::default()
    }
}

/// The forest beside its baselines, under each protocol that could be run.
pub fn scores(subject: &str, protocols: [(&str, &Option<Evaluation>); 2]) -> Table {
    let with_interval = |share: f64, interval: [f64; 2]| {
        let [low, high] = interval.map(|share| 100.0 * share);
        format!("{} ({low:.0}–{high:.0})", percent(share))
    };
    let row = |protocol: &str, who: &str, score: &Score| {
        vec![
            protocol.to_owned(),
            who.to_owned(),
            with_interval(score.accuracy, score.accuracy_interval),
            with_interval(score.balanced_accuracy, score.balanced_accuracy_interval),
            format!("{:.3}", score.auc),
        ]
    };
    let mut rows = Vec::new();
    for (protocol, evaluation) in protocols {
        if let Some(evaluation) = evaluation {
            rows.push(row(protocol, "Forest", &evaluation.forest));
            rows.push(row("", "Elapsed time", &evaluation.elapsed_time));
            rows.push(row("", "Majority", &evaluation.majority));
        }
    }
    Table::new(&[subject, "Predictor", "Accuracy", "Balanced", "AUC"], rows)
}

/// Of the table of [`scores`].
pub fn explanation() -> Section {
    let sentences = [
        "Every case is predicted by a forest that has not seen it. Only where whole people are held out do the figures say what to expect of somebody new.",
        "Elapsed time is a forest that sees nothing but the clock. Majority always gives the commoner answer.",
        "Balanced accuracy is the mean of the accuracies on the two answers. AUC is the chance that a true case is rated above a false one. Guessing gets a half on both.",
        "In brackets are 95% intervals, from resampling what was held out.",
    ];
    Section {
        heading: "How to read this".to_owned(),
        sentences: sentences.map(str::to_owned).to_vec(),
        ..Section::default()
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
