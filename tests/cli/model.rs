//! `seta model`, with no game.

use crate::desk::{Desk, shared};
use serde_json::{Value, json};
use std::fs;

/// A corridor with a door, a counter without end, and two parts that cannot be reached.
const HOUSE: &str = r#"
variables = { key = false, knocks = 0 }
state = { Hall = {}, Study = {}, Vault = { requirements = "R1" }, Attic = {} }
transition = [
  { name = "in", from = "Hall", to = "Study" },
  { name = "out", from = "Study", to = "Hall" },
  { name = "take", from = "Study", action = "key = true" },
  { name = "unlock", from = "Hall", to = "Vault", guard = "key" },
  { name = "down", from = "Attic", to = "Hall" },
  { name = "<b>never", from = "Hall", guard = "knocks < 0" },
]
"#;

fn counts(document: &Value) -> Value {
    json!(["edges", "covered", "steps"].map(|key| &document[key]))
}

#[test]
fn each_objective_gives_its_shortest_test() {
    let desk = Desk::with(&[("house.toml", HOUSE)]);
    let cases = [
        ("--generator tour", json!([["in", "take", "out", "unlock"]])),
        ("--reach Vault", json!([["in", "take", "out", "unlock"]])),
        ("--reach Hall", json!([])),
        ("--transitions out,take", json!([["in", "take", "out"]])),
        ("--in-order out,take", json!([["in", "out", "in", "take"]])),
        ("--generator a_star(vertex_coverage(50))", json!([["in"]])),
        (
            "--generator tour(requirement_coverage(100))",
            json!([["in", "take", "out", "unlock"]]),
        ),
        (
            "--generator a_star(reached_edge(take))a_star(reached_vertex(Hall))",
            json!([["in", "take", "out"]]),
        ),
    ];
    for (flags, tests) in cases {
        assert_eq!(
            desk.json(&format!("model house.toml {flags}"), 0)["tests"],
            tests,
            "{flags}"
        );
    }
    for flags in [
        "--reach Attic",
        "--in-order unlock,in",
        "--generator random(reached_edge(down))",
    ] {
        assert_eq!(
            desk.json(&format!("model house.toml {flags}"), 1)["met"],
            false,
            "{flags}"
        );
    }
    let lengths = [
        ("length(50)", 50),
        ("time_duration(3)", 30),
        ("never", 10_000),
        ("reached_edge(down)||length(7)", 7),
    ];
    for (until, steps) in lengths {
        assert_eq!(
            desk.json(&format!("model house.toml --generator random({until})"), 0)["steps"],
            steps
        );
    }
    let run = desk.seta("model house.toml --reach Valut");
    assert!(
        run.code == 2 && run.err.contains("did you mean `Vault`?"),
        "{}",
        run.err
    );
}

#[test]
fn unreachable_parts_are_named_and_names_stay_text() {
    let desk = Desk::with(&[("house.toml", HOUSE)]);
    let found = desk.json("model house.toml", 0);
    assert_eq!(counts(&found), json!([6, 4, 4]));
    let parts = found["unreachable"].as_array().unwrap();
    assert_eq!(
        parts.iter().map(|part| &part["name"]).collect::<Vec<_>>(),
        ["down", "<b>never", "Attic"]
    );
    assert!(parts[1]["why"].as_str().unwrap().contains("guards"));
    for name in ["report.html", "coverage.svg"] {
        let text = fs::read_to_string(desk.path("results/model-001").join(name)).unwrap();
        assert!(
            text.contains("&lt;b&gt;never") && !text.contains("<b>never"),
            "{name}"
        );
    }
}

#[test]
fn states_without_end_stop_at_the_limit_with_the_coverage_so_far() {
    let endless = HOUSE.replace("key = true", "key = true; knocks++");
    let desk = Desk::with(&[("house.toml", &endless)]);
    for generator in ["tour", "random", "quick_random"] {
        let found = desk.json(
            &format!("model house.toml --max-states 3000 --generator {generator}"),
            1,
        );
        assert_eq!(
            (&found["covered"], &found["uncovered"][0]["name"]),
            (&json!(4), &json!("<b>never"))
        );
        assert!(
            found["notes"][0]
                .as_str()
                .unwrap()
                .contains("limit of 3000 states")
        );
    }
}

#[test]
fn a_file_as_other_editors_save_it_gives_the_same_tests() {
    let saved = format!("\u{feff}{}", HOUSE.replace('\n', "\r\n"));
    let desk = Desk::with(&[("a.toml", HOUSE), ("B.TOML", &saved)]);
    let walk = |flags: &str| {
        desk.json(&format!("model {flags} --generator random(length(40))"), 0)["tests"].clone()
    };
    assert_eq!(walk("a.toml"), walk("B.TOML --threads 1"));
    assert_ne!(walk("a.toml"), walk("a.toml --seed 1"));
}

#[test]
fn graphwalkers_models_load_and_are_covered() {
    let Some(folder) = shared("models") else {
        return;
    };
    let desk = Desk::with(&[]);
    let run = |name: &str, flags: &[&str]| -> (Value, i32) {
        let mut command = desk.command("model --json");
        let output = command.arg(folder.join(name)).args(flags).output().unwrap();
        (
            serde_json::from_slice(&output.stdout).expect(name),
            output.status.code().unwrap(),
        )
    };
    let defined = "function isEthernetConnected() { return true } function hasInternetConnection() { return false }";
    for entry in fs::read_dir(&folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".json") || name.ends_with(".graphml") {
            assert_eq!(run(&name, &["--define", defined]).1, 0, "{name}");
        }
    }
    let (open, code) = run("Guards.graphml", &[]);
    assert_eq!((counts(&open), code), (json!([2, 0, 0]), 2));
    assert!(
        open["error"]
            .as_str()
            .unwrap()
            .contains("isEthernetConnected is not defined")
    );

    let tour = |name| run(name, &["--generator", "tour"]).0;
    for (name, vertices, edges) in [
        ("Login.json", 4, 9),
        ("Login.graphml", 4, 9),
        ("PetClinic.json", 16, 25),
        ("SuperLarge.json", 787, 1550),
    ] {
        let found = tour(name);
        assert_eq!(
            [&found["vertices"], &found["edges"], &found["covered"]],
            [vertices, edges, edges]
        );
    }
    assert!(tour("PetClinic.json")["steps"].as_u64().unwrap() <= 50);
    assert_eq!(
        run("ModelWithPredefinedPath.json", &[]).0["tests"],
        json!([["e0", "e3", "e1", "e3", "e2"]])
    );
}
