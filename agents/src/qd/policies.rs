//! Solutions that are the weights of a policy, and the episodes that gradient emitters learn from.

use crate::network::{Activation, Layer, Network};
use seta_core::{RunError, Stream};

/// The widths of a network of rectifiers, from its inputs to its outputs. A solution holds each
/// layer's weights and then its biases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape(pub Vec<usize>);

impl Shape {
    pub fn solution_length(&self) -> usize {
        let layers = self.0.array_windows();
        layers.map(|[inputs, outputs]| (inputs + 1) * outputs).sum()
    }

    /// The solution must be of this shape's length.
    pub fn network(&self, mut solution: &[f32]) -> Network {
        let mut take = |count: usize| {
            let (part, rest) = solution.split_at(count);
            solution = rest;
            part.to_vec()
        };
        let layers = self.0.array_windows().map(|&[inputs, outputs]| Layer {
            weights: take(inputs * outputs),
            biases: take(outputs),
        });
        Network {
            layers: layers.collect(),
            activation: Activation::Relu,
        }
    }

    pub fn solution(network: &Network) -> Vec<f32> {
        let layers = network.layers.iter();
        let numbers = layers.flat_map(|layer| layer.weights.iter().chain(&layer.biases));
        numbers.copied().collect()
    }
}

/// Where a policy with discrete actions can be tried.
pub trait Practice: Send + Sync {
    fn shape(&self) -> Shape;

    /// Whole episodes, in which each action is drawn from the softmax of the policy's outputs.
    fn lessons(
        &self,
        policy: &Network,
        episodes: usize,
        stream: Stream,
    ) -> Result<Vec<Lesson>, RunError>;
}

/// One episode.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lesson {
    /// One for each choice, end to end.
    pub observations: Vec<f32>,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choice {
    pub action: usize,
    /// All that is earned until the next choice. An episode should earn from 0 to about 1.
    pub reward: f32,
    /// Where it is made, for novelty: two numbers from 0 to 1.
    pub place: [f32; 2],
}
