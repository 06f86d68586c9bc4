//! Published maps, tracks and shortest paths, where they are at hand.

use crate::*;
use std::fs::read_to_string;

fn data(test: &str) -> Option<PathBuf> {
    let data = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/sites");
    if !data.is_dir() {
        // Not `eprintln!`, which the test runner would hide.
        let note = format!("SKIPPED {test}: no {}\n", data.display());
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    }
    data.is_dir().then_some(data)
}

/// A site on a map, whose entry and target are the open point that a message offers near `guess`.
fn open(
    data: &std::path::Path,
    map: &str,
    guess: Point,
    more: &str,
) -> Result<SiteFile, InputError> {
    let parse = |at: &str| {
        let text = format!("map = '{map}'\nentries = {at}\ntarget = {at}\n{more}");
        SiteFile::parse("site.toml", &text, data)
    };
    parse(&format!("{guess:?}")).or_else(|error| match error.message.split_once("open point is ") {
        Some((_, offered)) => parse(offered),
        None => Err(error),
    })
}

#[test]
fn ways_are_as_long_as_the_benchmarks_say() {
    let Some(data) = data("ways_are_as_long_as_the_benchmarks_say") else {
        return;
    };
    let mut count = 0;
    for entry in std::fs::read_dir(data.join("movingai")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() != "scen" {
            continue;
        }
        let text = read_to_string(path).unwrap();
        let rows: Vec<Vec<_>> = text
            .lines()
            .skip(1)
            .map(|row| row.split('\t').collect())
            .collect();
        let map = format!("movingai/{}", rows[0][1].rsplit('/').next().unwrap());
        let ground = open(&data, &map, [0.5, 0.5], "resolution = 1")
            .unwrap()
            .site
            .ground;
        for row in rows.iter().filter(|row| row.len() == 9) {
            let number = |index: usize| row[index].parse::<f64>().unwrap();
            let [from, to] = [4, 6].map(|index| [number(index) + 0.5, number(index + 1) + 0.5]);
            assert!(
                (ground.grid_distance(from, to).unwrap() - number(8)).abs() < 1e-3,
                "{row:?}"
            );
            count += 1;
        }
    }
    assert!(count > 3000);
}

#[test]
fn real_maps_are_read() {
    let Some(data) = data("real_maps_are_read") else {
        return;
    };
    let wall_share = |site: &Site| {
        let walls = site.ground.cells.iter().filter(|&&cell| cell == 1);
        walls.count() as f64 / site.ground.cells.len() as f64
    };
    let ros = ["1r5", "cumberland", "example", "grid"];
    let ros = ros.map(|name| (format!("ros/maps/{name}/{name}.yaml"), [0.0; 2]));
    let outlines = [
        (
            "geojson/bubenec_blocks.geojson".to_owned(),
            [14.403, 50.103],
        ),
        (
            "geojson/solaris_houses_utm16n.geojson".to_owned(),
            [733_800.0, 3_725_000.0],
        ),
    ];
    for (map, guess) in ros.into_iter().chain(outlines) {
        let file = open(&data, &map, guess, "").unwrap();
        let ground = &file.site.ground;
        println!(
            "{map}: {} by {} of {} m; {:?}",
            ground.width, ground.height, ground.metres, file.notes
        );
        assert!((0.01..0.9).contains(&wall_share(&file.site)), "{map}");
    }
    let error = open(&data, "ros/maps/ctcv/ctcv.yaml", [0.0; 2], "")
        .map(|_| ())
        .unwrap_err();
    assert!(error.message.contains("ctcv_map.pgm: no such file"));
}

#[test]
fn real_tracks_are_read() {
    let Some(data) = data("real_tracks_are_read") else {
        return;
    };
    for (route, [lon, lat]) in [
        ("'gpx/route.gpx'", [13.73, 45.28]),
        ("'gpx/track-with-empty-segment.gpx'", [6.08, 50.78]),
        (
            "{ file = 'gpx/cerknicko-jezero.gpx', name = 'ACTIVE LOG #2' }",
            [14.36, 45.77],
        ),
        (
            "{ file = 'gpx/cerknicko-without-times.gpx', name = 'ACTIVE LOG #2' }",
            [14.36, 45.77],
        ),
    ] {
        let east = lon + 10.0 / (111.5 * f64::to_radians(lat).cos());
        let text = format!(
            "size = [20000, 20000]\nresolution = 20\nentries = [1, 1]\ntarget = [2, 2]
            control = [
                {{ at = [10000, 10000], lat = {lat}, lon = {lon} }},
                {{ at = [20000, 10000], lat = {lat}, lon = {east} }},
            ]
            patrol.guard.route = {route}"
        );
        let file = SiteFile::parse("site.toml", &text, &data).unwrap();
        let [metres, seconds, _] = round(&file.site, &file.site.patrols[0].guards[0]);
        println!("{seconds:.0} s; {:?}", file.notes);
        assert!(
            metres > 100.0 && (0.3..6.0).contains(&(metres / seconds)),
            "{route}"
        );
    }
}
