//! The population and exact search, against each other. The validity benchmark has longer runs.

use crate::random::{self, Score};
use crate::reacting::whimsical;
use crate::{Stage, file};
use seta_agents::patrol::{Sortie, exact_routes, is_closed, share};
use seta_core::{Errors, Population, Reading, Stream, Trial, signal};
use seta_envs::patrol::{Chance, Passage, Terrain};
use seta_experiments::Device;
use seta_experiments::patrol::{Settings, compare};

#[test]
fn the_population_finds_what_exact_search_does_and_never_contradicts_it() {
    let mut score = Score::default();
    (0..60).for_each(|seed| score.add(random::site(seed), Settings::default().batches));
    assert!(score.routed >= 30 && score.closed >= 8, "{score:?}");
    assert!(score.found_too * 100 >= score.routed * 90, "{score:?}");
    assert_eq!((score.contradicted, score.false_routes), (0, 0));
}

#[test]
fn a_further_guard_never_makes_a_patrol_worse() {
    let mut file = file("size = [9, 9]\nentries = [[1, 1]]\ntarget = [2, 2]");
    for seed in 100..106 {
        file.site = random::site(seed);
        file.site.patrols = random::fewer_and_more(&file.site.patrols[0]).into();
        let settings = Settings {
            batches: 12,
            ..Settings::default()
        };
        let study = compare("", &file, &settings, &Device::Cpu, &|| ()).unwrap();
        assert!(!random::got_worse(&study.records), "site {seed}");
    }
}

/// A record plays every tick, while a sortie skips those of rest in which nothing can happen.
#[test]
fn skipping_quiet_ticks_changes_no_episode() {
    let (mut steps, mut ticks) = (0, 0);
    for seed in 0..30 {
        let mut site = random::site(seed);
        site.patrols[0].guards[0].random = Chance {
            start: true,
            pause: 6.0,
            reverse: 0.3,
        };
        site.patrols[0].guards.truncate(2);
        site.patrols[0]
            .cameras
            .iter_mut()
            .for_each(|camera| camera.detection = 0.5);
        let fence = Terrain {
            name: "fence".into(),
            passage: Passage::Slow(9.0),
            stops_guards: true,
            stops_sight: false,
        };
        site.ground.terrains.push(fence);
        let (fence, width) = (site.ground.terrains.len() as u8 - 1, site.ground.width);
        let column = site.ground.cells[width / 2..].iter_mut().step_by(width);
        column
            .filter(|cell| **cell == 0)
            .for_each(|cell| *cell = fence);

        let Stage { runner, approaches } = Stage::new(site);
        let dose = runner
            .dose(Errors {
                pause: 4000.0,
                delay: 700.0,
                noise: 0.3,
                ..Errors::NONE
            })
            .unwrap();
        let (reflex, dashes) = (whimsical(&runner.world, seed), approaches.dashes());
        let reacting = dashes
            .iter()
            .step_by(4)
            .map(|dash| dash.with(Some(&reflex)));
        for script in &reacting.chain(dashes.clone()).collect::<Vec<_>>() {
            let sortie = Sortie {
                script,
                dose,
                stream: Stream::new(seed),
                episodes: 8,
            };
            for (episode, outcome) in runner.play(&[sortie]).unwrap()[0].iter().enumerate() {
                let trace = runner.record(script, dose, sortie.key(episode));
                let effort = f64::from(*trace.signals[signal::EFFORT].last().unwrap());
                assert_eq!(
                    (
                        trace.time.len() as i32 - 1,
                        trace.succeeded(),
                        runner.world.site.ticks(effort)
                    ),
                    (
                        outcome.tick - script.start,
                        outcome.succeeded(),
                        outcome.effort
                    )
                );
                (steps, ticks) = (steps + outcome.steps, ticks + trace.time.len() as u32);
            }
        }
    }
    assert!(steps * 4 < ticks * 3, "{steps} steps for {ticks} ticks");
}

/// By both kinds of exact search. Neither may say anything once its budget is spent.
fn is_open(text: &str) -> bool {
    let Stage { runner, approaches } = Stage::new(file(text).site);
    let (world, horizon) = (&runner.world, approaches.horizon);
    assert!(
        !is_closed(world, horizon, 3) && exact_routes(world, 0, horizon, horizon, 3).is_empty()
    );
    let open = !exact_routes(world, 0, horizon, horizon, usize::MAX).is_empty();
    assert_ne!(open, is_closed(world, horizon, usize::MAX));
    open
}

/// The guard sees the whole width of a corridor that has no way round.
#[test]
fn an_alcove_opens_a_closed_corridor() {
    let is_open_with = |wall: &str| {
        let text = format!(
            "size = [40, 8]\nresolution = 1\nentries = [[0.5, 0.5]]\ntarget = [39.5, 0.5]\nintruder.speed = 1\nwall = [{wall}]\n\
             [[patrol]]\nguard = [{{ route = [[6.5, 0.5], [33.5, 0.5]], speed = 1, range = 3, fov = 360 }}]"
        );
        is_open(&text)
    };
    assert!(!is_open_with("{ rectangle = [[0, 1.5], [40, 8]] }"));
    assert!(is_open_with(
        "{ rectangle = [[0, 1.5], [19.5, 8]] }, { rectangle = [[21.5, 1.5], [40, 8]] }"
    ));
}

/// A sentry blocks the short way, and the other winds on for six times the map's perimeter.
#[test]
fn a_long_way_round_is_not_taken_for_none() {
    let wall = |row: i32| {
        let (y, [from, to]) = (
            f64::from(2 * row) + 1.5,
            if row % 2 == 0 {
                [2.5, 57.5]
            } else {
                [2.5, 60.0]
            },
        );
        format!(
            "{{ line = [[{}, {y}], [{to}, {y}]] }}",
            from + f64::from(row % 2 * 2)
        )
    };
    let walls = (0..27).map(wall).collect::<Vec<_>>().join(", ");
    let text = format!(
        "size = [60, 56]\nresolution = 1\nentries = [[0.5, 0.5]]\ntarget = [0.5, 55.5]\n\
         wall = [{{ line = [[2.5, 1.5], [2.5, 53.5]] }}, {walls}]\n\
         [[patrol]]\nguard = [{{ route = [[1, 20]], range = 3, fov = 360 }}]"
    );
    let settings = Settings {
        batches: 2,
        ..Settings::default()
    };
    let study = compare("", &file(&text), &settings, &Device::Cpu, &|| ()).unwrap();
    let best = Reading::find(&study.records[0].readings, "best")
        .and_then(Reading::tracks)
        .unwrap();
    assert!(best[0].time.last().unwrap() - best[0].time[0] > 27.0 * 50.0 / 1.5);
}

#[test]
fn a_lane_that_a_cone_only_touches_stays_open() {
    for (range, open) in [(6.0, true), (6.1, false)] {
        let text = format!(
            "size = [32, 12]\nresolution = 0.5\nentries = [[1.5, 1.5]]\ntarget = [30.5, 10.5]\nintruder.speed = 1\n\
             [[patrol]]\nguard = [{{ route = [[5.5, 5.5], [25.5, 5.5]], speed = 1.5, range = {range}, fov = 220 }}]"
        );
        assert_eq!(is_open(&text), open);
    }
}

#[test]
fn every_niche_has_a_dash_that_gets_through_the_unguarded_site() {
    for seed in 0..300 {
        let mut site = random::site(seed);
        site.patrols[0] = Default::default();
        let Stage { runner, approaches } = Stage::new(site);
        let dashes = approaches.dashes();
        assert!(!dashes.is_empty(), "site {seed}");
        for (niche, dash) in dashes.iter().enumerate() {
            let outcome = runner.replay(dash, 0);
            assert!(
                outcome.succeeded() && outcome.tick <= approaches.horizon,
                "site {seed}"
            );
            assert_eq!(approaches.niche(dash), niche, "site {seed}");
        }
    }
}

/// Being stuck would pass for being caught.
#[test]
fn noise_neither_strands_an_intruder_in_a_maze_nor_takes_it_through_a_wall() {
    for seed in 0..20 {
        let mut site = random::site(seed);
        site.patrols[0] = Default::default();
        let Stage { runner, approaches } = &Stage::new(site);
        let scripts: Vec<_> = approaches.dashes().into_iter().step_by(8).collect();
        for noise in [0.0, 0.1, 0.3, 1.0] {
            let errors = Errors {
                noise,
                pause: 2000.0,
                ..Errors::NONE
            };
            let (dose, stream) = (runner.dose(errors).unwrap(), Stream::new(seed));
            let sorties: Vec<_> = scripts
                .iter()
                .map(|script| Sortie {
                    script,
                    dose,
                    stream,
                    episodes: 64,
                })
                .collect();
            let success = share(&runner.play(&sorties).unwrap().concat());
            assert_eq!(success, 1.0, "site {seed}, noise {noise}");

            let intruders =
                seta_agents::patrol::Intruders::of(runner, approaches, scripts.clone(), stream);
            let trace = intruders.trace(Trial::new(errors, stream)).unwrap();
            let cell = |(&x, &y): (&f32, &f32)| runner.world.cell([x, y].map(f64::from));
            assert!(
                trace
                    .x
                    .iter()
                    .zip(&trace.y)
                    .map(cell)
                    .all(|cell| runner.world.site.ground.cells[cell] == 0)
            );
        }
    }
}
