//! `seta rank`, `replay` and `report`.

use crate::desk::{Desk, Run, names_in};
use serde_json::Value;
use std::fs;
use std::path::Path;

const SKY: &str = "-\n-\n-\n-\n-\n-\n";

pub fn gap(width: usize) -> String {
    format!("{SKY}-M\n{0}{1}{0}\n", "X".repeat(14), "-".repeat(width))
}

impl Desk {
    pub fn levels(&self, arguments: &str) -> Vec<Value> {
        let run = self.seta(&format!("rank --json {arguments}"));
        assert_eq!(run.code, 0, "{}", run.err);
        run.levels()
    }
}

impl Run {
    fn levels(&self) -> Vec<Value> {
        let document: Value = serde_json::from_str(&self.out).unwrap();
        document["levels"].as_array().unwrap().clone()
    }
}

pub fn column<'a>(levels: &'a [Value], key: &str) -> Vec<&'a str> {
    levels
        .iter()
        .map(|level| level[key].as_str().unwrap())
        .collect()
}

#[test]
fn a_folder_is_ranked_whatever_else_it_holds() {
    let desk = Desk::with(&[
        ("in/wide.txt", &gap(8)),
        ("in/more/narrow.TXT", &gap(3)),
        ("in/chasm.txt", &gap(30)),
        ("in/typo.txt", "-M-\nXXZ\n"),
        (
            "in/LICENSE.txt",
            "Anyone may use these levels as they please.\n",
        ),
        ("in/notes.md", "# Notes\n"),
        ("in/.backup/old.txt", "junk"),
    ]);
    let run = desk.seta("rank in --json --episodes 256");
    let levels = run.levels();
    assert_eq!(run.code, 2);
    assert!(
        run.err.contains("typo.txt:2:3: 'Z' is not in the legend"),
        "{}",
        run.err
    );
    assert_eq!(
        column(&levels, "status"),
        ["solved", "solved", "unsolvable", "invalid"]
    );
    assert_eq!(levels[1]["name"], "wide.txt");
    assert_eq!(
        (&levels[1]["rank"], &levels[2]["rank"]),
        (&2.into(), &Value::Null)
    );
    assert_eq!(levels[2]["furthest"][1], 6);

    let hotspot = &levels[1]["hotspots"][0];
    assert!((14..22).contains(&hotspot["x"].as_u64().unwrap()));
    assert_eq!(hotspot["cause"], "fall");
    let rate = |skill: &str| levels[1]["clear_rate"][skill].as_f64().unwrap();
    assert!(rate("novice") < rate("expert"));
    for error in ["timing", "delay", "noise"] {
        assert!(levels[1]["tolerance"][error].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn numbers_depend_on_the_seed_alone() {
    let desk = Desk::with(&[("a.txt", &gap(7)), ("b.txt", &gap(5)), ("c.txt", &gap(9))]);
    let level = |arguments: &str| {
        let levels = desk.levels(&format!("--episodes 256 {arguments}"));
        let mut level = levels
            .into_iter()
            .find(|level| level["path"] == "a.txt")
            .unwrap();
        (level["rank"], level["ties"]) = (Value::Null, Value::Null);
        level
    };
    let alone = level("a.txt --threads 1");
    assert_eq!(level("c.txt a.txt b.txt a.txt --threads 3"), alone);
    assert_ne!(level("a.txt --seed 1")["difficulty"], alone["difficulty"]);
}

#[test]
fn any_reading_ranks_and_equal_levels_tie() {
    let desk = Desk::with(&[("a.txt", &gap(9)), ("b.txt", &gap(2)), ("c.txt", &gap(9))]);
    for options in ["--by timing", "--by novice", "--player replay"] {
        let levels = desk.levels(&format!(". --episodes 256 {options}"));
        assert_eq!(
            column(&levels, "name"),
            ["b.txt", "a.txt", "c.txt"],
            "{options}"
        );
        assert_eq!(levels[0]["ties"], Value::Null);
        assert_eq!(levels[1]["ties"], serde_json::json!([2, 3]));
    }
    assert_eq!(desk.seta("rank . --by noise --curves off").code, 2);
}

#[test]
fn a_death_at_the_start_is_reported() {
    let desk = Desk::with(&[("a.txt", &format!("-M\n{SKY}---XXXXXXXX"))]);
    let run = desk.seta("rank a.txt --episodes 32");
    assert!(
        run.err
            .contains("With no input the player dies at the start"),
        "{}",
        run.err
    );
}

#[test]
fn no_run_replaces_another_and_a_report_is_drawn_again() {
    let desk = Desk::with(&[("a.txt", &gap(4))]);
    let table = desk.seta("rank a.txt --episodes 32").out;
    desk.seta("rank a.txt --episodes 32 --seed 9");
    assert_eq!(desk.seta("report results/rank-001/results.h5").out, table);
    assert_eq!(
        names_in(&desk.path("results")),
        ["rank-001", "rank-002", "report-001"]
    );
    let page = |run: &str| fs::read(desk.path(&format!("results/{run}/report.html"))).unwrap();
    assert!(page("rank-001") == page("report-001") && page("rank-001") != page("rank-002"));
}

#[test]
fn bad_usage_exits_with_2_and_names_the_cause() {
    let desk = Desk::with(&[
        ("a.txt", &gap(4)),
        ("none/a.png", ""),
        ("p.toml", "tile = 0"),
    ]);
    let cases = [
        ("rank missing.txt", "missing.txt: cannot be read"),
        ("rank none", "none: no levels here"),
        ("rank a.txt --physics p.toml", "p.toml: tile is 0"),
        ("rank a.txt --out a.txt", "a.txt"),
        ("rank a.txt --precision 2", "--precision"),
        ("report a.txt", "a.txt"),
        ("replay a.txt --inputs p.toml", "p.toml:1:1: no header"),
    ];
    for (arguments, expected) in cases {
        let run = desk.seta(arguments);
        assert!(
            run.code == 2 && run.err.contains(expected),
            "{arguments}: {}",
            run.err
        );
    }
}

#[test]
fn a_finer_precision_is_not_held_back_by_the_budget_of_steps() {
    let desk = Desk::with(&[("a.txt", &gap(9))]);
    let sampling = |flags: &str| {
        desk.json(&format!("rank a.txt --curves off {flags}"), 0)["settings"]["sampling"].clone()
    };
    assert_eq!(sampling("--precision 0.04")["thrifty"], false);
    assert_eq!(sampling("--precision 0.3")["thrifty"], true);
}

#[test]
fn replay_plays_its_own_output_again() {
    let desk = Desk::with(&[("a.txt", &gap(6)), ("slow.toml", "[run]\nspeed = 120")]);
    let solution = desk.seta("replay a.txt").out;
    assert!(solution.starts_with("frame,x,y,") && solution.contains(",clear,"));
    fs::write(desk.path("inputs.csv"), &solution).unwrap();
    assert_eq!(desk.seta("replay a.txt --inputs inputs.csv").out, solution);
    let slower = desk.seta("replay a.txt --inputs inputs.csv --physics slow.toml");
    assert!(slower.code == 0 && !slower.out.contains(",clear,"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_and_a_failed_write_leave_nothing() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let desk = Desk::with(&[
        ("in/a.txt", &gap(9)),
        ("in/notes.txt", "Some notes and ideas."),
    ]);
    let seta = env!("CARGO_BIN_EXE_seta");
    let mut endless = Command::new(seta);
    endless.args("rank in --precision 0 --episodes 10000000".split(' '));
    let mut child = endless
        .current_dir(&desk.0)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // Its first line shows that it is under way.
    BufReader::new(child.stderr.as_mut().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    Command::new("kill")
        .args(["-INT", &child.id().to_string()])
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));

    // A limit on the size of files fails a write halfway, as a full disk does.
    let cramped = "trap '' XFSZ; ulimit -f 8; exec \"$0\" rank in --episodes 32";
    let output = Command::new("sh")
        .args(["-c", cramped, seta])
        .current_dir(&desk.0)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stdout).unwrap().contains("a.txt"));
    assert_eq!(names_in(&desk.path("results")), [""; 0]);
}

#[test]
fn the_examples_are_a_progression() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/levels");
    let desk = Desk::with(&[]);
    for name in names_in(&examples) {
        fs::copy(examples.join(&name), desk.path(&name)).unwrap();
    }
    let levels = desk.levels(". --episodes 256 --curves off");
    assert_eq!(column(&levels, "status"), ["solved"; 22]);
    let numbers = column(&levels, "name")
        .into_iter()
        .map(|name| name[..2].parse().unwrap());
    let ranks: Vec<_> = (1..=22).map(f64::from).collect();
    assert!(seta_core::stats::kendall_tau(&numbers.collect::<Vec<_>>(), &ranks) > 0.9);
}

#[cfg(not(feature = "gpu"))]
#[test]
fn a_build_without_a_gpu_says_so() {
    let run = Desk::with(&[("a.txt", &gap(4))]).seta("rank a.txt --device gpu");
    assert!(
        run.code == 2 && run.err.contains("--features gpu"),
        "{}",
        run.err
    );
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_gives_the_ranking_of_the_cpu() {
    let desk = Desk::with(&[("a.txt", &gap(4))]);
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/levels/09-cannon-row.txt");
    fs::copy(example, desk.path("b.txt")).unwrap();
    assert_eq!(
        desk.levels(". --episodes 512 --device gpu"),
        desk.levels(". --episodes 512")
    );
}
