//! Published maps and routes: patrolling_sim's `grid` (David Portugal and Luca Iocchi), and the
//! outlines of Bubeneč in Prague (© OpenStreetMap contributors).

use crate::desk::{Desk, shared};
use serde_json::Value;
use std::fmt::Write as _;
use std::fs;

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace()
        .filter_map(|word| word.parse().ok())
        .collect()
}

/// The graph's vertices in the map's frame. Each has an id, a place, and two numbers an edge.
fn vertices(graph: &str) -> Vec<[f64; 2]> {
    let numbers = numbers(graph);
    let (metres, mut rest, mut vertices) = (numbers[3], &numbers[6..], Vec::new());
    while let [_, x, y, edges, more @ ..] = rest {
        vertices.push([x * metres, y * metres]);
        rest = &more[2 * *edges as usize..];
    }
    vertices
}

#[test]
fn more_guards_on_the_published_grid_routes_leave_less_open() {
    let Some(ros) = shared("sites").map(|sites| sites.join("ros")) else {
        return;
    };
    let vertices = vertices(&fs::read_to_string(ros.join("maps/grid/grid.graph")).unwrap());
    let (map, entry, target) = (ros.join("maps/grid/grid.yaml"), vertices[4], vertices[17]);
    let mut site = format!(
        "map = {map:?}\nentries = [{entry:?}]\ntarget = {{ at = {target:?}, task = 20 }}\nintruder.speed = 1\n"
    );
    for team in [1, 2, 4, 8] {
        writeln!(site, "[[patrol]]\nname = '{team}'").unwrap();
        for guard in 0..team {
            let route =
                fs::read_to_string(ros.join(format!("routes/grid/grid_{team}_{guard}"))).unwrap();
            let route: Vec<_> = numbers(&route)[1..]
                .iter()
                .map(|&vertex| vertices[vertex as usize])
                .collect();
            writeln!(
                site,
                "[[patrol.guard]]\nroute = {route:?}\nspeed = 1\nrange = 6\nfov = 220"
            )
            .unwrap();
        }
    }
    let patrols = Desk::with(&[("grid.toml", &site)]).patrols("grid.toml --batches 16");
    let of = |key: &str| -> Vec<&Value> { patrols.iter().map(|patrol| &patrol[key]).collect() };
    assert_eq!(of("name"), ["8", "4", "2", "1"]);
    assert!(of("coverage").is_sorted_by(|a, b| a.as_f64() > b.as_f64()));
    assert_eq!(patrols[3]["verdict"], "open");
}

#[test]
fn a_site_on_the_prague_outlines_runs_in_longitude_and_latitude() {
    let Some(map) = shared("sites").map(|sites| sites.join("geojson/bubenec_blocks.geojson"))
    else {
        return;
    };
    let site = format!(
        "map = {map:?}\nentries = [[14.4004, 50.10276], [14.4029, 50.10129], [14.4055, 50.10337]]\ntarget = {{ at = [14.4028, 50.10286], task = 60 }}\n[[patrol]]\n[[patrol.guard]]\nroute = [[14.402, 50.10315], [14.40325, 50.10231], [14.4037, 50.10356]]\nrange = 60\nfov = 220\n"
    );
    let desk = Desk::with(&[("prague.toml", &site)]);
    let patrol = &desk.patrols("prague.toml --batches 8")[0];
    assert_eq!(patrol["verdict"], "open");
    let routes = fs::read(desk.path("results/patrol-001/routes.geojson")).unwrap();
    let routes: Value = serde_json::from_slice(&routes).unwrap();
    let lines = routes["features"]
        .as_array()
        .unwrap()
        .iter()
        .map(|feature| &feature["geometry"]);
    let lines: Vec<_> = lines
        .filter(|geometry| geometry["type"] == "LineString")
        .collect();
    assert!(lines.len() > 20);
    for point in lines
        .iter()
        .flat_map(|line| line["coordinates"].as_array().unwrap())
    {
        let [longitude, latitude] = [0, 1].map(|axis| point[axis].as_f64().unwrap());
        assert!(
            (longitude - 14.403).abs() < 0.006 && (latitude - 50.103).abs() < 0.004,
            "{point}"
        );
    }
}
