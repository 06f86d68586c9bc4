//! Numbers and phrases as people read them, the same in the terminal and on the page.

use crate::readings;
use seta_core::{Estimate, Reading, Record, Scalar, Study};
use std::fmt::Display;

/// `text` with U+FFFD for each character that would steer a terminal, turn the text around it
/// backwards, or break XML.
pub fn printable(text: &str) -> String {
    let unsafe_to_show = |character: char| {
        character.is_control()
            || matches!(
                character,
                '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
            )
    };
    text.replace(unsafe_to_show, "\u{fffd}")
}

/// Such as `3.25`, `≥ 20.0`, `> 400 ms`, `45%` or `unknown`.
pub fn value(scalar: &Scalar) -> String {
    let Scalar { estimate, unit, .. } = scalar;
    match estimate.value {
        _ if scalar.is_unknown() => "unknown".into(),
        Some(value) if value.is_infinite() => "∞".into(),
        None => format!("> {}", quantity(estimate.low, unit)),
        Some(value) if estimate.high.is_infinite() => format!("≥ {}", quantity(value, unit)),
        Some(value) => quantity(value, unit),
    }
}

/// Such as `70 to 90`; a dash would be hard to tell from a minus. There is none if its ends look
/// alike.
fn span(ends: [f64; 2], unit: &str) -> Option<String> {
    let [low, high] = ends.map(|end| number(end, unit));
    (low != high).then(|| format!("{low} to {high}"))
}

/// Such as `80 ms (70 to 90)`.
pub fn with_interval(value: f64, ends: [f64; 2], unit: &str) -> String {
    match span(ends, unit) {
        Some(span) => format!("{} ({span})", quantity(value, unit)),
        None => quantity(value, unit),
    }
}

/// There is none where [`value`] says all.
pub fn interval(scalar: &Scalar) -> Option<String> {
    let Scalar { estimate, unit, .. } = scalar;
    let telling = estimate.value.is_some() && estimate.high.is_finite() && !scalar.is_unknown();
    span([estimate.low, estimate.high], unit).filter(|_| telling)
}

/// Its [`value`] and its [`interval`].
pub fn estimate(scalar: &Scalar) -> String {
    match interval(scalar) {
        Some(interval) => format!("{} ({interval})", value(scalar)),
        None => value(scalar),
    }
}

/// The same for a bare estimate, whose interval may reach below 0.
pub fn estimated(estimate: &Estimate, unit: &str) -> String {
    let (value, ends) = (estimate.least(), [estimate.low, estimate.high]);
    match ends.map(f64::is_finite) {
        [true, true] => with_interval(value, ends, unit),
        [false, true] => format!("≤ {}", quantity(value, unit)),
        [_, false] => format!("≥ {}", quantity(value, unit)),
    }
}

pub fn quantity(value: f64, unit: &str) -> String {
    let number = number(value, unit);
    match unit {
        "" | Scalar::COUNT => number,
        Scalar::SHARE => format!("{number}%"),
        _ => format!("{number} {unit}"),
    }
}

pub fn number(value: f64, unit: &str) -> String {
    let (factor, _) = shown_unit(unit);
    let shown = value * factor;
    // "100%" would claim that nobody failed.
    if unit == Scalar::SHARE && (99.5..100.0).contains(&shown) {
        return format!("{:.1}", shown.min(99.9));
    }
    let decimals = match (unit, shown.abs()) {
        ("", 0.0005..0.0195) => 3,
        ("" | "steps" | Scalar::TIMES, ..9.995) => 2,
        ("", ..99.95) => 1,
        (Scalar::COUNT, _) | (_, 0.0) => 0,
        (_, ..9.95) => 1,
        _ => 0,
    };
    // What rounds to 0 has no sign.
    let is_zero = shown.abs() < 0.5 / 10f64.powi(decimals as i32);
    format!("{:.decimals$}", if is_zero { 0.0 } else { shown })
}

/// What to multiply by, and the unit that results: shares are shown as percentages.
pub fn shown_unit(unit: &str) -> (f64, &str) {
    match unit {
        Scalar::SHARE => (100.0, "%"),
        Scalar::COUNT => (1.0, ""),
        _ => (1.0, unit),
    }
}

/// A tie is marked with `=`.
pub fn rank(record: &Record) -> String {
    match (record.rank, record.ties) {
        (None, _) => "–".into(),
        (Some(rank), None) => rank.to_string(),
        (Some(rank), Some(_)) => format!("{rank}="),
    }
}

/// That of a column of statuses. There is none where they mean nothing, or can stand in the gaps of
/// the scalar that ranks.
pub fn status_heading(study: &Study) -> Option<String> {
    let Study {
        subject, records, ..
    } = study;
    let has_words = records
        .iter()
        .any(|record| !subject.status(record.status).is_empty());
    let has_lead = subject.is_ranked()
        && records
            .iter()
            .any(|record| record.estimate(&study.ranked_by).is_some());
    (has_words && (subject.has_verdicts() || !has_lead)).then(|| capitalised(subject.status_key()))
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// The end of `text`, which tells it from its like, in at most `letters` and an ellipsis.
pub fn shortened(text: &str, letters: usize) -> String {
    let text = printable(text);
    let excess = text.chars().count().saturating_sub(letters);
    let kept: String = text.chars().skip(excess).collect();
    let ellipsis = if excess > 0 { "…" } else { "" };
    format!("{ellipsis}{kept}")
}

/// A tile, or some tiles, from the top left.
pub fn place(x: impl Display, y: impl Display) -> String {
    format!("x {x}, y {y}")
}

/// Such as `1 step` or `2 steps`.
pub fn counted(count: impl Display, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

pub const WORST_PLACE: &str = "Worst spot";

/// The place to look at first: how far one gets, or else the worst hotspot.
pub fn worst_place(record: &Record) -> String {
    match (record.furthest, readings::hotspots(record).first()) {
        (Some([x, y]), _) => format!("furthest {}", place(x, y)),
        (None, Some(spot)) => format!("{} at {}", spot.cause, place(spot.x, spot.y)),
        (None, None) => String::new(),
    }
}

/// A reading's label after its [`family`].
pub fn title(reading: &Reading) -> String {
    let title = format!("{} {}", family(reading), reading.label);
    title.trim().to_owned()
}

/// What a reading is nested under, as words: `Clear rate` for `clear_rate.novice`. Empty if its
/// label says so already.
pub fn family(reading: &Reading) -> String {
    let family = reading
        .name
        .rsplit_once('.')
        .map_or("", |(family, _)| family);
    let words = family.replace(['_', '.'], " ");
    if reading.label.to_lowercase().contains(&words) {
        return String::new();
    }
    capitalised(&words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_keep_the_digits_that_matter() {
        for (value, unit, expected) in [
            (-0.0, "", "0.00"),
            (3.256, "", "3.26"),
            (9.999, "", "10.0"),
            (123.4, "", "123"),
            (3.0, Scalar::COUNT, "3"),
            (83.4, "ms", "83 ms"),
            (4.26, "ms", "4.3 ms"),
            (0.0, Scalar::SHARE, "0%"),
            (0.004, Scalar::SHARE, "0.4%"),
            (0.9999, Scalar::SHARE, "99.9%"),
            (1.0, Scalar::SHARE, "100%"),
        ] {
            assert_eq!(quantity(value, unit), expected);
        }
    }
}
