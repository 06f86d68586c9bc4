//! Stored results, and the files of a sweep.

use crate::desk::{Desk, names_in};
use crate::spoil::spoil;
use crate::{mangle, try_cases};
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
    try_cases(&desk(), "s.toml", mangle, &["sweep s.toml --dry-run"]);
}
