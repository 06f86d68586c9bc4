//! Rounds from GPX recordings.

use crate::*;

/// Corners, each with the seconds of its pause: 280 m and, at 1.25 m/s, 314 s.
const ROUND: [(Point, f64); 5] = [
    ([20.0, 20.0], 0.0),
    ([100.0, 20.0], 60.0),
    ([100.0, 80.0], 0.0),
    ([20.0, 80.0], 30.0),
    ([20.0, 20.0], 0.0),
];

/// Ties a site in plain metres to the Earth, north up.
pub fn controls() -> String {
    let [lon, lat] = geojson::degrees([100.0, -100.0]);
    format!(
        "control = [{{ at = [0, 0], lat = 50, lon = 14 }},
        {{ at = [100, 100], lat = {lat}, lon = {lon} }}]\n"
    )
}

/// A place for each second, with noise of which the share `memory` lasts to the next.
fn recorded(corners: &[(Point, f64)], noise: f64, memory: f64, seed: u64) -> Vec<Point> {
    let mut places = vec![corners[0].0];
    for pair in corners.windows(2) {
        let [(from, _), (to, pause)] = [pair[0], pair[1]];
        let seconds = (distance(from, to) / 1.25).round();
        for second in 1..=(seconds + pause) as u32 {
            let share = (f64::from(second) / seconds).min(1.0);
            places.push([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share));
        }
    }
    let mut dice = Dice::new(seed);
    let mut error = [0; 2].map(|_| noise * dice.normal());
    for place in &mut places {
        error =
            error.map(|old| memory * old + noise * (1.0 - memory * memory).sqrt() * dice.normal());
        *place = [place[0] + error[0], place[1] + error[1]];
    }
    places
}

fn clock(second: usize) -> String {
    format!("2024-05-17T22:{:02}:{:02}", second / 60, second % 60)
}

fn utc(second: usize) -> Option<String> {
    Some(format!("{}Z", clock(second)))
}

fn gpx(places: &[Point], time: impl Fn(usize) -> Option<String>) -> String {
    let point = |(second, &[x, y]): (usize, &Point)| {
        let [lon, lat] = geojson::degrees([x, -y]);
        let time = time(second).map(|time| format!("<time>{time}</time>"));
        format!(
            "<trkpt lat=\"{lat:.8}\" lon=\"{lon:.8}\">{}</trkpt>\n",
            time.unwrap_or_default()
        )
    };
    let points: String = places.iter().enumerate().map(point).collect();
    format!("<gpx version=\"1.1\"><trk><trkseg>\n{points}</trkseg></trk></gpx>")
}

fn text(more: &str) -> String {
    let site = "size = [120, 100]\nresolution = 0.5\nentries = [1, 1]\ntarget = [2, 2]";
    format!(
        "{site}\n{}patrol.guard.route = 'round.gpx'\n{more}",
        controls()
    )
}

fn walked(gpx: &str, more: &str) -> (SiteFile, Guard, [f64; 3]) {
    let file = Folder::new().with("round.gpx", gpx).read(&text(more));
    let guard = file.site.patrols[0].guards[0].clone();
    let totals = round(&file.site, &guard);
    (file, guard, totals)
}

#[test]
fn every_way_to_write_a_track_gives_the_same_round() {
    let places = recorded(&ROUND, 0.0, 0.0, 0);
    let clean = gpx(&places, utc);
    let is_inside_a_leg = |second| second < 3 || (10..20).contains(&second) || second > 310;
    for variant in [
        clean.clone(),
        gpx(&places, |second| Some(clock(second))),
        gpx(&places, |second| {
            Some(format!("{}{}", clock(second), [".000Z", "Z"][second % 2]))
        }),
        gpx(&places, |second| {
            Some(format!("{}.250+02:00", clock(second)))
        }),
        gpx(&places, |second| {
            utc(second).filter(|_| !is_inside_a_leg(second))
        }),
        clean.replace(" version=\"1.1\"", ""),
        clean.replace("<trk>", "<trk><trkseg/></trk><trk><trkseg></trkseg>"),
        clean.replacen("</trkpt>", "</trkpt></trkseg><trkseg>", 9),
        clean
            .replace("</", "\0")
            .replace('<', "<g:")
            .replace('\0', "</g:"),
    ] {
        let (file, guard, _) = walked(&variant, "");
        assert_eq!(guard.stops.len(), 4, "{variant:.300}");
        for (stop, (at, pause)) in guard.stops.iter().zip(ROUND) {
            assert!(distance(file.site.frame.site.apply(stop.at), at) < 0.02);
            assert!((stop.pause - pause).abs() < 0.01 && (stop.speed - 1.25).abs() < 0.01);
        }
    }
}

#[test]
fn noise_neither_lengthens_the_round_nor_turns_the_guard() {
    for (noise, memory) in [(0.5, 0.0), (2.0, 0.0), (4.0, 0.0), (2.0, 0.8), (2.0, 0.97)] {
        for seed in 0..20 {
            let mut places = recorded(&ROUND, noise, memory, seed);
            places[150][0] += 40.0;
            let (_, guard, [metres, seconds, paused]) = walked(&gpx(&places, utc), "");
            let case = format!(
                "{noise} {memory} {seed}: {metres} {seconds} {paused} {:?}",
                guard.stops
            );

            assert!((metres / 280.0 - 1.0).abs() < 0.08, "{case}");
            assert!((seconds - 314.0).abs() < 1e-6, "{case}");
            assert!((paused - 90.0).abs() < 25.0, "{case}");
            // The round goes clockwise about the middle of the yard, and so must every leg.
            for (stop, next) in guard.stops.iter().zip(guard.stops.iter().cycle().skip(1)) {
                let [[x, y], [u, v]] = [stop.at, next.at].map(|at| [at[0] - 120.0, at[1] - 100.0]);
                assert!(x * v - y * u > 0.0 && stop.speed < 2.2, "{case}");
            }
        }
    }
}

#[test]
fn drift_through_a_wall_is_put_back_on_the_right_side() {
    // The guard keeps 1 m inside a wall, whose only gap is far from the round.
    let wall = "wall.line = [[5, 19], [101, 19], [101, 81], [5, 81]]";
    let mut moved = 0;
    for seed in 0..20 {
        let (file, guard, [metres, ..]) =
            walked(&gpx(&recorded(&ROUND, 1.5, 0.9, seed), utc), wall);
        assert!((metres / 280.0 - 1.0).abs() < 0.08, "{seed}: {metres}");
        let mut stops = guard
            .stops
            .iter()
            .map(|stop| file.site.frame.site.apply(stop.at));
        assert!(
            stops.all(|[x, y]| x < 101.0 && (19.0..81.0).contains(&y)),
            "{seed}"
        );
        moved += usize::from(says(&file, "drifts into or through walls"));
    }
    assert!(moved > 10);
}

#[test]
fn a_sparse_track_keeps_its_corners_and_times() {
    let places = [ROUND[0].0, ROUND[1].0, ROUND[1].0, ROUND[2].0];
    let sparse = gpx(&places, |index| utc([0, 80, 140, 170][index]));
    for file in [
        sparse.clone(),
        sparse.replace("trkpt", "rtept").replace("trk>", "rte>"),
    ] {
        let (file, guard, [metres, ..]) =
            walked(&file.replace("<trkseg>", "").replace("</trkseg>", ""), "");
        let stops: Vec<_> = guard
            .stops
            .iter()
            .map(|s| (s.pause, (s.speed * 100.0).round()))
            .collect();
        assert_eq!(stops, [(0.0, 100.0), (60.0, 200.0), (0.0, 100.0)]);
        assert!((metres - 240.0).abs() < 0.1 && says(&file, "100 m are the way back"));
    }
    let (_, guard, [.., paused]) = walked(&sparse, "patrol.guard.speed = 3");
    assert!(paused == 60.0 && guard.stops.iter().all(|stop| stop.speed == 3.0));
}

#[test]
fn a_track_without_times_is_walked_at_the_guards_speed() {
    for noise in [0.0, 2.0] {
        let (file, guard, [metres, _, paused]) =
            walked(&gpx(&recorded(&ROUND, noise, 0.0, 1), |_| None), "");
        assert!((metres / 280.0 - 1.0).abs() < 0.03 && paused == 0.0 && says(&file, "no times"));
        assert!(guard.stops.len() == 4 && guard.stops.iter().all(|stop| stop.speed == 1.4));
    }
}

#[test]
fn a_guard_who_only_stands_has_one_stop() {
    for places in [
        vec![[9.0, 9.0]],
        recorded(&[([9.0, 9.0], 0.0), ([9.0, 9.0], 300.0)], 2.0, 0.0, 1),
    ] {
        assert_eq!(walked(&gpx(&places, utc), "").1.stops.len(), 1);
    }
}

#[test]
fn a_faulty_track_names_its_point() {
    let places = [ROUND[0].0, ROUND[1].0, ROUND[2].0];
    let clean = gpx(&places, |index| utc(60 * index));
    let refuses = |gpx: &str, words| {
        Folder::new()
            .with("round.gpx", gpx)
            .refuses(&text(""), words)
    };
    for (from, to, line, words) in [
        ("22:02:00", "22:00:30", 4, "point 3 is earlier than point 2"),
        ("22:01:00", "22:00:01", 3, "point 2 is reached at 80 m/s"),
        (
            "2024-05-17T22:01",
            "17/05/2024 22:01",
            3,
            "the time of point 2",
        ),
        ("lat=\"49.", "lat=\"49,", 2, "point 1 needs `lat`"),
        ("</trkseg></trk></gpx>", "", 5, "breaks off"),
        ("</trkseg>", "</trk>", 5, "not valid XML"),
    ] {
        let error = refuses(&clean.replace(from, to), words);
        assert!(
            error.file.ends_with("round.gpx") && error.place.unwrap().0 == line,
            "{error}"
        );
    }
    refuses("<gpx/>", "no track or route");
    refuses(
        &clean
            .replace("lat=", "l=")
            .replace("lon=", "lat=")
            .replace("l=", "lon="),
        "swapped",
    );
    refuses(&clean.replace("lon=\"14", "lon=\"15"), "off the map");
}

#[test]
fn one_of_several_tracks_is_chosen_by_name() {
    let named = |name: &str, places: &[Point]| {
        gpx(places, |_| None).replace("<trk>", &format!("<trk><name>{name}</name>"))
    };
    let both = named("day", &[[5.0, 5.0]]) + &named("dusk &amp; night", &[[5.0, 5.0], [9.0, 5.0]]);
    let folder = Folder::new().with("round.gpx", both.replace("</gpx><gpx version=\"1.1\">", ""));
    folder.refuses(&text(""), "among \"day\", \"dusk & night\"");
    let chosen = text("").replace(
        "'round.gpx'",
        "{ file = 'round.gpx', name = 'dusk & night' }",
    );
    assert_eq!(
        folder.read(&chosen).site.patrols[0].guards[0].stops.len(),
        2
    );
}
