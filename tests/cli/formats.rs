//! Files of format version 1, which every later build must open. They are never made again.

use crate::desk::Desk;
use serde_json::Value;
use std::fs;
use std::path::Path;

fn desk_with(names: &[&str]) -> Desk {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    let desk = Desk::with(&[]);
    fs::create_dir(desk.path("train")).unwrap();
    for name in names {
        fs::copy(fixtures.join(name), desk.path(name)).unwrap();
    }
    desk
}

/// A later build may add keys.
fn assert_holds(now: &Value, then: &Value) {
    match then {
        Value::Object(parts) => parts
            .iter()
            .for_each(|(key, part)| assert_holds(&now[key], part)),
        Value::Array(parts) => {
            assert_eq!(now.as_array().map(Vec::len), Some(parts.len()));
            (0..parts.len()).for_each(|index| assert_holds(&now[index], &parts[index]));
        }
        _ => assert_eq!(now, then),
    }
}

#[test]
fn a_stored_result_gives_all_that_it_gave() {
    let desk = desk_with(&["results.h5", "results.json"]);
    let then: Value =
        serde_json::from_slice(&fs::read(desk.path("results.json")).unwrap()).unwrap();
    assert_eq!(then["levels"][0]["status"], "solved");
    assert_holds(&desk.json("report .", 0), &then);
}

#[test]
fn a_checkpoint_goes_on_from_where_it_was() {
    let desk = desk_with(&["train/checkpoint.safetensors", "train/curve.csv"]);
    let curve = || fs::read_to_string(desk.path("train/curve.csv")).unwrap();
    let before = curve();
    assert_eq!(
        desk.json("train --resume train --steps 2304", 0)["steps"],
        2304
    );
    assert_eq!(
        curve()
            .strip_prefix(&before)
            .map(|more| more.lines().count()),
        Some(1)
    );
}
