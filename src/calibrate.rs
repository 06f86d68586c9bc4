//! `seta calibrate`

use crate::options::{Common, Sampling, World, measure};
use crate::output::{self, Answer};
use crate::{BAD_INPUT, Result};
use clap::Args;
use serde_json::json;
use seta_core::{Estimate, Scalar};
use seta_experiments::calibrate::{Fitted, Plays, played_files};
use seta_indicators::Curves;
use seta_indicators::calibration::{Mix, rates};
use seta_reports::{Section, Summary, Table, quantity};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FILE: &str = "calibration.toml";
/// The terminal shows levels that people have played only if they are as few as this.
const SHOWN: usize = 40;

#[derive(Args)]
pub struct Calibrate {
    /// A CSV file with the columns level, attempts and clears
    #[arg(value_name = "CSV")]
    plays: PathBuf,

    /// The levels that it names, and new ones to predict [default: those of ./seta.toml, or else
    /// the ones that it names in its own folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    sampling: Sampling,
}

impl Calibrate {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (reader, mut settings) = (self.world.reader()?, self.sampling.settings(common)?);
        (settings.metric.curves, settings.metric.all_skills) = (Curves::Off, true);
        let named = self.world.paths(&self.paths).ok();
        let beside = self
            .plays
            .parent()
            .filter(|folder| folder.file_name().is_some())
            .unwrap_or(Path::new("."));
        let mut files = self
            .world
            .files(named.as_deref().unwrap_or(&[beside.to_owned()]), &reader)?;
        let plays = Plays::read(&self.plays, &mut files, &reader)?;
        plays
            .strays
            .iter()
            .for_each(|stray| output::tell("error", &stray.to_string()));
        plays.check_count(plays.levels.len())?;
        if named.is_none() {
            files.levels = played_files(&plays, &files);
        }
        let ranking = measure(&files, &reader, &settings, common)?;
        let code = output::tell_notes(ranking.in_play_order())
            .max(BAD_INPUT * u8::from(!plays.strays.is_empty()));
        let fitted = plays.fit(&ranking, &settings.player.to_string())?;
        let Fitted {
            calibration,
            validation,
            paths,
        } = &fitted;

        let held_out: BTreeMap<_, _> = paths.iter().zip(&validation.predicted).collect();
        let (mut levels, mut rows) = (Vec::new(), Vec::new());
        let share = |share: Option<f64>| {
            share
                .map(|share| quantity(share, Scalar::SHARE))
                .unwrap_or_default()
        };
        for record in ranking.in_play_order() {
            let predicted = rates(record, Estimate::least).map(|rates| calibration.predict(rates));
            let (counts, unseen) = (
                plays.levels.get(&record.path),
                held_out.get(&record.path).map(|&&rate| rate),
            );
            let [attempts, clears] = [0, 1].map(|part| counts.map(|counts| counts[part]));
            levels.push(json!({
                "path": record.path, "status": record.status.name(), "attempts": attempts, "clears": clears,
                "predicted": predicted, "held_out": unseen,
            }));
            let seen = counts.map(|&[attempts, clears]| clears as f64 / attempts as f64);
            rows.push(vec![
                record.name.clone(),
                share(unseen.or(predicted)),
                share(seen),
                attempts.map_or("new".to_owned(), |count| count.to_string()),
            ]);
        }
        let header = ["Level", "Predicted", "Real", "Attempts"];
        let shown = Table::new(
            &header,
            rows.iter()
                .filter(|row| paths.len() <= SHOWN || row[2].is_empty())
                .cloned(),
        );
        let Mix {
            novice,
            regular,
            expert,
            flawless,
            gives_up,
        } = calibration.mix;
        let mix = [novice, regular, expert, flawless, gives_up].map(|part| share(Some(part)));
        let mix = Table::new(
            &[
                "Novice", "Regular", "Expert", "Flawless", "Gives up", "Scale",
            ],
            [[mix.to_vec(), vec![quantity(calibration.scale, "")]].concat()],
        );
        let sections = vec![
            Section {
                heading: "The mix of attempts".to_owned(),
                sentences: vec!["Scale is how many times as often your players die as Seta's do, at each skill.".to_owned()],
                table: mix.clone(),
                ..Section::default()
            },
            Section {
                heading: "Clear rates".to_owned(),
                sentences: vec!["A level that people have played is predicted by a fit that has not seen it.".to_owned()],
                table: Table::new(&header, rows),
                links: vec![["Where each level is hard".to_owned(), "levels/report.html".to_owned()]],
                ..Section::default()
            },
        ];
        let mut document = json!({ "steps": ranking.study.steps, "calibration": calibration, "validation": validation, "levels": levels });
        document["validation"]["gain"] = json!(validation.gain.least());
        document["validation"]["interval"] = json!([validation.gain.low, validation.gain.high]);
        let answer = Answer {
            document,
            tables: vec![shown, mix],
            summary: Summary {
                title: "calibration".to_owned(),
                lead: lead(&fitted),
                sections,
            },
        };
        let folder = answer.give("calibrate", common, |folder| {
            output::write(&folder.join(FILE), toml::to_string(calibration)?)?;
            output::write_study_within(&ranking.study, &folder.join("levels"))
        })?;
        output::tell("calibration", &folder.join(FILE).display().to_string());
        Ok(code)
    }
}

fn lead(
    Fitted {
        validation, paths, ..
    }: &Fitted,
) -> String {
    let verdict = match (
        validation.gain.least() > 0.0,
        validation.gain.is_beyond_noise(),
    ) {
        (true, true) => "better than",
        (true, false) => "better, though within noise, than",
        (false, _) => "no better than",
    };
    format!(
        "On {} held-out levels it is {verdict} a constant clear rate: log loss {:.3} against {:.3}, and a mean error of {:.0} points against {:.0}.",
        paths.len(),
        validation.log_loss,
        validation.constant_log_loss,
        100.0 * validation.error,
        100.0 * validation.constant_error,
    )
}
