//! Whether the difficulty's interval, which rests on splitting, holds what whole episodes give.

use rayon::prelude::*;
use seta_agents::platformer::{Crew, Player, Solved, Verdict, solve};
use seta_core::{Behaviour, Population, Reading, Skill, Stream, Trial, measure};
use seta_envs::platformer::{Reader, Stage};
use seta_experiments::rank::Files;
use seta_indicators::{Curves, Difficulty};
use std::path::Path;

const LEVELS: usize = 10;
const SEEDS: u64 = 40;
/// The least that a ranking plays, where its interval is least sure.
const EPISODES: usize = 256;
const WHOLE_EPISODES: u64 = 10_000;
/// Beyond this difficulty, whole episodes are cleared too rarely to tell the truth.
const HARDEST: f64 = 2.0;

pub fn coverage(arena: &Path) {
    let mut files = (Files::find(&[arena.to_owned()], &Reader::default()).unwrap()).levels;
    files.sort_by_key(|path| {
        let name = path.strip_prefix(arena).unwrap().to_string_lossy();
        Stream::new(0).purpose(&name).word()
    });
    let crews = files.iter().filter_map(|path| ready(path));
    let crews = crews.filter(|crew| estimate(crew, SEEDS).least() < HARDEST);
    let mut covered = 0;
    for crew in crews.take(LEVELS) {
        let is_clear = |&episode: &u64| {
            let stream = Stream::new(episode).purpose("whole");
            let trial = Trial::new(Skill::Regular.errors(), stream);
            crew.trace(trial).unwrap().succeeded()
        };
        let clears = (0..WHOLE_EPISODES).into_par_iter().filter(is_clear).count();
        let truth = (WHOLE_EPISODES as f64 / clears as f64).ln();
        let found = (0..SEEDS).into_par_iter().map(|seed| estimate(&crew, seed));
        let found: Vec<_> = found.collect();
        let holding = found
            .iter()
            .filter(|own| (own.low..=own.high).contains(&truth));
        let holding = holding.count();
        let mean = found.iter().map(|own| own.least()).sum::<f64>() / SEEDS as f64;
        println!("  whole {truth:.3}, split {mean:.3}: {holding} of {SEEDS} intervals hold it");
        covered += holding;
    }
    println!("{covered} of {} in all", LEVELS as u64 * SEEDS);
}

fn ready(path: &Path) -> Option<Crew> {
    let stage: Stage = std::fs::read_to_string(path).unwrap().parse().unwrap();
    let search = Some(solve(&stage)).filter(|search| search.verdict == Verdict::Solved)?;
    let solution = search.inputs;
    Player::Planner.populate(&Solved { stage, solution }).ok()
}

fn estimate(crew: &Crew, seed: u64) -> seta_core::Estimate {
    let metric = Difficulty {
        episodes: EPISODES,
        curves: Curves::Off,
        places: false,
        ..Difficulty::default()
    };
    let readings = measure(&metric, crew, seed).unwrap();
    let difficulty = Reading::find(&readings, "difficulty").and_then(Reading::scalar);
    difficulty.unwrap().estimate
}
