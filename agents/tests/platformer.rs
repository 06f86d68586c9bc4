//! The solver and the players.

use proptest::prelude::*;
use seta_agents::platformer::{Crew, Player, Solved, Verdict, solve};
use seta_core::{BLOCK, Behaviour, ErrorKind, Errors, Population, Skill, Stream, Trial};
use seta_envs::platformer::{Legend, Level, Physics, Stage};

/// Twelve rows of sky over these.
fn stage(rows: &[&str]) -> Stage {
    ("-\n".repeat(12) + &rows.join("\n")).parse().unwrap()
}

fn gap(width: usize) -> Stage {
    stage(&[
        "-M",
        &format!("{0}{1}{0}", "X".repeat(20), "-".repeat(width)),
    ])
}

fn crew(player: Player, stage: Stage) -> Crew {
    let search = solve(&stage);
    assert_eq!(search.verdict, Verdict::Solved);
    let solution = search.inputs;
    player.populate(&Solved { stage, solution }).unwrap()
}

fn trial(errors: Errors) -> Trial {
    let stream = Stream::new(1);
    Trial::new(errors, stream)
}

fn course() -> Stage {
    stage(&[
        "------------------------------------------?-------------------------",
        "",
        "-----------------------------TT-------------------------------------",
        "-M-----------g------------k--TT-----------------*-------K----------F",
        "XXXXXXXXXXXXXXXXX----XXXXXXXXXXXX-----XXXXXXXXXXXXX----XXXXX------XX",
    ])
}

#[test]
fn the_longest_jump_is_solved_and_a_tile_more_is_not() {
    let longest = solve(&gap(11));
    assert_eq!(longest.verdict, Verdict::Solved);
    assert_eq!(
        gap(11).frames(&longest.inputs).pop().unwrap().status,
        "clear"
    );

    let beyond = solve(&gap(12));
    assert_ne!(beyond.verdict, Verdict::Solved);
    let furthest = gap(12).frames(&beyond.inputs).pop().unwrap();
    assert!((furthest.x / 16.0 - 20.0).abs() < 0.5, "{furthest:?}");
}

#[test]
fn what_is_far_out_of_reach_is_proven_so() {
    assert_eq!(solve(&gap(20)).verdict, Verdict::Unsolvable);
    let wall = ["-----X"; 7].into_iter().chain(["-M---X--F", "XXXXXXXXX"]);
    assert_eq!(
        solve(&stage(&wall.collect::<Vec<_>>())).verdict,
        Verdict::Unsolvable
    );
}

#[test]
fn an_enemy_is_a_springboard() {
    let ground = format!("{0}{1}{0}", "X".repeat(12), "-".repeat(18));
    assert_eq!(solve(&stage(&["-M", &ground])).verdict, Verdict::Unsolvable);
    let with_cannon = stage(&[&format!("-M{}*", "-".repeat(28)), &ground]);
    assert_ne!(solve(&with_cannon).verdict, Verdict::Unsolvable);
}

#[test]
fn the_planner_needs_no_help_on_an_ordinary_level() {
    let crew = crew(Player::Planner, course());
    assert!(!crew.plays_by_heart());
    let nearly_flawless = crew
        .block(trial(Errors::only(ErrorKind::Timing, 0.5)))
        .unwrap();
    assert!(nearly_flawless.failures.len() <= 1, "{nearly_flawless:?}");
}

#[test]
fn the_planner_goes_back_for_a_way_up() {
    let level = stage(&[
        "-----XXXXXXXXXXXXXXXX----",
        "--------------------X----",
        "--------------------X----",
        "-XX-----------------X----",
        "--------------------X----",
        "-------------M------X---F",
        "XXXXXXXXXXXXXXXXXXXXXXXXX",
    ]);
    assert!(!crew(Player::Planner, level).plays_by_heart());
}

#[test]
fn the_planner_needs_no_help_on_a_long_level() {
    let walls = format!("{}X", "-".repeat(11)).repeat(100);
    let ground = "XXXXXXXXXXXXXXXX---XXXXX".repeat(51);
    assert!(!crew(Player::Planner, stage(&[&walls, &walls, &ground])).plays_by_heart());
}

#[test]
fn each_error_alone_fells_each_player() {
    for player in [Player::Planner, Player::Replay] {
        let crew = crew(player, course());
        assert_eq!(crew.block(trial(Errors::NONE)).unwrap().failures, []);
        for (kind, amount) in [
            (ErrorKind::Timing, 90.0),
            (crew.delay(), 500.0),
            (ErrorKind::Noise, 0.4),
        ] {
            let failures = crew
                .block(trial(Errors::only(kind, amount)))
                .unwrap()
                .failures;
            assert!(failures.len() > BLOCK / 4, "{player:?} {kind:?}");
        }
    }
}

#[test]
fn the_planner_plays_under_a_physics_of_ones_own() {
    let physics = "tile = 32\nticks_per_second = 60\n[player]\nhalf_width = 12\nheight = 44\n\
                   large_height = 60\nwalk = 0.4\nrun = 0.7\nstandstill = 0.3\ndrag_x = 0.9\n\
                   drag_y = 1\ngravity = 0.8\njump_speed = 2.2\njump_ticks = 5";
    let text =
        "-\n".repeat(9) + "-M---------------X---------------F\nXXXXXXXXX---XXXXXXXXXX----XXXXXXXX";
    let level = Level::parse("a", &text, &Legend::default()).unwrap();
    let physics = Physics::parse("p", physics).unwrap();
    let crew = crew(Player::Planner, Stage::new(level, physics.into()));
    assert!(!crew.plays_by_heart());
    let failures = |skill: Skill| crew.block(trial(skill.errors())).unwrap().failures.len();
    assert!(failures(Skill::Expert) < failures(Skill::Novice));
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_gets_the_numbers_of_the_cpu() {
    use seta_agents::gpu::Gpu;

    let crews = [
        crew(Player::Planner, course()),
        crew(Player::Replay, course()),
        crew(Player::Planner, gap(11)),
        crew(
            Player::Planner,
            stage(&[
                "-SSUS?-SSSS-2-SU",
                "",
                "",
                "-M--k-r-y--K-G-R-gg---t-oo-F",
                &"S".repeat(28),
            ]),
        ),
    ];
    let pausing = Errors::only(ErrorKind::Execution, 40.0);
    let errors = [
        Errors::NONE,
        pausing,
        Skill::Regular.errors(),
        Errors::only(ErrorKind::Noise, 0.5),
    ];
    let jobs: Vec<_> = crews
        .iter()
        .flat_map(|crew| errors.map(|e| (crew, trial(e))))
        .collect();
    let expected: Vec<_> = jobs
        .iter()
        .map(|(crew, trial)| crew.block(*trial))
        .collect();
    assert_eq!(Gpu::open().unwrap().play(&jobs).unwrap(), expected);
}

/// Rough ground, with whatever the legend has on it and above it.
fn any_level() -> impl Strategy<Value = Stage> {
    let above = "(-{6}(-{1,12}[X%S?U2o]{1,4}){3}\n-\n){2}";
    let on = "-{6}(-{1,8}[XgkryGK*]){4}";
    let ground = "X{6}(X{1,6}-{0,12}){3}X{3}";
    (above, on, ground).prop_map(|(above, on, ground)| stage(&[&above, &on, &ground]))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        cases: 48,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn without_errors_both_players_clear_whatever_is_solved(stage in any_level()) {
        if solve(&stage).verdict == Verdict::Solved {
            for player in [Player::Planner, Player::Replay] {
                prop_assert!(crew(player, stage.clone()).trace(trial(Errors::NONE)).unwrap().succeeded());
            }
        }
    }
}
