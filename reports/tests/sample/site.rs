//! A made-up yard of 60 by 40 cells of 2 m, with four patrols.

use super::{HOSTILE, curve, reading, scalar};
use seta_core::{
    Affine, Field, Frame, Look, Picture, Reading, Record, Role, Scalar, Shape, Status, Study,
    Track, Value,
};

const SIZE: [u32; 2] = [60, 40];

/// A closed patrol, an undecided one, and two that leak.
pub fn study() -> Study {
    let records = vec![
        patrol(1, "full watch", Status::Closed, [0.0; 3]),
        patrol(2, "random", Status::Unknown, [0.0, 0.0, 1.0]),
        patrol(3, "two loops", Status::Open, [0.5, 0.25, 0.75]),
        patrol(4, "one loop", Status::Open, [0.875, 0.8, 0.95]),
    ];
    Study {
        subject: toml::from_str(include_str!("../../../experiments/src/patrol/report.toml"))
            .unwrap(),
        ranked_by: "vulnerability".into(),
        records,
        ..super::study(0)
    }
}

pub fn preview() -> Study {
    let mut study = study();
    study.subject.first.clear();
    study.subject.lead[0] = "{records} in a preview.".into();
    study.subject.statuses = [("unknown".into(), String::new())].into();
    for record in &mut study.records {
        record.rank = None;
        record.status = Status::Unknown;
        record.notes.clear();
        record.readings = watch();
    }
    study
}

/// With [`HOSTILE`] wherever a user's text can be.
pub fn hostile() -> Study {
    let mut study = study();
    for record in &mut study.records {
        record.name = HOSTILE.into();
        record.path = HOSTILE.into();
        record.notes.push(HOSTILE.into());
        let picture = record.picture.as_mut().unwrap();
        picture.looks[1].name = HOSTILE.into();
        picture.frame.as_mut().unwrap().crs = Some(HOSTILE.into());
        for reading in &mut record.readings {
            if let Value::Tracks(tracks) = &mut reading.value {
                for track in tracks {
                    track.name = HOSTILE.into();
                    track.words = HOSTILE.into();
                }
            }
        }
    }
    study
}

fn patrol(rank: u32, name: &str, status: Status, [value, low, high]: [f64; 3]) -> Record {
    let share = |factor: f64| scalar(Some(value * factor), [low * factor, high], Scalar::SHARE);
    let mut readings = vec![
        reading("vulnerability", "Vulnerability", share(1.0)),
        reading("openness", "Openness", share(0.5)),
    ];
    if status == Status::Open {
        readings.extend(intrusions());
    }
    readings.extend(watch());
    Record {
        path: "sites/yard.toml".into(),
        name: name.into(),
        status,
        rank: Some(rank),
        notes: vec![format!("The verdict is {}.", status.name())],
        picture: Some(picture()),
        readings,
        ..Record::default()
    }
}

fn intrusions() -> Vec<Reading> {
    let intruder = |number: u8| {
        let bend = 4.0 + 8.0 * f32::from(number);
        let rows = [[10.0, 1.5, 1.5], [30.0, 20.0, bend], [70.0, 50.5, 30.5]];
        let stress = 10.0 * f64::from(number + 1);
        let figures = [("stress", stress), ("closest", stress / 2.0)];
        moving(
            Role::Intruder,
            &format!("intruder {number}"),
            &rows,
            &figures,
        )
    };
    let mut weak = intruder(0);
    weak.words = "Enter at the gate at 10 s, and pass north of the hall.".into();
    weak.figures = [("success".into(), 0.5), ("slack".into(), 4.0)].into();
    let mut guard = guard();
    guard.figures.remove("period");
    let mut mark = place(Role::Mark, "critical point", [20.0, 4.0]);
    mark.words = "The last place to detect in time.".into();
    vec![
        reading("intruders", "Intruders", exact(4.0, Scalar::COUNT)),
        reading("stress", "Stress", exact(25.0, "m")),
        reading("delay", "Delay", Value::Curve(curve())),
        reading("noise", "Noise", Value::Curve(curve())),
        tracks("population", (0..4).map(intruder).collect()),
        tracks("best", vec![intruder(3)]),
        tracks("critical", vec![mark]),
        tracks("weak.1", vec![weak, guard]),
    ]
}

/// What needs no intruder.
fn watch() -> Vec<Reading> {
    let places = vec![
        place(Role::Entry, "gate", [1.5, 1.5]),
        place(Role::Target, "vault", [50.5, 30.5]),
        place(Role::Label, "hall", [30.0, 20.0]),
    ];
    let lens = [("range", 30.0), ("fov", 60.0)];
    let camera = Track {
        facing: vec![270.0],
        ..moving(Role::Camera, "camera 1", &[[0.0, 45.0, 20.0]], &lens)
    };
    let sensor = Track {
        x: vec![48.0, 54.0, 54.0, 48.0],
        y: vec![28.0, 28.0, 34.0, 34.0],
        ..moving(Role::Sensor, "mat", &[], &[("detection", 0.9)])
    };
    let coverage = field(Scalar::SHARE, |x| x / 30.0);
    let idleness = field("s", |x| 300.0 / x);
    vec![
        reading("coverage", "Coverage", exact(0.625, Scalar::SHARE)),
        reading("idleness.worst", "Worst idleness", exact(80.0, "s")),
        reading("idleness.mean", "Mean idleness", exact(40.0, "s")),
        reading("maps.coverage", "Coverage", coverage),
        reading("maps.idleness", "Idleness", idleness),
        tracks("site", places),
        tracks("watchers", vec![guard(), camera, sensor]),
    ]
}

fn guard() -> Track {
    let [start, turn] = [[0.0, 10.0, 12.0], [40.0, 50.0, 12.0]];
    let rows = [start, turn, turn, [80.0, 10.0, 12.0]];
    let figures = [("range", 16.0), ("fov", 120.0), ("period", 80.0)];
    Track {
        facing: vec![90.0, 90.0, 270.0, 270.0],
        ..moving(Role::Guard, "guard 1", &rows, &figures)
    }
}

/// Each row is a time and a place.
fn moving(role: Role, name: &str, rows: &[[f32; 3]], figures: &[(&str, f64)]) -> Track {
    let column = |index: usize| rows.iter().map(|row| row[index]).collect();
    let figures = figures.iter().map(|&(name, value)| (name.into(), value));
    Track {
        name: name.into(),
        role,
        time: column(0),
        x: column(1),
        y: column(2),
        figures: figures.collect(),
        ..Track::default()
    }
}

fn place(role: Role, name: &str, [x, y]: [f32; 2]) -> Track {
    Track {
        time: vec![],
        ..moving(role, name, &[[0.0, x, y]], &[])
    }
}

fn tracks(name: &str, tracks: Vec<Track>) -> Reading {
    reading(name, name, Value::Tracks(tracks))
}

fn exact(value: f64, unit: &str) -> Value {
    scalar(Some(value), [value; 2], unit)
}

fn is_hall(x: u32, y: u32) -> bool {
    (24..36).contains(&x) && (16..24).contains(&y)
}

fn field(unit: &str, of_column: fn(f32) -> f32) -> Value {
    let [width, height] = SIZE.map(|cells| cells / 2);
    let value = |at: u32| match is_hall(at % width * 2, at / width * 2) {
        true => f32::NAN,
        false => of_column((at % width) as f32),
    };
    Value::Field(Field {
        unit: unit.into(),
        width,
        height,
        stride: 2,
        values: (0..width * height).map(value).collect(),
    })
}

fn picture() -> Picture {
    let [width, height] = SIZE;
    let look = |name: &str, shape, height| Look {
        name: name.into(),
        shape,
        colour: [70, 76, 88],
        height,
    };
    let cell = |at: u32| u8::from(is_hall(at % width, at / width));
    Picture {
        width,
        height,
        cells: (0..width * height).map(cell).collect(),
        looks: vec![
            look("ground", Shape::Blank, 0.0),
            look("wall", Shape::Block, 1.0),
        ],
        frame: Some(Frame {
            earth: Some(Affine([2e-5, 0.0, 5.0, 0.0, -2e-5, 52.0])),
            ..Frame::plain(2.0)
        }),
    }
}
