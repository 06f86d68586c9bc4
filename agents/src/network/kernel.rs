//! A quantised network at work, for CPU and GPU. Integers keep every device's result the same.

#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::words;

/// Inputs, activations and outputs are in 256ths.
pub const ONE: i32 = 256;
/// Inputs must lie within this of 0. Activations and outputs are held within it.
pub const MOST: i32 = 32_767;
/// A layer's outputs are padded to a multiple of this.
pub const LANES: usize = 16;

words! {
    /// One layer. A network's words are the count of layers, their heads, a blank one, and
    /// then their numbers.
    Tier, load_tier {
        /// Half the count of inputs, rounded up.
        pairs: 0,
        outputs: 1,
        /// The bits by which a sum is finer than an output.
        shift: 2,
        /// The least output: 0 for a hidden layer, which makes it a rectifier.
        floor: 3,
        biases: 4,
        /// For each pair of inputs, a word for each output, with a weight in either half.
        weights: 5,
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn tier_of(net: &[i32], depth: i32) -> Tier {
    load_tier(net, 1 + depth as usize * Tier::WORDS)
}

/// Turns the inputs at the start of `values` into the outputs, in their place. Both `values` and
/// `sums` need [`Quantised::widest`](super::Quantised::widest) words.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn think(net: &[i32], values: &mut [i32], sums: &mut [i32]) {
    for depth in 0..net[0] {
        let tier = tier_of(net, depth);
        let outputs = tier.outputs as usize;
        let own = &mut sums[0..outputs];
        let biases = &net[tier.biases as usize..tier.biases as usize + outputs];
        #[allow(clippy::manual_memcpy, reason = "kernels have no copy_from_slice")]
        for output in 0..outputs {
            own[output] = biases[output];
        }
        for pair in 0..tier.pairs as usize {
            let (low, high) = (values[2 * pair], values[2 * pair + 1]);
            if low | high != 0 {
                let from = tier.weights as usize + pair * outputs;
                let weights = &net[from..from + outputs];
                for output in 0..outputs {
                    own[output] += weigh(weights[output], low, high);
                }
            }
        }
        let results = &mut values[0..outputs];
        for output in 0..outputs {
            results[output] = fire(&tier, own[output]);
        }
    }
}

/// What two inputs add to a sum, by the two weights of a word.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn weigh(weights: i32, low: i32, high: i32) -> i32 {
    ((weights << 16) >> 16) * low + (weights >> 16) * high
}

/// The output for a sum.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn fire(tier: &Tier, sum: i32) -> i32 {
    (sum >> tier.shift).max(tier.floor).min(MOST)
}
