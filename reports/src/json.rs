//! A study as one JSON document. A number that is not finite becomes `null`.

use crate::readings;
use crate::site::{self, Site};
use serde_json::{Map, Value as Json, json};
use seta_core::{Estimate, Reading, Record, Role, Scalar, Spot, Study, Subject, Track, Value};
use std::collections::BTreeMap;

type Object = Map<String, Json>;

pub fn json(study: &Study) -> Json {
    let mut document = json!({
        "steps": study.steps,
        "seed": study.seed,
        "device": study.device,
        "ranked_by": study.ranked_by,
        "versions": study.versions,
        "settings": settings(study),
    });
    let scalars = readings::distinct(study, Reading::scalar);
    let measured = scalars.iter().map(|(reading, _)| reading.name.as_str());
    let promised = study.subject.scalars.iter().map(String::as_str);
    let names: Vec<&str> = measured.chain(promised).collect();
    let has_places = readings::has_places(study);
    let records = study.records.iter();
    document[&study.subject.plural] = records
        .map(|one| record(&study.subject, one, &names, has_places))
        .collect();
    document
}

/// Settings that are not JSON stay text.
pub(crate) fn settings(study: &Study) -> Json {
    serde_json::from_str(&study.settings).unwrap_or_else(|_| json!(study.settings))
}

fn record(subject: &Subject, record: &Record, scalars: &[&str], has_places: bool) -> Json {
    let mut object = identity(record);
    let status = (!subject.status(record.status).is_empty()).then(|| record.status.name());
    nest(&mut object, subject.status_key(), json!(status));
    if let Some(name) = &subject.interval {
        nest(
            &mut object,
            "interval",
            json!(record.estimate(name).map(interval)),
        );
    }
    if has_places {
        let hotspots = readings::hotspots(record).iter().map(hotspot);
        nest(&mut object, "furthest", json!(record.furthest));
        nest(&mut object, "hotspots", hotspots.collect());
    }
    measures(&mut object, record, scalars);
    for reading in record.readings.iter().filter(|_| subject.cells) {
        if let Some(cells) = cells(&reading.value) {
            nest(&mut object, &reading.name, cells);
        }
    }
    tracks(&mut object, &Site::of(record));
    for (names, blank) in [(&subject.lists, json!([])), (&subject.objects, Json::Null)] {
        names
            .iter()
            .for_each(|name| nest(&mut object, name, blank.clone()));
    }
    object.into()
}

fn cells(value: &Value) -> Option<Json> {
    match value {
        Value::HeatMap(map) => Some(map.cells.iter().map(hotspot).collect()),
        Value::Field(field) => {
            let known = (0..)
                .zip(&field.values)
                .filter(|(_, value)| !value.is_nan());
            let cell = |(place, &value): (u32, &f32)| {
                let [x, y] = [place % field.width, place / field.width];
                json!({ "x": x, "y": y, "value": site::widened(value) })
            };
            Some(known.map(cell).collect())
        }
        _ => None,
    }
}

/// Adds the routes and the marks with their points, and the figures of the population.
fn tracks(object: &mut Object, site: &Site) {
    let placed = |track: &Track| {
        let mut object = described(track);
        let points = site::points(track).enumerate().map(|(row, point)| {
            let [x, y] = site.frame.site.apply(point);
            json!({ "time": track.time.get(row).copied().map(site::widened), "x": x, "y": y })
        });
        object.insert("points".into(), points.collect());
        Json::from(object)
    };
    let mut lists = BTreeMap::<_, Vec<_>>::new();
    for route in &site.routes {
        match route.list() {
            Some(list) => lists.entry(list).or_default().push(placed(route.intruder)),
            None => nest(object, &route.reading.name, placed(route.intruder)),
        }
    }
    let marks = site.scenery().filter(|track| track.role == Role::Mark);
    let population = site.population.iter().map(|track| described(track).into());
    let others = [
        ("marks", marks.map(placed).collect()),
        (Reading::POPULATION, population.collect()),
    ];
    for (name, list) in lists.into_iter().chain(others) {
        if !list.is_empty() {
            nest(object, name, list.into());
        }
    }
}

fn identity(record: &Record) -> Object {
    let entries = [
        ("path", json!(record.path)),
        ("name", json!(record.name)),
        ("sha256", json!(record.sha256)),
        ("rank", json!(record.rank)),
        ("ties", json!(record.ties)),
        ("notes", json!(record.notes)),
    ];
    Object::from_iter(entries.map(|(key, value)| (key.to_owned(), value)))
}

/// Adds the `scalars` with their intervals, and every curve and timeline.
fn measures(object: &mut Object, record: &Record, scalars: &[&str]) {
    let mut intervals = Map::new();
    for name in scalars {
        let scalar = readings::scalar(record, name);
        nest(object, name, scalar.map_or(Json::Null, value));
        let interval = scalar.map(|scalar| interval(scalar.estimate));
        nest(&mut intervals, name, json!(interval));
    }
    nest(object, "intervals", intervals.into());
    for reading in &record.readings {
        if let Some(points) = points(&reading.value) {
            nest(object, &reading.name, points);
        }
    }
}

fn value(scalar: &Scalar) -> Json {
    match scalar.estimate.value {
        Some(count) if scalar.unit == Scalar::COUNT => json!(count.round() as i64),
        other => json!(other),
    }
}

/// A track's name, its words if it has any, and its figures.
pub(crate) fn described(track: &Track) -> Object {
    let mut object = Object::from_iter([("name".to_owned(), json!(track.name))]);
    if !track.words.is_empty() {
        object.insert("words".into(), json!(track.words));
    }
    for (name, figure) in &track.figures {
        object.entry(name).or_insert(json!(figure));
    }
    object
}

fn interval(estimate: Estimate) -> [f64; 2] {
    [estimate.low, estimate.high]
}

fn hotspot(spot: &Spot) -> Json {
    json!({ "x": spot.x, "y": spot.y, "share": spot.share, "cause": spot.cause })
}

fn points(value: &Value) -> Option<Json> {
    let of_curve = |&(amount, success): &(f64, Estimate)| {
        let interval = interval(success);
        json!({ "amount": amount, "success": success.value, "interval": interval })
    };
    let of_timeline = |(time, value): &(f64, f64)| json!({ "time": time, "value": value });
    match value {
        Value::Curve(curve) => Some(curve.points.iter().map(of_curve).collect()),
        Value::Timeline(timeline) => Some(timeline.points.iter().map(of_timeline).collect()),
        _ => None,
    }
}

/// Puts `value` at a dotted name. Nothing is replaced: a name whose way is taken keeps its dots.
fn nest(object: &mut Object, name: &str, value: Json) {
    if let Some((head, tail)) = name.split_once('.')
        && let Json::Object(inner) = object.entry(head).or_insert_with(|| json!({}))
    {
        nest(inner, tail, value);
    } else {
        object.entry(name).or_insert(value);
    }
}
