//! No input panics: a short run of the fuzzer, and what long runs have found.

mod findings;
mod fuzzer;

use fuzzer::{TARGETS, lay_out};
use std::panic::catch_unwind;

const CASES: u64 = 60;

#[test]
fn every_seed_is_accepted() {
    let folder = tempfile::tempdir().unwrap();
    lay_out(folder.path());
    let mut refusals = Vec::new();
    for target in TARGETS {
        for seed in target.seeds {
            let outcome = (target.run)(&folder.path().join(seed));
            refusals.extend(outcome.err().map(|why| format!("{seed}: {why}")));
        }
    }
    assert!(refusals.is_empty(), "{refusals:#?}");
}

#[test]
fn changed_files_are_read_or_refused_with_a_reason() {
    let folder = tempfile::tempdir().unwrap();
    lay_out(folder.path());
    for target in TARGETS {
        let (name, mut refused) = (target.name, 0);
        for case in 0..CASES {
            let outcome = catch_unwind(|| target.try_case(folder.path(), 0, case));
            if let Err(why) = outcome.unwrap_or_else(|_| panic!("case {case} of {name} panics")) {
                assert!(!why.to_string().is_empty(), "case {case} of {name}");
                refused += 1;
            }
        }
        // Else the cases would try only the syntax, or nothing at all.
        assert!((1..CASES).contains(&refused), "{name} refuses {refused}");
    }
}
