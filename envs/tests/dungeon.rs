//! The dungeon's maps, logs and rules.

use proptest::prelude::*;
use seta_core::{Action, Env, Trace};
use seta_envs::InputError;
use seta_envs::dungeon::{Dungeon, Keys, OBSERVED, Quest, SIGNALS, Sight, read_log};
use std::path::Path;

const RIGHT: u32 = 1;
const ATTACK: u32 = 9;

/// A corridor two cells wide, with this as its upper row.
fn corridor(row: &str) -> String {
    let (wall, floor) = ("x".repeat(row.len() + 2), ".".repeat(row.len()));
    format!("{wall}\nx{row}x\nx{floor}x\n{wall}\n")
}

fn play(row: &str, policy: impl Fn(u32) -> u32) -> Trace {
    let mut tick = 0;
    let mut agent = |_: &[f32]| {
        tick += 1;
        Action::Discrete(policy(tick))
    };
    let dungeon = Dungeon::parse("map", &corridor(row)).unwrap();
    dungeon.record(&mut agent)
}

fn events(trace: &Trace) -> Vec<&str> {
    trace.events.iter().map(|e| e.name.as_str()).collect()
}

fn last(trace: &Trace, signal: &str) -> f32 {
    *trace.signals[signal].last().unwrap()
}

fn with_file<T>(text: &str, read: impl Fn(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    read(file.path())
}

fn assert_fault(error: InputError, place: (usize, usize), words: &str) {
    assert_eq!(error.place, Some(place), "{error}");
    assert!(error.message.contains(words), "{error}");
}

#[test]
fn a_walk_meets_each_thing_in_turn() {
    let trace = play("p..m..1..A..^..^...r...0", |_| RIGHT);
    let expected = "coin button door goal fire fire fire fire food clear";
    assert_eq!(events(&trace).join(" "), expected);
    assert_eq!(last(&trace, "health"), 100.0 - 4.0 * 3.0 + 10.0);
    assert_eq!(last(&trace, "coins"), 1.0);
    assert_eq!(trace.time[8], 1.0);
    assert_eq!(trace.x[8] - trace.x[0], 6.0);
    assert_eq!(trace.signals.len(), SIGNALS.len());
    assert!(trace.signals.values().all(|c| c.len() == trace.time.len()));
}

#[test]
fn a_door_holds_until_its_own_button_is_pressed() {
    let trace = play("p..2..A.1.0", |_| RIGHT);
    assert_eq!(events(&trace), ["goal", "button", "out of time"]);
    assert_eq!(trace.time.last(), Some(&600.0));
}

#[test]
fn signals_tell_of_what_is_in_view() {
    let trace = play("p....m....m.......r...........f.....0", |_| 0);
    let first = |signal: &str| trace.signals[signal][0];
    assert_eq!([first("coin_distance"), first("coin_count")], [104.0, 2.0]);
    assert_eq!(first("coin_weight"), 10.0 / 104.0 + 10.0 / 204.0);
    for unseen in ["food_distance", "enemy_distance", "goal_distance"] {
        assert_eq!(first(unseen), f32::INFINITY);
    }
    assert_eq!(trace.signals["food_unseen"][20], 2.0);
    assert_eq!(last(&trace, "coin_unseen"), 0.0);
}

#[test]
fn an_enemy_kills_the_idle_and_falls_to_five_cuts() {
    let idle = play("p.......f...........0", |_| 0);
    assert_eq!(idle.ending(), Some("death"));
    assert_eq!(events(&idle).iter().filter(|&&e| e == "hurt").count(), 20);

    let armed = play("p.......f...........0", |tick| match tick {
        ..400 if tick % 3 == 0 => ATTACK,
        ..400 => 0,
        _ => RIGHT,
    });
    let totals = ["health", "kills", "damage"].map(|signal| last(&armed, signal));
    assert_eq!(totals, [100.0, 1.0, 50.0]);
    assert!(armed.succeeded());
}

#[test]
fn an_enemy_sleeps_until_the_player_is_within_ten_cells() {
    let trace = play("p..........f........0", |_| 0);
    assert_eq!(events(&trace), ["enemy", "out of time"]);
    assert_eq!(last(&trace, "enemy_distance"), 220.0);
}

#[test]
fn separators_and_line_ends_change_nothing() {
    let plain = corridor("p.m.f.0");
    let expected = Dungeon::parse("map", &plain).unwrap().picture();
    for separator in [";", ",", "\t"] {
        let row = |line: &str| line.replace("", separator)[1..].to_owned() + "\r\n";
        let text: String = plain.lines().map(row).collect();
        assert!(with_file(&text, Dungeon::is_map));
        assert_eq!(with_file(&text, Dungeon::read).unwrap().picture(), expected);
    }
}

#[test]
fn other_files_are_no_maps_but_one_with_a_slip_is() {
    let table = format!("time,x,y,hp\n{}", "0.1,2.0,3.0,100\n".repeat(50));
    let level = "-----o---\n-M--xx--F\nXXXXXXXXX\n";
    for other in [table.as_str(), level, ""] {
        assert!(!with_file(other, Dungeon::is_map), "{other}");
    }
    assert!(with_file(&corridor("p..?..0"), Dungeon::is_map));
}

#[test]
fn faults_of_maps_have_their_place() {
    for (row, place, words) in [
        ("p..?..0", (2, 5), "unknown character `?`"),
        ("p..p..0", (2, 5), "second player"),
        ("p..B1.0", (2, 5), "no button `2`"),
        ("px....0", (2, 2), "two cells by two"),
        ("p......", (1, 1), "no goal"),
        ("......0", (1, 1), "no player"),
        (&".".repeat(600), (1, 513), "limit"),
    ] {
        let error = Dungeon::parse("map", &corridor(row)).unwrap_err();
        assert_fault(error, place, words);
    }
}

#[test]
fn of_two_opposite_keys_the_later_wins() {
    let text = "[]\n[0]\n[1, 'dd']\n[2, 'ad', ' ']\n[3, 'wd']\n[4, 'au']\n[5, 'du', 'wu']\n";
    assert_eq!(with_file(text, read_log).unwrap(), [0, 1, 11, 8, 7, 0]);
}

#[test]
fn faults_of_logs_have_their_line() {
    for (text, line, words) in [
        ("[]\n[0]\n[1, 'qd']\n", 3, "`qd` is no key"),
        ("[0]\n[1]\n[0]\n", 3, "tick 0 follows tick 1"),
        ("[0]\n[1, 'd", 2, "looks like"),
        ("[]\n", 1, "no ticks"),
    ] {
        assert_fault(with_file(text, read_log).unwrap_err(), (line, 1), words);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        ..ProptestConfig::default()
    })]

    /// The map has no outer wall.
    #[test]
    fn any_keys_keep_the_player_on_open_ground(
        rows in prop::collection::vec("[.......xfmr^]{9}", 6),
        presses in prop::collection::vec((0..18_u32, 1..12_usize), 40),
    ) {
        let text = format!("p........\n........0\n{}", rows.join("\n"));
        let dungeon = Dungeon::parse("map", &text).unwrap();
        let (picture, mut quest) = (dungeon.picture(), Quest::new(&dungeon));
        let (mut first, mut seen) = ([0.0; OBSERVED], [0.0; OBSERVED]);
        quest.observe(&mut first);
        for (action, ticks) in presses {
            prop_assert_eq!(u32::from(Keys::of(action).number()), action);
            for _ in 0..ticks {
                quest.step(&Action::Discrete(action));
            }
            let [x, y] = quest.position().map(|at| at as u32);
            let look = &picture.looks[usize::from(picture.cells[(y * picture.width + x) as usize])];
            prop_assert!(x < picture.width && look.name != "wall");
            quest.observe(&mut seen);
            let [x, y] = quest.place;
            let apart = Sight(&seen).enemies().map(|at| (at[0] - x).pow(2) + (at[1] - y).pow(2));
            prop_assert!(apart.is_sorted());
            prop_assert!((0.0..=100.0).contains(&Sight(&seen).health()));
        }
        quest.reset(None);
        quest.observe(&mut seen);
        prop_assert_eq!(seen, first);
    }
}
