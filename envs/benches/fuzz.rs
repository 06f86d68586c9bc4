//! Fuzzes each parser for so many seconds of CPU time, and saves the files of each finding.
//!
//! ```sh
//! (ulimit -v 4000000; cargo bench --bench fuzz -- SECONDS [FILTER [SEED]])
//! ```
//!
//! A filter picks the targets whose names contain it. A finding is a panic, an abort, or a case
//! that takes over five seconds or a gigabyte. Each ends a process of its own, and another goes on
//! from the next case.

#[path = "../tests/fuzz/fuzzer/mod.rs"]
mod fuzzer;

use fuzzer::{TARGETS, Target, lay_out};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitCode};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const MOST_SECONDS: f64 = 5.0;
const MOST_KIB: u64 = 1 << 20;
/// Of those that end in the same words, which slow cases all do.
const MOST_ALIKE: usize = 3;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).filter(|own| own != "--bench").collect();
    let argument = |at: usize, usual| arguments.get(at).map_or(usual, String::as_str);
    let seconds = argument(0, "10").parse().expect("a number of seconds");
    let (filter, seed) = (argument(1, ""), argument(2, "1").parse().expect("a seed"));
    if let Ok(first) = argument(3, "").parse() {
        let target = TARGETS.iter().find(|target| target.name == filter);
        work(target.expect("a target"), seconds, seed, first);
        return ExitCode::SUCCESS;
    }
    let chosen = TARGETS.iter().filter(|target| target.name.contains(filter));
    match chosen.map(|target| fuzz(target, seconds, seed)).sum() {
        0_usize => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

/// Gives the number of findings.
fn fuzz(target: &Target, seconds: f64, seed: u64) -> usize {
    let (name, start) = (target.name, cpu_seconds());
    let (mut cases, mut accepted, mut findings) = (0, 0, 0);
    let mut saved = HashSet::new();
    while cpu_seconds() - start < seconds {
        let left = seconds - (cpu_seconds() - start);
        let output = Command::new(env::current_exe().unwrap())
            .args([&left.to_string(), name])
            .args([seed.to_string(), cases.to_string()])
            .output()
            .unwrap();
        let outcomes = String::from_utf8_lossy(&output.stdout);
        cases += outcomes.lines().count();
        accepted += outcomes.matches("true").count();
        if output.status.success() {
            break;
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let said: Vec<_> = said.trim().lines().take(2).collect();
        // What comes before is the id of a thread.
        let cause = said.first().and_then(|line| line.rsplit(") ").next());
        let cause = cause.unwrap_or("killed").to_owned();
        if (0..MOST_ALIKE).any(|copy| saved.insert((cause.clone(), copy))) {
            let kept = folder(name).with_file_name(format!("{name}-{seed}-{cases}"));
            fs::remove_dir_all(&kept).ok();
            fs::rename(folder(name), &kept).unwrap();
            println!("{}: {:.300}", kept.display(), said.join(" "));
        }
        (cases, findings) = (cases + 1, findings + 1);
    }
    let spent = cpu_seconds() - start;
    println!("{name}: {spent:.0} s, {cases} cases, {accepted} accepted, {findings} findings");
    findings
}

/// Prints for each case whether it was accepted.
fn work(target: &Target, seconds: f64, seed: u64, first: u64) {
    static CASE: AtomicU64 = AtomicU64::new(0);
    thread::spawn(|| watch(&CASE));
    let folder = folder(target.name);
    lay_out(&folder);
    for case in (first..).take_while(|_| cpu_seconds() < seconds) {
        CASE.store(case, Relaxed);
        println!("{}", target.try_case(&folder, seed, case).is_ok());
    }
}

/// Ends the process when a case takes too much.
fn watch(case: &AtomicU64) {
    let (mut latest, mut since) = (case.load(Relaxed), cpu_seconds());
    loop {
        thread::sleep(Duration::from_millis(20));
        if case.load(Relaxed) != latest {
            (latest, since) = (case.load(Relaxed), cpu_seconds());
        }
        if cpu_seconds() - since > MOST_SECONDS {
            eprintln!("it takes over {MOST_SECONDS} s");
            process::exit(1);
        }
        if resident_kib().is_some_and(|size| size > MOST_KIB) {
            eprintln!("it takes over {} MiB", MOST_KIB >> 10);
            process::exit(1);
        }
    }
}

fn folder(target: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("fuzz")
        .join(target)
}

/// Of this process and its ended children. Off Linux it is the time on the clock.
fn cpu_seconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let Ok(stat) = fs::read_to_string("/proc/self/stat") else {
        return START.elapsed().as_secs_f64();
    };
    let hundredths = stat.split(' ').skip(13).take(4).flat_map(str::parse::<f64>);
    hundredths.sum::<f64>() / 100.0
}

/// Only Linux tells.
fn resident_kib() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let (_, rest) = status.split_once("VmRSS:")?;
    rest.split_whitespace().next()?.parse().ok()
}
