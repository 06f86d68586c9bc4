//! `seta calibrate`

use crate::answer::{Answer, LEVELS, link_to_levels, percent, section};
use crate::options::{Common, Levels, Sampling, measure};
use crate::{BAD_INPUT, Result, output};
use clap::Args;
use serde_json::{Value, json};
use seta_experiments::calibrate::{Fitted, Plays, Prediction, played_files};
use seta_indicators::Curves;
use seta_indicators::calibration::Calibration;
use seta_reports::{Section, Summary, Table, quantity};
use std::path::{Path, PathBuf};

const FILE: &str = "calibration.toml";
/// The terminal shows levels that people have played only if they are as few as this.
const SHOWN: usize = 40;

#[derive(Args)]
#[command(mut_arg("paths", |paths| paths.help(
    "The levels that it names, and new ones to predict [default: those of ./seta.toml, or else \
     the ones that it names in its own folder]"
)))]
pub struct Calibrate {
    /// A CSV file with the columns level, attempts and clears
    #[arg(value_name = "CSV")]
    plays: PathBuf,

    #[command(flatten)]
    levels: Levels,

    #[command(flatten)]
    sampling: Sampling,
}

impl Calibrate {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (reader, mut settings) = (self.levels.world.reader()?, self.sampling.settings(common)?);
        (settings.metric.curves, settings.metric.all_skills) = (Curves::Off, true);
        let named = self.levels.paths().ok();
        let beside = (self.plays.parent()).filter(|folder| !folder.as_os_str().is_empty());
        let beside = [beside.unwrap_or(Path::new(".")).to_owned()];
        let mut files = Levels::find(named.as_deref().unwrap_or(&beside), &reader)?;
        let plays = Plays::read(&self.plays, &mut files, &reader)?;
        for stray in &plays.strays {
            output::tell("error", &stray.to_string());
        }
        plays.check_count(plays.levels.len())?;
        if named.is_none() {
            files.levels = played_files(&plays, &files);
        }
        let ranking = measure(&files, &reader, &settings, common)?;
        let code = output::tell_notes(ranking.in_play_order());

        let fitted = plays.fit(&ranking, &settings.player.to_string())?;
        let answer = answer(
            &fitted,
            &fitted.predictions(&plays, &ranking),
            ranking.study.steps,
        );
        let folder = answer.give("calibrate", common, |folder| {
            output::write(&folder.join(FILE), toml::to_string(&fitted.calibration)?)?;
            output::write_study_within(&ranking.study, &folder.join(LEVELS))
        })?;
        output::tell_file("calibration", &folder.join(FILE));
        Ok(if plays.strays.is_empty() {
            code
        } else {
            BAD_INPUT
        })
    }
}

fn answer(fitted: &Fitted, levels: &[Prediction], steps: u64) -> Answer {
    let is_shown = |level: &&Prediction| fitted.paths.len() <= SHOWN || level.counts.is_none();
    let mix = mix(&fitted.calibration);
    let scale = "Scale is how many times as often your players die as Seta's do, at each skill.";
    let unseen = "A level that people have played is predicted by a fit that has not seen it.";
    Answer {
        document: document(fitted, levels, steps),
        tables: vec![table(levels.iter().filter(is_shown)), mix.clone()],
        summary: Summary {
            title: "calibration".to_owned(),
            lead: lead(fitted),
            sections: vec![
                section("The mix of attempts", &[scale], mix),
                Section {
                    links: vec![link_to_levels()],
                    ..section("Clear rates", &[unseen], table(levels.iter()))
                },
            ],
        },
    }
}

fn table<'a>(levels: impl Iterator<Item = &'a Prediction<'a>>) -> Table {
    let rows = levels.map(|level| {
        let predicted = level.held_out.or(level.predicted).map(percent);
        let [real, attempts] = match level.counts {
            Some([tried, cleared]) => [percent(cleared as f64 / tried as f64), tried.to_string()],
            None => [String::new(), "new".to_owned()],
        };
        vec![
            level.record.name.clone(),
            predicted.unwrap_or_default(),
            real,
            attempts,
        ]
    });
    Table::new(&["Level", "Predicted", "Real", "Attempts"], rows)
}

fn mix(Calibration { mix, scale, .. }: &Calibration) -> Table {
    let header = [
        "Novice", "Regular", "Expert", "Flawless", "Gives up", "Scale",
    ];
    let shares = [
        mix.novice,
        mix.regular,
        mix.expert,
        mix.flawless,
        mix.gives_up,
    ];
    let row = shares
        .map(percent)
        .into_iter()
        .chain([quantity(*scale, "")]);
    Table::new(&header, [row.collect()])
}

fn document(fitted: &Fitted, levels: &[Prediction], steps: u64) -> Value {
    let levels = levels.iter().map(|level| {
        json!({
            "path": level.record.path,
            "status": level.record.status.name(),
            "attempts": level.counts.map(|[attempts, _]| attempts),
            "clears": level.counts.map(|[_, clears]| clears),
            "predicted": level.predicted,
            "held_out": level.held_out,
        })
    });
    let (mut validation, gain) = (json!(fitted.validation), fitted.validation.gain);
    validation["gain"] = json!(gain.least());
    validation["interval"] = json!([gain.low, gain.high]);
    json!({
        "steps": steps,
        "calibration": fitted.calibration,
        "validation": validation,
        "levels": levels.collect::<Value>(),
    })
}

fn lead(fitted: &Fitted) -> String {
    let (validation, paths) = (&fitted.validation, &fitted.paths);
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
