//! The coverage behaviour, wherever dungeons are played.

use crate::desk::Desk;
use std::fs;

const MANOR: &str = include_str!("../../examples/dungeons/manor.txt");
const COVERED: &str = "analyse manor.txt --behaviour coverage";

#[test]
fn a_frightening_side_room_fails_a_goal_that_the_direct_route_meets() {
    let runner = "version = 1\n[[persona]]\nname = 'runner'\n\
                  goal = 95\nfight = 60\ncoins = 0\nfood = 0\nexplore = 0";
    let desk = Desk::with(&[
        ("manor.txt", MANOR),
        ("cold.txt", &MANOR.replace('^', ".")),
        ("runner.toml", runner),
        ("direct.toml", "personas = 'runner.toml'"),
    ]);
    desk.json(
        "analyse manor.txt --experience direct.toml --goal UnSat(F)",
        0,
    );
    desk.json("analyse cold.txt --behaviour coverage --goal UnSat(F)", 0);

    let found = desk.json(&format!("{COVERED} --goal UnSat(F)"), 1);
    let (own, goal) = (&found["scenarios"][0], &found["goals"][0]);
    assert_eq!(own["coverage"], 1.0);
    assert_eq!(own["transitions"]["played"], own["transitions"]["all"]);
    assert!((1..32).contains(&goal["matches"].as_u64().unwrap()));
    // The cellar is behind the door in row 28.
    let evidence = goal["evidence"].as_str().unwrap();
    let row = evidence.split(", y ").nth(1).unwrap();
    assert!(row[..4].parse::<f64>().unwrap() > 28.0, "{evidence}");
}

#[test]
fn the_seed_alone_decides_the_suite() {
    let desk = Desk::with(&[("manor.txt", MANOR)]);
    let options = ["--threads 1", "--threads 3", "--seed 5"];
    let [one, three, other] = options.map(|own| desk.json(&format!("{COVERED} {own}"), 0));
    assert_eq!(one["scenarios"], three["scenarios"]);
    assert_ne!(one["scenarios"], other["scenarios"]);
}

#[test]
fn what_cannot_be_reached_or_survived_is_named() {
    let hall = |row: &str| {
        let wall = "x".repeat(row.len());
        let doors = row.replace(['p', '0', '1'], ".");
        [&*wall, row, &doors, &wall].join("\n")
    };
    let desk = Desk::with(&[
        ("locked.txt", &hall("xp....A....1....0x")),
        (
            "deadly.txt",
            &hall(&format!("xp...{}...0x", "^".repeat(70))),
        ),
    ]);
    let analysed = |map: &str| {
        let run = desk.seta(&format!("analyse --json --behaviour coverage {map}"));
        let found: serde_json::Value = serde_json::from_str(&run.out).unwrap();
        (found["scenarios"][0].clone(), run.err)
    };
    let (locked, notes) = analysed("locked.txt");
    assert_eq!(locked["status"], "unsolvable");
    assert_eq!(locked["transitions"]["unreachable"], 9.0);
    assert!(
        notes.contains("unreachable: Place at 3,2 to Door A at 6,2;"),
        "{notes}"
    );

    let (deadly, notes) = analysed("deadly.txt");
    assert_eq!(deadly["status"], "unknown");
    assert_eq!(
        deadly["transitions"]["planned"],
        deadly["transitions"]["all"]
    );
    assert!(deadly["coverage"].as_f64().unwrap() < 1.0);
    assert!(
        notes.contains("not played") && notes.contains("to Goal"),
        "{notes}"
    );
}

#[test]
fn bad_behaviours_and_huge_models_are_refused() {
    let buttons = format!("{}\n{1}\n{1}\n", "..1".repeat(110), ".".repeat(330)).repeat(110);
    let desk = Desk::with(&[
        ("manor.txt", MANOR),
        (
            "huge.txt",
            &format!("p.0{}\n...\n{buttons}", "x".repeat(400)),
        ),
    ]);
    for (arguments, expected) in [
        ("manor.txt --behaviour cover", "personas, coverage"),
        (
            "huge.txt --behaviour coverage",
            "huge.txt: its model is over the limit",
        ),
    ] {
        let run = desk.seta(&format!("analyse {arguments}"));
        assert!(run.code == 2 && run.err.contains(expected), "{}", run.err);
    }
}

#[test]
#[cfg(unix)]
fn suites_sweeps_and_generators_take_the_behaviour() {
    let suite = "[[test]]\nscenarios = ['manor.txt']\nbehaviour = 'coverage'\n\
                 goals = ['coverage >= 100%', 'transitions.unreachable < 1', 'Sat(F)']";
    let sweep = "[[study]]\nsettings = { scenario = 'manor.txt' }\n\
                 grid.experience.behaviour = ['personas', 'coverage']";
    let desk = Desk::with(&[
        ("manor.txt", MANOR),
        ("cold.txt", &MANOR.replace('^', ".")),
        ("goals.toml", suite),
        ("s.toml", sweep),
        ("e.toml", "behaviour = 'coverage'\nplays = 4"),
        ("make.sh", "[ $1 = 1 ] && cat manor.txt || cat cold.txt"),
    ]);
    desk.json("test goals.toml", 0);

    desk.json("sweep s.toml", 0);
    let summary = fs::read_to_string(desk.path("results/s/summary.csv")).unwrap();
    let count = |words: &str| summary.matches(words).count();
    assert_eq!(count(",plays,"), 2, "{summary}");
    assert_eq!(count("coverage,,coverage,share,1.0,"), 1, "{summary}");

    let goals = "--goal Sat(F) --goal coverage>=100% --experience e.toml";
    let command = format!("generate --count 1 {goals} --parameter n=0..1 -- sh make.sh {{n}}");
    assert_eq!(desk.json(&command, 0)["levels"][0]["command"][2], "1");
}
