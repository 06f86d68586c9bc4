//! Conditions on readings.

mod syntax;

use crate::formula::Claim;
use crate::{Estimate, Harder, Reading, Record, Scalar, Status, Value};
use std::ops::RangeInclusive;

/// Something that a designer wants to hold.
pub trait Goal {
    /// `previous` is the scenario that is played before this one.
    fn judge<'a>(&self, record: &'a Record, previous: Option<&Record>) -> Verdict<'a>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict<'a> {
    pub passed: bool,
    /// The 95% interval lies on one side of the goal, so other luck would give the same verdict.
    pub sure: bool,
    /// How far it is from the heart of the goal, for a search: 0 there, and about 0.1 for a
    /// figure that is 10% off.
    pub miss: f64,
    /// The figures, in a phrase.
    pub evidence: String,
    /// The reading with an episode that shows the verdict, where one was recorded.
    pub witness: Option<&'a Reading>,
}

/// A goal as users write it, such as `solved`, `difficulty < 2` or `drop(difficulty) <= 20%`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub text: String,
    pub rule: Rule,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Is(Status),
    /// A scalar reading lies in a range.
    Within(String, RangeInclusive<f64>),
    /// So does its change from the previous scenario.
    Changes(String, Change, RangeInclusive<f64>),
    /// Some of its traces meet a formula, or all, or none.
    Holds(Claim),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// A fall counts as positive, not a rise.
    pub drop: bool,
    /// It is a share of the previous value.
    pub relative: bool,
}

/// One goal of a suite on one scenario.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Finding {
    pub test: String,
    pub scenario: String,
    pub goal: String,
    pub passed: bool,
    pub sure: bool,
    /// The scenario could not be read or played.
    pub invalid: bool,
    pub evidence: String,
    /// The label of the replay that shows it.
    pub witness: Option<String>,
}

/// The miss of a scenario that has no figure at all.
const FAR: f64 = 10.0;

impl Condition {
    /// The name of the reading that it needs.
    pub fn reading(&self) -> Option<&str> {
        match &self.rule {
            Rule::Is(_) | Rule::Holds(_) => None,
            Rule::Within(name, _) | Rule::Changes(name, ..) => Some(name),
        }
    }

    /// What must be checked on the traces for it.
    pub fn claim(&self) -> Option<&Claim> {
        match &self.rule {
            Rule::Holds(claim) => Some(claim),
            _ => None,
        }
    }
}

impl Goal for Condition {
    fn judge<'a>(&self, record: &'a Record, previous: Option<&Record>) -> Verdict<'a> {
        let plain = |passed: bool, evidence: String| Verdict {
            passed,
            sure: record.status != Status::Unknown,
            miss: if passed { 0.0 } else { FAR },
            evidence,
            witness: replay(record, passed),
        };
        let status = || {
            [record.status.name().to_owned()]
                .into_iter()
                .chain(
                    record
                        .notes
                        .last()
                        .filter(|_| record.rank.is_none())
                        .cloned(),
                )
                .collect::<Vec<_>>()
                .join(": ")
        };
        let (name, range) = match &self.rule {
            Rule::Is(wanted) => return plain(record.status == *wanted, status()),
            Rule::Holds(claim) => {
                let unchecked = || plain(false, format!("it has no traces; {}", status()));
                return judged(claim, record).unwrap_or_else(unchecked);
            }
            Rule::Within(name, range) | Rule::Changes(name, _, range) => (name, range),
        };
        let Some(own) = known(record, name) else {
            return plain(false, format!("it has no {name}; {}", status()));
        };
        // Such as `<= 50`, which nothing could fail.
        let is_wild = |end: &f64| end.is_finite() && end.abs() > 1.5;
        if own.unit == Scalar::SHARE
            && matches!(self.rule, Rule::Within(..))
            && (is_wild(range.start()) || is_wild(range.end()))
        {
            return plain(
                false,
                format!("{name} is a share; write its numbers with %, or from 0 to 1"),
            );
        }
        let (estimate, evidence, rises) = match (&self.rule, previous) {
            (Rule::Changes(..), None) => return plain(true, "it is the first".to_owned()),
            (&Rule::Changes(_, change, _), Some(previous)) => {
                let Some(before) = known(previous, name) else {
                    return plain(false, format!("{} before it has no {name}", previous.name));
                };
                let evidence = format!(
                    "{name} goes from {} in {} to {}",
                    shown(before),
                    previous.name,
                    shown(own)
                );
                (
                    change.between(before.estimate, own.estimate),
                    evidence,
                    !change.drop,
                )
            }
            _ => (own.estimate, format!("{name} is {}", shown(own)), true),
        };

        // Without an upper bound, the value is only the least that it can be.
        let least = estimate.least();
        let passed =
            range.contains(&least) && (estimate.high.is_finite() || range.end().is_infinite());
        let inside = range.contains(&estimate.low) && range.contains(&estimate.high);
        let outside = estimate.high < *range.start() || estimate.low > *range.end();
        let too_hard =
            !passed && (least >= *range.start()) == ((own.harder == Harder::Higher) == rises);
        Verdict {
            passed,
            sure: inside || outside,
            miss: miss(least, range),
            evidence: evidence + &parts(record, name).filter(|_| !passed).unwrap_or_default(),
            witness: replay(record, !too_hard),
        }
    }
}

/// A claim that no play has broken counts as sure, for want of a better sign.
fn judged<'a>(claim: &Claim, record: &'a Record) -> Option<Verdict<'a>> {
    let share = record.estimate(&claim.share_name())?.least();
    let (passed, witness) = (
        claim.holds(share),
        Reading::find(&record.readings, &claim.witness_name()),
    );
    let plays = record.estimate(Reading::PLAYS)?.least();
    let shown = witness
        .map(|own| format!("; {}", own.meaning))
        .unwrap_or_default();
    Some(Verdict {
        passed,
        sure: witness.is_some() || passed,
        miss: if passed {
            0.0
        } else {
            0.2 + (share - f64::from(!claim.holds(0.0))).abs()
        },
        evidence: format!("{} of {plays} plays match{shown}", (share * plays).round()),
        witness,
    })
}

/// The greatest parts of a figure `NAME`, which are the readings `NAME_of.PART`.
fn parts(record: &Record, name: &str) -> Option<String> {
    let prefix = format!("{}_of.", name.trim_start_matches("peak_"));
    let own = record
        .readings
        .iter()
        .filter_map(|own| Some((own.name.strip_prefix(&prefix)?, own.scalar()?)));
    let mut parts: Vec<_> = own
        .filter(|(_, part)| part.estimate.least() > 0.0)
        .collect();
    parts.sort_by(|a, b| b.1.estimate.least().total_cmp(&a.1.estimate.least()));
    let parts: Vec<_> = parts
        .iter()
        .take(3)
        .map(|(name, part)| format!("{name} {}", shown(part)))
        .collect();
    (!parts.is_empty()).then(|| format!("; most of it is {}", parts.join(", ")))
}

impl Change {
    fn between(self, before: Estimate, after: Estimate) -> Estimate {
        let change = if self.drop {
            before.minus(&after)
        } else {
            after.minus(&before)
        };
        let whole = if self.relative {
            before.least().abs().max(1e-9)
        } else {
            1.0
        };
        Estimate {
            value: Some(change.least() / whole),
            low: change.low / whole,
            high: change.high / whole,
        }
    }
}

/// A share that may be anything is no figure.
fn known<'a>(record: &'a Record, name: &str) -> Option<&'a Scalar> {
    let scalar = Reading::find(&record.readings, name)?.scalar()?;
    (!scalar.is_unknown()).then_some(scalar)
}

fn replay(record: &Record, succeeds: bool) -> Option<&Reading> {
    let shows = |reading: &&Reading| {
        !reading.name.starts_with("witness.")
            && matches!(&reading.value, Value::Replay(trace) if trace.succeeded() == succeeds)
    };
    record.readings.iter().find(shows)
}

/// A range with one end has its heart a tenth inside that end.
fn miss(value: f64, range: &RangeInclusive<f64>) -> f64 {
    let (low, high) = (*range.start(), *range.end());
    let nearest = match (low.is_finite(), high.is_finite()) {
        (true, true) => (low + high) / 2.0,
        (true, false) => value.max(low + 0.1 * low.abs()),
        _ => value.min(high - 0.1 * high.abs()),
    };
    // It tends to the logarithm of the ratio, and is finite at 0.
    let floor = 0.1 * nearest.abs().max(1e-6);
    ((value / floor).asinh() - (nearest / floor).asinh())
        .abs()
        .min(FAR / 2.0)
}

fn shown(Scalar { estimate, unit, .. }: &Scalar) -> String {
    let (factor, unit) = match unit.as_str() {
        Scalar::SHARE => (100.0, "%".to_owned()),
        Scalar::COUNT | "" => (1.0, String::new()),
        unit => (1.0, format!(" {unit}")),
    };
    let number = |value: f64| {
        format!("{:.2e}", value * factor)
            .parse::<f64>()
            .unwrap_or(value)
            + 0.0
    };
    match estimate.value.filter(|_| estimate.high.is_finite()) {
        None => format!("at least {}{unit}", number(estimate.least())),
        Some(value) if estimate.low == estimate.high => format!("{}{unit}", number(value)),
        Some(value) => format!(
            "{}{unit} ({} to {})",
            number(value),
            number(estimate.low),
            number(estimate.high)
        ),
    }
}
