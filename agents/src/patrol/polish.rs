//! Fine-tuning of one script. Every variant meets the same luck, so that even small gains show.

use super::breed::Breeder;
use super::scoring::{Score, Scorer};
use super::{Approaches, Atlas, Leg, Script};
use crate::qd::{CmaMae, Emitter, Gaussian, IsoLine, Scheduler};
use rayon::prelude::*;
use seta_core::{RunError, Stream};

const EPISODES: usize = 96;
/// The variants in a round.
const BATCH: usize = 48;
/// For each leg: how far its end moves, across and down, and how much later it is begun.
const PER_LEG: usize = 3;
/// Longer scripts would take CMA-MAE too many rounds to learn.
const MAX_LEGS: usize = 40;
/// A unit of the vector, as a share of the site's size; as many ticks as that is cells.
const UNIT: f64 = 0.005;

pub(super) struct Polisher<'a> {
    pub approaches: &'a Approaches,
    pub atlas: &'a Atlas<'a>,
    pub scorer: &'a Scorer<'a>,
    pub stream: Stream,
    pub rounds: usize,
}

impl Polisher<'_> {
    /// Variants that do better, if there are any: first in shape, and then in fine.
    pub fn polish(&self, script: &Script) -> Result<Vec<Script>, RunError> {
        let reshaped = self.climb(script)?;
        let mut variants = self.tune(&reshaped)?;
        variants.push(reshaped);
        Ok(variants)
    }

    fn climb(&self, script: &Script) -> Result<Script, RunError> {
        let mut best = (script.clone(), self.scores(&[Some(script.clone())])?[0]);
        for round in 0..2 * self.rounds {
            let child = |child: usize| {
                let mut breeder = Breeder::new(
                    self.atlas,
                    self.stream.number((round * BATCH + child) as u64),
                );
                breeder.vary(&best.0, best.1.trouble, self.approaches.window)
            };
            let children: Vec<_> = (0..BATCH).into_par_iter().map(child).collect();
            for (score, child) in self.scores(&children)?.into_iter().zip(children) {
                if let Some(child) = child.filter(|_| score.value > best.1.value) {
                    best = (child, score);
                }
            }
        }
        Ok(best.0)
    }

    /// Its corners and times become a vector, for the general emitters. Each niche that the
    /// variants reach hands on its best.
    fn tune(&self, script: &Script) -> Result<Vec<Script>, RunError> {
        if !(1..=MAX_LEGS).contains(&script.legs.len()) {
            return Ok(Vec::new());
        }
        let unchanged = vec![0.0; PER_LEG * script.legs.len()];
        let emitters: Vec<Box<dyn Emitter>> = vec![
            Box::new(CmaMae::new(&unchanged, 1.0, BATCH * 2 / 3)?),
            Box::new(IsoLine::new(&unchanged, 0.3, 0.3, BATCH / 6)?),
            Box::new(Gaussian::new(&unchanged, 0.5, BATCH / 6)?),
        ];
        let grid = self.approaches.grid(unchanged.len())?;
        let annealed = grid.clone().annealed(0.1, 0.0)?;
        let mut scheduler = Scheduler::new(annealed, emitters, self.stream).with_result(grid)?;
        let warp = |vector: &[f32]| warp(script, vector, self.atlas);
        for _ in 0..self.rounds {
            let variants: Vec<_> = scheduler.ask()?.iter().map(warp).collect();
            let objectives: Vec<_> = self
                .scores(&variants)?
                .iter()
                .map(|score| score.value)
                .collect();
            let niche = |variant: &Option<Script>| {
                self.approaches.niche(variant.as_ref().unwrap_or(script)) as f32
            };
            scheduler.tell(&objectives, &variants.iter().map(niche).collect::<Vec<_>>())?;
        }
        Ok(scheduler
            .result()
            .elites()
            .iter()
            .filter_map(|elite| warp(&elite.solution))
            .collect())
    }

    /// Under any score for a variant that could not be an intruder: it is none, it is too late, or
    /// it is sure to fail without errors.
    fn scores(&self, variants: &[Option<Script>]) -> Result<Vec<Score>, RunError> {
        let numbered = variants
            .iter()
            .enumerate()
            .filter_map(|(number, script)| Some((number, script.as_ref()?)));
        let (numbers, scripts): (Vec<_>, Vec<_>) = numbered
            .filter(|(_, script)| script.finish <= self.approaches.horizon)
            .unzip();
        let chancy = !self.atlas.world().is_certain();
        let mut flawless = self.scorer.flawless(&scripts, |_| self.stream)?.into_iter();
        let passes = |_: &_| {
            flawless
                .next()
                .is_some_and(|outcome| chancy || self.approaches.counts(&outcome))
        };
        let (numbers, scripts): (Vec<_>, Vec<_>) =
            numbers.into_iter().zip(scripts).filter(passes).unzip();

        let mut scores = vec![
            Score {
                value: -1.0,
                trouble: None
            };
            variants.len()
        ];
        for (number, score) in
            numbers
                .into_iter()
                .zip(self.scorer.scores(&scripts, EPISODES, |_| self.stream)?)
        {
            scores[number] = score;
        }
        Ok(scores)
    }
}

fn warp(script: &Script, vector: &[f32], atlas: &Atlas) -> Option<Script> {
    let ground = &atlas.world().site.ground;
    let unit = (UNIT * ground.width.max(ground.height) as f64).max(1.0);
    let changes = vector.as_chunks::<PER_LEG>().0;
    let mut draft = script.draft(|number, leg| {
        let [right, down, later] = changes[number].map(|change| f64::from(change) * unit);
        let [x, y] = ground.middle(leg.to);
        let is_corner = number + 1 != script.turn && number + 1 != script.legs.len();
        let moved = ground
            .cell_at([x + right, y + down])
            .filter(|&cell| is_corner && atlas.holds(cell));
        // Only a leg that is waited for can be moved in time without holding up the rest.
        let leave = if leg.wait > 0 || number == 0 {
            leg.leave + later.round() as i32
        } else {
            0
        };
        Leg {
            to: moved.unwrap_or(leg.to),
            leave,
            ..leg.pinned()
        }
    });
    draft.start = 0;
    atlas.settle(draft)
}
