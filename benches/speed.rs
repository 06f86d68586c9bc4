//! The figures of `docs/performance.md`:
//! `cargo bench --bench speed -- LEVELS [steps] [rank] [players] [arena] [gpu]`

mod common;

use common::{Arguments, rank};
use serde_json::Value;
use seta_agents::platformer::{Player, Solved, solve};
use seta_core::{Action, Behaviour, Env, Population, Skill, Stream, Trial};
use seta_envs::platformer::sim::layout::button;
use seta_envs::platformer::{Platformer, Stage};
use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

fn main() {
    let arguments = Arguments::parse();
    let (mario, arena) = (
        arguments.levels.join("mario"),
        arguments.levels.join("arena"),
    );
    if arguments.wants("steps") {
        steps(&mario);
    }
    if arguments.wants("rank") {
        println!("mario: {}", rank(&mario, "--threads 2"));
        println!("mario, one thread: {}", rank(&mario, "--threads 1"));
    }
    if arguments.wants("players") {
        players(&mario);
    }
    if arguments.wants("arena") {
        println!("arena: {}", rank(&arena, "--threads 2"));
    }
    if arguments.wants("gpu") && cfg!(feature = "gpu") {
        let ranked = rank(&arena, "--device gpu");
        println!("arena on {}: {ranked}", ranked.document["device"]);
    }
}

/// Plays 16 different runs of the expert on each level again, on one thread. Random buttons would
/// die among the first enemies, and one run alone would be learnt by the branch predictor.
fn steps(folder: &Path) {
    let mut plays = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let stage: Stage = fs::read_to_string(entry.unwrap().path())
            .unwrap()
            .parse()
            .unwrap();
        let solved = Solved {
            solution: solve(&stage).inputs,
            stage,
        };
        let crew = Player::Planner.populate(&solved).unwrap();
        for seed in 0..16 {
            let (errors, stream) = (Skill::Expert.errors(), Stream::new(seed));
            let trace = crew.trace(Trial::new(errors, stream)).unwrap();
            let held = |row: usize| {
                // A trace has only the buttons that its physics knows.
                let pressed = |name| trace.actions.get(name).map_or(0, |own| own[row] as i32);
                let bits = button::NAMES.into_iter().enumerate();
                bits.map(|(bit, name)| pressed(name) << bit).sum()
            };
            let inputs: Vec<i32> = (1..trace.time.len()).map(held).collect();
            plays.push((solved.stage.clone(), inputs, trace.actors.row.len()));
        }
    }
    let ticks: usize = plays.iter().map(|(_, inputs, _)| inputs.len()).sum();
    let sprites: usize = plays.iter().map(|(.., sprites)| sprites).sum();
    println!(
        "{ticks} steps, with {:.1} sprites out on average",
        sprites as f64 / ticks as f64
    );

    let report = |name: &str, play: &dyn Fn(&Stage, &[i32])| {
        let time = |_| {
            let started = Instant::now();
            plays
                .iter()
                .for_each(|(stage, inputs, _)| play(stage, inputs));
            started.elapsed().as_secs_f64()
        };
        let mut times: Vec<_> = (0..201).map(time).collect();
        times.sort_by(f64::total_cmp);
        println!(
            "{name}: {:.1} million steps a second (median)",
            ticks as f64 / times[100] / 1e6
        );
    };
    report("Stage::step", &|stage, inputs| {
        let mut state = stage.start();
        inputs.iter().for_each(|&held| stage.step(&mut state, held));
        black_box(state);
    });
    report("Env::step and Env::observe", &|stage, inputs| {
        let mut env = Platformer::new(stage.clone());
        let mut observation = vec![0.0; env.observation_space().dimensions()];
        for &held in inputs {
            black_box(env.step(&Action::Discrete(held as u32)));
            env.observe(black_box(&mut observation));
        }
    });
}

/// The planner and the general player, each sampling until its intervals are within 5%. Time goes
/// with the inverse square of an interval's width, which corrects for what they still differ by.
fn players(folder: &Path) {
    let sample = |path: &Path, player: &str| {
        let ranked = rank(
            path,
            &format!("--threads 1 --curves off --episodes 1000000 --player {player}"),
        );
        let levels = ranked.document["levels"].as_array().unwrap().clone();
        let number = |level: &Value, at: &str| level.pointer(at).unwrap().as_f64().unwrap();
        let width = |level: &Value| number(level, "/interval/1") - number(level, "/interval/0");
        let mean =
            |of: &dyn Fn(&Value) -> f64| levels.iter().map(of).sum::<f64>() / levels.len() as f64;
        let widths = [
            mean(&|level| width(level) / number(level, "/difficulty")),
            mean(&width),
        ];
        println!("  {player}: {ranked}; mean width, as a share and as it is: {widths:.3?}");
        (widths.map(|width| ranked.seconds * width * width), levels)
    };
    let compare = |path: &Path| {
        let ((slow, _), (fast, levels)) = (sample(path, "planner"), sample(path, "general"));
        println!(
            "  {:.1} times as fast at equal shares, {:.1} at equal widths",
            slow[0] / fast[0],
            slow[1] / fast[1]
        );
        levels
    };
    println!("all levels:");
    let own = tempfile::tempdir().unwrap();
    for level in compare(folder) {
        if !level["notes"].to_string().contains("planner played") {
            let path = Path::new(level["path"].as_str().unwrap());
            fs::copy(path, own.path().join(path.file_name().unwrap())).unwrap();
        }
    }
    println!(
        "the {} that the general player clears:",
        fs::read_dir(&own).unwrap().count()
    );
    compare(own.path());
}
