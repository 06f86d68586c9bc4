//! `seta train`

mod flags;

use crate::options::{Common, World};
use crate::{Result, game, output};
use clap::{ArgGroup, Args, ValueEnum, value_parser};
use serde_json::json;
use seta_core::{RunError, Skill};
use seta_experiments::Device;
use seta_experiments::game::GameFile;
use seta_experiments::train::{CHECKPOINT, CURVE, Exam, POLICY, Scenario, Training, tuned};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const PLOT: &str = "curve.svg";

#[derive(Args)]
#[command(group(ArgGroup::new("what").required(true)))]
pub struct Train {
    /// Levels or folders of them, or one game (.toml), to train a player; or one site (.toml), to
    /// train an intruder
    #[arg(value_name = "PATH", group = "what")]
    paths: Vec<PathBuf>,

    /// Train a player of any level, on generated ones, as the general player was
    #[arg(long, group = "what")]
    general: bool,

    /// An environment of gym-rs: `cart-pole` or `mountain-car`
    #[arg(long, value_name = "NAME", group = "what")]
    gym: Option<String>,

    /// Go on with the run in this folder, as if it had never stopped
    #[arg(long, value_name = "DIR", group = "what")]
    resume: Option<PathBuf>,

    /// The patrol to train against [default: the first]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["gym", "general", "resume"])]
    patrol: Option<String>,

    /// The level of a game to train in; it may be given several times [default: all]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["gym", "general", "resume"])]
    level: Vec<String>,

    #[command(flatten)]
    world: World,

    /// Whose errors to train under, other than on levels [default: regular; none for gym-rs; for a
    /// game, those of its file]
    #[arg(long, value_enum, conflicts_with = "resume")]
    skill: Option<SkillName>,

    /// The length of the whole run; with --resume, its new length
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1 << 53))]
    steps: Option<u64>,

    /// How many worlds are played side by side
    #[arg(long, value_name = "N", conflicts_with = "resume", value_parser = value_parser!(u32).range(1..=1 << 16))]
    slots: Option<u32>,

    /// PPO's settings as a TOML file; flags go before it
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    settings: Option<PathBuf>,

    /// Start from the weights of a checkpoint
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    start_from: Option<PathBuf>,

    /// The time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    checkpoint_every: u64,

    #[command(flatten)]
    flags: flags::Flags,
}

#[derive(Clone, Copy, ValueEnum)]
enum SkillName {
    None,
    Novice,
    Regular,
    Expert,
}

impl Train {
    pub fn run(self, common: &Common) -> Result<u8> {
        let mut training = self.open(common, &common.device()?)?;
        if let Some(steps) = self.steps {
            training.trainer().set_total_steps(steps);
        }
        let outcome = self.train(&mut training, common);
        if outcome.is_err() && training.arena().game.is_some() {
            let kept = training.save_fault().and_then(|()| plot(&mut training));
            kept.unwrap_or_else(|why| output::tell("error", &why.0));
        }
        outcome
    }

    fn train(&self, training: &mut Training, common: &Common) -> Result<u8> {
        let folder = training.folder().display().to_string();
        let stopped = |why| format!("{why}; the last good checkpoint is in {folder}");
        let interrupted = output::defer_interrupt();
        output::tell("folder", &folder);

        let trainer = training.trainer();
        let template = "{human_pos} of {human_len} steps{msg}";
        let bar = output::progress_bar(trainer.settings().steps as usize, template)?;
        bar.set_position(trainer.steps());
        bar.reset_eta();
        let mut saved = Instant::now();
        while !training.trainer().is_done() && !interrupted() {
            let progress = training.update().map_err(stopped)?;
            bar.set_position(progress.steps);
            if let Some((mean, success)) = progress.mean_return.zip(progress.success) {
                let percent = 100.0 * success;
                bar.set_message(format!(", return {mean:.2}, success {percent:.0}%"));
            }
            if saved.elapsed() >= Duration::from_secs(self.checkpoint_every) {
                save(training).map_err(stopped)?;
                saved = Instant::now();
            } else if training.arena().game.is_some() {
                // Its steps are dear, and it may break down in any update.
                training.save().map_err(stopped)?;
            }
        }
        save(training).map_err(stopped)?;
        bar.finish_and_clear();

        let exam = (!interrupted()).then(|| training.examine());
        let exam = exam.transpose().map_err(stopped)?;
        show(training, exam, common)?;
        if exam.is_none() {
            output::tell(
                "note",
                &format!("go on with `seta train --resume {folder}`"),
            );
            return Ok(output::INTERRUPTED);
        }
        Ok(0)
    }

    fn open(&self, common: &Common, device: &Device) -> Result<Training, RunError> {
        let is_site = |path: &PathBuf| {
            path.extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("toml"))
        };
        let plain = self.world.choices() == Default::default();
        let is_game = matches!(&self.paths[..], [path] if GameFile::seems_to_be_at(path));
        if !is_game && !self.level.is_empty() {
            return Err(RunError("--level goes only with a game".into()));
        }
        let scenario = match (&self.resume, &self.gym, &self.paths[..]) {
            (Some(_), ..) | (_, Some(_), _) | (.., []) if !plain => None,
            (Some(folder), ..) => return Training::resume(folder, device),
            (_, Some(name), _) => Some(Scenario::Gym(name.clone())),
            (.., []) => Some(Scenario::General),
            (.., [path]) if is_game => plain.then(|| self.game(path, common)).transpose()?,
            (.., [path]) if is_site(path) => plain.then(|| Scenario::Site {
                path: path.clone(),
                patrol: self.patrol.clone(),
            }),
            (.., paths) if self.patrol.is_some() || paths.iter().any(is_site) => {
                return Err(RunError(
                    "give either levels, or one site (.toml) and perhaps --patrol".into(),
                ));
            }
            (.., paths) => Some(Scenario::Levels {
                paths: paths.to_vec(),
                choices: self.world.choices(),
            }),
        };
        let scenario = scenario.ok_or(RunError(
            "--physics, --legend and --project go only with levels that you name".into(),
        ))?;
        let mut arena = scenario.open()?;
        arena.settings = tuned(&arena.settings, self.settings.as_deref(), &self.flags)?;
        arena.settings.steps = self.steps.unwrap_or(arena.settings.steps);
        arena.slots = self.slots.map_or(arena.slots, |slots| slots as usize);
        if let Some(name) = self.skill {
            arena.set_skill(match name {
                SkillName::None => None,
                SkillName::Novice => Some(Skill::Novice),
                SkillName::Regular => Some(Skill::Regular),
                SkillName::Expert => Some(Skill::Expert),
            })?;
        }
        let source = self.start_from.as_deref();
        Training::begin(arena, common.seed, source, common.out(), device)
    }

    fn game(&self, path: &Path, common: &Common) -> Result<Scenario, RunError> {
        if self.patrol.is_some() || self.slots.is_some() {
            let why = "a game has no --patrol, and its `copies` and agents make its --slots";
            return Err(RunError(why.into()));
        }
        let file = GameFile::read(path).map_err(|why| RunError(why.to_string()))?;
        game::ask_for(&file, "the game");
        Ok(Scenario::Game {
            path: path.to_owned(),
            levels: self.level.clone(),
            seed: common.seed,
        })
    }
}

fn save(training: &mut Training) -> Result<(), RunError> {
    training.save()?;
    plot(training)
}

fn plot(training: &mut Training) -> Result<(), RunError> {
    let (steps, folder) = (training.trainer().steps(), training.folder());
    let (csv, svg) = (folder.join(CURVE), folder.join(PLOT));
    let drawn = seta_reports::plot_learning(&training.arena().title, &csv, steps, &svg);
    drawn.map_err(|why| RunError(why.to_string()))
}

/// An interrupted run has no exam.
fn show(training: &mut Training, exam: Option<Exam>, common: &Common) -> Result<()> {
    let steps = training.trainer().steps();
    let file = |name| training.folder().join(name).display().to_string();
    if common.json {
        let exam = exam.map(|exam| {
            json!({
                "episodes": exam.episodes,
                "success": exam.success.value,
                "interval": [exam.success.low, exam.success.high],
                "mean_return": exam.mean_return,
            })
        });
        let document = json!({
            "world": training.arena().world,
            "steps": steps,
            "errors": (!training.arena().scenario.mixes_skills()).then_some(training.arena().errors),
            "exam": exam,
            "folder": training.folder().display().to_string(),
            "policy": file(POLICY),
            "checkpoint": file(CHECKPOINT),
        });
        output::print(&format!("{document}\n"))?;
    } else if let Some(exam) = exam {
        let share = exam.success;
        let [success, low, high] =
            [share.value.unwrap_or(share.low), share.low, share.high].map(|x| 100.0 * x);
        output::print(&format!(
            "After {steps} steps, in {} fresh episodes: success {success:.0}% ({low:.0} to \
             {high:.0}), mean return {:.2}\n",
            exam.episodes, exam.mean_return
        ))?;
    }
    output::tell("policy", &file(POLICY));
    output::tell("curves", &file(PLOT));
    Ok(())
}
