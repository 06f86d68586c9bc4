//! The general player, and the world that players practise in.

use seta_agents::platformer::learned::{Chart, Course, Pilot, Practice};
use seta_agents::platformer::{Crew, Solved, solve};
use seta_core::{Action, BLOCK, Ending, Env, ErrorKind, Errors, Population, Skill, Stream, Trial};
use seta_envs::platformer::{Legend, Level, Physics, Stage, generate_text};

const STAND: Action = Action::Discrete(0);
const WALK: Action = Action::Discrete(1);

/// Twelve rows of sky over these.
fn stage(rows: &[&str]) -> Stage {
    ("-\n".repeat(12) + &rows.join("\n")).parse().unwrap()
}

fn general(stage: &Stage) -> Option<Crew> {
    Pilot::general().attempt(&Chart::new(stage)).unwrap().crew
}

fn course() -> Stage {
    stage(&[
        "-----------------------------TT-------------------------------------",
        "-M-----------g------------k--TT-----------------*-------------------F",
        "XXXXXXXXXXXXXXXXX----XXXXXXXXXXXXXXX---XXXXXXXXXXXXXXX----XXXXXXXXXXX",
    ])
}

fn generated(number: u64) -> Stage {
    generate_text(Stream::new(7).number(number))
        .parse()
        .unwrap()
}

#[test]
fn the_general_player_clears_most_levels_that_it_has_never_seen() {
    let cleared = (0..200).filter_map(|number| general(&generated(number)));
    // About a fifth of them are beyond the planner too, or have no solution at all.
    assert!(cleared.count() > 120);
}

#[test]
fn it_jumps_every_gap_that_leaves_some_room_and_no_gap_beyond_reach() {
    let gap = |width| {
        stage(&[
            "-M",
            &format!("{0}{1}{0}", "X".repeat(20), "-".repeat(width)),
        ])
    };
    for width in (1..=8).chain([12, 20]) {
        assert_eq!(general(&gap(width)).is_some(), width < 12, "{width}");
    }
}

#[test]
fn each_error_alone_fells_it() {
    let crew = general(&course()).unwrap();
    let failures = |errors| {
        crew.block(Trial::new(errors, Stream::new(1)))
            .unwrap()
            .failures
            .len()
    };
    assert_eq!(failures(Errors::NONE), 0);
    for (kind, amount) in [
        (ErrorKind::Timing, 120.0),
        (ErrorKind::Reaction, 800.0),
        (ErrorKind::Noise, 0.6),
    ] {
        assert!(failures(Errors::only(kind, amount)) > BLOCK / 4, "{kind:?}");
    }
}

/// A trace plays episode 0 alone, by the code that a GPU runs; a block plays it in a batch.
#[test]
fn an_episode_in_a_batch_is_the_episode_alone() {
    let (mut failed, mut cleared) = (0, 0);
    for crew in (0..40).filter_map(|number| general(&generated(number))) {
        let trial = Trial::new(Skill::Expert.errors(), Stream::new(3));
        let (trace, tally) = (crew.trace(trial).unwrap(), crew.block(trial).unwrap());
        let column = *trace.x.last().unwrap() as u32;
        let same = |failure: &&seta_core::Failure| {
            Some(&*failure.cause) == trace.ending() && failure.cell[0].abs_diff(column) <= 2
        };
        assert!(trace.succeeded() || tally.failures.iter().any(|failure| same(&failure)));
        *(if trace.succeeded() {
            &mut cleared
        } else {
            &mut failed
        }) += 1;
    }
    assert!(failed > 2 && cleared > 2, "{failed} {cleared}");
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_runs_a_network_as_the_cpu_does() {
    let stages = [course()].into_iter().chain((0..6).map(generated));
    let crews: Vec<_> = stages.filter_map(|stage| general(&stage)).collect();
    let errors = [
        Errors::NONE,
        Skill::Regular.errors(),
        Errors::only(ErrorKind::Noise, 0.5),
    ];
    let trials = errors.map(|errors| Trial::new(errors, Stream::new(1)));
    let jobs: Vec<_> = crews
        .iter()
        .flat_map(|crew| trials.map(|trial| (crew, trial)))
        .collect();
    let expected: Vec<_> = jobs
        .iter()
        .map(|(crew, trial)| crew.block(*trial))
        .collect();
    let gpu = seta_agents::gpu::Gpu::open().unwrap();
    assert_eq!(gpu.play(&jobs).unwrap(), expected);
}

/// Holds one action to the end, and gives the return, the steps, the ending and the last sight.
fn hold(practice: &mut Practice, seed: u64, action: &Action) -> (f32, usize, Ending, Vec<f32>) {
    practice.reset(Some(seed));
    let mut seen = vec![0.0; practice.observation_space().dimensions()];
    let (mut sum, mut steps) = (0.0, 0);
    loop {
        let step = practice.step(action);
        (sum, steps) = (sum + step.reward, steps + 1);
        if let Some(ending) = step.ending {
            practice.observe(&mut seen);
            return (sum, steps, ending, seen);
        }
    }
}

#[test]
fn practice_pays_for_progress_and_fails_those_who_wait() {
    let stage = stage(&["-M", &"X".repeat(62)]);
    let solution = solve(&stage).inputs;
    let mut practice = Practice::new(&Course::new(&[Solved { stage, solution }]).unwrap());
    let walks: Vec<_> = (0..40)
        .map(|seed| hold(&mut practice, seed, &WALK))
        .collect();
    assert!(walks.iter().all(|walk| walk.2 == Ending::Success));
    // From the start: 60 tiles at 0.06, and 1 for the clear. Other episodes begin further on.
    let most = walks.iter().map(|walk| walk.0).fold(0.0, f32::max);
    assert!((most - 4.6).abs() < 0.13, "{most}");
    assert!(walks.iter().any(|walk| walk.0 < 2.0));

    let (sum, steps, ending, _) = hold(&mut practice, 0, &STAND);
    assert_eq!(ending, Ending::Failure("stalled".into()));
    // It fails, for -1.5, after it has slid up to 12 tiles from a running start.
    assert!((-1.5..-0.78).contains(&sum), "{sum}");
    assert!((50..90).contains(&steps), "{steps}");
}

/// An arc then lasts longer than enemies can be foreseen.
#[test]
fn practice_works_at_the_highest_tick_rate() {
    let physics = Physics::parse("fast", "frame_rate = 120\n[jump]\nfall_gravity = 600").unwrap();
    let text = "-\n".repeat(12) + "-M--------K--g--------------F\n" + &"X".repeat(29);
    let level = Level::parse("hoppers", &text, &Legend::default()).unwrap();
    let stage = Stage::new(level, physics.into());
    let solution = solve(&stage).inputs;
    let mut practice = Practice::new(&Course::new(&[Solved { stage, solution }]).unwrap());
    let endings: Vec<_> = (0..40)
        .map(|seed| hold(&mut practice, seed, &WALK).2)
        .collect();
    assert!(
        endings.contains(&Ending::Success) && endings.contains(&Ending::Failure("goomba".into()))
    );
}

#[test]
fn a_seed_gives_the_same_episode_whatever_came_before() {
    let course = Course::generated(8, Stream::new(0)).unwrap();
    let (mut fresh, mut used) = (Practice::new(&course), Practice::new(&course));
    let other = hold(&mut used, 2, &WALK);
    assert_eq!(hold(&mut fresh, 1, &WALK), hold(&mut used, 1, &WALK));
    assert_ne!(hold(&mut fresh, 1, &WALK), other);
}
