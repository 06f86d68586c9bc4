//! The readings and the verdict of one patrol.

use super::probe::Probe;
use super::{Trained, haunts, kinds, telling, weak};
use seta_agents::patrol::Intruders;
use seta_core::{Metric, Reading, Record, RunError, Status, Stream, Track, Value, measure_with};
use seta_indicators::intrusion::{
    Coverage, Interruption, Openness, Robustness, Stress, Vulnerability,
};

/// `fixed` is the population of fixed routes, which all that were `trained` may challenge.
pub(super) fn fill(
    record: &mut Record,
    probe: &Probe,
    fixed: &Intruders,
    trained: &[Trained],
    stream: Stream,
) -> Result<(), RunError> {
    let challengers = trained
        .iter()
        .flat_map(|trained| trained.challengers(fixed));
    let challenged = (!trained.is_empty() && !probe.closed)
        .then(|| fixed.challenged(&challengers.collect::<Vec<_>>()))
        .transpose()?;
    let (intruders, approaches) = (challenged.as_ref().unwrap_or(fixed), fixed.approaches);
    let (site, errors) = (&probe.runner.world.site, approaches.errors());
    let (delay, noise) = (Robustness::delay(site.delay), Robustness::noise());
    let metrics: [&dyn Metric; 6] = [
        &Vulnerability(errors),
        &Openness(errors),
        &Stress,
        &delay,
        &noise,
        &Coverage,
    ];
    let mut readings = Vec::new();
    for metric in metrics {
        readings.extend(measure_with(metric, intruders, stream)?);
    }
    kinds::mark(&mut readings, intruders);
    if let Some(response) = site.response {
        // An intruder who is sure to be seen may still be too quick to be stopped.
        let reacting = intruders
            .members
            .iter()
            .filter(|one| one.script.reflex.is_some());
        let scripts = (fixed.members.iter().chain(reacting))
            .map(|member| member.script.clone())
            .chain(probe.attempts.iter().cloned())
            .chain(approaches.dashes());
        let everyone = Intruders::of(&probe.runner, approaches, scripts.collect(), stream);
        let metric = Interruption {
            errors,
            response: response.time,
            spread: response.spread,
            communication: response.communication,
        };
        readings.extend(measure_with(&metric, &everyone, stream)?);
    }
    if challenged.is_some() && !intruders.members.is_empty() {
        readings.extend(kinds::fixed_alone(fixed, errors, stream)?);
    }

    let scope = format!(
        "on cells of {} m, within the first {}",
        telling::rounded(site.ground.metres),
        telling::duration(f64::from(approaches.horizon) * site.tick()),
    );
    let mut notes = Vec::new();
    if probe.closed {
        record.status = Status::Closed;
        notes.push(format!(
            "Closed: exact search proves that no intruder at up to {} m/s stays unseen, {scope}.",
            telling::rounded(site.speed)
        ));
    } else if intruders.members.is_empty() {
        notes.push(format!("Unknown: no way in was found {scope}, but none is ruled out. This is no evidence that the patrol is safe."));
        raise_bounds(&mut readings, 1.0);
    } else {
        record.status = Status::Open;
        notes.push(format!(
            "Open: a route was replayed without being seen, {scope}."
        ));
        notes.extend(kinds::note(&readings, intruders));
        let chances = weak::chances(intruders, errors, stream)?;
        notes.extend(haunts::advice(site, intruders, &chances));
        let routes = weak::routes(intruders, approaches, &chances, &readings, stream)?;
        readings.extend(routes);
    }
    record.notes.splice(..0, notes);
    record.readings.splice(..0, readings);
    Ok(())
}

/// For a search that may have missed much. No goal of a low figure is then met.
pub(super) fn raise_bounds(readings: &mut [Reading], high: f64) {
    for reading in readings {
        if let (Vulnerability::NAME | Openness::NAME, Value::Scalar(scalar)) =
            (&*reading.name, &mut reading.value)
        {
            scalar.estimate.high = high;
        }
    }
}

pub(super) fn tracks(name: &str, label: &str, meaning: &str, tracks: Vec<Track>) -> Reading {
    Reading {
        name: name.to_owned(),
        label: label.to_owned(),
        meaning: meaning.to_owned(),
        value: Value::Tracks(tracks),
    }
}
