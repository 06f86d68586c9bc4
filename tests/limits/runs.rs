//! Models, sweeps, training, and counts in flags.

use crate::{Desk, capped, refuses, refuses_each};
use std::fs;

const SITE: &str = "size = [20, 10]\nresolution = 1\nentries = [[1, 1]]\ntarget = [18, 8]";
const LEVEL: &str = "-M\nXXXXXXXX\n";

#[test]
fn models() {
    let acting = |script: &str| {
        format!("[state.A]\n[[transition]]\nfrom = 'A'\ntrigger = 'go'\naction = '{script}'")
    };
    let inside = |depth: usize| format!("[state.S{}]\ninside = 'S{depth}'\n", depth + 1);
    let cases = [
        (acting("while (true) {}"), "does not end"),
        (acting(r#"/(a+)+b/.test("a".repeat(99))"#), "does not end"),
        (
            acting(r#"let a = []; for (;;) a.push("x".repeat(1e8))"#),
            "out of memory",
        ),
        (acting("function f() { f() } f()"), "call stack"),
        (
            "[state.S0]\n".to_owned() + &(0..32).map(inside).collect::<String>(),
            "limit of 32 deep",
        ),
    ];
    let desk = Desk::with(&[]);
    refuses_each(&desk, "model a.toml", "a.toml", &cases);
    let endless = ("[state.A]\ndiagram = 'a.toml'".into(), "limit of 32 deep");
    let vast = (
        format!(r#"{{"models": [{}{{}}]}}"#, "{},".repeat(4_000_000)),
        "limit of 4000000 objects",
    );
    refuses_each(&desk, "model a.toml", "a.toml", &[endless]);
    refuses_each(&desk, "model a.json", "a.json", &[vast]);
}

#[test]
fn sweeps() {
    let cases = [
        "grid.seed = { from = 0, to = 9223372036854775807 }",
        "grid.errors.timing = { from = 0, to = 1e300, step = 1e-300 }",
        "grid.errors.timing = { from = 0, to = 1, count = 1000001 }",
        "grid = { seed = { from = 1, to = 1000 }, episodes = { from = 1, to = 1001 } }",
        "random = { samples = 1000001, errors.timing = { from = 0, to = 1 } }",
    ];
    let cases = cases.map(|axes| {
        (
            format!("settings.scenario = 'a.txt'\n{axes}"),
            "limit of 1000000",
        )
    });
    refuses_each(
        &Desk::with(&[("a.txt", LEVEL)]),
        "sweep a.toml",
        "a.toml",
        &cases,
    );
}

#[test]
fn counts_in_flags() {
    let desk = Desk::with(&[("site.toml", SITE), ("a.txt", LEVEL)]);
    let deep = format!("train site.toml --hidden 1{}", ",4096".repeat(4));
    for (arguments, words) in [
        ("rank a.txt --episodes 10000001", "10000000"),
        ("rank a.txt --precision nan", "from 0 to 1"),
        ("generate --difficulty 1 --count 501", "500"),
        ("generate --difficulty 1 --length 1001", "1000"),
        ("patrol site.toml --batches 50001", "50000"),
        ("train site.toml --hidden 4097", "from 1 to 4096"),
        (&deep, "limit of 16384"),
        (
            "train site.toml --horizon 100000000",
            "does not fit in memory",
        ),
    ] {
        refuses(&desk, arguments, &[words]);
    }
}

#[test]
fn a_checkpoint_without_slots() {
    let desk = Desk::with(&[("site.toml", SITE)]);
    let (code, told) = capped(&desk, "train site.toml --slots 1 --horizon 16 --steps 16");
    assert_eq!(code, Some(0), "{told}");
    let path = desk.path("results/train-001/checkpoint.safetensors");
    let mut bytes = fs::read(&path).unwrap();
    let key = br#"episodes\":["#;
    let start = key.len() + bytes.windows(key.len()).position(|own| own == key).unwrap();
    let list = bytes[start..].iter_mut().take_while(|byte| **byte != b']');
    list.for_each(|byte| *byte = b' ');
    fs::write(&path, bytes).unwrap();
    let words = ["checkpoint.safetensors", "has no slots"];
    refuses(&desk, "train --resume results/train-001 --steps 32", &words);
}
