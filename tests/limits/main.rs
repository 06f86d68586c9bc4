//! Just past each limit, the real binary refuses with the file and the limit, in little memory.
#![cfg(target_os = "linux")]

#[allow(dead_code)]
#[path = "../cli/desk.rs"]
mod desk;
mod levels;
mod runs;
mod sites;
mod stories;
mod tables;

use desk::Desk;
use std::fs::{self, File};
use std::process::Command;

/// A gibibyte of address space, and a minute of CPU time.
const CAPPED: &str = r#"ulimit -v 1048576 && ulimit -t 60 && exec "$@""#;

/// The exit code, which a signal has none of, and what was told on one line.
fn capped(desk: &Desk, arguments: &str) -> (Option<i32>, String) {
    let output = Command::new("sh")
        .args([
            "-c",
            CAPPED,
            "sh",
            env!("CARGO_BIN_EXE_seta"),
            "--threads=1",
        ])
        .args(arguments.split(' '))
        .current_dir(&desk.0)
        .output()
        .unwrap();
    let told = String::from_utf8_lossy(&output.stderr);
    let words: Vec<_> = told.split_whitespace().collect();
    (output.status.code(), words.join(" "))
}

/// The message must have each of the `words`, and be short whatever it quotes.
#[track_caller]
fn refuses(desk: &Desk, arguments: &str, words: &[&str]) {
    let (code, told) = capped(desk, arguments);
    let is_clear = words.iter().all(|word| told.contains(word)) && told.len() < 3000;
    assert!(
        code == Some(2) && is_clear,
        "{words:?}: {code:?}, {told:.1000}"
    );
}

/// Writes each text to `file` in turn. Its refusal must name the file, and have the words beside it.
#[track_caller]
fn refuses_each(desk: &Desk, arguments: &str, file: &str, cases: &[(String, &str)]) {
    for (text, words) in cases {
        fs::write(desk.path(file), text).unwrap();
        refuses(desk, arguments, &[file, words]);
    }
}

/// So many copies of a text, in which `#` counts from 0.
fn numbered(text: &str, count: usize) -> String {
    let copies = (0..count).map(|number| text.replace('#', &number.to_string()));
    copies.collect()
}

#[test]
fn a_file_that_is_a_byte_too_large_is_refused() {
    let desk = Desk::with(&[("level.txt", "-M\nXXXXXXXX\n"), ("model.toml", "[state.A]")]);
    for (command, file, mebibytes) in [
        ("rank", "a.txt", 16),
        ("rank", "a.tmx", 128),
        ("rank", "a.ldtk", 128),
        ("rank level.txt --physics", "a.toml", 4),
        ("rank level.txt --legend", "a.json", 16),
        ("replay level.txt --inputs", "a.csv", 16),
        ("fit", "a.csv", 16),
        ("calibrate", "a.csv", 16),
        ("test", "a.toml", 4),
        ("patrol", "a.toml", 4),
        ("sweep", "a.toml", 4),
        ("game", "a.toml", 4),
        ("analyse", "a.csv", 256),
        ("sickness train", "a.csv", 16),
        ("story", "a.twee", 64),
        ("model", "a.graphml", 16),
        ("model model.toml --replay", "a.json", 256),
    ] {
        let sparse = File::create(desk.path(file)).unwrap();
        sparse.set_len((mebibytes << 20) + 1).unwrap();
        let limit = format!("{file}:1:1: the file is over the limit of {mebibytes} MiB");
        refuses(&desk, &format!("{command} {file}"), &[&limit]);
        fs::remove_file(desk.path(file)).unwrap();
    }
    // Weights have no lines.
    let sparse = File::create(desk.path("a.safetensors")).unwrap();
    sparse.set_len((4096 << 20) + 1).unwrap();
    let limit = "a.safetensors: the file is over the limit of 4096 MiB";
    refuses(&desk, "rank level.txt --player a.safetensors", &[limit]);
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let desk = Desk::with(&[]);
    for (command, file, start, nest, words) in [
        ("rank", "a.tmx", "<map >", "<group>", "limit of 64 nested"),
        (
            "rank",
            "a.tmj",
            r#"{"tilewidth":1,"layers":"#,
            r#"[{"layers":"#,
            "recursion limit",
        ),
        ("rank", "a.ldtk", r#"{"a":"#, "[", "EOF"),
        ("patrol", "a.toml", "a=", "[", "recursion depth"),
        ("sweep", "a.toml", "a=", "{a=", "recursion depth"),
        (
            "model",
            "a.graphml",
            "<graphml>",
            "<graph>",
            "ends too early",
        ),
        ("analyse", "a.jsonl", "", r#"{"a":"#, "recursion limit"),
        (
            "story",
            "a.twee",
            ":: A\n",
            "(if: true)[",
            "limit of 64 deep",
        ),
        (
            "story",
            "a.twee",
            ":: A\n<</if>>",
            "<<if $a>>",
            "limit of 64 deep",
        ),
    ] {
        let text = start.to_owned() + &nest.repeat(100_000);
        refuses_each(&desk, &format!("{command} {file}"), file, &[(text, words)]);
    }
}
