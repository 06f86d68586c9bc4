//! The pooled outcome of all blocks played under one set of errors.

use seta_core::stats::gamma_interval;
use seta_core::{BLOCK, Errors, Estimate, Stream, Tally, Trial};
use std::collections::BTreeMap;

/// What a stretch counts where nobody survives: half a survivor.
const LEAST_SURVIVORS: f64 = 0.5;

pub(super) struct Survival {
    pub errors: Errors,
    stream: Stream,
    /// For each block, the survivors of each stretch.
    blocks: Vec<Vec<u32>>,
    /// The count of failures by stretch, cell and cause.
    failures: BTreeMap<(u32, [u32; 2], String), u32>,
    pub steps: u64,
    /// How many blocks it should have.
    pub wanted: usize,
}

impl Survival {
    pub fn new(errors: Errors, stream: Stream, wanted: usize) -> Self {
        Self {
            errors,
            stream,
            blocks: Vec::new(),
            failures: BTreeMap::new(),
            steps: 0,
            wanted,
        }
    }

    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    /// The trials that it still lacks.
    pub fn missing(&self) -> impl Iterator<Item = Trial> {
        (self.blocks.len()..self.wanted)
            .map(|block| Trial::new(self.errors, self.stream.number(block as u64)))
    }

    /// Takes the outcomes of those trials off the front of `tallies`.
    pub fn take(&mut self, tallies: &mut impl Iterator<Item = Tally>) {
        for tally in tallies.take(self.wanted.saturating_sub(self.blocks.len())) {
            self.steps += tally.steps;
            self.blocks.push(tally.survivors);
            for failure in tally.failures {
                let key = (failure.stretch, failure.cell, failure.cause);
                *self.failures.entry(key).or_default() += 1;
            }
        }
    }

    pub fn stretch_count(&self) -> usize {
        self.blocks.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// For each stretch, how many started it and how many survived.
    fn stretches(&self) -> Vec<(f64, f64)> {
        let mut stretches = vec![(0.0, 0.0); self.stretch_count()];
        for block in &self.blocks {
            for ((started, survived), &survivors) in stretches.iter_mut().zip(block) {
                *started += BLOCK as f64;
                *survived += f64::from(survivors);
            }
        }
        stretches
    }

    /// −ln of the chance of success. It has no upper bound if some stretch had no survivor.
    pub fn hazard(&self) -> Estimate {
        let stretches = self.stretches();
        let value = stretches
            .iter()
            .copied()
            .map(hazard_of)
            .sum::<f64>()
            .max(0.0);

        // Copies of one survivor share its fate, so episodes are not independent, but blocks are:
        // the spread of their influence on the sum gives the variance. With few blocks that
        // spread may be too small by chance, so the binomial variance is its floor.
        let floor = |survived: f64| survived.max(LEAST_SURVIVORS);
        let binomial = stretches.iter().map(|&(n, k)| 1.0 / floor(k) - 1.0 / n);
        let influence = |block: &Vec<u32>| {
            let parts = block.iter().zip(&stretches);
            let parts =
                parts.map(|(&own, &(n, k))| (BLOCK as f64 * k / n - f64::from(own)) / floor(k));
            parts.sum::<f64>().powi(2)
        };
        let blocks = self.blocks.len() as f64;
        let spread =
            self.blocks.iter().map(influence).sum::<f64>() * blocks / (blocks - 1.0).max(1.0);

        let variance = spread.max(binomial.sum());
        let mut estimate = gamma_interval(value, variance, 1.0 / (blocks * BLOCK as f64));
        if stretches.iter().any(|&(_, survived)| survived == 0.0) {
            estimate.high = f64::INFINITY;
        }
        estimate
    }

    /// The chance of success.
    pub fn rate(&self) -> Estimate {
        let hazard = self.hazard();
        Estimate {
            value: hazard.value.map(|value| (-value).exp()),
            low: (-hazard.high).exp(),
            high: (-hazard.low).exp(),
        }
    }

    /// The failures before a success, for a player that begins again at the last of these
    /// stretches that it has reached. Its interval takes the parts to err together.
    pub fn deaths(&self, checkpoints: &[usize]) -> Estimate {
        let mut parts = vec![0.0];
        for (index, stretch) in self.stretches().into_iter().enumerate() {
            parts.extend(checkpoints.contains(&index).then_some(0.0));
            *parts.last_mut().expect("there is a first part") += hazard_of(stretch);
        }
        let Estimate { value, low, high } = self.hazard();
        let whole: f64 = parts.iter().sum();
        let deaths = |hazard: f64| match whole > 0.0 && hazard.is_finite() {
            true => parts
                .iter()
                .map(|part| (part * hazard / whole).exp_m1())
                .sum(),
            false => hazard.exp_m1(),
        };
        Estimate {
            value: value.map(deaths),
            low: deaths(low),
            high: deaths(high),
        }
    }

    /// The share of the hazard that each cell and cause has. A stretch's failures split its part.
    pub fn shares(&self) -> BTreeMap<([u32; 2], &str), f64> {
        let stretches = self.stretches();
        let total: f64 = stretches.iter().copied().map(hazard_of).sum();
        let mut shares = BTreeMap::new();
        for ((stretch, cell, cause), &count) in &self.failures {
            let (started, survived) = stretches[*stretch as usize];
            let each = hazard_of((started, survived)) / total / (started - survived);
            *shares.entry((*cell, cause.as_str())).or_default() += each * f64::from(count);
        }
        shares
    }
}

fn hazard_of((started, survived): (f64, f64)) -> f64 {
    (started / survived.max(LEAST_SURVIVORS)).ln()
}
