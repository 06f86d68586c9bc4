//! What every archive must do.

use super::common::{archives, evaluate, fill, is_length, not_finite, offer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use seta_agents::qd::{Archive, Batch, Solutions, Status};
use seta_core::Stream;
use std::collections::HashSet;

#[test]
fn an_empty_archive_has_nothing_to_give() {
    for mut archive in archives() {
        assert!(offer(&mut *archive, &Solutions::new(3, vec![]).unwrap()).is_empty());
        let stats = archive.stats();
        assert_eq!((stats.elites, stats.qd_score, stats.best), (0, 0.0, None));
        assert_eq!(archive.sample(Stream::new(1)), None);
        assert_eq!(archive.find(&[0.0, 0.0]), Ok(None));
    }
}

#[test]
fn a_better_solution_takes_the_place_of_its_like() {
    for mut archive in archives() {
        let mut insert = |tag, objective, descriptor: [f32; 2]| {
            let outcome = archive.insert(&[tag; 3], objective, &descriptor);
            outcome.unwrap().status
        };
        assert_eq!(insert(1.0, -5.0, [0.5, 0.5]), Status::New);
        assert_eq!(insert(2.0, -950.0, [0.5, 0.5]), Status::Rejected);
        assert_eq!(insert(3.0, 7.0, [0.51, 0.5]), Status::Improved);
        assert_eq!(insert(4.0, 2.0, [-0.5, 0.5]), Status::New);

        let elite = archive.find(&[0.5, 0.5]).unwrap().unwrap();
        assert_eq!(elite.solution, [3.0; 3]);
        assert_eq!(elite.descriptor, [0.51, 0.5]);
        assert_eq!((elite.objective, elite.evaluations), (7.0, 1));
        assert_eq!(archive.best(), Some(elite));
        let stats = archive.stats();
        assert_eq!(
            (stats.elites, stats.qd_score, stats.best),
            (2, 9.0, Some(7.0))
        );
        let coverage = archive.capacity().map(|all| 2.0 / all as f64);
        assert_eq!(stats.coverage, coverage);
    }
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    for mut archive in archives() {
        fill(&mut *archive);
        let before = archive.elites().to_vec();
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let objective = archive.insert(&[0.0; 3], bad.into(), &[0.0; 2]);
            assert_eq!(objective.err(), not_finite("objective", 0));
            let descriptor = archive.insert(&[0.0; 3], 99.0, &[0.0, bad]);
            assert_eq!(descriptor.err(), not_finite("descriptor", 0));
            let solution = archive.insert(&[bad; 3], 99.0, &[0.0; 2]);
            assert_eq!(solution.err(), not_finite("solution", 0));
            assert_eq!(archive.find(&[bad, 0.0]).err(), not_finite("descriptor", 0));
            let mut spoilt = before.clone();
            spoilt[3].objective = bad.into();
            assert_eq!(archive.rebuild(spoilt).err(), not_finite("objective", 3));
        }
        for length in [0, 1, 4, 6] {
            let wrong = vec![0.0; length];
            assert!(is_length(archive.insert(&wrong, 99.0, &[0.0; 2])));
            assert!(is_length(archive.insert(&[0.0; 3], 99.0, &wrong)));
            assert!(is_length(archive.find(&wrong)));
        }
        let long = Solutions::new(4, vec![0.0; 4]).unwrap();
        let batch = Batch::new(&long, &[99.0], &[0.0; 2], 2).unwrap();
        assert!(is_length(archive.add(&batch)));
        assert_eq!(archive.elites(), before);
    }
}

#[test]
fn sampling_gives_each_elite_an_equal_chance() {
    for mut archive in archives() {
        fill(&mut *archive);
        let draws = 400 * archive.elites().len() as u64;
        let sample = |number| archive.sample(Stream::new(number)).unwrap().cell;
        let cells: Vec<_> = (0..draws).map(sample).collect();
        for elite in archive.elites() {
            let count = cells.iter().filter(|&&cell| cell == elite.cell).count();
            assert!((310..490).contains(&count), "{count}");
        }
    }
}

/// Multiples of 0.1, so that ties and repeats are common.
fn batches() -> impl Strategy<Value = Vec<Solutions>> {
    let solution = prop::array::uniform3((-15..=15).prop_map(|tenths| tenths as f32 / 10.0));
    let batch = prop::collection::vec(solution, 1..30);
    let batch = batch.prop_map(|rows| Solutions::new(3, rows.concat()).unwrap());
    prop::collection::vec(batch, 1..6)
}

fn summary(archive: &dyn Archive) -> HashSet<String> {
    let elites = archive.elites().iter();
    elites
        .map(|e| format!("{:?} {}", e.solution, e.objective))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn elites_are_offered_solutions_in_places_of_their_own(batches in batches()) {
        for mut archive in archives() {
            for solutions in &batches {
                prop_assert_eq!(offer(&mut *archive, solutions).len(), solutions.len());
            }
            let cells: HashSet<_> = archive.elites().iter().map(|elite| elite.cell).collect();
            prop_assert_eq!(cells.len(), archive.elites().len());
            prop_assert!(archive.capacity().is_none_or(|all| cells.len() <= all));
            for elite in archive.elites() {
                let mut offered = batches.iter().flat_map(Solutions::iter);
                prop_assert!(offered.any(|solution| solution == elite.solution));
                let truth = evaluate(&Solutions::new(3, elite.solution.clone()).unwrap());
                prop_assert_eq!(truth, (vec![elite.objective], elite.descriptor.clone()));
                prop_assert_eq!(archive.find(&elite.descriptor), Ok(Some(elite)));
            }
        }
    }

    #[test]
    fn rebuilding_from_the_same_elites_loses_none(batches in batches()) {
        for mut archive in archives() {
            for solutions in &batches {
                offer(&mut *archive, solutions);
            }
            let (before, elites) = (summary(&*archive), archive.elites().to_vec());
            archive.rebuild([elites.clone(), elites.clone()].concat()).unwrap();
            prop_assert_eq!(summary(&*archive), before);
            prop_assert_eq!(archive.elites().len(), elites.len());
        }
    }

    #[test]
    fn only_annealing_can_lose_the_best(batches in batches()) {
        let mut archives = archives();
        archives.remove(1);
        for mut archive in archives {
            let mut best = f64::MIN;
            for solutions in &batches {
                offer(&mut *archive, solutions);
                best = evaluate(solutions).0.into_iter().fold(best, f64::max);
                prop_assert_eq!(archive.stats().best, Some(best));
            }
        }
    }
}
