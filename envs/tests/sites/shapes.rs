//! Walls, fences, doors and gates that are drawn as shapes.

use crate::*;
use seta_envs::patrol::Passage;

#[test]
fn each_kind_stops_what_it_should() {
    let site = read(&format!(
        "{YARD}fence = {{ line = [[20, 0], [20, 20]] }}
        door = {{ line = [[20, 2], [20, 4]] }}
        gate = {{ name = 'main gate', line = [[20, 8], [20, 12]], delay = 25 }}"
    ));
    let kinds = site.ground.terrains[2..].iter();
    let kinds: Vec<_> = kinds
        .map(|t| (&*t.name, t.passage, t.stops_guards, t.stops_sight))
        .collect();
    let expected = [
        ("fence", Passage::Slow(30.0), true, false),
        ("main gate", Passage::Slow(25.0), false, false),
        ("door", Passage::Slow(10.0), false, true),
    ];
    assert_eq!(kinds, expected);
    assert_eq!(site.labels[0].name, "main gate");
}

/// A barrier right across a site at any angle, and the door in any of the ways to draw one.
#[test]
fn a_barrier_has_no_holes_and_a_door_on_it_opens_it() {
    let mut dice = Dice::new(1);
    for case in 0..600 {
        let turn = match case % 7 {
            0 => f64::from(case / 7 % 8) * std::f64::consts::FRAC_PI_4,
            _ => dice.between(0.0, std::f64::consts::TAU),
        };
        let (sin, cos) = turn.sin_cos();
        let middle = [0; 2].map(|_| (dice.between(19.0, 21.0) * 4.0).round() / 4.0);
        let at = |along: f64, across: f64| {
            [
                middle[0] + along * cos - across * sin,
                middle[1] + along * sin + across * cos,
            ]
        };
        let band = |long: f64, wide: f64| {
            [
                at(-long, -wide),
                at(long, -wide),
                at(long, wide),
                at(-long, wide),
            ]
        };
        let half = [0.0, 0.02, 0.3, 0.6][case as usize % 4];
        let barrier = match half {
            0.0 => format!("fence = {{ line = {:?} }}", [at(-40.0, 0.0), at(40.0, 0.0)]),
            _ => format!("wall = {{ polygon = {:?} }}", band(40.0, half)),
        };
        let (aside, long) = (
            dice.between(-half - 0.1, half + 0.1),
            dice.between(0.4, 2.0),
        );
        let door = match case % 5 {
            0 => format!("at = {:?}", at(0.0, aside)),
            1 => format!("polygon = {:?}", band(long, 0.05)),
            2 => format!("line = {:?}", [at(0.0, -half - 0.01), at(0.0, half + 0.01)]),
            _ => format!("line = {:?}", [at(-long, aside), at(long, aside)]),
        };
        let text = format!(
            "size = [40, 40]\nresolution = {}\nentries = {:?}\ntarget = {:?}\n{barrier}\n",
            [0.2, 0.5, 2.0][case as usize % 3],
            at(0.0, -12.0),
            at(0.0, 12.0),
        );
        let text = format!("{text}door = {{ {door} }}");
        let site = read(&text);
        assert!(is_walkable(&site) && !leaks(&site), "{text}");
    }
}

#[test]
fn a_door_in_a_doorway_leaves_the_walls_around_it() {
    let site = read(&format!(
        "{YARD}door = {{ line = [[20, 9], [20, 10]] }}
        wall = [
            {{ line = [[20, 0], [20, 9]] }},
            {{ line = [[20, 10], [20, 20]] }},
            {{ line = [[20, 8.9], [40, 8.9]] }},
        ]"
    ));
    assert!(is_walkable(&site) && !leaks(&site));
    assert_eq!(
        site.ground
            .walk(site.entries[0].at, cells(&site, [30.0, 5.0])),
        None
    );
}

#[test]
fn a_door_that_opens_nothing_is_reported() {
    let text = "wall = { rectangle = [[10, 5], [20, 15]] }\ndoor = { line = [[10, 9], [10, 11]] }";
    let file = Folder::new().read(&format!("{YARD}{text}"));
    assert!(says(
        &file,
        "The door at [10.0, 10.0] does not divide two sides"
    ));
    assert_eq!(terrain_at(&file.site, [10.5, 10.0]), "wall");
}

#[test]
fn an_area_takes_just_the_cells_that_it_overlaps() {
    let site = read(&format!(
        "resolution = 0.2\n{YARD}wall = {{ rectangle = [[3, 3], [4, 3.7]] }}"
    ));
    assert_eq!(
        site.ground.cells.iter().filter(|&&cell| cell == 1).count(),
        5 * 4
    );
}

#[test]
fn a_point_beside_a_wall_stays_on_its_side() {
    let text = "size = [40, 20]\nresolution = 2\nentries = [20.2, 9]\ntarget = [20.4, 9]
        fence = { line = [[20.3, 0], [20.3, 20]] }";
    let file = Folder::new().read(text);
    let written = |at| file.site.frame.written(at);
    assert_eq!(written(file.site.entries[0].at), "[19.0, 9.0]");
    assert_eq!(written(file.site.targets[0].at), "[23.0, 9.0]");
    assert!(says(&file, "Moved the target"));
}

#[test]
fn cells_are_a_round_share_of_the_longer_side() {
    for (side, metres) in [
        (20, 0.1),
        (100, 0.2),
        (240, 0.5),
        (600, 1.0),
        (5000, 2.0),
        (90_000, 10.0),
    ] {
        let site = read(&format!(
            "size = [{side}, 20]\nentries = [1, 1]\ntarget = [9, 9]"
        ));
        assert_eq!(site.ground.metres, metres);
    }
}

#[test]
fn cells_are_finer_where_the_usual_ones_close_a_gap() {
    let text = "size = [1000, 100]\nentries = [1, 1]\ntarget = [900, 9]
        wall = [{ line = [[500, 0], [500, 50.5]] }, { line = [[500, 52.9], [500, 100]] }]";
    let file = Folder::new().read(text);
    assert!(file.site.ground.metres == 1.0 && says(&file, "would close a passage"));
}

#[test]
fn doors_and_fences_that_end_on_a_wall_do_not_weaken_it() {
    for kind in ["door", "gate", "fence"] {
        let text = format!("{YARD}wall.line = [[0, 3], [40, 3]]\n{kind}.line = [[20, 0], [20, 3]]");
        Folder::new().refuses(&text, "cut off");
        let site = read(&text.replace("[38, 18]", "[38, 1]"));
        assert!(!leaks(&site) && is_walkable(&site) == (kind != "fence"));
    }
}
