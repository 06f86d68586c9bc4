//! The figures of `docs/quality-diversity.md` and `docs/performance.md`:
//! `cargo bench --bench sphere -- PYTHON [ITERATIONS [TRIALS]]`
//!
//! PYTHON has `ribs==0.13.0`. Both libraries are timed over ITERATIONS; quality is the mean of
//! TRIALS full runs. 0 skips that part.

#[path = "sphere/problem.rs"]
mod problem;

use cpu_time::ThreadTime;
use problem::{Algorithm, BATCH};
use serde_json::Value;
use std::process::{Command, ExitCode, Stdio};

const USAGE: &str = "usage: cargo bench --bench sphere -- PYTHON [ITERATIONS [TRIALS]]";
const FULL_RUN: usize = 10_000;
const ROUNDS: u64 = 3;

/// The QD score and coverage that pyribs publishes, as means of 20 full runs.
const PUBLISHED: [(Algorithm, f64, f64); 3] = [
    (Algorithm::MapElites, 416_112.0, 0.5072),
    (Algorithm::Line, 491_014.0, 0.6044),
    (Algorithm::CmaMae, 633_369.0, 0.8102),
];

fn main() -> ExitCode {
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    let python = words.next().expect(USAGE);
    let mut number = |default| words.next().map_or(default, |n| n.parse().expect(USAGE));
    let (iterations, trials) = (number(1000), number(5));

    let mut met = true;
    for (algorithm, qd_score, coverage) in PUBLISHED {
        println!("{algorithm:?}");
        if iterations > 0 {
            met &= speed(algorithm, &python, iterations) >= 5.0;
        }
        if trials > 0 {
            met &= quality(algorithm, trials, qd_score, coverage) >= 0.98;
        }
    }
    if met {
        return ExitCode::SUCCESS;
    }
    eprintln!("short of 5 times pyribs' speed or 98% of its quality");
    ExitCode::FAILURE
}

/// The ratio of the median speeds. The two take turns, so that they meet the same load.
fn speed(algorithm: Algorithm, python: &str, iterations: usize) -> f64 {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for seed in 0..ROUNDS {
        let started = ThreadTime::now();
        let stats = algorithm.run(seed, iterations).unwrap();
        ours.push(started.elapsed().as_secs_f64());
        let peer = peer(algorithm, python, seed, iterations);
        theirs.push(peer["seconds"].as_f64().unwrap());
        println!(
            "  seed {seed}, {iterations} iterations: QD score {:.0}, pyribs {:.0}",
            stats.qd_score,
            peer["qd_score"].as_f64().unwrap()
        );
    }
    let [ours, theirs] = [ours, theirs].map(|mut seconds| {
        seconds.sort_by(f64::total_cmp);
        (iterations * BATCH) as f64 / seconds[seconds.len() / 2]
    });
    let ratio = ours / theirs;
    println!("  {ours:.0} evaluations a CPU second, pyribs {theirs:.0}: {ratio:.1} times");
    ratio
}

fn peer(algorithm: Algorithm, python: &str, seed: u64, iterations: usize) -> Value {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/sphere/peer.py");
    let pools = ["OMP", "OPENBLAS", "MKL", "NUMBA"];
    let output = Command::new(python)
        .arg(script)
        .arg(format!("{algorithm:?}"))
        .args([seed.to_string(), iterations.to_string()])
        .envs(pools.map(|pool| (format!("{pool}_NUM_THREADS"), "1")))
        .stderr(Stdio::inherit())
        .output()
        .unwrap_or_else(|error| panic!("cannot start {python}: {error}"));
    assert!(output.status.success(), "{python} needs ribs==0.13.0");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The lower of QD score and coverage, as a share of the published figure.
fn quality(algorithm: Algorithm, trials: usize, qd_score: f64, coverage: f64) -> f64 {
    let started = ThreadTime::now();
    let run = |seed| algorithm.run(seed, FULL_RUN).unwrap();
    let runs: Vec<_> = (0..trials as u64).map(run).collect();
    let rate = (trials * FULL_RUN * BATCH) as f64 / started.elapsed().as_secs_f64();
    println!("  {trials} runs of {FULL_RUN} iterations, {rate:.0} evaluations a CPU second");
    let share = |name: &str, values: Vec<f64>, published: f64| {
        let mean = values.iter().sum::<f64>() / trials as f64;
        let low = values.iter().copied().fold(f64::INFINITY, f64::min);
        let high = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let gap = 100.0 * (mean / published - 1.0);
        println!(
            "  {name} {mean:.2} ({low:.2} to {high:.2}), published {published:.2}: {gap:+.1}%"
        );
        mean / published
    };
    let scores = runs.iter().map(|stats| stats.qd_score).collect();
    let percents = runs.iter().map(|stats| 100.0 * stats.coverage.unwrap());
    let score = share("QD score", scores, qd_score);
    score.min(share("coverage (%)", percents.collect(), 100.0 * coverage))
}
