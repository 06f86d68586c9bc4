//! A study as one JSON document. A number that is not finite becomes `null`.

use crate::readings;
use serde_json::{Map, Value as Json, json};
use seta_core::{Estimate, Reading, Record, Spot, Study, Value};

/// The scalar whose interval the command-line contract gives as `interval`.
const DIFFICULTY: &str = "difficulty";

/// The scalars that the contract promises on every level, measured or not.
const PROMISED: [&str; 4] = [
    DIFFICULTY,
    "tolerance.timing",
    "tolerance.delay",
    "tolerance.noise",
];

pub fn json(study: &Study) -> Json {
    let scalars = readings::distinct(study, Reading::scalar);
    let measured = scalars.iter().map(|(reading, _)| reading.name.as_str());
    let names: Vec<&str> = measured.chain(PROMISED).collect();
    let levels = study.records.iter().map(|record| level(record, &names));
    let mut document = json!({
        "steps": study.steps,
        "seed": study.seed,
        "device": study.device,
        "ranked_by": study.ranked_by,
        "versions": study.versions,
        "settings": settings(study),
    });
    document["levels"] = levels.collect();
    document
}

/// Settings that are not JSON stay text.
pub(crate) fn settings(study: &Study) -> Json {
    serde_json::from_str(&study.settings).unwrap_or_else(|_| json!(study.settings))
}

fn level(record: &Record, scalars: &[&str]) -> Json {
    let estimate = |name| readings::scalar(record, name).map(|scalar| scalar.estimate);
    let mut level = Map::new();
    let mut put = |name: &str, value| nest(&mut level, name, value);
    put("path", json!(record.path));
    put("name", json!(record.name));
    put("sha256", json!(record.sha256));
    put("status", json!(record.status.name()));
    put("rank", json!(record.rank));
    put("ties", json!(record.ties));
    put("furthest", json!(record.furthest));
    put("notes", json!(record.notes));

    let mut intervals = Map::new();
    for name in scalars {
        let estimate = estimate(name);
        put(name, json!(estimate.and_then(|estimate| estimate.value)));
        nest(&mut intervals, name, json!(estimate.map(interval)));
    }
    put("interval", json!(estimate(DIFFICULTY).map(interval)));
    put("intervals", intervals.into());

    let hotspots = readings::hotspots(record);
    put("hotspots", hotspots.iter().map(hotspot).collect());
    for reading in &record.readings {
        if let Some(points) = points(&reading.value) {
            put(&reading.name, points);
        }
    }
    level.into()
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
fn nest(object: &mut Map<String, Json>, name: &str, value: Json) {
    if let Some((head, tail)) = name.split_once('.')
        && let Json::Object(inner) = object.entry(head).or_insert_with(|| json!({}))
    {
        nest(inner, tail, value);
    } else {
        object.entry(name).or_insert(value);
    }
}
