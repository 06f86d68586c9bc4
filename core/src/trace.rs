//! The record of one episode, by column.

use crate::{Ending, RunError};
use std::collections::BTreeMap;

/// Row 0 is the start; each further row is the state after one step. Positions are in the cells
/// of the scenario's [`Picture`](crate::Picture) and name the middle of a body's bottom edge.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// In seconds, or in steps where the world has no tick length.
    pub time: Vec<f32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// The action that led to each row, one column for each button or dimension.
    pub actions: BTreeMap<String, Vec<f32>>,
    /// Further columns. `height`, where present, is the agent's height in cells.
    pub signals: BTreeMap<String, Vec<f32>>,
    /// In order. The last one names the ending.
    pub events: Vec<Event>,
    pub actors: Actors,
}

/// The names of signals that metrics read.
pub mod signal {
    /// The mean distance to the guards, in metres.
    pub const GUARDS: &str = "guard distance";
    /// The distance to the nearest one.
    pub const NEAREST: &str = "nearest guard";
    /// The seconds of a plan that are done, not counting waits.
    pub const EFFORT: &str = "effort";
    /// The number of the part of a plan that is being done: a walk, a fence, the task.
    pub const PART: &str = "part";
    /// The seconds of attention that a row's event takes.
    pub const ATTENTION: &str = "attention";

    /// A name as a user wrote it, in small letters and with `_` between its words.
    pub fn named(written: &str) -> String {
        let words = written.split(|letter: char| !letter.is_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        words.join("_").to_lowercase()
    }
}

impl Trace {
    pub fn succeeded(&self) -> bool {
        self.ending() == Some(Ending::SUCCESS)
    }

    pub fn ending(&self) -> Option<&str> {
        self.events.last().map(|event| event.name.as_str())
    }

    /// A signal or an action, or `x`, `y` or `time`.
    pub fn column(&self, name: &str) -> Result<&[f32], RunError> {
        let own = [("x", &self.x), ("y", &self.y), ("time", &self.time)];
        let own = own
            .into_iter()
            .filter(|(_, values)| values.first().is_none_or(|first| !first.is_nan()));
        let others = self
            .signals
            .iter()
            .chain(&self.actions)
            .map(|(name, values)| (&**name, values));
        let all = own.chain(others);
        match all
            .clone()
            .find(|(known, _)| *known == name || signal::named(known) == name)
        {
            Some((_, values)) => Ok(values),
            None => {
                let names: Vec<_> = all.map(|(name, _)| name).collect();
                Err(RunError(format!(
                    "it has no column {name:?}; it has {:.400}",
                    names.join(", ")
                )))
            }
        }
    }

    /// Starts a new row.
    pub fn push(&mut self, time: f32, [x, y]: [f32; 2]) {
        self.time.push(time);
        self.x.push(x);
        self.y.push(y);
    }

    /// Gives a signal its value in the latest row.
    pub fn set(&mut self, signal: &str, value: f32) {
        match self.signals.get_mut(signal) {
            Some(column) => column.push(value),
            None => drop(self.signals.insert(signal.to_owned(), vec![value])),
        }
    }

    /// Notes an event at the latest row.
    pub fn note(&mut self, name: &str) {
        self.events.push(Event {
            row: self.time.len().saturating_sub(1) as u32,
            name: name.to_owned(),
        });
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub row: u32,
    pub name: String,
}

/// Everything else that moves: one entry for each actor in each row, ordered by row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Actors {
    pub row: Vec<u32>,
    /// An index into the picture's looks.
    pub look: Vec<u8>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
}
