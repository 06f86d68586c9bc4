//! A race of scripts within groups, in which the better ones get more episodes.

use super::{Runner, Script, Sortie};
use crate::perturb::Dose;
use seta_core::{RunError, Stream};

/// How many scripts of a group go on to a heat, and the episodes that each gets there.
pub(super) type Heat = (usize, usize);

#[derive(Clone, Debug)]
pub(super) struct Entrant<T> {
    pub script: Script,
    pub group: usize,
    pub successes: usize,
    pub note: T,
}

impl<T> Entrant<T> {
    pub fn new(script: Script, group: usize, note: T) -> Self {
        Self {
            script,
            group,
            successes: 0,
            note,
        }
    }
}

/// The winner of each group, in the order of the groups. All entrants meet the same luck.
pub(super) fn race<T: Clone>(
    runner: &Runner,
    dose: Dose,
    mut field: Vec<Entrant<T>>,
    heats: &[Heat],
    stream: Stream,
) -> Result<Vec<Entrant<T>>, RunError> {
    for (heat, &(most, episodes)) in (0..).zip(heats) {
        field = leaders(field, most);
        let sorties = field.iter().map(|entrant| Sortie {
            script: &entrant.script,
            dose,
            stream: stream.purpose("heats").number(heat),
            episodes,
        });
        let outcomes = runner.play(&sorties.collect::<Vec<_>>())?;
        for (entrant, outcomes) in field.iter_mut().zip(outcomes) {
            entrant.successes += outcomes.iter().filter(|one| one.succeeded()).count();
        }
    }
    Ok(leaders(field, 1))
}

/// The best few of each group; of equals, those that came first.
fn leaders<T: Clone>(mut field: Vec<Entrant<T>>, most: usize) -> Vec<Entrant<T>> {
    field.sort_by_key(|entrant| (entrant.group, std::cmp::Reverse(entrant.successes)));
    let groups = field.chunk_by(|a, b| a.group == b.group);
    groups
        .flat_map(|group| group.iter().take(most).cloned())
        .collect()
}
