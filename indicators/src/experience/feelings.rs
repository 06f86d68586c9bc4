//! The readings of the signals of emotion, whether a model gave them or they were recorded.

use super::map::{Course, Grid, Heat};
use super::{Play, mean, occ, reading, scalar};
use seta_core::{Reading, Value};

const DIMENSIONS: [&str; 3] = ["pleasure", "arousal", "dominance"];

pub(super) fn readings(plays: &[Play], grid: Option<Grid>) -> Vec<Reading> {
    let (mut peaks, mut counts, mut figures) = (Vec::new(), Vec::new(), Vec::new());
    for name in occ::EMOTIONS.into_iter().chain(DIMENSIONS) {
        let is_intensity = occ::EMOTIONS.contains(&name);
        let (mut highest, mut rises) = (Vec::new(), Vec::new());
        let (mut course, mut heat) = (Course::new(plays), Heat::new(grid));
        for trace in plays.iter().map(|play| &play.trace) {
            let Some(values) = trace.signals.get(name) else {
                continue;
            };
            highest.push(values.iter().copied().fold(0.0, f32::max).into());
            rises.push(
                values
                    .array_windows()
                    .filter(|[before, now]| now > before)
                    .count() as f64,
            );
            for (row, &value) in values
                .iter()
                .enumerate()
                .filter(|(_, value)| value.is_finite())
            {
                course.add(trace.time[row].into(), value.into());
                // Only the rises of a dimension mean something.
                let rise = f32::from(value > values[row.saturating_sub(1)]);
                heat.add(
                    trace,
                    row,
                    name,
                    f64::from(if is_intensity { value.max(0.0) } else { rise }),
                );
            }
        }
        if rises.is_empty() {
            continue;
        }
        if is_intensity {
            let meaning = format!("The most {name} in a play, on average.");
            peaks.push(scalar(
                &format!("emotion.{name}"),
                name,
                &meaning,
                mean(&highest, f64::INFINITY),
                "",
            ));
        }
        let meaning = format!("How often {name} rises in a play, on average.");
        counts.push(scalar(
            &format!("rises.{name}"),
            name,
            &meaning,
            mean(&rises, f64::INFINITY),
            "",
        ));
        if highest.iter().chain(&rises).any(|&own| own > 0.0) {
            let meaning = format!("The mean {name} of the plays that last so long.");
            figures.push(reading(
                &format!("timelines.{name}"),
                name,
                &meaning,
                Value::Timeline(course.timeline("")),
            ));
        }
        let meaning = format!(
            "Where {name} {}, over all plays.",
            if is_intensity { "is felt" } else { "rises" }
        );
        figures.extend(
            heat.map()
                .map(|map| reading(&format!("maps.{name}"), name, &meaning, Value::HeatMap(map))),
        );
    }
    [peaks, counts, figures].concat()
}
