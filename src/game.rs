//! `seta game`

use crate::options::{Common, GameLevels, curves, steps};
use crate::{Result, output};
use clap::builder::PossibleValuesParser;
use clap::{Args, value_parser};
use seta_experiments::game::{FAULT, GameFile, Measured, Survey};
use seta_experiments::robustness::Settings;
use seta_experiments::train::read_policy;
use seta_indicators::Curves;
use seta_reports::portable;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Game {
    /// The game's command, levels and rule of success
    #[arg(value_name = "GAME.toml")]
    file: PathBuf,

    #[command(flatten)]
    levels: GameLevels,

    /// Who plays: weights from `seta train` [default: a player that is trained in each level]
    #[arg(long, value_name = "FILE")]
    player: Option<PathBuf>,

    /// The steps of training in each level [default: the file's, or 300000]
    #[arg(long, value_name = "N", conflicts_with = "player", value_parser = steps())]
    steps: Option<u64>,

    /// What to rank by: the tolerance of all errors together or of one, the difficulty, or the
    /// clear rate of a skill
    #[arg(long, value_name = "READING", default_value = "all", value_parser = PossibleValuesParser::new(Settings::BY))]
    by: String,

    /// How finely to measure the curve and the tolerance of each error
    #[arg(long, value_name = "HOW", default_value = "coarse", value_parser = curves())]
    curves: Curves,

    /// The episodes for the difficulty, and at each amount near the tolerance that ranks
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u32).range(1..=1_000_000))]
    episodes: u32,
}

impl Game {
    pub fn run(self, common: &Common) -> Result<u8> {
        let mut file = GameFile::read(&self.file)?;
        file.choose(&self.levels.names)?;
        let policy = self.player.as_deref().map(read_policy).transpose()?;
        let survey = Survey {
            file: &file,
            settings: &self.settings(&file, common)?,
            device: &common.device()?,
            policy: policy.as_ref().map(|(policy, _)| policy),
        };
        output::check_writable(common.out())?;

        let bar = output::progress_bar(file.levels.len(), "{pos}/{len} levels{msg}")?;
        let mut levels = Vec::new();
        for level in &file.levels {
            bar.suspend(|| ask_for(&file, &level.name));
            levels.push(survey.measure(level, |trained| {
                bar.set_message(match trained {
                    Some(steps) => format!(", trained for {steps} steps"),
                    None => ", measuring".to_owned(),
                });
            }));
            bar.inc(1);
        }
        bar.finish_and_clear();

        let study = survey.study(&levels);
        let code = output::tell_notes(&study.records);
        output::give_study(&study, "game", common, |folder| {
            write_keepsakes(&levels, folder)
        })?;
        Ok(code)
    }

    fn settings(&self, file: &GameFile, common: &Common) -> Result<Settings> {
        let mut settings = file.settings(common.seed)?;
        settings.training.steps = self.steps.unwrap_or(settings.training.steps);
        settings.metric.focus = Settings::reading(&self.by)?;
        settings.metric.episodes = self.episodes as usize;
        settings.metric.curves = self.curves;
        Ok(settings)
    }
}

/// Says when it is for the user to start the game.
pub fn ask_for(file: &GameFile, what: &str) {
    if file.game.command.is_none() {
        let (address, seconds) = (file.game.address(), file.game.start_timeout);
        let request = format!("start {what} within {seconds} s; Seta listens on {address}");
        output::tell("waiting", &request);
    }
}

/// The trained players, and the faults.
fn write_keepsakes(levels: &[Measured], folder: &Path) -> Result<()> {
    for (number, level) in (1..).zip(levels) {
        if let Some(policy) = &level.policy {
            let name = portable(&level.examined.record.name);
            let file = format!("players/{number}-{name:.40}.safetensors");
            output::write(&folder.join(file), policy.to_bytes())?;
        }
    }
    let faults: Vec<_> = levels.iter().flat_map(|one| one.fault.clone()).collect();
    if !faults.is_empty() {
        let faults = serde_json::Value::from(faults);
        output::write(&folder.join(FAULT), format!("{faults}\n"))?;
    }
    Ok(())
}
