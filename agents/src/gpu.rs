//! A GPU and its buffers, through cubecl and wgpu. Each world's kernels are with its players.

use cubecl::client::Client;
use cubecl::prelude::*;
use cubecl::server::Handle;
use cubecl::wgpu::{AutoGraphicsApi, RuntimeOptions, WgpuDevice, try_init_setup};
use seta_core::RunError;
use std::sync::OnceLock;

#[derive(Clone)]
pub struct Gpu {
    client: Client,
    name: String,
    max_words: usize,
}

/// Words on the device.
pub(crate) struct Buffer {
    handle: Handle,
    words: usize,
}

impl Gpu {
    /// Opens the most capable adapter. A software one is taken only if the user has chosen the
    /// Vulkan driver, by `VK_DRIVER_FILES`.
    pub fn open() -> Result<Self, RunError> {
        // cubecl registers a device once for the whole process.
        static OPENED: OnceLock<Result<Gpu, RunError>> = OnceLock::new();
        OPENED.get_or_init(Self::connect).clone()
    }

    fn connect() -> Result<Self, RunError> {
        let unusable = |why: String| {
            RunError(format!(
                "no usable GPU ({why}); install your graphics driver and, on Linux, a Vulkan \
                 loader (libvulkan1), or use --device cpu"
            ))
        };
        let device = WgpuDevice::default();
        let setup = RuntimeOptions::try_default()
            .and_then(|options| try_init_setup::<AutoGraphicsApi>(&device, options))
            .map_err(|error| unusable(error.to_string()))?;
        let info = setup.adapter.get_info();
        let mut name = info.name;
        if info.device_type == wgpu::DeviceType::Cpu {
            let chosen = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(std::env::var_os);
            if chosen.iter().all(Option::is_none) || info.backend != wgpu::Backend::Vulkan {
                return Err(unusable(format!(
                    "{name} is a software device, which is used only if VK_DRIVER_FILES names it"
                )));
            }
            name += ", software";
        }
        let limits = setup.device.limits();
        let bytes = limits
            .max_storage_buffer_binding_size
            .min(limits.max_buffer_size);
        let client = cubecl::Device::Wgpu(device).client();
        Ok(Self {
            client,
            name,
            max_words: bytes as usize / size_of::<i32>(),
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn client(&self) -> &Client {
        &self.client
    }

    /// The most that one buffer can hold.
    pub(crate) fn max_words(&self) -> usize {
        self.max_words
    }

    pub(crate) fn upload(&self, words: &[i32]) -> Buffer {
        Buffer {
            handle: self.client.create_from_slice(i32::as_bytes(words)),
            words: words.len(),
        }
    }

    pub(crate) fn reserve(&self, words: usize) -> Buffer {
        Buffer {
            handle: self.client.empty(words * size_of::<i32>()),
            words,
        }
    }

    /// Waits for the launches so far.
    pub(crate) fn read(&self, buffer: Buffer) -> Result<Vec<i32>, RunError> {
        let bytes = self.client.read_one(buffer.handle);
        let bytes = bytes.map_err(|error| RunError(format!("{} failed: {error}", self.name)))?;
        Ok(i32::from_bytes(&bytes).to_vec())
    }

    /// The error for a device whose results are not the CPU's.
    pub(crate) fn agrees(&self, same: bool) -> Result<(), RunError> {
        let name = &self.name;
        same.then_some(()).ok_or_else(|| {
            RunError(format!(
                "{name} computed other results than the CPU; update its driver, or use --device cpu"
            ))
        })
    }
}

impl Buffer {
    pub fn arg(&self) -> BufferArg {
        // SAFETY: a buffer is made with its own length in words, and neither ever changes.
        unsafe { BufferArg::from_raw_parts(self.handle.clone(), self.words) }
    }
}
