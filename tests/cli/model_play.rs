//! `seta model --connect`, against games that misbehave on the wire.

use crate::desk::Desk;
use serde_json::{Value, json};
use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

const LAMP: &str = r#"
view.lamp.text = "off"
state = { Off = {}, On = {} }
transition = [
  { name = "look", from = "Off" },
  { name = "on", from = "Off", to = "On", trigger = "on", action = "view.lamp.text = 'on'" },
  { name = "off", from = "On", to = "Off", trigger = "off", action = "view.lamp.text = 'off'" },
]
"#;

fn view(text: &str) -> Vec<u8> {
    let fields = [
        ("view state", 48),
        ("lamp", 24),
        ("visible", 24),
        (text, 512),
        ("", 12),
    ];
    let padded = fields.map(|(words, size)| format!("{words:\0<size$}"));
    [&620u32.to_le_bytes(), padded.concat().as_bytes()].concat()
}

/// The address of a lamp that does `fault` in place of going off, if that says so.
fn lamp(fault: fn(&mut TcpStream) -> bool) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (mut frame, mut text) = ([0; 624], "off");
            while stream.read_exact(&mut frame).is_ok() {
                match &frame[52..55] {
                    b"on\0" => text = "on",
                    b"off" if fault(&mut stream) => continue,
                    b"off" => text = "off",
                    _ => {}
                }
                let _ = stream.write_all(&view(text));
            }
        }
    });
    address
}

fn play(desk: &Desk, address: &str, flags: &str, code: i32) -> Value {
    desk.json(
        &format!("model lamp.toml --settle 0 --connect {address} {flags}"),
        code,
    )
}

#[test]
fn each_fault_of_a_game_is_a_failure_with_the_steps_so_far() {
    type Fault = fn(&mut TcpStream) -> bool;
    let cases: [(Fault, &str, &str); 6] = [
        (|_| true, "time-out", "did not answer within 1 s"),
        (
            |stream| stream.shutdown(std::net::Shutdown::Both).is_ok(),
            "closed",
            "closed",
        ),
        (
            |stream| stream.write_all(&view("off")[..300]).is_ok(),
            "garbled",
            "296 of 620",
        ),
        (
            |stream| stream.write_all(&[255; 4]).is_ok(),
            "garbled",
            "limit is 16 MiB",
        ),
        (
            |stream| stream.write_all(b"\x02\0\0\0hi").is_ok(),
            "garbled",
            "2 bytes",
        ),
        (
            |stream| stream.write_all(&view("dim")).is_ok(),
            "view",
            "\"dim\"",
        ),
    ];
    std::thread::scope(|scope| {
        for (fault, kind, words) in cases {
            scope.spawn(move || {
                let (desk, address) = (Desk::with(&[("lamp.toml", LAMP)]), lamp(fault));
                let found = play(
                    &desk,
                    &address,
                    "--timeout 1 --in-order look,look,on,off",
                    1,
                );
                let failure = &found["failures"][0];
                assert_eq!(
                    (&failure["kind"], &failure["edges"]),
                    (&json!(kind), &json!(["on", "off"]))
                );
                assert!(
                    failure["message"].as_str().unwrap().contains(words),
                    "{failure}"
                );
                let read =
                    |name| fs::read_to_string(desk.path("results/model-001").join(name)).unwrap();
                let saved: Value = serde_json::from_str(&read("suite.json")).unwrap();
                assert_eq!(saved["tests"], json!([["look", "look", "on", "off"]]));
                assert!(read("junit.xml").contains("<failure"));

                let again = play(
                    &desk,
                    &address,
                    "--timeout 1 --replay results/model-001/failure.json",
                    1,
                );
                assert_eq!(
                    (&again["steps"], &again["failures"][0]["kind"]),
                    (&json!(2), &json!(kind))
                );
            });
        }
    });
}

#[test]
fn a_walk_by_the_clock_is_generated_as_it_is_played() {
    let (desk, address) = (Desk::with(&[("lamp.toml", LAMP)]), lamp(|_| false));
    let found = play(
        &desk,
        &address,
        "--generator random(time_duration(0.2)&&edge_coverage(100))",
        0,
    );
    assert_eq!(
        (&found["covered"], &found["failures"]),
        (&json!(3), &json!([]))
    );
}

#[test]
fn text_too_long_for_its_field_is_refused() {
    let address = lamp(|_| false);
    for (length, code) in [(511, 0), (512, 2)] {
        let typing = format!(
            "from = \"Off\", set.lamp = \"é{}\" }}",
            "x".repeat(length - 2)
        );
        let desk = Desk::with(&[("lamp.toml", &LAMP.replace("from = \"Off\" }", &typing))]);
        let error = play(&desk, &address, "--generator tour", code)["error"].to_string();
        assert_eq!(
            error.contains("in `look`, the text") && error.contains("512 bytes"),
            code == 2
        );
    }
}

#[test]
fn a_game_that_cannot_start_and_a_stale_suite_are_errors() {
    let stale = r#"{"format": 1, "tests": [["on", "on"]]}"#;
    let desk = Desk::with(&[("lamp.toml", LAMP), ("stale.json", stale)]);
    let found = desk.json("model lamp.toml --game ./no-such-game", 2);
    assert!(
        found["error"]
            .as_str()
            .unwrap()
            .contains("cannot start ./no-such-game")
    );
    let run = desk.seta("model lamp.toml --replay stale.json --ttcn3");
    assert!(
        run.code == 2 && run.err.contains("step 2 of test 1, `on`, cannot be taken"),
        "{}",
        run.err
    );
}

#[test]
fn a_wrong_start_fails_though_no_step_is_needed() {
    let lit = LAMP.replacen("\"off\"", "\"lit\"", 1);
    let found = play(
        &Desk::with(&[("lamp.toml", &lit)]),
        &lamp(|_| false),
        "--reach Off",
        1,
    );
    assert_eq!(found["failures"][0]["edges"], json!([]));
}
