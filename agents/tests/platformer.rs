//! The solver and the players.

use proptest::prelude::*;
use seta_agents::platformer::{Crew, Memory, Player, Solved, Verdict, solve};
use seta_core::{BLOCK, Behaviour, ErrorKind, Errors, Population, Skill, Stream, Trial};
use seta_envs::platformer::{Legend, Level, Physics, Stage, generate_text};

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
    let physics = "tile = 32\nframe_rate = 60\nplayer = { width = 24, height = 44 }\n\
                   run = { speed = 420, walk_speed = 240, acceleration = 2520, drag = 6.3 }\n\
                   jump = { height = 120, time_to_apex = 0.3 }";
    let text =
        "-\n".repeat(9) + "-M---------------X---------------F\nXXXXXXXXX---XXXXXXXXXX----XXXXXXXX";
    let level = Level::parse("a", &text, &Legend::default()).unwrap();
    let physics = Physics::parse("p", physics).unwrap();
    let crew = crew(Player::Planner, Stage::new(level, physics.into()));
    assert!(!crew.plays_by_heart());
    let failures = |skill: Skill| crew.block(trial(skill.errors())).unwrap().failures.len();
    assert!(failures(Skill::Expert) < failures(Skill::Novice));
}

/// For each mechanic, a physics and a level in the legend `full` that cannot be cleared without it.
const MECHANICS: [(&str, &str, &str); 10] = [
    (
        "ladder",
        "plain",
        "XXXXXXXXXX X-F------X XXXXXXXHXX X------H-X X------H-X X------H-X X------H-X X-M-^--H-X XXXXXXXXXX",
    ),
    (
        "ladder down",
        "plain",
        "XXXXXXXXXX X-M------X XXXXXXXHXX X------H-X X------H-X X-F----H-X XXXXXXXXXX",
    ),
    (
        "slopes",
        "plain",
        r"XXXXXXXXXXXXXXX -------------F- -------/XXXXXXX ------/XXXXXXXX M-/\g/XXXXXXXXX XXXXXXXXXXXXXXX",
    ),
    (
        "spring",
        "default",
        "--------F ------XXX ------XXX ------XXX ------XXX ------XXX M--J--XXX XXXXXXXXX",
    ),
    (
        "ferry",
        "plain",
        "- M-------------------------F XXXX===================XXXX",
    ),
    (
        "elevator",
        "default",
        "---------F -----=-XXX -----=-XXX -----=-XXX -----=-XXX -----=-XXX -----=-XXX M----=-XXX XXX--=-XXX XXX----XXX",
    ),
    (
        "key",
        "plain",
        "XXXXXXXXXXXXXXXXXXXX X--------------X---X X--------------X---X X+----P--M-----&-F-X XXX~~XXXXXXXXXXXXXXX",
    ),
    (
        "upward",
        "plain",
        "--F----- -%%%---- - - ----%%%- - - -%%%---- - --M----- XXXXXXXX",
    ),
    (
        "wall jump",
        "agile",
        "------F XX---XX XX---XX XX---XX XX---XX XX---XX XX---XX XX---XX XX---XX M----XX XXXXXXX",
    ),
    (
        "double jump and dash",
        "agile",
        "- M----------------------F XXXXXX--------------XXXX",
    ),
];

fn mechanic((_, physics, rows): (&str, &str, &str)) -> Stage {
    let physics = Physics::parse("p", &format!("like = '{physics}'")).unwrap();
    let legend = Legend::load("full".as_ref(), "".as_ref(), &physics).unwrap();
    Stage::new(
        Level::parse("a", &rows.replace(' ', "\n"), &legend).unwrap(),
        physics.into(),
    )
}

/// −ln of the regular player's clear rate, and its deviation.
fn hazard(crew: &Crew, blocks: u64) -> (f64, f64) {
    let play = |block| {
        crew.block(Trial::new(Skill::Regular.errors(), Stream::new(block)))
            .unwrap()
            .survivors
    };
    let tallies: Vec<_> = (0..blocks).map(play).collect();
    let started = (blocks * BLOCK as u64) as f64;
    let survivors = (0..tallies[0].len()).map(|stretch| {
        tallies
            .iter()
            .map(|tally| f64::from(tally[stretch]))
            .sum::<f64>()
            .max(0.5)
    });
    let (sum, variance) = survivors.fold((0.0, 0.0), |(sum, variance), alive| {
        (
            sum + (started / alive).ln(),
            variance + 1.0 / alive - 1.0 / started,
        )
    });
    (sum, f64::sqrt(variance))
}

#[test]
fn the_planner_masters_every_mechanic_by_its_own_moves() {
    for case in MECHANICS {
        let crew = crew(Player::Planner, mechanic(case));
        let (hazard, _) = hazard(&crew, 2);
        assert!(
            !crew.plays_by_heart() && hazard < 0.6,
            "{}: {hazard}",
            case.0
        );
    }
}

#[test]
fn a_door_whose_key_is_behind_it_is_proof_enough() {
    let shut = mechanic(("", "agile", "XXXXXXXXX XM-&-+-FX XXXXXXXXX"));
    assert_eq!(solve(&shut).verdict, Verdict::Unsolvable);
}

#[test]
fn coyote_time_makes_no_level_harder() {
    let hops = "-\n".repeat(6)
        + "-M--------------g-------------------F\nXXXXXXX----XX--XXXXXX-----XXX----XXXX";
    let generated = (0..12).map(|number| generate_text(Stream::new(number)));
    let mut gain = 0.0;
    for (text, like) in generated
        .map(|text| (text, "default"))
        .chain([(hops.clone(), "default"), (hops, "plain")])
    {
        let [without, with] = [0.0, 0.1].map(|time| {
            let physics =
                Physics::parse("p", &format!("like = '{like}'\njump.coyote_time = {time}"))
                    .unwrap();
            Stage::new(
                Level::parse("a", &text, &Legend::default()).unwrap(),
                physics.into(),
            )
        });
        if solve(&without).verdict == Verdict::Solved {
            let [(without, one), (with, other)] =
                [without, with].map(|stage| hazard(&crew(Player::Planner, stage), 8));
            assert!(
                with - without <= 1.96 * (one + other),
                "{with} against {without}:\n{text}"
            );
            gain += without - with;
        }
    }
    assert!(gain > 0.3, "{gain}");
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_plays_every_mechanic_as_the_cpu_does() {
    let tracked = Physics::parse(
        "p",
        "like = 'plain'\nplayer.hit_points = 2\nsprites.goomba.path = [[0, -40], [30, -40]]",
    )
    .unwrap();
    let tracked = Stage::new(
        Level::parse("a", "-\n-\nM----g----F\nXXXXXXXXXXX", &Legend::default()).unwrap(),
        tracked.into(),
    );
    let stages = MECHANICS.map(mechanic).into_iter().chain([tracked]);
    let crews: Vec<_> = stages.map(|stage| crew(Player::Planner, stage)).collect();
    let jobs: Vec<_> = crews
        .iter()
        .map(|crew| (crew, trial(Skill::Novice.errors())))
        .collect();
    let expected: Vec<_> = jobs
        .iter()
        .map(|(crew, trial)| crew.block(*trial))
        .collect();
    assert_eq!(
        seta_agents::gpu::Gpu::open().unwrap().play(&jobs).unwrap(),
        expected
    );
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

fn under(physics: &str, text: &str) -> Stage {
    let legend = Legend::load("full".as_ref(), "".as_ref(), &Default::default()).unwrap();
    let physics = Physics::parse("p", physics).unwrap();
    Stage::new(Level::parse("a", text, &legend).unwrap(), physics.into())
}

#[test]
fn coyote_time_leaves_a_route_by_heart_as_it_is() {
    let text = include_str!("../../examples/levels/22-gauntlet.txt");
    let [without, with] =
        ["", "jump.coyote_time = 0.1"].map(|physics| crew(Player::Planner, under(physics, text)));
    assert!(without.plays_by_heart());
    let way = |crew: &Crew| crew.trace(trial(Errors::NONE)).unwrap().x;
    assert_eq!(way(&without), way(&with));
    assert!(hazard(&with, 4).0 < hazard(&without, 4).0);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        cases: 12,
        ..ProptestConfig::default()
    })]

    #[test]
    fn memory_spares_steps_and_changes_nothing(
        like in "default|plain|agile",
        air in "(-{6}(-{5,9}[X%SH?]){6}\n){3}",
        ground in "X{9}(-{1,3}X{6,9}){9}",
        (row, column) in (0..5usize, 8..40usize),
        cell in "[-X%H]",
        inserted in 0..3usize,
    ) {
        let mut rows: Vec<_> = air.lines().chain(["-M", &ground]).map(|row| format!("{row:-<0$}", ground.len())).collect();
        let level = |rows: &[String]| {
            let stage = under(&format!("like = '{like}'"), &rows.join("\n"));
            let search = solve(&stage);
            (search.verdict == Verdict::Solved).then_some(Solved { stage, solution: search.inputs })
        };
        let before = level(&rows);
        rows[row].replace_range(column..=column, &cell);
        for row in &mut rows {
            row.insert_str(column, &row[column..=column].repeat(inserted));
        }
        let (Some(before), Some(after)) = (before, level(&rows)) else { return Ok(()) };

        let memory = Memory::default();
        Player::Planner.ready(&before, Some(&memory)).unwrap();
        let mut recalled = Player::Planner.ready(&after, Some(&memory)).unwrap();
        let fresh = Player::Planner.populate(&after).unwrap();
        prop_assert!(recalled.steps < fresh.steps || before.stage.rules.actions != after.stage.rules.actions);
        recalled.steps = fresh.steps;
        let same = format!("{recalled:?}") == format!("{fresh:?}");
        prop_assert!(same);
    }
}
