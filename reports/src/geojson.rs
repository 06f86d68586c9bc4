//! `routes.geojson`: the places of a site and every route on it, for a GIS.

use crate::json::described;
use crate::site::{self, Site};
use serde_json::{Value as Json, json};
use seta_core::{Affine, Frame, Record, Role, Study, Track};

pub fn routes(study: &Study) -> Json {
    let first = study.records.first();
    let frame = first.map_or_else(|| Frame::plain(1.0), |record| Site::of(record).frame);
    let to_map = frame.earth.unwrap_or(frame.site);
    let mut features = Vec::new();
    for (index, record) in study.records.iter().enumerate() {
        for reading in &record.readings {
            for track in reading.tracks().unwrap_or_default() {
                // Places belong to the site, so they are given once.
                let patrol = (!is_place(track.role)).then_some(record);
                if patrol.is_some() || index == 0 {
                    features.push(json!({
                        "type": "Feature",
                        "properties": properties(patrol, &reading.name, track),
                        "geometry": geometry(track, to_map),
                    }));
                }
            }
        }
    }
    let mut document = json!({ "type": "FeatureCollection" });
    if frame.earth.is_none() && !frame.degrees {
        // As in the GeoJSON of 2008, where null says that no system can be assumed.
        let named = |name| json!({ "type": "name", "properties": { "name": name } });
        document["crs"] = json!(frame.crs.map(named));
    }
    document["features"] = features.into();
    document
}

fn is_place(role: Role) -> bool {
    matches!(role, Role::Entry | Role::Exit | Role::Target | Role::Label)
}

fn properties(patrol: Option<&Record>, reading: &str, track: &Track) -> Json {
    let mut properties = Json::from(described(track));
    properties["role"] = json!(track.role.name());
    properties["patrol"] = json!(patrol.map(|record| &record.name));
    properties["rank"] = json!(patrol.and_then(|record| record.rank));
    properties["reading"] = json!(reading);
    for (name, column) in [("times", &track.time), ("facings", &track.facing)] {
        if !column.is_empty() {
            properties[name] = column.iter().copied().map(site::widened).collect();
        }
    }
    properties
}

fn geometry(track: &Track, to_map: Affine) -> Json {
    let mut points: Vec<_> = site::points(track).map(|at| to_map.apply(at)).collect();
    match points[..] {
        [] => Json::Null,
        [point] => json!({ "type": "Point", "coordinates": point }),
        [first, _, .., last] if track.role == Role::Sensor => {
            if first != last {
                points.push(first);
            }
            // GeoJSON wants an outline counterclockwise.
            let turn = |pair: &[[f64; 2]]| (pair[1][0] - pair[0][0]) * (pair[1][1] + pair[0][1]);
            if points.windows(2).map(turn).sum::<f64>() > 0.0 {
                points.reverse();
            }
            json!({ "type": "Polygon", "coordinates": [points] })
        }
        _ => json!({ "type": "LineString", "coordinates": points }),
    }
}
