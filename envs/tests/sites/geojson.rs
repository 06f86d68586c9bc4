//! GeoJSON maps and routes.

use crate::*;
use serde_json::{Value, json};
use seta_envs::patrol::Passage;

fn feature(properties: Value, kind: &str, coordinates: Value) -> Value {
    json!({ "type": "Feature", "properties": properties,
        "geometry": { "type": kind, "coordinates": coordinates } })
}

/// A fenced yard of 100 m, whose metres `to` turns into the file's coordinates.
pub fn compound(to: impl Fn(Point) -> Point) -> Value {
    let square = |low: f64, high: f64| {
        [
            [low, low],
            [high, low],
            [high, high],
            [low, high],
            [low, low],
        ]
        .map(&to)
    };
    let line = |y: f64| json!([to([10.0, y]), to([90.0, y])]);
    json!({ "type": "FeatureCollection", "features": [
        feature(json!({ "barrier": "fence", "delay": "45" }), "Polygon", json!([square(0.0, 100.0)])),
        feature(json!({ "barrier": "gate", "name": "south gate" }), "Point", json!(to([50.0, 0.0]))),
        feature(json!({ "building": "yes", "name": "cloister" }), "Polygon", json!([square(40.0, 70.0), square(50.0, 60.0)])),
        feature(json!({ "Kind": "Water" }), "MultiPolygon", json!([[square(80.0, 90.0)]])),
        feature(json!({ "landuse": "industrial", "building": "" }), "Polygon", json!([square(0.0, 100.0)])),
        feature(json!({ "highway": "service" }), "LineString", line(10.0)),
        feature(json!({ "kind": "route", "name": "beat" }), "LineString", line(20.0)),
        feature(json!(null), "LineString", line(30.0)),
        { "type": "Feature", "properties": {}, "geometry": null },
    ] })
}

/// Metres east and north of 14° E, 50° N, by the published lengths of a degree there.
pub fn degrees([x, y]: Point) -> Point {
    [14.0 + x / 71_695.75, 50.0 + y / 111_229.06]
}

pub fn site_text(to: impl Fn(Point) -> Point) -> String {
    let [entry, target] = [[-30.0, 50.0], [20.0, 80.0]].map(to);
    format!("map = 'map.geojson'\nentries = {entry:?}\ntarget = {target:?}\n")
}

fn folder(map: &Value) -> Folder {
    Folder::new().with("map.geojson", map.to_string())
}

#[test]
fn a_map_is_the_same_in_degrees_and_in_any_projection() {
    let mercator = |at| {
        let [lon, lat] = degrees(at).map(f64::to_radians);
        [lon, lat.tan().asinh()].map(|part| part * 6_378_137.0)
    };
    let frames: [(&dyn Fn(Point) -> Point, _, _); 5] = [
        (&|at| at, None, ""),
        (&degrees, Some("urn:ogc:def:crs:OGC:1.3:CRS84"), ""),
        (
            &|[x, y]| [x + 733_000.0, y + 3_725_000.0],
            Some("urn:ogc:def:crs:EPSG::32616"),
            "",
        ),
        (&mercator, Some("EPSG:3857"), ""),
        (
            &|at| at.map(|part| part / 0.3048),
            Some("EPSG:2263"),
            "units = 'feet'\n",
        ),
    ];
    for (to, crs, units) in frames {
        let mut map = compound(to);
        if let Some(name) = crs {
            map["crs"] = json!({ "type": "name", "properties": { "name": name } });
        }
        let guard = "patrol.guard.route = { file = 'map.geojson', name = 'beat' }";
        let file = folder(&map).read(&format!("{}{units}{guard}", site_text(to)));
        let site = &file.site;
        let found = [45.0, 55.0, 85.0, 10.0, 20.0].map(|at| terrain_at(site, to([at, at])));
        assert_eq!(found, ["wall", "open", "water", "open", "open"], "{crs:?}");
        assert!(is_walkable(site) && !leaks(site));
        assert!(
            site.ground
                .walk(cells(site, to([50.0, 25.0])), cells(site, to([50.0, 35.0])))
                != Some(vec![])
        );
        assert!(
            site.ground
                .terrains
                .iter()
                .any(|terrain| terrain.passage == Passage::Slow(45.0))
        );
        assert!(site.entries[0].at[1] > site.targets[0].at[1], "north is up");
        assert!((round(site, &site.patrols[0].guards[0])[0] - 160.0).abs() < 0.01);
        let labels: Vec<_> = site.labels.iter().map(|label| &*label.name).collect();
        assert_eq!(labels, ["south gate", "cloister"]);
        assert!(says(&file, "no geometry: 1"));
        assert_eq!(site.ground.metres, 0.2);
    }
}

#[test]
fn swapped_latitude_and_longitude_get_a_message() {
    let swapped = |at| {
        let [lon, lat] = degrees(at);
        [lat, lon]
    };
    folder(&compound(degrees)).refuses(&site_text(swapped), "latitude and longitude swapped");
    folder(&compound(swapped)).refuses(&site_text(degrees), "latitude and longitude swapped");
    let far_east = |at| [swapped(at)[0], swapped(at)[1] + 120.0];
    folder(&compound(far_east)).refuses(&site_text(far_east), "seem to be swapped");
}

#[test]
fn a_patrol_may_add_ground_but_changes_no_cell() {
    let folder = folder(&compound(|at| at));
    let text = site_text(|at| at);
    let bare = folder.read(&text).site;
    let site = folder
        .read(&format!(
            "{text}patrol.guard.route = [[150, 50], [150, -40]]"
        ))
        .site;
    assert!(site.ground.width > bare.ground.width);
    for cell in 0..bare.ground.cells.len() {
        let written = bare.frame.site.apply(bare.ground.middle(cell));
        assert_eq!(terrain_at(&site, written), bare.ground.terrain(cell).name);
    }
    folder.refuses(
        &format!("{text}patrol.guard.route = [5000, 50]"),
        "off the map",
    );
}

#[test]
fn a_route_in_degrees_needs_a_map_that_is_tied_to_the_earth() {
    let line = feature(
        json!({}),
        "LineString",
        json!([degrees([5.0, -5.0]), degrees([25.0, -5.0])]),
    );
    let folder = folder(&line);
    let text = format!("{YARD}patrol.guard.route = 'map.geojson'\n");
    folder.refuses(&text, "two [[control]] points");
    let site = folder.read(&format!("{text}{}", gpx::controls())).site;
    assert_eq!(
        site.frame.written(site.patrols[0].guards[0].stops[1].at),
        "[25.0, 5.0]"
    );
}

#[test]
fn a_faulty_map_is_explained() {
    let text = site_text(|at| at);
    let map = compound(|at| at).to_string();
    let refuses = |map: &str, words| Folder::new().with("map.geojson", map).refuses(&text, words);
    assert_eq!(
        refuses("{\n\"type\" 1}", "not valid GeoJSON").place,
        Some((2, 8))
    );
    refuses(&map.replace("\"45\"", "-3"), "`delay` of feature 1");
    refuses(&map.replace("[50.0,0.0]", "[50.0]"), "GeoJSON");
    refuses(&map.replace("[50.0,0.0]", "[50.0,1e300]"), "feature 2");
    let stray = compound(degrees)
        .to_string()
        .replace("[14.0,50.0]", "[0.0,0.0]");
    refuses(&stray, "remove the features that are far");
    refuses(
        r#"{"type": "FeatureCollection", "features": []}"#,
        "no feature",
    );
    let folder = Folder::new().with("map.geojson", map.replace("Water", "watter"));
    assert!(says(&folder.read(&text), "Did you mean `water`?"));
    let route = "patrol.guard.route = { file = 'map.geojson', name = 'baet' }";
    folder.refuses(&format!("{text}{route}"), "did you mean \"beat\"?");
}
