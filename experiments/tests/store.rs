//! The HDF5 store and run folders.

#[path = "../../reports/tests/sample/mod.rs"]
mod sample;

use hdf5_pure::{AttrValue, FileBuilder};
use sample::{HOSTILE, reading, scalar};
use seta_core::{
    Curve, Field, HeatMap, Picture, Record, Status, Study, Timeline, Trace, Track, Value,
};
use seta_experiments::store::{self, RunFolder, StoreError};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use tempfile::tempdir;

fn bytes_of(study: &Study) -> Vec<u8> {
    let folder = tempdir().unwrap();
    let path = folder.path().join("results.h5");
    store::write(study, &path).unwrap();
    assert_eq!(names_in(folder.path()), ["results.h5"]);
    fs::read(path).unwrap()
}

fn read_bytes(bytes: &[u8]) -> Result<Study, StoreError> {
    let folder = tempdir().unwrap();
    let path = folder.path().join("given.h5");
    fs::write(&path, bytes).unwrap();
    store::read(&path).inspect_err(|error| assert!(error.to_string().contains("given.h5")))
}

fn assert_round_trip(study: &Study) {
    assert_eq!(&read_bytes(&bytes_of(study)).unwrap(), study);
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    BTreeSet::from_iter(names).into_iter().collect()
}

#[test]
fn studies_come_back_exactly() {
    assert_round_trip(&Study::default());
    assert_round_trip(&sample::study(0));
    assert_round_trip(&sample::study(3));
    assert_round_trip(&sample::hostile());
}

#[test]
fn sites_come_back_exactly() {
    use sample::site;
    for study in [site::study(), site::preview(), site::hostile()] {
        // As text, since the NaN in a field equals nothing.
        let back = read_bytes(&bytes_of(&study)).unwrap();
        assert!(format!("{back:?}") == format!("{study:?}"));
    }
}

#[test]
fn empty_values_and_extremes_come_back() {
    let curve = Curve {
        unit: String::new(),
        points: vec![],
    };
    let timeline = Timeline {
        unit: String::new(),
        points: vec![],
    };
    let unbounded = [f64::NEG_INFINITY, f64::INFINITY];
    let record = Record {
        status: Status::Unsolvable,
        notes: vec![String::new()],
        rank: Some(0),
        furthest: Some([0, u32::MAX]),
        picture: Some(Picture::default()),
        readings: vec![
            reading("z", "", scalar(Some(f64::INFINITY), unbounded, "")),
            reading("curve", "", Value::Curve(curve)),
            reading("timeline", "", Value::Timeline(timeline)),
            reading("map", "", Value::HeatMap(HeatMap::default())),
            reading("replay", "", Value::Replay(Trace::default())),
            reading("field", "", Value::Field(Field::default())),
            reading("none", "", Value::Tracks(vec![])),
            reading("track", "", Value::Tracks(vec![Track::default()])),
        ],
        ..Record::default()
    };
    assert_round_trip(&Study {
        records: vec![Record::default(), record],
        ..Study::default()
    });
}

#[test]
fn any_text_can_name_a_reading_or_a_column() {
    let names = ["", ".", "..", "/", "%2F", "a", "a", "a~2", "a\0b", HOSTILE];
    let mut trace = Trace::default();
    trace.push(0.0, [1.0, 2.0]);
    let mut study = sample::study(1);
    for (index, name) in names.into_iter().enumerate() {
        trace.actions.insert(name.into(), vec![index as f32]);
        trace.signals.insert(name.into(), vec![-(index as f32)]);
        let value = Value::Replay(trace.clone());
        study.records[0].readings.push(reading(name, name, value));
        study.records[0].notes.push(name.into());
    }
    assert_round_trip(&study);
}

#[test]
fn a_thousand_records_stay_compact() {
    let study = sample::study(1000);
    let bytes = bytes_of(&study);
    assert!(bytes.len() < 1_500_000, "{} bytes", bytes.len());
    assert!(read_bytes(&bytes).unwrap() == study);
}

#[test]
fn uneven_columns_are_refused() {
    let trace = Trace {
        time: vec![0.0],
        ..Trace::default()
    };
    let track = Track {
        x: vec![0.0],
        ..Track::default()
    };
    let field = Field {
        values: vec![0.0],
        ..Field::default()
    };
    for value in [
        Value::Replay(trace),
        Value::Tracks(vec![track]),
        Value::Field(field),
    ] {
        let mut study = sample::study(1);
        study.records[0].readings = vec![reading("uneven", "", value)];
        let folder = tempdir().unwrap();
        let result = store::write(&study, &folder.path().join("results.h5"));
        assert!(matches!(result, Err(StoreError::Encode { .. })));
        assert!(names_in(folder.path()).is_empty());
    }
}

#[test]
fn other_files_are_named_as_foreign() {
    let other = FileBuilder::new().finish().unwrap();
    for bytes in [&b""[..], b"--M--F--\nXXXXXXXX\n", &other] {
        assert!(matches!(read_bytes(bytes), Err(StoreError::Foreign { .. })));
    }
}

#[test]
fn a_newer_format_asks_for_an_update() {
    let mut file = FileBuilder::new();
    file.set_attr("format", AttrValue::VarLenString("seta study".into()));
    file.set_attr("format_version", AttrValue::U64(2));
    let error = read_bytes(&file.finish().unwrap()).unwrap_err();
    assert!(matches!(error, StoreError::Newer { version: 2, .. }));
}

#[test]
fn a_file_cut_short_is_an_error() {
    let bytes = bytes_of(&sample::study(3));
    for length in (8..bytes.len()).step_by(bytes.len() / 100) {
        let result = read_bytes(&bytes[..length]);
        assert!(
            matches!(result, Err(StoreError::Damaged { .. })),
            "{length}"
        );
    }
}

#[test]
fn a_changed_number_is_noticed() {
    let mut bytes = bytes_of(&sample::study(1));
    let place = bytes.windows(8).position(|own| own == 70_f64.to_le_bytes());
    bytes[place.unwrap() + 6] ^= 1;
    assert!(matches!(
        read_bytes(&bytes),
        Err(StoreError::Damaged { .. })
    ));
}

#[test]
fn a_missing_file_or_folder_is_named() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("nowhere/results.h5");
    let reading = store::read(&path).unwrap_err();
    let writing = store::write(&Study::default(), &path).unwrap_err();
    for error in [reading, writing] {
        assert!(error.to_string().contains("results.h5"), "{error}");
    }
}

fn run(parent: &Path, content: &str) -> RunFolder {
    let run = RunFolder::begin(parent, "rank").unwrap();
    fs::write(run.path().join("file"), content).unwrap();
    run
}

#[test]
fn a_run_is_hidden_until_committed_and_gone_if_dropped() {
    let folder = tempdir().unwrap();
    let parent = folder.path().join("new/results");
    let unfinished = run(&parent, "");
    assert!(names_in(&parent)[0].starts_with('.'));
    drop(unfinished);
    assert!(names_in(&parent).is_empty());

    let path = run(&parent, "whole").commit().unwrap();
    assert_eq!(names_in(&parent), ["rank-001"]);
    assert_eq!(fs::read_to_string(path.join("file")).unwrap(), "whole");
}

#[test]
fn a_run_replaces_neither_a_file_nor_an_empty_folder() {
    let folder = tempdir().unwrap();
    let parent = folder.path();
    fs::create_dir(parent.join("rank-001")).unwrap();
    fs::write(parent.join("rank-002"), "").unwrap();
    assert_eq!(run(parent, "").commit().unwrap(), parent.join("rank-003"));
}

#[test]
fn racing_runs_get_a_folder_each() {
    const RUNS: usize = 16;
    let folder = tempdir().unwrap();
    let start = std::sync::Barrier::new(RUNS);
    std::thread::scope(|scope| {
        for number in 0..RUNS {
            let content = number.to_string();
            let (run, start) = (run(folder.path(), &content), &start);
            scope.spawn(move || {
                start.wait();
                let path = run.commit().unwrap();
                assert_eq!(fs::read_to_string(path.join("file")).unwrap(), content);
            });
        }
    });
    assert_eq!(names_in(folder.path()).len(), RUNS);
}

#[test]
fn results_have_ordinary_permissions() {
    let folder = tempdir().unwrap();
    let run = run(folder.path(), "");
    store::write(&Study::default(), &run.path().join("results.h5")).unwrap();
    let path = run.commit().unwrap();
    let plain = folder.path().join("plain");
    fs::create_dir(&plain).unwrap();
    let permissions = |path: &Path| fs::metadata(path).unwrap().permissions();
    assert_eq!(permissions(&path), permissions(&plain));
    assert_eq!(
        permissions(&path.join("results.h5")),
        permissions(&path.join("file"))
    );
}
