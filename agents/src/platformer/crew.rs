//! A player readied for one level, and its episodes on the CPU.

use super::kernel::{
    HOPELESS, SCRATCH, WIDEST, WORK, advance, chart_rows, intent, load_guide, mind,
};
use super::learned::Lockstep;
use crate::perturb::{Dose, rules};
use rayon::prelude::*;
use seta_core::{
    BLOCK, Ending, ErrorKind, Errors, Fate, Population, RunError, Source, Splitter, Stream, Tally,
    Trace, Trial,
};
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::{TILE, at, status};
use std::sync::OnceLock;

/// Noise is the chance of a slip in this time.
const NOISE_MS: f64 = 1000.0 / 30.0;

#[derive(Clone, Debug)]
pub struct Crew {
    pub(super) stage: Stage,
    /// The guide.
    pub(super) known: Vec<i32>,
    /// The inputs of its play without errors.
    route: Vec<i32>,
    /// For each stretch: the progress at which it ends, and the tick at which the route enters it.
    pub(super) stretches: Vec<(i32, usize)>,
    /// The stretches that begin at a checkpoint.
    checkpoints: Vec<usize>,
    /// For a network, by cell of the chart: what the terrain there gives its first layer.
    pub(super) terrain: Vec<OnceLock<Box<[i32]>>>,
    /// Simulated steps that went into readying it.
    pub steps: u64,
}

/// The two arrays of words that are all there is to an episode.
#[derive(Clone, Debug, Default)]
pub(super) struct Episode {
    pub brain: Vec<i32>,
    pub state: Vec<i32>,
}

impl Crew {
    pub(super) fn new(stage: &Stage, known: Vec<i32>, route: Vec<i32>) -> Self {
        let passed = passed_checkpoints(stage, &route);
        let mut ends: Vec<_> = stage.stretch_ends().chain(passed.iter().copied()).collect();
        ends.sort_unstable();
        ends.dedup();
        let checkpoints = passed
            .iter()
            .map(|end| ends.partition_point(|other| other <= end))
            .collect();
        let mut stretches: Vec<_> = ends.into_iter().map(|end| (end, 0)).collect();
        let mut entered = 1;
        stage.play(&route, |frame, _, state| {
            while entered < stretches.len() && state[at::PROGRESS] >= stretches[entered - 1].0 {
                stretches[entered].1 = frame;
                entered += 1;
            }
        });
        let cells = match load_guide(&known, 0).net {
            0 => 0,
            _ => stage.rules.columns * chart_rows(&stage.rules),
        };
        Self {
            stage: stage.clone(),
            terrain: vec![OnceLock::new(); cells as usize],
            known,
            route,
            stretches,
            checkpoints,
            steps: 0,
        }
    }

    /// Whether the planner's own moves fail this level even without errors, so that it leans on
    /// the solver's route.
    pub fn plays_by_heart(&self) -> bool {
        load_guide(&self.known, 0).by_heart != 0
    }

    pub(super) fn dose(&self, errors: Errors) -> Result<Dose, RunError> {
        // A hand slips as often at any frame rate.
        let tick_ms = self.stage.physics().tick_ms();
        let noise = (errors.noise * (tick_ms / NOISE_MS)).min(1.0);
        Dose::new(Errors { noise, ..errors }, Some(tick_ms))
    }

    /// An episode at the start of a stretch.
    pub(super) fn begin(&self, dose: &Dose, stretch: usize) -> Episode {
        self.begin_at(dose, self.stretches[stretch].1)
    }

    /// An episode that has followed the route up to a tick, and means to go on so until its first
    /// look takes effect. At the start of the level it has seen nothing yet, so it waits out its
    /// delay.
    pub(super) fn begin_at(&self, dose: &Dose, tick: usize) -> Episode {
        let (guide, clock) = (load_guide(&self.known, 0), tick as i32);
        let ring = (dose.oldest() + (dose.lag + 2 * guide.look) as usize + 2).next_power_of_two();
        let mut brain = vec![0; mind::INTENTS + ring + dose.queue_words()];
        brain[mind::CLOCK] = clock;
        brain[mind::MASK] = ring as i32 - 1;
        brain[mind::NEAREST] = HOPELESS;
        brain[mind::TO_GO] = HOPELESS;
        brain[mind::PROGRESSED] = clock;
        brain[mind::PLAN] = if guide.scripted != 0 {
            clock + dose.lag
        } else {
            0
        };

        let route = |tick: i32| {
            *self
                .route
                .get(tick as usize)
                .or(self.route.last())
                .unwrap_or(&0)
        };
        for tick in clock..clock + ring as i32 {
            let place = intent(&brain, tick);
            let blind = clock == 0 && tick >= dose.lag;
            brain[place] = if blind { 0 } else { route(tick) };
        }
        // The queue already holds, without jitter, what is due within the base lag.
        let (steady, queue) = (
            Dose { jitter: 0, ..*dose },
            &mut brain[mind::INTENTS + ring..],
        );
        for tick in clock..clock + dose.lag {
            rules::mistime(&steady, queue, 0, tick - dose.lag, route(tick), 1);
        }
        let state = self.stage.after(&self.route[..clock as usize]);
        Episode { brain, state }
    }

    /// The error for a state that has no room for one more sprite.
    pub fn overflow(stage: &Stage, x: i32) -> RunError {
        let (most, column) = (stage.rules.capacity, x + 1);
        RunError(format!(
            "near column {column}, over {most} sprites are out at once; spread them"
        ))
    }

    /// How an episode fared that has stopped with this status, column and `y`.
    pub(super) fn fate(&self, [code, column, y]: [i32; 3]) -> Result<Fate, RunError> {
        let cell = self.stage.place(column, y);
        if code == status::OVERFLOW {
            return Err(Self::overflow(&self.stage, column));
        }
        Ok(match self.stage.ending(code) {
            None | Some(Ending::Success) => Fate::Survived,
            Some(ending) => Fate::Failed {
                cell,
                cause: ending.name().to_owned(),
            },
        })
    }

    /// Plays one episode from the start, and gives the buttons of each tick, its last status and
    /// its count of steps.
    pub(super) fn play(&self, trial: Trial) -> Result<(Vec<i32>, i32, u64), RunError> {
        let dose = self.dose(trial.errors)?;
        let Episode {
            mut brain,
            mut state,
        } = self.begin(&dose, 0);
        let (mut inputs, mut steps, mut scratch) = (Vec::new(), 0, [0; SCRATCH]);
        let (words, key, mut values) = (self.stage.words(), key(trial, 0), [0; WIDEST]);
        while state[at::STATUS] == status::RUNNING {
            advance(
                words,
                &self.known,
                &dose,
                key,
                &mut brain,
                &mut state,
                &mut scratch,
                &mut values,
                &mut [0; WORK],
                i32::MAX,
                1,
            );
            steps += std::mem::take(&mut brain[mind::STEPS]) as u64;
            inputs.push(brain[mind::HELD]);
        }
        Ok((inputs, state[at::STATUS], steps))
    }
}

/// The progress at which a route comes nearest to each checkpoint that it passes, which a player
/// would not leave out.
fn passed_checkpoints(stage: &Stage, route: &[i32]) -> Vec<i32> {
    const NEAR: i32 = 5 * TILE;
    let cells = stage
        .checkpoints()
        .map(|cell| cell.map(|n| n as i32 * TILE + TILE / 2));
    let mut nearest: Vec<_> = cells.map(|middle| (middle, NEAR, None)).collect();
    if !nearest.is_empty() {
        stage.play(route, |_, _, state| {
            for ([x, y], least, progress) in &mut nearest {
                let distance = (state[at::X] - *x).abs() + (state[at::Y] - *y).abs();
                if distance < *least && state[at::STATUS] == status::RUNNING {
                    (*least, *progress) = (distance, Some(state[at::PROGRESS]));
                }
            }
        });
    }
    nearest
        .into_iter()
        .filter_map(|(.., progress)| progress)
        .collect()
}

/// The luck of one episode of a block. Play without errors is always the same play.
pub(super) fn key(trial: Trial, episode: usize) -> u32 {
    if trial.errors == Errors::NONE {
        Stream::new(0).word()
    } else {
        trial.stream.number(episode as u64).word()
    }
}

impl Population for Crew {
    fn time_unit(&self) -> &'static str {
        "ms"
    }

    fn delay(&self) -> ErrorKind {
        match load_guide(&self.known, 0).scripted {
            0 => ErrorKind::Reaction,
            _ => ErrorKind::Execution,
        }
    }

    fn checkpoints(&self) -> Vec<usize> {
        self.checkpoints.clone()
    }

    fn block(&self, trial: Trial) -> Result<Tally, RunError> {
        let (words, dose) = (self.stage.words(), self.dose(trial.errors)?);
        let mut splitter = Splitter::new(trial.stream);
        let mut sources = [Source::Reference; BLOCK];
        let mut episodes = Vec::new();
        let keys: [_; BLOCK] = std::array::from_fn(|number| key(trial, number));
        let (mut scratch, mut lockstep) = ([0; SCRATCH], Lockstep::new(self));
        for (stretch, &(goal, _)) in self.stretches.iter().enumerate() {
            for (number, source) in sources.into_iter().enumerate() {
                match source {
                    Source::Reference if number == 0 => {
                        episodes = vec![self.begin(&dose, stretch); BLOCK]
                    }
                    Source::Episode(parent) if parent != number => {
                        episodes[number] = episodes[parent].clone()
                    }
                    _ => {}
                }
            }
            if let Some(lockstep) = &mut lockstep {
                lockstep.advance(&dose, &keys, &mut episodes, goal);
            } else {
                for (Episode { brain, state }, key) in episodes.iter_mut().zip(keys) {
                    let (known, scratch) = (&self.known, &mut scratch);
                    advance(
                        words,
                        known,
                        &dose,
                        key,
                        brain,
                        state,
                        scratch,
                        &mut [],
                        &mut [],
                        goal,
                        i32::MAX,
                    );
                }
            }
            let mut fates = Vec::with_capacity(BLOCK);
            for Episode { brain, state } in &mut episodes {
                splitter.tally.steps += std::mem::take(&mut brain[mind::STEPS]) as u64;
                fates.push(self.fate([state[at::STATUS], state[at::COLUMN], state[at::Y]])?);
            }
            sources = splitter.settle(fates);
        }
        Ok(splitter.tally)
    }

    fn blocks(&self, trials: &[Trial]) -> Result<Vec<Tally>, RunError> {
        trials.par_iter().map(|&trial| self.block(trial)).collect()
    }

    fn trace(&self, trial: Trial) -> Result<Trace, RunError> {
        let (inputs, code, _) = self.play(trial)?;
        let mut trace = self.stage.trace(&inputs);
        // Giving up is the player's doing, which the world knows nothing of.
        let ending = self.stage.ending(code);
        if let Some(ending) = ending.filter(|ending| trace.ending() != Some(ending.name())) {
            trace.note(ending.name());
        }
        Ok(trace)
    }
}
