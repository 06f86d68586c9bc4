//! The players' episodes in kernels.

mod flight;
mod kernels;

use super::Crew;
use crate::gpu::Gpu;
use cubecl::prelude::*;
use flight::Flight;
use kernels::{ORDER_WORDS, REPORT_WORDS};
use rustc_hash::FxHashMap;
use seta_core::{BLOCK, Population, RunError, Tally, Trial};
use std::cmp::Reverse;

/// Blocks in one launch, and steps that an episode may take in it. Together they keep a launch
/// well within the two seconds that a desktop's watchdog allows.
const MAX_BLOCKS: usize = 8192;
const LAUNCH_STEPS: i32 = 1024;
/// The words of one buffer: 128 MiB, which every wgpu device can bind.
const MAX_WORDS: usize = 32 << 20;
/// Those of the levels, on a device that can bind so many: some hundreds of usual ones.
const MAX_LEVEL_WORDS: usize = 160 << 20;

impl Gpu {
    /// How many scenarios should be measured together.
    pub const SCENARIOS: usize = 256;

    /// Plays a block for each job. A driver can be silently wrong, so one block of each call is
    /// played again on the CPU, and a difference is an error.
    pub fn play(&self, jobs: &[(&Crew, Trial)]) -> Result<Vec<Result<Tally, RunError>>, RunError> {
        let Some((_, first)) = jobs.first() else {
            return Ok(Vec::new());
        };
        let sample = first.stream.below(jobs.len());
        let (crew, trial) = jobs[sample];
        // This thread waits for the device, so that no other of the pool need.
        let mut expected = None;
        let outcomes = rayon::in_place_scope(|scope| {
            scope.spawn(|_| expected = Some(crew.block(trial)));
            self.play_all(jobs)
        })?;
        self.agrees(Some(&outcomes[sample]) == expected.as_ref())?;
        Ok(outcomes)
    }

    fn play_all(&self, jobs: &[(&Crew, Trial)]) -> Result<Vec<Result<Tally, RunError>>, RunError> {
        let mut flights: Vec<_> = jobs
            .iter()
            .map(|&(crew, trial)| Flight::new(crew, trial))
            .collect();
        let mut rest = &mut flights[..];
        while !rest.is_empty() {
            let load = Load::of(rest, self.max_words().min(MAX_LEVEL_WORDS));
            let (now, later) = rest.split_at_mut(load.flights);
            self.fly(now, &load)?;
            rest = later;
        }
        Ok(flights.into_iter().map(Flight::outcome).collect())
    }

    /// Launches until every block is over. Blocks move on to their next stretch independently, and
    /// one that is over leaves its slot to the next, so a slow one holds up no other.
    fn fly(&self, flights: &mut [Flight], load: &Load) -> Result<(), RunError> {
        let client = self.client();
        let slots =
            (MAX_WORDS / load.brains.max(load.states)).clamp(1, MAX_BLOCKS.min(flights.len()));
        let (levels, brains, states) = (
            self.upload(&load.levels),
            self.reserve(slots * load.brains),
            self.reserve(slots * load.states),
        );
        let mut waiting: Vec<_> = flights.iter_mut().filter(|f| !f.is_over()).collect();
        waiting.sort_by_key(|flight| Reverse(flight.crew.stretches.len()));
        let (mut waiting, mut free) = (waiting.into_iter(), Vec::from_iter(0..slots));
        let mut active: Vec<(usize, &mut Flight)> = Vec::new();
        loop {
            free.extend(
                active
                    .extract_if(.., |(_, flight)| flight.is_over())
                    .map(|(slot, _)| slot),
            );
            while !waiting.as_slice().is_empty()
                && let Some(slot) = free.pop()
                && let Some(flight) = waiting.next()
            {
                flight.order.brains = (slot * load.brains) as i32;
                flight.order.states = (slot * load.states) as i32;
                active.push((slot, flight));
            }
            let count = active.len();
            if count == 0 {
                return Ok(());
            }
            let (mut orders, mut spares) = (Vec::with_capacity(count * ORDER_WORDS), Vec::new());
            for (_, flight) in &mut active {
                flight.instruct(&mut orders, &mut spares, count * ORDER_WORDS);
            }
            orders.append(&mut spares);
            let (orders, reports) = (
                self.upload(&orders),
                self.reserve(count * BLOCK * REPORT_WORDS),
            );
            let (blocks, block) = (
                CubeCount::Static(count as u32, 1, 1),
                CubeDim::new_1d(BLOCK as u32),
            );
            kernels::restart::launch(
                client,
                blocks.clone(),
                block,
                orders.arg(),
                brains.arg(),
                states.arg(),
            );
            kernels::play::launch(
                client,
                blocks,
                block,
                levels.arg(),
                orders.arg(),
                brains.arg(),
                states.arg(),
                reports.arg(),
                LAUNCH_STEPS,
            );
            let reports = self.read(reports)?;
            let (reports, _) = reports.as_chunks::<REPORT_WORDS>();
            for ((_, flight), reports) in active.iter_mut().zip(reports.chunks(BLOCK)) {
                flight.hear(reports);
            }
        }
    }
}

/// As many of some flights as have room for their levels together.
#[derive(Default)]
struct Load {
    flights: usize,
    levels: Vec<i32>,
    /// The words of a slot, which any of its blocks fits.
    brains: usize,
    states: usize,
}

impl Load {
    /// Tells each flight that it takes where its level is.
    fn of(flights: &mut [Flight], room: usize) -> Self {
        let (mut load, mut starts) = (Self::default(), FxHashMap::default());
        for Flight { crew, order, .. } in flights {
            let (stage, known) = (crew.stage.words(), &crew.known);
            let start = *starts
                .entry(std::ptr::from_ref(*crew))
                .or_insert(load.levels.len());
            let end = start + stage.len() + known.len();
            if load.flights > 0 && end > room {
                break;
            }
            if start == load.levels.len() {
                load.levels.extend_from_slice(stage);
                load.levels.extend_from_slice(known);
            }
            (order.stage, order.known, order.end) =
                (start as i32, (end - known.len()) as i32, end as i32);
            load.brains = load.brains.max(BLOCK * order.brain_words as usize);
            load.states = load.states.max(BLOCK * order.state_words as usize);
            load.flights += 1;
        }
        load
    }
}
