//! Randomness, statistics and splitting, against closed forms and published tables.

use proptest::prelude::*;
use seta_core::random::{SIGMA, bell, draw, round_at_random};
use seta_core::stats::{auc, gamma_interval, kendall_tau};
use seta_core::*;
use std::collections::HashSet;

fn draws(channel: u32) -> impl Iterator<Item = u32> {
    (0..100_000).map(move |tick| draw(Stream::new(3).word(), tick, channel))
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn bell_is_a_standard_normal() {
    let normal = |channel| draws(channel).map(|bits| f64::from(bell(bits)) / f64::from(SIGMA));
    assert!(mean(normal(0)).abs() < 0.01);
    assert!((mean(normal(0).map(|z| z * z)) - 1.0).abs() < 0.02);
    assert!((mean(normal(0).map(|z| f64::from(z.abs() > 1.96))) - 0.05).abs() < 0.005);
    assert!(mean(normal(0).zip(normal(1)).map(|(a, b)| a * b)).abs() < 0.01);
}

#[test]
fn rounding_at_random_keeps_the_mean() {
    for value in [-300, 0, 64, 1000] {
        let rounded = draws(0).map(|bits| f64::from(round_at_random(value, bits)));
        assert!((mean(rounded) - f64::from(value) / 256.0).abs() < 0.01);
    }
}

#[test]
fn neighbouring_seeds_share_no_streams() {
    let episodes = |seed| (0..1000).map(move |n| Stream::new(seed).purpose("a").number(n).seed());
    let all: HashSet<_> = (0..4).flat_map(episodes).collect();
    assert_eq!(all.len(), 4000);
    assert_ne!(Stream::new(1).purpose("ab"), Stream::new(1).purpose("ba"));
}

#[test]
fn the_gamma_interval_of_a_plain_count_is_the_exact_poisson_interval() {
    for (count, low, high) in [
        (0.0, 0.0, 3.689),
        (1.0, 0.0253, 5.572),
        (10.0, 4.795, 18.390),
    ] {
        for weight in [1.0, 1e-4] {
            let interval = gamma_interval(count * weight, count * weight * weight, weight);
            assert!((interval.low / weight - low).abs() < 1e-3, "{interval:?}");
            assert!((interval.high / weight - high).abs() < 1e-3, "{interval:?}");
        }
    }
}

#[test]
fn measures_of_agreement_count_pairs() {
    assert_eq!(auc(&[3.0, 2.0], &[1.0, 2.0]), 3.5 / 4.0);
    assert_eq!(
        kendall_tau(&[1.0, 2.0, 3.0, 4.0], &[1.0, 3.0, 2.0, 4.0]),
        4.0 / 6.0
    );
    let with_a_tie = kendall_tau(&[1.0, 2.0, 3.0], &[1.0, 1.0, 2.0]);
    assert_eq!(with_a_tie, 2.0 / 6f64.sqrt());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn survivors_keep_their_place_and_share_the_others_evenly(alive: u32, sparse: u32, seed: u64) {
        let alive = alive & sparse;
        let lives = |episode: usize| (alive >> episode) & 1 == 1;
        let failed = Fate::Failed { cell: [0, 0], cause: "fall".into() };
        let mut splitter = Splitter::new(Stream::new(seed));
        let sources = splitter.settle((0..BLOCK).map(|n| if lives(n) { Fate::Survived } else { failed.clone() }));

        prop_assert_eq!(&splitter.tally.survivors, &[alive.count_ones()]);
        prop_assert_eq!(splitter.tally.failures.len() as u32, alive.count_zeros());
        prop_assert_eq!(sources.contains(&Source::Reference), alive == 0);
        for episode in (0..BLOCK).filter(|&n| lives(n)) {
            prop_assert_eq!(sources[episode], Source::Episode(episode));
            let copies = sources.iter().filter(|&&s| s == sources[episode]).count() as f64;
            prop_assert!((copies - BLOCK as f64 / f64::from(alive.count_ones())).abs() < 1.0);
        }
    }
}
