//! A seeded mutation fuzzer for Seta's parsers. The tests run a few cases of each target, and
//! `benches/fuzz.rs` as many as there is time for.

mod games;
mod mutate;
mod targets;
mod uses;

pub use targets::TARGETS;

use mutate::{Dice, mutate};
use seta_core::random::Stream;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Target {
    pub name: &'static str,
    /// Files of `seeds`, of which each case changes one.
    pub seeds: &'static [&'static str],
    /// Reads the changed file, and makes a first use of it.
    pub run: fn(&Path) -> Outcome,
}

/// A refusal is as good as a success: a finding is a case that gives neither.
pub type Outcome = Result<(), Box<dyn std::error::Error>>;

impl Target {
    /// Writes a case into a folder from [`lay_out`], where it stays if it ends the process.
    pub fn try_case(&self, folder: &Path, seed: u64, case: u64) -> Outcome {
        let mut dice = Dice::new(Stream::new(seed).purpose(self.name).number(case));
        let [name, other] = [dice.pick(self.seeds), dice.pick(self.seeds)];
        let [original, other] = [name, other].map(|name| fs::read(seeds().join(name)).unwrap());
        let path = folder.join(name);
        fs::write(&path, mutate(&original, &other, &mut dice)).unwrap();
        let outcome = (self.run)(&path);
        fs::write(&path, original).unwrap();
        outcome
    }
}

/// Copies every seed into a folder, since they refer to each other.
pub fn lay_out(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    for entry in fs::read_dir(seeds()).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.join(entry.file_name())).unwrap();
    }
}

fn seeds() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/seeds")
}
