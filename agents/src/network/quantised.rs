//! Rounding a network to integers.

use super::kernel::{LANES, MOST, ONE, Tier};
use super::{Activation, Layer, Network};
use seta_core::RunError;

/// With fewer bits than this after the point, weights would be too coarse to trust.
const LEAST_SHIFT: i32 = 4;
const MOST_SHIFT: i32 = 14;

/// A network of rectifiers with 16-bit weights, as the words that
/// [`kernel::think`](super::kernel::think) takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quantised {
    words: Vec<i32>,
    widest: usize,
}

impl Quantised {
    /// Each layer gets the finest scale at which no input whatever can overflow a sum.
    pub fn new(network: &Network) -> Result<Self, RunError> {
        let depth = network.layers.len();
        if network.activation != Activation::Relu && depth > 1 {
            return Err(RunError("only a relu network can be quantised".into()));
        }
        // A blank head follows the last. Software Vulkan runs a loop once more with its results
        // masked, and would crash on the offsets that it then read from the numbers.
        let mut words = vec![0; 1 + (depth + 1) * Tier::WORDS];
        words[0] = depth as i32;
        let mut widest = 0;
        for (index, layer) in network.layers.iter().enumerate() {
            let shift = shift_of(layer).ok_or_else(|| {
                RunError(format!(
                    "the weights of layer {index} are too large, or NaN"
                ))
            })?;
            let scale = (1 << shift) as f32;
            let pairs = layer.inputs().div_ceil(2);
            let outputs = layer.outputs().next_multiple_of(LANES);
            let tier = Tier {
                pairs: pairs as i32,
                outputs: outputs as i32,
                shift,
                floor: if index + 1 < depth { 0 } else { -MOST },
                biases: words.len() as i32,
                weights: (words.len() + outputs) as i32,
            };
            words[1 + index * Tier::WORDS..][..Tier::WORDS].copy_from_slice(&tier.words());
            widest = widest.max(2 * pairs).max(outputs);

            // Half a step more makes the shift round to the nearest.
            let bias = |bias: &f32| ((bias * ONE as f32 + 0.5) * scale).round() as i32;
            words.extend((0..outputs).map(|output| layer.biases.get(output).map_or(0, bias)));
            let weight = |input: usize, output: usize| {
                let real = input < layer.inputs() && output < layer.outputs();
                let weight = real.then(|| layer.weights[input * layer.outputs() + output]);
                (weight.unwrap_or(0.0) * scale).round() as i32
            };
            for input in (0..2 * pairs).step_by(2) {
                let word =
                    |output| (weight(input + 1, output) << 16) | (weight(input, output) & 0xffff);
                words.extend((0..outputs).map(word));
            }
        }
        Ok(Self { words, widest })
    }

    pub fn words(&self) -> &[i32] {
        &self.words
    }

    /// The most numbers that any layer takes or gives.
    pub fn widest(&self) -> usize {
        self.widest
    }
}

fn shift_of(layer: &Layer) -> Option<i32> {
    let mut reaches: Vec<_> = layer.biases.iter().map(|bias| bias.abs() + 1.0).collect();
    for weights in layer.weights.chunks(layer.outputs()) {
        for (reach, weight) in reaches.iter_mut().zip(weights) {
            *reach += weight.abs() * (MOST / ONE + 1) as f32;
        }
    }
    // Rounding may add half a step to every weight.
    let rounding = layer.inputs() as f32 * MOST as f32 / 2.0;
    (LEAST_SHIFT..=MOST_SHIFT).rev().find(|shift| {
        let scale = (1 << shift) as f32;
        let fits = |reach: &f32| reach * ONE as f32 * scale + rounding < 2.1e9;
        reaches.iter().all(fits) && layer.weights.iter().all(|w| w.abs() * scale < MOST as f32)
    })
}
