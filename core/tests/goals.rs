//! Goals as users write them.

use seta_core::*;

fn reading(name: &str, value: Value) -> Reading {
    let (name, label, meaning) = (name.into(), name.into(), String::new());
    Reading {
        name,
        label,
        meaning,
        value,
    }
}

/// A solved level with one figure, a clear and a fall.
fn level(name: &str, unit: &str, value: Option<f64>, [low, high]: [f64; 2]) -> Record {
    let replay = |ending: &str| {
        let mut trace = Trace::default();
        trace.note(ending);
        reading(ending, Value::Replay(trace))
    };
    let harder = if name == "difficulty" {
        Harder::Higher
    } else {
        Harder::Lower
    };
    let scalar = Scalar {
        estimate: Estimate { value, low, high },
        unit: unit.into(),
        harder,
    };
    Record {
        status: Status::Solved,
        readings: vec![
            reading(name, Value::Scalar(scalar)),
            replay("clear"),
            replay("fall"),
        ],
        ..Record::default()
    }
}

fn difficulty(value: f64) -> Record {
    level("difficulty", "", Some(value), [0.95 * value, 1.05 * value])
}

fn judge<'a>(goal: &str, record: &'a Record, previous: Option<&Record>) -> Verdict<'a> {
    goal.parse::<Condition>().unwrap().judge(record, previous)
}

#[test]
fn a_goal_shows_the_episode_that_bears_out_its_verdict() {
    let record = difficulty(2.0);
    for (goal, passed, witness) in [
        ("1 <= difficulty <= 3", true, Some("clear")),
        ("difficulty<1", false, Some("fall")),
        ("Difficulty ≥ 3", false, Some("clear")),
        ("3 > difficulty", true, Some("clear")),
        ("difficulty < 2", false, Some("fall")),
        ("difficulty = 1.75", true, Some("clear")),
        ("difficulty = 1.7", false, Some("fall")),
        ("difficulty = 2.2 +- 5%", false, Some("clear")),
        ("difficulty = 2.2 ± 0.3", true, Some("clear")),
        ("beatable", true, Some("clear")),
        ("other > 1", false, Some("fall")),
    ] {
        let verdict = judge(goal, &record, None);
        assert_eq!(
            (
                verdict.passed,
                verdict.witness.map(|reading| &*reading.name)
            ),
            (passed, witness),
            "{goal}"
        );
    }
    assert!(judge("difficulty < 2.2", &record, None).sure);
    assert!(!judge("difficulty < 2.05", &record, None).sure);
}

#[test]
fn a_change_is_from_the_previous_scenario() {
    let (hard, easy) = (difficulty(2.0), difficulty(1.5));
    let passes = |goal| {
        [
            judge(goal, &easy, Some(&hard)),
            judge(goal, &hard, Some(&easy)),
        ]
        .map(|verdict| verdict.passed)
    };
    assert_eq!(passes("drop(difficulty) <= 20%"), [false, true]);
    assert_eq!(passes("drop(difficulty) <= 26%"), [true, true]);
    assert_eq!(passes("rise(difficulty) <= 30%"), [true, false]);
    assert_eq!(passes("drop(difficulty) < 0.4"), [false, true]);
    assert!(judge("drop(difficulty) <= 20%", &easy, None).passed);
}

#[test]
fn what_is_not_known_meets_no_goal() {
    let undecided = level("vulnerability", Scalar::SHARE, Some(0.0), [0.0, 1.0]);
    assert!(!judge("vulnerability < 0.05", &undecided, None).passed);
    let saturated = level("difficulty", "", Some(6.0), [5.0, f64::INFINITY]);
    assert!(!judge("difficulty < 10", &saturated, None).passed);
    let beyond = level("tolerance.timing", "ms", None, [400.0, f64::INFINITY]);
    assert!(judge("tolerance.timing >= 80 ms", &beyond, None).passed);
    assert!(!judge("tolerance.timing <= 500", &beyond, None).passed);
}

#[test]
fn a_goal_that_is_not_understood_is_refused() {
    for text in [
        "",
        "easy",
        "difficulty",
        "difficulty <",
        "difficulty < x",
        "1 < 2",
        "3 < difficulty < 2",
        "a => 1",
        "difficulty < nan",
    ] {
        assert!(text.parse::<Condition>().is_err(), "{text}");
    }
}

#[test]
fn a_share_without_its_percent_sign_meets_no_goal() {
    let record = level("clear_rate.novice", Scalar::SHARE, Some(0.86), [0.8, 0.9]);
    for goal in ["clear_rate.novice <= 50", "clear_rate.novice = 30% +- 5"] {
        let verdict = goal.parse::<Condition>().unwrap().judge(&record, None);
        assert!(!verdict.passed && verdict.evidence.contains('%'), "{goal}");
    }
}
