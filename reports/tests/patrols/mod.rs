//! The reports of patrols and of a preview.

use crate::sample::{HOSTILE, site};
use crate::{assert_harmless, rows, written};
use serde_json::{Value as Json, json};
use seta_core::{Affine, Frame, Status, Study};
use seta_reports::{printable, table};

fn headline(study: &Study) -> String {
    let page = &written(study)["report.html"];
    let line = page.lines().find(|line| line.contains(r#"id="headline""#));
    line.unwrap().to_owned()
}

/// Without its first `count` patrols.
fn study_after(count: usize) -> Study {
    let mut study = site::study();
    study.records.drain(..count);
    for (record, rank) in study.records.iter_mut().zip(1..) {
        record.rank = Some(rank);
    }
    study
}

fn routes_in(frame: Option<Frame>) -> Json {
    let mut study = site::study();
    for record in study.records.iter_mut().filter(|_| frame.is_some()) {
        record.picture.as_mut().unwrap().frame = frame.clone();
    }
    written(&study)["routes.geojson"].parse().unwrap()
}

fn features<'a>(routes: &'a Json, role: &str) -> Vec<&'a Json> {
    let all = routes["features"].as_array().unwrap().iter();
    all.filter(|one| one["properties"]["role"] == role)
        .collect()
}

#[test]
fn json_has_the_figures_and_routes_in_site_coordinates() {
    let patrol = &seta_reports::json(&site::study())["patrols"][2];
    assert_eq!(patrol["name"], "two loops");
    assert_eq!(patrol["rank"], 3);
    assert_eq!(patrol["verdict"], "open");
    assert_eq!(patrol["vulnerability"], 0.5);
    assert_eq!(patrol["intervals"]["vulnerability"], json!([0.25, 0.75]));
    assert_eq!(patrol["intruders"].as_u64(), Some(4));
    assert_eq!(patrol["idleness"], json!({ "worst": 80.0, "mean": 40.0 }));
    let point = json!({ "amount": 80.0, "success": 0.5, "interval": [0.375, 0.625] });
    assert_eq!(patrol["delay"][1], point);
    let intruder = json!({ "name": "intruder 1", "stress": 20.0, "closest": 10.0 });
    assert_eq!(patrol["population"][1], intruder);
    let weak = &patrol["weak"][0];
    assert_eq!(weak["slack"], 4.0);
    assert!(weak["words"].as_str().unwrap().starts_with("Enter at"));
    let end = json!({ "time": 70.0, "x": 101.0, "y": 61.0 });
    assert_eq!(weak["points"][2], end);
    assert_eq!(patrol["best"]["points"][2], end);
    assert_eq!(patrol["marks"][0]["points"][0]["x"], 40.0);
}

#[test]
fn json_has_the_contract_keys_when_nothing_was_measured() {
    let patrol = &seta_reports::json(&site::preview())["patrols"][0];
    for key in [
        "rank",
        "verdict",
        "vulnerability",
        "openness",
        "intruders",
        "stress",
        "best",
    ] {
        assert_eq!(patrol.get(key), Some(&Json::Null), "{key}");
    }
    for key in ["delay", "noise", "weak", "marks", "population"] {
        assert_eq!(patrol[key], json!([]), "{key}");
    }
}

#[test]
fn the_table_gives_verdicts() {
    let table = table(&site::study());
    let header = "#|Patrol|Verdict|Vulnerability|Openness|Intruders|Stress|Coverage|Worst idleness";
    assert_eq!(table.header.join("|"), header);
    let rows: Vec<_> = table.rows.iter().map(|row| row[..5].join("|")).collect();
    let expected = [
        "1|full watch|closed|0%|0%",
        "2|random|unknown|unknown|unknown",
        "3|two loops|open|50% (25 to 75)|25%",
        "4|one loop|open|88% (80 to 95)|44%",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn the_table_fits_a_terminal_whatever_the_names() {
    let mut study = site::study();
    study.records[0].name = "long ".repeat(40);
    let table = table(&study);
    let width = |column: usize| {
        let rows = table.rows.iter().chain([&table.header]);
        rows.map(|row| row[column].chars().count() + 2).max()
    };
    assert!((0..table.header.len()).flat_map(width).sum::<usize>() <= 100);
    assert!(table.header.contains(&"Vulnerability".to_owned()));
}

#[test]
fn a_preview_has_no_plots_and_no_verdict() {
    let study = site::preview();
    let files = written(&study);
    let names = [
        "readings.csv",
        "report.html",
        "results.json",
        "routes.geojson",
    ];
    assert!(files.keys().eq(names));
    assert_eq!(table(&study).rows[0], ["full watch", "62%", "80 s", "40 s"]);
    assert!(headline(&study).contains("4 patrols in a preview."));
}

#[test]
fn every_file_is_written() {
    let files = written(&site::study());
    let names = "curves.csv delay.svg intruders.csv noise.svg ranking.csv ranking.svg report.html \
                 results.json routes.geojson stress-1-full-watch.svg stress-2-random.svg \
                 stress-3-two-loops.svg stress-4-one-loop.svg";
    assert!(files.keys().eq(names.split(' ')), "{:?}", files.keys());
    assert!(files["delay.svg"].contains("4 one loop"));
    let intruders = rows(&files["intruders.csv"]);
    assert_eq!(intruders.len(), 8);
    for (column, expected) in [("start.time", "10"), ("end.x", "101"), ("stress", "20")] {
        assert_eq!(intruders[1][column], expected);
    }
    let metres = 2.0 * (18.5_f64.hypot(10.5) + 30.5_f64.hypot(18.5));
    assert!((intruders[1]["length"].parse::<f64>().unwrap() - metres).abs() < 1e-9);
}

#[test]
fn the_headline_names_the_best_and_its_verdict() {
    let closed = headline(&site::study());
    assert!(closed.contains("“full watch” is the best of 4 patrols: no route"));
    assert!(closed.contains("2 open, 1 closed, 1 unknown"));
    let mut open = study_after(2);
    assert!(
        headline(&open).contains("but it leaks.</strong> Its vulnerability is 50% (25 to 75),")
    );
    open.records[0].ties = Some([1, 2]);
    assert!(headline(&open).contains("too close to tell from “one loop”"));
    assert!(headline(&study_after(3)).contains("“one loop” leaks"));
}

#[test]
fn finding_nobody_never_reads_as_safety() {
    let study = study_after(1);
    assert_eq!(study.records[0].status, Status::Unknown);
    let headline = headline(&study);
    assert!(headline.contains("undecided"), "{headline}");
    assert!(!headline.contains("best") && !headline.contains("0%"));
    let files = written(&study);
    let row = &rows(&files["ranking.csv"])[0];
    assert_eq!([&row["verdict"], &row["vulnerability"]], ["unknown", ""]);
    assert!(files["ranking.svg"].contains("unknown"));
    assert_eq!(files["ranking.svg"].matches("<circle").count(), 2);
    assert!(files["stress-1-random.svg"].contains("(unknown)"));
}

#[test]
fn a_stress_map_runs_from_red_to_green() {
    let map = &written(&site::study())["stress-3-two-loops.svg"];
    let routes = map.lines().filter(|line| line.contains(r#"opacity="0.7""#));
    let routes: Vec<&str> = routes.collect();
    assert_eq!(routes.len(), 4);
    assert!(routes[0].contains("#D72626") && routes[3].contains("#1A9850"));
}

#[test]
fn a_large_site_is_sent_once_and_keeps_its_thin_walls() {
    const SIDE: usize = 2000;
    let mut study = site::study();
    for record in &mut study.records {
        let picture = record.picture.as_mut().unwrap();
        [picture.width, picture.height] = [SIDE as u32; 2];
        let is_wall = |at: usize| u8::from(at % SIDE % 100 == 1);
        picture.cells = (0..SIDE * SIDE).map(is_wall).collect();
    }
    let files = written(&study);
    assert_eq!(files["report.html"].matches(r#""cells":"#).count(), 1);
    // One more is in the legend.
    let walls = files["stress-1-full-watch.svg"].matches("#464C58");
    assert_eq!(walls.count(), 20 + 1);
}

#[test]
fn geojson_is_on_the_earth_where_that_is_known() {
    let routes = routes_in(None);
    assert_eq!(routes.get("crs"), None);
    let [entry] = features(&routes, "entry")[..] else {
        panic!("the places are given once");
    };
    let place = json!([5.0 + 1.5 * 2e-5, 52.0 - 1.5 * 2e-5]);
    assert_eq!(entry["geometry"]["coordinates"], place);
    let guard = features(&routes, "guard")[0];
    assert_eq!(guard["geometry"]["type"], "LineString");
    assert_eq!(guard["properties"]["patrol"], "full watch");
    assert_eq!(guard["properties"]["times"], json!([0.0, 40.0, 40.0, 80.0]));
    assert_eq!(guard["properties"]["range"], 16.0);
}

#[test]
fn geojson_otherwise_names_the_system_of_the_site() {
    assert_eq!(
        routes_in(Some(Frame::plain(1.0))).get("crs"),
        Some(&Json::Null)
    );
    let routes = routes_in(Some(Frame {
        site: Affine([1.0, 0.0, 1000.0, 0.0, -1.0, 100.0]),
        crs: Some("EPSG:28992".into()),
        ..Frame::plain(1.0)
    }));
    assert_eq!(routes["crs"]["properties"]["name"], "EPSG:28992");
    let [west, east, south, north] = [1048.0, 1054.0, 66.0, 72.0];
    let ring = json!([[
        [west, north],
        [west, south],
        [east, south],
        [east, north],
        [west, north]
    ]]);
    assert_eq!(
        features(&routes, "sensor")[0]["geometry"]["coordinates"],
        ring
    );
}

#[test]
fn users_text_stays_text() {
    let study = site::hostile();
    let files = written(&study);
    assert_harmless(&study, &files);
    let guarded = format!("'{}", printable(HOSTILE));
    assert_eq!(rows(&files["intruders.csv"])[0]["intruder"], guarded);
    let routes: Json = files["routes.geojson"].parse().unwrap();
    assert_eq!(routes["features"][0]["properties"]["name"], HOSTILE);
    let maps = files.keys().filter(|name| name.starts_with("stress-"));
    assert_eq!(maps.count(), 4);
}

#[test]
fn a_study_without_patrols_or_pictures_is_written() {
    let empty = Study {
        subject: site::study().subject,
        ..Study::default()
    };
    assert!(headline(&empty).contains("No patrol could be ranked"));
    let mut study = site::study();
    study.records[2].picture = None;
    assert!(!written(&study).contains_key("stress-3-two-loops.svg"));
}
