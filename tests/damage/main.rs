//! A damaged result or sweep is read or refused with a reason. `SETA_CASES` asks for a longer run.

#[allow(dead_code)]
#[path = "../cli/desk.rs"]
mod desk;
#[path = "../../envs/tests/fuzz/fuzzer/mutate.rs"]
mod mutate;
mod spoil;

use desk::{Desk, names_in};
use mutate::{Dice, mutate};
use seta_core::Stream;
use spoil::spoil;
use std::fs;

const SWEEP: &str = r#"name = "all"
details = true

[[study]]
settings = { scenario = "gap.txt", curves = "off", episodes = 32 }
grid.seed = { from = 1, to = 2 }
random = { samples = 2, errors.timing = { from = 10, to = 90, log = true } }

[[study]]
settings = { scenario = "site.toml", batches = 1 }
list = [{ site.patrol.guard.range = 2 }]

[[study]]
settings = { scenario = ["room.txt"], experience.plays = 2 }
grid.errors.noise = { from = 0, to = 0.1, count = 2 }

[slurm]
tasks = 2
options = ["--time=5"]
"#;

fn desk() -> Desk {
    let site = "size = [20, 12]\nentries = [[1, 6]]\ntarget = [18, 6]\n\
        [[patrol]]\nname = 'sentry'\n[[patrol.guard]]\nroute = [[10, 6], [10, 8]]\nfov = 360\n";
    Desk::with(&[
        ("gap.txt", "-\n-\n-\n-M\nXXXXXXXX---XXXXX\n"),
        (
            "room.txt",
            include_str!("../../examples/dungeons/little-fire.txt"),
        ),
        ("site.toml", site),
        ("s.toml", SWEEP),
    ])
}

/// Runs the commands on many changed versions of a file. One that fails is kept.
fn try_cases(desk: &Desk, file: &str, change: fn(&[u8], &mut Dice) -> Vec<u8>, commands: &[&str]) {
    let cases = std::env::var("SETA_CASES").map_or(16, |cases| cases.parse().unwrap());
    let (original, mut refused) = (fs::read(desk.path(file)).unwrap(), 0);
    for case in 0..cases {
        let changed = change(&original, &mut Dice::new(Stream::new(case)));
        for command in commands {
            fs::write(desk.path(file), &changed).unwrap();
            let run = desk.command(command).output().unwrap();
            let (code, told) = (run.status.code(), String::from_utf8_lossy(&run.stderr));
            if !(code == Some(0) || (code == Some(2) && !told.is_empty())) {
                let kept = format!("{}/damage-{case}", env!("CARGO_TARGET_TMPDIR"));
                fs::write(&kept, changed).unwrap();
                panic!("`{command}` with {kept} as {file}: {}\n{told}", run.status);
            }
            refused += u64::from(code == Some(2));
            fs::remove_dir_all(desk.path("out")).ok();
        }
    }
    fs::write(desk.path(file), original).unwrap();
    // Else the cases would try only the checksums, or nothing at all.
    assert!(
        (1..cases * commands.len() as u64).contains(&refused),
        "{file}: {refused}"
    );
}

#[test]
fn a_ranking_of_format_1() {
    let desk = Desk::with(&[]);
    for name in ["a.h5", "b.h5"] {
        fs::write(
            desk.path(name),
            include_bytes!("../fixtures/format-1/results.h5"),
        )
        .unwrap();
    }
    let commands = [
        "report a.h5 --out out",
        "diff a.h5 b.h5 --out out",
        "diff b.h5 a.h5 --out out",
    ];
    try_cases(&desk, "a.h5", spoil, &commands);
}

#[test]
fn each_stored_file_of_a_sweep() {
    let desk = desk();
    desk.json("sweep s.toml --out s", 0);
    for folder in [
        "s",
        "s/studies/patrol",
        &format!("s/studies/{}", names_in(&desk.path("s/studies"))[0]),
    ] {
        try_cases(
            &desk,
            &format!("{folder}/results.h5"),
            spoil,
            &[&format!("report {folder} --out out")],
        );
    }
    let cells = format!("s/cells/{}", names_in(&desk.path("s/cells"))[0]);
    try_cases(&desk, &cells, spoil, &["sweep s.toml --out s --merge"]);
}

#[test]
fn the_file_of_a_sweep() {
    let change = |text: &[u8], dice: &mut Dice| mutate(text, text, dice);
    try_cases(&desk(), "s.toml", change, &["sweep s.toml --dry-run"]);
}
