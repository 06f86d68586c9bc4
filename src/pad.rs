//! `seta pad`

use crate::answer::{Answer, percent};
use crate::options::Common;
use crate::scores::{explanation, scores};
use crate::{Result, output};
use clap::Args;
use serde_json::json;
use seta_core::Stream;
use seta_experiments::pad;
use seta_indicators::forest::Evaluation;
use seta_indicators::pad::{Assessment, DIMENSIONS, Model};
use seta_reports::{Section, Summary};
use std::path::PathBuf;

const FILE: &str = "pad.json";

#[derive(Args)]
pub struct Pad {
    /// CSV or JSON Lines traces with a column pleasure, arousal or dominance; folders of them; or
    /// the folder of the Flower Hunter study
    #[arg(required = true, value_name = "PATH")]
    traces: Vec<PathBuf>,

    /// The signals to learn from [default: all other columns of numbers]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    signals: Vec<String>,
}

impl Pad {
    pub fn run(self, common: &Common) -> Result<u8> {
        let recorded = pad::annotated(&self.traces)?;
        let (plays, bare) = pad::plays(&recorded);
        for play in bare {
            let name = play.name;
            let message = format!("{name} has no column `pleasure`, `arousal` or `dominance`");
            if plays.is_empty() {
                return Err(message.into());
            }
            output::tell("skipped", &message);
        }
        let signals = pad::signals(&self.signals, &plays)?;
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
        output::tell_file("model", &folder.join(FILE));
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
