//! Tiled's maps.

use crate::{drawn, only, open};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;
use seta_envs::platformer::Stage;
use std::io::Write;

const TEXT: &str = "--------\n---%%---\nM---g--F\nXX-XXXXX";
const TILES: &str = r#"<tile id="0" type="Solid"/><tile id="1" class="PLATFORM"/><tile id="2" type="player"/><tile id="3" type="Goal"/><tile id="4" type="goomba"/>"#;

fn ids() -> Vec<u32> {
    TEXT.chars()
        .filter(|&c| c != '\n')
        .map(|c| "-X%MFg".find(c).unwrap() as u32)
        .collect()
}

fn csv(ids: &[u32]) -> String {
    ids.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

fn packed(bytes: &[u8], compression: &str) -> String {
    let mut out = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut out, Compression::fast())
            .write_all(bytes)
            .unwrap(),
        "gzip" => GzEncoder::new(&mut out, Compression::fast())
            .write_all(bytes)
            .unwrap(),
        "zstd" => out = compress_to_vec(bytes, CompressionLevel::Fastest),
        _ => out = bytes.to_vec(),
    }
    BASE64_STANDARD.encode(out)
}

fn map(inner: &str) -> String {
    let tileset = format!(
        r#"<tileset firstgid="1" name="set" tilewidth="32" tileheight="32">{TILES}</tileset>"#
    );
    format!(
        r#"<?xml version="1.0"?><map orientation="orthogonal" width="8" height="4" tilewidth="32" tileheight="32">{tileset}{inner}</map>"#
    )
}

fn layer(data: &str) -> String {
    format!(r#"<layer name="Tile Layer 1" width="8" height="4">{data}</layer>"#)
}

fn objects(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

const FLOOR: &str =
    r#"<objectgroup name="Collision"><object x="0" y="96" width="256" height="32"/></objectgroup>"#;

fn is_the_level(files: &[(&str, &str)]) {
    let (stage, text): (_, Stage) = (only(files).unwrap(), TEXT.parse().unwrap());
    assert_eq!(drawn(&stage), drawn(&text), "{}", files[0].1);
    assert!(
        stage.words() == text.words() && stage.start() == text.start(),
        "{}",
        files[0].1
    );
}

#[test]
fn every_encoding_gives_the_level_of_the_text() {
    let bytes: Vec<_> = ids().into_iter().flat_map(u32::to_le_bytes).collect();
    let flipped: Vec<_> = (0..)
        .zip(ids())
        .map(|(turn, id)| if id == 0 { 0 } else { id | ((turn % 8) << 29) })
        .collect();
    let elements: String = ids()
        .iter()
        .map(|&id| {
            if id == 0 {
                "<tile/>".to_owned()
            } else {
                format!(r#"<tile gid="{id}"/>"#)
            }
        })
        .collect();
    let mut datas = vec![format!("<data>{elements}</data>")];
    datas.extend(
        [ids(), flipped].map(|ids| format!("<data encoding=\"csv\">\r\n{}\r\n</data>", csv(&ids))),
    );
    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = packed(&bytes, compression);
        datas.push(format!(
            "<data encoding=\"base64\" compression=\"{compression}\">\n {data}\n</data>"
        ));
        let layer = json!({ "type": "tilelayer", "width": 8, "height": 4, "encoding": "base64", "compression": compression, "data": data });
        let root = json!({ "width": 8, "height": 4, "tilewidth": 32, "tileheight": 32, "layers": [{ "layers": [layer] }], "tilesets": [{ "firstgid": 1, "source": "sets/a.tsx" }] });
        is_the_level(&[
            ("a.tmj", &root.to_string()),
            ("sets/a.tsx", &format!("<tileset>{TILES}</tileset>")),
        ]);
    }
    datas
        .iter()
        .for_each(|data| is_the_level(&[("a.tmx", &map(&layer(data)))]));
}

#[test]
fn an_infinite_map_with_negative_chunks_is_the_same_level() {
    let chunk = |x: i32, from: usize| {
        let ids: Vec<_> = ids()
            .chunks(8)
            .flat_map(|row| row[from..from + 4].to_vec())
            .collect();
        format!(
            r#"<chunk x="{x}" y="-7" width="4" height="4">{}</chunk>"#,
            csv(&ids)
        )
    };
    is_the_level(&[(
        "a.tmx",
        &map(&layer(&format!(
            r#"<data encoding="csv">{}{}</data>"#,
            chunk(0, 4),
            chunk(-4, 0)
        ))),
    )]);
}

#[test]
fn objects_templates_and_groups_give_the_same_level() {
    let walls = objects(
        "Collisions",
        r#"<object x="-32" y="64" width="64" height="32"/><object x="64" y="65"><polygon points="0,0 159,0 159,31 0,31"/></object>"#,
    );
    // A tile object hangs from its bottom left.
    let things = objects(
        "Entities",
        r#"<object gid="3" x="0" y="96" width="32" height="32"/><object template="t/enemy.tx" x="128" y="96"/>
        <object name="EXIT" x="240" y="80"><point/></object><object class="platform" x="96" y="32"><polyline points="0,0 64,0"/></object>"#,
    );
    let template = r#"<template><tileset firstgid="1" source="own.tsj"/><object gid="8" width="32" height="32"/></template>"#;
    let tileset = r#"{ "tiles": [{ "id": 7, "type": "goomba" }] }"#;
    let text = map(&format!(
        r#"<group offsetx="32"><group offsety="32">{walls}</group></group>{things}"#
    ));
    is_the_level(&[
        ("a.tmx", &text),
        ("t/enemy.tx", template),
        ("t/own.tsj", tileset),
    ]);
}

#[test]
fn shapes_become_slopes_walls_and_ways() {
    let shapes = r#"<object type="solid" x="32" y="96"><polygon points="0,0 64,-64 96,-64 96,0"/></object>
        <object type="wall" x="192" y="32" width="64" height="32" rotation="90"/><object name="Spikes" x="128" y="80" width="32" height="16"/>
        <object id="7" name="lift" x="0" y="0" width="32" height="8"><properties><property name="path" type="object" value="8"/></properties></object>
        <object id="8" x="0" y="0"><polyline points="0,0 64,0"/></object><object name="start" x="5" y="90"/><object name="flag" x="230" y="90"/>"#;
    let stage = only(&[(
        "a.tmx",
        &map(&format!("{FLOOR}{}", objects("Things", shapes))),
    )])
    .unwrap();
    assert_eq!(
        drawn(&stage),
        ["www.....", "../#.#..", "s/##h#.e", "########"]
    );
    assert!(stage.level().notes.is_empty(), "{:?}", stage.level().notes);
}

#[test]
fn what_is_not_understood_is_named_with_its_place_until_the_project_names_it() {
    let things = objects(
        "Things",
        r#"<object type="Goo" x="96" y="64" width="32" height="32"/><object type="Water" x="160" y="64" width="32" height="32"/>"#,
    );
    let text = map(&format!("{FLOOR}{things}"));
    let opened = open(&[("a.tmx", &text)]);
    assert_eq!(opened.guesses["Goo"].meaning, None);
    let level = opened.levels[0].1.as_ref().unwrap().level().clone();
    assert_eq!(
        level.lacks,
        [
            r#"swimming, as "Water" (at x 5, y 2)"#,
            r#""Goo" (at x 3, y 2)"#
        ]
    );
    assert_eq!(
        (level.marks(), level.guessed),
        ([[0, 2], [7, 2]], [true; 2])
    );

    let project =
        "[names]\ngoo = 'spike'\nWATER = 'scenery'\n[level.'a.tmx']\nstart = [6, 2]\nexit = [1, 0]";
    let stage = only(&[("maps/a.tmx", &text), ("seta.toml", project)]).unwrap();
    assert_eq!(
        drawn(&stage),
        [".e......", "........", "...h..s.", "########"]
    );
    assert!(stage.level().notes.is_empty());
}

#[test]
fn a_physics_without_a_tile_is_in_the_pixels_of_the_map() {
    let stage = only(&[
        ("a.tmx", &map(FLOOR)),
        ("seta.toml", "physics.run.speed = 600"),
    ])
    .unwrap();
    let frames = stage.frames(&[2; 5]);
    assert!((frames[5].x - frames[4].x - 20.0).abs() < 0.01 && stage.physics().tile() == 32.0);
}

#[test]
fn a_bad_map_says_what_is_wrong() {
    let bomb = packed(&vec![0; 64 << 20], "zlib");
    let cases = [
        (
            map(FLOOR).replace("orthogonal", "isometric"),
            "the map is isometric",
        ),
        (
            map(FLOOR).replace(r#"name="set""#, r#"source="../lost.tsx""#),
            r#"its tileset "../lost.tsx" is missing"#,
        ),
        (
            map(&objects("a", r#"<object template="lost.tx"/>"#)),
            r#"its template "lost.tx" is missing"#,
        ),
        (
            map(&layer(&format!(
                r#"<data encoding="base64" compression="zlib">{bomb}</data>"#
            ))),
            "holds more than its 8 by 4 tiles",
        ),
        (
            map(&layer(r#"<data encoding="csv">1,2</data>"#)),
            "holds fewer",
        ),
        (
            map(&layer(
                r#"<data encoding="base64" compression="zstd">AAAA</data>"#,
            )),
            "is damaged",
        ),
        (
            map(FLOOR).replace(r#"width="8""#, r#"width="900000""#),
            "over the limit",
        ),
        (map(&"<group>".repeat(100_000)), "nested elements"),
        (map(FLOOR).replace(r#"y="96""#, "\ny=\"x\""), "a.tmx:1:"),
        (map(FLOOR)[..300].to_owned(), "not valid XML"),
        (String::new(), "a.tmx:1:1"),
    ];
    for (text, expected) in cases {
        let message = only(&[("a.tmx", &text)]).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
    for (project, expected) in [
        ("[level.'a.tmx']\nstart = [200, 64]", "in tiles, not pixels"),
        ("[names]\na = 'soild'", "\"soild\" means nothing"),
        (
            "[physics.jump]\nhight = 3",
            "seta.toml:2:1: unknown field `hight`",
        ),
    ] {
        let message = only(&[("a.tmx", &map(FLOOR)), ("seta.toml", project)]).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}
