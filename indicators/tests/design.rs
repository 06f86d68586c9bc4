//! Progression and calibration, on cases whose answer is known.

use seta_core::{Estimate, Stream};
use seta_indicators::calibration::{Calibration, Played, Validation};
use seta_indicators::progression::FeatureKind::{self, Dip, Plateau, Spike};
use seta_indicators::progression::Progression;

fn progression(values: &[f64], curve: &[f64]) -> (Vec<(FeatureKind, usize, usize)>, Vec<usize>) {
    let estimate = |&value: &f64| Estimate {
        value: Some(value),
        low: 0.95 * value,
        high: 1.05 * value,
    };
    let found = Progression::of(&values.iter().map(estimate).collect::<Vec<_>>(), curve);
    (
        found
            .features
            .iter()
            .map(|one| (one.kind, one.first, one.last))
            .collect(),
        found.order,
    )
}

#[test]
fn without_a_curve_only_what_breaks_the_rise_is_named() {
    assert_eq!(
        progression(&[0.1, 0.3, 0.8, 2.0, 6.0], &[]),
        (vec![], vec![0, 1, 2, 3, 4])
    );
    assert_eq!(
        progression(&[0.3, 0.6, 4.0, 1.0, 1.4, 2.0], &[]),
        (vec![(Spike, 2, 2)], vec![0, 1, 3, 4, 5, 2])
    );
    assert_eq!(
        progression(&[0.5, 1.0, 1.5, 0.2, 2.0], &[]).0,
        [(Dip, 3, 3)]
    );
    // Levels that are equal within noise keep their order.
    assert_eq!(
        progression(&[0.3, 1.02, 1.0, 0.99, 2.0], &[]),
        (vec![(Plateau, 1, 3)], vec![0, 1, 2, 3, 4])
    );
    assert_eq!(progression(&[], &[]), (vec![], vec![]));
}

#[test]
fn a_curve_says_what_is_meant() {
    let saw = [0.5, 2.0, 0.7, 3.0];
    assert_eq!(progression(&saw, &saw), (vec![], vec![0, 1, 2, 3]));
    assert_eq!(
        progression(&[0.5, 0.7, 2.0, 3.0], &saw),
        (vec![(Dip, 1, 1), (Spike, 2, 2)], vec![0, 2, 1, 3])
    );
    assert_eq!(progression(&[1.0; 4], &[1.0]).0, []);
    assert_eq!(progression(&[1.0; 3], &[0.85, 1.2]).0, [(Plateau, 0, 2)]);
}

/// Levels of many difficulties, played by people with a known chance.
fn table(chance: impl Fn([f64; 3]) -> f64) -> Vec<Played> {
    let level = |number: u64| {
        let hazard = 0.05 * 1.1f64.powi(number as i32);
        let rates = [3.0, 1.0, 0.25].map(|factor: f64| (-factor * hazard).exp());
        let draws = (0..400).map(|attempt| Stream::new(number).number(attempt).share());
        let clears = draws.filter(|&draw| draw < chance(rates)).count() as f64;
        Played {
            rates,
            attempts: 400.0,
            clears,
        }
    };
    (0..50).map(level).collect()
}

#[test]
fn a_known_mix_is_recovered() {
    let truth = |[novice, _, expert]: [f64; 3]| 0.6 * novice + 0.3 * expert;
    let levels = table(truth);
    let fitted = Calibration::fit(&levels, "planner");
    assert!(
        levels
            .iter()
            .all(|level| (fitted.predict(level.rates) - truth(level.rates)).abs() < 0.025),
        "{fitted:?}"
    );
    // Fewer novices who die more often play much the same, so the skills' shares are less sure.
    assert!(
        (fitted.mix.gives_up - 0.1).abs() < 0.03 && fitted.mix.novice > fitted.mix.expert,
        "{fitted:?}"
    );
    assert!(Validation::of(&levels, Stream::new(0)).gain.low > 0.0);
}

#[test]
fn people_who_ignore_difficulty_give_no_gain() {
    let validation = Validation::of(&table(|_| 0.4), Stream::new(0));
    assert!(
        validation.gain.low < 0.0 && validation.gain.least().abs() < 0.002,
        "{validation:?}"
    );
}
