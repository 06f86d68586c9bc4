//! Intervals and measures of agreement.

use crate::Estimate;
use statrs::distribution::{Beta, ContinuousCDF, Gamma, Normal, StudentsT};
use statrs::statistics::Statistics;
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

/// A share of successes with its 95% interval, by Clopper and Pearson. Where the trials differ in
/// their chances, the interval is wider than it need be.
pub fn binomial_interval(successes: u64, trials: u64) -> Estimate {
    let (good, bad) = (successes as f64, (trials - successes) as f64);
    let quantile = |a: f64, b: f64, p: f64| Beta::new(a, b).map(|beta| beta.inverse_cdf(p));
    Estimate {
        value: Some(good / trials.max(1) as f64),
        low: quantile(good, bad + 1.0, 0.025).unwrap_or(0.0),
        high: quantile(good + 1.0, bad, 0.975).unwrap_or(1.0),
    }
}

/// The mean with its 95% interval, by Student's t. That of one value has none.
pub fn mean_interval(values: &[f64]) -> Estimate {
    let count = values.len() as f64;
    student_interval(values.mean(), values.std_dev() / count.sqrt(), count)
}

/// A figure of some sums, to each of which every unit adds, with its 95% interval by the jackknife.
/// Units, such as people or plays, are independent; what one of them adds need not be. A unit
/// without which there is no figure is never left out.
pub fn jackknife_interval<const N: usize>(
    units: &[[f64; N]],
    figure: impl Fn([f64; N]) -> f64,
) -> Estimate {
    let sums: [f64; N] = std::array::from_fn(|at| units.iter().map(|unit| unit[at]).sum());
    let without = |unit: &[f64; N]| figure(std::array::from_fn(|at| sums[at] - unit[at]));
    let others: Vec<_> = (units.iter().map(without))
        .filter(|other| other.is_finite())
        .collect();
    let count = others.len() as f64;
    let error = others.population_std_dev() * (count - 1.0).sqrt();
    student_interval(figure(sums), error, count)
}

/// `error` is a standard error from so many units.
fn student_interval(value: f64, error: f64, units: f64) -> Estimate {
    let reach = StudentsT::new(0.0, 1.0, units - 1.0).map_or(0.0, |t| t.inverse_cdf(0.975) * error);
    Estimate {
        value: Some(value),
        low: value - reach,
        high: value + reach,
    }
}

/// The chance that a normal quantity is above 0.
pub fn chance_positive(mean: f64, variance: f64) -> f64 {
    Normal::new(0.0, variance.sqrt())
        .map_or(f64::from(u8::from(mean > 0.0)), |normal| normal.cdf(mean))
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
    let mut sorted = negatives.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let halves = |score: &f64| {
        let below = sorted.partition_point(|other| other < score);
        below + sorted.partition_point(|other| other <= score)
    };
    let pairs = positives.len() * negatives.len();
    positives.iter().map(halves).sum::<usize>() as f64 / (2 * pairs) as f64
}

fn sign(a: f64, b: f64) -> f64 {
    f64::from(a.partial_cmp(&b).unwrap_or(Ordering::Equal) as i8)
}

/// The value that has this share of the others below it, if there is one. Nothing is interpolated.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    let rank = (values.len() as f64 * share) as usize;
    (rank < values.len()).then(|| *values.select_nth_unstable_by(rank, f64::total_cmp).1)
}
