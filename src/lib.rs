//! The command line: a thin layer over the library crates.

mod analyse;
mod answer;
mod calibrate;
mod devices;
mod diff;
mod example;
mod fit;
mod game;
mod generate;
mod goals;
mod help;
mod init;
mod model;
mod options;
mod output;
mod pad;
mod patrol;
mod personas;
mod play;
mod progression;
mod rank;
mod replay;
mod report;
mod schema;
mod scores;
mod screen;
mod sickness;
mod story;
mod suite;
mod sweep;
mod train;
mod watch;

pub use output::write_study;
pub use screen::paint_play;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use options::Common;
use serde_json::json;
use std::error::Error;
use std::ffi::OsString;
use std::path::PathBuf;

/// Any error ends a command in the same way: its message is told, and the exit code is 2.
type Result<T, E = Box<dyn Error + Send + Sync>> = std::result::Result<T, E>;

/// Agents play; Seta perturbs their play and reports what it takes to make them fail.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

/// In the order of the help, under the headings of [`help`].
#[derive(Subcommand)]
enum Command {
    /// Write a starter project into a new folder
    Example(example::Example),
    /// Write a seta.toml for your levels, or a site file for a map
    Init(init::Init),
    /// Print the JSON Schema of a kind of file, for an editor
    Schema(schema::Schema),
    /// Print a script that makes a shell complete these commands
    Completions { shell: clap_complete::Shell },

    /// Rank levels by difficulty, and show where each is hard
    Rank(rank::Rank),
    /// Show difficulty in the order of play, with spikes and dips
    Progression(progression::Progression),
    /// Say what an edit did to a level's difficulty, and where
    Diff(diff::Diff),
    /// Fit the players to your playtests, and predict clear rates
    Calibrate(calibrate::Calibrate),
    /// Evolve levels toward a difficulty, a curve or other goals
    Generate(generate::Generate),
    /// Find your game's physics from a recording
    Fit(fit::Fit),
    /// Play a level with the keyboard
    Play(play::Play),
    /// Play recorded inputs on a level, and print each frame
    Replay(replay::Replay),

    /// Compare the patrols of a site, and show where each leaks
    Patrol(patrol::Patrol),

    /// Rank the levels of a game that runs in Godot or Unity
    Game(game::Game),
    /// Make tests from a state machine, and play them against a game
    Model(Box<model::Model>),

    /// Read emotions and cognitive load from traces or dungeons
    Analyse(analyse::Analyse),
    /// Evolve a persona for each group of a dungeon's players
    Personas(personas::Personas),
    /// Learn pleasure, arousal and dominance from annotated traces
    Pad(pad::Pad),
    /// Learn and predict cybersickness from videos and ratings
    Sickness(sickness::Sickness),
    /// Check a Twine story for dead ends and unreachable passages
    Story(story::Story),

    /// Train a player by PPO, with checkpoints and learning curves
    Train(Box<train::Train>),
    /// Run many studies from one file, here or on a cluster
    Sweep(sweep::Sweep),
    /// List the cores and GPUs, and say which can be used
    Devices,

    /// Check design goals, with exit code 1 if one fails
    Test(suite::Test),
    /// Draw the report, plots and tables again from a stored result
    Report(report::Report),
}

/// The exit codes for a design goal that failed, and for bad input or usage.
const GOAL_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;

/// Does what the arguments say, the program's name first, and gives the exit code. A process may
/// call it once. `python` is the interpreter that calls it, if one does.
pub fn main(arguments: impl IntoIterator<Item = OsString>, python: Option<PathBuf>) -> u8 {
    let matches = help::grouped(Cli::command()).get_matches_from(arguments);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    run(cli, python).unwrap_or_else(|error| {
        output::tell("error", &error.to_string());
        BAD_INPUT
    })
}

fn run(Cli { command, common }: Cli, python: Option<PathBuf>) -> Result<u8> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(common.threads());
    threads.build_global()?;
    output::stop_cleanly_on_interrupt()?;
    match command {
        Command::Example(example) => example.run(&common),
        Command::Init(init) => init.run(&common),
        Command::Schema(schema) => schema.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "seta", &mut script);
            let script = String::from_utf8(script)?;
            let document = json!({ "shell": shell.to_string(), "script": script });
            output::answer(&document, &script, &common).map(|()| 0)
        }
        Command::Rank(rank) => rank.run(&common),
        Command::Progression(progression) => progression.run(&common),
        Command::Diff(diff) => diff.run(&common),
        Command::Calibrate(calibrate) => calibrate.run(&common),
        Command::Generate(generate) => generate.run(&common),
        Command::Fit(fit) => fit.run(&common),
        Command::Play(play) => play.run(&common),
        Command::Replay(replay) => replay.run(&common),
        Command::Patrol(patrol) => patrol.run(&common),
        Command::Game(game) => game.run(&common),
        Command::Model(model) => model.run(&common),
        Command::Analyse(analyse) => analyse.run(&common),
        Command::Personas(personas) => personas.run(&common),
        Command::Pad(pad) => pad.run(&common),
        Command::Sickness(sickness) => sickness.run(&common),
        Command::Story(story) => story.run(&common),
        Command::Train(train) => train.run(&common),
        Command::Sweep(sweep) => sweep.run(&common, python),
        Command::Devices => devices::run(&common),
        Command::Test(test) => test.run(&common),
        Command::Report(report) => report.run(&common),
    }
}
