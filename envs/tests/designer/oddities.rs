//! Maps as people draw and name them, of which nothing may be lost in silence.

use crate::{drawn, only};
use serde_json::{Value, json};
use seta_envs::platformer::{Legend, Stage, write_tmx};

/// In tiles of 10 pixels: 12 by 6, of which the two lowest rows are ground.
fn map(objects: &[Value], more: Value) -> Stage {
    let usual = [("Player", 0), ("Exit", 110)].map(|(class, x)| object(class, [x, 30, 10, 10]));
    let ground = object("Ground", [0, 40, 120, 20]);
    let objects = [objects, &usual, &[ground]].concat();
    let layers = json!([{ "type": "objectgroup", "name": "Things", "objects": objects }]);
    let map =
        json!({ "width": 12, "height": 6, "tilewidth": 10, "tileheight": 10, "layers": layers });
    only(&[("a.tmj", &with(map, more).to_string())]).unwrap()
}

fn object(class: &str, [x, y, width, height]: [i32; 4]) -> Value {
    json!({ "type": class, "x": x, "y": y, "width": width, "height": height })
}

fn with(mut table: Value, more: Value) -> Value {
    table
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    table
}

fn rows(objects: &[Value]) -> Vec<String> {
    drawn(&map(objects, json!({})))
}

fn notes(stage: &Stage) -> String {
    stage.level().notes.join(" ")
}

#[test]
fn what_harms_is_not_made_harmless_by_being_solid() {
    let zone = |class: &str, flags: &[&str]| {
        let flag = |name| json!({ "name": name, "type": "bool", "value": true });
        let properties: Vec<_> = flags.iter().map(flag).collect();
        rows(&[with(
            object(class, [40, 30, 20, 10]),
            json!({ "properties": properties }),
        )])
    };
    let deadly = zone("Lava", &[]);
    assert_eq!(&deadly[3][3..7], ".dd.");
    assert_eq!(zone("", &["collides", "deadly"]), deadly);
    assert_eq!(zone("", &["isDeadly"]), deadly);
    assert_eq!(zone("Wall", &["deadly"]), deadly);
    assert_eq!(zone("", &["collides", "oneWay"]), zone("Platform", &[]));
}

#[test]
fn things_that_reach_into_the_ground_stay_on_it() {
    assert_eq!(
        rows(&[object("Lava", [40, 36, 20, 9])]),
        rows(&[object("Lava", [40, 30, 20, 10])])
    );
    let door = object("KeyDoor", [80, 0, 10, 40]);
    let keyed = |key| rows(&[object("Key", key), door.clone()]);
    assert_eq!(keyed([35, 40, 0, 0]), keyed([30, 30, 10, 10]));
    assert_ne!(keyed([30, 30, 10, 10])[0].as_bytes()[8], b'.');

    let climbed = rows(&[
        object("Key", [30, 20, 10, 10]),
        object("Ladder", [30, 10, 10, 30]),
        door,
    ]);
    assert!(
        climbed[2][3..4] == climbed[3][3..4] && &climbed[2][4..5] != ".",
        "{climbed:?}"
    );
}

#[test]
fn only_what_moves_takes_another_object_for_its_path() {
    let key = with(object("Key", [35, 35, 0, 0]), json!({ "id": 7 }));
    let door = object("LockedDoor", [80, 0, 10, 40]);
    let refers = json!({ "properties": [{ "name": "opener", "type": "object", "value": 7 }] });
    assert_eq!(
        rows(&[key.clone(), with(door.clone(), refers)]),
        rows(&[key, door])
    );
}

#[test]
fn a_name_of_two_words_means_what_people_mean() {
    let one = |class| rows(&[object(class, [40, 30, 10, 10])]);
    assert_eq!(one("CloudPlatform"), one("Platform"));
    assert_eq!(one("Clouds"), rows(&[]));
    assert_eq!(
        map(&[object("ShadowMonster", [40, 30, 10, 10])], json!({}))
            .spawns()
            .count(),
        1
    );
    let stage = map(&[object("PatrolEnd", [40, 30, 10, 10])], json!({}));
    assert!(notes(&stage).contains("PatrolEnd") && drawn(&stage) == rows(&[]));
}

#[test]
fn what_is_left_out_or_assumed_is_named() {
    let below = map(&[object("Floor", [0, 60, 120, 10])], json!({}));
    assert!(
        below
            .level()
            .lacks
            .concat()
            .contains("a floor below the map")
    );
    let objects = [object("Quicksand", [0, 40, 120, 20])];
    let layers = json!([{ "type": "objectgroup", "name": "Ground", "objects": objects }]);
    assert!(notes(&map(&[], json!({ "layers": layers }))).contains("Quicksand"));
}

#[test]
fn an_infinite_map_of_objects_is_as_wide_as_they_are() {
    let stage = map(
        &[object("Ground", [120, 40, 280, 20])],
        json!({ "infinite": true }),
    );
    assert_eq!(stage.rules.columns, 40);
}

#[test]
fn a_thin_part_of_a_polygon_is_a_wall() {
    let corners = [
        [0, 40],
        [51, 40],
        [51, 0],
        [54, 0],
        [54, 40],
        [120, 40],
        [120, 60],
        [0, 60],
    ];
    let polygon = json!({ "polygon": corners.map(|[x, y]| json!({ "x": x, "y": y })) });
    assert_eq!(
        rows(&[with(object("Solid", [0; 4]), polygon)]),
        rows(&[object("Solid", [51, 0, 3, 40])])
    );
}

#[test]
fn a_text_without_marks_is_written_with_its_guesses() {
    let text = "------------\n------------\n---g----XX--\nXXXX--XXXXXX";
    let stage: Stage = text.parse().unwrap();
    let written = write_tmx(text, &Legend::default(), &stage, "tiles.png", 16).0;
    let read = only(&[("a.tmx", &written)]).unwrap();
    assert!(read.words() == stage.words() && read.start() == stage.start());
}
