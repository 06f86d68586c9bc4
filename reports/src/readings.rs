//! Finding readings by their kind, since reports know no particular metric.

use seta_core::{Curve, Estimate, Reading, Record, Scalar, Spot, Study, Value};
use std::collections::HashSet;

/// The first reading of each name that `kind` accepts, with what it gives. They head the columns.
pub fn distinct<T>(study: &Study, kind: fn(&Reading) -> Option<&T>) -> Vec<(&Reading, &T)> {
    let mut seen = HashSet::new();
    // The record that lacks the least shows best in what order the readings are meant.
    let count = |record: &&Record| record.readings.iter().filter_map(kind).count();
    let fullest = study.records.iter().rev().max_by_key(count);
    let records = fullest.into_iter().chain(&study.records);
    let readings = records.flat_map(|record| &record.readings);
    readings
        .filter_map(|reading| Some((reading, kind(reading)?)))
        .filter(|(reading, _)| seen.insert(&reading.name))
        .collect()
}

/// The study's scalars, with the one that ranks first.
pub fn scalars(study: &Study) -> Vec<(&Reading, &Scalar)> {
    let mut scalars = distinct(study, Reading::scalar);
    scalars.sort_by_key(|(reading, _)| reading.name != study.ranked_by);
    scalars
}

/// Whether a reading orders the records.
pub fn ranks(study: &Study, reading: &Reading) -> bool {
    study.subject.is_ranked() && reading.name == study.ranked_by
}

/// Whether a ranking says where each record is worst, or is promised to.
pub fn has_places(study: &Study) -> bool {
    let has_any = |record: &Record| record.furthest.is_some() || !hotspots(record).is_empty();
    let is_promised = study.subject.lists.iter().any(|list| list == "hotspots");
    is_promised || (study.subject.is_ranked() && study.records.iter().any(has_any))
}

pub fn scalar<'a>(record: &'a Record, name: &str) -> Option<&'a Scalar> {
    Reading::find(&record.readings, name)?.scalar()
}

/// A scalar's estimate, without a value that is a mere stand-in.
pub fn known(scalar: &Scalar) -> Estimate {
    Estimate {
        value: scalar.estimate.value.filter(|_| !scalar.is_unknown()),
        ..scalar.estimate
    }
}

pub fn curve(reading: &Reading) -> Option<&Curve> {
    match &reading.value {
        Value::Curve(curve) => Some(curve),
        _ => None,
    }
}

/// Those of the record's first heat map.
pub fn hotspots(record: &Record) -> &[Spot] {
    let mut values = record.readings.iter().map(|reading| &reading.value);
    let hotspots = values.find_map(|value| match value {
        Value::HeatMap(map) => Some(map.hotspots.as_slice()),
        _ => None,
    });
    hotspots.unwrap_or_default()
}

/// The end of an axis from 0 that holds every finite part of the estimates.
pub fn extent<'a>(estimates: impl IntoIterator<Item = &'a Estimate>) -> f64 {
    let parts = |estimate: &Estimate| [estimate.low, estimate.value.unwrap_or(0.0), estimate.high];
    positive_maximum(estimates.into_iter().flat_map(parts))
}

/// 1 if no number is finite and above 0, so that an axis always has a length.
pub fn positive_maximum(numbers: impl Iterator<Item = f64>) -> f64 {
    let usable = numbers.filter(|number| number.is_finite() && *number > 0.0);
    usable.reduce(f64::max).unwrap_or(1.0)
}
