//! The difficulty, its tolerances and its hotspots.

use crate::course::{Course, estimate, sampling};
use seta_core::*;
use seta_indicators::{Curves, Difficulty};
use std::f64::consts::LN_2;

#[test]
fn tolerance_is_where_half_fail() {
    for total in [0.1, 1.0, 9.0] {
        let course = Course::plain(&[total / 3.0; 3]);
        let truth = Skill::Regular.errors().timing * (LN_2 / total).sqrt();
        let readings = course.read(sampling(1024, Curves::Fine), 1);
        let fine = estimate(&readings, "tolerance.timing").value.unwrap();
        assert!((fine / truth - 1.0).abs() < 0.1, "{fine} is not {truth}");
        let harmless = estimate(&readings, "tolerance.noise");
        assert_eq!((harmless.value, harmless.low), (None, 0.8));
    }
}

#[test]
fn sampling_stops_at_the_precision_asked() {
    let course = Course::plain(&[0.5, 0.5]);
    for precision in [0.1, 0.03] {
        let metric = Difficulty {
            precision,
            ..sampling(1 << 20, Curves::Off)
        };
        let found = estimate(&course.read(metric, 1), "difficulty");
        let reach = (found.high - found.low) / 2.0 / found.value.unwrap();
        assert!(reach <= precision && reach > precision / 2.0, "{reach}");
    }
}

#[test]
fn a_stretch_that_nobody_survives_is_capped() {
    let readings = Course::plain(&[0.0, 99.0, 0.0]).read(sampling(512, Curves::Off), 1);
    let capped = estimate(&readings, "difficulty");
    assert_eq!(
        (capped.value, capped.high),
        (Some(1024f64.ln()), f64::INFINITY)
    );
}

#[test]
fn hotspots_split_the_difficulty_by_place() {
    let readings = Course::plain(&[0.5, 0.0, 1.5]).read(Difficulty::default(), 1);
    let Value::HeatMap(map) = &Reading::find(&readings, "failures").unwrap().value else {
        panic!("failures is no heat map");
    };
    let places: Vec<_> = map
        .hotspots
        .iter()
        .map(|spot| (spot.x, spot.cause.as_str()))
        .collect();
    assert_eq!(places, [(20, "pit 2"), (0, "pit 0")]);
    assert!((map.hotspots[0].share - 0.75).abs() < 0.03);
    assert!((map.cells.iter().map(|spot| spot.share).sum::<f64>() - 1.0).abs() < 1e-9);
}
