//! Reading a goal.

use super::{Change, Condition, Rule};
use crate::Status;
use crate::formula::Claim;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// How near `=` asks a figure to be, unless the goal says.
const USUAL_MARGIN: f64 = 0.15;
const LONGEST: usize = 200;
const FORMS: &str = "write `solved`, `difficulty < 2`, `0.5 <= difficulty <= 2`, `difficulty = 1 +- 10%`, `drop(difficulty) <= 20%` or `Sat(J!FS)`";

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if Claim::is_meant(text) {
            return Ok(Self {
                text: text.trim().to_owned(),
                rule: Rule::Holds(text.parse()?),
            });
        }
        let tidy = text
            .to_lowercase()
            .replace('≤', "<=")
            .replace('≥', ">=")
            .replace('±', "+-")
            .replace("==", "=");
        let tidy: String = tidy.split_whitespace().collect();
        let rule = Some(&tidy)
            .filter(|tidy| tidy.len() <= LONGEST)
            .and_then(|tidy| rule(tidy));
        let rule = rule
            .ok_or_else(|| format!("the goal \"{text:.LONGEST$}\" is not understood; {FORMS}"))?;
        match &rule {
            Rule::Within(_, range) | Rule::Changes(.., range) if range.is_empty() => {
                Err(format!("nothing can meet the goal {text:?}"))
            }
            _ => Ok(Self {
                text: text.trim().to_owned(),
                rule,
            }),
        }
    }
}

fn rule(text: &str) -> Option<Rule> {
    let named =
        |status: &Status| status.name().replace(' ', "") == text.replace("beatable", "solved");
    if let Some(status) = Status::ALL.into_iter().find(named) {
        return Some(Rule::Is(status));
    }
    // Terms and the signs between them, in turn.
    let pieces = text
        .as_bytes()
        .chunk_by(|a, b| b"<>=".contains(a) == b"<>=".contains(b));
    let pieces: Vec<_> = pieces
        .map(|piece| std::str::from_utf8(piece).ok())
        .collect::<Option<_>>()?;
    let (subject, range) = match pieces[..] {
        [subject, sign, bound] if number(subject).is_none() => (subject, range(sign, bound)?),
        [bound, sign, subject] => (subject, range(&turned(sign), bound)?),
        [first, sign, subject, other_sign, second] => {
            let (one, other) = (range(&turned(sign), first)?, range(other_sign, second)?);
            (
                subject,
                one.start().max(*other.start())..=one.end().min(*other.end()),
            )
        }
        _ => return None,
    };
    let name = |name: &str| {
        let is_name = name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "._".contains(c));
        is_name.then(|| name.to_owned())
    };
    Some(
        match subject
            .strip_suffix(')')
            .and_then(|call| call.split_once('('))
        {
            Some((way @ ("drop" | "rise"), inner)) => {
                let change = Change {
                    drop: way == "drop",
                    relative: text.contains('%'),
                };
                Rule::Changes(name(inner)?, change, range)
            }
            _ => Rule::Within(name(subject)?, range),
        },
    )
}

fn turned(sign: &str) -> String {
    sign.chars()
        .map(|c| {
            if c == '<' {
                '>'
            } else if c == '>' {
                '<'
            } else {
                c
            }
        })
        .collect()
}

fn range(sign: &str, bound: &str) -> Option<RangeInclusive<f64>> {
    let (value, margin) = bound
        .split_once("+-")
        .map_or((bound, None), |(value, margin)| (value, Some(margin)));
    let middle = number(value)?;
    Some(match (sign, margin) {
        ("<", None) => f64::NEG_INFINITY..=middle.next_down(),
        ("<=", None) => f64::NEG_INFINITY..=middle,
        (">", None) => middle.next_up()..=f64::INFINITY,
        (">=", None) => middle..=f64::INFINITY,
        ("=", margin) => {
            // In `80% +- 5%` both are points.
            let reach = match margin {
                None => USUAL_MARGIN * middle.abs(),
                Some(margin) if margin.ends_with('%') && !value.ends_with('%') => {
                    number(margin)? * middle.abs()
                }
                Some(margin) => number(margin)?,
            };
            middle - reach..=middle + reach
        }
        _ => return None,
    })
}

fn number(text: &str) -> Option<f64> {
    let (digits, parts) = text
        .strip_suffix('%')
        .map_or((text.trim_end_matches("ms"), 1.0), |digits| (digits, 100.0));
    digits
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite())
        .map(|number| number / parts)
}
