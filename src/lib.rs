//! The command line: a thin layer over the library crates.

mod options;
mod output;
mod patrol;
mod rank;
mod replay;
mod report;
mod train;

pub use output::write_study;

use clap::{Parser, Subcommand};
use miette::{IntoDiagnostic, Result};
use options::Common;
use std::ffi::OsString;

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
    /// Compare the patrols of a site, and show where and when each one leaks
    Patrol(patrol::Patrol),
    /// Train a player by PPO, with checkpoints and learning curves
    Train(Box<train::Train>),
    /// Play recorded inputs on a level, and print the player's state in each frame
    Replay(replay::Replay),
    /// Draw the report, plots and tables again from a stored result
    Report(report::Report),
}

/// The exit code for bad input or usage.
const BAD_INPUT: u8 = 2;

/// Does what the arguments say, the program's name first, and gives the exit code. A process may
/// call it once.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    run(Cli::parse_from(arguments)).unwrap_or_else(|error| {
        output::tell("error", &error.to_string());
        BAD_INPUT
    })
}

fn run(Cli { command, common }: Cli) -> Result<u8> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(common.threads.into());
    threads.build_global().into_diagnostic()?;
    output::stop_cleanly_on_interrupt()?;
    match command {
        Command::Rank(rank) => rank.run(&common),
        Command::Patrol(patrol) => patrol.run(&common),
        Command::Train(train) => train.run(&common),
        Command::Replay(replay) => replay.run(&common),
        Command::Report(report) => report.run(&common),
    }
}
