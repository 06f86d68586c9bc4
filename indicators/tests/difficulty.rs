//! The metric on a made-up population whose true values are known.

use seta_core::random::draw;
use seta_core::*;
use seta_indicators::{Curves, Difficulty};
use std::f64::consts::LN_2;

/// Each stretch has a hazard for the regular player, which grows with the square of the timing
/// error. An episode keeps a frailty that multiplies it, and its copies inherit that.
struct Course {
    hazards: Vec<f64>,
    frailties: [f64; 2],
}

impl Course {
    fn plain(hazards: &[f64]) -> Self {
        Self {
            hazards: hazards.to_vec(),
            frailties: [1.0; 2],
        }
    }

    fn difficulty(&self) -> f64 {
        let total: f64 = self.hazards.iter().sum();
        let chances = self.frailties.map(|frailty| (-frailty * total).exp());
        -(chances.iter().sum::<f64>() / 2.0).ln()
    }

    fn read(&self, metric: Difficulty, seed: u64) -> Vec<Reading> {
        measure(&metric, self, seed).unwrap()
    }
}

impl Population for Course {
    fn time_unit(&self) -> &'static str {
        "ms"
    }

    fn block(&self, trial: Trial) -> Result<Tally, RunError> {
        let scale = (trial.errors.timing / Skill::Regular.errors().timing).powi(2);
        let luck = |episode: usize, tick| draw(trial.stream.number(episode as u64).word(), tick, 0);
        let mut frailties: [f64; BLOCK] =
            std::array::from_fn(|n| self.frailties[luck(n, -1) as usize % 2]);
        let mut splitter = Splitter::new(trial.stream);
        for (stretch, hazard) in (0..).zip(&self.hazards) {
            let fate = |n: usize| {
                let chance = f64::from(luck(n, stretch)) / f64::from(u32::MAX);
                if chance <= (-hazard * scale * frailties[n]).exp() {
                    return Fate::Survived;
                }
                Fate::Failed {
                    cell: [10 * stretch as u32, 3],
                    cause: format!("pit {stretch}"),
                }
            };
            frailties = splitter
                .settle((0..BLOCK).map(fate))
                .map(|source| match source {
                    Source::Episode(parent) => frailties[parent],
                    Source::Reference => 1.0,
                });
        }
        Ok(splitter.tally)
    }

    fn trace(&self, _: Trial) -> Result<Trace, RunError> {
        let mut trace = Trace::default();
        (0..5000).for_each(|row| trace.push(row as f32, [0.0, 0.0]));
        trace.note(Ending::SUCCESS);
        Ok(trace)
    }
}

fn estimate(readings: &[Reading], name: &str) -> Estimate {
    Reading::find(readings, name)
        .unwrap()
        .scalar()
        .unwrap()
        .estimate
}

fn sampling(episodes: usize, curves: Curves) -> Difficulty {
    Difficulty {
        episodes,
        curves,
        ..Difficulty::default()
    }
}

/// The share of 300 seeds whose interval holds the truth.
fn coverage(course: &Course, metric: Difficulty, name: &str, truth: f64) -> f64 {
    let covers = |&seed: &u64| {
        let estimate = estimate(&course.read(metric, seed), name);
        (estimate.low..=estimate.high).contains(&truth)
    };
    (0..300).filter(covers).count() as f64 / 300.0
}

#[test]
fn intervals_cover_the_true_difficulty() {
    let unequal = Course {
        hazards: vec![0.2; 10],
        frailties: [0.7, 1.3],
    };
    for course in [
        Course::plain(&[0.02]),
        Course::plain(&[0.1, 1.5, 0.0]),
        Course::plain(&[0.5; 24]),
        unequal,
    ] {
        let share = coverage(
            &course,
            sampling(2048, Curves::Off),
            "difficulty",
            course.difficulty(),
        );
        assert!(
            (0.92..=0.99).contains(&share),
            "{share} at {}",
            course.difficulty()
        );
    }
}

#[test]
fn tolerance_is_where_half_fail() {
    for total in [0.1, 1.0, 9.0] {
        let course = Course::plain(&[total / 3.0; 3]);
        let truth = Skill::Regular.errors().timing * (LN_2 / total).sqrt();
        let share = coverage(
            &course,
            sampling(32, Curves::Coarse),
            "tolerance.timing",
            truth,
        );
        assert!(share >= 0.92, "{share} at {total}");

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
