//! What comes between two matrix products. On the CPU each is one pass in place, because burn's
//! own operations there take several, and call `tanh` for one number at a time.

use super::processor::{Processor, edit, read};
use burn::tensor::Tensor;
use burn::tensor::activation::relu;
use multiversion::multiversion;
use seta_agents::network::Activation;
use seta_core::RunError;

/// Adds the biases, which are given as the device and as the host has them, and activates.
pub(super) fn fire(
    processor: &Processor,
    activation: Activation,
    sums: Tensor<2>,
    biases: (&Tensor<2>, &[f32]),
) -> Result<Tensor<2>, RunError> {
    match activation {
        _ if processor.on_host => edit(sums, |sums| fire_in_place(activation, sums, biases.1)),
        Activation::Tanh => Ok((sums + biases.0.clone()).tanh()),
        Activation::Relu => Ok(relu(sums + biases.0.clone())),
    }
}

/// Takes slopes back through the activation that gave `outputs`.
pub(super) fn through(
    processor: &Processor,
    activation: Activation,
    slopes: Tensor<2>,
    outputs: Tensor<2>,
) -> Result<Tensor<2>, RunError> {
    match activation {
        _ if processor.on_host => read(outputs, |outputs| {
            edit(slopes, |slopes| {
                through_in_place(activation, slopes, outputs)
            })
        })?,
        Activation::Tanh => Ok(slopes * outputs.square().neg().add_scalar(1.0)),
        Activation::Relu => Ok(slopes.mask_fill(outputs.lower_equal_scalar(0.0), 0.0)),
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn fire_in_place(activation: Activation, sums: &mut [f32], biases: &[f32]) {
    for row in sums.chunks_exact_mut(biases.len()) {
        row.iter_mut().zip(biases).for_each(|(x, bias)| *x += bias);
    }
    activation.apply(sums);
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn through_in_place(activation: Activation, slopes: &mut [f32], outputs: &[f32]) {
    let pairs = slopes.iter_mut().zip(outputs);
    match activation {
        Activation::Tanh => pairs.for_each(|(slope, y)| *slope *= 1.0 - y * y),
        Activation::Relu => {
            pairs.for_each(|(slope, &y)| *slope = if y > 0.0 { *slope } else { 0.0 })
        }
    }
}
