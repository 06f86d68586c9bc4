//! The command line: a thin layer over the library crates.

mod analyse;
mod analysed;
mod calibrate;
mod devices;
mod diff;
mod example;
mod fit;
mod game;
mod generate;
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
mod screen;
mod sickness;
mod story;
mod suite;
mod sweep;
mod train;
mod watch;

pub use output::write_study;
pub use screen::paint_play;

use clap::{CommandFactory, Parser, Subcommand};
use options::Common;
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

#[derive(Subcommand)]
enum Command {
    /// Rank platformer levels by difficulty, and show where each is hard
    Rank(rank::Rank),
    /// Write a seta.toml with Seta's guesses about your levels, and draw them as it reads them
    Init(init::Init),
    /// Find your game's physics from a recording of buttons and positions
    Fit(fit::Fit),
    /// Play a level with the keyboard
    Play(play::Play),
    /// Show difficulty in the order of play, with spikes, dips, plateaus and a better order
    Progression(progression::Progress),
    /// Say what an edit did to a level's difficulty, and where
    Diff(diff::Diff),
    /// Fit the mix of skills to your players' attempts and clears, and predict clear rates
    Calibrate(calibrate::Calibrate),
    /// Check design goals, with exit code 1 if one fails
    Test(suite::Test),
    /// Evolve levels toward a difficulty, a curve or other goals
    Generate(generate::Generate),
    /// Read emotions and cognitive load from recorded traces or dungeons, and check goals on them
    Analyse(analyse::Analyse),
    /// Check a Twine story: its paths, endings, dead ends and unreachable passages
    Story(story::Story),
    /// Generate tests from a state machine, and play them against a running game
    Model(Box<model::Model>),
    /// Train a model of pleasure, arousal and dominance on annotated traces
    Pad(pad::Pad),
    /// Predict cybersickness from a video and an input log, or train on ratings
    Sickness(sickness::Sickness),
    /// Cluster recorded plays of a dungeon, and evolve a persona for each cluster
    Personas(personas::Personas),
    /// Compare the patrols of a site, and show where and when each one leaks
    Patrol(patrol::Patrol),
    /// Rank the levels of a game that runs in Godot or Unity, by the errors that a player stands
    Game(game::Game),
    /// Train a player by PPO, with checkpoints and learning curves
    Train(Box<train::Train>),
    /// Run many studies from one file, here or on a cluster, and merge their results
    Sweep(sweep::Sweep),
    /// List the cores and GPUs, and say which can be used
    Devices,
    /// Play recorded inputs on a level, and print the player's state in each frame
    Replay(replay::Replay),
    /// Draw the report, plots and tables again from a stored result
    Report(report::Report),
    /// Print the JSON Schema of a kind of file, for an editor to check it by
    Schema(schema::Schema),
    /// Write a starter project into a new folder
    Example(example::Example),
    /// Print a script that makes a shell complete Seta's commands and flags
    Completions { shell: clap_complete::Shell },
}

/// The exit codes for a design goal that failed, and for bad input or usage.
const GOAL_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;

/// Does what the arguments say, the program's name first, and gives the exit code. A process may
/// call it once. `python` is the interpreter that calls it, if one does.
pub fn main(arguments: impl IntoIterator<Item = OsString>, python: Option<PathBuf>) -> u8 {
    run(Cli::parse_from(arguments), python).unwrap_or_else(|error| {
        output::tell("error", &error.to_string());
        BAD_INPUT
    })
}

fn run(Cli { command, common }: Cli, python: Option<PathBuf>) -> Result<u8> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(common.threads());
    threads.build_global()?;
    output::stop_cleanly_on_interrupt()?;
    match command {
        Command::Rank(rank) => rank.run(&common),
        Command::Init(init) => init.run(&common),
        Command::Fit(fit) => fit.run(&common),
        Command::Play(play) => play.run(&common),
        Command::Progression(progression) => progression.run(&common),
        Command::Diff(diff) => diff.run(&common),
        Command::Calibrate(calibrate) => calibrate.run(&common),
        Command::Test(test) => test.run(&common),
        Command::Generate(generate) => generate.run(&common),
        Command::Schema(schema) => schema.run(),
        Command::Analyse(analyse) => analyse.run(&common),
        Command::Story(story) => story.run(&common),
        Command::Model(model) => model.run(&common),
        Command::Pad(pad) => pad.run(&common),
        Command::Sickness(sickness) => sickness.run(&common),
        Command::Personas(personas) => personas.run(&common),
        Command::Patrol(patrol) => patrol.run(&common),
        Command::Game(game) => game.run(&common),
        Command::Train(train) => train.run(&common),
        Command::Sweep(sweep) => sweep.run(&common, python),
        Command::Devices => devices::run(&common),
        Command::Replay(replay) => replay.run(&common),
        Command::Report(report) => report.run(&common),
        Command::Example(example) => example.run(&common),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "seta", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| 0)
        }
    }
}
