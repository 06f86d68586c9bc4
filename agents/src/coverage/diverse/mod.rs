//! A suite of whole plays that covers a model and differs within itself, after section 4.1 of the
//! iv4XR project's report on SETAs.

mod space;

use super::Test;
use crate::persona::distances_to;
use seta_core::Stream;
use seta_envs::InputError;
use seta_envs::statechart::Machine;
use space::Space;

/// Covering may take so many tests, however few are asked for.
const COVERING: usize = 256;
/// So many tests are drawn to choose from, and two more for each that is asked for.
const POOL: usize = 256;

/// How to make one.
#[derive(Clone, Copy, Debug)]
pub struct Diverse {
    /// How many tests. Covering may take more, and a small model may have fewer that differ.
    pub tests: usize,
    /// How many states to search at most.
    pub states: usize,
    pub stream: Stream,
}

#[derive(Clone, Debug)]
pub struct DiverseSuite {
    /// The shortest, then those that cover the rest, then those that differ most. Each goes on to
    /// an end if it can.
    pub tests: Vec<Test>,
    /// By edge, whether it can be taken from a state that was searched.
    pub reachable: Vec<bool>,
    /// All states were searched, so that what was not found is not there.
    pub is_whole: bool,
    /// Some test comes to an end.
    pub can_end: bool,
}

impl Diverse {
    /// `is_end` says of a vertex whether a test should end in it.
    pub fn suite(
        &self,
        machine: &mut Machine,
        is_end: impl Fn(usize) -> bool,
    ) -> Result<DiverseSuite, InputError> {
        let space = Space::of(machine, self.states, is_end)?;
        let entrances = space.entrances(machine.model().edges.len());
        let mut tests = space.cover(&entrances, self.tests.max(COVERING));
        let draws = 0..(POOL + 2 * self.tests) as u64;
        let pool = draws.map(|number| space.draw(self.stream.number(number)));
        diversify(&mut tests, pool.collect(), self.tests);
        Ok(DiverseSuite {
            tests,
            reachable: entrances.iter().map(Option::is_some).collect(),
            is_whole: space.is_whole,
            can_end: space.can_end(),
        })
    }
}

impl DiverseSuite {
    /// How far a test is from the one most like it, on average: from 0 to 1.
    pub fn diversity(&self) -> f64 {
        let spelt: Vec<_> = self.tests.iter().map(spell).collect();
        let mut nearest = vec![1.0_f64; spelt.len()];
        for (number, test) in spelt.iter().enumerate() {
            for (other, distance) in apart(&spelt[..number], test).enumerate() {
                nearest[number] = nearest[number].min(distance);
                nearest[other] = nearest[other].min(distance);
            }
        }
        match nearest.len() {
            0 | 1 => 0.0,
            count => nearest.iter().sum::<f64>() / count as f64,
        }
    }
}

/// Adds, again and again, the test that is farthest from all that are there.
fn diversify(tests: &mut Vec<Test>, pool: Vec<Test>, count: usize) {
    let spelt: Vec<_> = pool.iter().map(spell).collect();
    let mut nearest = vec![1.0_f64; pool.len()];
    let mut compared = 0;
    while tests.len() < count {
        for test in &tests[compared..] {
            for (least, distance) in nearest.iter_mut().zip(apart(&spelt, &spell(test))) {
                *least = least.min(distance);
            }
        }
        compared = tests.len();
        let new = (0..pool.len()).filter(|&number| nearest[number] > 0.0);
        match new.max_by(|&one, &other| nearest[one].total_cmp(&nearest[other])) {
            Some(farthest) => tests.push(pool[farthest].clone()),
            None => break,
        }
    }
}

/// Edges whose numbers are 256 apart share a letter, which can only make tests seem more alike.
fn spell(test: &Test) -> Vec<u8> {
    test.iter().map(|&edge| edge as u8).collect()
}

/// Levenshtein distances, as shares of the longer test.
fn apart(tests: &[Vec<u8>], other: &[u8]) -> impl Iterator<Item = f64> {
    let edits = distances_to(tests, other).into_iter().zip(tests);
    edits.map(|(edits, test)| f64::from(edits) / test.len().max(other.len()).max(1) as f64)
}
