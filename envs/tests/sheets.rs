//! Tables as spreadsheets save them.

use seta_envs::{InputError, Sheet, traces};

/// The column `a`.
fn numbers(text: &str) -> Result<Vec<f64>, InputError> {
    let sheet = Sheet::parse("a.csv", text, &["a"], "a")?;
    let column = sheet.need(&["a"])?;
    (sheet.rows.iter().map(|row| sheet.number(row, column))).collect()
}

#[test]
fn a_number_that_can_be_read_in_one_way_is() {
    for (text, number) in [
        ("1,234,567", 1_234_567.0),
        ("1.234.567", 1_234_567.0),
        ("-1,234.5", -1234.5),
        ("1.234,567", 1234.567),
        ("1\u{a0}234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12 000", 12_000.0),
        ("0,250", 0.25),
        ("1234,567", 1234.567),
        ("1,5e3", 1500.0),
        ("−3,5", -3.5),
    ] {
        assert_eq!(
            numbers(&format!("a\tb\n{text}")),
            Ok(vec![number]),
            "{text}"
        );
    }
    for text in [
        "1,2,3",
        "1.2.3",
        "12 34",
        "1,234 567",
        "1,23.5",
        "−−1",
        ",",
        "nan",
    ] {
        let error = numbers(&format!("a\tb\n{text}")).unwrap_err();
        assert!(error.message.ends_with("must be a number"), "{error}");
    }
}

#[test]
fn other_numbers_tell_thousands_from_decimals() {
    for (text, number) in [
        ("a,b\n\"1,250\",0.5", 1250.0),
        ("a,b\n\"1,250\",\"1,000,000\"", 1250.0),
        ("a,b\n\"1,250\",\"0,5\"", 1.25),
        ("a;b\n1,250;3", 1.25),
        ("a;b\n1.250;0,5", 1250.0),
        ("a;b\n1.250;3", 1.25),
        ("a;b;c\n1.250;0,5;0.5", 1.25),
    ] {
        assert_eq!(numbers(text), Ok(vec![number]), "{text}");
    }
    let error = numbers("a,b\n\"1,250\",3").unwrap_err().to_string();
    assert!(
        error.starts_with("a.csv:2:1:") && error.contains("as 1250 or as 1.25"),
        "{error}"
    );
}

#[test]
fn a_row_of_units_is_obeyed() {
    let read = |text| {
        let trace = traces::parse("a.csv", text).unwrap().remove(0).trace;
        (trace.time, trace.signals, trace.events)
    };
    let clean = read("time,x,event\n0,1,start\n30,2,");
    for text in [
        "time,x,event\ns,px,-\n0,1,start\n30,2,",
        "time,x,event\n,metres,-\n0,1,start\n30,2,",
        "time,x,event\n[ms],[m]\n0,1,start\n30000,2,",
        "time,x,event\n(min)\n0,1,start\n0.5,2,",
    ] {
        assert_eq!(read(text), clean, "{text}");
    }
    for text in [
        "time,x\nhours,m\n0,1",
        "time,event\n,start\n0,hit",
        "time,x\n-,1\n0,1",
    ] {
        let error = traces::parse("a.csv", text).unwrap_err();
        assert_eq!(error.place, Some((2, 1)), "{error}");
    }
    let sheet = Sheet::parse("a.csv", "level,cleared\nm,yes", &["level"], "level");
    assert_eq!(sheet.unwrap().rows.len(), 1);
}

#[test]
fn json_has_decimal_points_and_an_object_a_line() {
    let plays = traces::parse("a.jsonl", r#"{"t": 1.125, "keys": "1,2"}"#).unwrap();
    assert_eq!(plays[0].trace.time, [1.125]);
    let error = traces::parse("a.json", "[\n {\"t\": 0}\n]").unwrap_err();
    assert!(error.message.contains("one object a line"), "{error}");
}

#[test]
fn a_count_with_three_decimals_is_not_thousands() {
    let count = |text: &str| {
        let sheet = Sheet::parse("a.csv", text, &["a"], "a")?;
        sheet.count(&sheet.rows[0], 0)
    };
    for (text, number) in [
        ("a,b\n12.000,0.000", 12),
        ("a;b\n12,000;0,5", 12),
        ("a,b\n12.0,1", 12),
        ("a;b\n12.000;7", 12_000),
        ("a;b\n12.000;0,5", 12_000),
        ("a,b\n\"1,250\",0.5", 1250),
        ("a,b\n1 000 000,1", 1_000_000),
    ] {
        assert_eq!(count(text), Ok(number), "{text}");
    }
    for text in ["1.5", "1234.567", "-1", "1e15", "inf", "x"] {
        assert!(count(&format!("a,b\n{text},1")).is_err(), "{text}");
    }
}

#[test]
fn a_system_clock_gives_seconds_from_the_start_of_play() {
    for [first, second] in [
        ["1799056800", "1799056802.5"],
        ["1799056800123", "1799056802623"],
        ["1799056800123000", "1799056802623000"],
        ["1799056800000000000", "1799056802500000000"],
        ["639346536000000000", "639346536025000000"],
        ["2027-01-04 23:59:59", "2027-01-05 00:00:01.5"],
        ["2027-01-04T10:00:00.123Z", "2027-01-04T11:00:02.623+01:00"],
    ] {
        let text = format!("timestamp,x\n{first},1\n{second},2");
        let times = traces::parse("a.csv", &text).unwrap().remove(0).trace.time;
        assert!(times[0] == 0.0 && (times[1] - 2.5).abs() < 1e-5, "{text}");
    }
    let error = traces::parse("a.csv", "time,x\n2027-01-04 10:00,1\n3,2").unwrap_err();
    assert_eq!(error.place, Some((3, 1)), "{error}");
}
