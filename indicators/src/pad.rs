//! Pleasure, arousal and dominance: whether each rises in a second of play, learned from players
//! who annotated their own.

use crate::forest::{Evaluation, Example, Forest, Growth, evaluate, listed};
use serde::{Deserialize, Serialize};
use seta_core::{RunError, Stream, Trace};
use std::collections::{BTreeMap, BTreeSet};

/// The names of the annotations, and of the signals that a model adds.
pub const DIMENSIONS: [&str; 3] = ["pleasure", "arousal", "dominance"];
pub const FORMAT: &str = "seta-pad-1";

/// A window lasts a second. In training one starts every so many parts of a second.
const STEPS: usize = 8;
/// In seconds: a row that is so little early counts as on time.
const SLACK: f64 = 1e-3;
/// Stands for infinity, such as the distance to something out of sight.
const FAR: f32 = 1e30;

/// A tree draws as many windows as there would be if they did not overlap.
pub const GROWTH: Growth = Growth {
    trees: 100,
    leaf: 20,
    draws: 1.0 / STEPS as f64,
    balanced: true,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    format: String,
    signals: Vec<String>,
    /// By dimension.
    forests: BTreeMap<String, Forest>,
}

/// One trace, with any of the [`DIMENSIONS`] among its signals.
#[derive(Clone, Copy, Debug)]
pub struct Play<'a> {
    pub name: &'a str,
    pub player: &'a str,
    pub trace: &'a Trace,
}

/// All that there is to learn from about one dimension.
#[derive(Clone, Debug, Default)]
pub struct Windows<'a> {
    pub examples: Vec<Example>,
    times: Vec<f32>,
    players: Vec<&'a str>,
    plays: Vec<usize>,
    /// Traces that are left out because their annotation never moves.
    flat: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assessment {
    pub players: usize,
    pub traces: usize,
    pub flat_traces: usize,
    pub windows: usize,
    /// The share of windows in which the annotation rose.
    pub rising: f64,
    pub players_held_out: Option<Evaluation>,
    /// The same players are in training and test, as in the published study.
    pub traces_held_out: Option<Evaluation>,
}

impl Model {
    /// Learns from `signals` each dimension that rises somewhere, but not everywhere.
    pub fn train(
        plays: &[Play],
        signals: &[String],
        luck: Stream,
    ) -> Result<(Self, BTreeMap<&'static str, Assessment>), RunError> {
        let (mut forests, mut assessments) = (BTreeMap::new(), BTreeMap::new());
        for dimension in DIMENSIONS {
            let windows = Windows::of(plays, signals, dimension)?;
            let has = |yes| windows.examples.iter().any(|example| example.yes == yes);
            if has(true) && has(false) {
                let luck = luck.purpose(dimension);
                let all: Vec<_> = windows.examples.iter().collect();
                forests.insert(dimension.to_owned(), Forest::grow(&all, GROWTH, luck));
                assessments.insert(dimension, windows.assess(luck));
            }
        }
        if forests.is_empty() {
            return Err(RunError(
                "there is nothing to learn: `pleasure`, `arousal` or `dominance` must rise in some seconds, and not in others"
                    .to_owned(),
            ));
        }
        let model = Self {
            format: FORMAT.to_owned(),
            signals: signals.to_vec(),
            forests,
        };
        Ok((model, assessments))
    }

    /// Adds for each of its dimensions a signal that counts the predicted rises. It steps up by 1
    /// in the last row of each such second, and replaces any signal of that name.
    pub fn annotate(&self, trace: &mut Trace) -> Result<(), RunError> {
        let columns = columns(trace, &self.signals).map_err(|lacking| {
            RunError(format!(
                "the PAD model was trained on signals that this trace lacks: {lacking}"
            ))
        })?;
        let marks = marks(&trace.time, 1);
        let seconds: Vec<_> = (marks.array_windows())
            .map(|[start, end]| features(&columns, start.1, end.1))
            .collect();
        let seconds: Vec<_> = seconds.iter().map(Vec::as_slice).collect();
        for (dimension, forest) in &self.forests {
            let (mut column, mut rises) = (Vec::new(), 0.0);
            for (chance, &(_, end)) in forest
                .chances(&seconds)
                .into_iter()
                .zip(marks.iter().skip(1))
            {
                column.resize(end, rises);
                rises += f32::from(chance > 0.5);
            }
            column.resize(trace.time.len(), rises);
            trace.signals.insert(dimension.clone(), column);
        }
        Ok(())
    }

    pub fn signals(&self) -> &[String] {
        &self.signals
    }

    pub fn dimensions(&self) -> impl Iterator<Item = &str> {
        self.forests.keys().map(String::as_str)
    }

    /// Whether one that was read from a file is whole.
    pub fn is_sound(&self) -> bool {
        let fits = |(dimension, forest): (&String, &Forest)| {
            DIMENSIONS.contains(&dimension.as_str()) && forest.is_sound(2 * self.signals.len())
        };
        !self.forests.is_empty() && self.forests.iter().all(fits)
    }
}

/// Every signal of an annotated play, other than the annotations.
pub fn signals_of(plays: &[Play]) -> Vec<String> {
    let is_annotation = |name: &String| DIMENSIONS.contains(&name.as_str());
    let names: BTreeSet<_> = (plays.iter().map(|play| &play.trace.signals))
        .filter(|signals| signals.keys().any(is_annotation))
        .flat_map(BTreeMap::keys)
        .filter(|name| !is_annotation(name))
        .collect();
    names.into_iter().cloned().collect()
}

impl<'a> Windows<'a> {
    pub fn of(plays: &[Play<'a>], signals: &[String], dimension: &str) -> Result<Self, RunError> {
        let mut windows = Self::default();
        for (
            number,
            &Play {
                name,
                player,
                trace,
            },
        ) in plays.iter().enumerate()
        {
            let Some(felt) = trace.signals.get(dimension) else {
                continue;
            };
            let columns = columns(trace, signals).map_err(|lacking| {
                RunError(format!("{name}: this trace lacks the signals {lacking}"))
            })?;
            if felt.iter().all(|&value| value == felt[0]) {
                windows.flat += 1;
                continue;
            }
            let marks = marks(&trace.time, STEPS);
            for &(step, start) in &marks {
                let later = marks.partition_point(|mark| mark.0 < step + STEPS as f64);
                let Some(&(_, end)) = marks.get(later).filter(|mark| mark.1 < felt.len()) else {
                    break;
                };
                windows.examples.push(Example {
                    features: features(&columns, start, end),
                    yes: felt[end] > felt[start],
                });
                windows.times.push(trace.time[start] - trace.time[0]);
                windows.players.push(player);
                windows.plays.push(number);
            }
        }
        Ok(windows)
    }

    fn assess(&self, luck: Stream) -> Assessment {
        let (examples, times) = (&self.examples, &self.times);
        let rising = examples.iter().filter(|example| example.yes).count();
        Assessment {
            players: BTreeSet::from_iter(&self.players).len(),
            traces: BTreeSet::from_iter(&self.plays).len(),
            flat_traces: self.flat,
            windows: examples.len(),
            rising: rising as f64 / examples.len() as f64,
            players_held_out: evaluate(examples, times, &self.players, GROWTH, luck),
            traces_held_out: evaluate(examples, times, &self.plays, GROWTH, luck),
        }
    }
}

/// The error lists those that do not have a value in each row.
fn columns<'a>(trace: &'a Trace, signals: &[String]) -> Result<Vec<&'a [f32]>, String> {
    let find = |name: &String| {
        let column = trace.signals.get(name).map(Vec::as_slice);
        column.filter(|column| column.len() == trace.time.len())
    };
    let lacking: Vec<_> = (signals.iter().filter(|name| find(name).is_none())).collect();
    match lacking.is_empty() {
        true => Ok(signals.iter().filter_map(find).collect()),
        false => Err(listed(&lacking)),
    }
}

/// Cuts time into steps, so many a second, and gives the number and first row of each that has one.
fn marks(time: &[f32], steps: usize) -> Vec<(f64, usize)> {
    let mut marks: Vec<(f64, usize)> = Vec::new();
    for (row, &now) in time.iter().enumerate() {
        let step = ((f64::from(now) - f64::from(time[0]) + SLACK) * steps as f64).floor();
        if marks.last().is_none_or(|last| step > last.0) {
            marks.push((step, row));
        }
    }
    marks
}

/// Each signal's value at the start, and its change. Something that comes into sight changes its
/// distance by more than any movement does.
fn features(columns: &[&[f32]], start: usize, end: usize) -> Vec<f32> {
    let finite = |value: f32| match value.is_nan() {
        true => FAR,
        false => value.clamp(-FAR, FAR),
    };
    let pair = |column: &&[f32]| {
        let first = finite(column[start]);
        [first, finite(column[end]) - first]
    };
    columns.iter().flat_map(pair).collect()
}
