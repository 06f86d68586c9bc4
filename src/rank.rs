//! `seta rank`

use crate::options::{Calibration, Common, Levels, Sampling, curves, measure};
use crate::{Result, output, watch};
use clap::Args;
use clap::builder::PossibleValuesParser;
use seta_envs::ending;
use seta_envs::patrol::SiteFile;
use seta_experiments::game::GameFile;
use seta_experiments::rank::{READINGS, Settings};
use seta_indicators::Curves;
use std::path::Path;

#[derive(Args)]
pub struct Rank {
    /// What to rank by: the difficulty; the deaths before a clear; the tolerance of an error; the
    /// clear rate of a skill, or of all mixed or, with --calibration, of people; or the steps that `--player ppo`
    /// took in learning
    #[arg(long, value_name = "READING", default_value = "difficulty", value_parser = PossibleValuesParser::new(READINGS.map(|(word, _)| word)))]
    by: String,

    /// How finely to measure the curve and the tolerance of each error [default: coarse; fine when
    /// ranking by one, and else off with --watch]
    #[arg(long, value_name = "HOW", value_parser = curves())]
    curves: Option<Curves>,

    /// Keep running, and rank again whenever a level is saved; unchanged ones come from the cache
    #[arg(long)]
    watch: bool,

    #[command(flatten)]
    levels: Levels,

    #[command(flatten)]
    sampling: Sampling,

    #[command(flatten)]
    calibration: Calibration,
}

impl Rank {
    pub fn run(self, common: &Common) -> Result<u8> {
        if let [path] = &self.levels.given[..]
            && let Some([what, command]) = other_kind(path)
        {
            let path = path.display();
            return Err(format!("{path} is {what}; use `seta {command} {path}`").into());
        }
        let settings = self.settings(common)?;
        if self.watch {
            return watch::run(&self.levels, settings, common);
        }
        let (files, reader) = self.levels.open()?;
        let study = measure(&files, &reader, &settings, common)?.study;
        let code = output::tell_notes(&study.records);
        output::give_study(&study, "rank", common, |_| Ok(())).map(|_| code)
    }

    fn settings(&self, common: &Common) -> Result<Settings> {
        let mut settings = self.sampling.settings(common)?;
        self.calibration.add_to(&mut settings)?;
        if self.watch {
            settings.metric.curves = Curves::Off;
        }
        settings.rank_by(&self.by)?;
        settings.metric.curves = match (settings.metric.curves, self.curves) {
            (Curves::Fine, Some(Curves::Off)) => {
                return Err("a tolerance needs its curve; leave out --curves off".into());
            }
            (needed, chosen) => chosen.unwrap_or(needed),
        };
        Ok(settings)
    }
}

/// What a file is, and the command for it, if it is plainly no level.
fn other_kind(path: &Path) -> Option<[&'static str; 2]> {
    if GameFile::seems_to_be_at(path) {
        return Some(["a game", "game"]);
    }
    (ending(path) == "toml" && SiteFile::read_draft(path).is_ok()).then_some(["a site", "patrol"])
}
