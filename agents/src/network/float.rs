//! A multilayer perceptron as plain numbers.

use super::Activation;

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// From the input on. Each has as many inputs as the one before has outputs.
    pub layers: Vec<Layer>,
    /// Follows every layer but the last.
    pub activation: Activation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// For each input, its weight in every output.
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

impl Layer {
    pub fn inputs(&self) -> usize {
        self.weights.len() / self.outputs()
    }

    pub fn outputs(&self) -> usize {
        self.biases.len()
    }
}

impl Network {
    pub fn inputs(&self) -> usize {
        self.layers[0].inputs()
    }

    pub fn outputs(&self) -> usize {
        self.layers[self.layers.len() - 1].outputs()
    }

    /// The outputs for one input.
    pub fn forward(&self, input: &[f32]) -> Vec<f32> {
        let mut values = input.to_vec();
        for (depth, layer) in self.layers.iter().enumerate() {
            if depth > 0 {
                self.activation.apply(&mut values);
            }
            let mut sums = layer.biases.clone();
            for (&value, weights) in values.iter().zip(layer.weights.chunks(layer.outputs())) {
                for (sum, weight) in sums.iter_mut().zip(weights) {
                    *sum += value * weight;
                }
            }
            values = sums;
        }
        values
    }
}
