//! `seta example` and `seta completions`

use crate::desk::{Desk, names_in};
use std::fs;

#[test]
fn each_example_is_written_and_its_first_command_runs() {
    let desk = Desk::with(&[]);
    let listed = desk.json("example", 0);
    for example in listed["examples"].as_array().unwrap() {
        let name = example["name"].as_str().unwrap();
        let written = desk.json(&format!("example {name}"), 0);
        let command = written["command"]
            .as_str()
            .unwrap()
            .strip_prefix("seta ")
            .unwrap();
        let quickly = match name {
            "levels" | "game" => " --curves off --episodes 64",
            "sites" => " --preview",
            "sweeps" => " --dry-run",
            // It needs an engine.
            "godot" => continue,
            _ => "",
        };
        let mut command = desk.command(&format!("{command}{quickly}"));
        let output = command.current_dir(desk.path(name)).output().unwrap();
        assert!(output.status.success(), "{name}: {output:?}");
    }
    let bridge = fs::read_to_string(desk.path("godot/seta_bridge.gd")).unwrap();
    assert_eq!(bridge, include_str!("../../engines/godot/seta_bridge.gd"));
}

#[test]
fn an_example_writes_over_nothing() {
    let desk = Desk::with(&[("levels/mine.txt", "-"), ("plain", "-")]);
    for arguments in ["example levels", "example levels plain"] {
        let run = desk.seta(arguments);
        assert!(
            run.code == 2 && run.err.contains("is there already"),
            "{}",
            run.err
        );
    }
    assert_eq!(names_in(&desk.path("levels")), ["mine.txt"]);
}

#[test]
fn completions_know_commands_and_their_flags() {
    for shell in ["bash", "fish", "powershell", "zsh"] {
        let script = Desk::with(&[]).seta(&format!("completions {shell}")).out;
        assert!(
            script.contains("patrol") && script.contains("max-states"),
            "{shell}"
        );
    }
}

#[test]
fn the_manual_shows_the_extensions_that_are_compiled() {
    let manual = include_str!("../../docs/extending.md");
    for source in [
        include_str!("../../examples/new_metric.rs"),
        include_str!("../../examples/new_world.rs"),
    ] {
        assert!(manual.contains(source) && source.lines().count() < 50);
    }
}

#[test]
fn a_plan_gets_a_site_file_that_works_once_it_is_filled_in() {
    let desk = Desk::with(&[]);
    desk.json("example sites", 0);
    assert_eq!(desk.json("init sites/museum.png", 0)["site"], "site.toml");
    let written = fs::read_to_string(desk.path("site.toml")).unwrap();
    let refuses = |arguments: &str, advice: &str| {
        let run = desk.seta(arguments);
        assert!(run.code == 2 && run.err.contains(advice), "{}", run.err);
    };
    refuses("patrol site.toml --preview", "needs a scale");

    let scaled = written.replace("# width = METRES", "width = 72");
    fs::write(desk.path("site.toml"), &scaled).unwrap();
    let preview = desk.json("patrol site.toml --preview", 0);
    assert_eq!(preview["patrols"][0]["name"], "first round");
    refuses("patrol site.toml", "--preview");
    refuses("init sites/museum.png", "is there already");
    assert_eq!(fs::read_to_string(desk.path("site.toml")).unwrap(), scaled);

    let offers = |line: &&str| line.contains(" = ");
    let lines = (scaled.lines()).map(|line| line.strip_prefix("# ").filter(offers).unwrap_or(line));
    let filled = (lines.collect::<Vec<_>>().join("\n"))
        .replace("[X, Y], [X, Y]", "[2, 23], [70, 33]")
        .replace("X, Y", "53, 12")
        .replacen("RRGGBB", "d62d20", 1)
        .replace("RRGGBB", "1f5fbf")
        .replace("SECONDS", "15")
        .replace("METRES", "15");
    fs::write(desk.path("site.toml"), filled).unwrap();
    let patrol = &desk.json("patrol site.toml --batches 1", 0)["patrols"][0];
    assert_eq!(patrol["verdict"], "open");
}

#[test]
fn init_leaves_nothing_behind_if_it_reads_nothing() {
    let desk = Desk::with(&[("a.txt", "ZZ")]);
    assert!(desk.json("init a.txt", 2)["levels"][0]["error"].is_string());
    assert_eq!(names_in(&desk.path("")), ["a.txt"]);
}

#[test]
fn a_name_that_is_taken_for_its_layer_is_listed() {
    let desk = Desk::with(&[]);
    desk.json("example ldtk", 0);
    let nettles = &desk.json("init ldtk/world.ldtk", 0)["names"]["nettles"];
    assert!(nettles["meaning"] == "solid" && nettles["by_layer"] == true);
    let project = fs::read_to_string(desk.path("seta.toml")).unwrap();
    assert!(
        project.contains("# \"nettles\" = \"solid\"  # 20, NOT UNDERSTOOD"),
        "{project}"
    );
}
