//! Levels and dungeons.

use crate::{Desk, capped, numbered, refuses_each};

fn map(side: usize, body: &str) -> String {
    let size = format!(r#"width="{side}" height="{side}" tilewidth="16" tileheight="16""#);
    format!(r#"<map {size}><tileset firstgid="1"/>{body}</map>"#)
}

fn objects(side: usize, objects: &str) -> String {
    let floor = r#"<object type="solid" y="112" width="128" height="16"/>"#;
    map(
        side,
        &format!("<objectgroup>{floor}{objects}</objectgroup>"),
    )
}

/// A square layer in zstd, each of whose `runs` of 16 letters unpacks to 384 KiB.
fn packed(side: usize, runs: usize) -> String {
    let data = "KLUv/QA4".to_owned() + &"AgAQAQIAEAECABAB".repeat(runs);
    let data = format!(r#"<data encoding="base64" compression="zstd">{data}</data>"#);
    format!(r#"<layer width="{side}" height="{side}">{data}</layer>"#)
}

#[test]
fn text_levels() {
    let floor = format!("{}\n{}\n", "-".repeat(4000), "X".repeat(4000));
    let cases = [
        ("X".repeat(4097), "limit of 4096 columns"),
        ("X\n".repeat(1025), "limit of 1024 rows"),
        (("-".repeat(2048) + "\n").repeat(513), "1048576 in all"),
        (floor.repeat(5), "limit of 16384 tiles to stand on"),
        (
            format!("M{}\n\n{}", "-==".repeat(65), "X".repeat(200)),
            "limit of 64 moving platforms",
        ),
        (
            ("g".repeat(40) + "\n").repeat(40) + &"X".repeat(40),
            "over 256 sprites",
        ),
    ];
    refuses_each(
        &Desk::with(&[]),
        "rank a.txt --legend full",
        "a.txt",
        &cases,
    );
}

#[test]
fn maps_of_editors() {
    let patrolling = r#"<object type="enemy" x="32" y="32" width="64" height="16"/>"#;
    let locks = (0..).zip(["red", "green", "blue", "yellow", "purple", "orange"]);
    let locks = locks.map(|(place, colour)| {
        let x = 16 * place;
        format!(
            r#"<object type="{colour} key" x="{x}"/><object type="{colour} door" x="{x}" y="48"/>"#
        )
    });
    let everywhere = r#"<object type="exit" width="16000" height="16000"/>"#;
    let zigzag = numbered("0,# 16000,# ", 20_000);
    let cases = [
        (map(8, &packed(8, 20_000)), "more than its 8 by 8 tiles"),
        (map(8, &packed(1025, 1)), "limit of 1048576 tiles"),
        (
            map(8, &packed(1024, 1).repeat(33)),
            "limit of 33554432 tiles",
        ),
        (map(8, &"<layer/>".repeat(1001)), "limit of 1000 layers"),
        (
            map(8, &"<layer/><tileset/>".repeat(256)),
            "limit of 256 tilesets",
        ),
        (
            objects(8, &"<object/>".repeat(500_000)),
            "limit of 500000 objects",
        ),
        (objects(8, &patrolling.repeat(201)), "limit of 200 enemies"),
        (objects(8, &locks.collect::<String>()), "limit of 5 colours"),
        (
            objects(1024, &everywhere.repeat(100)),
            "limit of 100000 enemies",
        ),
        (
            objects(
                1024,
                &format!(r#"<object><polygon points="{zigzag}"/></object>"#),
            ),
            "limit of 200000000 tiles",
        ),
    ];
    let desk = Desk::with(&[]);
    refuses_each(&desk, "rank a.tmx", "a.tmx", &cases);
    let many = |count| "{},".repeat(count) + "{}";
    let layers = format!(r#"{{"tilewidth": 16, "layers": [{}]}}"#, many(5_000_000));
    refuses_each(&desk, "rank a.tmj", "a.tmj", &[(layers, "limit of 500000")]);
    let rooms = format!(
        r#"{{"jsonVersion": "1", "defs": {{}}, "levels": [{}]}}"#,
        many(2000)
    );
    refuses_each(&desk, "rank a.ldtk", "a.ldtk", &[(rooms, "from 1 to 2000")]);
}

#[test]
fn the_layers_of_a_group_do_not_each_copy_a_long_name() {
    let floor =
        r#"<objectgroup><object type="solid" y="112" width="128" height="16"/></objectgroup>"#;
    let (name, layers) = ("x".repeat(4 << 20), "<layer/>".repeat(900));
    let text = map(
        8,
        &format!(r#"{floor}<group name="{name}">{layers}</group>"#),
    );
    let (code, told) = capped(&Desk::with(&[("a.tmx", &text)]), "init a.tmx");
    assert_eq!(code, Some(0), "{told}");
}

#[test]
fn dungeons() {
    let room = "xxxxxxxx\nxp....0x\nx......x\nxxxxxxxx\n";
    let cases = [
        (format!("{room}{}", "x".repeat(513)), "limit of 512 cells"),
        (
            format!("{room}{}", ("xf".repeat(143) + "\n").repeat(7)),
            "limit of 1000 enemies",
        ),
        (format!("p0\n{}", ".".repeat(513)), "limit of 512 cells"),
    ];
    let desk = Desk::with(&[("room.txt", room)]);
    refuses_each(&desk, "analyse a.txt", "a.txt", &cases);
    let log = [(numbered("[#]\n", 50_001), "limit of 50000 ticks")];
    refuses_each(&desk, "personas room.txt log.txt", "log.txt", &log);
}
