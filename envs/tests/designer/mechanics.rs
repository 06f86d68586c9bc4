//! What levels can hold.

use crate::{play, stage};
use seta_envs::platformer::Frame;
use seta_envs::platformer::sim::layout::button::{DOWN, JUMP, LEFT, RIGHT, UP};

const PLAIN: &str = "like = 'plain'";

fn end(physics: &str, rows: &[&str], script: &[(i32, usize)]) -> Frame {
    play(&stage(physics, rows), script).pop().unwrap()
}

#[test]
fn a_ladder_leads_up_and_down_through_a_floor() {
    let rows = ["---F-", "XHXXX", "-H---", "-H---", "MH---", "XXXXX"];
    let script = [(RIGHT, 8), (UP, 80), (0, 30), (DOWN, 80)];
    let frames = play(&stage(PLAIN, &rows), &script);
    assert!(
        (frames[20].y - frames[40].y - 30.0).abs() < 0.01,
        "90 pixels a second"
    );
    assert_eq!(
        (frames[118].x, frames[118].y, frames[198].y),
        (24.0, 15.0, 79.0)
    );
    assert_eq!(
        end(PLAIN, &rows, &[script[0], script[1], (RIGHT, 40)]).status,
        "clear"
    );
}

#[test]
fn slopes_are_walked_without_leaving_the_ground() {
    let rows = [
        "-------------",
        r"---/X\-------",
        r"M-/XXX\/\---F",
        "XXXXXXXXXXXXX",
    ];
    for physics in [
        PLAIN,
        "",
        "like = 'plain'\nplayer = { width = 30, height = 40 }",
    ] {
        let frames = play(&stage(physics, &rows), &[(0, 2), (RIGHT, 200)]);
        assert_eq!(frames.last().unwrap().status, "clear");
        assert!(
            frames[2..].iter().all(|frame| frame.on_ground == 1),
            "{physics}"
        );
        assert_eq!(
            frames.iter().map(|frame| frame.y).fold(99.0, f64::min),
            15.0
        );
    }
    // Its high side is a wall, and an enemy walks over it too.
    assert!(end(PLAIN, &[r"M-\--F", "XXXXXX"], &[(RIGHT, 99)]).x < 32.0);
    assert_eq!(
        end(PLAIN, &["-", r"M-/\-g--F", "XXXXXXXXX"], &[(0, 200)]).status,
        "goomba"
    );
}

#[test]
fn a_spring_throws_to_its_height_whatever_is_held() {
    let frames = play(
        &stage(
            "like = 'plain'\njump.spring = 100",
            &["MJ--------F", "XXXXXXXXXXX"],
        ),
        &[(RIGHT, 8), (0, 50)],
    );
    assert!(
        (frames
            .iter()
            .map(|frame| 15.0 - frame.y)
            .fold(0.0, f64::max)
            - 100.0)
            .abs()
            < 0.5
    );
}

#[test]
fn hazards_take_hit_points_and_lava_takes_all() {
    let status = |points: u8, row: &str| {
        let physics =
            format!("like = 'plain'\nplayer = {{ hit_points = {points}, safe_time = 0.4 }}");
        end(&physics, &[row, "XXXXXXXXXXXXXXXXXXXX"], &[(RIGHT, 300)]).status
    };
    assert_eq!(
        [1, 2, 3].map(|points| status(points, "M-^------^-------F")),
        ["hazard", "hazard", "clear"]
    );
    assert_eq!(
        [1, 2].map(|points| status(points, "M--------y-------F")),
        ["spiky", "clear"]
    );
    assert_eq!(status(9, "M-~--------------F"), "deadly zone");
}

#[test]
fn a_lift_carries_its_rider() {
    let frames = play(
        &stage(PLAIN, &["-M------------F", "============XXX"]),
        &[(0, 130)],
    );
    assert!(
        (frames[130].x - frames[10].x - 96.0).abs() < 0.1 && frames[130].y == 15.0,
        "48 pixels a second"
    );
    let frames = play(
        &stage(PLAIN, &["-M-F", "-=-X", "-=--", "-=--", "-=--"]),
        &[(0, 120)],
    );
    assert!(frames[12..].iter().all(|frame| frame.on_ground == 1));
    assert!((frames[59].y - 63.0).abs() < 0.1 && (frames[119].y - 15.0).abs() < 0.1);
}

#[test]
fn a_door_opens_only_for_its_key() {
    let rows = ["XXXXXXXXX", "+--M-&--F", "XXXXXXXXX"];
    assert!(end(PLAIN, &rows, &[(RIGHT, 200)]).x < 80.0);
    assert_eq!(
        end(PLAIN, &rows, &[(LEFT, 30), (RIGHT, 200)]).status,
        "clear"
    );
}

#[test]
fn an_exit_may_be_anywhere_and_must_be_touched() {
    assert_eq!(
        end(PLAIN, &["F---M", "XXXXX"], &[(LEFT, 60)]).status,
        "clear"
    );
    let rows = [
        "------F-----",
        "------------",
        "M-----------",
        "XXXXXXXXXXXX",
    ];
    assert_eq!(end(PLAIN, &rows, &[(RIGHT, 200)]).status, "running");
    assert_eq!(
        end(PLAIN, &rows, &[(RIGHT, 32), (RIGHT | JUMP, 30)]).status,
        "clear"
    );
}

#[test]
fn an_enemy_is_what_its_data_say() {
    let ending = |goomba: &str, script: &[(i32, usize)]| {
        let physics = format!("like = 'plain'\n[sprites.goomba]\n{goomba}");
        let last = end(
            &physics,
            &["-", "M-----g-----------F", "XXXXXXXXXXXXXXXXXXX"],
            script,
        );
        (last.status, last.frame)
    };
    // It is 96 pixels away, and touches at half of both widths.
    assert_eq!(
        ending("speed = 60\nwidth = 20", &[(0, 200)]),
        ("goomba".into(), 80)
    );
    assert_eq!(
        ending("speed = 60\npath = [[-60, 0]]", &[(0, 200)]).0,
        "running"
    );
    assert_eq!(
        ending("speed = 60\npath = [[-90, 0]]", &[(0, 200)]).0,
        "goomba"
    );
    let leap = [(0, 2), (RIGHT | JUMP, 42), (0, 12)];
    assert_eq!(ending("speed = 0", &leap).0, "running");
    assert_eq!(ending("speed = 0\nstompable = false", &leap).0, "goomba");
}
