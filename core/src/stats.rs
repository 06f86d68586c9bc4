//! Intervals and measures of agreement.

use crate::Estimate;
use statrs::distribution::{ContinuousCDF, Gamma};
use std::cmp::Ordering;

/// The 95% interval of a weighted count of rare events, by Fay and Feuer's gamma method.
/// `weight` is what one more event would add, which keeps the interval open when none was seen.
pub fn gamma_interval(value: f64, variance: f64, weight: f64) -> Estimate {
    let quantile = |mean: f64, variance: f64, p: f64| {
        // In units of the mean, where the search for the quantile is well scaled.
        let shape = mean * mean / variance;
        Gamma::new(shape, shape).map_or(mean, |gamma| mean * gamma.inverse_cdf(p))
    };
    Estimate {
        value: Some(value),
        low: quantile(value, variance, 0.025),
        high: quantile(value + weight, variance + weight * weight, 0.975),
    }
}

/// Kendall's τ-b between two lists of scores for the same things.
pub fn kendall_tau(a: &[f64], b: &[f64]) -> f64 {
    let (mut agreement, mut ordered_a, mut ordered_b) = (0.0, 0.0, 0.0);
    for i in 0..a.len() {
        for j in 0..i {
            let (in_a, in_b) = (sign(a[i], a[j]), sign(b[i], b[j]));
            agreement += in_a * in_b;
            ordered_a += in_a.abs();
            ordered_b += in_b.abs();
        }
    }
    agreement / f64::sqrt(ordered_a * ordered_b)
}

/// The chance that a random positive case scores above a random negative one, ties counting half.
pub fn auc(positives: &[f64], negatives: &[f64]) -> f64 {
    let against_all = |&p: &f64| negatives.iter().map(|&n| sign(p, n)).sum::<f64>();
    let lead: f64 = positives.iter().map(against_all).sum();
    0.5 + 0.5 * lead / (positives.len() * negatives.len()) as f64
}

fn sign(a: f64, b: f64) -> f64 {
    f64::from(a.partial_cmp(&b).unwrap_or(Ordering::Equal) as i8)
}
