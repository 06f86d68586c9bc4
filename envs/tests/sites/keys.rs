//! What the keys of a site file mean, and their defaults.

use crate::*;
use seta_envs::patrol::{Passage, Response};

const SMALLEST: &str = r#"map = "yard.map"
metres_per_cell = 1.0
entries = [[1.5, 1.5]]
target = [30.5, 10.5]

[intruder]
speed = 1.0

[[patrol]]
name = "one loop"

[[patrol.guard]]
route = [[5.5, 5.5], [25.5, 5.5]]   # walked as a loop, around walls; one point stands still
speed = 1.5
range = 6.0
fov = 220
"#;

fn yard_map(middle: char) -> String {
    let row = format!("{0}{middle}{0}.", ".".repeat(15));
    let open = ".".repeat(32);
    let rows = (0..12).map(|y| if (3..9).contains(&y) { &*row } else { &*open });
    moving_ai(&rows.collect::<Vec<_>>())
}

fn guard(lines: &str) -> Guard {
    let site = read(&format!(
        "resolution = 1\n{YARD}[[patrol]]\n[[patrol.guard]]\n{lines}"
    ));
    site.patrols[0].guards[0].clone()
}

#[test]
fn reads_the_smallest_site() {
    let site = Folder::new()
        .with("yard.map", yard_map('@'))
        .read(SMALLEST)
        .site;
    assert_eq!((site.ground.width, site.ground.metres), (128, 0.25));
    assert_eq!(site.frame.written(site.targets[0].at), "[30.5, 10.5]");
    assert_eq!(site.exits, site.entries);
    assert_eq!((site.speed, site.delay, site.noise), (1.0, 2.0, 0.1));
    let guard = &site.patrols[0].guards[0];
    assert_eq!(
        (guard.range, guard.fov, guard.stops[0].speed),
        (6.0, 220.0, 1.5)
    );
    let around = 2.0 * (9.5_f64.hypot(2.5) * 2.0 + 1.0);
    assert!((round(&site, guard)[0] - around).abs() < 0.4);
}

#[test]
fn water_stops_feet_but_not_sight() {
    let site = Folder::new()
        .with("yard.map", yard_map('W'))
        .read(SMALLEST)
        .site;
    let water = site
        .ground
        .terrain(site.ground.cell_at(cells(&site, [15.5, 5.5])).unwrap());
    assert_eq!(
        (water.passage, water.stops_guards, water.stops_sight),
        (Passage::Never, true, false)
    );
}

#[test]
fn the_way_that_files_are_saved_changes_nothing() {
    let windows = |text: &str| format!("\u{feff}{}\r\n", text.replace('\n', " \r\n"));
    let clean = Folder::new().with("yard.map", yard_map('@')).read(SMALLEST);
    let text = SMALLEST
        .replace("metres", "meters")
        .replace("\"yard.map\"", r"'maps\yard.MAP'");
    let folder = Folder::new().with("maps/yard.MAP", windows(&yard_map('@')));
    let folder = folder.with("site.toml", windows(&text));
    assert_eq!(
        SiteFile::read(&folder.path("site.toml")).unwrap().site,
        clean.site
    );
}

#[test]
fn the_hash_covers_the_map() {
    let hash = |middle, text: &str| {
        Folder::new()
            .with("yard.map", yard_map(middle))
            .read(text)
            .sha256
    };
    assert_eq!(hash('@', SMALLEST), hash('@', SMALLEST));
    assert_ne!(hash('@', SMALLEST), hash('T', SMALLEST));
    assert_ne!(
        hash('@', SMALLEST),
        hash('@', &SMALLEST.replace("220", "200"))
    );
}

#[test]
fn places_are_points_or_tables() {
    let site = read(
        "size = [40, 20]
        entries = [[0, 0], { name = 'lane', at = [40, 20] }]
        exits = [5, 5]
        target = { at = [9, 9], task = 30 }
        [[targets]]
        name = 'safe'
        at = [20, 9]
        escape = true
        [response]
        time = 100",
    );
    let names: Vec<_> = site.entries.iter().map(|entry| &*entry.name).collect();
    assert_eq!(names, ["entry 1", "lane"]);
    assert!(site.ground.cell_at(site.entries[1].at).is_some());
    assert_eq!(site.exits.len(), 1);
    let targets: Vec<_> = site
        .targets
        .iter()
        .map(|t| (&*t.name, t.task, t.escape))
        .collect();
    assert_eq!(targets, [("target 1", 30.0, false), ("safe", 0.0, true)]);
    assert_eq!(
        site.response,
        Some(Response {
            time: 100.0,
            spread: 30.0,
            communication: 0.95
        })
    );
    assert_eq!((site.patrols.len(), site.patrols[0].guards.len()), (1, 0));
}

#[test]
fn repeated_waypoints_merge() {
    let plain = guard("route = [[5, 5], [9, 5], [9, 9]]\npause = 4");
    assert_eq!(
        guard("route = [[5, 5], [9, 5], [9, 5], [9, 9], [5, 5]]\npause = 4"),
        plain
    );
    assert_eq!(guard("route = [[5, 5], [5, 5]]"), guard("route = [5, 5]"));
    assert_eq!(
        (plain.stops[0].speed, plain.range, plain.fov),
        (1.4, 20.0, 120.0)
    );
}

#[test]
fn a_reversed_route_keeps_its_start_and_each_legs_speed() {
    let route = "route = [{ at = [5, 5], speed = 2 }, { at = [9, 5], pause = 7 }, [9, 9]]";
    let stops = guard(&format!("{route}\nspeed = 1\nreverse = true")).stops;
    let stops: Vec<_> = stops
        .iter()
        .map(|stop| (stop.at, stop.pause, stop.speed))
        .collect();
    assert_eq!(
        stops,
        [
            ([5.0, 5.0], 0.0, 1.0),
            ([9.0, 9.0], 0.0, 1.0),
            ([9.0, 5.0], 7.0, 2.0)
        ]
    );
}

#[test]
fn a_camera_on_a_wall_looks_from_the_side_that_it_faces() {
    for resolution in [0.1, 0.7, 2.0] {
        for wall in [
            "line = [[20, 2], [20, 16]]",
            "rectangle = [[19.6, 2], [20.4, 16]]",
        ] {
            let site = read(&format!(
                "resolution = {resolution}\n{YARD}wall = [{{ {wall} }}]
                camera = [
                    {{ at = [20, 9], range = 9, facing = 80 }},
                    {{ at = [20, 9], range = 9, facing = -90 }},
                    {{ at = [5, 5], range = 9 }},
                ]"
            ));
            let [east, west, dome] = &site.cameras[..] else {
                panic!()
            };
            let x = |at| site.frame.site.apply(at)[0];
            assert!(
                x(east.at) > 20.0 && x(west.at) < 20.0,
                "{resolution} {wall}"
            );
            assert_eq!(terrain_at(&site, site.frame.site.apply(east.at)), "open");
            assert_eq!(
                (west.facing, west.fov, dome.fov, dome.detection),
                (270.0, 90.0, 360.0, 1.0)
            );
        }
    }
}

#[test]
fn a_sensor_has_every_cell_that_it_touches() {
    let site = read(&format!(
        "resolution = 1\n{YARD}sensor = [
            {{ line = [[2.5, 0.5], [3.5, 1.2]] }},
            {{ polygon = [[1, 1], [3, 1], [3, 2], [1, 2]], detection = 0.5 }},
            {{ at = [10, 10], radius = 0.9 }},
            {{ line = [[38.5, 0.5], [60, 0.5]] }},
        ]"
    ));
    let cells: Vec<_> = site
        .sensors
        .iter()
        .map(|sensor| &sensor.cells[..])
        .collect();
    assert_eq!(
        cells,
        [&[2, 3, 43][..], &[41, 42], &[369, 370, 409, 410], &[38, 39]]
    );
    assert_eq!(
        site.sensors[1].outline.first(),
        site.sensors[1].outline.last()
    );
}

#[test]
fn the_examples_are_read() {
    let plant = SiteFile::read(&example("power-plant.toml")).unwrap().site;
    assert!(plant.patrols.len() > 1 && plant.labels.len() > 12);
    assert!(is_walkable(&plant) && !leaks(&plant));
    let museum = SiteFile::read(&example("museum.toml")).unwrap().site;
    assert!(is_walkable(&museum) && !leaks(&museum));
    let [metres, seconds, paused] = round(&museum, &museum.patrols[0].guards[0]);
    // The recording is a round of 154 m with 105 s of pauses, and noise.
    assert!((metres - 154.0).abs() < 5.0 && (paused - 105.0).abs() < 10.0);
    assert!((seconds - 245.0).abs() < 1e-6);
}
