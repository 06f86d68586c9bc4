//! `seta rank`

use crate::options::{Common, Sampling, World, measure};
use crate::{Result, output, watch};
use clap::{Args, ValueEnum};
use seta_experiments::calibrate;
use seta_experiments::game::GameFile;
use seta_experiments::rank::{Settings, Who};
use seta_indicators::Curves;
use seta_indicators::calibration::Calibration;
use std::path::PathBuf;

#[derive(Args)]
pub struct Rank {
    /// Text levels, Tiled maps, LDtk projects, or folders of them [default: those of ./seta.toml]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    sampling: Sampling,

    /// What to rank by: the difficulty, the tolerance of an error, the clear rate of a skill, or
    /// the steps to learn
    #[arg(long, value_enum, default_value_t = By::Difficulty)]
    by: By,

    /// How finely to measure curves, tolerances, and the novice and expert [default: coarse; fine
    /// when ranking by one of them, and else off with --watch]
    #[arg(long, value_enum)]
    curves: Option<CurvesName>,

    /// A file from `seta calibrate`, which adds the clear rate of your own players
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,

    /// Keep running, and rank again whenever a level is saved; unchanged ones come from the cache
    #[arg(long)]
    watch: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    Difficulty,
    Timing,
    Delay,
    Noise,
    Novice,
    Regular,
    Expert,
    /// The deaths before a clear, going on from checkpoints
    Deaths,
    /// The clear rate that `--calibration` predicts
    People,
    /// The steps that `--player ppo` took to learn it
    Learning,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CurvesName {
    Off,
    Coarse,
    Fine,
}

impl Rank {
    pub fn run(self, common: &Common) -> Result<u8> {
        if let Some(path) = self.paths.iter().find(|p| GameFile::seems_to_be_at(p)) {
            return Err(format!("{0} is a game; use `seta game {0}`", path.display()).into());
        }
        let settings = self.settings(common)?;
        if self.watch {
            return watch::run(&self.paths, &self.world, settings, common);
        }
        let reader = self.world.reader()?;
        let files = self.world.files(&self.paths, &reader)?;
        let study = measure(&files, &reader, &settings, common)?.study;
        let code = output::tell_notes(&study.records);
        let saved = output::save(common.out(), "rank", |folder| {
            output::write_study(&study, folder)
        });
        // The numbers are shown even if they could not be saved.
        output::show(&study, saved.as_deref().ok(), common)?;
        saved.map(|_| code)
    }

    fn settings(&self, common: &Common) -> Result<Settings> {
        let mut settings = self.sampling.settings(common)?;
        let calibration = self.calibration.as_deref().map(calibrate::read).transpose();
        settings.calibrate(calibration?)?;
        let by = match self.by {
            By::Difficulty => "difficulty",
            By::Timing => "tolerance.timing",
            By::Delay => "tolerance.delay",
            By::Noise => "tolerance.noise",
            By::Novice => "clear_rate.novice",
            By::Regular => "clear_rate.regular",
            By::Expert => "clear_rate.expert",
            By::Deaths => "deaths",
            By::People if self.calibration.is_some() => Calibration::READING,
            By::People => return Err("only a --calibration predicts what people do".into()),
            By::Learning if settings.player == Who::Ppo => "steps_to_learn",
            By::Learning => return Err("only --player ppo learns a level".into()),
        };
        let curves = match (self.curves, self.by) {
            (Some(CurvesName::Off), By::Timing | By::Delay | By::Noise) => {
                return Err("a tolerance needs its curve; leave out --curves off".into());
            }
            (Some(CurvesName::Off), _) => Curves::Off,
            (None, By::Difficulty | By::Regular | By::Deaths) if self.watch => Curves::Off,
            (Some(CurvesName::Coarse), _)
            | (None, By::Difficulty | By::Regular | By::Learning | By::Deaths | By::People) => {
                Curves::Coarse
            }
            (Some(CurvesName::Fine) | None, _) => Curves::Fine,
        };
        settings.metric.curves = curves;
        settings.metric.deaths = matches!(self.by, By::Deaths);
        settings.by = by.to_owned();
        Ok(settings)
    }
}
