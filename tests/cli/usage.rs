//! What all commands have in common.

use crate::desk::Desk;
use crate::rank::gap;
use std::collections::{BTreeMap, BTreeSet};

/// Those that the first page of help lists.
fn commands(desk: &Desk) -> Vec<String> {
    let help = desk.seta("--help").out;
    let listed = help.lines().filter_map(|line| line.strip_prefix("  "));
    let listed = listed.filter(|line| line.starts_with(char::is_alphabetic));
    listed
        .flat_map(|line| line.split(' ').next())
        .map(str::to_owned)
        .collect()
}

#[test]
fn the_help_lists_each_command_under_a_heading() {
    let desk = Desk::with(&[]);
    let help = desk.seta("--help").out;
    for words in [
        "Starting:\n  example ",
        "Security patrols:\n  patrol ",
        "--seed <N>",
    ] {
        assert!(help.contains(words), "{help}");
    }
    let script = desk.json("completions fish", 0)["script"].to_string();
    let commands = commands(&desk);
    assert_eq!(commands.len(), 25);
    assert!(commands.iter().all(|name| script.contains(name)));
}

#[test]
fn a_flag_has_one_meaning_in_every_command() {
    let desk = Desk::with(&[]);
    let mut wordings: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for command in commands(&desk) {
        let help = desk.seta(&format!("{command} -h")).out;
        for flag in ["--seed", "--threads", "--device", "--out", "--json"] {
            assert!(help.contains(flag), "{command} lacks {flag}");
        }
        for entry in help.split("\n      --").skip(1) {
            let entry = entry
                .split("\n\n")
                .next()
                .unwrap()
                .split("\n  -h")
                .next()
                .unwrap();
            let words: Vec<_> = entry.split_whitespace().collect();
            wordings
                .entry(words[0].to_owned())
                .or_default()
                .insert(words.join(" "));
        }
    }
    wordings.retain(|_, all| all.len() > 1);
    // Their choices or defaults differ between a level and a game that runs elsewhere.
    let of_games = ["by", "curves", "episodes", "player", "steps"];
    assert!(wordings.keys().eq(of_games), "{wordings:#?}");
}

#[test]
fn whatever_is_saved_is_in_the_folder_that_the_json_names() {
    let desk = Desk::with(&[("a.txt", &gap(4)), ("a.twee", ":: Start\nThe end")]);
    for (arguments, file) in [
        ("rank a.txt --curves off --episodes 32", "results.h5"),
        ("report there/rank-001", "report.html"),
        ("init a.txt", "seta.toml"),
        ("replay a.txt", "frames.csv"),
        ("story a.twee", "story.svg"),
    ] {
        let document = desk.json(&format!("{arguments} --out there"), 0);
        let folder = document["folder"].as_str().unwrap();
        assert!(folder.starts_with("there") && desk.path(folder).join(file).is_file());
    }
    assert!(!desk.path("results").exists());
}

#[test]
fn a_goal_that_compares_needs_a_suite() {
    let desk = Desk::with(&[]);
    for command in ["analyse a.csv", "generate", "model a.toml --game a"] {
        let run = desk.seta(&format!("{command} --goal drop(load)<1"));
        assert!(
            run.code == 2 && run.err.contains("put it in a suite"),
            "{}",
            run.err
        );
    }
}

#[test]
fn a_file_of_another_kind_is_sent_to_its_command() {
    let desk = Desk::with(&[("yard.toml", "size = [9, 9]"), ("plan.png", "")]);
    for (arguments, advice) in [
        ("rank yard.toml", "use `seta patrol yard.toml`"),
        ("patrol plan.png", "give it to `seta init`"),
    ] {
        let run = desk.seta(arguments);
        assert!(run.code == 2 && run.err.contains(advice), "{}", run.err);
    }
}
