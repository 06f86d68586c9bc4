//! Where tensors live, and how a batch is shared among threads.

use burn::tensor::{Device, Tensor, TensorData};
use seta_core::RunError;
use std::fmt::Display;
use std::hint::black_box;
use std::ops::Range;

/// So many rows, and all that is worked out from them, stay in a core's own cache.
const SHARD: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Processor {
    pub device: Device,
    /// Tensors are in the host's memory, so reading one copies nothing.
    pub on_host: bool,
}

impl Processor {
    pub fn new(device: &seta_agents::Device) -> Self {
        // glibc keeps twice the largest block yet freed before it gives memory back to the system.
        // With less, the tensors of each shard would be paged in anew.
        drop(black_box(Vec::<u8>::with_capacity(16 << 20)));
        let (device, on_host) = match device {
            seta_agents::Device::Cpu => (Device::flex(), true),
            // Seta has opened and checked this device, and burn shares its client.
            #[cfg(feature = "gpu")]
            seta_agents::Device::Gpu(gpu) => {
                use {burn::tensor::DeviceKind as Kind, seta_agents::gpu::WgpuDeviceKind as Own};
                let kind = match *gpu.kind() {
                    Own::DiscreteGpu(number) => Kind::DiscreteGpu(number),
                    Own::IntegratedGpu(number) => Kind::IntegratedGpu(number),
                    Own::VirtualGpu(number) => Kind::VirtualGpu(number),
                    _ => Kind::Cpu,
                };
                (Device::wgpu(kind), false)
            }
        };
        Self { device, on_host }
    }

    pub fn upload(&self, values: Vec<f32>, columns: usize) -> Tensor<2> {
        let shape = [values.len() / columns, columns];
        Tensor::from_data(TensorData::new(values, shape), &self.device)
    }

    /// Does `work` on each shard of the rows, and joins the results in their order. The shards,
    /// and the tree that joins them, depend on the rows alone, so threads change no sum.
    pub fn in_shards<T: Send>(
        &self,
        rows: Range<usize>,
        work: &(impl Fn(Range<usize>) -> Result<T, RunError> + Sync),
        join: &(impl Fn(T, T) -> T + Sync),
    ) -> Result<T, RunError> {
        if rows.len() <= SHARD || !self.on_host {
            return work(rows);
        }
        let middle = rows.start + rows.len().div_ceil(SHARD) / 2 * SHARD;
        let half = |rows| move || self.in_shards(rows, work, join);
        let (first, second) = (half(rows.start..middle), half(middle..rows.end));
        let (first, second) = match rayon::current_num_threads() {
            1 => (first(), second()),
            _ => rayon::join(first, second),
        };
        Ok(join(first?, second?))
    }
}

/// Waits for a tensor, and lends its numbers by rows.
pub(super) fn read<T>(tensor: Tensor<2>, reader: impl FnOnce(&[f32]) -> T) -> Result<T, RunError> {
    let data = tensor.try_into_data().map_err(failed)?;
    Ok(reader(data.as_slice().map_err(failed)?))
}

/// Changes a tensor's numbers on the host.
pub(super) fn edit(
    tensor: Tensor<2>,
    editor: impl FnOnce(&mut [f32]),
) -> Result<Tensor<2>, RunError> {
    let device = tensor.device();
    let mut data = tensor.try_into_data().map_err(failed)?;
    editor(data.as_mut_slice().map_err(failed)?);
    Ok(Tensor::from_data(data, &device))
}

fn failed(why: impl Display) -> RunError {
    RunError(format!("the device failed: {why}"))
}
