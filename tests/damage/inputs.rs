//! Weights, predictors, and the settings and tables that only a command reads.

use crate::desk::Desk;
use crate::mutate::Dice;
use crate::{mangle, try_input};
use seta_core::Stream;

const GAP: &str = "-\n-\n-\n-M\nXXXXXXXX---XXXXX\n";
const QUICK: &str = "--episodes 32 --curves off --out out";

const EXPERIENCE: &str = r#"plays = 2
[emotion]
tick = 0.1
threshold = { fear = 480 }
decay = { hope = 2, fear = 2 }
[[emotion.goal]]
name = "get out"
significance = 8
likelihood = 50
achieved = "coins > 9"
failed = "event(death)"
on = [
    { when = "rises(noise)", change = -0.6, per = "noise" },
    { when = "rises(coins)", likelihood = 100, desirability = 800 },
]
[load]
window = 5
attention = [{ name = "counting", when = "rises(coins)", seconds = 0.8 }]
[secondary]
limit = 2
"#;

/// Three players, whose pleasure rises with each coin.
fn trace() -> String {
    let rows = (0..600).map(|row| {
        let (time, coins) = (f64::from(row % 200) / 8.0, row % 200 / 13);
        let noise = Stream::new(row as u64).below(9);
        format!("p{},{time},{coins},{noise},{coins}\n", row / 200)
    });
    "player,time,coins,noise,pleasure\n".to_owned() + &rows.collect::<String>()
}

/// Changes the JSON at the head of a safetensors file, and keeps the length before it true.
fn mangle_head(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (length, rest) = bytes.split_first_chunk().unwrap();
    let (head, arrays) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let head = mangle(head, dice);
    [&(head.len() as u64).to_le_bytes(), &head[..], arrays].concat()
}

#[test]
fn a_checkpoint_and_the_settings_of_training() {
    let desk = Desk::with(&[("gap.txt", GAP)]);
    let train = "train gap.txt --steps 64 --slots 2 --horizon 16 --minibatch 16";
    desk.json(&format!("{train} --hidden 4"), 0);
    let file = "results/train-001/checkpoint.safetensors";
    let commands = [
        &format!("rank gap.txt --player {file} {QUICK}"),
        &format!("{train} --hidden 4 --start-from {file} --out out"),
        "train --resume results/train-001 --steps 96",
    ];
    try_input(&desk, file, mangle_head, &commands);
    let file = "results/train-001/settings.toml";
    let command = format!("{train} --settings {file} --out out");
    try_input(&desk, file, mangle, &[&command]);
}

#[test]
fn settings_of_experience_and_a_model_of_emotion() {
    let desk = Desk::with(&[
        ("a.csv", &trace()),
        ("own.toml", EXPERIENCE),
        ("pad.toml", "pad = ['results/pad-001/pad.json']"),
    ]);
    desk.json("pad a.csv", 0);
    for (file, settings) in [("own.toml", "own"), ("results/pad-001/pad.json", "pad")] {
        let command = format!("analyse a.csv --experience {settings}.toml --out out");
        try_input(&desk, file, mangle, &[&command]);
    }
}

#[test]
fn personas() {
    let persona = "version = 1\n[[persona]]\nname = 'collector'\n\
        goal = 35\nfight = 70\ncoins = 90\nfood = 60\nexplore = 12\n";
    let desk = Desk::with(&[
        ("room.txt", "xxxxxxxx\nxp.m...x\nx....0.x\nxxxxxxxx\n"),
        ("own.toml", "plays = 2\npersonas = 'personas.toml'"),
        ("personas.toml", persona),
    ]);
    let command = "analyse room.txt --experience own.toml --out out";
    try_input(&desk, "personas.toml", mangle, &[command]);
}

#[test]
fn ratings_and_a_model_of_sickness() {
    let rows = (0..24).map(|row| {
        let speed = Stream::new(row).below(30);
        format!("p{},{},{speed},{}\n", row / 8, row % 8, speed / 15)
    });
    let table = "person,minute,speed,rating\n".to_owned() + &rows.collect::<String>();
    let desk = Desk::with(&[("a.csv", &table)]);
    desk.json("sickness train a.csv", 0);
    let model = "results/sickness-001/sickness.json";
    let predict = format!("sickness predict {model} a.csv --out out");
    try_input(&desk, model, mangle, &[&predict]);
    let commands = ["sickness train a.csv --out out", &predict];
    try_input(&desk, "a.csv", mangle, &commands);
}

#[test]
fn a_playtest_its_calibration_and_a_suite() {
    let suite = "[[test]]\nname = 'fair'\nscenarios = ['a.txt', 'b.txt']\n\
        goals = ['solved', 'drop(difficulty) <= 20%', 'clear_rate.novice = 50% +- 5%']\n";
    let desk = Desk::with(&[
        ("a.txt", GAP),
        ("b.txt", &GAP.replace("---", "-----")),
        ("c.txt", &GAP.replace("---", "-------")),
        (
            "plays.csv",
            "level,attempts,clears\na.txt,40,36\nb.txt,30,20\nc.txt,20,9\n",
        ),
        ("goals.toml", suite),
    ]);
    desk.json("calibrate plays.csv --episodes 32", 0);
    let command = "calibrate plays.csv --episodes 32 --out out";
    try_input(&desk, "plays.csv", mangle, &[command]);
    let file = "results/calibrate-001/calibration.toml";
    let command = format!("rank a.txt --calibration {file} --by people {QUICK}");
    try_input(&desk, file, mangle, &[&command]);
    try_input(&desk, "goals.toml", mangle, &["test goals.toml --out out"]);
}

#[test]
fn saved_tests_of_a_model() {
    let model = "[variables]\nn = 0\n[state.A]\n[state.B]\n\
        [[transition]]\nfrom = 'A'\nto = 'B'\naction = 'n += 1'\ntrigger = 'go'\n\
        [[transition]]\nfrom = 'B'\nto = 'A'\nguard = 'n < 3'\n";
    let desk = Desk::with(&[("chart.toml", model)]);
    desk.json("model chart.toml", 0);
    let file = "results/model-001/suite.json";
    let command = format!("model chart.toml --replay {file} --out out");
    try_input(&desk, file, mangle, &[&command]);
}
