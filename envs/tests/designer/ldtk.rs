//! LDtk's projects.

use crate::{drawn, only, open};
use serde_json::{Value, json};
use seta_envs::platformer::{Opened, Stage};

/// A level at a place in tiles. Its entities are on a layer that lies one tile to the right.
fn room(name: &str, [x, y]: [i32; 2], rows: &[&str]) -> Value {
    let (width, height) = (rows[0].len(), rows.len());
    let cells: Vec<_> = rows.concat().chars().collect();
    let entity = |(index, cell): (usize, &char)| {
        let name = ["Player", "Exit", "goomba"].get("MFg".find(*cell)?)?;
        let px = [
            16 * (index % width) as i32 - 8,
            16 * (index / width) as i32 + 16,
        ];
        Some(
            json!({ "__identifier": name, "__pivot": [0.5, 1], "px": px, "width": 16, "height": 16 }),
        )
    };
    let entities: Vec<_> = cells.iter().enumerate().filter_map(entity).collect();
    let grid: Vec<_> = cells
        .iter()
        .map(|&cell| "-X%H".find(cell).unwrap_or(0))
        .collect();
    json!({
        "identifier": name, "worldX": 16 * x, "worldY": 16 * y, "pxWid": 16 * width, "pxHei": 16 * height,
        "layerInstances": [
            { "__identifier": "Entities", "__type": "Entities", "__gridSize": 16, "__pxTotalOffsetX": 16, "entityInstances": entities },
            { "__identifier": "IntGrid", "__type": "IntGrid", "__gridSize": 16, "__cWid": width, "layerDefUid": 1, "intGridCsv": grid },
        ],
    })
}

fn project(more: Value) -> String {
    let values = (1..)
        .zip(["Walls", "platform", "LADDER"])
        .map(|(value, name)| json!({ "value": value, "identifier": name }));
    let mut root = json!({ "jsonVersion": "1.5.3", "defaultGridSize": 16, "defs": { "layers": [{ "uid": 1, "intGridValues": values.collect::<Vec<_>>() }] } });
    root.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    root.to_string()
}

fn names(opened: &Opened) -> Vec<&str> {
    opened
        .levels
        .iter()
        .map(|(path, _)| path.rsplit('/').next().unwrap())
        .collect()
}

const ROWS: [&str; 4] = ["--------", "---%%---", "M---g--F", "XX-XXXXX"];

#[test]
fn a_level_plays_as_its_text_does() {
    let stage = only(&[(
        "a.ldtk",
        &project(json!({ "levels": [room("One", [5, -3], &ROWS)] })),
    )])
    .unwrap();
    let text: Stage = ROWS.join("\n").parse().unwrap();
    assert_eq!(stage.frames(&[2; 20]), text.frames(&[2; 20]));
    assert_eq!(
        drawn(&stage),
        ["........", "...pp...", "s...g..e", "##.#####"]
    );
}

#[test]
fn every_level_of_every_world_is_read_from_its_own_file() {
    let apart = |name: &str| json!({ "identifier": name, "pxWid": 128, "pxHei": 64, "layerInstances": null, "externalRelPath": format!("a/{name}.ldtkl") });
    let world = |name: &str, levels: Value| json!({ "identifier": name, "worldLayout": "LinearHorizontal", "levels": levels });
    let text = project(
        json!({ "levels": [], "worlds": [world("Day", json!([apart("One"), apart("Lost")])), world("Night", json!([room("One", [-1, -1], &ROWS)]))] }),
    );
    let files = [
        ("a.ldtk", text.as_str()),
        ("a/One.ldtkl", &room("One", [0, 0], &ROWS).to_string()),
    ];
    let opened = open(&files);
    assert_eq!(
        names(&opened),
        ["a.ldtk#Day.One", "a.ldtk#Day.Lost", "a.ldtk#Night.One"]
    );
    assert_eq!(
        drawn(opened.levels[0].1.as_ref().unwrap()),
        drawn(opened.levels[2].1.as_ref().unwrap())
    );
    assert!(
        opened.levels[1]
            .1
            .as_ref()
            .unwrap_err()
            .message
            .contains("Lost.ldtkl")
    );
}

#[test]
fn rooms_that_open_into_each_other_join_or_rank_from_entrance_to_exit() {
    let rooms = [
        room("Top", [4, -3], &["XXXXX", "X--FX", "XHXXX"]),
        room("Gate", [0, 0], &["XXXX", "XM--", "XXXX"]),
        room("Hall", [4, 0], &["XHXXX", "-H--X", "XXXXX"]),
        room("Shed", [9, 0], &["XXXXXX", "XM--FX", "XXXXXX"]),
    ];
    let text = project(json!({ "worldLayout": "Free", "levels": rooms }));
    let joined = open(&[("a.ldtk", &text)]);
    assert_eq!(names(&joined), ["a.ldtk#Gate", "a.ldtk#Shed"]);
    assert_eq!(
        drawn(joined.levels[0].1.as_ref().unwrap()),
        [
            "#########",
            "#####..e#",
            "#####l###",
            "#####l###",
            "#s...l..#",
            "#########"
        ]
    );

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ldtk"), &text).unwrap();
    let room = seta_envs::platformer::Reader::default().one(&folder.path().join("a.ldtk#Top"));
    let message = room.err().unwrap().message;
    assert!(message.contains("a room of the level Gate") && message.contains("rooms = \"apart\""));

    let apart = open(&[("a.ldtk", &text), ("seta.toml", "rooms = 'apart'")]);
    let middles: Vec<_> = apart
        .levels
        .iter()
        .map(|(_, stage)| drawn(stage.as_ref().unwrap())[..2].join(" "))
        .collect();
    assert_eq!(
        middles,
        ["##### #.se#", "#### #s.e", "#e### sl..#", "###### #s..e#"]
    );

    let message = only(&[("a.ldtk", &text), ("seta.toml", "[level.'a.ldtk#Gaet']")]).unwrap_err();
    assert!(message.contains("there are Gate, Shed"), "{message}");
}
