//! How good a script is that gets through without errors.

use super::{Approaches, Outcome, Runner, Script, Sortie, share};
use crate::perturb::Dose;
use seta_core::{Errors, RunError, Stream};

/// The weight in a score of the episodes with smaller errors, and of those with larger ones. They
/// tell apart scripts that hardly ever succeed under the reference errors, or hardly ever fail.
const SIDE: f64 = 0.1;
/// Below this share of successes the smaller errors are tried, and above it the larger.
const MIDDLING: f64 = 0.3;
/// A score above this leaves little to gain.
pub(super) const SURE: f64 = 0.98;
/// What each leg takes from a score, and what a whole horizon inside the site does.
const PER_LEG: f64 = 2e-4;
const PER_HORIZON: f64 = 1e-2;

pub(super) struct Scorer<'a> {
    runner: &'a Runner,
    horizon: i32,
    mild: Dose,
    usual: Dose,
    harsh: Dose,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Score {
    /// From 0 to 1, less the script's fuss.
    pub value: f64,
    /// One of the episodes that failed.
    pub trouble: Option<Outcome>,
}

impl<'a> Scorer<'a> {
    pub fn new(runner: &'a Runner, approaches: &Approaches) -> Result<Self, RunError> {
        let errors = approaches.errors();
        let times = |pause: f64, noise: f64| {
            runner.dose(Errors {
                pause: pause * errors.pause,
                noise: (noise * errors.noise).min(1.0),
                ..errors
            })
        };
        Ok(Self {
            runner,
            horizon: approaches.horizon,
            mild: times(0.25, 0.5)?,
            usual: times(1.0, 1.0)?,
            harsh: times(3.0, 2.0)?,
        })
    }

    /// Of two scripts that do as well, the simpler and shorter is the better.
    pub fn fuss(&self, script: &Script) -> f64 {
        let time = f64::from(script.finish - script.start) / f64::from(self.horizon);
        (PER_LEG * script.legs.len() as f64 + PER_HORIZON * time).min(0.25)
    }

    /// One episode without errors for each script. `luck` gives the stream for a script's number.
    pub fn flawless(
        &self,
        scripts: &[&Script],
        luck: impl Fn(u64) -> Stream,
    ) -> Result<Vec<Outcome>, RunError> {
        Ok(self
            .runner
            .play(&sorties(scripts, Dose::default(), 1, luck))?
            .concat())
    }

    /// The most that each script is likely to score, from a few episodes.
    pub fn hopes(
        &self,
        scripts: &[&Script],
        episodes: usize,
        luck: impl Fn(u64) -> Stream,
    ) -> Result<Vec<f64>, RunError> {
        let outcomes = self
            .runner
            .play(&sorties(scripts, self.usual, episodes, luck))?;
        Ok(outcomes
            .iter()
            .map(|outcomes| 2.0 * SIDE + (1.0 - SIDE) * share(outcomes))
            .collect())
    }

    pub fn scores(
        &self,
        scripts: &[&Script],
        episodes: usize,
        luck: impl Fn(u64) -> Stream,
    ) -> Result<Vec<Score>, RunError> {
        let mut sorties = sorties(scripts, self.usual, episodes, luck);
        let usual = self.runner.play(&sorties)?;
        for (sortie, usual) in sorties.iter_mut().zip(&usual) {
            sortie.stream = sortie.stream.purpose("other errors");
            (sortie.dose, sortie.episodes) = match share(usual) {
                ..MIDDLING => (self.mild, episodes / 2),
                _ => (self.harsh, episodes / 4),
            };
        }
        let score = |((usual, other), script): ((&Vec<Outcome>, Vec<Outcome>), &&Script)| {
            let sides = share(&other) + if share(usual) < MIDDLING { 0.0 } else { 1.0 };
            Score {
                value: (1.0 - 2.0 * SIDE) * share(usual) + SIDE * sides - self.fuss(script),
                trouble: usual
                    .iter()
                    .chain(&other)
                    .find(|outcome| !outcome.succeeded())
                    .copied(),
            }
        };
        Ok(usual
            .iter()
            .zip(self.runner.play(&sorties)?)
            .zip(scripts)
            .map(score)
            .collect())
    }
}

fn sorties<'a>(
    scripts: &[&'a Script],
    dose: Dose,
    episodes: usize,
    luck: impl Fn(u64) -> Stream,
) -> Vec<Sortie<'a>> {
    let sortie = |(number, &script)| Sortie {
        script,
        dose,
        stream: luck(number),
        episodes,
    };
    (0..).zip(scripts).map(sortie).collect()
}
