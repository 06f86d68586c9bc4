//! Each word of a physics against what is measured.

use crate::{play, stage};
use proptest::prelude::*;
use seta_envs::platformer::sim::layout::button::{DASH, JUMP, RIGHT, SPEED};
use seta_envs::platformer::{Frame, Stage};

/// Tiles of 16 pixels: a floor that is 40 long, and a drop.
fn field(physics: &str) -> Stage {
    let (floor, low) = ("X".repeat(40), "X".repeat(200));
    stage(
        physics,
        &[&["-M", &floor][..], &["-"; 60], &[&low]].concat(),
    )
}

fn highest(frames: &[Frame]) -> f64 {
    frames
        .iter()
        .map(|frame| frames[0].y - frame.y)
        .fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        cases: 300,
        ..ProptestConfig::default()
    })]

    /// The apex may lie between two frames, so it is found from the rise's parabola.
    #[test]
    fn a_jump_has_the_stated_height_and_time(
        tile in prop::sample::select(vec![1.0, 8.0, 16.0, 35.0, 128.0]),
        rate in prop::sample::select(vec![30.0, 50.0, 60.0, 120.0]),
        tiles in 1.0..7.0f64,
        apex in 0.2..0.8f64,
        heavier in 1.0..2.0f64,
    ) {
        let height = tiles * tile;
        let gravity = heavier * 2.0 * height / apex / apex;
        let physics = format!("tile = {tile}\nframe_rate = {rate}\njump = {{ height = {height}, time_to_apex = {apex}, fall_gravity = {gravity} }}");
        let frames = play(&field(&physics), &[(0, 3), (JUMP, 200)]);
        let rises: Vec<_> = frames[3..].windows(2).map(|pair| pair[0].y - pair[1].y).take_while(|&rise| rise > 0.0).collect();
        let fade = (rises[0] - rises[rises.len() - 1]) / (rises.len() - 1) as f64;
        let time = (rises[0] / fade + 0.5) / rate;
        prop_assert!((highest(&frames) / height - 1.0).abs() < 0.01, "{}", highest(&frames));
        prop_assert!((time / apex - 1.0).abs() < 0.01, "{time}");
        prop_assert!((rises.len() as f64 - apex * rate).abs() < 1.0);
    }

    #[test]
    fn a_run_has_the_stated_speed_and_acceleration(speed in 60.0..400.0f64, seconds in 0.1..0.6f64, drag in 0.0..1.0f64) {
        let physics = format!("frame_rate = 60\nrun = {{ speed = {speed}, acceleration = {}, drag = {drag} }}", speed / seconds);
        let frames = play(&field(&physics), &[(0, 2), (RIGHT, 80)]);
        let speed_at = |frame: usize| (frames[frame].x - frames[frame - 1].x) * 60.0;
        prop_assert!((speed_at(82) / speed - 1.0).abs() < 0.01);
        prop_assert!((speed_at(3) * 60.0 * seconds / speed - 1.0).abs() < 0.01);
    }
}

#[test]
fn the_default_keeps_its_jump_and_speed_at_any_frame_rate() {
    for rate in [30, 60, 120] {
        let stage = field(&format!("frame_rate = {rate}"));
        assert!((highest(&play(&stage, &[(0, 3), (JUMP, 99)])) - 66.5).abs() < 0.1);
        let frames = play(&stage, &[(RIGHT | SPEED, 2 * rate)]);
        assert!(
            ((frames[2 * rate].x - frames[2 * rate - 1].x) * rate as f64 / 327.3 - 1.0).abs()
                < 0.01
        );
    }
}

#[test]
fn letting_go_shortens_only_a_variable_jump() {
    let tap = |more: &str| {
        highest(&play(
            &field(&format!("like = 'plain'\n{more}")),
            &[(0, 3), (JUMP, 4), (0, 60)],
        ))
    };
    assert!((tap("jump.variable = false") - 56.0).abs() < 0.1);
    assert!(tap("jump.cut = 0") < tap("") && tap("") < 35.0);
}

#[test]
fn a_fall_gains_by_its_own_gravity_up_to_its_top_speed() {
    let frames = play(
        &field("like = 'plain'\njump = { fall_gravity = 1800, top_falling_speed = 300 }"),
        &[(RIGHT, 340)],
    );
    let drops: Vec<_> = frames
        .windows(2)
        .map(|pair| (pair[1].y - pair[0].y) * 60.0)
        .filter(|&drop| drop > 1.0)
        .collect();
    assert!((drops[3] - drops[2] - 30.0).abs() < 0.1, "{drops:?}");
    assert!((drops[30] - 300.0).abs() < 0.1);
}

#[test]
fn coyote_time_and_the_buffer_last_as_long_as_stated() {
    let stage = field("like = 'plain'\njump = { coyote_time = 0.1, buffer = 0.1 }");
    let off = play(&stage, &[(RIGHT, 400)])
        .iter()
        .skip(3)
        .find(|frame| frame.on_ground == 0)
        .unwrap()
        .frame;
    let jumps = |late: usize| {
        play(&stage, &[(RIGHT, off + late - 1), (JUMP, 1)])
            .last()
            .unwrap()
            .vy
            < 0.0
    };
    assert_eq!([1, 6, 7].map(jumps), [true, true, false]);

    let hop = [(0, 3), (JUMP, 10)];
    let lands = play(&stage, &[hop[0], hop[1], (0, 90)])[13..]
        .iter()
        .find(|frame| frame.on_ground == 1)
        .unwrap()
        .frame;
    let jumps = |early: usize| {
        play(
            &stage,
            &[hop[0], hop[1], (0, lands - 13 - early), (JUMP, early + 2)],
        )
        .last()
        .unwrap()
        .vy < 0.0
    };
    assert_eq!([0, 6, 7].map(jumps), [true, true, false]);
}

#[test]
fn air_control_scales_steering_in_the_air() {
    let drift = |share: f64| {
        let frames = play(
            &field(&format!("like = 'plain'\nrun.air_control = {share}")),
            &[(0, 3), (JUMP, 2), (JUMP | RIGHT, 4)],
        );
        frames.last().unwrap().x - frames[0].x
    };
    assert!(drift(0.0) == 0.0 && (drift(0.5) / drift(1.0) - 0.5).abs() < 0.01);
}

#[test]
fn a_double_jump_adds_its_height_once() {
    let frames = play(
        &field("like = 'agile'"),
        &[(0, 3), (JUMP, 23), (0, 1), (JUMP, 21), (0, 1), (JUMP, 40)],
    );
    assert!(
        (highest(&frames) - 96.0).abs() < 1.0,
        "{}",
        highest(&frames)
    );
}

#[test]
fn a_dash_goes_its_way_level_and_once_in_a_flight() {
    let stage = field("like = 'agile'\ndash.cooldown = 0");
    let frames = play(&stage, &[(0, 3), (JUMP, 20), (DASH, 9), (0, 12), (DASH, 3)]);
    assert!((frames[32].x - frames[23].x - 54.0).abs() < 0.01 && frames[32].y == frames[23].y);
    assert_eq!(frames[47].x, frames[44].x);
}

#[test]
fn a_wall_slows_a_fall_and_throws_the_player_off() {
    let stage = stage(
        "like = 'agile'\njump.air_jumps = 0",
        &[&["-MX-F"][..], &["--X"; 20], &["XXXXX"]].concat(),
    );
    let frames = play(&stage, &[(RIGHT, 60), (RIGHT | JUMP, 30)]);
    assert!(((frames[60].y - frames[59].y) * 60.0 - 80.0).abs() < 0.1);
    assert!(frames[68].x < frames[60].x - 15.0);
    assert!((highest(&frames[60..]) - 48.0).abs() < 0.5);
}
