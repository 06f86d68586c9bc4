//! What every emitter must do, and the distributions of the mutations.

use super::common::{archives, grid, is_length, is_setting, step};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use seta_agents::qd::{Archive, Axis, Bounds, CmaMae, Emitter, Gaussian, Grid, IsoLine, Solutions};
use seta_core::Stream;

const START: [f32; 3] = [0.1, 0.2, 2.0];
const ALL: std::ops::RangeInclusive<f32> = f32::NEG_INFINITY..=f32::INFINITY;

fn emitters(batch_size: usize) -> Vec<Box<dyn Emitter>> {
    vec![
        Box::new(Gaussian::new(&START, 0.2, batch_size).unwrap()),
        Box::new(IsoLine::new(&START, 0.2, 0.2, batch_size).unwrap()),
        Box::new(CmaMae::new(&START, 0.2, batch_size).unwrap()),
    ]
}

fn bounded(sigma: f32, bounds: &Bounds) -> Vec<Box<dyn Emitter>> {
    let gaussian = Gaussian::new(&START, sigma, 8).unwrap();
    let line = IsoLine::new(&START, sigma, 0.2, 8).unwrap();
    let cma = CmaMae::new(&START, sigma, 8).unwrap();
    vec![
        Box::new(gaussian.within(bounds.clone()).unwrap()),
        Box::new(line.within(bounds.clone()).unwrap()),
        Box::new(cma.within(bounds.clone()).unwrap()),
    ]
}

/// The mean over the solutions.
fn mean(solutions: &Solutions, value: impl Fn(&[f32]) -> f32) -> f64 {
    let values = solutions.iter().map(|x| f64::from(value(x)));
    values.sum::<f64>() / solutions.len() as f64
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() < tolerance,
        "{found}, not {expected}"
    );
}

#[test]
fn the_first_batch_is_normal_around_the_start() {
    for mut emitter in emitters(100_001) {
        let solutions = emitter.ask(&grid(), Stream::new(1)).unwrap();
        assert_eq!((solutions.len(), solutions.solution_length()), (100_001, 3));
        let z = |x: &[f32], i: usize| (x[i] - START[i]) / 0.2;
        for i in 0..3 {
            assert_near(mean(&solutions, |x| z(x, i)), 0.0, 0.015);
            assert_near(mean(&solutions, |x| z(x, i).powi(2)), 1.0, 0.02);
            assert_near(mean(&solutions, |x| z(x, i).powi(4)), 3.0, 0.15);
            assert_near(mean(&solutions, |x| (z(x, i) > 2.0).into()), 0.02275, 0.002);
            assert_near(
                mean(&solutions, |x| z(x, i) * z(x, (i + 1) % 3)),
                0.0,
                0.015,
            );
        }
    }
}

#[test]
fn the_stream_alone_decides_the_luck() {
    for kind in 0..3 {
        let run = |seed, bounds: Option<Bounds>| {
            let mut emitters = bounds.map_or_else(|| emitters(8), |all| bounded(0.2, &all));
            let (emitter, mut archive) = (&mut *emitters[kind], grid());
            let step = |number| step(emitter, &mut archive, Stream::new(seed).number(number));
            (0..30).map(step).last()
        };
        assert_eq!(run(1, None), run(1, None));
        assert_eq!(run(1, None), run(1, Bounds::uniform(3, ALL).ok()));
        assert_ne!(run(1, None), run(2, None));
    }
}

#[test]
fn every_emitter_improves_every_archive() {
    for kind in 0..3 {
        for mut archive in archives() {
            let mut emitter = emitters(16).remove(kind);
            for number in 0..300 {
                step(&mut *emitter, &mut *archive, Stream::new(number));
            }
            // The start scores 6, and the most is 10.
            let stats = archive.stats();
            assert!(stats.elites >= 12 && stats.best > Some(9.5), "{stats:?}");
        }
    }
}

#[test]
fn an_archive_of_other_solutions_is_refused() {
    let archive = Grid::new(4, &[Axis::new(0.0..=1.0, 2)]).unwrap();
    for mut emitter in emitters(8) {
        assert!(is_length(emitter.ask(&archive, Stream::new(1))));
    }
}

#[test]
fn each_dimension_can_have_its_own_sigma() {
    let mut archive = grid();
    archive.insert(&[5.0; 3], 1.0, &[0.0; 2]).unwrap();
    let sigmas = [0.0, 0.1, 3.0];
    let emitters: [&mut dyn Emitter; 2] = [
        &mut Gaussian::per_dimension(&START, &sigmas, 20_000).unwrap(),
        &mut IsoLine::per_dimension(&START, &sigmas, 0.2, 20_000).unwrap(),
    ];
    for emitter in emitters {
        let solutions = emitter.ask(&archive, Stream::new(1)).unwrap();
        for (i, sigma) in sigmas.map(f64::from).into_iter().enumerate() {
            let deviation = mean(&solutions, |x| (x[i] - 5.0).powi(2)).sqrt();
            assert_near(deviation, sigma, 0.02 * sigma + 1e-9);
        }
    }
}

#[test]
fn iso_line_moves_along_the_line_between_two_elites() {
    let mut archive = grid();
    archive.insert(&[0.0; 3], 1.0, &[0.0; 2]).unwrap();
    archive.insert(&[1.0, 2.0, 0.0], 1.0, &[1.0; 2]).unwrap();
    let mut emitter = IsoLine::new(&START, 0.0, 0.1, 20_000).unwrap();
    let solutions = emitter.ask(&archive, Stream::new(1)).unwrap();
    assert!(solutions.iter().all(|x| x[1] == 2.0 * x[0] && x[2] == 0.0));
    assert_near(mean(&solutions, |x| x[0]), 0.5, 0.015);
    // Half of the pairs are one elite twice.
    let variance = mean(&solutions, |x| (x[0] - x[0].round()).powi(2));
    assert_near(variance, 0.1 * 0.1 / 2.0, 0.0003);
}

#[test]
fn bounds_clip_or_reflect() {
    let bounds = Bounds::new(&[0.0, 0.0, 0.0, 2.0], &[1.0, 1.0, f32::INFINITY, 2.0]).unwrap();
    let (mut clipped, mut reflected) = ([-0.25, 4.75, -7.0, 9.0], [-0.25, 4.75, -7.0, 9.0]);
    bounds.clip(&mut clipped);
    bounds.reflect(&mut reflected);
    assert_eq!(clipped, [0.0, 1.0, 0.0, 2.0]);
    assert_eq!(reflected, [0.25, 0.75, 7.0, 2.0]);
}

#[test]
fn senseless_settings_are_refused() {
    for (start, sigma, batch_size) in [
        (&[][..], 1.0, 8),
        (&[f32::NAN], 1.0, 8),
        (&[0.0], -1.0, 8),
        (&[0.0], f32::NAN, 8),
        (&[0.0], 1.0, 0),
    ] {
        assert!(is_setting(Gaussian::new(start, sigma, batch_size)));
        assert!(is_setting(IsoLine::new(start, sigma, 1.0, batch_size)));
        assert!(is_setting(IsoLine::new(start, 1.0, sigma, batch_size)));
        assert!(is_setting(CmaMae::new(start, sigma, batch_size)));
    }
    assert!(is_length(Gaussian::per_dimension(&START, &[1.0], 8)));
    for (low, high) in [(1.0, 0.0), (f32::NAN, 0.0), (f32::INFINITY, f32::INFINITY)] {
        assert!(is_setting(Bounds::new(&[low], &[high])));
    }
    let short = Bounds::uniform(2, ALL).unwrap();
    assert!(is_length(
        CmaMae::new(&START, 1.0, 8).unwrap().within(short)
    ));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn solutions_keep_within_any_bounds(
        lower in prop::array::uniform3(-10.0f32..10.0),
        widths in prop::array::uniform3(prop::sample::select(&[0.0, 1e-5, 1.0, f32::INFINITY])),
        sigma in prop::sample::select(&[1e-3, 1.0, 1e6]),
    ) {
        let upper = [0, 1, 2].map(|i| lower[i] + widths[i]);
        for mut emitter in bounded(sigma, &Bounds::new(&lower, &upper).unwrap()) {
            let mut archive = grid();
            for number in 0..20 {
                for x in step(&mut *emitter, &mut archive, Stream::new(number)).iter() {
                    prop_assert!((0..3).all(|i| (lower[i]..=upper[i]).contains(&x[i])));
                }
            }
        }
    }
}
