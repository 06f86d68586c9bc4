//! The patrol world, against plain geometry.

use proptest::prelude::*;
use seta_core::{Action, Ending, Env};
use seta_envs::patrol::{Intrusion, Point, Shift, Site, SiteFile, World, between, distance};
use std::path::Path;
use std::sync::Arc;

fn site(text: &str) -> Site {
    SiteFile::parse("site.toml", text, Path::new(""))
        .unwrap()
        .site
}

fn world(site: Site) -> Arc<World> {
    let patrol = site.patrols[0].clone();
    Arc::new(World::new(&Arc::new(site), &patrol).unwrap())
}

/// At the first entry, at tick 0. Cells are metres.
fn env(text: &str) -> Intrusion {
    let mut env = Intrusion::new(world(site(&format!(
        "resolution = 1\nwindow = 80000\n{text}"
    ))));
    env.enter(0, 0);
    env
}

fn go(env: &mut Intrusion, velocity: [f32; 2]) -> Option<Ending> {
    env.step(&Action::Continuous(velocity.into())).ending
}

fn at(env: &Intrusion) -> Point {
    env.position().map(f64::from)
}

/// Steps until the episode ends, if it does within 200.
fn run(env: &mut Intrusion, velocity: [f32; 2]) -> Option<(i32, Ending)> {
    (0..200)
        .find_map(|_| go(env, velocity))
        .map(|ending| (env.tick(), ending))
}

fn in_cone(eye: Point, facing: f64, fov: f64, range: f64, point: Point) -> bool {
    let bearing = f64::atan2(point[0] - eye[0], eye[1] - point[1]).to_degrees();
    distance([eye, point]) < range
        && ((bearing - facing + 180.0).rem_euclid(360.0) - 180.0).abs() < fov / 2.0
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn velocities() -> impl Strategy<Value = Vec<([f32; 2], usize)>> {
    let part = prop_oneof![
        -1.5f32..1.5,
        Just(1.0),
        Just(-1.0),
        Just(0.0),
        Just(1e9),
        Just(f32::NAN)
    ];
    prop::collection::vec(([part.clone(), part], 1..12usize), 40)
}

const LANE: &str = "size = [30, 3]\nentries = [[0.5, 1.5]]\nintruder.speed = 1\n";

#[test]
fn fences_tasks_and_escapes_take_their_time() {
    let east = |more: &str| run(&mut env(&format!("{LANE}{more}")), [1.0, 0.0]);
    assert_eq!(east("target = [20.5, 1.5]"), Some((20, Ending::Success)));
    let thin = "target = [20.5, 1.5]\nfence = [{ line = [[9.5, 0], [9.5, 3]], delay = 7 }]";
    assert_eq!(east(thin), Some((27, Ending::Success)));
    let thick = "target = [20.5, 1.5]\ngate = [{ rectangle = [[5.5, 0], [11.5, 3]], delay = 7 }]";
    assert_eq!(east(thick), Some((27, Ending::Success)));

    // Walking through the target is not staying there.
    let job = format!("{LANE}target = {{ at = [3.5, 1.5], task = 5, escape = true }}");
    assert_eq!(run(&mut env(&job), [1.0, 0.0]), None);
    for (stay, ending) in [(4, None), (5, Some((11, Ending::Success)))] {
        let mut env = env(&job);
        for velocity in [vec![[1.0, 0.0]; 3], vec![[0.0; 2]; stay]].concat() {
            assert_eq!(go(&mut env, velocity), None);
        }
        assert_eq!(run(&mut env, [-1.0, 0.0]), ending);
    }
}

#[test]
fn the_top_of_a_fence_is_no_road() {
    let mut env = env(&format!(
        "{LANE}target = [28.5, 1.5]\nfence = [{{ line = [[2.5, 1.5], [25.5, 1.5]], delay = 10 }}]"
    ));
    assert!(run(&mut env, [1.0, 0.0]).unwrap().0 >= 28 + 4 * 10);
}

#[test]
fn a_door_hides_what_is_behind_it_but_nobody_inside_it() {
    let text = |kind| {
        format!(
            "{LANE}target = [28.5, 1.5]\n{kind} = [{{ rectangle = [[10.5, 0], [14.5, 3]], delay = 2 }}]\ncamera = [{{ name = 'eye', at = [20, 1.5], range = 15 }}]"
        )
    };
    let seen_at = |kind| {
        let mut env = env(&text(kind));
        assert_eq!(
            run(&mut env, [1.0, 0.0]).unwrap().1,
            Ending::Failure("eye".into())
        );
        at(&env)[0]
    };
    assert_eq!([seen_at("door"), seen_at("gate")], [10.5, 5.5]);
}

#[test]
fn a_sensor_notices_with_its_chance_and_seeds_repeat() {
    let mut env = env(&format!(
        "{LANE}target = [20.5, 1.5]\nsensor = [{{ rectangle = [[5, 0], [15, 3]], detection = 0.3 }}]"
    ));
    let mut play = |seed| {
        env.reset(seed);
        (
            env.tick(),
            run(&mut env, [1.0, 0.0]).unwrap().1 == Ending::Success,
        )
    };
    let seeds = || [Some(7)].into_iter().chain([None; 3999]);
    let episodes: Vec<_> = seeds().map(&mut play).collect();
    assert_eq!(episodes, seeds().map(&mut play).collect::<Vec<_>>());
    assert_ne!(episodes[0].0, play(Some(8)).0);
    let unseen = episodes.iter().filter(|(_, unseen)| *unseen).count();
    assert!((2710..2890).contains(&unseen), "{unseen}");
}

#[test]
fn the_last_position_is_where_the_episode_ended() {
    let mut env = env(&format!(
        "{LANE}target = [20.5, 1.5]\nsensor = [{{ line = [[9.5, 0], [9.5, 3]], detection = 1 }}]"
    ));
    run(&mut env, [1.0, 0.0]);
    assert_eq!(env.step(&Action::Continuous(vec![1.0, 0.0])).reward, 0.0);
    assert_eq!(at(&env), [9.5, 1.5]);
}

#[test]
fn an_intruder_observes_the_guards_that_it_can_see() {
    let guards = "[[patrol]]\nguard = [{ route = [[10.5, 1.5]], facing = 90, fov = 90, range = 6 }, { route = [[25.5, 1.5]], range = 6 }]";
    let env = env(&format!("{LANE}target = [21.5, 1.5]\n{guards}"));
    let mut seen = vec![9.0; env.observation_space().dimensions()];
    env.observe(&mut seen);
    let own = [0.5 / 30.0, 0.05, 0.7, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    let expected = [
        &own[..],
        &[1.0, 1.0 / 3.0, 0.0, 1.0, 0.0, 0.25, 0.2],
        &[0.0; 7],
    ]
    .concat();
    assert_eq!(seen.len(), expected.len());
    assert!(
        seen.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6),
        "{seen:?}"
    );
}

#[test]
fn guards_keep_their_speeds_pauses_and_offsets() {
    let route = "route = [{ at = [2.5, 1.5], pause = 4, speed = 2 }, { at = [22.5, 1.5], pause = 6, speed = 1 }]";
    for more in [
        "offset = 0",
        "offset = 7",
        "offset = 87",
        "offset = 7, random_reverse = 1e-9",
    ] {
        let world = world(site(&format!(
            "resolution = 1\n{LANE}target = [28, 1]\n[[patrol]]\nguard = [{{ {route}, {more} }}]"
        )));
        let mut shift = Shift::new(&world, 5);
        for tick in 0..200 {
            let expected = match (tick + if more == "offset = 0" { 0 } else { 7 }) % 40 {
                0..4 => 0,
                time @ 4..14 => 2 * (time - 4),
                14..20 => 20,
                time => 40 - time,
            };
            assert!(
                (shift.pose(0, tick).at[0] - 2.5 - expected as f32).abs() < 1e-4,
                "{more}: {tick}"
            );
        }
    }
}

#[test]
fn a_guard_who_wanders_waits_and_turns_as_often_as_stated_and_never_jumps() {
    let guard = "route = [[5, 5], [15, 5], [15, 15], [5, 15]], speed = 1, random_pause = 8, random_reverse = 0.25";
    let text = format!(
        "size = [20, 20]\nresolution = 1\nentries = [[1, 1]]\ntarget = [9, 9]\nintruder.speed = 1\n[[patrol]]\nguard = [{{ {guard} }}]"
    );
    let world = world(site(&text));
    let mut shift = Shift::new(&world, 1);
    let places: Vec<Point> = (0..100_000)
        .map(|tick| shift.pose(0, tick).at.map(f64::from))
        .collect();
    assert!(places.array_windows().all(|&step| distance(step) < 1.001));
    let mut stops: Vec<_> = places
        .iter()
        .filter(|at| at.iter().all(|part| [5.0, 15.0].contains(part)))
        .collect();
    stops.dedup();
    let turns = stops
        .array_windows()
        .filter(|[before, _, after]| before == after)
        .count();
    assert!((100_000.0 / stops.len() as f64 - 14.0).abs() < 0.15);
    assert!((turns as f64 / stops.len() as f64 - 0.25).abs() < 0.02);
}

proptest! {
    #![proptest_config(seeded(200))]

    /// The wall is one cell thick, and its cells touch only at their corners.
    #[test]
    fn nothing_passes_or_sees_through_a_diagonal_wall(moves in velocities(), speed in 0.1f64..50.0, eye in 0.01f64..0.99) {
        let eye = [6.0 + eye, 3.0 + eye];
        let mut site = site(&format!("size = [12, 12]\nresolution = 1\nwindow = 80000\nentries = [[4.5, 6.5]]\ntarget = [11.5, 0.5]\nintruder.speed = {speed}\ncamera = [{{ at = {eye:?}, range = 30 }}]"));
        (0..12).for_each(|cell| site.ground.cells[cell * 13] = 1);
        let mut env = Intrusion::new(world(site));
        for (velocity, ticks) in moves {
            for _ in 0..ticks {
                let before = at(&env);
                prop_assert_eq!(go(&mut env, velocity), None);
                let [x, y] = at(&env);
                prop_assert!(x.floor() < y.floor() && distance([before, [x, y]]) < 1.001);
            }
        }
    }

    /// A guard of any speed walks east and back, and a beam sweeps at any rate. Each tick is
    /// checked at 200 moments.
    #[test]
    fn nobody_passes_through_a_cone_between_two_ticks(moves in velocities(), round in 1..90, period in 1..40, fov in 0.5f64..100.0, start in 0..500) {
        let (round, period) = (f64::from(round), f64::from(period));
        let mut env = env(&format!(
            "size = [40, 30]\nentries = [[20.5, 14.5]]\ntarget = [39.5, 29.5]\nintruder.speed = 1\n\
             camera = [{{ at = [17.3, 26.1], range = 10, fov = {fov}, facing = 20, sweep = 140, period = {period} }}]\n\
             [[patrol]]\nguard = [{{ route = [[8.2, 8.4], [32.2, 8.4]], speed = {}, range = 4, fov = {fov} }}]",
            48.0 / round
        ));
        let there_and_back = |time: f64, period: f64| 1.0 - (2.0 * (time / period).fract() - 1.0).abs();
        let is_seen = |time: f64, at: Point, more: f64| {
            let guard = [8.2 + 24.0 * there_and_back(time, round), 8.4];
            let facing = if (time / round).fract() < 0.5 { 90.0 } else { 270.0 };
            let beam = -50.0 + 140.0 * there_and_back(time, period);
            let wider = 360.0 * more;
            in_cone(guard, facing, fov + wider, 4.0 + more, at) || in_cone([17.3, 26.1], beam, fov + wider, 10.0 + more, at)
        };
        env.enter(0, start);
        for velocity in moves.into_iter().flat_map(|(velocity, ticks)| vec![velocity; ticks]) {
            let (before, tick) = (at(&env), f64::from(env.tick()));
            let ending = go(&mut env, velocity);
            let way = [before, at(&env)];
            let meets = |more| (0..200).map(|part| (f64::from(part) + 0.5) / 200.0).any(|share| is_seen(tick + share, between(way, share), more));
            if let Some(Ending::Failure(_)) = ending {
                // It is seen no further off than a cell's diagonal and a step.
                prop_assert!(meets(2.5));
                env.enter(0, env.tick() + 1);
            } else {
                prop_assert!(!meets(0.0));
            }
        }
    }

    /// A cell is in view exactly if a ray reaches some point of it.
    #[test]
    fn walls_cast_the_shadows_that_rays_do(walls in prop::collection::vec(0..400usize, 0..70), x in 0.02f64..0.98, y in 0.02f64..0.98, facing in 0.0f64..360.0, fov in 5.0f64..400.0) {
        let (eye, fov) = ([10.0 + x, 10.0 + y], fov.min(360.0));
        let mut site = site(&format!("size = [20, 20]\nresolution = 1\nentries = [[1, 1]]\ntarget = [2, 2]\ncamera = [{{ at = {eye:?}, range = 40, facing = {facing}, fov = {fov} }}]"));
        walls.into_iter().filter(|&cell| cell != 210).for_each(|cell| site.ground.cells[cell] = 1);
        let (world, mut lit) = (world(site), [false; 400]);
        let ground = &world.site.ground;
        for ray in 0..=20_000 {
            let (sin, cos) = (facing + fov * (f64::from(ray) / 20_000.0 - 0.5)).to_radians().sin_cos();
            let reach = [(sin, eye[0]), (-cos, eye[1])].map(|(way, from)| (if way > 0.0 { 20.0 - from } else { from }) / way.abs());
            let length = reach[0].min(reach[1]) - 1e-9;
            let cells = ground.line(eye, [eye[0] + sin * length, eye[1] - cos * length]);
            cells.take_while(|&cell| ground.cells[cell] == 0).for_each(|cell| lit[cell] = true);
        }
        let exposed = |cell: usize| world.exposures(cell).count() == 1;
        prop_assert!((0..400).all(|cell| exposed(cell) || !lit[cell]));
        // A sliver can fall between two of the rays.
        prop_assert!((0..400).filter(|&cell| exposed(cell) && !lit[cell]).count() <= 6);
    }
}
