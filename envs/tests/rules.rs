//! Each thing of the default legend, on a level of a few lines.

use proptest::prelude::*;
use seta_core::{Action, Ending, Env};
use seta_envs::platformer::sim::layout::button::{DOWN, JUMP, LEFT, RIGHT, SPEED};
use seta_envs::platformer::sim::layout::{PX, at};
use seta_envs::platformer::sim::sprite::{load_sprite, slot, store_sprite, unsettle};
use seta_envs::platformer::{Frame, Level, Physics, Platformer, Stage};

fn stage(rows: &[&str]) -> Stage {
    rows.join("\n").parse().unwrap()
}

/// Buttons, each for some ticks.
fn held(script: &[(i32, usize)]) -> Vec<i32> {
    script
        .iter()
        .flat_map(|&(held, ticks)| vec![held; ticks])
        .collect()
}

fn end(stage: &Stage, script: &[(i32, usize)]) -> Frame {
    stage.frames(&held(script)).pop().unwrap()
}

/// The names of the sprites that are out after a script.
fn sprites(stage: &Stage, script: &[(i32, usize)]) -> Vec<String> {
    let (trace, looks) = (stage.trace(&held(script)), stage.picture().looks);
    let actors = trace.actors.row.iter().zip(&trace.actors.look);
    let last = actors.filter(|&(&row, _)| row as usize + 1 == trace.time.len());
    last.map(|(_, &look)| looks[look as usize].name.clone())
        .collect()
}

#[test]
fn speeds_and_the_jump_follow_their_closed_forms() {
    let flat = stage(&[&"-".repeat(200), &"X".repeat(200)]);
    assert!((end(&flat, &[(RIGHT, 150)]).vx - 0.6 * 0.89 / 0.11).abs() < 0.002);
    assert!((end(&flat, &[(RIGHT | SPEED, 150)]).vx - 1.2 * 0.89 / 0.11).abs() < 0.002);
    let top = end(&flat, &[(0, 2), (JUMP, 8)]);
    assert!((15.0 - top.y - 1.9 * (7.0 + 28.0)).abs() < 0.01);
    assert_eq!(
        end(&flat, &[(0, 2), (JUMP, 40)]).on_ground,
        1,
        "no second jump"
    );
}

#[test]
fn a_platform_holds_from_above_and_a_hidden_block_appears_from_below() {
    let jump = [(0, 2), (JUMP, 8), (0, 20)];
    let platform = stage(&["----", "%%%-", "----", "-M-F", "XXXX"]);
    assert_eq!(end(&platform, &jump).y, 15.0);
    let hidden = stage(&["----", "-2--", "----", "-M-F", "XXXX"]);
    let twice = end(&hidden, &[jump, jump].concat());
    assert_eq!((twice.y, twice.coins), (63.0, 1));
    let from_above = stage(&["-M--", "----", "-2--", "---F", "XXXX"]);
    assert_eq!(end(&from_above, &[(0, 30)]).y, 63.0);
}

#[test]
fn a_coin_is_taken_once() {
    let coins = stage(&["-M-oo----F", "XXXXXXXXXX"]);
    assert_eq!(end(&coins, &[(RIGHT, 25), (LEFT, 40)]).coins, 2);
}

#[test]
fn every_walker_hurts_from_the_side() {
    let names = [
        ("g", "goomba"),
        ("E", "goomba"),
        ("k", "green koopa"),
        ("r", "red koopa"),
        ("y", "spiky"),
    ];
    for (character, name) in names {
        let level = stage(&["", &format!("-M----{character}--F"), "XXXXXXXXXX"]);
        assert_eq!(end(&level, &[(0, 60)]).status, name);
    }
}

#[test]
fn a_stomp_removes_shells_or_clips_what_it_hits() {
    let cases = [
        ("g", None),
        ("k", Some("shell")),
        ("G", Some("goomba")),
        ("R", Some("red koopa")),
    ];
    let well = |enemy: &str| {
        stage(&[
            "XMX-",
            "X-X-",
            "X-X-",
            "X-X-",
            &format!("X{enemy}XF"),
            "XXXX",
        ])
    };
    for (enemy, left) in cases {
        let level = well(enemy);
        let frames = level.frames(&[0; 30]);
        let bounce = frames.iter().position(|frame| frame.vy < -15.0).unwrap();
        assert_eq!(
            sprites(&level, &[(0, bounce)]).first().map(String::as_str),
            left
        );
    }
    assert_eq!(end(&well("y"), &[(0, 30)]).status, "spiky");
    assert_eq!(end(&well("Y"), &[(0, 30)]).status, "winged spiky");
}

#[test]
fn only_a_red_koopa_turns_at_an_edge() {
    let ledge = |enemy: &str| stage(&["", &format!("-M-----{enemy}---F"), "XXX--XXXX--X"]);
    assert_eq!(sprites(&ledge("r"), &[(0, 300)]), ["red koopa"]);
    assert!(sprites(&ledge("k"), &[(0, 300)]).is_empty());
}

#[test]
fn a_kicked_shell_mows_down_enemies_and_breaks_bricks() {
    let level = stage(&[
        "-M-------------",
        "",
        "",
        "",
        "XkX------------",
        "X-X",
        "X-X",
        "X-------gg-S--F",
        &"X".repeat(15),
    ]);
    assert!(sprites(&level, &[(0, 28)]).contains(&"shell".to_owned()));
    let later = sprites(&level, &[(0, 55)]);
    assert_eq!(later, ["shell"]);
    let state = level.after(&[0; 55]);
    assert_eq!(state[at::USED], 1, "the one brick");
}

#[test]
fn a_cannon_fires_on_the_hundredth_tick_unless_the_player_is_beside_it() {
    let far = stage(&["-M-----*--F", "XXXXXXXXXXX"]);
    assert!(sprites(&far, &[(0, 98)]).is_empty());
    assert_eq!(sprites(&far, &[(0, 99)]), ["bullet"]);
    assert_eq!(end(&far, &[(0, 150)]).status, "bullet");
    assert!(sprites(&stage(&["-MB-F", "XXXXX"]), &[(0, 99)]).is_empty());
}

#[test]
fn a_plant_stays_down_while_the_player_is_near() {
    let rise = |rows: &[&str]| {
        let (level, mut highest) = (stage(rows), i32::MAX);
        level.play(&[0; 400], |frame, _, state| {
            for plant in level.sprites(state).filter(|_| frame > 100) {
                highest = highest.min(plant.y / PX);
            }
        });
        2 * 16 + 18 - highest
    };
    assert_eq!(rise(&["", "", "-M----TT-F", "XXXXXXTTXX"]), 21);
    assert!(rise(&["", "------M", "------TT-F", "XXXXXXTTXX"]) <= 0);
    assert!(
        sprites(&stage(&["-M--T--F", "XXXXXXXX"]), &[]).is_empty(),
        "too narrow"
    );
}

/// Hits the block above, and waits for the mushroom to come back from the wall.
const GROW: [(i32, usize); 3] = [(0, 2), (JUMP, 8), (0, 90)];

#[test]
fn a_mushroom_saves_the_player_once() {
    let level = stage(&[
        "",
        "-?",
        "",
        &format!("-M---X{}y---F", "-".repeat(20)),
        &"X".repeat(31),
    ]);
    assert_eq!(end(&level, &GROW).size, 1);
    let charge = [
        &GROW[..],
        &[(RIGHT, 12), (RIGHT | JUMP, 12), (RIGHT | SPEED, 90)],
    ]
    .concat();
    let last = end(&level, &charge);
    assert_eq!((last.size, last.status.as_str()), (0, "clear"));
}

#[test]
fn a_large_player_breaks_bricks_and_ducks() {
    let level = stage(&["", "S?", "", "-M---X-F", "XXXXXXXX"]);
    let under_brick = [(LEFT, 20), (JUMP, 8), (0, 20), (JUMP, 8)];
    let small = end(&level, &under_brick);
    let large = end(&level, &[&GROW[..], &under_brick].concat());
    assert!(small.y > 40.0 && large.y < 0.0, "{small:?} {large:?}");
    let ducked = level.after(&held(&[&GROW[..], &[(DOWN, 1)]].concat()));
    assert_eq!(ducked[at::HEIGHT], 12 * PX);
}

#[test]
fn a_flower_gives_fireballs() {
    let level = stage(&[
        "",
        "",
        "",
        "",
        "-??",
        "",
        "-M---X---------F",
        &"X".repeat(16),
    ]);
    let second = [(RIGHT, 4), (0, 20), (JUMP, 8), (0, 20)];
    let script = [&GROW[..], &[(0, 30)], &second].concat();
    assert_eq!(sprites(&level, &script), ["flower"]);
    let climb = [(RIGHT, 6), (0, 12), (JUMP, 3), (JUMP | LEFT, 7), (0, 40)];
    let script = [&script[..], &climb].concat();
    assert_eq!(end(&level, &script).size, 2);
    assert_eq!(
        sprites(&level, &[&script[..], &[(SPEED, 1)]].concat()),
        ["fireball"]
    );
}

#[test]
fn more_sprites_than_a_state_holds_are_reported() {
    let crowd =
        format!("----{}\n", "g".repeat(12)).repeat(30) + "M--------------F\nXXXXXXXXXXXXXXXX";
    let physics = Physics::parse("p", "view = [256, 1024]").unwrap();
    let level = Level::parse("a", &crowd, &Default::default()).unwrap();
    assert_eq!(
        end(&Stage::new(level, physics.into()), &[]).status,
        Stage::OVERFLOW
    );
}

#[test]
fn the_env_tells_an_ending_from_a_time_limit() {
    let mut env = Platformer::new(stage(&["-M--------F-", "XXXXX--XXXXX"]));
    let mut observation = vec![f32::NAN; env.observation_space().dimensions()];
    let mut play = |action: i32| {
        env.reset(None);
        env.observe(&mut observation);
        assert_eq!(observation[0], 1.5);
        assert!(observation.iter().all(|value| value.is_finite()));
        let steps = std::iter::repeat_with(|| env.step(&Action::Discrete(action as u32)));
        steps
            .enumerate()
            .find(|(_, step)| step.ending.is_some())
            .unwrap()
    };
    let (_, fall) = play(RIGHT);
    assert_eq!(fall.ending, Some(Ending::Failure("fall".into())));
    assert!(fall.terminated() && !fall.truncated());
    let (ticks, wait) = play(0);
    assert!(wait.truncated() && !wait.terminated());
    assert_eq!(ticks + 1, (60 + 12) * 30);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    /// What a state remembers to save work changes nothing, and a batch is its single steps.
    #[test]
    fn short_cuts_change_nothing(
        air in "((-{2,9}[gkrRK%S?U2o*T]{1,3}){8}\n-{70}\n){4}",
        floor in "X{6}([XS%]{3,9}-?){9}",
        script in prop::collection::vec((0..32, 1..12usize), 60),
    ) {
        let level: Stage = format!("{air}M\n{floor}").parse().unwrap();
        let (mut quick, mut slow) = (level.start().repeat(2), level.start());
        for action in held(&script).into_iter().map(|held| held | RIGHT) {
            // Never hurt, so that the play goes on.
            (quick[at::SAFE], slow[at::SAFE]) = (9, 9);
            slow[at::QUIET + 1] = 0;
            for own in (0..slow[at::SPRITES]).map(|index| slot(&level.rules, index)) {
                let mut sprite = load_sprite(&slow, own);
                unsettle(&mut sprite);
                store_sprite(&mut slow, own, &sprite);
            }
            level.step_batch(&mut quick, &[action, 0]);
            level.step(&mut slow, action);
            let places = |state: &[i32]| level.sprites(state).map(|s| (s.kind, s.x, s.y, s.vy)).collect::<Vec<_>>();
            prop_assert_eq!(&quick[..at::VIEW], &slow[..at::VIEW]);
            prop_assert_eq!(places(&quick), places(&slow));
        }
    }
}
