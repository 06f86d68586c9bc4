//! A study as one JSON document. A number that is not finite becomes `null`.

use crate::site::{self, Site};
use crate::{format, readings};
use serde_json::{Map, Value as Json, json};
use seta_core::{Estimate, Reading, Record, Role, Scalar, Spot, Study, Subject, Track, Value};

/// The scalar whose interval the command-line contract gives as `interval`.
const DIFFICULTY: &str = "difficulty";
const INTRUDERS: &str = "intruders";

/// The scalars that the contract promises on every level, measured or not.
const OF_LEVELS: [&str; 4] = [
    DIFFICULTY,
    "tolerance.timing",
    "tolerance.delay",
    "tolerance.noise",
];
/// The same for patrols.
const OF_PATROLS: [&str; 4] = ["vulnerability", "openness", INTRUDERS, "stress"];
const CURVES_OF_PATROLS: [&str; 2] = ["delay", "noise"];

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
    let records = study.records.iter();
    let promised = match study.subject {
        Subject::Levels | Subject::Environments => &OF_LEVELS[..],
        Subject::Patrols | Subject::Preview => &OF_PATROLS,
        Subject::Scenarios => &[],
    };
    let names: Vec<&str> = measured.chain(promised.iter().copied()).collect();
    let records = records.map(|record| match study.subject {
        Subject::Levels => level(record, &names),
        Subject::Environments => environment(record, &names).into(),
        Subject::Scenarios => scenario(record, &names),
        Subject::Patrols | Subject::Preview => patrol(record, study.subject, &names),
    });
    document[format!("{}s", format::noun(study.subject))] = records.collect();
    document
}

/// Settings that are not JSON stay text.
pub(crate) fn settings(study: &Study) -> Json {
    serde_json::from_str(&study.settings).unwrap_or_else(|_| json!(study.settings))
}

fn level(record: &Record, scalars: &[&str]) -> Json {
    let mut level = identity(record);
    let difficulty = readings::scalar(record, DIFFICULTY).map(|scalar| scalar.estimate);
    let hotspots = readings::hotspots(record).iter().map(hotspot);
    nest(&mut level, "status", json!(record.status.name()));
    nest(&mut level, "furthest", json!(record.furthest));
    nest(&mut level, "interval", json!(difficulty.map(interval)));
    nest(&mut level, "hotspots", hotspots.collect());
    measures(&mut level, record, scalars);
    level.into()
}

fn environment(record: &Record, scalars: &[&str]) -> Object {
    let mut environment = identity(record);
    nest(&mut environment, "status", json!(record.status.name()));
    measures(&mut environment, record, scalars);
    environment
}

/// With the cells of its maps.
fn scenario(record: &Record, scalars: &[&str]) -> Json {
    let mut scenario = environment(record, scalars);
    for Reading { name, value, .. } in &record.readings {
        let cells = match value {
            Value::HeatMap(map) => map.cells.iter().map(hotspot).collect(),
            Value::Field(field) => {
                let known = (0..)
                    .zip(&field.values)
                    .filter(|(_, value)| !value.is_nan());
                let cell = |(place, &value): (u32, &f32)| json!({ "x": place % field.width, "y": place / field.width, "value": site::widened(value) });
                known.map(cell).collect()
            }
            _ => continue,
        };
        nest(&mut scenario, name, cells);
    }
    scenario.into()
}

fn patrol(record: &Record, subject: Subject, scalars: &[&str]) -> Json {
    let mut patrol = identity(record);
    let verdict = (subject == Subject::Patrols).then(|| record.status.name());
    nest(&mut patrol, "verdict", json!(verdict));
    measures(&mut patrol, record, scalars);
    if patrol[INTRUDERS].is_null() {
        patrol[INTRUDERS] = json!(0);
    }
    for name in CURVES_OF_PATROLS {
        nest(&mut patrol, name, json!([]));
    }

    let site = Site::of(record);
    let population = site.population.iter().map(described);
    let placed = |track: &Track| {
        let mut object = described(track);
        let points = site::points(track).enumerate().map(|(row, point)| {
            let [x, y] = site.frame.site.apply(point);
            json!({ "time": track.time.get(row).copied().map(site::widened), "x": x, "y": y })
        });
        object.insert("points".into(), points.collect());
        Json::from(object)
    };
    let (weak, others): (Vec<_>, Vec<_>) = site.routes.iter().partition(|route| route.is_weak());
    let weak = weak.iter().map(|route| placed(route.intruder));
    nest(&mut patrol, "weak", weak.collect());
    for route in others {
        nest(&mut patrol, &route.reading.name, placed(route.intruder));
    }
    nest(&mut patrol, "best", Json::Null);
    let marks = site.scenery().filter(|track| track.role == Role::Mark);
    nest(&mut patrol, "marks", marks.map(placed).collect());
    nest(&mut patrol, site::POPULATION, population.collect());
    patrol.into()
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
