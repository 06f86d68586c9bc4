//! [`think`](super::kernel::think) for many inputs at once, in the CPU's vector instructions.

use super::kernel::{LANES, Tier, fire, tier_of};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, i32x16};
use std::ops::Range;

/// Rows that share each load of weights.
const TILE: usize = 4;

/// Room for some rows of inputs to one network.
#[derive(Clone, Debug)]
pub struct Batch<'a> {
    net: &'a [i32],
    level: Level,
    width: usize,
    values: Vec<i32>,
    /// The values again, two to a word as the weights are.
    pairs: Vec<i32>,
    sums: Vec<i32>,
}

impl<'a> Batch<'a> {
    /// `net` and `widest` are those of a [`Quantised`](super::Quantised).
    pub fn new(net: &'a [i32], widest: usize, rows: usize) -> Self {
        let words = widest * rows.next_multiple_of(TILE);
        Self {
            net,
            level: Level::new(),
            width: widest,
            values: vec![0; words],
            pairs: vec![0; words / 2],
            sums: vec![0; words],
        }
    }

    /// A row's inputs or, after [`think`](Self::think), its outputs.
    pub fn values(&mut self, row: usize) -> &mut [i32] {
        &mut self.values[row * self.width..][..self.width]
    }

    /// What the first `count` inputs of row 0 and the biases give the first layer. Inputs that
    /// recur need then be weighed only once. `count` must be even.
    pub fn head_start(&mut self, count: usize) -> Box<[i32]> {
        let tier = tier_of(self.net, 0);
        self.load_biases(&tier, 1);
        dispatch!(self.level, simd => self.accumulate(simd, &tier, 0..count / 2, 1));
        self.sums[..tier.outputs as usize].into()
    }

    pub fn start(&mut self, row: usize, head_start: &[i32]) {
        self.sums[row * self.width..][..head_start.len()].copy_from_slice(head_start);
    }

    /// Turns the inputs of the first `rows` rows into outputs. Each must have been given a
    /// [`head_start`](Self::head_start) of `count` inputs.
    pub fn think(&mut self, rows: usize, count: usize) {
        dispatch!(self.level, simd => self.layers(simd, rows, count));
    }

    #[inline(always)]
    fn layers<S: Simd>(&mut self, simd: S, rows: usize, count: usize) {
        for depth in 0..self.net[0] {
            let tier = tier_of(self.net, depth);
            let first = if depth == 0 { count / 2 } else { 0 };
            if depth > 0 {
                self.load_biases(&tier, rows);
            }
            self.accumulate(simd, &tier, first..tier.pairs as usize, rows);
            let values = self.values.chunks_exact_mut(self.width).take(rows);
            for (values, sums) in values.zip(self.sums.chunks_exact(self.width)) {
                for (value, &sum) in values[..tier.outputs as usize].iter_mut().zip(sums) {
                    *value = fire(&tier, sum);
                }
            }
        }
    }

    #[inline(always)]
    fn load_biases(&mut self, tier: &Tier, rows: usize) {
        let biases = &self.net[tier.biases as usize..][..tier.outputs as usize];
        (0..rows).for_each(|row| self.start(row, biases));
    }

    #[inline(always)]
    fn accumulate<S: Simd>(&mut self, simd: S, tier: &Tier, pairs: Range<usize>, rows: usize) {
        let (width, outputs, count) = (self.width, tier.outputs as usize, pairs.len());
        let packed = self.pairs.chunks_exact_mut(width / 2).take(rows);
        for (packed, values) in packed.zip(self.values.chunks_exact(width)) {
            let (values, _) = values[2 * pairs.start..2 * pairs.end].as_chunks();
            for (word, [low, high]) in packed.iter_mut().zip(values) {
                *word = (high << 16) | (low & 0xffff);
            }
        }

        let weights = &self.net[tier.weights as usize + pairs.start * outputs..][..count * outputs];
        let tiles = self.sums.chunks_exact_mut(TILE * width);
        let tiles = tiles.zip(self.pairs.chunks_exact(TILE * width / 2));
        for (sums, packed) in tiles.take(rows.div_ceil(TILE)) {
            let packed: [_; TILE] = std::array::from_fn(|row| &packed[row * width / 2..][..count]);
            for lane in (0..outputs).step_by(LANES) {
                let own = |row: usize| row * width + lane..row * width + lane + LANES;
                let mut totals = [i32x16::splat(simd, 0); TILE];
                for (pair, weights) in (0..count).zip(weights.chunks_exact(outputs)) {
                    let weights = i32x16::from_slice(simd, &weights[lane..lane + LANES]);
                    let weights: i16x32<S> = weights.bitcast();
                    for (total, packed) in totals.iter_mut().zip(packed) {
                        let inputs: i16x32<S> = i32x16::splat(simd, packed[pair]).bitcast();
                        *total += weights.pairwise_dot_product(inputs);
                    }
                }
                for (row, total) in totals.into_iter().enumerate() {
                    let sum = total + i32x16::from_slice(simd, &sums[own(row)]);
                    sum.store_slice(&mut sums[own(row)]);
                }
            }
        }
    }
}
