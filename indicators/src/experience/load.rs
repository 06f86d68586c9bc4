//! Cognitive load by the model of time-based resource sharing (Barrouillet et al. 2004): the share
//! of time for which attention is held.

use super::map::{Course, Grid, Heat};
use super::{Play, When, mean, reading, scalar};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use seta_core::{Reading, RunError, Scalar, Value, signal};
use std::collections::BTreeMap;

/// Each is a reading of its own.
const MOST_EVENTS: usize = 200;

/// What holds attention, beside the seconds that a trace has in its column `attention`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Load {
    /// The seconds over which the load of a moment is taken. Default 5.
    pub window: f64,
    pub attention: Vec<Attention>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Attention {
    pub name: String,
    pub when: When,
    /// How long it holds attention from each row where `when` holds. Default: until the next row.
    pub seconds: Option<f64>,
}

impl Default for Load {
    fn default() -> Self {
        Self {
            window: 5.0,
            attention: Vec::new(),
        }
    }
}

/// A time for which the same events hold attention.
struct Spell {
    span: [f64; 2],
    events: Vec<usize>,
}

impl Load {
    pub fn check(&self) -> Result<(), String> {
        let mut times = self
            .attention
            .iter()
            .filter_map(|own| own.seconds)
            .chain([self.window]);
        let is_sound = times.all(|seconds| seconds > 0.0 && seconds.is_finite());
        is_sound
            .then_some(())
            .ok_or("in [load], `window` and `seconds` must be above 0".into())
    }

    pub(super) fn readings(
        &self,
        plays: &[Play],
        grid: Option<Grid>,
    ) -> Result<Vec<Reading>, RunError> {
        let is_noted = |play: &Play| play.trace.signals.contains_key(signal::ATTENTION);
        if self.attention.is_empty() && !plays.iter().any(is_noted) {
            return Ok(Vec::new());
        }
        let mut names = Vec::new();
        let spells = plays.iter().map(|play| self.spells(play, &mut names));
        let spells: Vec<_> = spells.collect::<Result<_, _>>()?;
        let (mut loads, mut peaks, mut parts) =
            (Vec::new(), Vec::new(), vec![Vec::new(); names.len()]);
        let (mut course, mut heat) = (Course::new(plays), Heat::new(grid));
        for (Play { trace, .. }, spells) in plays.iter().zip(&spells) {
            let [start, end] = [0, trace.time.len() - 1].map(|row| f64::from(trace.time[row]));
            if end == start {
                continue;
            }
            let mut own = vec![0.0; names.len()];
            for Spell {
                span: [from, to],
                events,
            } in spells
            {
                let row = trace
                    .time
                    .partition_point(|&time| f64::from(time) <= *from)
                    .saturating_sub(1);
                for &event in events {
                    own[event] += (to - from) / events.len() as f64;
                    heat.add(trace, row, &names[event], (to - from) / events.len() as f64);
                }
            }
            loads.push(own.iter().sum::<f64>() / (end - start));
            parts
                .iter_mut()
                .zip(own)
                .for_each(|(all, own)| all.push(own / (end - start)));
            let held = Held::of(spells);
            let window = self.window.min(end - start);
            let load_from = |from: f64| held.within(from.min(end - window).max(start), window);
            // The fullest window begins where some spell does.
            peaks.push(
                spells
                    .iter()
                    .map(|spell| load_from(spell.span[0]))
                    .fold(0.0, f64::max),
            );
            trace.time.iter().for_each(|&time| {
                course.add(time.into(), load_from(f64::from(time) - window / 2.0))
            });
        }
        if loads.is_empty() {
            return Ok(Vec::new());
        }

        let share = |name: &str, label: &str, meaning: &str, values: &[f64]| {
            scalar(name, label, meaning, mean(values, 1.0), Scalar::SHARE)
        };
        let mut readings = vec![
            share(
                "load",
                "load",
                "The share of a play for which some event holds attention.",
                &loads,
            ),
            share(
                "peak_load",
                "peak load",
                &format!("The same in a play's fullest {} s.", self.window),
                &peaks,
            ),
        ];
        let meaning = "Its part of the load. Events that overlap share that time equally.";
        readings.extend(
            names
                .iter()
                .zip(&parts)
                .map(|(name, own)| share(&format!("load_of.{name}"), name, meaning, own)),
        );
        let meaning = format!("The load in the {} s around each moment.", self.window);
        readings.push(reading(
            "timelines.load",
            "load",
            &meaning,
            Value::Timeline(course.timeline(Scalar::SHARE)),
        ));
        let meaning = "Where attention is held, and by what.";
        readings.extend(
            heat.map()
                .map(|map| reading("maps.load", "load", meaning, Value::HeatMap(map))),
        );
        Ok(readings)
    }

    /// In order, and within the play. It adds new events to `names`.
    fn spells(&self, play: &Play, names: &mut Vec<String>) -> Result<Vec<Spell>, RunError> {
        let (trace, mut edges) = (&play.trace, Vec::new());
        let time = |row: usize| f64::from(trace.time[row.min(trace.time.len() - 1)]);
        let mut place = |name: String| {
            names
                .iter()
                .position(|known| *known == name)
                .unwrap_or_else(|| {
                    names.push(name);
                    names.len() - 1
                })
        };
        let mut hold = |event: usize, row: usize, until: f64| {
            edges.extend([
                (time(row), event, 1),
                (until.min(time(usize::MAX)), event, -1),
            ]);
        };
        for own in &self.attention {
            let event = place(signal::named(&own.name));
            for (row, _) in play
                .rows(&own.when)?
                .into_iter()
                .enumerate()
                .filter(|(_, holds)| *holds)
            {
                hold(
                    event,
                    row,
                    own.seconds
                        .map_or(time(row + 1), |seconds| time(row) + seconds),
                );
            }
        }
        let noted = trace.signals.get(signal::ATTENTION).into_iter().flatten();
        for (row, &seconds) in noted.enumerate().filter(|(_, seconds)| **seconds > 0.0) {
            let event = trace
                .events
                .get(trace.events.partition_point(|own| (own.row as usize) < row));
            let name = event
                .filter(|own| own.row as usize == row)
                .map_or(signal::ATTENTION, |own| &own.name);
            let event = place(name.to_owned());
            if event >= MOST_EVENTS {
                return Err(play.fault(RunError(format!(
                    "over the limit of {MOST_EVENTS} kinds of event that hold attention"
                ))));
            }
            hold(event, row, time(row) + f64::from(seconds));
        }

        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut holding, mut spells) = (BTreeMap::<usize, i32>::new(), Vec::new());
        for &[(from, event, change), (to, ..)] in edges.array_windows() {
            *holding.entry(event).or_default() += change;
            holding.retain(|_, count| *count != 0);
            spells.extend((to > from && !holding.is_empty()).then(|| Spell {
                span: [from, to],
                events: holding.keys().copied().collect(),
            }));
        }
        Ok(spells)
    }
}

/// Each spell, with the seconds of all before it.
struct Held(Vec<([f64; 2], f64)>);

impl Held {
    fn of(spells: &[Spell]) -> Self {
        let sums = spells.iter().scan(0.0, |sum, Spell { span, .. }| {
            Some((*span, std::mem::replace(sum, *sum + span[1] - span[0])))
        });
        Self(sums.collect())
    }

    /// As a share of the window.
    fn within(&self, from: f64, window: f64) -> f64 {
        let before = |time: f64| {
            let begun = &self.0[..self.0.partition_point(|([start, _], _)| *start <= time)];
            begun
                .last()
                .map_or(0.0, |([start, end], sum)| sum + end.min(time) - start)
        };
        ((before(from + window) - before(from)) / window).min(1.0)
    }
}
