//! Making a failing test short, by delta debugging (Zeller and Hildebrandt, 2002). Edges cannot
//! simply be left out of a walk, so those that are kept are joined by the shortest ways.

use super::Test;
use super::search::{Found, search};
use rustc_hash::FxHashMap;
use seta_envs::InputError;
use seta_envs::statechart::Machine;

/// The most tests that are played.
const MOST_PLAYS: usize = 200;
const MOST_CANDIDATES: usize = 5000;
/// The most states that are searched for a way between two edges.
const MOST_STATES: usize = 20_000;

/// `fails` plays a test, and says after how many edges it fails as `test` does at its last.
pub fn shrink(
    machine: &mut Machine,
    test: &[usize],
    mut fails: impl FnMut(&mut Machine, &[usize]) -> Option<usize>,
) -> Result<Test, InputError> {
    let Some((&last, before)) = test.split_last() else {
        return Ok(Test::new());
    };
    let (mut best, mut kept) = (test.to_vec(), before.to_vec());
    let mut known = FxHashMap::from_iter([(best.clone(), Some(best.len()))]);
    let (mut size, mut at, mut has_shrunk) = (kept.len(), 0, false);
    for _ in 0..MOST_CANDIDATES {
        if at >= kept.len() {
            if size <= 1 && !has_shrunk {
                break;
            }
            (size, at, has_shrunk) = (size.div_ceil(2), 0, false);
        }
        if kept.is_empty() || known.len() > MOST_PLAYS {
            break;
        }
        let fewer = [&kept[..at], &kept[kept.len().min(at + size)..]].concat();
        let joined = join(machine, fewer.iter().chain([&last]))?;
        let Some(mut other) = joined.filter(|other| other.len() <= best.len()) else {
            at += size;
            continue;
        };
        let outcome = match known.get(&other) {
            Some(&outcome) => outcome,
            None => fails(machine, &other),
        };
        known.insert(other.clone(), outcome);
        match outcome {
            Some(length) if length < other.len() => {
                other.truncate(length);
                (kept, at) = (other[..length - 1].to_vec(), 0);
            }
            Some(_) => kept = fewer,
            None => {
                at += size;
                continue;
            }
        }
        (best, has_shrunk) = (other, true);
    }
    Ok(best)
}

/// A test that takes the edges in order, going to each by the shortest way.
fn join<'a>(
    machine: &mut Machine,
    edges: impl Iterator<Item = &'a usize>,
) -> Result<Option<Test>, InputError> {
    let (mut state, mut test) = (machine.start(), Test::new());
    for &edge in edges {
        let Found::Way(moves) = search(machine, state, MOST_STATES, |one| one.edge == edge)? else {
            return Ok(None);
        };
        test.extend(moves.iter().map(|one| one.edge));
        state = moves.last().map_or(state, |one| one.to);
    }
    Ok(Some(test))
}
