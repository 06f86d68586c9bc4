//! The interquartile mean and its stratified bootstrap interval, after Agarwal et al. (2021), "Deep
//! reinforcement learning at the edge of the statistical precipice".

use crate::Stream;
use statrs::statistics::{Data, OrderStatistics};

const RESAMPLES: u64 = 2000;

/// The mean of the middle half of all values, and its 95% percentile interval when each stratum is
/// resampled by itself. There is no interval if no stratum has two values, since every resample is
/// then the same. There must be a value.
pub fn interquartile_mean(strata: &[Vec<f64>]) -> (f64, Option<[f64; 2]>) {
    let mut all: Vec<_> = strata.iter().flatten().copied().zip(0..).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    // A resample is a count for each sorted value, and so needs no sorting of its own.
    let mut ranks = vec![0; all.len()];
    for (rank, &(_, place)) in all.iter().enumerate() {
        ranks[place] = rank;
    }
    let sorted: Vec<_> = all.into_iter().map(|(value, _)| value).collect();
    let mut counts = vec![1; sorted.len()];
    let mean = middle_mean(&sorted, &counts);
    if strata.iter().all(|stratum| stratum.len() < 2) {
        return (mean, None);
    }

    let resample = |number: u64| {
        let (stream, mut first) = (Stream::new(number), 0);
        counts.fill(0);
        for size in strata.iter().map(Vec::len) {
            for draw in first..first + size {
                let pick = (u64::from(stream.number(draw as u64).word()) * size as u64) >> 32;
                counts[ranks[first + pick as usize]] += 1;
            }
            first += size;
        }
        middle_mean(&sorted, &counts)
    };
    let mut means = Data::new((0..RESAMPLES).map(resample).collect::<Vec<_>>());
    (mean, Some([0.025, 0.975].map(|p| means.quantile(p))))
}

/// A quarter of the counts, rounded down, is left out at each end.
fn middle_mean(sorted: &[f64], counts: &[u32]) -> f64 {
    let all = sorted.len() as u32;
    let (from, to) = (all / 4, all - all / 4);
    let (mut seen, mut sum) = (0, 0.0);
    for (value, count) in sorted.iter().zip(counts) {
        let kept = (seen + count).clamp(from, to) - seen.clamp(from, to);
        sum += if kept > 0 {
            value * f64::from(kept)
        } else {
            0.0
        };
        seen += count;
    }
    sum / f64::from(to - from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_are_left_out_even_if_infinite() {
        let values = vec![9.0, f64::INFINITY, 1.0, 2.0, 3.0, 4.0, -50.0, 5.0, 6.0];
        assert_eq!(interquartile_mean(&[values]).0, 4.0);
        assert_eq!(interquartile_mean(&[vec![1.0], vec![2.0]]), (1.5, None));
    }

    #[test]
    fn only_the_spread_within_a_stratum_widens_the_interval() {
        let apart = [vec![1.0; 4], vec![9.0; 4]];
        assert_eq!(interquartile_mean(&apart), (5.0, Some([5.0, 5.0])));
        // Each end is a quarter of all resamples.
        assert_eq!(
            interquartile_mean(&[vec![1.0, 9.0]]),
            (5.0, Some([1.0, 9.0]))
        );
    }
}
