//! The networks of policy and value, as one run of numbers.

use super::{Settings, generator};
use nalgebra::DMatrix;
use rand::RngExt;
use rand_distr::StandardNormal;
use seta_agents::network::{Activation, Layer, Network};
use seta_core::{Space, Stream};
use std::f32::consts::SQRT_2;
use std::ops::Range;

/// A small gain makes the first policy nearly uniform.
const POLICY_GAIN: f32 = 0.01;

/// For each observation it gives a row: the policy's outputs, and then the value.
#[derive(Clone, Debug)]
pub(super) struct Model {
    /// One that gives the whole row, or the policy's and then the value's.
    pub towers: Vec<Tower>,
    pub activation: Activation,
    /// Every layer's weights and biases in turn, and then the log deviations.
    pub parameters: Vec<f32>,
    pub log_std: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Tower {
    pub layers: Vec<Span>,
    /// The part of a row that it gives.
    pub columns: Range<usize>,
}

/// Where a layer lies among the parameters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub inputs: usize,
    pub outputs: usize,
    start: usize,
}

impl Span {
    /// For each input, its weight in every output.
    pub fn weights(&self) -> Range<usize> {
        self.start..self.start + self.inputs * self.outputs
    }

    pub fn biases(&self) -> Range<usize> {
        self.weights().end..self.weights().end + self.outputs
    }

    /// The places of some outputs' weights, and then of their biases.
    fn places(self, outputs: Range<usize>) -> impl Iterator<Item = usize> {
        let rows = (0..=self.inputs).map(move |input| self.start + input * self.outputs);
        rows.flat_map(move |row| outputs.clone().map(move |output| row + output))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Policy,
    Value,
}

impl Model {
    /// With orthogonal weights and no biases.
    pub fn new(settings: &Settings, inputs: usize, actions: &Space, stream: Stream) -> Self {
        let (choices, deviations) = match actions {
            Space::Discrete(count) => (*count as usize, 0),
            Space::Box { low, .. } => (low.len(), low.len()),
        };
        let mut start = 0;
        let mut tower = |columns: Range<usize>| {
            let widths = [&[inputs][..], &settings.hidden, &[columns.len()]].concat();
            let layers = widths.array_windows().map(|&[inputs, outputs]| {
                let span = Span {
                    inputs,
                    outputs,
                    start,
                };
                start = span.biases().end;
                span
            });
            let layers = layers.collect();
            Tower { layers, columns }
        };
        let towers = match settings.shared {
            true => vec![tower(0..choices + 1)],
            false => vec![tower(0..choices), tower(choices..choices + 1)],
        };
        let mut model = Self {
            towers,
            activation: settings.activation,
            parameters: vec![0.0; start + deviations],
            log_std: start..start + deviations,
        };
        model.parameters[start..].fill(settings.log_std as f32);
        for (part, last_gain) in [(Part::Value, 1.0), (Part::Policy, POLICY_GAIN)] {
            let mut network = model.network(part);
            for (depth, layer) in network.layers.iter_mut().enumerate() {
                let hidden = depth < settings.hidden.len();
                let gain = if hidden { SQRT_2 } else { last_gain };
                let stream = stream.number(part as u64).number(depth as u64);
                layer.weights = orthogonal(layer.inputs(), layer.outputs(), gain, stream);
            }
            model.set_network(part, &network);
        }
        model
    }

    /// The numbers in a row.
    pub fn width(&self) -> usize {
        self.towers[self.towers.len() - 1].columns.end
    }

    pub fn log_std(&self) -> &[f32] {
        &self.parameters[self.log_std.clone()]
    }

    pub fn network(&self, part: Part) -> Network {
        let layers = self.layers(part).map(|(span, outputs)| {
            let count = outputs.len();
            let numbers = span.places(outputs).map(|place| self.parameters[place]);
            let mut weights: Vec<_> = numbers.collect();
            let biases = weights.split_off(span.inputs * count);
            Layer { weights, biases }
        });
        Network {
            layers: layers.collect(),
            activation: self.activation,
        }
    }

    /// The network must have the shape of [`Self::network`]'s.
    pub fn set_network(&mut self, part: Part, network: &Network) {
        let layers: Vec<_> = self.layers(part).collect();
        for ((span, outputs), layer) in layers.into_iter().zip(&network.layers) {
            let numbers = layer.weights.iter().chain(&layer.biases);
            for (place, &number) in span.places(outputs).zip(numbers) {
                self.parameters[place] = number;
            }
        }
    }

    /// The layers that lead to a part, each with those of its outputs that do.
    fn layers(&self, part: Part) -> impl Iterator<Item = (Span, Range<usize>)> {
        let choices = self.width() - 1;
        let (tower, columns) = match part {
            Part::Policy => (&self.towers[0], 0..choices),
            Part::Value => (&self.towers[self.towers.len() - 1], choices..choices + 1),
        };
        let first = columns.start - tower.columns.start;
        let layers = tower.layers.iter().enumerate();
        layers.map(move |(depth, &span)| match depth + 1 < tower.layers.len() {
            true => (span, 0..span.outputs),
            false => (span, first..first + columns.len()),
        })
    }
}

/// A random matrix, by rows, whose rows or columns, whichever are fewer, are orthogonal and of
/// length `gain`.
fn orthogonal(rows: usize, columns: usize, gain: f32, stream: Stream) -> Vec<f32> {
    let mut luck = generator(stream);
    let normal = |_, _| luck.sample::<f32, _>(StandardNormal);
    // nalgebra keeps the diagonal of R positive, which makes Q uniform among such matrices.
    let tall = DMatrix::from_fn(rows.max(columns), rows.min(columns), normal);
    let tall = tall.qr().q() * gain;
    // It stores a matrix by columns, and so the transpose by rows.
    match rows > columns {
        true => tall.transpose().data.into(),
        false => tall.data.into(),
    }
}
