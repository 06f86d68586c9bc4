//! How each button and stick is used in a minute.

use super::Features;
use std::collections::BTreeMap;
use std::ops::Range;

/// A stick within this of its rest, of a full 1, is not in use.
const DEAD_ZONE: f32 = 0.1;

/// For each control in a span of seconds: its presses a minute, the share of the time that it is
/// in use, and its mean strength. `time` never falls, and each control has a value for each time.
/// A value holds until the next row, and all rest before the first.
pub fn input_features(
    time: &[f64],
    controls: &BTreeMap<String, Vec<f32>>,
    span: Range<f64>,
) -> Features {
    let first = time.partition_point(|&time| time < span.start);
    let rows = first.saturating_sub(1)..time.partition_point(|&time| time < span.end);
    let mut features = Features::new();
    for (name, values) in controls {
        let in_use = |row: usize| values[row].abs() > DEAD_ZONE;
        let (mut presses, mut used, mut strength) = (0.0, 0.0, 0.0);
        for row in rows.clone().filter(|&row| in_use(row)) {
            let until = time
                .get(row + 1)
                .map_or(span.end, |next| next.min(span.end));
            let seconds = until - time[row].max(span.start);
            presses += f64::from(row >= first && (row == 0 || !in_use(row - 1)));
            used += seconds;
            strength += seconds * f64::from(values[row].abs());
        }
        let sums = [
            ("presses", 60.0 * presses),
            ("use", used),
            ("strength", strength),
        ];
        for (kind, sum) in sums {
            let mean = sum / (span.end - span.start);
            features.push((format!("input_{name}_{kind}"), mean as f32));
        }
    }
    features
}
