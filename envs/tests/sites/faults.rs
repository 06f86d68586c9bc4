//! Bad input gets its place, its cause and a remedy.

use crate::*;
use proptest::prelude::*;

const BLOCK: &str = "wall = [{ rectangle = [[10, 5], [20, 15]] }]\n";
const GUARD: &str = "[[patrol]]\n[[patrol.guard]]\n";

#[test]
fn names_the_line_and_the_cause() {
    let fence = "fence = [{ line = [[20, 0], [20, 20]] }]\n";
    let cases = [
        ("windw = 5".into(), (4, 1), "did you mean `window`?"),
        (
            "[intruder]\nsped = 1".into(),
            (5, 1),
            "did you mean `speed`?",
        ),
        (
            "[intruder]\nwindow = 1".into(),
            (5, 1),
            "belongs at the top",
        ),
        (
            "[intruder]\nspeed = -1".into(),
            (5, 9),
            "from 0.01 to 50, not -1.0",
        ),
        ("[intruder]\nspeed = nan".into(), (5, 9), "not NaN"),
        (
            "[intruder]\nspeed = '1 m/s'".into(),
            (5, 9),
            "without quotes or a unit",
        ),
        ("[intruder]\ndelay = 121".into(), (5, 9), "from 0 to 120"),
        ("[response]\nspread = 1".into(), (4, 1), "has no `time`"),
        (
            "metres_per_cell = 2".into(),
            (4, 19),
            "only for a .map or an image",
        ),
        ("window = ".into(), (4, 10), "not valid TOML"),
        ("window =\u{a0}5".into(), (4, 9), "remove the character"),
        ("exits = [[1, 2, 3]]".into(), (4, 10), "two numbers"),
        ("exits = [[inf, 2]]".into(), (4, 11), "not inf"),
        (
            "exits = [[50, 2]]".into(),
            (4, 10),
            "off the map, which runs from [0.0, 0.0] to [40.0, 20.0]",
        ),
        (
            "wall = [{ line = [[50, 2], [60, 2]] }]".into(),
            (4, 9),
            "this wall is off the map",
        ),
        (
            "door = [{ colour = 'red' }]".into(),
            (4, 20),
            "only a floor-plan image",
        ),
        (
            "wall = [{ line = [[20, 0], [20, 20]] }]".into(),
            (3, 10),
            "cut off from every entry",
        ),
        (
            "wall = [{ rectangle = [[0, 0], [3, 3]] }]".into(),
            (2, 12),
            "the entry at [1.0, 1.0] is inside the wall",
        ),
        (
            "water = [{ at = [38, 18], radius = 1 }]".into(),
            (3, 10),
            "is inside the water",
        ),
        (
            "camera = [{ at = [1, 1] }]".into(),
            (4, 11),
            "has no `range`",
        ),
        (
            "camera = [{ at = [1, 1], range = 5, sweep = 90 }]".into(),
            (4, 11),
            "has no `period`",
        ),
        (
            "camera = [{ at = [1, 1], range = 5, fov = 60 }]".into(),
            (4, 11),
            "has no `facing`",
        ),
        (
            format!("{BLOCK}camera = [{{ at = [15, 10], range = 5 }}]"),
            (5, 18),
            "deep inside the wall",
        ),
        (
            "sensor = [{ at = [5, 5] }]".into(),
            (4, 11),
            "`at` and `radius`",
        ),
        (
            "sensor = [{ at = [55, 5], radius = 1 }]".into(),
            (4, 11),
            "off the map",
        ),
        (
            "patrol = [{ name = 'a' }, { name = 'a' }]".into(),
            (4, 36),
            "two patrols are called",
        ),
        ("[[patrol]]\n".repeat(65), (68, 1), "limit of 64"),
        (format!("{GUARD}route = []"), (6, 9), "the route is empty"),
        (format!("{GUARD}speed = 1"), (5, 1), "has no `route`"),
        (format!("{GUARD}route = 'gone.gpx'"), (6, 9), "no such file"),
        (
            format!("{GUARD}route = [[1, 1], [1, -4]]"),
            (6, 18),
            "waypoint 2 of guard 1",
        ),
        (
            format!("{BLOCK}{GUARD}route = [[11, 9]]"),
            (7, 10),
            "inside the wall; the nearest open point is [9.9, 9.0]",
        ),
        (
            format!("{fence}{GUARD}route = [[5, 5], [30, 5]]"),
            (7, 18),
            "cannot walk from [5.0, 5.0] to [30.0, 5.0]",
        ),
    ];
    for (lines, place, words) in cases {
        let error = Folder::new().refuses(&format!("{YARD}{lines}"), words);
        assert_eq!(error.place, Some(place), "{error}");
    }
}

#[test]
fn names_what_is_missing() {
    let folder = Folder::new();
    folder.refuses("", "has no map");
    folder.refuses("map = 'gone.map'", "gone.map: no such file");
    folder.refuses("map = 'plan.dwg'", "unknown kind of map");
    folder.refuses("size = [9, 9]", "has no entry");
    folder.refuses("size = [9, 9]\nentries = [1, 1]", "has no target");
    let text = "size = [40, 20]\nentries = [1, 1]\nexits = [39, 1]
        target = { at = [5, 5], escape = true }\nwall = { line = [[20, 0], [20, 20]] }";
    folder.refuses(text, "cut off from every exit");
}

#[test]
fn names_the_place_in_a_map() {
    let map = moving_ai(&["....", "..@.", "...."]);
    for (map, place, words) in [
        (map.replace('@', "#"), (6, 3), "unknown cell '#'"),
        (map.replace('@', ""), (6, 4), "has 3 cells"),
        (
            map.replace("height 3", "height 4"),
            (7, 1),
            "ends after 3 rows",
        ),
        (map.replace("height 3", "height 2"), (7, 1), "more rows"),
        (
            map.replace("width 4", "width 99999999999"),
            (3, 1),
            "from 1 to 16384",
        ),
        (String::new(), (1, 1), "starts with"),
    ] {
        let error = Folder::new()
            .with("a.map", map)
            .refuses("map = 'a.map'", words);
        assert!(
            error.file.ends_with("a.map") && error.place == Some(place),
            "{error}"
        );
    }
}

#[test]
fn refuses_what_is_past_a_limit() {
    let folder = Folder::new()
        .with("deep.geojson", "[".repeat(100_000))
        .with("deep.gpx", "<gpx>".repeat(100_000))
        .with("deep.yaml", "[".repeat(100_000))
        .with("vast.pgm", "P5 60000 60000 255 ");
    folder.refuses(&format!("window = {}", "[".repeat(100_000)), "site.toml");
    folder.refuses("map = 'deep.geojson'", "not valid GeoJSON");
    folder.refuses("map = 'deep.yaml'", "not a ROS map");
    folder.refuses("map = 'vast.pgm'", "60000 by 60000 pixels");
    folder.refuses(
        &format!("{YARD}{GUARD}route = 'deep.gpx'"),
        "nested over 64 deep",
    );
    let vast = YARD.replace("[40, 20]", "[9000, 9000]");
    folder.refuses(
        &format!("{vast}resolution = 1"),
        "set a coarser `resolution`",
    );
    let guards = "[[patrol.guard]]\nroute = [1, 1]\n".repeat(1000);
    let camera = "camera = { at = [1, 1], range = 5 }";
    folder.refuses(
        &format!("{YARD}{camera}\n[[patrol]]\n{guards}"),
        "limit of 1000",
    );
    let fences = (0..70).map(|n| format!("[[fence]]\nline = [[5, 5], [6, 6]]\ndelay = {n}\n"));
    folder.refuses(
        &format!("{YARD}{}", fences.collect::<String>()),
        "over 64 kinds",
    );
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(300))]

    #[test]
    fn any_numbers_give_a_sound_site_or_a_message(
        numbers in prop::collection::vec(prop_oneof![
            30 => (0..=80).prop_map(|n| f64::from(n) / 4.0),
            1 => prop::sample::select(vec![-1.0, 1e-300, 1e9, -1e9, 20.0, 0.0]),
        ], 28),
        resolution in prop::sample::select(vec![0.3, 1.0, 7.0, 100.0]),
    ) {
        let template = "entries = [#, #]\ntarget = [#, #]\nwall = { polygon = [[#, #], [#, #], [#, #]] }
            door = { line = [[#, #], [#, #]] }\ngate = { at = [#, #] }
            camera = { at = [#, #], range = 5, facing = 10 }\nsensor = { rectangle = [[#, #], [#, #]] }
            patrol = { guard = { route = [[#, #], [#, #], [9, 9]] } }";
        let fill = |text: String, number| text.replacen('#', &format!("{number:?}"), 1);
        let text = numbers.iter().fold(template.to_owned(), fill);
        match Folder::new().parse(&format!("size = [20, 20]\nresolution = {resolution:?}\n{text}")) {
            Err(error) => prop_assert!(error.place.is_some()),
            Ok(SiteFile { site, .. }) => {
                let terrain = |at| site.ground.terrain(site.ground.cell_at(at).unwrap());
                prop_assert_eq!(&terrain(site.entries[0].at).name, "open");
                prop_assert_eq!(&terrain(site.targets[0].at).name, "open");
                prop_assert!(!terrain(site.cameras[0].at).stops_sight);
                prop_assert!(site.sensors[0].cells.is_sorted() && is_walkable(&site));
                for stop in &site.patrols[0].guards[0].stops {
                    prop_assert!(!terrain(stop.at).stops_guards);
                }
            }
        }
    }
}
