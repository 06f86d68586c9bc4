//! The figures of `docs/validity.md` that need long runs:
//! `cargo bench --bench validity -- LEVELS [people] [seeds] [clumsiness]`

mod common;

use common::{Arguments, rank};
use rayon::prelude::*;
use serde_json::Value;
use seta_agents::platformer::{Player, Solved, Verdict, solve};
use seta_core::stats::{auc, kendall_tau};
use seta_core::{BLOCK, Behaviour, ErrorKind, Errors, Population, Stream, Trial};
use seta_envs::platformer::{Legend, Stage};
use seta_experiments::rank::Files;
use std::collections::HashMap;
use std::path::Path;

fn main() {
    let arguments = Arguments::parse();
    let arena = arguments.levels.join("arena");
    if arguments.wants("people") {
        people(&arena, "planner");
        people(&arena, "replay");
    }
    if arguments.wants("seeds") {
        seeds(&arguments.levels.join("mario"));
    }
    if arguments.wants("clumsiness") {
        clumsiness(&arena);
    }
}

/// By name. A level without a route is harder than any other.
fn difficulties(path: &Path, options: &str) -> HashMap<String, f64> {
    // The curves have their own random streams, so leaving them out changes no difficulty.
    let ranked = rank(path, &format!("--curves off {options}"));
    println!("  ranked with {options}: {ranked}");
    let difficulty = |level: &Value| {
        let name = level["name"].as_str().unwrap().replace('\\', "/");
        (name, level["difficulty"].as_f64().unwrap_or(f64::INFINITY))
    };
    ranked.document["levels"]
        .as_array()
        .unwrap()
        .iter()
        .map(difficulty)
        .collect()
}

/// People's plays of one level.
struct Plays {
    clears: usize,
    deaths: usize,
    enemies: f64,
    difficulty: f64,
}

fn people(arena: &Path, player: &str) {
    let difficulties = difficulties(arena, &format!("--player {player}"));
    let (mut levels, mut cleared, mut missed) = (Vec::new(), 0, 0);
    for row in csv::Reader::from_path(arena.join("human.csv"))
        .unwrap()
        .deserialize()
    {
        let row: HashMap<String, String> = row.unwrap();
        let count = |column: &str| row[column].parse::<usize>().unwrap();
        let plays = Plays {
            clears: count("completions"),
            deaths: count("deaths"),
            enemies: count("enemies") as f64,
            difficulty: difficulties[&row["level"]],
        };
        cleared += usize::from(plays.clears > 0);
        missed += usize::from(plays.clears > 0 && plays.difficulty.is_infinite());
        let fair = count("instant_death") + count("idle_death_java") == 0;
        if fair && plays.clears + plays.deaths > 0 {
            levels.push(plays);
        }
    }
    let all: Vec<_> = levels.iter().collect();
    let solved: Vec<_> = levels.iter().filter(|l| l.difficulty.is_finite()).collect();
    let by_difficulty = |levels: &[&Plays]| score(levels, |level| level.difficulty);

    let resample = |round: u64| {
        let pick = |n| all[Stream::new(round).number(n).word() as usize % all.len()];
        by_difficulty(&(0..all.len() as u64).map(pick).collect::<Vec<_>>())
    };
    let mut resampled: Vec<_> = (0..1000).map(resample).collect();
    resampled.sort_by(f64::total_cmp);
    let total = |of: &dyn Fn(&Plays) -> f64| levels.iter().map(of).sum::<f64>();
    let attempts = total(&|l| (l.clears + l.deaths) as f64);
    let expected = total(&|l| (l.clears + l.deaths) as f64 * (-l.difficulty).exp());

    println!(
        "{player}: {attempts} attempts on {} levels, {} of them solved",
        all.len(),
        solved.len()
    );
    println!(
        "  AUC {:.3} ({:.3} to {:.3})",
        by_difficulty(&all),
        resampled[25],
        resampled[974]
    );
    println!("  on solved levels alone {:.3}", by_difficulty(&solved));
    let by_enemies = [&all, &solved].map(|levels| score(levels, |level| level.enemies));
    println!("  counting enemies, on all and on solved levels: {by_enemies:.3?}");
    println!(
        "  clear rate {:.3}, people's {:.3}",
        expected / attempts,
        total(&|l| l.clears as f64) / attempts
    );
    println!("  {missed} of the {cleared} levels that a person cleared are not solved");
}

/// The AUC for a death, over attempts.
fn score(levels: &[&Plays], by: impl Fn(&Plays) -> f64) -> f64 {
    let each = |count: fn(&Plays) -> usize| {
        let attempts = levels
            .iter()
            .flat_map(|level| vec![by(level); count(level)]);
        attempts.collect::<Vec<_>>()
    };
    auc(&each(|level| level.deaths), &each(|level| level.clears))
}

fn seeds(mario: &Path) {
    let runs: Vec<_> = (0..6)
        .map(|seed| difficulties(mario, &format!("--seed {seed}")))
        .collect();
    let in_order = |run: &HashMap<_, _>| runs[0].keys().map(|name| run[name]).collect::<Vec<_>>();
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
    let files = Files::find(&[arena.to_owned()], &Legend::default()).unwrap();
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
