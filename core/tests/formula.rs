//! Formulas and patterns on traces.

use proptest::prelude::*;
use seta_core::Trace;
use seta_core::formula::{Claim, Formula};

/// A row a second, in which the emotions of that word's letters rise.
fn felt(words: &str) -> Trace {
    let (mut trace, mut levels) = (Trace::default(), [0.0; 3]);
    for (row, word) in ["-"].into_iter().chain(words.split(' ')).enumerate() {
        trace.push(row as f32, [row as f32, 1.0]);
        for (level, (letter, name)) in
            levels
                .iter_mut()
                .zip([('J', "joy"), ('F', "fear"), ('S', "satisfaction")])
        {
            *level += if word.contains(letter) { 1.0 } else { -0.1 };
            trace.set(name, *level);
        }
    }
    trace
}

fn check(claim: &str, trace: &Trace) -> (bool, usize) {
    claim.parse::<Claim>().unwrap().check(trace).unwrap()
}

#[test]
fn a_pattern_is_a_sequence_of_rises() {
    for (pattern, words, expected) in [
        ("JS", "F J - S", true),
        ("JS", "JS", false),
        ("JJ", "J", false),
        ("J¬FS", "J F S", false),
        ("J!FS", "J F J - S", true),
        ("!FS", "F S", false),
        ("!FS", "J S F", true),
        ("J!S", "J S", false),
        ("J!S", "S J", true),
        ("j {Fear}", "J F", true),
    ] {
        assert_eq!(
            check(&format!("Sat({pattern})"), &felt(words)).0,
            expected,
            "{pattern} in {words}"
        );
    }
}

#[test]
fn a_verdict_has_the_row_that_settles_it() {
    let trace = felt("- F - - J - S -");
    for (claim, expected) in [
        ("Sat(FS)", (true, 7)),
        ("Valid(always not rises(joy))", (false, 5)),
        ("never rises(joy)", (false, 5)),
        (
            "Valid(always (rises(fear) implies eventually[0, 3] rises(joy)))",
            (true, 8),
        ),
        ("Valid(G(rises(fear) -> F[0,2] rises(joy)))", (false, 2)),
        (
            "Sat(eventually (rises(joy) and in [5,6) x [0,2)))",
            (true, 5),
        ),
        (
            "Sat(eventually (rises(joy) and in [4,5) × [0,2)))",
            (false, 8),
        ),
        ("Sat(joy <= 0 until satisfaction > 0)", (false, 5)),
    ] {
        assert_eq!(check(claim, &trace), expected, "{claim}");
    }
}

#[test]
fn a_fault_is_pointed_at() {
    let deep = format!("Sat({}true{})", "(".repeat(500), ")".repeat(500));
    for (claim, expected) in [
        ("Sat(JXS)", "at character 8: expected a comparison"),
        ("Sat(J!)", "at character 6"),
        (
            "Sat(eventually[3,1] joy > 0)",
            "at character 18: expected a number from 3 on",
        ),
        (
            "Valid(joy > )",
            "at character 13: expected a signal or a number",
        ),
        ("Sat(JS", "but it ends"),
        (&deep, "levels of nesting"),
    ] {
        let told = claim.parse::<Claim>().unwrap_err();
        assert!(told.contains(expected), "{told}");
    }
    let told = "Sat(H)"
        .parse::<Claim>()
        .unwrap()
        .check(&felt("J"))
        .unwrap_err()
        .0;
    assert!(
        told.contains("no column \"hope\"") && told.contains("joy"),
        "{told}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn until_is_as_its_definition_says(
        rows in prop::collection::vec((0..3u8, prop::bool::weighted(0.8), prop::bool::weighted(0.3)), 1..30),
        (from, more) in (0..5u8, 0..6u8),
    ) {
        let (mut trace, mut now) = (Trace::default(), 0.0);
        for &(step, a, b) in &rows {
            now += f32::from(step);
            trace.push(now, [0.0; 2]);
            trace.set("a", a.into());
            trace.set("b", b.into());
        }
        let formula: Formula = format!("a = 1 until[{from}, {}] b = 1", from + more).parse().unwrap();
        let is_in_time = |row: usize, later: usize| {
            (f32::from(from)..=f32::from(from + more)).contains(&(trace.time[later] - trace.time[row]))
        };
        let holds = |row: usize| {
            (row..rows.len()).any(|later| is_in_time(row, later) && rows[later].2 && rows[row..later].iter().all(|own| own.1))
        };
        prop_assert_eq!(formula.rows(&trace).unwrap(), (0..rows.len()).map(holds).collect::<Vec<_>>());
    }

    #[test]
    fn no_text_panics(text in "(Sat|Valid)\\(([JF!¬{}()\\[\\], ×%-]|always|in|until|é|1e-3|x){0,12}\\)?") {
        if let Ok(claim) = text.parse::<Claim>() {
            prop_assert!(claim.check(&felt("J F")).ok().is_none_or(|(_, row)| row < 3));
        }
    }
}
