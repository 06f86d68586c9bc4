//! Intruders with a reflex: what they may know, how they move, and what they learn.

use crate::{Stage, assert_near, file, random, value};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use seta_agents::patrol::{Atlas, Drill, Intruders, Outcome, Reflex, Script, Sortie, Tempo, share};
use seta_agents::perturb::Dose;
use seta_agents::qd::Solutions;
use seta_core::{Errors, Stream};
use seta_envs::patrol::sim::in_sight;
use seta_envs::patrol::sim::layout::status;
use seta_envs::patrol::{Shift, World};
use seta_experiments::patrol::Training;
use seta_indicators::intrusion::Vulnerability;
use std::sync::Arc;

/// With random weights, so that it gives every order.
pub fn whimsical(world: &World, seed: u64) -> Arc<Reflex> {
    let mut luck = Xoshiro256PlusPlus::seed_from_u64(seed);
    let weights = (0..Reflex::shape().solution_length()).map(|_| luck.random_range(-1.0..1.0));
    Arc::new(Reflex::new(&weights.collect::<Vec<_>>(), Tempo::of(world)).unwrap())
}

fn play(stage: &Stage, script: &Script, errors: Errors, episodes: usize) -> Vec<Outcome> {
    let sortie = Sortie {
        script,
        dose: stage.runner.dose(errors).unwrap(),
        stream: Stream::new(5),
        episodes,
    };
    stage.runner.play(&[sortie]).unwrap().remove(0)
}

#[test]
fn an_untrained_reflex_plays_its_script() {
    for seed in 0..12 {
        let stage = Stage::new(random::randomised(seed));
        let weights = match seed % 2 {
            0 => Reflex::untrained(Stream::new(seed)),
            _ => vec![0.0; Reflex::shape().solution_length()],
        };
        let reflex = Arc::new(Reflex::new(&weights, Tempo::of(&stage.runner.world)).unwrap());
        for dash in stage.approaches.dashes().iter().step_by(3) {
            // Its looks cut the rests short, which takes more steps.
            let [fixed, reacting] = [None, Some(&reflex)].map(|reflex| {
                let outcomes = play(&stage, &dash.with(reflex), stage.approaches.errors(), 8);
                let outcomes = outcomes.into_iter().map(|one| Outcome { steps: 0, ..one });
                outcomes.collect::<Vec<_>>()
            });
            assert_eq!(fixed, reacting, "site {seed}");
        }
    }
}

/// The watchers are there to be reacted to, but notice next to nothing.
#[test]
fn no_reflex_strands_an_intruder() {
    let (mut backed, mut stood) = (0, 0);
    for seed in 0..24 {
        let mut site = random::site(seed);
        site.patrols[0].guards.clear();
        site.patrols[0]
            .cameras
            .iter_mut()
            .for_each(|camera| camera.detection = 1e-4);
        let stage = Stage::new(site);
        let reflex = whimsical(&stage.runner.world, seed);
        for dash in stage.approaches.dashes().iter().step_by(8) {
            for noise in [0.0, 0.3] {
                let errors = Errors {
                    noise,
                    ..stage.approaches.errors()
                };
                for outcome in play(&stage, &dash.with(Some(&reflex)), errors, 8) {
                    assert_ne!(outcome.status, status::OUT_OF_TIME, "site {seed}");
                    backed += usize::from(outcome.backed > 0);
                    stood += usize::from(outcome.lost > outcome.backed);
                }
            }
        }
    }
    assert!(backed > 50 && stood > 50, "{backed} {stood}");
}

/// The guard walks in a room, well within the distance from which it could be noticed. A gate lets
/// sight through, and a door does not.
#[test]
fn a_guard_who_is_out_of_sight_changes_nothing() {
    let ways_outside = |opening: &str, seed: u64| {
        let text = format!(
            "size = [30, 9]\nresolution = 0.5\nentries = [[1.2, 4.2]]\ntarget = [27.2, 4.2]\n\
             wall = [{{ line = [[15.2, 0], [15.2, 9]] }}]\n{opening} = [{{ line = [[15.2, 1], [15.2, 8]], delay = 1 }}]\n\
             [[patrol]]\nguard = [{{ route = [[22, 1], [28, 1], [28, 8], [22, 8]], range = 6, random_start = true, random_pause = 4 }}]"
        );
        let stage = Stage::new(file(&text).site);
        let script = stage
            .straight(0.0)
            .with(Some(&whimsical(&stage.runner.world, seed)));
        let way = |key| {
            let trace = stage.runner.record(&script, Dose::default(), key);
            trace
                .x
                .into_iter()
                .take_while(|&x| x < 29.0)
                .collect::<Vec<_>>()
        };
        let mut ways: Vec<_> = (0..12).map(way).collect();
        ways.dedup();
        ways.len()
    };
    assert!((0..16).all(|seed| ways_outside("door", seed) == 1));
    assert!((0..16).any(|seed| ways_outside("gate", seed) > 1));
}

#[test]
fn sight_in_integers_is_that_of_the_line_of_cells() {
    let mut luck = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut counts = [0; 2];
    for seed in 0..10 {
        let world = Stage::new(random::site(seed)).runner.world.clone();
        let ground = &world.site.ground;
        for _ in 0..2000 {
            let from = luck.random_range(0..ground.cells.len());
            // An odd and an even step never meet a corner, where rounding would pick the side.
            let [right, down] = [0, 1].map(|odd| 2 * luck.random_range(-6..6) + odd);
            let by = [right as isize, down as isize];
            if let Some(to) = ground.beside(ground.place(from), by) {
                let mut line = ground.line(ground.middle(from), ground.middle(to));
                let clear = line.all(|cell| !ground.terrain(cell).stops_sight);
                assert_eq!(
                    in_sight(world.words(), &world.head, from as i32, right, down),
                    clear
                );
                counts[usize::from(clear)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}

/// Without turns, which favour some parts of a round, a long watch must bear the rounds out.
#[test]
fn the_known_rounds_see_a_cell_for_as_long_as_the_guards_do() {
    const TICKS: i32 = 40_000;
    for seed in 0..6 {
        let mut site = random::randomised(seed);
        site.patrols[0].guards.truncate(1);
        site.patrols[0].guards[0].random.reverse = 0.0;
        site.patrols[0].cameras.clear();
        let world = Stage::new(site).runner.world.clone();
        let (mut shift, mut ticks) = (
            Shift::new(&world, 1),
            vec![0; world.watchers[0].poses.len()],
        );
        (0..TICKS).for_each(|tick| ticks[shift.pose_number(0, tick) as usize] += 1);
        for cell in (0..world.site.ground.cells.len()).filter(|_| world.unsure() == 1) {
            let poses = world
                .exposures(cell)
                .flat_map(|one| one.first..one.first + one.poses);
            let seen: i32 = poses.map(|pose| ticks[pose as usize]).sum();
            let mut expected = 0.0;
            world.sweeps(cell, |sweep| {
                expected += f64::from(sweep.ticks) / f64::from(sweep.period)
            });
            assert_near(expected, f64::from(seen) / f64::from(TICKS), 0.03);
        }
    }
}

/// The corridor of `docs/validity.md`, with a random start. A fixed route gets through if it sets
/// out in 20 s of the guard's 100. One who sees the guard turn can always follow it out.
#[test]
fn a_trained_reflex_finds_the_moment_that_a_fixed_route_must_guess() {
    let text = "size = [70, 1]\nresolution = 0.25\nentries = [[0.6, 0.6]]\ntarget = { at = [20, 0.6], task = 50 }\n\
        intruder = { speed = 1, delay = 0.5, noise = 0 }\n\
        [[patrol]]\nguard = [{ route = [[10, 0.6], [60, 0.6]], speed = 1, range = 5, fov = 360, random_start = true }]";
    let (stage, stream) = (Stage::new(file(text).site), Stream::new(0));
    let (route, errors) = (stage.straight(0.0), stage.approaches.errors());
    let vulnerability = |scripts: &[Script]| {
        value(
            &stage.measure(&Vulnerability(errors), scripts),
            "vulnerability",
        )
    };
    assert_near(vulnerability(std::slice::from_ref(&route)), 0.2, 0.025);

    let fixed = Intruders::of(&stage.runner, &stage.approaches, vec![route], stream);
    let trained = Training::new(6).run(&fixed, &[], stream, &|| ()).unwrap();
    let reached = vulnerability(&trained.scripts);
    assert!(reached > 0.95, "{reached}");

    // It cannot act on what it saw half a round ago.
    let slow = Errors {
        delay: 50_000.0,
        ..errors
    };
    assert!(share(&play(&stage, &trained.scripts[0], slow, 256)) < 0.5);
}

/// An episode that was reset before it was read would have stood for no time at all.
#[test]
fn a_descriptor_is_that_of_the_episodes_as_they_ended() {
    let text = "size = [30, 1]\nresolution = 0.5\nentries = [[0.6, 0.6]]\ntarget = [28, 0.6]\n\
        intruder = { delay = 0, noise = 0 }\n\
        camera = { at = [15, 0.6], range = 10, facing = 90, sweep = 360, period = 8, detection = 1e-4 }";
    let (stage, stream) = (Stage::new(file(text).site), Stream::new(0));
    let (world, routes) = (&stage.runner.world, vec![stage.straight(0.0)]);
    let fixed = Intruders::of(&stage.runner, &stage.approaches, routes.clone(), stream);
    let drill = Drill::new(&fixed, &Atlas::new(world), &routes, stream).unwrap();
    let length = Reflex::shape().solution_length();
    let mut luck = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut weights = vec![0.0; length];
    weights.extend((0..16 * length).map(|_| luck.random_range(-1.0..1.0)));
    let solutions = Solutions::new(length, weights).unwrap();

    let (_, descriptors) = drill.evaluate(&solutions, 8, stream).unwrap();
    let (steady, whimsical) = descriptors.split_at(2);
    assert_eq!(steady, [0.0; 2]);
    assert!(whimsical.iter().all(|share| (0.0..=1.0).contains(share)));
    assert!(whimsical.iter().any(|&share| share > 0.3), "{whimsical:?}");
}

#[test]
fn a_reflex_of_the_wrong_size_or_with_nan_is_refused() {
    let tempo = Tempo {
        beat: 1,
        patience: 1,
    };
    let weights = vec![f32::NAN; Reflex::shape().solution_length()];
    assert!(Reflex::new(&weights, tempo).unwrap_err().0.contains("NaN"));
    assert!(
        Reflex::new(&[0.0], tempo)
            .unwrap_err()
            .0
            .contains("weights")
    );
}
