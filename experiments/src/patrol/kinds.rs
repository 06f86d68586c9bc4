//! Which intruders react, and what fixed routes reach without them.

use super::telling;
use seta_agents::patrol::Intruders;
use seta_core::{Errors, Metric, Reading, RunError, Stream, Value, measure_with};
use seta_indicators::intrusion::{Openness, Vulnerability};

/// The figure of a track that is 1 for an intruder who reacts, and 0 for a fixed route.
const REACTS: &str = "reacts";

/// Gives each track of the population, and the best, its kind.
pub(super) fn mark(readings: &mut [Reading], intruders: &Intruders) {
    let population = Reading::find(readings, "population").and_then(Reading::tracks);
    let members = population
        .unwrap_or_default()
        .iter()
        .zip(&intruders.members);
    let reacting = members.filter(|(_, member)| member.script.reflex.is_some());
    let names: Vec<_> = reacting.map(|(track, _)| track.name.clone()).collect();
    for reading in readings {
        if let ("population" | Vulnerability::BEST, Value::Tracks(tracks)) =
            (&*reading.name, &mut reading.value)
        {
            for track in tracks {
                let reacts = names.contains(&track.name);
                track.figures.insert(REACTS.to_owned(), reacts.into());
            }
        }
    }
}

/// The vulnerability and the openness of the fixed routes alone.
pub(super) fn fixed_alone(
    fixed: &Intruders,
    errors: Errors,
    stream: Stream,
) -> Result<Vec<Reading>, RunError> {
    let metrics: [&dyn Metric; 2] = [&Vulnerability(errors), &Openness(errors)];
    let alone = |metric| {
        let whole = measure_with(metric, fixed, stream)?.swap_remove(0);
        Ok(Reading {
            name: format!("fixed.{}", whole.name),
            label: format!("{} to fixed routes", whole.label),
            meaning: format!("The {} if no intruder reacts to the guards.", whole.name),
            value: whole.value,
        })
    };
    metrics.into_iter().map(alone).collect()
}

/// In a sentence, from the readings of an open patrol.
pub(super) fn note(readings: &[Reading], intruders: &Intruders) -> Option<String> {
    let alone = Reading::find(readings, "fixed.vulnerability")?.scalar()?;
    let best = Reading::find(readings, Vulnerability::BEST)?
        .tracks()?
        .first()?;
    let members = intruders.members.iter();
    let reacting = members.filter(|member| member.script.reflex.is_some());
    let counts = format!("{} of the {}", reacting.count(), intruders.members.len());
    Some(if best.figures[REACTS] > 0.0 {
        format!(
            "The best intruder reacts to the guards, as {counts} do. Fixed routes alone reach {}.",
            telling::percent(alone.estimate.value?)
        )
    } else {
        format!("The best intruder keeps to a fixed route; {counts} react to the guards.")
    })
}
