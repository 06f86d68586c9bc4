//! The learned players of `seta rank`, and training one with `seta train`.

use crate::desk::Desk;
use crate::rank::{column, gap};
use serde_json::Value;
use std::fs;

const QUICK: &str = "--curves off --episodes 256";
/// The only way over the wall is a long jump from a hidden block.
const SECRET: &str = "-\n-\n-\n-\n-\n-\n\
--------------X
--------------X
--------------X
------2-------X
--------------X
--------------X
-M------------X----F
XXXXXXXXXXXXXXXXXXXXX
";

fn notes(level: &Value) -> String {
    level["notes"].to_string()
}

#[test]
fn ppo_learns_each_level_and_finds_a_wider_gap_harder() {
    let desk = Desk::with(&[("a.txt", &gap(9)), ("b.txt", &gap(2)), ("c.txt", &gap(30))]);
    let levels = desk.levels(&format!(". --player PPO {QUICK}"));
    assert_eq!(column(&levels, "name"), ["b.txt", "a.txt", "c.txt"]);
    assert_eq!(
        column(&levels, "status"),
        ["solved", "solved", "unsolvable"]
    );
    assert!(levels[0]["interval"][1].as_f64() < levels[1]["interval"][0].as_f64());
    assert!(
        levels[..2]
            .iter()
            .all(|level| level["steps_to_learn"].as_f64() > Some(0.0))
    );
}

#[test]
fn the_planner_plays_what_the_general_player_cannot() {
    let desk = Desk::with(&[
        ("in/easy.txt", &gap(3)),
        ("in/secret.txt", SECRET),
        ("moon.toml", "[jump]\nfall_gravity = 1800\n"),
    ]);
    let by = |options: &str| desk.levels(&format!("in {QUICK} {options}"));
    let (general, planner) = (by("--player general"), by("--player planner"));
    assert_eq!(column(&general, "name"), ["easy.txt", "secret.txt"]);
    assert_eq!(notes(&general[0]), "[]");
    assert_ne!(general[0]["interval"], planner[0]["interval"]);
    assert!(notes(&general[1]).contains("so the planner played it"));
    assert_eq!(general[1]["interval"], planner[1]["interval"]);

    let [general, planner] =
        ["general", "planner"].map(|who| by(&format!("--player {who} --physics moon.toml")));
    assert!(notes(&general[0]).contains("only the default physics"));
    assert_eq!(general[0]["interval"], planner[0]["interval"]);
}

#[test]
fn trained_weights_rank_levels_and_what_they_fail_is_not_learned() {
    let desk = Desk::with(&[
        ("a.txt", &gap(4)),
        ("secret.txt", SECRET),
        ("junk.safetensors", "junk"),
    ]);
    let run = desk.seta("train a.txt --steps 60000");
    assert_eq!(run.code, 0, "{}", run.err);
    let weights = "results/train-001/policy.safetensors";
    let levels = desk.levels(&format!("secret.txt a.txt --player {weights} {QUICK}"));
    assert_eq!(column(&levels, "status"), ["solved", "not learned"]);
    assert!(levels[1]["rank"].is_null() && levels[1]["difficulty"].is_null());

    assert_eq!(
        desk.seta("train --resume results/train-001 --steps 64000")
            .code,
        0
    );
    fs::write(desk.path("a.txt"), gap(5)).unwrap();
    fs::write(desk.path("chasm.txt"), gap(30)).unwrap();
    for (arguments, message) in [
        ("train --resume results/train-001", "has changed"),
        ("train a.txt chasm.txt", "chasm.txt: no route"),
        ("train a.txt --skill novice", "every skill"),
        ("train a.txt site.toml", "either levels, or one site"),
        ("train --general --physics moon.toml", "only with levels"),
        (
            "rank a.txt --player junk.safetensors",
            "junk.safetensors: cannot read",
        ),
        (
            "rank a.txt --player plnner",
            "general, planner, ppo, replay",
        ),
        ("rank a.txt --by learning", "needs the player `ppo`"),
    ] {
        let run = desk.seta(arguments);
        assert!(
            run.code == 2 && run.err.contains(message),
            "{arguments}: {}",
            run.err
        );
    }
}

#[test]
fn climbing_down_through_floors_is_no_difficulty() {
    let storey = |hole: &str, ladder: &str| format!("{hole}\n{}", format!("{ladder}\n").repeat(6));
    let right = storey("XXXXXXXXXHXXXX", "X--------H---X");
    let left = storey("XXXHXXXXXXXXXX", "X--H---------X");
    let level = format!(
        "X------------X\nX-M----------X\n{right}{left}{right}X--F-----H---X\nXXXXXXXXXXXXXX"
    );
    let desk = Desk::with(&[("shaft.txt", &level)]);
    for physics in ["default", "plain", "agile"] {
        let ranked = desk.json(
            &format!(
                "rank shaft.txt --legend full --physics {physics} --curves off --episodes 1024"
            ),
            0,
        );
        let difficulty = ranked["levels"][0]["difficulty"].as_f64().unwrap();
        assert!(difficulty < 0.01, "{physics}: {difficulty}");
    }
}
