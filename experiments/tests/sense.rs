//! What any designer would expect of a difficulty, at default settings.

use seta_agents::platformer::{Player, Solved, solve};
use seta_core::{Behaviour, Estimate, Reading, Value, measure};
use seta_envs::platformer::Stage;
use seta_indicators::{Curves, Difficulty};

/// Measures a level of `things` standing on `ground`. The start is its first column.
fn read(things: &str, ground: &str) -> Vec<Reading> {
    let stage: Stage = format!("{}{things}\n{ground}\n{ground}", "-\n".repeat(13))
        .parse()
        .unwrap();
    let solution = solve(&stage).inputs;
    let crew = Player::Planner
        .populate(&Solved { stage, solution })
        .unwrap();
    let metric = Difficulty {
        curves: Curves::Off,
        ..Difficulty::default()
    };
    measure(&metric, &crew, 0).unwrap()
}

fn difficulty(things: &str, ground: &str) -> Estimate {
    let readings = read(things, ground);
    Reading::find(&readings, "difficulty")
        .unwrap()
        .scalar()
        .unwrap()
        .estimate
}

/// Floors and gaps in turn, by their widths.
fn ground(widths: &[usize]) -> String {
    let pieces = widths.iter().zip(["X", "-"].into_iter().cycle());
    pieces.map(|(&width, tile)| tile.repeat(width)).collect()
}

/// No level is easier than an earlier one beyond their intervals, and the last is clearly harder
/// than the first.
fn assert_rises(series: impl IntoIterator<Item = Estimate>) {
    let series: Vec<_> = series.into_iter().collect();
    println!(
        "{:.3?}",
        series.iter().filter_map(|e| e.value).collect::<Vec<_>>()
    );
    for (index, later) in series.iter().enumerate() {
        assert!(
            series[..index]
                .iter()
                .all(|earlier| earlier.low <= later.high),
            "at {index}"
        );
    }
    assert!(series[0].high < series[series.len() - 1].low);
}

#[test]
fn a_wider_gap_is_no_easier() {
    assert_rises((1..=10).map(|gap| difficulty("", &ground(&[17, gap, 12]))));
}

#[test]
fn a_narrower_platform_is_no_easier() {
    let widths = [8, 6, 4, 3, 2, 1];
    assert_rises(widths.map(|w| difficulty("", &ground(&[16, 3, w, 3, w, 3, w, 3, 10]))));
    assert_rises(widths.map(|w| difficulty("", &ground(&[16, (14 - w) / 2, w, (15 - w) / 2, 10]))));
}

#[test]
fn one_more_hazard_is_no_easier() {
    let hazards = ["g", "y", "k", "r", "g"].map(|enemy| format!("{}{enemy}", "-".repeat(13)));
    let floor = ground(&[8, 3, 75]);
    assert_rises(
        (0..=5).map(|count| difficulty(&("-".repeat(12) + &hazards[..count].concat()), &floor)),
    );
    assert_rises((0..=4).map(|count| {
        difficulty(
            "",
            &ground(&[[12, 4].repeat(count), vec![76 - 16 * count]].concat()),
        )
    }));
}

#[test]
fn flat_ground_adds_nothing() {
    let value = |before: usize, after: usize| {
        let things = format!("{}g", "-".repeat(before + 38));
        let floor = ground(&[before + 14, 5, 3, 4, 20, 7, 8 + after]);
        difficulty(&things, &floor).value.unwrap()
    };
    let (short, before, after) = (value(0, 0), value(100, 0), value(0, 100));
    println!("{short:.3}, with 100 tiles before {before:.3}, after {after:.3}");
    assert!((before / short - 1.0).abs() < 0.1 && (after / short - 1.0).abs() < 0.1);
}

#[test]
fn the_worst_hotspot_of_one_gap_is_the_gap() {
    for gap in [1, 3, 6, 9] {
        let readings = read("", &ground(&[40, gap, 30]));
        let Value::HeatMap(map) = &Reading::find(&readings, "failures").unwrap().value else {
            panic!("failures is no heat map");
        };
        let worst = &map.hotspots[0];
        assert!(
            (40..40 + gap).contains(&(worst.x as usize)) && worst.cause == "fall",
            "{worst:?}"
        );
    }
}
