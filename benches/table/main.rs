//! The table of `docs/performance.md`: `cargo bench --bench table -- [FILTER...]`

#[path = "../common/cells.rs"]
mod cells;
mod features;
mod inputs;
mod library;
#[path = "../sphere/problem.rs"]
#[expect(dead_code, reason = "one algorithm stands for the three")]
mod problem;

use clap::Parser;
use features::{FEATURES, Feature};
use serde_json::{Value, json};
use seta_core::Stream;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;
use std::{env, fs};

/// A cell that is quicker than this many seconds is the best of three runs.
const QUICK: f64 = 1.0;

/// Times every feature through each interface and its peer, and prints a table in Markdown
#[derive(Parser)]
struct Arguments {
    /// Only the features whose names contain one of these
    filters: Vec<String>,
    /// The inputs are made up from this
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Only the small inputs
    #[arg(long)]
    small: bool,
    /// A Python with Seta's package and those of benches/table/requirements.txt
    #[arg(long, default_value = "python3")]
    python: String,
    /// Be the process of one cell: call the library for the feature of this number and size
    #[arg(long, hide = true, num_args = 2)]
    call: Vec<usize>,
    /// Cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

struct Cost {
    seconds: f64,
    mebibytes: f64,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if let [number, size] = arguments.call[..] {
        let started = Instant::now();
        FEATURES[number].library.expect("a call")(size).unwrap();
        println!("{}", json!({ "seconds": started.elapsed().as_secs_f64() }));
        return ExitCode::SUCCESS;
    }
    println!("| Feature | Through | Small | Usual | Ten times |\n|---|---|---|---|---|");
    let is_named = |name: &str| arguments.filters.iter().any(|part| name.contains(part));
    let chosen = (FEATURES.iter().enumerate())
        .filter(|(_, feature)| arguments.filters.is_empty() || is_named(feature.name));
    let failures = chosen.map(|(number, feature)| rows(number, feature, &arguments));
    ExitCode::from(u8::from(failures.sum::<usize>() > 0))
}

/// Prints the rows of one feature, and gives the count of cells that failed.
fn rows(number: usize, feature: &Feature, arguments: &Arguments) -> usize {
    let ways = ways(number, feature, &arguments.python);
    let mut rows = vec![Vec::new(); ways.len()];
    let mut failures = 0;
    for size in feature
        .sizes
        .into_iter()
        .take(if arguments.small { 1 } else { 3 })
    {
        let folder = tempfile::tempdir().unwrap();
        env::set_current_dir(&folder).unwrap();
        (feature.input)(size, Stream::new(arguments.seed).purpose(feature.name));
        let mut fastest = f64::INFINITY;
        for ((way, line), row) in ways.iter().zip(&mut rows) {
            let words = line
                .iter()
                .map(|word| word.replace("{}", &size.to_string()));
            let words: Vec<_> = words.collect();
            let Some(Cost { seconds, mebibytes }) = least_cost(&words, feature.threads()) else {
                failures += 1;
                row.push("failed".to_owned());
                continue;
            };
            let lead = match feature.peer {
                Some((peer, _)) if peer == *way => format!(" ({}×)", rounded(seconds / fastest)),
                _ => String::new(),
            };
            fastest = fastest.min(seconds);
            row.push(format!("{} s{lead}, {mebibytes:.0} MiB", rounded(seconds)));
        }
    }
    let [small, usual, large] = feature.sizes;
    let mut title = format!(
        "{}: {small}, {usual}, {large} {}",
        feature.name, feature.unit
    );
    for ((way, _), row) in ways.iter().zip(rows) {
        println!("| {} | {way} | {} |", title, row.join(" | "));
        title.clear();
    }
    failures
}

/// The name and the command line of each way to do it, in which `{}` is the size. The peer is last.
fn ways(number: usize, feature: &Feature, python: &str) -> Vec<(&'static str, Vec<String>)> {
    let line = |start: &[&str], rest: &str| {
        let start = start.iter().map(|&word| word.to_owned());
        start.chain(shlex::split(rest).unwrap()).collect()
    };
    let script = |call: &str| {
        let (file, rest) = call.split_once(' ').unwrap();
        let file = format!("{}/benches/{file}", env!("CARGO_MANIFEST_DIR"));
        line(&[python, &file], rest)
    };
    let own = env::current_exe().unwrap().display().to_string();
    let seta = [env!("CARGO_BIN_EXE_seta"), "--threads", feature.threads()];
    let ways = [
        feature.command.map(|rest| ("Command", line(&seta, rest))),
        feature
            .library
            .map(|_| ("Rust", line(&[&own], &format!("--call {number} {{}}")))),
        feature
            .python
            .map(|job| ("Python", script(&format!("table/jobs.py {job} {{}}")))),
        feature.peer.map(|(name, call)| (name, script(call))),
    ];
    ways.into_iter().flatten().collect()
}

fn least_cost(words: &[String], threads: &str) -> Option<Cost> {
    let mut least = cost(words, threads)?;
    for _ in 0..2 * usize::from(least.seconds < QUICK) {
        least.seconds = least.seconds.min(cost(words, threads)?.seconds);
    }
    Some(least)
}

/// A process that prints its own `seconds` has left its start out of them.
fn cost(words: &[String], threads: &str) -> Option<Cost> {
    if Path::new("results").exists() {
        fs::remove_dir_all("results").unwrap();
    }
    let pools = ["RAYON", "OMP", "OPENBLAS", "MKL", "NUMBA"];
    // GNU time is small, and a process's peak counts from the size of its parent.
    let mut command = Command::new("time");
    command.args(["--quiet", "--format=%M", "--output=peak"]);
    command.args(words).stdin(Stdio::null());
    command.envs(pools.map(|pool| (format!("{pool}_NUM_THREADS"), threads)));
    let started = Instant::now();
    let output = command.output().expect("GNU time is needed");
    let whole = started.elapsed().as_secs_f64();
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        eprintln!("{} failed: {said}", words.join(" "));
        return None;
    }
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let kibibytes: f64 = fs::read_to_string("peak").unwrap().trim().parse().unwrap();
    Some(Cost {
        seconds: printed["seconds"].as_f64().unwrap_or(whole),
        mebibytes: kibibytes / 1024.0,
    })
}

/// To two figures, or to a whole number.
fn rounded(number: f64) -> String {
    let decimals = (1.0 - number.log10().floor()).max(0.0) as usize;
    format!("{number:.decimals$}")
}
