//! What `seta sweep` makes of a file.

use crate::desk::{Desk, names_in};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;

pub const QUICK: &str = "[settings]\nscenario = 'levels'\ncurves = 'off'\nepisodes = 64\n";
const SITE: &str = "size = [30, 12]\nentries = [[1, 6]]\ntarget = [28, 6]\n\
    [[patrol]]\nname = 'sentry'\n[[patrol.guard]]\nroute = [[15, 6]]\nrange = 2\nfov = 360\n\
    [[patrol]]\nname = 'nobody'\n";

fn gap(width: usize) -> String {
    format!(
        "{}-M\nXXXXXXXX{}XXXXX\n",
        "-\n".repeat(6),
        "-".repeat(width)
    )
}

/// Three levels, and the sweep `s.toml`.
pub fn desk(sweep: &str) -> Desk {
    let [a, b, c] = [3, 5, 7].map(gap);
    Desk::with(&[
        ("levels/a.txt", &a),
        ("levels/b.txt", &b),
        ("levels/c.txt", &c),
        ("site.toml", SITE),
        ("s.toml", sweep),
    ])
}

fn sheet(desk: &Desk, path: &str) -> Vec<BTreeMap<String, String>> {
    let rows = csv::Reader::from_path(desk.path(path))
        .unwrap()
        .into_deserialize();
    rows.map(Result::unwrap).collect()
}

fn counts(document: &Value) -> [u64; 4] {
    ["cells", "ran", "reused", "failed"].map(|key| document[key].as_u64().unwrap())
}

#[test]
fn a_cell_has_the_numbers_of_seta_rank() {
    let desk = desk(&format!(
        "{QUICK}[grid]\nseed = [4, 5]\nphysics.jump.coyote_time = [0.1]\nplayer = ['planner', 'replay']"
    ));
    fs::write(desk.path("p.toml"), "jump.coyote_time = 0.1").unwrap();
    assert_eq!(counts(&desk.json("sweep s.toml", 0)), [12, 12, 0, 0]);
    for row in sheet(&desk, "results/s/cells.csv") {
        let [level, player, seed] = ["scenario", "player", "seed"].map(|key| &row[key]);
        let alone = format!(
            "rank {level} --player {player} --seed {seed} --physics p.toml --curves off --episodes 64"
        );
        let expected = desk.json(&alone, 0)["levels"][0]["difficulty"].as_f64();
        assert_eq!(row["difficulty"].parse().ok(), expected);
    }
    let files = ".seta-sweep cells cells.csv curves.csv effects.csv plots report.html results.h5 results.json summary.csv";
    assert_eq!(names_in(&desk.path("results/s")).join(" "), files);
    assert_eq!(names_in(&desk.path("results/s/cells")).len(), 1);
    assert!(
        desk.path("results/s/plots/rank--difficulty--player.svg")
            .exists()
    );

    desk.json("report results/s/results.h5", 0);
    for name in ["summary.csv", "effects.csv", "cells.csv", "report.html"] {
        let [first, again] = ["s", "report-001"]
            .map(|folder| fs::read(desk.path(&format!("results/{folder}/{name}"))).unwrap());
        assert!(first == again, "{name}");
    }
}

#[test]
fn running_again_does_only_what_is_missing_or_changed() {
    let sweep = |seeds: &str| format!("{QUICK}[grid]\nseed = {seeds}\n");
    let desk = desk(&sweep("[1, 2]"));
    let run = |file: &str| counts(&desk.json(&format!("sweep {file} --out out"), 0));
    assert_eq!(run("s.toml"), [6, 6, 0, 0]);
    assert_eq!(run("s.toml"), [6, 0, 6, 0]);
    fs::write(
        desk.path("s.toml"),
        sweep("{ from = 1, to = 3 } # one more"),
    )
    .unwrap();
    assert_eq!(run("s.toml"), [9, 3, 6, 0]);
    fs::write(desk.path("levels/b.txt"), gap(6)).unwrap();
    assert_eq!(run("s.toml"), [9, 3, 6, 0]);

    // Neither a level's name nor its line ends are content, but its project's physics is.
    let summary = fs::read(desk.path("out/summary.csv")).unwrap();
    fs::write(desk.path("levels/b.txt"), gap(6).replace('\n', "\r\n")).unwrap();
    fs::create_dir(desk.path("moved")).unwrap();
    for name in ["levels", "s.toml"] {
        fs::rename(desk.path(name), desk.path(&format!("moved/{name}"))).unwrap();
    }
    assert_eq!(run("moved/s.toml"), [9, 0, 9, 0]);
    assert!(fs::read(desk.path("out/summary.csv")).unwrap() == summary);
    fs::write(
        desk.path("moved/seta.toml"),
        "physics.jump.coyote_time = 0.1",
    )
    .unwrap();
    assert_eq!(run("moved/s.toml"), [9, 9, 0, 0]);
}

#[test]
fn more_error_and_wider_gaps_are_harder() {
    let desk = desk(&format!(
        "{QUICK}[grid]\nerrors.timing = [10, 90]\nseed = {{ from = 1, to = 5 }}"
    ));
    desk.json("sweep s.toml", 0);
    let effects = sheet(&desk, "results/s/effects.csv");
    let of = |setting: &str| -> Vec<[f64; 3]> {
        let own = effects
            .iter()
            .filter(|row| row["reading"] == "difficulty" && !row[setting].is_empty());
        own.map(|row| ["low", "iqm", "high"].map(|key| row[key].parse().unwrap()))
            .collect()
    };
    let (timing, levels) = (of("errors.timing"), of("scenario"));
    assert!(
        timing[0][2] < timing[1][0] && levels[0][2] < levels[2][0],
        "{timing:?} {levels:?}"
    );
    assert!(timing.iter().all(|figures| figures.is_sorted()));
}

#[test]
fn a_dry_run_lists_grids_lists_and_samples() {
    let sweep = |samples: usize| {
        format!(
            "[settings]\nscenario = 'levels/[ab]*.txt'\n[grid]\nseeds = [1, 2, 2]\n\
             [[list]]\nplayer = 'replay'\n[[list]]\nphysics = 'plain'\nerrors = {{ delay = 100 }}\n\
             [random]\nsamples = {samples}\nerrors.noise = {{ from = 0, to = 1 }}\nepisodes = {{ from = 32, to = 3200, log = true }}"
        )
    };
    let desk = desk(&sweep(3));
    let few = desk.json("sweep s.toml --dry-run", 0);
    assert!(few["cells"] == 24 && few["to_run"] == 24 && few["core_seconds"].as_f64() > Some(0.0));
    assert!(!desk.path("results").exists());
    fs::write(desk.path("s.toml"), sweep(200)).unwrap();
    let many = desk.json("sweep s.toml --dry-run", 0);
    let cells = |document: &Value| document["list"].as_array().unwrap().clone();
    assert!(cells(&few).iter().all(|cell| cells(&many).contains(cell)));
    let share_under = |key: &str, limit: f64| {
        let under = cells(&many)
            .into_iter()
            .filter(|cell| cell["settings"][key].as_f64().unwrap() < limit);
        under.count() as f64 / 1600.0
    };
    for share in [
        share_under("errors.noise", 0.5),
        share_under("episodes", 320.0),
    ] {
        assert!((0.4..0.6).contains(&share), "{share}");
    }
}

#[test]
fn bad_files_are_refused_before_anything_runs() {
    for (text, expected) in [
        ("[gird]", "s.toml:5:2: unknown field `gird`"),
        ("[gird]", "did you mean `grid`?"),
        (
            "[grid]\nplayr = ['replay']",
            "s.toml:6:1: this `rank` study has no setting `playr`; did you mean `player`?",
        ),
        (
            "[grid]\nphysics.jump.coyote = [0]",
            "did you mean `physics.jump.coyote_time`?",
        ),
        ("[grid]\ntiming = [0]", "did you mean `errors.timing`?"),
        (
            "[grid]\nphysics = [{ jmup.height = 3 }]",
            "did you mean `physics.jump.height`?",
        ),
        ("[grid]\nseed = []", "s.toml:6:1: `seed`: it has no value"),
        ("[grid]\nseed = { from = 3, to = 1 }", "the range is empty"),
        (
            "[grid]\nseed = { from = 1, to = 3, setp = 1 }",
            "did you mean `step`?",
        ),
        (
            "[grid]\nerrors.noise = { from = 0, to = 1 }",
            "a `count` or",
        ),
        ("[grid]\nerrors.noise = [nan]", "finite"),
        (
            "[grid]\nerrors.noise = ['much']",
            "`errors.noise`: invalid type",
        ),
        ("[grid]\nscenario = 'none/*.txt'", "no file matches"),
        ("seed = [1, 2]", "put it under [grid]"),
        ("[grid]\nseed = [1]\n[[list]]\nseed = 2", "swept twice"),
        ("[random]\nseed = [1]", "needs `samples`"),
        (
            "[grid]\nseed = { from = 0, to = 1e12 }",
            "over the limit of 1000000",
        ),
        (
            "[grid]\nseed = { from = 1, to = 2000 }\nerrors.timing = { from = 1, to = 2000, step = 1 }",
            "s.toml:6:1: `seed`: 12000000 cells are over the limit",
        ),
        ("[slurm]\noptions = ['--array=1-3']", "Seta sets"),
    ] {
        let desk = desk(&format!("{QUICK}{text}"));
        let run = desk.seta("sweep s.toml");
        assert!(
            run.code == 2 && run.err.contains(expected),
            "{text}: {}",
            run.err
        );
        assert!(!desk.path("results").exists());
    }
    assert!(
        desk("[grid]\nseed = [1]")
            .seta("sweep s.toml")
            .err
            .contains("needs a `scenario`")
    );
}

#[test]
fn a_failed_cell_has_its_reason_and_stops_no_other() {
    let desk = desk(&format!("{QUICK}[grid]\nerrors.delay = [100, 1e7]"));
    fs::write(desk.path("levels/b.txt"), "-M§\nXXX").unwrap();
    let first = desk.json("sweep s.toml", 2);
    assert_eq!(first["statuses"], json!({ "failed": 4, "solved": 2 }));
    let rows = sheet(&desk, "results/s/cells.csv");
    assert!(
        rows[1]["notes"].contains("delay is 10000000")
            && rows[2]["notes"].starts_with("levels/b.txt:1:3"),
        "{rows:?}"
    );
    let all = &sheet(&desk, "results/s/summary.csv")[0];
    assert_eq!(
        [&*all["scenario"], &all["cells"], &all["measured"]],
        ["", "3", "2"]
    );
    assert_eq!(desk.json("sweep s.toml --status", 0)["failed"], 4);
}

#[test]
fn a_cell_that_fails_twice_alike_waits_for_retry() {
    let desk = desk("kind = 'analyse'\nsettings.scenario = 'play.csv'");
    fs::write(desk.path("play.csv"), "time,x,y\nsoon,1,1\n").unwrap();
    let ran = ["", "", "", " --retry", ""]
        .map(|flag| counts(&desk.json(&format!("sweep s.toml{flag}"), 2))[1]);
    assert_eq!(ran, [1, 1, 0, 1, 0]);
    assert!(desk.seta("sweep s.toml --status").err.contains("--retry"));
}

#[test]
fn the_table_has_the_reading_that_ranks_and_one_that_the_settings_change() {
    for (by, expected) in [
        ("difficulty", "difficulty clear_rate.regular"),
        ("expert", "clear_rate.expert difficulty"),
    ] {
        let desk = desk(&format!(
            "{QUICK}by = '{by}'\n[grid]\nerrors.timing = [10, 90]"
        ));
        let table = desk.seta("sweep s.toml").out;
        let header: Vec<_> = table.split_whitespace().take(4).collect();
        assert_eq!(
            header.join(" "),
            format!("scenario errors.timing {expected}")
        );
    }
}

#[test]
fn patrols_are_swept_over_any_key_of_their_site() {
    let desk = desk(
        "details = true\n[settings]\nscenario = 'site.toml'\nbatches = 2\n[grid]\nsite.patrol.guard.range = [2, 14]",
    );
    assert_eq!(counts(&desk.json("sweep s.toml", 0)), [2, 2, 0, 0]);
    let rows = sheet(&desk, "results/s/cells.csv");
    let verdicts: Vec<_> = rows
        .iter()
        .map(|row| format!("{} {}", row["patrol"], row["status"]))
        .collect();
    assert_eq!(
        verdicts,
        ["nobody open", "sentry open", "nobody open", "sentry closed"]
    );
    let alone = desk.json("patrol site.toml --batches 2", 0);
    assert_eq!(
        rows[1]["openness"].parse().ok(),
        alone["patrols"][0]["openness"].as_f64()
    );
    assert!(
        desk.path("results/s/studies/patrol-1/stress-1-sentry.svg")
            .exists()
    );

    fs::write(desk.path("results/s/plots/mine.svg"), "").unwrap();
    fs::write(desk.path("s.toml"), "settings = { scenario = 'site.toml', patrol = 'sentry', batches = 2, site.camera.range = 3 }").unwrap();
    assert!(
        desk.seta("sweep s.toml")
            .err
            .contains("nothing that `site.camera.range` could change")
    );
    assert_eq!(names_in(&desk.path("results/s/plots")), ["mine.svg"]);
    assert!(names_in(&desk.path("results/s/studies")).is_empty());
}

#[test]
fn names_stay_text_and_other_files_stay_whole() {
    let name = "=cmd \"$(x)\", <b>.txt";
    let desk = desk(&format!(
        "[settings]\nscenario = ['{name}', 'levels/a.txt']\ncurves = 'off'\nepisodes = 32"
    ));
    fs::write(desk.path(name), gap(4)).unwrap();
    desk.json("sweep s.toml", 0);
    assert_eq!(
        sheet(&desk, "results/s/cells.csv")[0]["scenario"],
        format!("'{name}")
    );
    for file in ["report.html", "plots/rank--difficulty--scenario.svg"] {
        assert!(
            !fs::read_to_string(desk.path(&format!("results/s/{file}")))
                .unwrap()
                .contains("<b>.txt")
        );
    }
    fs::write(desk.path("summary.csv"), "mine").unwrap();
    assert!(
        desk.seta("sweep s.toml --out .")
            .err
            .contains("not a sweep's")
    );
    assert_eq!(
        fs::read_to_string(desk.path("summary.csv")).unwrap(),
        "mine"
    );
}

#[test]
fn without_a_gpu_nothing_falls_back() {
    let desk = desk(QUICK);
    let seta = |arguments: &str| {
        let mut command = desk.command(arguments);
        command
            .env_remove("VK_DRIVER_FILES")
            .env_remove("VK_ICD_FILENAMES");
        command
            .env("CUDA_VISIBLE_DEVICES", "")
            .env("SLURM_CPUS_PER_TASK", "3")
            .output()
            .unwrap()
    };
    let run = seta("sweep s.toml --device gpu");
    let told = String::from_utf8_lossy(&run.stderr);
    assert!(
        run.status.code() == Some(2) && told.contains("GPU") && !desk.path("results").exists(),
        "{told}"
    );
    let devices: Value = serde_json::from_slice(&seta("devices --json").stdout).unwrap();
    assert!(devices["cpu"]["threads"] == 3 && told.contains(devices["advice"].as_str().unwrap()));
}

#[test]
#[cfg(feature = "gpu")]
fn the_gpu_gives_the_summary_of_the_cpu() {
    let studies = "grid.seed = [1, 2]\n[[study]]\nsettings = { scenario = 'levels', episodes = 64 }\n\
                   [[study]]\nsettings = { scenario = 'site.toml', batches = 1 }";
    let desk = desk(studies);
    let [cpu, gpu] = ["cpu", "gpu"].map(|device| {
        let document = desk.json(&format!("sweep s.toml --device {device} --out {device}"), 0);
        assert!(document["devices"][0].as_str().unwrap().starts_with(device));
        ["summary", "cells", "curves"]
            .map(|name| fs::read_to_string(desk.path(&format!("{device}/{name}.csv"))).unwrap())
    });
    assert_eq!(cpu, gpu);
}
