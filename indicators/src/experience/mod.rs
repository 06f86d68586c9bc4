//! What play is like, from traces alone: emotions, cognitive load, and claims about any signal. So
//! all of it serves simulated and recorded play alike. `docs/experience.md` is the manual.

mod claims;
mod feelings;
pub mod load;
mod map;
pub mod occ;
pub mod secondary;

use crate::pad;
use crate::readings::{self, reading};
use map::Grid;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use seta_core::formula::{Claim, Formula};
use seta_core::stats::mean_interval;
use seta_core::{
    Errors, Estimate, Harder, Picture, Population, Reading, RunError, Scalar, Stream, Trace, Trial,
};

/// The modules that read a scenario's traces.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Experience {
    /// How many are simulated.
    pub plays: usize,
    pub character: Option<occ::Character>,
    #[serde(skip)]
    pub models: Vec<pad::Model>,
    pub load: load::Load,
    pub secondary: secondary::Task,
    #[serde(skip)]
    pub claims: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Play {
    pub name: String,
    pub trace: Trace,
}

/// A formula, as it is written in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct When(String, #[schemars(skip)] Formula);

/// What the modules make of some plays.
pub struct Found {
    pub readings: Vec<Reading>,
    /// For plays that came without one: a blank, on which their places lie. None without places.
    pub picture: Option<Picture>,
    pub notes: Vec<String>,
}

impl Experience {
    /// Whether a reading of this name is one of these modules'.
    pub fn gives(name: &str) -> bool {
        let whole = [
            Reading::PLAYS,
            "load",
            "peak_load",
            "reaction_time",
            "misses",
        ];
        whole.contains(&name)
            || ["emotion.", "rises.", "load_of."]
                .iter()
                .any(|start| name.starts_with(start))
    }

    pub fn claim(&mut self, claim: Claim) {
        if !self.claims.contains(&claim) {
            self.claims.push(claim);
        }
    }

    /// Plays whole episodes, the population's members in turn.
    pub fn watch(
        &self,
        who: &dyn Population,
        errors: Errors,
        stream: Stream,
    ) -> Result<Vec<Play>, RunError> {
        let play = |number: usize| {
            let trial = Trial::new(errors, stream.purpose("experience").number(number as u64));
            Ok(Play {
                name: format!("play {}", number + 1),
                trace: who.trace(trial.by(number % who.members()))?,
            })
        };
        (0..self.plays).map(play).collect()
    }

    /// It adds its signals to the traces. Their places are cells of `picture`, if there is one.
    pub fn read(&self, plays: &mut [Play], picture: Option<&Picture>) -> Result<Found, RunError> {
        for play in &mut *plays {
            let mut annotate = || {
                self.models
                    .iter()
                    .try_for_each(|model| model.annotate(&mut play.trace))?;
                self.character
                    .iter()
                    .try_for_each(|own| own.annotate(&mut play.trace))
            };
            annotate().map_err(|why| play.fault(why))?;
        }
        let grid = picture.map_or_else(|| Grid::around(plays), |picture| Some(Grid::of(picture)));
        let count = Estimate::exact(plays.len() as f64);
        let mut readings = vec![scalar(
            Reading::PLAYS,
            "Plays",
            "How many traces these figures rest on.",
            count,
            Scalar::COUNT,
        )];
        readings.extend(feelings::readings(plays, grid));
        readings.extend(self.load.readings(plays, grid)?);
        readings.extend(self.secondary.readings(plays, grid)?);
        for claim in &self.claims {
            readings.extend(claims::readings(claim, plays, grid)?);
        }
        let made = grid.filter(|_| picture.is_none());
        Ok(Found {
            readings,
            picture: made.map(Grid::picture),
            notes: made.and_then(Grid::note).into_iter().collect(),
        })
    }
}

impl Play {
    fn fault(&self, why: RunError) -> RunError {
        RunError(format!("{}: {why}", self.name))
    }

    fn rows(&self, when: &When) -> Result<Vec<bool>, RunError> {
        when.1.rows(&self.trace).map_err(|why| self.fault(why))
    }
}

impl TryFrom<String> for When {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(|formula| Self(text, formula))
    }
}

impl From<When> for String {
    fn from(when: When) -> Self {
        when.0
    }
}

fn scalar(name: &str, label: &str, meaning: &str, estimate: Estimate, unit: &str) -> Reading {
    let value = readings::scalar(estimate, unit, Harder::Higher);
    reading(name, label, meaning, value)
}

/// The mean of figures that are never under 0, nor over `most`. Short of that bound, an interval
/// from 0 to 1 is not taken for a share of which nothing is known.
fn mean(values: &[f64], most: f64) -> Estimate {
    let own = mean_interval(values);
    Estimate {
        low: own.low.max(0.0),
        high: own.high.min(most.next_down().max(own.least())),
        ..own
    }
}
