//! The players' episodes in kernels.

mod flight;
mod kernels;

use super::Crew;
use crate::gpu::Gpu;
use cubecl::prelude::*;
use flight::Flight;
use kernels::{ORDER_WORDS, REPORT_WORDS};
use seta_core::{BLOCK, Population, RunError, Tally, Trial};

/// Blocks in one launch, and steps that an episode may take in it. Together they keep a launch
/// well within the two seconds that a desktop's watchdog allows.
const MAX_BLOCKS: usize = 8192;
const LAUNCH_STEPS: i32 = 1024;
/// The words of one buffer: 128 MiB, which every wgpu device can bind.
const MAX_WORDS: usize = 32 << 20;

impl Gpu {
    /// How many scenarios should be measured together.
    pub const SCENARIOS: usize = 256;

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
        self.agrees(outcomes[sample] == expected)?;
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
        let client = self.client();
        let (levels, brains, states) = (
            self.upload(&load.levels),
            self.reserve(load.brains),
            self.reserve(load.states),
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
