//! A GPU and its buffers, through cubecl and wgpu. Each world's kernels are with its players.

mod adapters;

use crate::cards::{Card, CardKind};
use adapters::CARDS;
use cubecl::client::Client;
use cubecl::prelude::*;
use cubecl::server::Handle;
use cubecl::wgpu::{AutoGraphicsApi, RuntimeOptions, WgpuDevice, try_init_setup};
use seta_core::RunError;
use std::sync::{LazyLock, OnceLock};

pub use cubecl::wgpu::WgpuDeviceKind;

#[derive(Clone)]
pub struct Gpu {
    client: Client,
    name: String,
    /// Its place among the cards.
    number: usize,
    max_words: usize,
}

/// Words on the device.
pub(crate) struct Buffer {
    handle: Handle,
    words: usize,
}

impl Gpu {
    pub fn cards() -> Vec<Card> {
        CARDS.iter().map(|(card, _)| card.clone()).collect()
    }

    /// The numbers of the cards that may be used, of which there is at least one. A software device
    /// is among them only if there is no other.
    pub(crate) fn usable() -> Result<Vec<usize>, RunError> {
        let mut usable: Vec<_> = (0..CARDS.len())
            .filter(|&n| CARDS[n].0.refusal.is_none())
            .collect();
        let is_real = |&number: &usize| CARDS[number].0.kind != CardKind::Software;
        if usable.iter().any(is_real) {
            usable.retain(is_real);
        }
        let refusals = CARDS
            .iter()
            .filter_map(|(card, _)| Some(format!("{}: {}", card.name, card.refusal.as_ref()?)));
        match refusals.collect::<Vec<_>>().join("; ") {
            _ if !usable.is_empty() => Ok(usable),
            why if (0..CARDS.len()).any(|n| is_real(&n)) => Err(RunError(format!(
                "no usable GPU ({why}); ask your scheduler for one, or use --device cpu"
            ))),
            why if why.is_empty() => Err(unusable("none was found")),
            why => Err(unusable(&why)),
        }
    }

    /// Opens the most capable card that this process may use.
    pub fn open() -> Result<Self, RunError> {
        Self::open_card(Self::usable()?[0])
    }

    pub fn open_all() -> Result<Vec<Self>, RunError> {
        Self::usable()?.into_iter().map(Self::open_card).collect()
    }

    fn open_card(number: usize) -> Result<Self, RunError> {
        // cubecl registers a device once for the whole process.
        static OPENED: LazyLock<Vec<OnceLock<Result<Gpu, RunError>>>> =
            LazyLock::new(|| vec![OnceLock::new(); CARDS.len()]);
        OPENED[number].get_or_init(|| Self::connect(number)).clone()
    }

    fn connect(number: usize) -> Result<Self, RunError> {
        let (card, kind) = &CARDS[number];
        let device = WgpuDevice::new(kind.clone());
        let setup = RuntimeOptions::try_default()
            .and_then(|options| try_init_setup::<AutoGraphicsApi>(&device, options))
            .map_err(|error| unusable(&error.to_string()))?;
        // cubecl lists the cards anew, and another job's must not be taken for this one.
        if adapters::card(&setup.adapter).as_ref() != Some(card) {
            return Err(unusable(&format!(
                "another card was opened in place of {}",
                card.name
            )));
        }
        let limits = setup.device.limits();
        let bytes = limits
            .max_storage_buffer_binding_size
            .min(limits.max_buffer_size);
        let software = if card.kind == CardKind::Software {
            ", software"
        } else {
            ""
        };
        Ok(Self {
            client: cubecl::Device::Wgpu(device).client(),
            name: format!("{}{software}", card.name),
            number,
            max_words: bytes as usize / size_of::<i32>(),
        })
    }

    pub fn card(&self) -> &'static Card {
        &CARDS[self.number].0
    }

    /// How cubecl and burn name it.
    pub fn kind(&self) -> &WgpuDeviceKind {
        &CARDS[self.number].1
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

fn unusable(why: &str) -> RunError {
    RunError(format!(
        "no usable GPU ({why}); install your graphics driver and, on Linux, a Vulkan loader \
         (libvulkan1, or without root conda-forge's libvulkan-loader), or use --device cpu"
    ))
}

impl Buffer {
    pub fn arg(&self) -> BufferArg {
        // SAFETY: a buffer is made with its own length in words, and neither ever changes.
        unsafe { BufferArg::from_raw_parts(self.handle.clone(), self.words) }
    }
}
