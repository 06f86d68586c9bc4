//! `seta init`, `progression`, `diff`, `calibrate` and `rank --watch`.

use crate::desk::Desk;
use crate::rank::gap;
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn init_writes_its_guesses_and_never_over_a_file() {
    let map = fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/game/levels/2-meadow.tmx"),
    )
    .unwrap();
    let desk = Desk::with(&[("maps/a\"b.tmx", &map.replace("Goal", "Sign"))]);
    let first = desk.json("init maps", 0);
    assert_eq!(first["names"]["Brambles"]["meaning"], Value::Null);
    assert_eq!(
        (
            &first["levels"][0]["start_guessed"],
            &first["levels"][0]["exit_guessed"]
        ),
        (&json!(false), &json!(true))
    );
    let preview = desk
        .path("results/init-001")
        .join(first["levels"][0]["preview"].as_str().unwrap());
    assert!(fs::read(preview).unwrap().starts_with(b"\x89PNG"));
    let text = fs::read_to_string(desk.path("seta.toml")).unwrap();
    assert!(
        text.contains("# \"Brambles\" = \"?\"  # 1, NOT UNDERSTOOD"),
        "{text}"
    );

    // Each line that it offers can be put in force.
    let offers = |line: &&str| line.contains(" = ") && !line.contains("NOT UNDERSTOOD");
    let lines = text
        .lines()
        .map(|line| line.strip_prefix("# ").filter(offers).unwrap_or(line));
    let own = lines
        .collect::<Vec<_>>()
        .join("\n")
        .replace("exit = [55,", "exit = [20,");
    fs::write(desk.path("seta.toml"), &own).unwrap();
    let second = desk.json("init", 0);
    assert_eq!(
        (&second["project"], &second["levels"][0]["exit"]),
        (&Value::Null, &json!([20, 6]))
    );
    assert_eq!(fs::read_to_string(desk.path("seta.toml")).unwrap(), own);
    assert_eq!(
        desk.levels("--curves off --episodes 32")[0]["status"],
        "solved"
    );
}

#[test]
fn progression_follows_the_order_of_play() {
    let files = [
        ("a.txt", gap(2)),
        ("b.txt", gap(10)),
        ("c.txt", gap(7)),
        ("d.txt", gap(8)),
        ("e.txt", gap(9)),
    ];
    let desk = Desk::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    let found = desk.json("progression .", 0);
    assert_eq!(
        found["findings"],
        json!([{ "kind": "spike", "levels": ["b.txt"] }])
    );
    assert_eq!(
        found["suggested_order"],
        json!(["a.txt", "c.txt", "d.txt", "e.txt", "b.txt"])
    );

    fs::write(
        desk.path("seta.toml"),
        "levels = ['b.txt', 'a.txt']\ncurve = [0, 3]",
    )
    .unwrap();
    let kinds = desk.json("progression", 0)["levels"]
        .as_array()
        .unwrap()
        .iter()
        .map(|level| level["findings"][0].clone())
        .collect::<Vec<_>>();
    assert_eq!(kinds, ["spike", "dip"]);
}

#[test]
fn diff_finds_the_edit_and_tells_it_from_noise() {
    let level = |end: usize, second: usize, coin: &str| {
        let floor = [
            "X".repeat(14),
            "-".repeat(6),
            "X".repeat(30 - second),
            "-".repeat(second),
            "X".repeat(end),
        ];
        format!("{coin}\n{}-M\n{}\n", "-\n".repeat(7), floor.concat())
    };
    let files = [
        ("old.txt", level(14, 3, "-")),
        ("wide.txt", level(14, 9, "-")),
        ("coin.txt", level(14, 3, "--o")),
        ("long.txt", level(22, 3, "-")),
    ];
    let desk = Desk::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    let diff = |new: &str| desk.json(&format!("diff old.txt {new}"), 0)["levels"][0].clone();

    let wide = diff("wide.txt");
    assert_eq!(
        wide["edits"],
        json!([{ "x": [41, 46], "y": [9, 9], "what": "6 ground became empty" }])
    );
    assert!(
        wide["beyond_noise"] == true && number(&wide["interval"][0]) > 0.1,
        "{wide}"
    );
    let place = &wide["places"][0];
    assert!(
        (39.0..51.0).contains(&number(&place["x"])) && place["beyond_noise"] == true,
        "{wide}"
    );

    let (coin, long) = (diff("coin.txt"), diff("long.txt"));
    assert_eq!(
        (&coin["beyond_noise"], number(&coin["change"])),
        (&json!(false), 0.0)
    );
    assert_eq!(
        long["edits"]
            .as_array()
            .unwrap()
            .iter()
            .map(|edit| &edit["what"])
            .collect::<Vec<_>>(),
        ["8 columns added"]
    );
    assert!(
        long["places"]
            .as_array()
            .unwrap()
            .iter()
            .all(|place| place["beyond_noise"] == false),
        "{long}"
    );
}

#[test]
fn a_diff_labels_its_maps_and_takes_the_folder_of_a_result() {
    let desk = Desk::with(&[("a.txt", &gap(3)), ("b.txt", &gap(9)), ("c.txt", &gap(40))]);
    desk.levels("a.txt --curves off --episodes 256");
    let said = desk.seta("diff results/rank-001 b.txt --episodes 256").out;
    let page = fs::read_to_string(desk.path("results/diff-001/report.html")).unwrap();
    assert!(said.contains("Harder: from") && page.matches("Harder: from").count() == 1);
    assert!(page.contains("Old: a.txt") && page.contains("New: b.txt"));

    let said = desk.seta("diff c.txt results/rank-001").out;
    assert!(
        said.contains("From unsolvable to a difficulty of 0."),
        "{said}"
    );
}

#[test]
fn checkpoints_and_hit_points_make_a_level_kinder() {
    let level = |mark: &str| {
        format!(
            "{}-M{}{mark}\n{1}{1}XXXXXX",
            "-\n".repeat(7),
            "XXXXXXXXXXXXXX---------"
        )
        .replace("MXXXXXXXXXXXXXX", "M-----------------")
    };
    let spiked = format!(
        "{}-M-----^^^^-------^^^^----F\n{}",
        "-\n".repeat(7),
        "X".repeat(27)
    );
    let desk = Desk::with(&[
        ("a.txt", &level("")),
        ("b.txt", &level("P")),
        ("c.txt", &spiked),
        ("tough.toml", "player.hit_points = 3"),
    ]);
    let levels = desk.levels("a.txt b.txt --legend full --by deaths --curves off");
    let [with, without] = [0, 1].map(|rank| {
        (
            number(&levels[rank]["difficulty"]),
            number(&levels[rank]["deaths"]),
        )
    });
    assert_eq!(levels[0]["name"], "b.txt");
    assert!((without.1 - without.0.exp_m1()).abs() < 1e-9);
    assert!(
        (with.1 / (2.0 * (with.0 / 2.0).exp_m1()) - 1.0).abs() < 0.05,
        "{with:?}"
    );

    let difficulty = |more: &str| {
        number(&desk.levels(&format!("c.txt --legend full --curves off{more}"))[0]["difficulty"])
    };
    assert!(difficulty(" --physics tough.toml") < difficulty("") / 4.0);
}

#[test]
fn calibration_reads_a_spreadsheet_and_predicts_a_new_level() {
    let files = [2, 6, 8, 9, 10].map(|width| (format!("levels/gap-{width}.txt"), gap(width)));
    let desk = Desk::with(
        &files
            .each_ref()
            .map(|(name, text)| (name.as_str(), text.as_str())),
    );
    let clean = "level,attempts,clears\ngap-2,1000,880\ngap-6.txt,1000,800\nlevels/gap-8.txt,1000,640\ngap-10,1000,250\n";
    let sheet = "\u{feff}Playtest, week 3;;\r\n;;\r\nLevel Name;Completions;Tries\r\nGAP-2;880;1.000\r\ngap-6;800;1000\r\ngap-8;640;1000\r\n;;\r\ngap-10;200;600\r\ngap-10;50;400\r\ngap-9;;\r\nTotal:;2570;4000\r\n;2570;4000\r\n";
    let calibrate = |table: &str| {
        fs::write(desk.path("plays.csv"), table).unwrap();
        desk.seta("calibrate plays.csv levels --json --cache")
    };
    let [found, again] =
        [clean, sheet].map(|table| serde_json::from_str::<Value>(&calibrate(table).out).unwrap());
    assert_eq!(found["calibration"], again["calibration"]);
    assert!(
        number(&found["validation"]["log_loss"])
            < number(&found["validation"]["constant_log_loss"])
    );
    let new = &found["levels"][3];
    assert!(
        new["attempts"].is_null() && (0.3..0.62).contains(&number(&new["predicted"])),
        "{new}"
    );
    let ranked = desk.levels(
        "levels/gap-9.txt --calibration results/calibrate-001/calibration.toml --curves off",
    );
    assert_eq!(ranked[0]["clear_rate"]["people"], new["predicted"]);

    for (from, to, expected) in [
        ("880", "1880", "plays.csv:2:3: clears is \"1880\""),
        (
            "gap-2,",
            "gap-3,",
            "plays.csv:2:1: no level is called \"gap-3\"",
        ),
    ] {
        let run = calibrate(&clean.replace(from, to));
        assert!(run.code == 2 && run.err.contains(expected), "{}", run.err);
    }
}

#[test]
fn watch_ranks_a_saved_level_again_and_takes_the_other_from_the_cache() {
    let desk = Desk::with(&[("a.txt", &gap(3)), ("b.txt", &gap(6))]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_seta"));
    let command = command
        .current_dir(&desk.0)
        .args(["rank", ".", "--watch", "--json"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut next = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    let first = next();
    // As editors save.
    fs::write(desk.path("a.tmp"), gap(9)).unwrap();
    fs::rename(desk.path("a.tmp"), desk.path("a.txt")).unwrap();
    let second = next();
    child.kill().unwrap();
    let told = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    let looks = told.lines().filter(|line| line.starts_with("first look"));
    assert!(
        looks.map(|line| line.contains("a.txt")).eq([true]),
        "{told}"
    );

    assert_eq!(
        (&first["levels"][0]["name"], &second["levels"][1]["name"]),
        (&json!("a.txt"), &json!("a.txt"))
    );
    assert_eq!(
        first["levels"][1]["intervals"],
        second["levels"][0]["intervals"]
    );
    assert_eq!(first["folder"], second["folder"]);
    let alone = desk.json("rank a.txt --curves off", 0);
    assert_eq!(
        alone["levels"][0]["intervals"],
        second["levels"][1]["intervals"]
    );
    assert!(second["steps"].as_u64() <= alone["steps"].as_u64());
}

#[test]
fn an_old_copy_is_read_as_the_level_is() {
    let project = "physics = 'plain'\n[level.'cave.txt']\nexit = [8, 5]\n";
    let level = "-\n".repeat(5) + "-M\nXXXXXXXXXXXX---XXXXXX\n";
    let copies = ["game/cave.txt", "game/old/cave.txt", "backup.txt"].map(|name| (name, &*level));
    let desk = Desk::with(&[&copies[..], &[("game/seta.toml", project)]].concat());
    for old in ["game/old/cave.txt", "backup.txt"] {
        let diff = &desk.json(&format!("diff {old} game/cave.txt --episodes 64"), 0)["levels"][0];
        assert!(
            diff["edits"] == json!([]) && diff["change"] == 0.0,
            "{diff}"
        );
    }
}

#[test]
fn a_level_without_a_route_keeps_its_place_on_the_curve() {
    let files = [
        ("1.txt", gap(2)),
        ("2.txt", gap(3)),
        ("3.txt", gap(30)),
        ("4.txt", gap(4)),
    ];
    let desk = Desk::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    let found = desk.json("progression . --curve 0.25,1,0.5,2 --episodes 32", 0);
    let intended = [0, 1, 3].map(|place| number(&found["levels"][place]["intended"]));
    assert_eq!(intended, [0.25, 1.0, 2.0]);
}
