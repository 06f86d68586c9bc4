//! `seta pad` and `seta sickness`. Made-up annotations and ratings are model-labelled.

use crate::desk::{Desk, shared};
use serde_json::Value;
use seta_core::Stream;
use std::fmt::Write;
use std::fs;
use std::io::Write as _;
use std::process::Command;

fn number(document: &Value, pointer: &str) -> f64 {
    let found = document.pointer(pointer).and_then(Value::as_f64);
    found.unwrap_or_else(|| panic!("no {pointer} in {document}"))
}

fn refused(desk: &Desk, arguments: &str, words: &str) {
    let run = desk.seta(arguments);
    // Long messages are wrapped.
    let squeezed = |text: &str| text.replace([' ', '\n', '│'], "");
    assert_eq!(run.code, 2, "{}", run.err);
    assert!(squeezed(&run.err).contains(&squeezed(words)), "{}", run.err);
}

fn model_of(document: &Value) -> String {
    let [folder, model] = ["folder", "model"].map(|key| document[key].as_str().unwrap());
    format!("{folder}/{model}")
}

/// Six players, whose pleasure rises with each coin.
fn annotated() -> String {
    let mut text = "player,time,coins,noise,pleasure\n".to_owned();
    for player in 0..6 {
        let mut coins = 0;
        for row in 0..600 {
            let luck = Stream::new(player).number(row).word();
            coins += u32::from(luck.is_multiple_of(20));
            let (time, noise) = (row as f64 / 8.0, luck >> 24);
            writeln!(text, "p{player},{time},{coins},{noise},{}", 3 * coins).unwrap();
        }
    }
    text
}

#[test]
fn pad_learns_from_tidy_and_untidy_traces_alike() {
    let untidy = annotated().replace(',', ";").replace('.', ",");
    let untidy = format!("My study\n\n{}", untidy.replacen("pleasure", "Pleasure", 1));
    let desk = Desk::with(&[("a.csv", &annotated()), ("b.csv", &untidy)]);
    let found = desk.json("pad a.csv", 0);
    let pleasure = &found["dimensions"]["pleasure"];
    assert_eq!(pleasure["players"], 6);
    assert!(number(pleasure, "/players_held_out/forest/balanced_accuracy") > 0.95);
    let again = desk.json("pad b.csv --threads 1", 0);
    assert_eq!(again["dimensions"], found["dimensions"]);
    let model = seta_experiments::pad::read(&desk.path(&model_of(&found))).unwrap();
    assert_eq!(model.signals(), ["coins", "noise"]);
}

#[test]
fn pad_names_what_is_missing() {
    let desk = Desk::with(&[
        ("a.csv", &annotated()),
        ("less.csv", "time,coins,pleasure\n0,0,0\n1,1,1\n"),
        ("bare.csv", "time,coins\n0,0\n1,1\n"),
        ("flat.csv", "time,coins,arousal\n0,0,1\n1,1,1\n"),
        ("study/Traces_Arousal_Level1_p.txt", "0\n1\n"),
        ("study/Traces_Perceptor_Level1_p.txt", "\n1_2_3\n"),
    ]);
    refused(
        &desk,
        "pad a.csv less.csv",
        "less.csv: this trace lacks the signals `noise`",
    );
    refused(&desk, "pad bare.csv", "bare.csv has no column `pleasure`");
    refused(&desk, "pad flat.csv", "nothing to learn");
    refused(
        &desk,
        "pad study",
        "Level1_p.txt:2:1: this row must be 20 numbers",
    );
}

/// Four people, who are sick in the minutes of fast motion.
fn rated_table() -> String {
    let mut text = "Person,Minute,Speed,Glare,Rating\n".to_owned();
    for row in 0..80 {
        let luck = Stream::new(row).word();
        let (speed, glare) = (luck % 100, luck >> 24);
        writeln!(
            text,
            "p{},{},{speed},{glare},{}",
            row / 20,
            row % 20,
            speed / 10
        )
        .unwrap();
    }
    text
}

#[test]
fn a_sickness_model_gives_risks_and_refuses_other_features() {
    let desk = Desk::with(&[
        ("rated.csv", &rated_table()),
        (
            "new.csv",
            "Title\n\nglare;SPEED;minute;remarks\n9;5,5;0;fine\n\n9;95;1\nTotal;100,5;1\n",
        ),
        ("other.csv", "minute,speed,blur\n0,1,2\n"),
        ("late.csv", "person,minute,rating\np0,19,1\np0,20,1\n"),
        ("pad.json", r#"{"format": "seta-pad-1"}"#),
        (
            "loop.json",
            r#"{"format": "seta-sickness-1", "features": ["speed"], "sick_from": 1,
                "forest": {"trees": [[[0, 1, 2], [0, 1, 1], [0, 1, 0]]]}}"#,
        ),
    ]);
    let found = desk.json("sickness train rated.csv --sick-from 5", 0);
    assert!(number(&found, "/people_held_out/forest/accuracy") > 0.9);
    let predict = format!("sickness predict {}", model_of(&found));
    let risks = desk.json(&format!("{predict} new.csv"), 0);
    assert!(number(&risks, "/minutes/0/risk") < 0.3 && number(&risks, "/minutes/1/risk") > 0.7);
    for (arguments, words) in [
        (
            &*format!("{predict} other.csv"),
            "lacks `glare`; it adds `blur`",
        ),
        (
            "sickness train rated.csv other.csv",
            "other.csv: the tables before it",
        ),
        (
            "sickness train rated.csv --ratings late.csv",
            "late.csv:3:2: minute 20",
        ),
        (
            "sickness train rated.csv --sick-from 50",
            "nothing to learn",
        ),
        ("sickness train new.csv", "no minute has a rating"),
        (
            "sickness predict pad.json new.csv",
            "its format is seta-pad-1",
        ),
        ("sickness predict loop.json new.csv", "damaged"),
    ] {
        refused(&desk, arguments, words);
    }
}

/// Films a pan over random blotches as `pan.mp4`, at 256 × 144 and 30 frames a second. The picture
/// moves 2 pixels left and 1 up a frame, and stands still from `stop` seconds on.
fn film(desk: &Desk, stop: u32, seconds: u32) -> bool {
    let [width, height] = [(256 + 60 * stop) / 8 + 1, (144 + 30 * stop) / 8 + 1];
    let mut picture = format!("P5 {width} {height} 255\n").into_bytes();
    picture.extend((0..width * height).map(|pixel| Stream::new(pixel.into()).word() as u8));
    fs::write(desk.path("blotches.pgm"), picture).unwrap();
    let step = format!("'min(n,{})'", 30 * stop);
    let filter = format!("scale=8*iw:8*ih,loop=-1:1,crop=256:144:2*{step}:{step}");
    let status = Command::new("ffmpeg")
        .current_dir(&desk.0)
        .args("-nostdin -loglevel error -framerate 30 -i blotches.pgm".split(' '))
        .args(["-vf", &filter, "-t", &seconds.to_string()])
        .args("-c:v mpeg4 -q:v 4 pan.mp4".split(' '))
        .status();
    match &status {
        Ok(status) => assert!(status.success()),
        Err(_) => (std::io::stderr().write_all(b"SKIPPED video: no ffmpeg\n")).unwrap(),
    }
    status.is_ok()
}

#[test]
fn a_video_and_its_inputs_become_features_a_model_and_risks() {
    let desk = Desk::with(&[
        ("log.csv", "Time;Thrust\n0;0,5\n30;0\n"),
        ("back.csv", "time,thrust\n5,1\n4,0\n"),
        ("ratings.csv", "minute,rating\n0,7\n1,0\n"),
        ("text.mp4", "no video"),
        ("list.mp4", "ffconcat version 1.0\nfile pan.mp4\n"),
    ]);
    if !film(&desk, 60, 70) {
        return;
    }
    let found = desk.json("sickness features pan.mp4 --inputs log.csv", 0);
    assert_eq!(found["seconds"], 70.0);
    let feature = |minute, name| number(&found, &format!("/minutes/{minute}/features/{name}"));
    for (name, truth) in [("flow_x_mean", -30.0), ("flow_y_mean", -15.0)] {
        assert!(
            (feature(0, name) / truth - 1.0).abs() < 0.1,
            "{}",
            feature(0, name)
        );
    }
    assert!(feature(1, "flow_speed_mean") < 1.0);
    assert_eq!(feature(0, "input_thrust_strength"), 0.25);

    let table = found["file"].as_str().unwrap();
    let trained = desk.json(&format!("sickness train {table} --ratings ratings.csv"), 0);
    let predict = format!("sickness predict {}", model_of(&trained));
    let [from_video, from_table] = ["pan.mp4 --inputs log.csv", table]
        .map(|source| desk.json(&format!("{predict} {source}"), 0));
    assert_eq!(from_video["minutes"], from_table["minutes"]);
    std::fs::copy(desk.path("log.csv"), desk.path("pan.csv")).unwrap();
    std::fs::write(
        desk.path("e.toml"),
        format!("sickness = {:?}", model_of(&trained)),
    )
    .unwrap();
    let analysed = desk.json(
        "analyse pan.mp4 --experience e.toml --goal peak_sickness>0",
        0,
    );
    assert_eq!(
        analysed["scenarios"][0]["peak_sickness"],
        from_video["minutes"][0]["risk"]
    );
    std::fs::write(desk.path("pan.csv"), "time,thrust\n0,1\n900,0\n").unwrap();
    let told = desk.seta("analyse pan.mp4 --experience e.toml").err;
    assert!(told.contains("the inputs end at 900 s"), "{told}");
    assert!(number(&from_video, "/minutes/0/risk") > number(&from_video, "/minutes/1/risk"));
    for (arguments, words) in [
        (
            &*format!("{predict} pan.mp4"),
            "lacks `input_thrust_presses`",
        ),
        (
            "sickness features pan.mp4 --inputs back.csv",
            "back.csv:3:1",
        ),
        (
            "sickness features text.mp4",
            "text.mp4: ffmpeg cannot read it",
        ),
        (
            "sickness features list.mp4",
            "list.mp4: ffmpeg cannot read it",
        ),
        ("sickness features none.mp4", "no such file"),
    ] {
        refused(&desk, arguments, words);
    }
}

#[test]
fn flower_hunter_has_the_known_baselines_and_two_dimensions_beat_them() {
    let Some(folder) = shared("players/flower-hunter") else {
        return;
    };
    let found = Desk::with(&[]).json(&format!("pad {}", folder.display()), 0);
    let mut counts = [0.0; 2];
    for (dimension, majority) in [
        ("pleasure", 0.785),
        ("arousal", 0.747),
        ("dominance", 0.775),
    ] {
        let own = |pointer| number(&found["dimensions"][dimension], pointer);
        assert!((own("/players_held_out/majority/accuracy") - majority).abs() < 0.001);
        let least = own("/players_held_out/forest/balanced_accuracy_interval/0");
        assert!(least > 0.55 || dimension == "dominance", "{dimension}");
        counts = [counts[0] + own("/traces"), counts[1] + own("/flat_traces")];
    }
    assert_eq!(counts, [213.0, 60.0]);
    assert!(number(&found, "/dimensions/arousal/players_held_out/forest/auc") > 0.68);
}

#[test]
fn the_published_minutes_have_the_known_baselines_and_the_forest_beats_them() {
    let Some(folder) = shared("players/cybersickness") else {
        return;
    };
    let folder = folder.display();
    let arguments = format!(
        "sickness train {folder}/allFeatures.csv --ratings {folder}/TradFeaturesAndLabels.csv"
    );
    let found = Desk::with(&[]).json(&arguments, 0);
    assert_eq!([&found["people"], &found["minutes"]], [15, 401]);
    let held_out = |who| number(&found, &format!("/people_held_out/{who}/accuracy"));
    assert!((held_out("majority") - 0.571).abs() < 0.001);
    assert!((held_out("elapsed_time") - 0.646).abs() < 0.03);
    assert!(held_out("forest") > held_out("elapsed_time"));
    assert!(number(&found, "/minutes_shuffled/forest/accuracy") > 0.69);
}
