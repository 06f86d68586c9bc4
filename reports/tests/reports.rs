//! JSON, the terminal table and the written files. `tests/python` opens the page in a browser.

mod patrols;
mod sample;

use sample::{HOSTILE, reading, scalar};
use serde_json::json;
use seta_core::{Study, Subject};
use seta_reports::{ReportError, printable, table, write_all};
use std::collections::BTreeMap;
use std::fs;

/// The text of each file, by name.
fn written(study: &Study) -> BTreeMap<String, String> {
    let folder = tempfile::tempdir().unwrap();
    write_all(study, folder.path()).unwrap();
    let files = fs::read_dir(folder.path()).unwrap().map(|entry| {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        (name, fs::read_to_string(entry.path()).unwrap())
    });
    files.collect()
}

fn rows(sheet: &str) -> Vec<BTreeMap<String, String>> {
    let mut reader = csv::Reader::from_reader(sheet.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

/// No file but JSON, and no table, holds what would steer a terminal or a browser.
fn assert_harmless(study: &Study, files: &BTreeMap<String, String>) {
    let steers = |text: &str| text.contains(['\u{1b}', '\u{7}', '\u{202e}', '\u{ffff}']);
    assert!(!steers(&table(study).rows.concat().concat()));
    for (name, text) in files.iter().filter(|(name, _)| !name.ends_with("json")) {
        assert!(!steers(text), "{name}");
        assert!(name.ends_with(".csv") || !text.contains("<b "), "{name}");
    }
    assert_eq!(files["report.html"].matches("</script>").count(), 2);
}

#[test]
fn json_nests_readings_by_their_names() {
    let document = seta_reports::json(&sample::study(2));
    assert_eq!(document["steps"], 123_456);
    assert_eq!(document["seed"], u64::MAX);
    assert_eq!(document["settings"]["episodes"], 32);
    let level = &document["levels"][0];
    assert_eq!(level["status"], "solved");
    assert_eq!(level["ties"], json!([1, 2]));
    assert_eq!(level["difficulty"], 1.0);
    assert_eq!(level["interval"], json!([0.75, 1.5]));
    assert_eq!(level["clear_rate"]["regular"], 0.5);
    let tolerance = json!({ "timing": 80.0, "delay": null, "noise": null });
    assert_eq!(level["tolerance"], tolerance);
    let delay = &level["intervals"]["tolerance"]["delay"];
    assert_eq!(*delay, json!([400.0, null]));
    let point = json!({ "amount": 80.0, "success": 0.5, "interval": [0.375, 0.625] });
    assert_eq!(level["curves"]["timing"][1], point);
    let worst = json!({ "x": 7, "y": 2, "share": 0.75, "cause": "fall" });
    assert_eq!(level["hotspots"][0], worst);
    assert_eq!(level["pulse"][1], json!({ "time": 1.5, "value": 90.0 }));
    assert_eq!(level.get("replay"), None);
}

#[test]
fn json_has_the_contract_keys_when_nothing_was_measured() {
    let document = seta_reports::json(&sample::study(0));
    let tolerance = json!({ "timing": null, "delay": null, "noise": null });
    for level in [&document["levels"][0], &document["levels"][1]] {
        for key in ["rank", "difficulty", "interval"] {
            assert_eq!(level.get(key), Some(&json!(null)), "{key}");
        }
        assert_eq!(level["tolerance"], tolerance);
        assert_eq!(level["hotspots"], json!([]));
    }
}

#[test]
fn json_keeps_a_reading_whose_way_is_taken() {
    let mut study = sample::study(1);
    let early = reading("difficulty.early", "", scalar(Some(0.5), [0.0, 1.0], ""));
    study.records[0].readings.push(early);
    let level = &seta_reports::json(&study)["levels"][0];
    assert_eq!(level["difficulty"], 1.0);
    assert_eq!(level["difficulty.early"], 0.5);
}

#[test]
fn the_table_shows_ties_bounds_and_statuses() {
    let mut study = sample::study(3);
    study.records[2].readings[0].value = scalar(Some(20.0), [18.0, f64::INFINITY], "");
    let table = table(&study);
    let rows: Vec<_> = table.rows.iter().map(|row| row.join("|")).collect();
    let header = "#|Level|Difficulty|Regular|Timing|Delay|Worst spot";
    assert_eq!(table.header.join("|"), header);
    let expected = [
        "1=|level-1.txt|1.00 (0.75 to 1.50)|50%|80 ms|> 400 ms|fall at x 7, y 2",
        "2=|level-2.txt|2.00 (1.75 to 2.50)|50%|80 ms|> 400 ms|fall at x 7, y 2",
        "3|level-3.txt|≥ 20.0|50%|80 ms|> 400 ms|fall at x 7, y 2",
        "–|wall.txt|no route found||||furthest x 9, y 2",
        "–|broken.txt|invalid||||",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn the_scalar_that_ranks_leads_the_table() {
    let mut study = sample::study(1);
    study.ranked_by = "tolerance.timing".into();
    let table = table(&study);
    assert_eq!(table.header[2..4], ["Tolerance Timing", "Difficulty"]);
    assert_eq!(table.rows[0][2..4], ["80 ms (70 to 90)", "1.00"]);
}

#[test]
fn every_file_is_written() {
    let study = sample::study(3);
    let files = written(&study);
    let names = "curves-timing.svg curves.csv hotspots.csv ranking.csv ranking.svg \
                 report.html results.json";
    assert!(files.keys().eq(names.split(' ')), "{:?}", files.keys());
    let document: serde_json::Value = files["results.json"].parse().unwrap();
    assert_eq!(document, seta_reports::json(&study));
    for plot in ["ranking.svg", "curves-timing.svg"] {
        assert!(files[plot].contains("3 level-3.txt"), "{plot}");
    }
}

#[test]
fn a_new_subject_with_new_readings_gets_every_file() {
    let mut study = sample::study(2);
    (study.subject, study.ranked_by) = (Subject::new("rope", "steadiest"), "sway".into());
    for record in &mut study.records[..2] {
        record.readings[0] = reading("sway", "Sway", scalar(Some(4.0), [3.0, 5.0], "°"));
    }
    let table = table(&study);
    assert_eq!(
        table.header.join("|"),
        "#|Rope|Sway|Regular|Timing|Delay|Worst spot"
    );
    assert_eq!(table.rows[0][2], "4.0 ° (3.0 to 5.0)");
    let files = written(&study);
    assert!(files.keys().eq(written(&sample::study(2)).keys()));
    let rope = &seta_reports::json(&study)["ropes"][0];
    assert_eq!([&rope["sway"], &rope["hotspots"][0]["x"]], [4.0, 7.0]);
    assert_eq!(rope.get("difficulty"), None);
    assert_eq!(rows(&files["ranking.csv"])[0]["sway.high"], "5");
    assert!(files["report.html"].contains("2 of 4 ropes ranked, steadiest first."));
    assert!(files["ranking.svg"].contains("Sway, steadiest first"));
}

#[test]
fn sheets_hold_the_numbers() {
    let files = written(&sample::study(2));
    let ranking = rows(&files["ranking.csv"]);
    assert_eq!(ranking.len(), 4);
    for (row, column, expected) in [
        (1, "difficulty", "2"),
        (1, "difficulty.low", "1.75"),
        (1, "tolerance.delay", ""),
        (1, "tolerance.delay.low", "400"),
        (1, "tolerance.delay.high", ""),
        (1, "hotspot.cause", "fall"),
        (2, "rank", ""),
        (2, "furthest.x", "9"),
        (3, "status", "invalid"),
    ] {
        assert_eq!(ranking[row][column], expected, "{column}");
    }
    let curve = "1,level-1.txt,levels/level-1.txt,curves.timing,ms,80,0.5,0.375,0.625";
    assert_eq!(files["curves.csv"].lines().nth(2), Some(curve));
    let hotspot = "1,level-1.txt,levels/level-1.txt,2,11,2,0.25,goomba";
    assert_eq!(files["hotspots.csv"].lines().nth(2), Some(hotspot));
}

#[test]
fn users_text_stays_text() {
    let study = sample::hostile();
    let files = written(&study);
    assert_harmless(&study, &files);
    let guarded = format!("'{}", printable(HOSTILE));
    let hotspot = &rows(&files["hotspots.csv"])[0];
    for column in ["name", "path", "cause"] {
        assert_eq!(hotspot[column], guarded);
    }
    assert_eq!(seta_reports::json(&study)["levels"][0]["name"], HOSTILE);
}

#[test]
fn a_plot_neither_leaves_the_folder_nor_replaces_another() {
    let mut study = sample::study(1);
    let readings = &mut study.records[0].readings;
    let curve = readings[4].value.clone();
    readings.extend(["../up", "Ranking"].map(|name| reading(name, "", curve.clone())));
    let files = written(&study);
    assert!(files.contains_key("---up.svg"));
    assert!(files["ranking.svg"].contains("easiest first"));
    let plots = files.keys().filter(|name| name.ends_with(".svg"));
    assert_eq!(plots.count(), 4);
}

#[test]
fn studies_with_nothing_to_plot_are_written() {
    for study in [
        Study {
            records: vec![],
            ..sample::study(0)
        },
        sample::study(0),
    ] {
        assert!(written(&study)["ranking.svg"].contains("No level could be ranked"));
    }
    for (value, high) in [
        (Some(0.0), 0.0),
        (None, f64::INFINITY),
        (Some(1.0), f64::MAX),
        (Some(0.0), 1e-15),
    ] {
        let mut study = sample::study(1);
        study.records[0].readings[0].value = scalar(value, [0.0, high], "");
        assert!(written(&study)["ranking.svg"].contains("level-1.txt"));
    }
}

#[test]
fn a_thousand_levels_give_small_plots_and_a_small_page() {
    let files = written(&sample::study(1000));
    assert!(files["ranking.svg"].matches("level-").count() <= 50);
    assert!(files["curves-timing.svg"].contains("1000 level-1000.txt"));
    assert!(files["report.html"].len() < 2_000_000);
}

#[test]
fn a_failed_write_of_any_file_is_named() {
    let study = sample::study(1);
    for name in written(&study).keys() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join(name)).unwrap();
        let error = write_all(&study, folder.path()).unwrap_err();
        assert!(matches!(&error, ReportError::Write { path, .. } if path.ends_with(name)));
    }
}
