//! The data that the page's scripts draw from.

use super::{plan, scene};
use crate::format::{self, printable};
use crate::{colours, readings, site};
use serde_json::{Value as Json, json};
use seta_core::{
    Curve, Estimate, Look, Picture, Reading, Record, Scalar, Study, Subject, Timeline, Value,
};

pub fn of(study: &Study) -> Json {
    let scalars = readings::scalars(study);
    let columns = scalars.iter().map(|(reading, _)| column(study, reading));
    let names: Vec<&str> = scalars.iter().map(|(reading, _)| &*reading.name).collect();
    let mut shared = Shared::default();
    let records = study.records.iter();
    let records = records.map(|one| record(one, &study.subject, &names, &mut shared));
    let records: Json = records.collect();
    let mut palettes = Vec::new();
    let pictures = shared
        .pictures
        .iter()
        .map(|picture| scene::picture(picture, index_in(&mut palettes, &picture.looks[..])));
    let pictures: Json = pictures.collect();
    let palette = |looks: &&[Look]| looks.iter().map(scene::look).collect::<Json>();
    let heading = |(label, meaning): &(&str, &str)| json!({ "label": label, "meaning": meaning });
    let mut data = json!({
        "layout": {
            "noun": printable(&format::capitalised(&study.subject.noun)),
            "unranked": !study.subject.is_ranked(),
            "status": format::status_heading(study),
            "worst": readings::has_places(study).then_some(format::WORST_PLACE),
        },
        "steps": {
            "cell": scene::STEPS_PER_CELL,
            "second": scene::STEPS_PER_SECOND,
            "share": scene::STEPS_PER_SHARE,
            "degree": plan::STEPS_PER_DEGREE,
            "unit": plan::STEPS_PER_UNIT,
        },
        "columns": columns.collect::<Json>(),
        "palettes": palettes.iter().map(palette).collect::<Json>(),
        "headings": shared.headings.iter().map(heading).collect::<Json>(),
    });
    data["pictures"] = pictures;
    data["records"] = records;
    if site::is_on_map(study) {
        add_site(&mut data, study);
    }
    data
}

fn add_site(data: &mut Json, study: &Study) {
    data["key"] = plan::key();
    let has_curves = |record: &&Record| record.readings.iter().find_map(readings::curve).is_some();
    let lines = |records: &[Record]| records.iter().filter(has_curves).count();
    for (index, record) in study.records.iter().enumerate() {
        let colour = colours::series(lines(&study.records[..index]), lines(&study.records));
        data["records"][index]["colour"] = colours::css(colour).into();
        data["records"][index]["plan"] = plan::of(study, record);
    }
}

/// What records have in common is sent once, and named by its index.
#[derive(Default)]
struct Shared<'a> {
    pictures: Vec<&'a Picture>,
    /// Label and meaning.
    headings: Vec<(&'a str, &'a str)>,
}

fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|old| *old == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

fn column(study: &Study, reading: &Reading) -> Json {
    let records = study.records.iter();
    let scalars = records.filter_map(|record| readings::scalar(record, &reading.name));
    json!({
        "label": reading.label,
        "family": format::family(reading),
        "meaning": reading.meaning,
        "ranks": readings::ranks(study, reading),
        "extent": readings::extent(scalars.map(|scalar| &scalar.estimate)),
    })
}

fn record<'a>(
    record: &'a Record,
    subject: &Subject,
    scalars: &[&str],
    shared: &mut Shared<'a>,
) -> Json {
    let picture = record.picture.as_ref().map(|picture| {
        // The patrols of a site follow each other, and levels are too many to compare in pairs.
        if shared.pictures.last() != Some(&picture) {
            shared.pictures.push(picture);
        }
        shared.pictures.len() - 1
    });
    let scalars = scalars.iter().map(|name| readings::scalar(record, name));
    let mut packed = json!({
        "name": printable(&record.name),
        "path": printable(&record.path),
        "status": printable(subject.status(record.status)),
        "rank": record.rank,
        "ties": record.ties,
        "rankText": format::rank(record),
        "furthest": record.furthest,
        "worst": printable(&format::worst_place(record)),
        "notes": record.notes.iter().map(|note| printable(note)).collect::<Json>(),
        "scalars": scalars.map(|found| found.map(scalar)).collect::<Json>(),
        "picture": picture,
    });
    let readings = record.readings.iter();
    packed["figures"] = readings.filter_map(|one| figure(one, shared)).collect();
    packed
}

fn scalar(scalar: &Scalar) -> Json {
    let Estimate { value, low, high } = readings::known(scalar);
    json!({
        "text": format::value(scalar),
        "interval": format::interval(scalar),
        "unknown": scalar.is_unknown(),
        "value": value.map(rounded),
        "low": rounded(low),
        "high": rounded(high),
    })
}

fn figure<'a>(reading: &'a Reading, shared: &mut Shared<'a>) -> Option<Json> {
    let mut figure = match &reading.value {
        Value::Scalar(_) | Value::Field(_) | Value::Tracks(_) => return None,
        Value::Curve(values) => curve(values),
        Value::Timeline(values) => timeline(values),
        Value::HeatMap(map) => scene::heat_map(map),
        Value::Replay(trace) => scene::replay(trace),
    };
    let heading = (reading.label.as_str(), reading.meaning.as_str());
    figure["heading"] = index_in(&mut shared.headings, heading).into();
    Some(figure)
}

fn curve(curve: &Curve) -> Json {
    let (factor, unit) = format::shown_unit(&curve.unit);
    let points = curve.points.iter().map(|(amount, success)| {
        let value = success.value.unwrap_or(success.low);
        let [value, low, high] = [value, success.low, success.high].map(|share| share * 100.0);
        json!([amount * factor, value, low, high].map(rounded))
    });
    json!({ "kind": "curve", "units": [unit, "%"], "points": points.collect::<Json>() })
}

fn timeline(timeline: &Timeline) -> Json {
    let (factor, unit) = format::shown_unit(&timeline.unit);
    let points = timeline.points.iter();
    let points = points.map(|&(time, value)| json!([time, value * factor].map(rounded)));
    json!({ "kind": "timeline", "units": ["s", unit], "points": points.collect::<Json>() })
}

/// Finer than anything drawn, and far shorter as text.
fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}
