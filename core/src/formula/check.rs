//! Where a formula holds. Each operator is one pass over the rows.

use super::{Formula, Term};
use crate::{RunError, Trace};
use std::iter::zip;

impl Formula {
    /// For each row. It fails if the trace lacks a signal.
    pub fn rows(&self, trace: &Trace) -> Result<Vec<bool>, RunError> {
        let count = trace.time.len();
        let changes = |values: &[f32], test: fn(&f32, &f32) -> bool| {
            (0..count)
                .map(|row| row > 0 && test(&values[row], &values[row - 1]))
                .collect()
        };
        Ok(match self {
            &Self::Truth(truth) => vec![truth; count],
            Self::Compare(one, outcomes, other) => {
                let holds = |(a, b): (f32, f32)| {
                    a.partial_cmp(&b)
                        .is_some_and(|o| outcomes[(o as isize + 1) as usize])
                };
                zip(one.values(trace)?, other.values(trace)?)
                    .map(holds)
                    .collect()
            }
            Self::Rises(names) => {
                let found = names.iter().find_map(|name| trace.column(name).ok());
                changes(found.map_or_else(|| trace.column(&names[0]), Ok)?, f32::gt)
            }
            Self::Falls(name) => changes(trace.column(name)?, f32::lt),
            Self::Event(name) => {
                let mut rows = vec![false; count];
                for event in trace
                    .events
                    .iter()
                    .filter(|own| crate::signal::named(&own.name) == *name)
                {
                    rows[event.row as usize] = true;
                }
                rows
            }
            Self::Inside([across, down]) => {
                let within = |[from, to]: &[f32; 2], value| (from..to).contains(&value);
                let places = zip(trace.column("x")?, trace.column("y")?);
                places
                    .map(|(x, y)| within(across, x) && within(down, y))
                    .collect()
            }
            Self::Not(inner) => inner.rows(trace)?.into_iter().map(|holds| !holds).collect(),
            Self::All(parts) => {
                let mut rows = vec![true; count];
                for part in parts {
                    zip(&mut rows, part.rows(trace)?).for_each(|(all, own)| *all &= own);
                }
                rows
            }
            Self::Next(inner) => inner
                .rows(trace)?
                .into_iter()
                .chain([false])
                .skip(1)
                .collect(),
            Self::Begins(inner) => {
                let rows = inner.rows(trace)?;
                (0..count)
                    .map(|row| rows[row] && (row == 0 || !rows[row - 1]))
                    .collect()
            }
            Self::Until(before, within, after) => {
                let ends = until(
                    &trace.time,
                    &before.rows(trace)?,
                    *within,
                    &after.rows(trace)?,
                );
                ends.into_iter().map(|(holds, _)| holds).collect()
            }
        })
    }

    /// The row that shows why it holds at `row`, or why not.
    pub(super) fn settled(&self, trace: &Trace, row: usize) -> Result<usize, RunError> {
        Ok(match self {
            Self::Not(inner) => inner.settled(trace, row)?,
            Self::Next(inner) if row + 1 < trace.time.len() => inner.settled(trace, row + 1)?,
            Self::All(parts) => {
                let mut latest = row;
                for part in parts {
                    if !part.rows(trace)?[row] {
                        return part.settled(trace, row);
                    }
                    // That something never happens is shown by no later row.
                    if !matches!(part, Self::Not(_)) {
                        latest = latest.max(part.settled(trace, row)?);
                    }
                }
                latest
            }
            Self::Until(before, within, after) => {
                match until(
                    &trace.time,
                    &before.rows(trace)?,
                    *within,
                    &after.rows(trace)?,
                )[row]
                {
                    (true, end) => after.settled(trace, end)?,
                    (false, end) => end,
                }
            }
            _ => row,
        })
    }
}

/// For each row: whether `after` comes in time with `before` holding up to it, and the row at which
/// it comes or no longer can.
fn until(
    time: &[f32],
    before: &[bool],
    [from, to]: [f32; 2],
    after: &[bool],
) -> Vec<(bool, usize)> {
    let count = time.len();
    // Each only ever moves on: the first row in the bounds, the first beyond them, the first of them
    // with `after`, and the first from here without `before`.
    let [mut opens, mut closes, mut comes, mut breaks] = [0; 4];
    let seek = |place: &mut usize, least: usize, passes: &dyn Fn(usize) -> bool| {
        *place = (least.max(*place)..count)
            .find(|&row| !passes(row))
            .unwrap_or(count);
    };
    let outcome = |row: usize| {
        // Times are rounded, and a bound that is met exactly must count.
        let slack = |bound: f32| 2.0 * f32::EPSILON * (time[row].abs() + bound.min(f32::MAX / 2.0));
        seek(&mut opens, row, &|later| {
            time[later] - time[row] < from - slack(from)
        });
        seek(&mut closes, row, &|later| {
            time[later] - time[row] <= to + slack(to)
        });
        seek(&mut comes, opens, &|later| !after[later]);
        seek(&mut breaks, row, &|later| before[later]);
        match comes < closes && comes <= breaks {
            true => (true, comes),
            false => (false, breaks.min(closes).min(count - 1)),
        }
    };
    (0..count).map(outcome).collect()
}

impl Term {
    fn values(&self, trace: &Trace) -> Result<Vec<f32>, RunError> {
        Ok(match self {
            &Self::Number(number) => vec![number; trace.time.len()],
            Self::Signal(name) => trace.column(name)?.to_vec(),
        })
    }
}
