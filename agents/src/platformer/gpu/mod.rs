//! The players' episodes in kernels, through cubecl and wgpu.

mod flight;
mod kernels;

use super::Crew;
use cubecl::client::Client;
use cubecl::prelude::*;
use cubecl::wgpu::{AutoGraphicsApi, RuntimeOptions, WgpuDevice, try_init_setup};
use flight::Flight;
use kernels::{ORDER_WORDS, REPORT_WORDS};
use seta_core::{BLOCK, Population, RunError, Tally, Trial};
use std::sync::OnceLock;

/// Blocks in one launch, and steps that an episode may take in it. Together they keep a launch
/// well within the two seconds that a desktop's watchdog allows.
const MAX_BLOCKS: usize = 8192;
const LAUNCH_STEPS: i32 = 1024;
/// The words of one buffer: 128 MiB, which every wgpu device can bind.
const MAX_WORDS: usize = 32 << 20;

#[derive(Clone)]
pub struct Gpu {
    client: Client,
    name: String,
}

impl Gpu {
    /// How many scenarios should be measured together.
    pub const SCENARIOS: usize = 256;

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
        let client = cubecl::Device::Wgpu(device).client();
        Ok(Self { client, name })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Plays a block for each job. A driver can be silently wrong, so one block of each call is
    /// played again on the CPU, and a difference is an error.
    pub fn play(&self, jobs: &[(&Crew, Trial)]) -> Result<Vec<Result<Tally, RunError>>, RunError> {
        let Some((_, first)) = jobs.first() else {
            return Ok(Vec::new());
        };
        let sample = first.stream.word() as usize % jobs.len();
        let (crew, trial) = jobs[sample];
        let (outcomes, expected) = rayon::join(|| self.play_all(jobs), || crew.block(trial));
        let outcomes = outcomes?;
        if outcomes[sample] != expected {
            let name = &self.name;
            return Err(RunError(format!(
                "{name} computed other results than the CPU; update its driver, or use --device cpu"
            )));
        }
        Ok(outcomes)
    }

    fn play_all(&self, jobs: &[(&Crew, Trial)]) -> Result<Vec<Result<Tally, RunError>>, RunError> {
        let mut flights: Vec<_> = jobs
            .iter()
            .map(|&(crew, trial)| Flight::new(crew, trial))
            .collect();
        let mut rest = &mut flights[..];
        while !rest.is_empty() {
            let load = Load::of(rest);
            let (now, later) = rest.split_at_mut(load.flights);
            self.fly(now, &load)?;
            rest = later;
        }
        Ok(flights.into_iter().map(Flight::outcome).collect())
    }

    /// Launches until every block is over. Blocks move on to their next stretch independently, so
    /// a slow one holds up no other.
    fn fly(&self, flights: &mut [Flight], load: &Load) -> Result<(), RunError> {
        let client = &self.client;
        let upload = |words: &[i32]| (client.create_from_slice(i32::as_bytes(words)), words.len());
        let reserve = |words: usize| (client.empty(words * size_of::<i32>()), words);
        // SAFETY: every handle above is paired with its own length in words.
        let arg = |(handle, words): &(cubecl::server::Handle, usize)| unsafe {
            BufferArg::from_raw_parts(handle.clone(), *words)
        };
        let (levels, brains, states) = (
            upload(&load.levels),
            reserve(load.brains),
            reserve(load.states),
        );
        loop {
            let mut active: Vec<_> = flights.iter_mut().filter(|f| !f.is_over()).collect();
            let count = active.len();
            if count == 0 {
                return Ok(());
            }
            let (mut orders, mut spares) = (Vec::with_capacity(count * ORDER_WORDS), Vec::new());
            for flight in &mut active {
                flight.instruct(&mut orders, &mut spares, count * ORDER_WORDS);
            }
            orders.append(&mut spares);
            let (orders, reports) = (upload(&orders), reserve(count * BLOCK * REPORT_WORDS));
            let (blocks, block) = (
                CubeCount::Static(count as u32, 1, 1),
                CubeDim::new_1d(BLOCK as u32),
            );
            kernels::restart::launch(
                client,
                blocks.clone(),
                block,
                arg(&orders),
                arg(&brains),
                arg(&states),
            );
            kernels::play::launch(
                client,
                blocks,
                block,
                arg(&levels),
                arg(&orders),
                arg(&brains),
                arg(&states),
                arg(&reports),
                LAUNCH_STEPS,
            );
            let bytes = client.read_one(reports.0);
            let bytes =
                bytes.map_err(|error| RunError(format!("{} failed: {error}", self.name)))?;
            let (reports, _) = i32::from_bytes(&bytes).as_chunks::<REPORT_WORDS>();
            for (flight, reports) in active.into_iter().zip(reports.chunks(BLOCK)) {
                flight.hear(reports);
            }
        }
    }
}

/// As many of some flights as fit the buffers together.
#[derive(Default)]
struct Load {
    flights: usize,
    levels: Vec<i32>,
    /// Lengths in words.
    brains: usize,
    states: usize,
}

impl Load {
    /// Gives each flight that it takes its places. Flights of one crew share a copy of the level
    /// if they follow each other.
    fn of(flights: &mut [Flight]) -> Self {
        let mut load = Self::default();
        let mut last: Option<(&Crew, usize)> = None;
        for Flight { crew, order, .. } in flights.iter_mut().take(MAX_BLOCKS) {
            let (stage, known) = (crew.stage.words(), &crew.known);
            let shared = last.filter(|(last, _)| std::ptr::eq(*last, *crew));
            let start = shared.map_or(load.levels.len(), |(_, start)| start);
            let end = start + stage.len() + known.len();
            let brains = load.brains + BLOCK * order.brain_words as usize;
            let states = load.states + BLOCK * order.state_words as usize;
            if load.flights > 0 && end.max(brains).max(states) > MAX_WORDS {
                break;
            }
            if shared.is_none() {
                load.levels.extend(stage.iter().chain(known));
            }
            (order.stage, order.known, order.end) =
                (start as i32, (end - known.len()) as i32, end as i32);
            (order.brains, order.states) = (load.brains as i32, load.states as i32);
            (load.brains, load.states) = (brains, states);
            load.flights += 1;
            last = Some((crew, start));
        }
        load
    }
}
