//! `seta model`

mod diagram;
mod files;
mod findings;
mod page;
mod told;

use crate::answer::Answer;
use crate::goals::{self, Judged};
use crate::options::{Common, Experience, Goals};
use crate::output::{self, INTERRUPTED};
use crate::{BAD_INPUT, Result};
use clap::Args;
use seta_agents::coverage::{Settings, Walk};
use seta_core::Stream;
use seta_envs::remote::Unity;
use seta_envs::statechart::{self, Condition, Generator, Machine, Stage};
use seta_experiments::experience::{Analysis, World};
use seta_experiments::model::{self, Game, Outcome, Player, Saved};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use told::Told;

#[derive(Args)]
pub struct Model {
    /// A model in Seta's TOML, GraphWalker's JSON or GraphML files, or a dungeon
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,

    /// How to walk it, such as "random(edge_coverage(80))"; `tour` is the shortest cover that Seta
    /// can find [default: as the file says, or else tour]
    #[arg(long, group = "objective", value_name = "TEXT")]
    generator: Option<String>,

    /// Take these transitions, in any order
    #[arg(long, group = "objective", value_name = "NAME,...")]
    transitions: Vec<String>,

    /// Take these transitions in one test, in this order
    #[arg(long, group = "objective", value_name = "NAME,...")]
    in_order: Vec<String>,

    /// Get to this state
    #[arg(long, group = "objective", value_name = "NAME")]
    reach: Option<String>,

    /// Take the tests of a suite.json or failure.json
    #[arg(long, group = "objective", value_name = "FILE")]
    replay: Option<PathBuf>,

    /// JavaScript that defines what the model's guards and actions leave open
    #[arg(long, value_name = "SCRIPT")]
    define: Option<String>,

    /// The most states that one search looks at
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    max_states: u32,

    /// Also write the tests as TTCN-3, with a test port for the Unity bridge
    #[arg(long)]
    ttcn3: bool,

    #[command(flatten)]
    playing: Playing,
}

#[derive(Args)]
#[command(next_help_heading = "Playing a game on the Unity bridge")]
#[command(mut_arg("experience", |own| own.requires("game")))]
#[command(mut_arg("goal", |own| own.requires("game")))]
struct Playing {
    /// The command that starts the game, which is run anew for each test
    #[arg(long, group = "opponent", value_name = "COMMAND")]
    game: Option<String>,

    /// Play a game that is running, such as in the editor [default address: 127.0.0.1:11009]
    #[arg(long, group = "opponent", value_name = "HOST:PORT")]
    connect: Option<Option<String>>,

    /// How long the game may take over an answer
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,

    /// How long its view may take to become as expected
    #[arg(long, value_name = "SECONDS", default_value = "0.5", value_parser = seconds)]
    settle: Duration,

    #[command(flatten)]
    experience: Experience,

    #[command(flatten)]
    goals: Goals,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.0..=3600.0).contains(seconds));
    let seconds = seconds.ok_or("it must be from 0 to 3600 seconds")?;
    Ok(Duration::from_secs_f64(seconds))
}

impl Model {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (mut model, derived) = model::read(&self.paths)?;
        self.define.iter().for_each(|source| model.define(source));
        let mut machine = Machine::new(Arc::new(model))?;
        let experience = self.playing.experience(common)?;
        output::check_writable(common.out())?;

        let traces = tempfile::tempdir()?;
        let (mut outcome, is_interrupted) = self.walk(&mut machine, traces.path(), common)?;
        let tests = self.ttcn3.then_some(&outcome.walk.tests);
        let exported = tests.map(|tests| model::ttcn3(&mut machine, tests));
        let exported = outcome.unless_failed(exported).unwrap_or_default();
        let felt = experience.map(|analysis| model::experience(analysis, traces.path()));
        let study = outcome.unless_failed(felt);
        let felt = study
            .as_ref()
            .map(|study| Judged::new(study, &self.playing.goals.all));

        let told = Told {
            model: machine.model(),
            outcome: &outcome,
            is_played: self.playing.game().is_some(),
            limit: self.max_states,
            felt: felt.as_ref(),
        };
        output::note(&told.notes());
        let diagram = diagram::of(machine.model(), &outcome).svg();
        let answer = Answer {
            tables: told.tables(),
            document: told.document(),
            summary: told.summary(&diagram),
        };
        answer.give("model", common, |folder| {
            output::write(&folder.join("coverage.svg"), &diagram)?;
            if let Some(text) = derived {
                output::write(&folder.join("model.toml"), text)?;
            }
            for (name, text) in exported {
                output::write(&folder.join("ttcn3").join(name), text)?;
            }
            files::keep(traces.path(), &folder.join("traces"))?;
            files::write(&told, folder)
        })?;
        Ok(match &outcome.fault {
            Some(fault) => {
                output::tell("error", fault);
                BAD_INPUT
            }
            None if is_interrupted && outcome.failures.is_empty() => INTERRUPTED,
            None => goals::exit_code(&told.findings()),
        })
    }

    /// With the game, if there is one. It also says whether Ctrl-C ended that.
    fn walk(
        &self,
        machine: &mut Machine,
        traces: &Path,
        common: &Common,
    ) -> Result<(Outcome, bool)> {
        let Some(game) = self.playing.game() else {
            return Ok((self.outcome(machine, None, common)?, false));
        };
        let should_stop = output::defer_interrupt();
        let player = Player {
            game,
            timeout: self.playing.timeout,
            settle: self.playing.settle,
            traces,
            should_stop: &should_stop,
        };
        let ended = (self.outcome(machine, Some(&player), common)?, should_stop());
        output::heed_interrupt();
        Ok(ended)
    }

    fn outcome(
        &self,
        machine: &mut Machine,
        player: Option<&Player>,
        common: &Common,
    ) -> Result<Outcome> {
        let states = self.max_states as usize;
        let settings = Settings {
            stream: Stream::new(common.seed).purpose("model"),
            states,
            is_live: player.is_some(),
        };
        let stages = self.stages(machine.model())?;
        let saved = self.replay.as_ref().map(|path| Saved::read(path, machine));
        let outcome = match (saved.transpose()?, player) {
            (None, None) => model::generate(machine, &stages, settings),
            (None, Some(player)) => player.explore(machine, &stages, settings),
            (Some(tests), Some(player)) => player.replay(machine, &tests, states),
            (Some(tests), None) => {
                let whole: Vec<_> = tests.iter().map(Vec::len).collect();
                Walk::of(machine, tests, &whole, states).map(Outcome::from)
            }
        };
        Ok(outcome?)
    }

    /// None, if the file is to say.
    fn stages(&self, model: &statechart::Model) -> Result<Vec<Stage>> {
        // A name may have commas of its own.
        let split = |list: &String| match model.edges_named(list) {
            Ok(_) => vec![list.clone()],
            Err(_) => list.split(',').map(|name| name.trim().to_owned()).collect(),
        };
        let names = |given: &[String]| given.iter().flat_map(split).collect::<Vec<_>>();
        let (generator, until) = if let Some(state) = &self.reach {
            (Generator::Tour, Condition::ReachedVertex(state.clone()))
        } else if !self.in_order.is_empty() {
            (
                Generator::InOrder(names(&self.in_order)),
                Condition::PathTaken,
            )
        } else if !self.transitions.is_empty() {
            let each = names(&self.transitions)
                .into_iter()
                .map(Condition::ReachedEdge);
            (Generator::Tour, Condition::All(each.collect()))
        } else {
            return Ok(Stage::parse(self.generator.as_deref().unwrap_or_default())?);
        };
        Ok(vec![Stage { generator, until }])
    }
}

impl Playing {
    fn experience(&self, common: &Common) -> Result<Option<Analysis>> {
        let (modules, goals) = (self.experience.modules()?, &self.goals.all);
        if modules.is_none() && goals.is_empty() {
            return Ok(None);
        }
        let modules = modules.unwrap_or_default();
        Ok(Some(modules.analysis(
            World::Recorded,
            goals,
            common.seed,
        )?))
    }

    fn game(&self) -> Option<Game> {
        let usual = format!("127.0.0.1:{}", Unity::PORT);
        let running = self
            .connect
            .as_ref()
            .map(|given| Game::at(given.as_ref().unwrap_or(&usual)));
        self.game.clone().map(Game::Launched).or(running)
    }
}
