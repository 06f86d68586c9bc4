//! Sites and their maps.

use crate::{Desk, numbered, refuses, refuses_each};
use std::fs;

const PREVIEW: &str = "patrol site.toml --preview";

#[test]
fn site_files() {
    let ground = |text: String| format!("size = [20, 20]\n{text}");
    let site = |text: String| ground(format!("entries = [[1, 1]]\ntarget = [5, 5]\n{text}"));
    let guards = |route: &str, count| {
        let guard = format!("[[patrol.guard]]\nroute = [{route}]\n");
        site("[[patrol]]\n".to_owned() + &guard.repeat(count))
    };
    let points = "[1, 1],".repeat(257);
    let cases = [
        (
            "size = [16385, 20]\nresolution = 1".into(),
            "limit of 16384 cells a side",
        ),
        (
            "size = [4097, 4096]\nresolution = 1".into(),
            "16777216 in all",
        ),
        ("size = [100001, 1]".into(), "from 1 to 100000 m"),
        (
            site(numbered("[[patrol]]\nname = '#'\n", 65)),
            "limit of 64",
        ),
        (guards("[3, 3]", 1001), "limit of 1000"),
        (guards(&"[3, 3], [4, 4],".repeat(5001), 1), "limit of 10000"),
        (
            ground("entries = [[1, 1]]\n".to_owned() + &"[[target]]\nat = [5, 5]\n".repeat(17)),
            "limit of 16",
        ),
        (
            ground(format!("target = [5, 5]\nentries = [{points}]")),
            "limit of 256",
        ),
        (site(format!("exits = [{points}]")), "limit of 256"),
        (
            site("[[label]]\nname = 'a'\nat = [5, 5]\n".repeat(10_001)),
            "limit of 10000",
        ),
        (
            site("[[wall]]\nat = [9, 9]\nradius = 1\n".repeat(10_001)),
            "limit of 10000",
        ),
        (
            site(numbered(
                "[[fence]]\nline = [[9, 9], [9, 12]]\ndelay = 1#\n",
                65,
            )),
            "over 64 kinds",
        ),
        (site("intruder.speed = 51".into()), "from 0.01 to 50"),
        (site("window = 86401".into()), "from 0 to 86400"),
    ];
    refuses_each(&Desk::with(&[]), PREVIEW, "site.toml", &cases);
}

#[test]
fn maps_that_would_unpack_to_gigabytes() {
    // Each is a header alone, of 65,535 pixels a side or of a row too many.
    let png = b"\x89PNG\x0d\x0a\x1a\x0a\0\0\0\x0dIHDR\0\0\xff\xff\0\0\xff\xff\x01\0\0\0\0\x9e\x7e\xe4\xfd\0\0\0\0IDAT\x35\xaf\x06\x1e";
    let jpeg =
        b"\xff\xd8\xff\xc0\0\x0b\x08\xff\xff\xff\xff\x01\x01\x11\0\xff\xda\0\x08\x01\x01\0\0\x3f\0";
    let double = |level: usize| format!("a{}: &a{0} [*a{level}, *a{level}]\n", level + 1);
    let aliases = "a0: &a0 [1]\n".to_owned() + &(0..40).map(double).collect::<String>();
    let collections = r#"{"type": "GeometryCollection", "geometries": ["#.repeat(10_000);
    let desk = Desk::with(&[]);
    for (file, bytes, words) in [
        ("a.png", &png[..], "limit is 67108864"),
        ("a.jpg", jpeg, "limit is 67108864"),
        ("a.pgm", b"P5 8192 8193 255 ", "limit is 67108864"),
        ("a.map", b"height 16385", "from 1 to 16384"),
        ("a.yaml", aliases.as_bytes(), "budget"),
        ("a.yaml", "[".repeat(10_000).as_bytes(), "not a ROS map"),
        ("a.geojson", collections.as_bytes(), "recursion limit"),
    ] {
        let scale = match file {
            "a.png" | "a.jpg" | "a.pgm" => "width = 100",
            _ => "",
        };
        fs::write(desk.path("site.toml"), format!("map = '{file}'\n{scale}")).unwrap();
        fs::write(desk.path(file), bytes).unwrap();
        refuses(&desk, PREVIEW, &[file, words]);
    }
}
