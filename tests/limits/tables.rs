//! Traces, whose tables are read as all others are.

use crate::{Desk, numbered, refuses, refuses_each};

#[test]
fn sheets() {
    let header = |columns: usize| format!("t,play{}\n", numbered(",c#", columns - 2));
    let cases = [
        ("title\n".repeat(1000) + "t,x\n0,1", "no header"),
        (header(10_001), "limit of 10000 columns"),
        (
            header(10_000) + &"0\n".repeat(10_001),
            "limit of 10000 rows",
        ),
        (
            header(2) + &"0\n".repeat(5_000_001),
            "limit of 5000000 rows",
        ),
        (
            header(1000) + &numbered("0,#\n", 2001),
            "limit of 2000 plays",
        ),
        (
            format!("t,event,attention\n{}", numbered("#,e#,1\n", 201)),
            "limit of 200 kinds",
        ),
        ("t,x\n0,0\n2e15,0".into(), "within 1e15"),
        ("t,x\n0,-3e38\n1,3e38".into(), "within ±1e15"),
        (
            format!("t,x\n{},0", "é".repeat(1 << 20)),
            "must be a number",
        ),
    ];
    refuses_each(&Desk::with(&[]), "analyse a.csv", "a.csv", &cases);
}

#[test]
fn json_lines() {
    let keys = |count| numbered(r#""k#": 1, "#, count) + r#""t": 0"#;
    let long = "k".repeat(1 << 19);
    let cases = [
        (
            format!(r#"{{"t": [{}0]}}"#, "0,".repeat(1 << 19)),
            "limit of 1 MiB",
        ),
        (format!("{{{}}}", keys(1000)), "limit of 1000 keys"),
        (
            format!(r#"{{"{long}": {{{}}}}}"#, keys(5000)),
            "limit of 200 bytes",
        ),
    ];
    refuses_each(&Desk::with(&[]), "analyse a.jsonl", "a.jsonl", &cases);
}

#[test]
fn goals() {
    let desk = Desk::with(&[("a.csv", "t,x\n0,1")]);
    for (formula, words) in [
        ("x>1|".repeat(500) + "true", "limit of 2000 characters"),
        (
            "(".repeat(61) + "x>1" + &")".repeat(61),
            "at most 60 levels",
        ),
    ] {
        refuses(
            &desk,
            &format!("analyse a.csv --goal Sat({formula})"),
            &[words],
        );
    }
}
