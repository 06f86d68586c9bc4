//! `seta train`

mod flags;

use crate::options::{Common, GameLevels, World, steps};
use crate::{Result, game, output};
use clap::{ArgGroup, Args, ValueEnum, value_parser};
use serde_json::json;
use seta_core::{RunError, Scalar, Skill};
use seta_envs::ending;
use seta_experiments::game::GameFile;
use seta_experiments::train::{CHECKPOINT, CURVE, Exam, POLICY, Scenario, Training, tuned};
use seta_reports::{estimated, quantity};
use std::path::{Path, PathBuf};
use std::time::Duration;

const PLOT: &str = "curve.svg";

#[derive(Args)]
#[command(group(ArgGroup::new("what").required(true)))]
#[command(mut_arg("level", |level| level.conflicts_with_all(["gym", "general", "resume"])))]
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

    #[command(flatten)]
    levels: GameLevels,

    /// Whose errors to train under, other than on levels [default: regular; none for gym-rs; for a
    /// game, those of its file]
    #[arg(long, value_enum, value_name = "NAME", conflicts_with = "resume")]
    skill: Option<SkillName>,

    /// The length of the whole run; with --resume, its new length
    #[arg(long, value_name = "N", value_parser = steps())]
    steps: Option<u64>,

    /// How many worlds are played side by side
    #[arg(long, value_name = "N", conflicts_with = "resume", value_parser = value_parser!(u32).range(1..=1 << 16))]
    slots: Option<u32>,

    /// PPO's settings as a TOML file; a flag overrides it
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    settings: Option<PathBuf>,

    /// Start from the weights of a checkpoint
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    start_from: Option<PathBuf>,

    /// The time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    checkpoint_every: u64,

    #[command(flatten)]
    world: World,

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
        let mut training = self.open(common)?;
        let folder = training.folder().display().to_string();
        let interrupted = output::defer_interrupt();
        output::tell("folder", &folder);
        let exam = self.train(&mut training, interrupted);
        // The curve so far is worth seeing after an error too.
        let plotted = plot(&training);
        let exam = exam.map_err(|why| format!("{why}; the last good checkpoint is in {folder}"))?;
        plotted?;
        show(&training, exam, common)?;
        if exam.is_none() {
            output::tell(
                "note",
                &format!("go on with `seta train --resume {folder}`"),
            );
            return Ok(output::INTERRUPTED);
        }
        Ok(0)
    }

    /// An interrupted run has no exam.
    fn train(
        &self,
        training: &mut Training,
        interrupted: impl Fn() -> bool,
    ) -> Result<Option<Exam>> {
        let trainer = training.trainer();
        let template = "{human_pos} of {human_len} steps{msg}";
        let bar = output::progress_bar(trainer.settings().steps as usize, template)?;
        bar.set_position(trainer.steps());
        bar.reset_eta();
        let every = Duration::from_secs(self.checkpoint_every);
        training.run(every, &interrupted, |training, progress, is_due| {
            bar.set_position(progress.steps);
            if let Some((mean, success)) = progress.mean_return.zip(progress.success) {
                let success = quantity(success, Scalar::SHARE);
                bar.set_message(format!(", return {mean:.2}, success {success}"));
            }
            if is_due { plot(training) } else { Ok(()) }
        })?;
        bar.finish_and_clear();
        Ok((!interrupted()).then(|| training.examine()).transpose()?)
    }

    fn open(&self, common: &Common) -> Result<Training> {
        let are_levels = !self.paths.is_empty() && !self.paths.iter().any(is_toml);
        if !are_levels && self.world.choices() != Default::default() {
            return Err(
                "--physics, --legend and --project go only with levels that you name".into(),
            );
        }
        let device = common.device()?;
        if let Some(folder) = &self.resume {
            let mut training = Training::resume(folder, &device)?;
            if ![0, training.seed()].contains(&common.seed) {
                let (folder, seed) = (folder.display(), training.seed());
                return Err(format!("{folder} has the seed {seed}; leave out --seed").into());
            }
            if let Some(steps) = self.steps {
                training.set_total_steps(steps);
            }
            return Ok(training);
        }
        let mut arena = self.scenario(common.seed)?.open()?;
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
        Ok(Training::begin(
            arena,
            common.seed,
            source,
            common.out(),
            &device,
        )?)
    }

    /// It refuses the flags that belong to another kind of scenario.
    fn scenario(&self, seed: u64) -> Result<Scenario> {
        match (&self.gym, &self.paths[..]) {
            (Some(name), _) => Ok(Scenario::Gym(name.clone())),
            (_, []) => Ok(Scenario::General),
            (_, [path]) if GameFile::seems_to_be_at(path) => self.game(path, seed),
            _ if !self.levels.names.is_empty() => Err("--level goes only with a game".into()),
            (_, [path]) if is_toml(path) => Ok(Scenario::Site {
                path: path.clone(),
                patrol: self.patrol.clone(),
            }),
            (_, paths) if self.patrol.is_none() && !paths.iter().any(is_toml) => {
                Ok(Scenario::Levels {
                    paths: paths.to_vec(),
                    choices: self.world.choices(),
                })
            }
            _ => Err("give either levels, or one site (.toml) and perhaps --patrol".into()),
        }
    }

    fn game(&self, path: &Path, seed: u64) -> Result<Scenario> {
        if self.patrol.is_some() || self.slots.is_some() {
            return Err(
                "a game has no --patrol, and its `copies` and agents make its --slots".into(),
            );
        }
        game::ask_for(&GameFile::read(path)?, "the game");
        Ok(Scenario::Game {
            path: path.to_owned(),
            levels: self.levels.names.clone(),
            seed,
        })
    }
}

fn is_toml(path: impl AsRef<Path>) -> bool {
    ending(path.as_ref()) == "toml"
}

fn plot(training: &Training) -> Result<(), RunError> {
    let (steps, folder) = (training.trainer().steps(), training.folder());
    let (csv, svg) = (folder.join(CURVE), folder.join(PLOT));
    let drawn = seta_reports::plot_learning(&training.arena().title, &csv, steps, &svg);
    drawn.map_err(|why| RunError(why.to_string()))
}

fn show(training: &Training, exam: Option<Exam>, common: &Common) -> Result<()> {
    let (steps, arena, folder) = (
        training.trainer().steps(),
        training.arena(),
        training.folder(),
    );
    let text = exam.map(|exam| {
        let success = estimated(&exam.success, Scalar::SHARE);
        format!(
            "After {steps} steps, in {} fresh episodes: success {success}, mean return {:.2}\n",
            exam.episodes, exam.mean_return
        )
    });
    let exam = exam.map(|exam| {
        json!({
            "episodes": exam.episodes,
            "success": exam.success.value,
            "interval": [exam.success.low, exam.success.high],
            "mean_return": exam.mean_return,
        })
    });
    let document = json!({
        "world": arena.world,
        "steps": steps,
        "errors": (!arena.scenario.mixes_skills()).then_some(arena.errors),
        "exam": exam,
        "policy": folder.join(POLICY).display().to_string(),
        "checkpoint": folder.join(CHECKPOINT).display().to_string(),
    });
    output::conclude(document, &text.unwrap_or_default(), Some(folder), common)?;
    output::tell_file("policy", &folder.join(POLICY));
    output::tell_file("curves", &folder.join(PLOT));
    Ok(())
}
