//! A feature as bytes, so that a split is found by counting and not by sorting.

use super::Example;

pub(super) const BINS: usize = 256;
/// The edges are found from at most so many examples.
const SAMPLE: usize = 16 * BINS;

pub(super) struct Column {
    /// Rising. Bin `n` holds the values up to edge `n`, and the last one the rest.
    pub edges: Vec<f32>,
    /// By example.
    pub bins: Vec<u8>,
}

impl Column {
    pub fn of(examples: &[&Example], feature: usize) -> Self {
        let values: Vec<_> = (examples.iter())
            .map(|example| example.features[feature])
            .collect();
        let stride = values.len().div_ceil(SAMPLE);
        let mut sorted: Vec<_> = values.iter().copied().step_by(stride).collect();
        sorted.sort_unstable_by(f32::total_cmp);
        sorted.dedup();
        let gaps = sorted.len() - 1;
        let count = gaps.min(BINS - 1);
        let edge = |number: usize| {
            let gap = (2 * number + 1) * gaps / (2 * count);
            let (low, high) = (sorted[gap], sorted[gap + 1]);
            low.midpoint(high).min(high.next_down())
        };
        let edges: Vec<_> = (0..count).map(edge).collect();
        let bin = |value: &f32| edges.partition_point(|edge| edge < value) as u8;
        Self {
            bins: values.iter().map(bin).collect(),
            edges,
        }
    }
}
