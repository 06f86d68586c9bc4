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
fn a_plan_can_be_previewed_before_it_has_entries() {
    let desk = Desk::with(&[("site.toml", "map = 'sites/museum.png'\nwidth = 72")]);
    desk.json("example sites", 0);
    assert_eq!(
        desk.json("patrol site.toml --preview", 0)["patrols"][0]["name"],
        "patrol 1"
    );
    for (path, advice) in [
        ("site.toml", "--preview"),
        ("sites/museum.png", "write a site file"),
    ] {
        let run = desk.seta(&format!("patrol {path}"));
        assert!(run.code == 2 && run.err.contains(advice), "{}", run.err);
    }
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
