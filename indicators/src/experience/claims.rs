//! Checking a claim on each play.

use super::map::Grid;
use super::{Play, reading, scalar};
use seta_core::formula::Claim;
use seta_core::stats::binomial_interval;
use seta_core::{Reading, RunError, Scalar, Trace, Value};

/// The share of plays that meet the formula, and the first play that decides the claim.
pub(super) fn readings(
    claim: &Claim,
    plays: &[Play],
    grid: Option<Grid>,
) -> Result<Vec<Reading>, RunError> {
    let (mut matches, mut witness) = (0, None);
    for play in plays {
        let checked = claim.check(&play.trace);
        let (holds, row) =
            checked.map_err(|why| play.fault(RunError(format!("for {}: {why}", claim.text))))?;
        matches += u64::from(holds);
        witness = witness.or(claim.is_decided_by(holds).then_some((play, holds, row)));
    }
    let share = binomial_interval(matches, plays.len() as u64);
    let meaning = "The share of plays that meet the formula.";
    let mut readings = vec![scalar(
        &claim.share_name(),
        &claim.text,
        meaning,
        share,
        Scalar::SHARE,
    )];
    if let Some((Play { name, trace }, holds, row)) = witness {
        let (time, x, y) = (trace.time[row], trace.x[row], trace.y[row]);
        let place = if x.is_finite() && y.is_finite() {
            format!(", x {x:.1}, y {y:.1}")
        } else {
            String::new()
        };
        let verb = if holds { "meets" } else { "breaks" };
        let meaning = format!(
            "{name} {verb} it at time {}{place}",
            (time * 100.0).round() / 100.0
        );
        let shown = Trace {
            signals: trace
                .signals
                .iter()
                .filter(|(name, _)| *name == "height")
                .map(|(k, v)| (k.clone(), v.clone()))
                .collect(),
            ..grid.map_or_else(|| trace.clone(), |grid| grid.placed(trace))
        };
        let label = format!("A play that {verb} {}", claim.text);
        readings.push(reading(
            &claim.witness_name(),
            &label,
            &meaning,
            Value::Replay(shown),
        ));
    }
    Ok(readings)
}
