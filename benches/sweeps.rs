//! The figures of sweeps in `docs/performance.md`:
//! `cargo bench --bench sweeps -- [scale] [cores] [gpu]`

#[path = "common/cells.rs"]
mod cells;
#[path = "common/run.rs"]
#[expect(dead_code, reason = "a sweep names its own folder")]
mod run;

use rayon::prelude::*;
use run::{Run, timed};
use seta_agents::Device;
use seta_agents::platformer::{Player, Solved, Verdict, solve};
use seta_core::{Behaviour, Skill, Stream, Trial};
use seta_envs::platformer::{Stage, generate_text};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

fn main() {
    let named: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    let sections = [("scale", scale as fn()), ("cores", cores), ("gpu", gpu)];
    for (name, section) in sections {
        if named.is_empty() || named.iter().any(|word| word == name) {
            section();
        }
    }
}

fn sweep(file: &Path, out: &Path, options: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_seta"));
    command.arg("sweep").arg(file).arg("--out").arg(out);
    timed(command.args(options.split_whitespace()))
}

/// Cells that take next to no play, so that their whole time bounds the overhead.
fn scale() {
    for cells in [10_000, 100_000] {
        let folder = tempfile::tempdir().unwrap();
        let (file, out) = (folder.path().join("sweep.toml"), folder.path().join("out"));
        cells::write_sweep(folder.path(), cells as usize);
        for (stage, options) in [
            ("plan", "--status"),
            ("run", "--no-merge"),
            ("resume", "--no-merge"),
            ("merge", "--merge"),
        ] {
            let Run {
                seconds,
                mebibytes,
                document,
            } = sweep(&file, &out, &format!("--threads 2 {options}"));
            assert_eq!(document["done"], if stage == "plan" { 0 } else { cells });
            let each = 1e3 * seconds / f64::from(cells);
            println!(
                "{cells} cells, {stage}: {seconds:.2} s, {each:.3} ms a cell, {mebibytes:.0} MiB"
            );
        }
        let sizes = fs::read_dir(out.join("cells"))
            .unwrap()
            .map(|file| file.unwrap().metadata().unwrap().len());
        let sizes: Vec<_> = sizes.collect();
        println!(
            "  in {} files of {} MiB in all",
            sizes.len(),
            sizes.iter().sum::<u64>() >> 20
        );
    }
}

/// The least of three runs each, taken in turns.
fn cores() {
    let file = Path::new("examples/sweeps/small.toml");
    let mut least = [f64::INFINITY; 2];
    for round in 0..6 {
        let (out, threads) = (tempfile::tempdir().unwrap(), round % 2 + 1);
        let seconds = sweep(file, out.path(), &format!("--threads {threads}")).seconds;
        least[threads - 1] = least[threads - 1].min(seconds);
    }
    let [one, two] = least;
    println!(
        "small.toml: {one:.1} s on one thread, {two:.1} s on two: {:.2} times",
        one / two
    );
}

/// 1,000 generated levels with five seeds, against the same levels' blocks in one call of the device.
fn gpu() {
    let Ok(device) = Device::gpu() else {
        return println!("gpu: none");
    };
    let folder = tempfile::tempdir().unwrap();
    let texts: Vec<_> = (0..1000)
        .map(|number| generate_text(Stream::new(number)))
        .collect();
    fs::create_dir(folder.path().join("levels")).unwrap();
    for (number, text) in texts.iter().enumerate() {
        fs::write(folder.path().join(format!("levels/{number}.txt")), text).unwrap();
    }

    let ready = |text: &String| {
        let stage: Stage = text.parse().unwrap();
        let search = Some(solve(&stage)).filter(|search| search.verdict == Verdict::Solved)?;
        Player::Planner
            .populate(&Solved {
                stage,
                solution: search.inputs,
            })
            .ok()
    };
    let crews: Vec<_> = texts[..256].par_iter().filter_map(ready).collect();
    let trials = (0..128).map(|number| Trial::new(Skill::Regular.errors(), Stream::new(number)));
    let jobs: Vec<_> = crews
        .iter()
        .flat_map(|crew| trials.clone().map(move |trial| (crew, trial)))
        .collect();
    device.play(&jobs[..1]).unwrap();
    let started = Instant::now();
    let steps: u64 = device
        .play(&jobs)
        .unwrap()
        .iter()
        .flatten()
        .map(|tally| tally.steps)
        .sum();
    let bare = steps as f64 / 1e6 / started.elapsed().as_secs_f64();
    println!(
        "{}, the kernel alone: {bare:.0} million steps a second",
        device.name()
    );

    let file = folder.path().join("levels.toml");
    fs::write(
        &file,
        "grid = { scenario = 'levels', seed = { from = 1, to = 5 } }",
    )
    .unwrap();
    let swept = sweep(&file, &folder.path().join("out"), "--device gpu");
    let rate = swept.document["steps"].as_f64().unwrap() / 1e6 / swept.seconds;
    println!(
        "the sweep: {swept}; {:.0}% of the kernel's rate",
        100.0 * rate / bare
    );
}
