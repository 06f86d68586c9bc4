//! `seta test` and `seta generate`.

use crate::design::number;
use crate::desk::Desk;
use crate::rank::gap;
use serde_json::{Value, json};
use std::fs;

const SITE: &str = "size = [40, 10]\nentries = [2, 5]\ntarget = [38, 5]\n[[patrol]]\nname = 'nobody'\n\
                    [[patrol]]\nname = 'sentry'\nguard = { route = [36, 5], range = 12, fov = 360 }";

fn desk(suite: &str) -> Desk {
    Desk::with(&[
        ("game/goals.toml", suite),
        ("game/1.txt", &gap(1)),
        ("game/2.txt", &gap(9)),
        ("game/3.txt", &gap(6)),
        ("game/4.txt", &gap(40)),
        ("game/yard.toml", SITE),
    ])
}

#[test]
fn scenarios_that_meet_as_many_goals_are_marked_as_tied() {
    let desk = desk(
        "[[test]]\nscenarios = ['4.txt', '1.txt', '3.txt']\ngoals = ['solved']\nepisodes = 32",
    );
    let said = desk.seta("test game/goals.toml").out;
    let ranks = said
        .lines()
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    assert!(ranks.eq(["1=", "1=", "3"]), "{said}");
}

#[test]
fn a_suite_judges_levels_and_patrols_and_ranks_them() {
    let desk = desk(
        "[[test]]\nname = 'beatable <&>'\nscenarios = ['.']\ngoals = ['solved']\n\
         [[test]]\nscenarios = ['1.txt', '2.txt', '3.txt']\ngoals = ['drop(difficulty) <= 20%', 'clear_rate.novice >= 0.7']\n\
         [[test]]\nscenarios = ['yard.toml']\nbatches = 4\ngoals = ['vulnerability < 0.05']",
    );
    let found = desk.json("test game/goals.toml --junit out/junit.xml", 1);
    let passed = |test: usize| {
        found["tests"][test]["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result["passed"] == true)
            .collect::<Vec<_>>()
    };
    assert_eq!(passed(0), [true, true, true, false]);
    assert_eq!(passed(1), [true, true, true, false, false, true]);
    assert_eq!(passed(2), [false, true]);
    let failure = &found["tests"][1]["results"][3];
    assert!(
        failure["evidence"]
            .as_str()
            .unwrap()
            .starts_with("clear_rate.novice is")
            && failure["witness"] == "A typical failure"
    );
    assert_eq!(
        found["ranking"][0],
        json!({ "rank": 1, "scenario": "game/1.txt", "met": 3, "goals": 3 })
    );

    let xml = fs::read_to_string(desk.path("out/junit.xml")).unwrap();
    assert!(
        xml.contains(r#"tests="12""#) && xml.contains("beatable &lt;&amp;&gt;"),
        "{xml}"
    );
    assert_eq!(xml.matches("<failure").count(), 4);

    // A stored result is a scenario too.
    fs::write(
        desk.path("stored.toml"),
        "[[test]]\nscenarios = ['results/test-001/study-2/results.h5']\ngoals = ['difficulty < 5']",
    )
    .unwrap();
    assert_eq!(
        desk.json("test stored.toml", 0)["ranking"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
}

#[test]
fn a_bad_suite_is_refused_before_anything_is_written() {
    for (test, arguments, expected) in [
        ("goals = ['difficulty is low']", "", "goals.toml:3:"),
        (
            "goals = ['dificulty < 2']",
            "",
            "a level has no reading \"dificulty\"",
        ),
        (
            "goals = ['solved']\nplayers = 'x'",
            "",
            "unknown field `players`",
        ),
        (
            "goals = ['clear_rate.people > 0.5']",
            "",
            "needs a calibration",
        ),
        ("goals = ['solved']", " --junit game/2.txt", "no JUnit file"),
    ] {
        let desk = desk(&format!("[[test]]\nscenarios = ['1.txt']\n{test}"));
        let run = desk.seta(&format!("test game/goals.toml{arguments}"));
        assert!(run.code == 2 && run.err.contains(expected), "{}", run.err);
        assert!(!desk.path("results/test-001").exists());
    }
    let missing = desk("[[test]]\nscenarios = ['1.txt', 'lost.txt']\ngoals = ['solved']")
        .json("test game/goals.toml", 2);
    assert_eq!(missing["tests"][0]["results"][0]["passed"], true);
}

#[test]
fn generated_levels_follow_a_curve_on_other_seeds_in_both_formats() {
    let desk = Desk::with(&[]);
    let made = desk.json("generate --difficulty 0.5,1.5 --count 3 --length 50", 0);
    assert!(number(&made["least_difference"]) >= 0.2);
    let rank = |folder: &str| {
        desk.levels(&format!(
            "results/generate-001/{folder} --seed 77 --curves off"
        ))
    };
    let (text, tiled) = (rank("text"), rank("tiled"));
    for ((text, tiled), target) in text.iter().zip(&tiled).zip([0.5, 1.0, 1.5]) {
        assert!(
            (number(&text["difficulty"]) / target - 1.0).abs() < 0.15,
            "{}",
            text["difficulty"]
        );
        assert_eq!(
            (&text["intervals"], &text["hotspots"]),
            (&tiled["intervals"], &tiled["hotspots"])
        );
    }
}

#[cfg(unix)]
#[test]
fn a_users_generator_is_tuned_toward_any_goal() {
    let script = "pit=$(printf \"%$1s\" | tr ' ' -); printf -- '-\\n-\\n-\\n-\\n-\\n-M\\nXXXXXXXXXXXXXX%sXXXXXXXXXXXXXX\\n' \"$pit\"";
    let desk = Desk::with(&[("make.sh", script), ("fail.sh", "echo no idea >&2; exit 3")]);
    let made = desk.json("generate --goal 0.3<clear_rate.novice<0.62 --count 1 --parameter gap=1..14 -- sh make.sh {gap}", 0);
    assert!(
        ["8", "9"]
            .map(Value::from)
            .contains(&made["levels"][0]["command"][2]),
        "{made}"
    );

    let unmet = desk.json(
        "generate --difficulty 50 --count 1 --tries 4 --parameter gap=1..4 -- sh make.sh {gap}",
        1,
    );
    assert_eq!(unmet["levels"][0]["met"], false);
    let run = desk.seta("generate --difficulty 1 -- sh fail.sh {seed}");
    assert!(run.code == 2 && run.err.contains("no idea"), "{}", run.err);
}
