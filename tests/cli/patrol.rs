//! `seta patrol`

use crate::desk::{Desk, names_in};
use serde_json::Value;
use std::fs;

const HEAD: &str = r#"
map = "yard.map"
metres_per_cell = 1.0
resolution = 0.5
entries = [[1.5, 1.5]]
target = [30.5, 10.5]

[intruder]
speed = 1.0
"#;

const LOOP: &str = r#"
[[patrol]]
name = "one loop"

[[patrol.guard]]
route = [[5.5, 5.5], [25.5, 5.5]]
speed = 1.5
range = 6.0
fov = 220
"#;

const SENTRY: &str = r#"
[[patrol]]
name = "sentry"
guard = [{ route = [[28.5, 10.5]], range = 5, fov = 360 }]
"#;

/// Something of everything that the step function knows.
const BUSY: &str = r#"
size = [40, 24]
resolution = 0.5
entries = [[1, 1], [1, 22]]
target = { at = [34, 12], task = 4, escape = true }
wall = [{ line = [[28, 4], [38, 4], [38, 20], [28, 20], [28, 4]] }, { line = [[16, 8], [22, 14]] }]
door = [{ line = [[28, 10], [28, 13]], delay = 3 }]
fence = [{ line = [[8, 0], [10, 24]], delay = 6 }]
camera = [{ at = [20, 2], range = 8, fov = 50, facing = 180, sweep = 120, period = 17 }]
sensor = [{ line = [[25, 0], [25, 24]], detection = 0.3 }]
response = { time = 20 }

[[patrol]]
name = "steady"
guard = [{ route = [[13, 3], [26, 6], [26, 20], [13, 20]], range = 6, pause = 2 }]

[[patrol]]
name = "random"

[[patrol.guard]]
route = [[13, 3], [26, 6], [26, 20], [13, 20]]
range = 6
random_start = true
random_pause = 5
random_reverse = 0.3
"#;

/// One who follows the guard out has time for the task.
const CORRIDOR: &str = "
size = [70, 1]
resolution = 0.5
entries = [[0.5, 0.5]]
target = { at = [20, 0.5], task = 40 }
intruder = { speed = 1, delay = 1 }
[[patrol]]
[[patrol.guard]]
route = [[9, 0.5], [59, 0.5]]
speed = 1
range = 5
fov = 360
";

fn yard(patrols: &str) -> Desk {
    let rows = format!("{}\n", ".".repeat(32)).repeat(14);
    let map = format!("type octile\nheight 14\nwidth 32\nmap\n{rows}");
    Desk::with(&[
        ("yard.map", &map),
        ("site.toml", &format!("{HEAD}{patrols}")),
    ])
}

impl Desk {
    pub fn patrols(&self, arguments: &str) -> Vec<Value> {
        let document = self.document(arguments);
        document["patrols"].as_array().unwrap().clone()
    }

    fn document(&self, arguments: &str) -> Value {
        let run = self.seta(&format!("patrol --json {arguments}"));
        assert_eq!(run.code, 0, "{}", run.err);
        serde_json::from_str(&run.out).unwrap()
    }
}

fn number(patrol: &Value, key: &str) -> f64 {
    patrol[key].as_f64().unwrap()
}

#[test]
fn patrols_are_ranked_as_the_contract_says() {
    let desk = yard(&format!("{LOOP}[[patrol]]\nname = 'nobody'\n{SENTRY}"));
    let document = desk.document("site.toml --batches 24");
    assert!(document["steps"].as_u64().unwrap() > 0);
    let [sentry, one_loop, nobody] = &document["patrols"].as_array().unwrap()[..] else {
        panic!("{document}");
    };
    for (patrol, name, rank, verdict) in [
        (sentry, "sentry", 1, "closed"),
        (one_loop, "one loop", 2, "open"),
        (nobody, "nobody", 3, "open"),
    ] {
        assert_eq!([&patrol["name"], &patrol["verdict"]], [name, verdict]);
        assert_eq!(patrol["rank"], rank);
    }
    assert_eq!(
        ["vulnerability", "openness", "intruders"].map(|key| number(sentry, key)),
        [0.0; 3]
    );
    assert!(sentry["stress"].is_null() && nobody["stress"].is_null());
    assert!(
        sentry["notes"][0]
            .as_str()
            .unwrap()
            .contains("cells of 0.5 m")
    );
    assert!((6.0..20.0).contains(&number(one_loop, "stress")));

    // No error makes an intruder fail where nobody watches.
    assert_eq!(
        ["vulnerability", "openness"].map(|key| number(nobody, key)),
        [1.0; 2]
    );
    for curve in ["delay", "noise"] {
        let shares = |patrol: &Value| -> Vec<f64> {
            patrol[curve]
                .as_array()
                .unwrap()
                .iter()
                .map(|point| number(point, "success"))
                .collect()
        };
        assert!(shares(nobody).iter().all(|&share| share == 1.0));
        let guarded = shares(one_loop);
        assert!(
            guarded[0] == 1.0 && guarded[guarded.len() - 1] < 0.8,
            "{guarded:?}"
        );
    }

    // All but the store can be drawn again from it.
    assert_eq!(desk.seta("report results/patrol-001/results.h5").code, 0);
    for name in names_in(&desk.path("results/report-001")) {
        let read = |folder| fs::read(desk.path(&format!("results/{folder}/{name}"))).unwrap();
        assert!(read("patrol-001") == read("report-001"), "{name}");
    }
}

#[test]
fn finding_nobody_is_not_shown_as_safety() {
    // Nobody gets past this guard, but its round is left to chance, so nothing is proved.
    let pacing = SENTRY.replace("]], range", "], [29.5, 10.5]], random_pause = 3, range");
    let desk = yard(&pacing);
    let patrol = &desk.patrols("site.toml --batches 8")[0];
    assert_eq!(patrol["verdict"], "unknown");
    assert_eq!(
        patrol["intervals"]["vulnerability"],
        serde_json::json!([0.0, 1.0])
    );
    let run = desk.seta("patrol site.toml --batches 8");
    assert!(
        !run.out.contains("0%") && run.err.contains("no evidence"),
        "{}{}",
        run.out,
        run.err
    );
}

#[test]
fn a_short_search_gives_only_lower_bounds() {
    let desk = Desk::with(&[("site.toml", HALL)]);
    let patrol = &desk.patrols("site.toml --batches 2")[0];
    assert!(
        patrol["intervals"]["vulnerability"][1].is_null(),
        "{patrol}"
    );
    let suite = "[[test]]\nscenarios = ['site.toml']\nbatches = 2\ngoals = ['openness <= 100%']";
    fs::write(desk.path("suite.toml"), suite).unwrap();
    desk.json("test suite.toml", 1);
}

/// A wall across a hall, with a gap at each end. The entry and the target are near the upper one.
const HALL: &str = "size = [48, 24]\nresolution = 0.5\nentries = [[1, 3]]\ntarget = [47, 3]\n\
    wall = [{ line = [[32, 0], [32, 2]] }, { line = [[32, 4], [32, 21]] }]";

#[test]
fn the_place_to_watch_is_one_that_is_hard_to_go_round() {
    let desk = Desk::with(&[("site.toml", HALL)]);
    let notes = desk.patrols("site.toml --batches 2")[0]["notes"].to_string();
    let (_, place) = notes.split_once("intrusions pass [").unwrap();
    let x: f64 = place.split(',').next().unwrap().parse().unwrap();
    assert!((x - 32.0).abs() < 3.0, "{notes}");
}

#[test]
fn threads_and_the_order_of_patrols_change_nothing() {
    let (head, patrols) = BUSY.split_once("[[patrol]]").unwrap();
    let (first, second) = patrols.split_once("[[patrol]]").unwrap();
    let swapped = format!("{head}[[patrol]]{second}[[patrol]]{first}");
    let desk = Desk::with(&[("a.toml", BUSY), ("b.toml", &swapped)]);
    let results = |arguments: &str| {
        let mut patrols = desk.patrols(&format!("{arguments} --batches 12"));
        for patrol in &mut patrols {
            (patrol["path"], patrol["sha256"]) = (Value::Null, Value::Null);
        }
        patrols
    };
    let patrols = results("a.toml --threads 1");
    assert_eq!(patrols, results("b.toml --threads 3"));
    assert_ne!(patrols, results("a.toml --seed 1"));

    // The sensor is crossed twice, so no intruder does better than 0.7 × 0.7.
    let [random, steady] = [0, 1].map(|rank| number(&patrols[rank], "vulnerability"));
    assert_eq!(patrols[0]["name"], "random");
    assert!(
        random < steady && (steady - 0.49).abs() < 0.03,
        "{random} {steady}"
    );
    assert!(reacting(&patrols[0]) > 0);
}

fn reacting(patrol: &Value) -> usize {
    let population = patrol["population"].as_array().unwrap().iter();
    population.filter(|one| one["reacts"] == 1.0).count()
}

#[test]
fn intruders_react_to_a_randomised_patrol_unless_told_not_to() {
    let desk = Desk::with(&[
        ("random.toml", &format!("{CORRIDOR}random_start = true")),
        ("regular.toml", CORRIDOR),
    ]);
    let [auto, fixed, regular, told] = [
        "random.toml",
        "random.toml --intruders fixed",
        "regular.toml",
        "regular.toml --intruders reacting",
    ]
    .map(|arguments| desk.patrols(&format!("{arguments} --batches 48")).remove(0));
    for key in ["vulnerability", "openness"] {
        assert_eq!(auto["fixed"][key], fixed[key]);
        assert_eq!(told["fixed"][key], regular[key]);
        assert!(number(&auto, key) > number(&fixed, key) + 0.1, "{auto}");
    }
    assert!(auto["best"]["reacts"] == 1.0 && auto["weak"][0]["reacts"] == 1.0);
    let says = |words: &Value, part| words.as_str().unwrap().contains(part);
    assert!(says(&auto["notes"][1], "Fixed routes alone reach"));
    assert!(says(&auto["weak"][0]["words"], "It reacts to the guards"));
    for plain in [fixed, regular] {
        assert!(plain["fixed"].is_null() && plain["best"]["reacts"] == 0.0);
        assert_eq!(reacting(&plain), 0);
    }
}

#[test]
fn an_improved_patrol_is_written_as_a_site_that_gives_the_same_result() {
    for (flag, folder) in [("--improve", "a"), ("--improve=camera", "b/c")] {
        let desk = yard(LOOP);
        let patrols = desk.patrols(&format!("site.toml {flag} --batches 16 --out {folder}"));
        assert_eq!(patrols[0]["name"], "one loop, improved");
        let [after, before] = [0, 1].map(|rank| number(&patrols[rank], "vulnerability"));
        assert!(after < before - 0.1, "{flag}: {before} to {after}");
        assert!(
            patrols[0]["notes"][1]
                .as_str()
                .unwrap()
                .starts_with("Changed from one loop: ")
        );

        let again = desk.patrols(&format!("{folder}/patrol-001/improved.toml --batches 16"));
        for key in ["name", "verdict", "vulnerability", "openness"] {
            assert_eq!(again[0][key], patrols[0][key]);
        }
    }
    let desk = yard(SENTRY);
    assert!(
        desk.seta("patrol site.toml --improve")
            .err
            .contains("closed already")
    );
    assert!(!desk.path("results/patrol-001/improved.toml").exists());
}

#[test]
fn a_preview_draws_the_site_and_plays_nothing() {
    let desk = yard(LOOP);
    assert_eq!(desk.document("site.toml --preview")["steps"], 0);
    assert_eq!(
        names_in(&desk.path("results/preview-001")),
        [
            "readings.csv",
            "report.html",
            "results.json",
            "routes.geojson"
        ]
    );
}

#[test]
fn bad_input_names_its_place_and_leaves_nothing() {
    for (patrols, flags, words) in [
        (LOOP.replace("range", "rnage"), "", "site.toml:17:1:"),
        (LOOP.replace("1.5", "-1.5"), "", "site.toml:16:9:"),
        (
            LOOP.to_owned(),
            " --improve --from two",
            "the site has [\"one loop\"]",
        ),
        (
            LOOP.to_owned(),
            " --intruders clever",
            "auto, fixed, reacting",
        ),
        (
            "[[patrol]]".to_owned(),
            " --improve --batches 1",
            "--improve=camera",
        ),
    ] {
        let desk = yard(&patrols);
        let run = desk.seta(&format!("patrol site.toml{flags}"));
        assert!(
            run.code == 2 && run.out.is_empty() && run.err.contains(words),
            "{}",
            run.err
        );
        assert!(!desk.path("results/patrol-001").exists());
    }
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_gives_the_patrols_of_the_cpu() {
    let desk = Desk::with(&[("site.toml", BUSY)]);
    let [gpu, cpu] = ["gpu", "cpu"]
        .map(|device| desk.document(&format!("site.toml --batches 12 --device {device}")));
    assert!(reacting(&cpu["patrols"][0]) > 0);
    assert!(gpu["device"].as_str().unwrap().starts_with("gpu"));
    assert_eq!(
        [&gpu["patrols"], &gpu["steps"]],
        [&cpu["patrols"], &cpu["steps"]]
    );
}
