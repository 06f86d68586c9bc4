//! Published levels and recordings: those of LDtk, melonJS, Arcade, the Video Game Level Corpus, the
//! iv4XR project and the Mario AI Framework.

use crate::design::number;
use crate::desk::{Desk, shared};
use serde_json::Value;
use std::fs;

/// Ranks paths of the published levels, with these further lines in a seta.toml.
fn rank(paths: &[&str], lines: &str, options: &str) -> Option<Vec<Value>> {
    let folder = shared("levels")?;
    let paths: Vec<_> = paths.iter().map(|path| folder.join(path)).collect();
    let desk = Desk::with(&[("seta.toml", &format!("levels = {paths:?}\n{lines}"))]);
    Some(desk.levels(&format!("--curves off {options}")))
}

#[test]
fn real_maps_are_solved_and_ranked_with_no_set_up() {
    let paths = [
        "editors/tiled-melonjs",
        "editors/tiled-arcade",
        "vglc/Super Mario Bros",
    ];
    let Some(levels) = rank(&paths, "", "--episodes 32") else {
        return;
    };
    let unsolved: Vec<_> = levels
        .iter()
        .filter(|level| level["rank"].is_null())
        .map(|level| &level["name"])
        .collect();
    assert_eq!((levels.len(), unsolved), (25, vec![]));
    let twins: Vec<_> = levels
        .iter()
        .filter(|level| level["name"].as_str().unwrap().contains("melonjs/map1"))
        .collect();
    assert_eq!(twins[0]["intervals"], twins[1]["intervals"]);
}

#[test]
fn ldtks_example_is_solved_through_its_rooms() {
    let lines =
        "[names]\nChest = 'scenery'\n[level.'Typical_2D_platformer_example.ldtk']\nexit = [62, 26]";
    let Some(levels) = rank(
        &["editors/ldtk/samples/Typical_2D_platformer_example.ldtk"],
        lines,
        "--episodes 64",
    ) else {
        return;
    };
    assert!(
        levels[0]["status"] == "solved" && !levels[0]["notes"].to_string().contains("Guessed"),
        "{}",
        levels[0]
    );
}

#[test]
fn the_other_files_load() {
    let Some(folder) = shared("levels") else {
        return;
    };
    let paths = ["editors", "vglc"].map(|path| folder.join(path));
    let desk = Desk::with(&[("seta.toml", &format!("levels = {paths:?}"))]);
    let run = desk.seta("init");
    assert_eq!(
        run.code,
        0,
        "{}",
        run.err
            .lines()
            .filter(|line| line.starts_with("error"))
            .collect::<Vec<_>>()
            .join("\n")
    );
}

#[test]
fn a_level_that_needs_a_mechanic_that_is_lacking_is_unknown_and_names_it() {
    let desk = Desk::with(&[
        (
            "a.txt",
            &format!("M{0}F\nX{1}X", "-".repeat(30), "w".repeat(30)),
        ),
        ("own.json", ""),
    ]);
    let legend = r#"{"tiles": {"-": ["passable"], "X": ["solid"], "M": ["start"], "F": ["exit"], "w": ["passable", "water"]}}"#;
    fs::write(desk.path("own.json"), legend).unwrap();
    let level = &desk.levels("a.txt")[0];
    assert!(
        level["status"] == "unknown" && level["notes"].to_string().contains("swimming"),
        "{level}"
    );
}

#[test]
fn the_harder_map_of_the_original_study_is_harder() {
    let Some(levels) = rank(
        &["iv4xr/map_dif10.txt", "iv4xr/map_dif1.txt"],
        "",
        "--legend iv4xr --physics iv4xr --episodes 65536",
    ) else {
        return;
    };
    assert_eq!(levels[0]["name"], "map_dif1.txt");
    assert!(number(&levels[0]["interval"][1]) < number(&levels[1]["interval"][0]));
}

#[test]
fn the_default_physics_is_recovered_from_the_frameworks_recordings() {
    let Some(folder) = shared("levels/mario-traces") else {
        return;
    };
    let desk = Desk::with(&[]);
    let found = &desk.json(&format!("fit {}", folder.display()), 0)["physics"];
    let default: Value =
        toml::from_str(include_str!("../../envs/src/platformer/data/physics.toml")).unwrap();
    for table in ["run", "jump"] {
        for (key, value) in default[table]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(key, _)| *key != "bounce")
        {
            let is_near = value
                .as_f64()
                .zip(found[table][key].as_f64())
                .is_some_and(|(truth, own)| (own - truth).abs() <= 0.05 * truth);
            assert!(
                is_near || *value == found[table][key],
                "{table}.{key}: {found}"
            );
        }
        assert!(
            found[table]
                .as_object()
                .unwrap()
                .keys()
                .all(|key| default[table].get(key).is_some()),
            "{found}"
        );
    }
}
