//! A site file that is written again with one more patrol.

use crate::*;
use seta_envs::patrol::{Chance, Patrol};

/// Amends the file with a changed copy of a patrol, and reads it back from another folder.
fn round_trip(file: &SiteFile, base: usize) -> String {
    let mut patrol = Patrol {
        name: "the \"best\"".into(),
        ..file.site.patrols[base].clone()
    };
    for guard in &mut patrol.guards {
        guard.offset = 12.5;
        guard.random = Chance {
            start: true,
            pause: 3.0,
            reverse: 0.25,
        };
        guard.stops[0].pause = 7.25;
        guard.stops[0].speed = 0.75;
    }
    let out = Folder::new();
    let text = file.amended(base, &patrol, &out.path("not/yet/../there"));
    let out = out.with("not/there/site.toml", &text);
    let mut site = SiteFile::read(&out.path("not/there/site.toml"))
        .expect(&text)
        .site;
    let mut read = site.patrols.pop().unwrap();
    assert!(site == file.site, "{text}");
    let stops = read.guards.iter_mut().flat_map(|guard| &mut guard.stops);
    for (stop, written) in stops.zip(patrol.guards.iter().flat_map(|guard| &guard.stops)) {
        assert!((stop.speed - written.speed).abs() + (stop.pause - written.pause).abs() < 2e-6);
        (stop.speed, stop.pause) = (written.speed, written.pause);
    }
    assert_eq!(read, patrol, "{text}");
    text
}

fn patrol(to: impl Fn(Point) -> Point) -> String {
    let [a, b, c] = [[11.13, 5.07], [33.3, 35.1], [20.0, 7.0]].map(to);
    format!(
        "[[patrol]]\nname = 'idle'\n[[patrol]] # the second
        [[patrol.guard]]\nroute = [{a:?}, {b:?}]
        [[patrol.guard]]\nroute = {c:?}\nfacing = 45
        [[patrol.camera]]\nat = {c:?}\nrange = 9\nsweep = 90\nperiod = 20\ndetection = 0.5
        [[patrol.camera]]\nat = {a:?}\nrange = 9
        [[patrol.sensor]]\nline = [{a:?}, {c:?}] # buried
        [intruder]\nspeed = 2\n# the end"
    )
}

#[test]
fn the_patrol_reads_back_in_every_frame() {
    let utm = |[x, y]: Point| [x + 733_000.0, y + 3_725_000.0];
    for to in [&geojson::degrees as &dyn Fn(Point) -> Point, &utm] {
        let folder = Folder::new().with("map.geojson", geojson::compound(to).to_string());
        let text = round_trip(&folder.read(&(geojson::site_text(to) + &patrol(to))), 1);
        assert!(text.contains("# the second") && text.contains("# the end"));
    }
    let folder = Folder::new()
        .with(
            "a.map",
            moving_ai(&["......", "......", "..@@..", "......", "......", "......"]),
        )
        .with(
            "ros/a.yaml",
            "image: a.pgm\nresolution: 25\norigin: [-9, -20, 0.3]",
        )
        .with("ros/a.pgm", format!("P2 3 3 255 {}", "255 ".repeat(9)));
    for map in [
        "map = 'a.map'\nmetres_per_cell = 7",
        "map = 'ros/a.yaml'",
        "size = [50, 50]",
    ] {
        let text = format!(
            "{map}\nentries = [1, 1]\ntarget = [2, 2]\n{}",
            patrol(|at| at)
        );
        round_trip(&folder.read(&text), 1);
    }
    round_trip(&SiteFile::read(&example("museum.toml")).unwrap(), 0);
}

#[test]
fn any_way_to_write_patrols_can_be_added_to() {
    for patrols in [
        "",
        "patrol = []",
        "patrol = [{ sensor = [{ at = [5, 5], radius = 2 }], guards = [{ route = [5, 5] }] }]
        window = 5",
        "patrol.guard.route = [5, 5]\npatrol.sensor.line = [[1, 1], [5, 5]]\nwindow = 5",
        "[patrol]\nname = 'a'\n[[patrol.guard]]\nroute = [5, 5]\n[intruder]\nspeed = 2",
        "[[patrols]]\n[[patrols.guards]]\nroute = [5, 5]",
    ] {
        round_trip(&Folder::new().read(&format!("{YARD}{patrols}")), 0);
    }
}

#[test]
fn a_name_that_is_taken_gets_a_number() {
    let folder = Folder::new();
    let file = folder.read(&format!("{YARD}patrol.name = 'best'"));
    let text = file.amended(0, &file.site.patrols[0], &folder.path(""));
    assert_eq!(folder.read(&text).site.patrols[1].name, "best 2");
}
