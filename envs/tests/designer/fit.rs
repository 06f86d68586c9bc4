//! Recovering a physics from play under it.

use crate::stage;
use seta_core::Stream;
use seta_envs::platformer::sim::layout::button::{DASH, JUMP, LEFT, RIGHT, SPEED};
use seta_envs::platformer::{Fit, Frame, Take, fit};

/// Two minutes of random buttons among walls and ledges, with positions as `place` writes them.
fn recording(physics: &str, place: impl Fn(&Frame) -> String) -> String {
    let row = |inner: &str| format!("X{inner:-<120}X");
    let mut rows = vec!["X".repeat(122), row("F"), "X".repeat(122)];
    rows.extend(vec![row(""); 14]);
    rows.extend([
        row(&("-".repeat(60) + "M")),
        row(&"-----XXXX---".repeat(10)),
    ]);
    rows.extend(vec![row(""); 2]);
    rows.extend([
        row(&"XX----------------------------".repeat(4)),
        "X".repeat(122),
    ]);
    let stage = stage(
        &format!("time_limit = [600, 0]\n{physics}"),
        &rows.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    let luck = |purpose: &str, frame: u64, span: u64| {
        Stream::new(1).purpose(purpose).number(frame / span).word()
    };
    let held = |frame: u64| {
        let way = [LEFT, RIGHT, RIGHT, LEFT, 0][luck("way", frame, 47) as usize % 5];
        let on = |purpose, span, odds| i32::from(luck(purpose, frame, span) % odds == 0);
        way | (SPEED * on("run", 190, 2))
            | (JUMP * on("jump", 13, 3) * on("calm", 300, 2))
            | (DASH * on("dash", 5, 40))
    };
    let frames = stage.frames(&(0..7200).map(held).collect::<Vec<_>>());
    let line = |f: &Frame| {
        format!(
            "{},{},{},{},{},{},{}\n",
            f.frame,
            f.left,
            f.right,
            f.speed,
            f.jump,
            f.dash,
            place(f)
        )
    };
    "frame,left,right,speed,jump,dash,x,y\n".to_owned()
        + &frames.iter().map(line).collect::<String>()
}

fn fitted(text: &str, rate: f64) -> Result<Fit, String> {
    fit(&Take::parse("a.csv", text).unwrap(), Some(rate), None)
}

fn check(found: &Fit, expected: &[(&str, &str, f64)]) {
    for &(table, key, value) in expected {
        let own = found
            .physics
            .get(table)
            .and_then(|table| table.get(key)?.as_float());
        assert!(
            own.is_some_and(|own| (own - value).abs() <= 0.02 * value),
            "{table}.{key} should be {value}:\n{}",
            found.physics
        );
    }
}

#[test]
fn a_designers_physics_is_recovered() {
    let physics = "frame_rate = 60\n\
        run = { speed = 180, walk_speed = 110, acceleration = 900, deceleration = 1500, air_control = 0.5 }\n\
        jump = { height = 70, time_to_apex = 0.36, fall_gravity = 1700, top_falling_speed = 330, cut = 0.4, air_jumps = 1, air_height = 30 }\n\
        dash = { speed = 400, time = 0.1, cooldown = 0.2 }";
    let expected = [
        ("run", "speed", 180.0),
        ("run", "walk_speed", 110.0),
        ("run", "acceleration", 900.0),
        ("run", "deceleration", 1500.0),
        ("run", "drag", 0.0),
        ("run", "air_control", 0.5),
        ("jump", "height", 70.0),
        ("jump", "time_to_apex", 0.36),
        ("jump", "fall_gravity", 1700.0),
        ("jump", "top_falling_speed", 330.0),
        ("jump", "cut", 0.4),
        ("jump", "air_height", 30.0),
        ("dash", "speed", 400.0),
        ("dash", "time", 0.1),
    ];
    // With y down, and with y up.
    for up in [1.0, -1.0] {
        check(
            &fitted(
                &recording(physics, |frame| format!("{},{}", frame.x, up * frame.y)),
                60.0,
            )
            .unwrap(),
            &expected,
        );
    }
}

#[test]
fn the_presets_are_recovered() {
    let exact = |frame: &Frame| format!("{},{}", frame.x, frame.y);
    let mario = [
        ("run", "speed", 327.3),
        ("run", "drag", 3.496),
        ("jump", "height", 66.5),
        ("jump", "time_to_apex", 0.2667),
        ("jump", "drag", 4.876),
    ];
    check(&fitted(&recording("", exact), 30.0).unwrap(), &mario);
    let iv4xr = fitted(
        &recording("like = 'iv4xr'\nplayer.height = 30", exact),
        60.0,
    )
    .unwrap();
    check(
        &iv4xr,
        &[
            ("run", "speed", 350.0),
            ("run", "drag", 7.67),
            ("jump", "height", 176.4),
            ("jump", "time_to_apex", 0.35),
        ],
    );
    assert_eq!(iv4xr.physics["jump"]["variable"].as_bool(), Some(false));
}

#[test]
fn a_recording_that_cannot_tell_is_refused() {
    let rounded = recording("like = 'plain'", |frame| {
        format!("{},{}", frame.x.round(), frame.y.round())
    });
    assert!(
        fitted(&rounded, 60.0)
            .unwrap_err()
            .contains("before they are rounded")
    );
    assert!(
        fitted("frame,left,right,jump,x,y\n1,0,0,0,5,5\n2,0,0,0,5,5", 60.0)
            .unwrap_err()
            .contains("never moves")
    );
}

#[test]
fn jitter_at_rest_is_no_jump_in_the_air() {
    let jittery =
        |frame: &Frame| format!("{},{}", frame.x, frame.y + 1e-5 * (frame.frame % 3) as f64);
    let found = fitted(&recording("like = 'plain'", jittery), 60.0).unwrap();
    assert!(
        found.physics["jump"].get("air_jumps").is_none(),
        "{}",
        found.physics
    );
    check(&found, &[("jump", "height", 56.0)]);
}
