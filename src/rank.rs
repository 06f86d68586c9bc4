//! `seta rank`

use crate::options::{Common, World};
use crate::{BAD_INPUT, output};
use clap::{Args, ValueEnum};
use miette::{IntoDiagnostic, Result, bail};
use seta_core::Status;
use seta_experiments::rank::{Files, Settings, Who, rank};
use seta_indicators::{Curves, Difficulty};
use std::path::PathBuf;

#[derive(Args)]
pub struct Rank {
    /// Level files, or folders to search for .txt and .lvl files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    world: World,

    /// Who plays: `general`, a network for any level; `planner`, which plans each move; `ppo`, a
    /// network trained on each level; `replay`, which plays one solution open-loop; or weights
    /// from `seta train`
    #[arg(long, value_name = "NAME|FILE", default_value_t)]
    player: Who,

    /// What to rank by: the difficulty, the tolerance of an error, the clear rate of a skill, or
    /// the steps to learn
    #[arg(long, value_enum, default_value_t = By::Difficulty)]
    by: By,

    /// How finely to measure curves, tolerances, and the novice and expert [default: coarse, or
    /// fine when ranking by one of them]
    #[arg(long, value_enum)]
    curves: Option<CurvesName>,

    /// Stop sampling a level when its interval is within this share of its difficulty
    #[arg(long, value_name = "SHARE", default_value_t = Difficulty::default().precision)]
    precision: f64,

    /// Play at most this many episodes for a level's difficulty, whatever they cost [default: up
    /// to 16384, within a budget of steps]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    episodes: Option<u32>,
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
    /// The steps that `--player ppo` took to learn it
    Learning,
}

#[derive(Clone, Copy, ValueEnum)]
enum CurvesName {
    Off,
    Coarse,
    Fine,
}

impl Rank {
    pub fn run(self, common: &Common) -> Result<u8> {
        let settings = self.settings(common.seed)?;
        let files = Files::find(&self.paths, &settings.legend).into_diagnostic()?;
        for path in &files.skipped {
            output::tell(
                "skipped",
                &format!("{} is prose, not a level", path.display()),
            );
        }
        let device = common.device()?;
        // Better to learn now than after the work that the result cannot be saved.
        output::check_writable(common.out())?;

        let bar = output::progress_bar(files.levels.len(), "{pos}/{len} levels")?;
        let study = rank(&files, &settings, &device, || bar.inc(1));
        bar.finish_and_clear();
        let study = study.into_diagnostic()?;

        let mut code = 0;
        for record in &study.records {
            for note in &record.notes {
                if record.status == Status::Invalid {
                    output::tell("error", note);
                    code = BAD_INPUT;
                } else {
                    output::tell("note", &format!("{}: {note}", record.name));
                }
            }
        }
        let saved = output::save(common.out(), "rank", |folder| {
            output::write_study(&study, folder)
        });
        // The numbers are shown even if they could not be saved.
        output::show(&study, saved.as_deref().ok(), common)?;
        saved.map(|_| code)
    }

    fn settings(&self, seed: u64) -> Result<Settings> {
        let (physics, legend) = self.world.load().into_diagnostic()?;
        let by = match self.by {
            By::Difficulty => "difficulty",
            By::Timing => "tolerance.timing",
            By::Delay => "tolerance.delay",
            By::Noise => "tolerance.noise",
            By::Novice => "clear_rate.novice",
            By::Regular => "clear_rate.regular",
            By::Expert => "clear_rate.expert",
            By::Learning if self.player == Who::Ppo => "steps_to_learn",
            By::Learning => bail!("only --player ppo learns a level"),
        };
        let curves = match (self.curves, self.by) {
            (Some(CurvesName::Off), By::Timing | By::Delay | By::Noise) => {
                bail!("a tolerance needs its curve; leave out --curves off")
            }
            (Some(CurvesName::Off), _) => Curves::Off,
            (Some(CurvesName::Coarse), _) | (None, By::Difficulty | By::Regular | By::Learning) => {
                Curves::Coarse
            }
            (Some(CurvesName::Fine) | None, _) => Curves::Fine,
        };
        if !(0.0..=1.0).contains(&self.precision) {
            bail!("--precision is {}; it must be from 0 to 1", self.precision);
        }
        let mut metric = Difficulty {
            precision: self.precision,
            curves,
            ..Difficulty::default()
        };
        if let Some(episodes) = self.episodes {
            metric.episodes = episodes as usize;
            metric.thrifty = false;
        }
        Ok(Settings {
            seed,
            physics: physics.into(),
            legend,
            player: self.player.clone(),
            metric,
            by: by.to_owned(),
        })
    }
}
