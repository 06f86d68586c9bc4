//! `docs/validity.md` derives these figures.

use crate::{Stage, assert_near, file, value};
use seta_core::{Errors, Reading, Value};
use seta_experiments::Device;
use seta_experiments::patrol::{Settings, compare};
use seta_indicators::intrusion::{
    Coverage, Interruption, Openness, Robustness, Stress, Task, Vulnerability,
};

/// An intruder that sets out from 95.5 s to 115.5 s gets through, and so every 100 s.
const CORRIDOR: &str = "
size = [70, 1]
resolution = 0.1
entries = [[0.5, 0.55]]
target = { at = [20, 0.55], task = 50 }
intruder = { speed = 1, delay = 20, noise = 0 }
[[patrol]]
guard = [{ route = [[10, 0.55], [60, 0.55]], speed = 1, range = 5, fov = 360 }]
";

#[test]
fn a_swept_corridor_gives_the_delay_curve_of_its_window() {
    let stage = Stage::new(file(CORRIDOR).site);
    let starts = [96.0, 100.0, 110.0];
    let readings = stage.measure(
        &Robustness::delay(2.0),
        &starts.map(|start| stage.straight(start)),
    );
    let Value::Curve(curve) = &readings[0].value else {
        panic!("{readings:?}");
    };
    assert_eq!(curve.points.len(), 10);
    for (mean, success) in &curve.points {
        let expected = starts
            .iter()
            .map(|start| ((115.5 - start) / (2.0 * mean)).min(1.0))
            .sum::<f64>()
            / 3.0;
        assert!(
            (success.low - 0.012..=success.high + 0.012).contains(&expected),
            "{mean} s: {success:?}, not {expected}"
        );
    }
    let passes = |start| stage.runner.replay(&stage.straight(start), 0).succeeded();
    assert_eq!(
        [95.4, 95.9, 115.1, 115.6].map(passes),
        [false, true, true, false]
    );
}

#[test]
fn the_search_finds_the_best_moment_in_the_corridor_and_a_longer_task_closes_it() {
    let settings = Settings {
        batches: 24,
        seeded: false,
        ..Settings::default()
    };
    let record = |text: &str| {
        compare("", &file(text), &settings, &Device::Cpu, &|| ())
            .unwrap()
            .records
            .remove(0)
    };
    assert_near(
        value(&record(CORRIDOR).readings, "vulnerability"),
        20.0 / 40.0,
        0.035,
    );
    let verdict = |task| record(&CORRIDOR.replace("task = 50", task)).status.name();
    assert_eq!(
        [verdict("task = 69"), verdict("task = 70.1")],
        ["open", "closed"]
    );
}

/// A guard walks a cycle of `n` nodes in `n` periods of 10 s, from a random start.
#[test]
fn an_attack_on_a_cycle_is_met_as_in_the_patrolling_game() {
    for n in 3..=10 {
        let radius = 5.0 / (std::f64::consts::PI / f64::from(n)).sin();
        let node = |index: i32| {
            let (sin, cos) = (std::f64::consts::TAU * f64::from(index) / f64::from(n)).sin_cos();
            [20.0 + radius * sin, 20.05 - radius * cos]
        };
        let (route, [x, y]): (Vec<_>, _) = ((0..n).map(node).collect(), node(0));
        let mut site = file(&format!(
            "size = [40, 40]\nresolution = 0.1\nentries = [[{x}, {}]]\ntarget = [{x}, {y}]\nintruder.speed = 1\n\
             [[patrol]]\nguard = [{{ route = {route:?}, speed = 1, range = 0.05, fov = 360, random_start = true }}]",
            y - 1.0
        ))
        .site;
        for m in 2..=6 {
            site.targets[0].task = 10.0 * f64::from(m);
            let stage = Stage::new(site.clone());
            let readings = stage.measure(&Vulnerability(Errors::NONE), &[stage.straight(0.0)]);
            assert_near(
                1.0 - value(&readings, "vulnerability"),
                (f64::from(m) / f64::from(n)).min(1.0),
                0.03,
            );
        }
    }
}

#[test]
fn evenly_spaced_guards_leave_the_idleness_of_the_formula() {
    let (length, speed) = (160.0, 2.0);
    for k in [1, 2, 4, 5] {
        let gap = length / (f64::from(k) * speed);
        let guard = |index| {
            let offset = f64::from(index) * gap;
            format!(
                "{{ route = [[5.1, 5.1], [45.1, 5.1], [45.1, 45.1], [5.1, 45.1]], speed = {speed}, range = 0.05, fov = 360, offset = {offset} }}"
            )
        };
        let guards = (0..k).map(guard).collect::<Vec<_>>().join(", ");
        let text = format!(
            "size = [50, 50]\nresolution = 0.2\nentries = [[1, 1]]\ntarget = [2, 2]\nintruder.speed = 4\n[[patrol]]\nguard = [{guards}]"
        );
        let readings = Stage::new(file(&text).site).measure(&Coverage, &[]);
        assert_near(value(&readings, "idleness.worst"), gap, 0.25);
        assert_near(value(&readings, "idleness.mean"), gap / 2.0, 0.25);
    }
}

#[test]
fn a_sweeping_camera_covers_its_share_of_a_disc() {
    let text = "size = [50, 50]\nresolution = 0.1\nentries = [[1, 1]]\ntarget = [2, 2]\ncamera = [{ at = [25, 25], range = 20, fov = 90, facing = 0, sweep = 360, period = 60 }]";
    let readings = Stage::new(file(text).site).measure(&Coverage, &[]);
    assert_near(
        value(&readings, "coverage"),
        std::f64::consts::PI * 400.0 / 4.0 / 2500.0,
        0.004,
    );
    assert_near(value(&readings, "idleness.worst"), 45.0, 0.2);
}

#[test]
fn stress_is_the_mean_distance_to_the_guards_and_an_empty_niche_counts_as_shut() {
    let text = "size = [60, 40]\nresolution = 0.2\nentries = [[0.1, 0.1]]\ntarget = [40.1, 0.1]\n[[patrol]]\nguard = [{ route = [[20.1, 15.1]], range = 2 }, { route = [[50.1, 0.1]], range = 2 }]";
    let stage = Stage::new(file(text).site);
    let readings = stage.measure(&Stress, &[stage.straight(0.0)]);
    // The mean of √(15² + x²) for x from 0 to 20, and of a distance that falls from 50 to 10.
    let beside = (20.0 * 25.0 + 225.0 * 3f64.ln()) / 40.0;
    assert_near(value(&readings, "stress"), (beside + 30.0) / 2.0, 0.05);
    assert_near(value(&readings, "closest"), 10.0, 0.01);

    let readings = stage.measure(&Openness(Errors::NONE), &[stage.straight(0.0)]);
    assert_near(
        value(&readings, "openness"),
        1.0 / stage.approaches.niches() as f64,
        1e-9,
    );
}

const RESPONSE: Interruption = Interruption {
    errors: Errors::NONE,
    response: 300.0,
    spread: 90.0,
    communication: 0.95,
};

#[test]
fn easi_gives_the_textbook_figures() {
    let tasks = [
        (0.0, 10.0, 3.0),
        (0.0, 12.0, 3.6),
        (0.9, 90.0, 27.0),
        (0.0, 10.0, 3.0),
        (0.9, 90.0, 27.0),
        (0.0, 120.0, 36.0),
    ];
    let mut tasks = tasks.map(|(detection, mean, deviation)| Task {
        detection,
        mean,
        deviation,
    });
    let quicker = Interruption {
        response: 200.0,
        spread: 60.0,
        ..RESPONSE
    };
    assert_near(RESPONSE.probability(&tasks), 0.47604, 1e-5);
    assert_eq!(RESPONSE.critical_point(&tasks), Some((2, 310.0)));
    assert_eq!(quicker.critical_point(&tasks), Some((4, 210.0)));
    tasks[0].detection = 0.9;
    assert_near(RESPONSE.probability(&tasks), 0.57811, 1e-5);
    assert_near(quicker.probability(&tasks), 0.89592, 1e-5);
}

/// The same tasks as a site: 22 m to a door with a sensor, 10 m to another, and the job.
#[test]
fn the_textbook_path_as_a_site_gives_the_same_probability_of_interruption() {
    let text = "
        size = [40, 1]
        resolution = 0.1
        entries = [[0.05, 0.55]]
        target = { at = [32.15, 0.55], task = 120 }
        intruder.speed = 1
        door = [{ line = [[22.05, 0], [22.05, 1]], delay = 90 }, { line = [[32.05, 0], [32.05, 1]], delay = 90 }]
        sensor = [{ line = [[21.95, 0], [21.95, 1]], detection = 0.9 }, { line = [[31.95, 0], [31.95, 1]], detection = 0.9 }]";
    let stage = Stage::new(file(text).site);
    let readings = stage.measure(&RESPONSE, &[stage.straight(0.0)]);
    assert_near(value(&readings, "interruption"), 0.47604, 0.008);
    assert_near(value(&readings, "critical_point"), 310.0, 0.5);
    let mark = &Reading::find(&readings, "critical")
        .and_then(Reading::tracks)
        .unwrap()[0];
    assert_near(f64::from(mark.x[0]) * 0.1, 22.0, 0.4);
}
