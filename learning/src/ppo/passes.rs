//! The forward and backward passes, on burn. The backward pass is written out: for networks this
//! small, keeping a graph would cost more than the arithmetic.

use super::activation::{fire, through};
use super::model::Model;
use super::processor::{Processor, read};
use burn::tensor::Tensor;
use seta_core::RunError;

/// A model with its layers on the device.
pub(super) struct Loaded<'a> {
    pub model: &'a Model,
    pub processor: &'a Processor,
    /// For each tower and layer: weights `[inputs, outputs]` and biases `[1, outputs]`.
    towers: Vec<Vec<[Tensor<2>; 2]>>,
}

/// For each tower, what went into each layer: `[rows, inputs]`.
pub(super) struct Tape(Vec<Vec<Tensor<2>>>);

/// The gradients of all weights and biases, in the order of the parameters.
pub(super) struct Gradient(Vec<Tensor<2>>);

impl<'a> Loaded<'a> {
    pub fn new(model: &'a Model, processor: &'a Processor) -> Self {
        let towers = model.towers.iter().map(|tower| {
            let layers = tower.layers.iter().map(|span| {
                [span.weights(), span.biases()]
                    .map(|part| processor.upload(model.parameters[part].to_vec(), span.outputs))
            });
            layers.collect()
        });
        Self {
            model,
            processor,
            towers: towers.collect(),
        }
    }

    /// The model's row for each of any number of observations.
    pub fn rows(&self, observations: &[f32]) -> Result<Vec<f32>, RunError> {
        let inputs = self.inputs();
        let work = |rows: std::ops::Range<usize>| {
            let observations = &observations[rows.start * inputs..rows.end * inputs];
            Ok(self.forward(observations.to_vec())?.0)
        };
        let join = |first, second| [first, second].concat();
        let all = 0..observations.len() / inputs;
        self.processor.in_shards(all, &work, &join)
    }

    /// From observations `[rows, inputs]` to `[rows, width]`.
    pub fn forward(&self, observations: Vec<f32>) -> Result<(Vec<f32>, Tape), RunError> {
        let width = self.model.width();
        let mut rows = vec![0.0; observations.len() / self.inputs() * width];
        let observations = self.processor.upload(observations, self.inputs());
        let mut tape = Vec::new();
        for (tower, layers) in self.model.towers.iter().zip(&self.towers) {
            let mut inputs = vec![observations.clone()];
            for (depth, [weights, biases]) in layers.iter().enumerate() {
                let sums = inputs[depth].clone().matmul(weights.clone());
                let own_biases = &self.model.parameters[tower.layers[depth].biases()];
                if depth + 1 < layers.len() {
                    let biases = (biases, own_biases);
                    inputs.push(fire(self.processor, self.model.activation, sums, biases)?);
                    continue;
                }
                read(sums, |sums| {
                    for (row, sums) in rows.chunks_mut(width).zip(sums.chunks(own_biases.len())) {
                        let outputs = row[tower.columns.clone()].iter_mut();
                        for ((output, sum), bias) in outputs.zip(sums).zip(own_biases) {
                            *output = sum + bias;
                        }
                    }
                })?;
            }
            tape.push(inputs);
        }
        Ok((rows, Tape(tape)))
    }

    /// From the slopes of a loss in the rows, `[rows, width]`, to its slopes in the layers.
    pub fn backward(&self, tape: Tape, slopes: &[f32]) -> Result<Gradient, RunError> {
        let mut gradient = Vec::new();
        let towers = self.model.towers.iter().zip(&self.towers).zip(tape.0);
        for ((tower, layers), inputs) in towers.rev() {
            let mut own = Vec::with_capacity(slopes.len());
            for row in slopes.chunks(self.model.width()) {
                own.extend_from_slice(&row[tower.columns.clone()]);
            }
            let mut slopes = self.processor.upload(own, tower.columns.len());
            for (depth, input) in inputs.into_iter().enumerate().rev() {
                gradient.push(slopes.clone().sum_dim(0));
                gradient.push(input.clone().transpose().matmul(slopes.clone()));
                if depth > 0 {
                    let before = slopes.matmul(layers[depth][0].clone().transpose());
                    slopes = through(self.processor, self.model.activation, before, input)?;
                }
            }
        }
        gradient.reverse();
        Ok(Gradient(gradient))
    }

    fn inputs(&self) -> usize {
        self.model.towers[0].layers[0].inputs
    }
}

impl Gradient {
    pub fn plus(self, other: Self) -> Self {
        let sums = self.0.into_iter().zip(other.0).map(|(a, b)| a + b);
        Self(sums.collect())
    }

    /// Appends its numbers.
    pub fn read_into(self, numbers: &mut Vec<f32>) -> Result<(), RunError> {
        let mut parts = self.0.into_iter();
        parts.try_for_each(|part| read(part, |part| numbers.extend_from_slice(part)))
    }
}
