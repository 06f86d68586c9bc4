//! The figures of `docs/validity.md` that need long runs:
//! `cargo bench --bench validity -- LEVELS [people] [ppo] [intervals] [seeds] [clumsiness]`

#[path = "../common/mod.rs"]
mod common;
mod intervals;
mod people;

use common::Arguments;
use people::{Ranked, difficulties};
use rayon::prelude::*;
use seta_agents::platformer::{Player, Solved, Verdict, solve};
use seta_core::stats::kendall_tau;
use seta_core::{BLOCK, Behaviour, ErrorKind, Errors, Population, Stream, Trial};
use seta_envs::platformer::{Reader, Stage};
use seta_experiments::rank::Files;
use std::collections::HashMap;
use std::path::Path;

fn main() {
    let arguments = Arguments::parse();
    let arena = arguments.levels.join("arena");
    if arguments.wants("people") {
        people::compare(&arena);
    }
    if arguments.wants("ppo") {
        people::compare_learned(&arena);
    }
    if arguments.wants("intervals") {
        intervals::coverage(&arena);
    }
    if arguments.wants("seeds") {
        seeds(&arguments.levels.join("mario"));
    }
    if arguments.wants("clumsiness") {
        clumsiness(&arena);
    }
}

fn seeds(mario: &Path) {
    let runs: Vec<_> = (0..6)
        .map(|seed| difficulties(mario, &format!("--seed {seed}")))
        .collect();
    let in_order = |run: &HashMap<_, Ranked>| {
        runs[0]
            .keys()
            .map(|name| run[name].difficulty)
            .collect::<Vec<_>>()
    };
    let pairs = (0..runs.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let taus: Vec<_> = pairs
        .map(|(a, b)| kendall_tau(&in_order(&runs[a]), &in_order(&runs[b])))
        .collect();
    let (mean, least) = (
        taus.iter().sum::<f64>() / taus.len() as f64,
        taus.iter().copied().fold(1.0, f64::min),
    );
    println!(
        "Kendall's tau over {} pairs of seeds: mean {mean:.3}, least {least:.3}",
        taus.len()
    );
}

/// How the planner fares with no errors, and with errors too small to matter to a person.
fn clumsiness(arena: &Path) {
    let files = Files::find(&[arena.to_owned()], &Reader::default()).unwrap();
    let play = |path: &std::path::PathBuf| {
        let stage: Stage = std::fs::read_to_string(path).unwrap().parse().unwrap();
        let search = solve(&stage);
        let solution = search.inputs;
        let played = (search.verdict == Verdict::Solved).then(|| {
            let crew = Player::Planner
                .populate(&Solved { stage, solution })
                .unwrap();
            let trial = |errors| Trial::new(errors, Stream::new(0));
            let tally = crew
                .block(trial(Errors::only(ErrorKind::Timing, 1.0)))
                .unwrap();
            let shares = tally
                .survivors
                .iter()
                .map(|&count| f64::from(count) / BLOCK as f64);
            let flawless = crew.trace(trial(Errors::NONE)).unwrap().succeeded();
            (flawless, crew.plays_by_heart(), shares.product::<f64>())
        });
        (search.verdict, played)
    };
    let (verdicts, played): (Vec<_>, Vec<_>) = files.levels.par_iter().map(play).unzip();
    for verdict in [Verdict::Solved, Verdict::Unsolvable, Verdict::Unknown] {
        println!(
            "{verdict:?}: {}",
            verdicts.iter().filter(|&&v| v == verdict).count()
        );
    }
    let played: Vec<_> = played.into_iter().flatten().collect();
    let count =
        |of: fn(&(bool, bool, f64)) -> bool| played.iter().filter(|level| of(level)).count();
    println!(
        "without errors it clears {}, {} of them by heart",
        count(|l| l.0),
        count(|l| l.1)
    );
    let mean = played.iter().map(|level| level.2).sum::<f64>() / played.len() as f64;
    println!(
        "with 1 ms of timing error it clears {mean:.3} on average, and under half on {}",
        count(|l| l.2 < 0.5)
    );
}
