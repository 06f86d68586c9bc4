//! A secondary task: the slower a player answers a probe, the more the game itself asks.

use super::map::{Grid, Heat};
use super::{Play, When, mean, reading, scalar};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use seta_core::stats::{binomial_interval, jackknife_interval};
use seta_core::{Estimate, Reading, RunError, Scalar, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Task {
    /// Default: the event `probe` or `stimulus`.
    pub probe: When,
    /// Default: the event `response`.
    pub response: When,
    /// A probe is missed without a response in this many seconds, or before the next. Default 3.
    pub limit: f64,
}

impl Default for Task {
    fn default() -> Self {
        let when = |text: &str| When::try_from(text.to_owned()).expect("it is a formula");
        Self {
            probe: when("event(probe) or event(stimulus)"),
            response: when("event(response)"),
            limit: 3.0,
        }
    }
}

impl Task {
    pub fn check(&self) -> Result<(), String> {
        (self.limit > 0.0)
            .then_some(())
            .ok_or("in [secondary], `limit` must be above 0".into())
    }

    /// None without a probe. Each counts at the place where it came.
    pub(super) fn readings(
        &self,
        plays: &[Play],
        grid: Option<Grid>,
    ) -> Result<Vec<Reading>, RunError> {
        let (mut times, mut misses) = (Vec::new(), 0);
        // For each play: its misses, its responses, and the sum of their times.
        let mut sums = Vec::new();
        let [mut waits, mut slowness, mut missing] = [(); 3].map(|()| Heat::new(grid));
        for play in plays {
            let (probes, responses, trace) = (
                play.rows(&self.probe)?,
                play.rows(&self.response)?,
                &play.trace,
            );
            let before = (misses, times.len());
            for row in (0..probes.len()).filter(|&row| probes[row]) {
                let since = |later: usize| f64::from(trace.time[later] - trace.time[row]);
                let end = (row + 1..probes.len())
                    .find(|&later| probes[later] || responses[later] || since(later) > self.limit);
                // A probe that the end of play cuts short says nothing.
                let Some(end) = end.or((since(probes.len() - 1) >= self.limit).then_some(row))
                else {
                    continue;
                };
                let time =
                    (end > row && responses[end] && since(end) <= self.limit).then(|| since(end));
                waits.add(
                    trace,
                    row,
                    time.map_or("miss", |_| "response"),
                    time.unwrap_or(self.limit),
                );
                missing.add(trace, row, "", f64::from(time.is_none()));
                time.inspect(|&time| slowness.add(trace, row, "", time));
                misses += u64::from(time.is_none());
                times.extend(time);
            }
            let own = &times[before.1..];
            sums.push([
                (misses - before.0) as f64,
                own.len() as f64,
                own.iter().sum(),
            ]);
        }
        let probes = times.len() as u64 + misses;
        if probes == 0 {
            return Ok(Vec::new());
        }

        sums.retain(|[misses, responses, _]| misses + responses > 0.0);
        // People differ, so the probes of one play are alike. With few plays their spread may be
        // small by chance, and the interval of independent probes is its floor.
        let widened = |alone: Estimate, most: f64, figure: fn([f64; 3]) -> f64| {
            let by_play = jackknife_interval(&sums, figure);
            Estimate {
                low: alone.low.min(by_play.low).max(0.0),
                high: alone.high.max(by_play.high.min(most.next_down())),
                ..alone
            }
        };
        let mut readings = Vec::new();
        let meaning = "The mean time from a probe to its response.";
        readings.extend((!times.is_empty()).then(|| {
            scalar(
                "reaction_time",
                "reaction time",
                meaning,
                widened(
                    mean(&times, f64::INFINITY),
                    self.limit,
                    |[_, responses, time]| time / responses,
                ),
                "s",
            )
        }));
        let meaning = "The share of probes that got no response in time.";
        readings.push(scalar(
            "misses",
            "misses",
            meaning,
            widened(
                binomial_interval(misses, probes),
                1.0,
                |[misses, responses, _]| misses / (misses + responses),
            ),
            Scalar::SHARE,
        ));
        let meaning = "Where probes wait for their response. A miss counts as the whole limit.";
        readings.extend(
            waits
                .map()
                .map(|map| reading("maps.waiting", "waiting", meaning, Value::HeatMap(map))),
        );
        for (name, heat, unit) in [
            ("reaction_time", slowness, "s"),
            ("misses", missing, Scalar::SHARE),
        ] {
            let field = |own| {
                reading(
                    &format!("by_place.{name}"),
                    &name.replace('_', " "),
                    "The same in each cell.",
                    Value::Field(own),
                )
            };
            readings.extend(heat.means(unit).map(field));
        }
        Ok(readings)
    }
}
