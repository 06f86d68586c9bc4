//! Games that break down.

use crate::Table;
use crate::mock::{connected, plain_info, serve};
use serde_json::{Value, json};
use seta_envs::remote::Wire;
use seta_envs::remote::godot::{Game, Level, Remote};
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

const GOOD: &str = r#"{"type":"step","obs":[{"obs":[0,0]}],"reward":[1],"done":[false]}"#;

fn framed(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat()
}

/// The error of a game that does this in answer to its third action.
fn error_after(breakdown: impl FnOnce(TcpStream) + Send + 'static) -> String {
    let game = Game {
        timeout: 2.0,
        ..Game::default()
    };
    let (remote, _) = connected(game, |stream| {
        let mut wire = Wire::new(stream.try_clone().unwrap(), Duration::from_secs(60));
        let (info, reset) = (plain_info(1, 2).to_string(), GOOD.replace("step", "reset"));
        wire.receive().unwrap();
        for answer in [&info, &reset, GOOD, GOOD] {
            wire.receive().unwrap();
            wire.send(answer.as_bytes()).unwrap();
        }
        wire.receive().unwrap();
        breakdown(stream);
    });
    let mut table = Table::new(remote.unwrap());
    table.reset(0).unwrap();
    (0..2).for_each(|_| table.step(&[true], &[0.0]).unwrap());
    let error = table.step(&[true], &[1.0]).unwrap_err();
    assert_eq!(table.reset(0), Err(error.clone()));
    let kept = table.remote.post_mortem().unwrap();
    let actions = json!([[{ "go": 0 }, { "go": 0 }, { "go": 1 }]]);
    assert_eq!(kept["processes"][0]["actions"], actions);
    assert!(error.0.starts_with("mock, after 2 steps: "), "{error}");
    error.0
}

fn hang(mut stream: TcpStream) {
    let _ = stream.read(&mut [0]);
}

#[track_caller]
fn says(error: &str, words: &str) {
    assert!(error.contains(words), "{error}");
}

#[test]
fn a_game_that_closes() {
    says(&error_after(drop), "closed the connection");
}

#[test]
fn a_game_that_hangs() {
    says(&error_after(hang), "did not answer within 2 s");
}

#[test]
fn a_part_of_a_frame() {
    let cut = |bytes| error_after(move |mut game| game.write_all(&framed(GOOD)[..bytes]).unwrap());
    says(&cut(2), "part of a frame: 2 of the 4 bytes");
    says(&cut(14), &format!("a frame: 10 of {} bytes", GOOD.len()));
}

#[test]
fn a_frame_that_drips_for_longer_than_the_timeout() {
    let error = error_after(|mut game| {
        for byte in framed(GOOD) {
            if game.write_all(&[byte]).is_ok() {
                std::thread::sleep(Duration::from_millis(100));
            }
        }
    });
    says(&error, "within 2 s, after only part of a frame");
}

#[test]
fn a_huge_frame() {
    let error = error_after(|mut game| {
        game.write_all(&u32::MAX.to_le_bytes()).unwrap();
        hang(game);
    });
    says(&error, "4294967295 bytes, and the limit is 16 MiB");
}

#[test]
fn answers_that_make_no_sense() {
    let deep = "[".repeat(100_000);
    let cases = [
        (GOOD, "", "no valid JSON"),
        (GOOD, &deep, "no valid JSON"),
        (GOOD, "[1]", "type `step` was due"),
        ("step", "reset", "type `step` was due"),
        ("[0,0]", "[0,nan]", "[0,nan]"),
        ("[0,0]", "[0,null]", "`null`, which is no finite number"),
        ("[0,0]", "[0,1e39]", "no finite number"),
        ("[0,0]", "[0,0,0]", "has 3 numbers, but its space has 2"),
        (r#"{"obs":[0,0]}"#, "{}", "`obs` is missing"),
        (r#"{"obs":[0,0]}"#, "", "one entry for each agent"),
        ("[1]", r#"["x"]"#, "`reward` is"),
        ("false", "7", "`done` is"),
        ("false", "true", "success is unknown"),
    ];
    for (good, bad, words) in cases {
        let frame = framed(&GOOD.replace(good, bad));
        let error = error_after(move |mut game| game.write_all(&frame).unwrap());
        says(&error, words);
    }
}

#[test]
fn spaces_that_cannot_be_played() {
    let button = |size: u64| json!({ "action_type": "discrete", "size": size });
    let sense = |size: Value| json!({ "space": "box", "size": size });
    let (seen, acted) = ("observation_space", "action_space");
    let image = json!({ "camera_2d": sense(json!([3, 8, 8])) });
    let vast = json!({ "a": sense(json!([1e9])) });
    let many = json!({ "a": button(100), "b": button(100) });
    let unlike = json!([{ "a": button(2) }, { "a": button(3) }]);
    let wordy = json!({ "a".repeat(9 << 20): button(2) });
    let cases = [
        (acted, wordy, "limit of 16 MiB for a frame"),
        ("n_agents", json!(0), "`n_agents` is `0`"),
        ("n_agents", json!(1e12), "from 1 to 4096"),
        (seen, json!({}), "must name its parts"),
        (seen, json!({ "a": { "space": "repeated" } }), "`box` and"),
        (seen, image, "is an image"),
        (seen, json!({ "a": sense(json!([-1])) }), "needs a `size`"),
        (seen, vast, "the limit is"),
        (acted, json!({ "a": { "action_type": "x" } }), "Seta takes"),
        (acted, json!({ "a": button(0) }), "needs a `size`"),
        (acted, many, "combinations"),
        (acted, unlike, "different spaces"),
    ];
    for (key, value, words) in cases {
        let mut info = plain_info(2, 2);
        info[key] = value;
        let play = move |stream| serve(stream, |_| info.to_string());
        says(&connected(Game::default(), play).0.err().unwrap().0, words);
    }
}

#[test]
fn a_game_that_never_connects() {
    let game = Game {
        listen: Some((Ipv4Addr::LOCALHOST, 0).into()),
        start_timeout: 0.05,
        ..Game::default()
    };
    let error = Remote::start(&game, &[Level::default()], 0).err().unwrap();
    says(&error.0, "no game connected to 127.0.0.1:");
}
