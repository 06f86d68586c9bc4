//! Made-up studies, for the tests of the reports and of the store.

pub mod site;

use seta_core::{
    Curve, Estimate, Harder, HeatMap, Look, Picture, Reading, Record, Scalar, Shape, Spot, Status,
    Study, Timeline, Trace, Value,
};

/// Text that does harm wherever it is taken for anything else.
pub const HOSTILE: &str = "=1+1,\"</script><b id=x>&amp;\u{1b}[2J\u{7}\u{202e}\u{ffff}\n../é/水🎮";

/// `solved` levels by rank, then an unknown and an invalid one.
pub fn study(solved: u32) -> Study {
    let mut records: Vec<Record> = (1..=solved).map(level).collect();
    records.push(Record {
        status: Status::Unknown,
        notes: vec!["No route was found past column 9.".into()],
        furthest: Some([9, 2]),
        picture: Some(picture()),
        ..named("wall.txt")
    });
    records.push(Record {
        notes: vec!["broken.txt:2:5: unknown character".into()],
        ..named("broken.txt")
    });
    Study {
        subject: toml::from_str(include_str!("../../../experiments/src/rank/report.toml")).unwrap(),
        seed: u64::MAX,
        settings: r#"{"episodes":32,"player":"planner"}"#.into(),
        versions: [("seta".into(), "0.1.0".into())].into(),
        device: "cpu".into(),
        steps: 123_456,
        ranked_by: "difficulty".into(),
        records,
    }
}

/// A study with [`HOSTILE`] wherever a user's text can be.
pub fn hostile() -> Study {
    let mut study = study(2);
    study.versions.insert(HOSTILE.into(), HOSTILE.into());
    study.settings = serde_json::json!({ "legend": HOSTILE }).to_string();
    for record in &mut study.records {
        record.name = HOSTILE.into();
        record.path = HOSTILE.into();
        record.notes.push(HOSTILE.into());
        if let Some(picture) = &mut record.picture {
            picture.looks[2].name = HOSTILE.into();
        }
        for reading in &mut record.readings {
            match &mut reading.value {
                Value::HeatMap(map) => {
                    map.cells[0].cause = HOSTILE.into();
                    map.hotspots[0].cause = HOSTILE.into();
                }
                Value::Replay(trace) => trace.note(HOSTILE),
                _ => {}
            }
        }
    }
    study
}

pub fn reading(name: &str, label: &str, value: Value) -> Reading {
    Reading {
        name: name.into(),
        label: label.into(),
        meaning: format!("What {label} means."),
        value,
    }
}

pub fn scalar(value: Option<f64>, [low, high]: [f64; 2], unit: &str) -> Value {
    Value::Scalar(Scalar {
        estimate: Estimate { value, low, high },
        unit: unit.into(),
        harder: match unit {
            "" => Harder::Higher,
            _ => Harder::Lower,
        },
    })
}

fn named(name: &str) -> Record {
    Record {
        path: format!("levels/{name}"),
        name: name.into(),
        sha256: "ab".repeat(32),
        ..Record::default()
    }
}

fn level(rank: u32) -> Record {
    let hard = f64::from(rank);
    let difficulty = scalar(Some(hard), [hard - 0.25, hard + 0.5], "");
    let regular = scalar(Some(0.5), [0.25, 0.75], Scalar::SHARE);
    let timing = scalar(Some(80.0), [70.0, 90.0], "ms");
    let delay = scalar(None, [400.0, f64::INFINITY], "ms");
    let pulse = Timeline {
        unit: "bpm".into(),
        points: vec![(0.0, 60.0), (1.5, 90.0)],
    };
    let failures = HeatMap {
        cells: vec![spot(7, 0.75, "fall"), spot(11, 0.25, "goomba")],
        hotspots: vec![spot(7, 0.75, "fall"), spot(11, 0.25, "goomba")],
    };
    Record {
        status: Status::Solved,
        rank: Some(rank),
        ties: (rank <= 2).then_some([1, 2]),
        picture: Some(picture()),
        readings: vec![
            reading("difficulty", "Difficulty", difficulty),
            reading("clear_rate.regular", "Regular", regular),
            reading("tolerance.timing", "Timing", timing),
            reading("tolerance.delay", "Delay", delay),
            reading("curves.timing", "Timing error", Value::Curve(curve())),
            reading("pulse", "Pulse", Value::Timeline(pulse)),
            reading("failures", "Failures", Value::HeatMap(failures)),
            reading("replay.clear", "A clear", Value::Replay(trace())),
        ],
        ..named(&format!("level-{rank}.txt"))
    }
}

fn spot(x: u32, share: f64, cause: &str) -> Spot {
    Spot {
        x,
        y: 2,
        share,
        cause: cause.into(),
    }
}

fn curve() -> Curve {
    let point = |(amount, success): (f64, f64)| {
        let estimate = Estimate {
            value: Some(success),
            low: success - 0.125,
            high: success + 0.125,
        };
        (amount, estimate)
    };
    Curve {
        unit: "ms".into(),
        points: [(0.0, 0.875), (80.0, 0.5), (160.0, 0.25)].map(point).into(),
    }
}

fn picture() -> Picture {
    let look = |name: &str, shape| Look {
        name: name.into(),
        shape,
        colour: [160, 92, 44],
        height: 0.75,
    };
    let rows = ["0000000000000000", "0000000000020000", "1111110001111111"];
    Picture {
        frame: None,
        width: 16,
        height: 3,
        cells: rows.concat().bytes().map(|digit| digit - b'0').collect(),
        looks: vec![
            look("empty", Shape::Blank),
            look("ground", Shape::Block),
            look("goomba", Shape::Creature),
        ],
    }
}

fn trace() -> Trace {
    const ROWS: u32 = 60;
    let mut trace = Trace::default();
    for row in 0..ROWS {
        let time = row as f32 / 30.0;
        trace.push(time, [1.5 + 6.0 * time, 2.0]);
        trace.actors.row.push(row);
        trace.actors.look.push(2);
        trace.actors.x.push(11.5 - time);
        trace.actors.y.push(2.0);
    }
    trace.note("clear");
    trace.actions = [("right".into(), vec![1.0; ROWS as usize])].into();
    trace.signals = [("height".into(), vec![0.75; ROWS as usize])].into();
    trace
}
