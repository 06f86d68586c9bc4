//! A sweep that is killed, split, doubled or damaged ends as one that was left alone.
#![cfg(unix)]

use crate::desk::{Desk, names_in};
use crate::sweep::{QUICK, desk};
use seta_core::Stream;
use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

fn with_seeds(seeds: usize) -> Desk {
    desk(&format!(
        "{QUICK}[grid]\nerrors.timing = [20, 60]\nseed = {{ from = 1, to = {seeds} }}"
    ))
}

fn start(desk: &Desk, arguments: &str) -> Child {
    let mut command = desk.command(arguments);
    command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

/// It finishes the sweep in `out` first.
fn is_as_if_undisturbed(desk: &Desk, out: &str) {
    let [calm, own] = ["calm", out].map(|out| {
        desk.json(&format!("sweep s.toml --out {out}"), 0);
        ["summary", "effects", "cells"]
            .map(|name| fs::read(desk.path(&format!("{out}/{name}.csv"))).unwrap())
    });
    assert!(calm == own, "{out}");
}

#[test]
fn fifty_kills_lose_no_finished_cell() {
    let desk = with_seeds(120);
    let started = Instant::now();
    desk.json("sweep s.toml --out calm", 0);
    // So that kills meet planning, running and merging, however fast the machine is.
    let (span, mut done, mut gains) = (started.elapsed() / 10, 0, 0);
    for number in 0..50 {
        let mut child = start(&desk, "sweep s.toml --out out");
        sleep(span.mul_f64(Stream::new(number).share()));
        child.kill().and_then(|()| child.wait()).unwrap();
        let run = desk.seta("sweep s.toml --out out --status --json");
        let now = serde_json::from_str::<serde_json::Value>(&run.out).unwrap()["done"]
            .as_u64()
            .unwrap();
        assert!(
            now >= done && run.err.is_empty(),
            "{now} after {done}: {}",
            run.err
        );
        (done, gains) = (now, gains + usize::from(now > done));
    }
    assert!(gains > 1);
    is_as_if_undisturbed(&desk, "out");
}

#[test]
fn two_copies_at_once_do_the_work_once() {
    let desk = with_seeds(10);
    let copies = [(); 2].map(|()| start(&desk, "sweep s.toml --out out"));
    assert!(
        copies
            .into_iter()
            .all(|mut copy| copy.wait().unwrap().success())
    );
    assert_eq!(names_in(&desk.path("out/cells")).len(), 1);
    is_as_if_undisturbed(&desk, "out");

    // Shards take no lock, as on a file system without any.
    let copies = [(); 2].map(|()| start(&desk, "sweep s.toml --out loose --shard 1/1"));
    assert!(
        copies
            .into_iter()
            .all(|mut copy| copy.wait().unwrap().success())
    );
    is_as_if_undisturbed(&desk, "loose");
}

#[test]
fn shards_share_out_every_cell_once() {
    let desk = with_seeds(7);
    for (out, numbers) in [("from-0", [2, 0, 3, 1]), ("from-1", [1, 2, 3, 4])] {
        let shard = |number| {
            desk.json(
                &format!("sweep s.toml --out {out} --shard {number}/4 --threads 1"),
                0,
            )
        };
        let shards = numbers.map(shard);
        let ran = shards
            .each_ref()
            .map(|shard| shard["ran"].as_u64().unwrap());
        assert!(
            ran.iter().sum::<u64>() == 42 && ran.iter().all(|ran| (7..=14).contains(ran)),
            "{ran:?}"
        );
        assert_eq!(
            shards.map(|shard| shard["merged"] == true),
            [false, false, false, true]
        );
        is_as_if_undisturbed(&desk, out);
    }
    desk.json("sweep s.toml --out part --shard 1/2", 0);
    let part = desk.json("sweep s.toml --out part --merge", 2);
    assert!(part["missing"] == part["statuses"]["missing"] && part["missing"].as_u64() > Some(0));
}

#[test]
fn a_damaged_file_of_cells_is_run_again() {
    let desk = with_seeds(2);
    desk.json("sweep s.toml --out out", 0);
    let file = desk
        .path("out/cells")
        .join(&names_in(&desk.path("out/cells"))[0]);
    let bytes = fs::read(&file).unwrap();
    fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();
    let run = desk.seta("sweep s.toml --out out");
    assert!(
        run.code == 0 && run.err.contains("cannot be read"),
        "{}",
        run.err
    );
    is_as_if_undisturbed(&desk, "out");
}

#[test]
fn training_goes_on_from_its_checkpoint_after_sigterm() {
    let desk = desk(
        "kind = 'train'\nsettings = { scenario = 'levels/b.txt', training.steps = 150_000 }\ngrid.training.learning_rate = [3e-3]",
    );
    let mut child = start(&desk, "sweep s.toml --out out");
    let curve = || {
        let folder = fs::read_dir(desk.path("out/training"))
            .ok()?
            .next()?
            .ok()?
            .path();
        fs::read_to_string(folder.join("curve.csv"))
            .ok()
            .map(|text| (folder, text.lines().count()))
    };
    while curve().is_none_or(|(_, rows)| rows < 3) {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(5));
    }
    Command::new("kill")
        .arg(child.id().to_string())
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        desk.json("sweep s.toml --out out --status", 0)["missing"],
        1
    );

    // A run that began anew would write its first row again.
    let (folder, _) = curve().unwrap();
    let marked = fs::read_to_string(folder.join("curve.csv"))
        .unwrap()
        .replacen("steps", "STEPS", 1);
    fs::write(folder.join("curve.csv"), &marked).unwrap();
    is_as_if_undisturbed(&desk, "out");
    assert!(
        fs::read_to_string(folder.join("curve.csv"))
            .unwrap()
            .starts_with(&marked)
    );
}
