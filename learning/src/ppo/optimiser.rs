//! What turns gradients into steps: Adam, either on the weights as they are or, as in SOAP (Vyas
//! and others, 2024), along the principal axes of each layer's gradients.
//!
//! Inputs that mostly go together, like the cells of a wall, drown the directions in which they
//! differ. Along the axes, each such direction gets a step size of its own.

use super::Settings;
use super::adam::Adam;
use super::model::Model;
use nalgebra::{DMatrix, DMatrixView};
use seta_agents::network::WeightFile;
use seta_core::RunError;
use std::ops::Range;

/// Finding the axes takes time in the cube of a layer's width.
const WIDEST: usize = 1024;
/// The steps after which the axes are found anew, and what earlier gradients count for from then.
const REFRESH: u64 = 32;
const MEMORY: f32 = 0.7;
/// Smaller products would fade into subnormal numbers, which some CPUs are slow with.
const NEGLIGIBLE: f32 = 1e-18;

type Matrix = DMatrix<f32>;

#[derive(Clone, Debug)]
pub(super) struct Optimiser {
    /// Its moments are along the axes.
    adam: Adam,
    /// One for each layer; none for plain Adam.
    frames: Vec<Frame>,
    /// The count of parameters that decay: all but the log deviations.
    weights: usize,
    weight_decay: f32,
    most_norm: f64,
}

#[derive(Clone, Debug)]
struct Frame {
    /// The layer's parameters: a column for each input, and one for the biases.
    places: Range<usize>,
    /// For the outputs and for the inputs: the axes as columns, and the sums of the gradients'
    /// products that they come from.
    axes: [Matrix; 2],
    products: [Matrix; 2],
}

impl Optimiser {
    pub fn new(model: &Model, settings: &Settings) -> Result<Self, RunError> {
        let layers = model.towers.iter().flat_map(|tower| &tower.layers);
        let frames = layers.filter(|_| settings.soap).map(|span| {
            let widest = span.inputs.max(span.outputs);
            if widest > WIDEST {
                return Err(RunError(format!(
                    "`soap` takes inputs and layers up to {WIDEST} wide, not {widest}"
                )));
            }
            let sides = [span.outputs, span.inputs + 1];
            Ok(Frame {
                places: span.weights().start..span.biases().end,
                axes: sides.map(|side| Matrix::identity(side, side)),
                products: sides.map(|side| Matrix::zeros(side, side)),
            })
        });
        Ok(Self {
            frames: frames.collect::<Result<_, _>>()?,
            adam: Adam::new(model.parameters.len()),
            weights: model.log_std.start,
            weight_decay: settings.weight_decay as f32,
            most_norm: settings.gradient_norm,
        })
    }

    /// As [`Adam::step`], after the layers' parameters have decayed.
    #[must_use]
    pub fn step(&mut self, parameters: &mut [f32], gradient: &[f32], rate: f64) -> bool {
        if self.weight_decay > 0.0 {
            let keep = 1.0 - self.weight_decay * rate as f32;
            let weights = parameters[..self.weights].iter_mut();
            weights.for_each(|weight| *weight *= keep);
        }
        if self.frames.is_empty() {
            return self.adam.step(parameters, gradient, rate, self.most_norm);
        }
        // Turning changes no norm, so the gradient is clipped as it would have been.
        let (mut turned, mut change) = (gradient.to_vec(), vec![0.0; gradient.len()]);
        for frame in &self.frames {
            let [outputs, inputs] = &frame.axes;
            frame.turn(&mut turned, &outputs.transpose(), inputs);
        }
        if !self.adam.step(&mut change, &turned, rate, self.most_norm) {
            return false;
        }
        for frame in &mut self.frames {
            let [outputs, inputs] = &frame.axes;
            frame.turn(&mut change, outputs, &inputs.transpose());
            frame.take_in(gradient);
            if self.adam.steps.is_multiple_of(REFRESH) {
                frame.refresh(&mut self.adam);
            }
        }
        let changes = parameters.iter_mut().zip(change);
        changes.for_each(|(parameter, change)| *parameter += change);
        true
    }

    pub fn save(&self, file: &mut WeightFile) {
        file.set_note("adam", self.adam.steps);
        file.set_array("adam.first", &self.adam.first);
        file.set_array("adam.second", &self.adam.second);
        for (layer, frame) in self.frames.iter().enumerate() {
            let matrices = frame.axes.iter().chain(&frame.products);
            for (name, matrix) in names(layer).iter().zip(matrices) {
                file.set_array(name, matrix.as_slice());
            }
        }
    }

    pub fn restore(&mut self, file: &WeightFile) -> Result<(), RunError> {
        self.adam.steps = file.note("adam")?;
        self.adam.first = file.array("adam.first", self.adam.first.len())?;
        self.adam.second = file.array("adam.second", self.adam.second.len())?;
        for (layer, frame) in self.frames.iter_mut().enumerate() {
            let matrices = frame.axes.iter_mut().chain(&mut frame.products);
            for (name, matrix) in names(layer).iter().zip(matrices) {
                matrix.copy_from_slice(&file.array(name, matrix.len())?);
            }
        }
        Ok(())
    }
}

fn names(layer: usize) -> [String; 4] {
    [
        "axes.outputs",
        "axes.inputs",
        "products.outputs",
        "products.inputs",
    ]
    .map(|name| format!("soap.{layer}.{name}"))
}

impl Frame {
    /// This layer's part of numbers that are laid out like the parameters.
    fn part<'a>(&self, numbers: &'a [f32]) -> DMatrixView<'a, f32> {
        let [outputs, inputs] = self.axes.each_ref().map(Matrix::nrows);
        DMatrixView::from_slice(&numbers[self.places.clone()], outputs, inputs)
    }

    fn turn(&self, numbers: &mut [f32], left: &Matrix, right: &Matrix) {
        let turned = left * self.part(numbers) * right;
        numbers[self.places.clone()].copy_from_slice(turned.as_slice());
    }

    fn take_in(&mut self, gradient: &[f32]) {
        let slopes = self.part(gradient);
        let across = slopes.transpose();
        self.products[0].gemm(1.0, &slopes, &across, 1.0);
        self.products[1].gemm(1.0, &across, &slopes, 1.0);
    }

    /// Finds the axes anew, and carries Adam's moments over to them.
    fn refresh(&mut self, adam: &mut Adam) {
        let [outputs, inputs] = [0, 1].map(|side| {
            let products = &mut self.products[side];
            let most = products.amax();
            products.apply(|x| *x *= MEMORY * f32::from(x.abs() > NEGLIGIBLE * most.max(1.0)));
            let precise = products.clone().cast::<f64>();
            let axes = precise.symmetric_eigen().eigenvectors.cast();
            let old = std::mem::replace(&mut self.axes[side], axes);
            old.transpose() * &self.axes[side]
        });
        let outputs = outputs.transpose();
        self.turn(&mut adam.first, &outputs, &inputs);
        // The old axes are taken to be independent, so their variances add.
        let [outputs, inputs] = [outputs, inputs].map(|turn| turn.component_mul(&turn));
        self.turn(&mut adam.second, &outputs, &inputs);
    }
}
