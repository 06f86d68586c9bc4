//! The interquartile mean and its bootstrap intervals, after Agarwal et al. (2021), "Deep
//! reinforcement learning at the edge of the statistical precipice".

use crate::Stream;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};
use statrs::statistics::{Data, OrderStatistics};

const RESAMPLES: u64 = 2000;

/// The mean of the middle half of some values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub value: f64,
    /// Its 95% interval. Whole seeds are resampled, since values of one seed share their luck.
    pub interval: Option<[f64; 2]>,
    /// The paper's percentile interval, which resamples each stratum by itself.
    pub stratified: Option<[f64; 2]>,
}

/// Each value of a stratum comes with its seed. There is no interval if no stratum has two values.
/// There must be a value.
pub fn interquartile_mean(strata: &[Vec<(u32, f64)>]) -> Mean {
    let mut all: Vec<_> = strata.iter().flatten().copied().enumerate().collect();
    all.sort_by(|(_, a), (_, b)| a.1.total_cmp(&b.1));
    let by_place: Vec<_> = all.iter().map(|&(place, own)| (place, own.1)).collect();
    let value = middle_mean(&by_place, &vec![1; all.len()]);
    let sizes: Vec<_> = strata.iter().map(Vec::len).collect();
    let stratified = (sizes.iter().any(|&size| size > 1)).then(|| percentiles(&by_place, &sizes));

    let mut seeds: Vec<_> = all.iter().map(|(_, (seed, _))| *seed).collect();
    seeds.sort_unstable();
    seeds.dedup();
    let interval = stratified.map(|mut ends| {
        if strata.len() > 1 {
            let by_seed = |&(_, (seed, value))| (seeds.partition_point(|&own| own < seed), value);
            ends = percentiles(&all.iter().map(by_seed).collect::<Vec<_>>(), &[seeds.len()]);
        }
        let factor = widening(seeds.len() as f64);
        ends.map(|end| {
            if value.is_finite() {
                value + factor * (end - value)
            } else {
                end
            }
        })
    });
    Mean {
        value,
        interval,
        stratified,
    }
}

/// A bootstrap of few units finds too little spread, by √((n − 1) / n), and takes it for certain.
/// This undoes both, as Student's t does for a mean.
fn widening(units: f64) -> f64 {
    let student = StudentsT::new(0.0, 1.0, units - 1.0);
    student.map_or(1.0, |student| {
        let ratio = student.inverse_cdf(0.975) / Normal::standard().inverse_cdf(0.975);
        ratio * (units / (units - 1.0)).sqrt()
    })
}

/// Each of the `sorted` values has the number of its unit. Units are resampled within runs of these
/// `sizes`. A resample is a count for each unit, and so needs no sorting of its own.
fn percentiles(sorted: &[(usize, f64)], sizes: &[usize]) -> [f64; 2] {
    let mut counts = vec![0; sizes.iter().sum()];
    let resample = |number: u64| {
        let (stream, mut first) = (Stream::new(number), 0);
        counts.fill(0);
        for &size in sizes {
            for draw in first..first + size {
                let pick = (u64::from(stream.number(draw as u64).word()) * size as u64) >> 32;
                counts[first + pick as usize] += 1;
            }
            first += size;
        }
        middle_mean(sorted, &counts)
    };
    let mut means = Data::new((0..RESAMPLES).map(resample).collect::<Vec<_>>());
    [0.025, 0.975].map(|p| means.quantile(p))
}

/// A quarter of the counts, rounded down, is left out at each end.
fn middle_mean(sorted: &[(usize, f64)], counts: &[u32]) -> f64 {
    let all: u32 = sorted.iter().map(|&(unit, _)| counts[unit]).sum();
    let (from, to) = (all / 4, all - all / 4);
    let (mut seen, mut sum) = (0, 0.0);
    for &(unit, value) in sorted {
        let kept = (seen + counts[unit]).clamp(from, to) - seen.clamp(from, to);
        sum += if kept > 0 {
            value * f64::from(kept)
        } else {
            0.0
        };
        seen += counts[unit];
    }
    sum / f64::from(to - from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_of(strata: &[&[f64]]) -> Mean {
        let seeded = |stratum: &&[f64]| (0..).zip(stratum.iter().copied()).collect();
        interquartile_mean(&strata.iter().map(seeded).collect::<Vec<_>>())
    }

    #[test]
    fn the_ends_are_left_out_even_if_infinite() {
        let values = [9.0, f64::INFINITY, 1.0, 2.0, 3.0, 4.0, -50.0, 5.0, 6.0];
        assert_eq!(mean_of(&[&values]).value, 4.0);
        let lone = mean_of(&[&[1.0], &[2.0]]);
        assert_eq!(
            (lone.value, lone.interval, lone.stratified),
            (1.5, None, None)
        );
    }

    #[test]
    fn only_the_spread_within_a_stratum_widens_the_intervals() {
        let apart = mean_of(&[&[1.0; 4], &[9.0; 4]]);
        assert_eq!([apart.interval, apart.stratified], [Some([5.0; 2]); 2]);
        // Each end is a quarter of all resamples.
        assert_eq!(mean_of(&[&[1.0, 9.0]]).stratified, Some([1.0, 9.0]));
    }

    #[test]
    fn the_interval_covers_whether_or_not_strata_share_their_luck() {
        for (seeds, shared) in [(3, 0.0), (3, 0.9), (5, 0.0), (5, 0.9), (10, 0.9)] {
            let covers = |&case: &u64| {
                let normal = |stratum: u64, seed: u32| {
                    let stream = Stream::new(case).number(stratum).number(seed.into());
                    Normal::standard().inverse_cdf((f64::from(stream.word()) + 0.5) / 2f64.powi(32))
                };
                let stratum = |number: u64| {
                    let luck =
                        |seed| shared * normal(0, seed) + (1.0 - shared) * normal(number, seed);
                    (0..seeds).map(|seed| (seed, luck(seed))).collect()
                };
                let [low, high] = interquartile_mean(&[1, 2, 3, 4].map(stratum))
                    .interval
                    .unwrap();
                low < 0.0 && 0.0 < high
            };
            let covered = (0..400).filter(covers).count();
            assert!(
                (366..394).contains(&covered),
                "{seeds} seeds, {shared}: {covered} of 400"
            );
        }
    }
}
