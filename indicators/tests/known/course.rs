//! A made-up population whose true values are known.

use seta_core::random::draw;
use seta_core::*;
use seta_indicators::{Curves, Difficulty};

/// Each stretch has a hazard for the regular player, which grows with the square of the timing
/// error. An episode keeps a frailty that multiplies it, and its copies inherit that.
pub struct Course {
    pub hazards: Vec<f64>,
    pub frailties: [f64; 2],
}

impl Course {
    pub fn plain(hazards: &[f64]) -> Self {
        Self {
            hazards: hazards.to_vec(),
            frailties: [1.0; 2],
        }
    }

    pub fn difficulty(&self) -> f64 {
        let total: f64 = self.hazards.iter().sum();
        let chances = self.frailties.map(|frailty| (-frailty * total).exp());
        -(chances.iter().sum::<f64>() / 2.0).ln()
    }

    pub fn read(&self, metric: Difficulty, seed: u64) -> Vec<Reading> {
        measure(&metric, self, seed).unwrap()
    }
}

impl Population for Course {
    fn time_unit(&self) -> &'static str {
        "ms"
    }

    fn block(&self, trial: Trial) -> Result<Tally, RunError> {
        let scale = (trial.errors.timing / Skill::Regular.errors().timing).powi(2);
        let luck = |episode: usize, tick| draw(trial.stream.number(episode as u64).word(), tick, 0);
        let mut frailties: [f64; BLOCK] =
            std::array::from_fn(|n| self.frailties[luck(n, -1) as usize % 2]);
        let mut splitter = Splitter::new(trial.stream);
        for (stretch, hazard) in (0..).zip(&self.hazards) {
            let fate = |n: usize| {
                let chance = f64::from(luck(n, stretch)) / f64::from(u32::MAX);
                if chance <= (-hazard * scale * frailties[n]).exp() {
                    return Fate::Survived;
                }
                Fate::Failed {
                    cell: [10 * stretch as u32, 3],
                    cause: format!("pit {stretch}"),
                }
            };
            frailties = splitter
                .settle((0..BLOCK).map(fate))
                .map(|source| match source {
                    Source::Episode(parent) => frailties[parent],
                    Source::Reference => 1.0,
                });
        }
        Ok(splitter.tally)
    }

    fn trace(&self, _: Trial) -> Result<Trace, RunError> {
        let mut trace = Trace::default();
        (0..5000).for_each(|row| trace.push(row as f32, [0.0, 0.0]));
        trace.note(Ending::SUCCESS);
        Ok(trace)
    }
}

pub fn estimate(readings: &[Reading], name: &str) -> Estimate {
    Reading::find(readings, name)
        .unwrap()
        .scalar()
        .unwrap()
        .estimate
}

pub fn sampling(episodes: usize, curves: Curves) -> Difficulty {
    Difficulty {
        episodes,
        curves,
        ..Difficulty::default()
    }
}
