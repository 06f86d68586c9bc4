//! Breadth-first search through a machine's states.

use rustc_hash::FxHashSet;
use seta_envs::InputError;
use seta_envs::statechart::{Machine, Move, State};
use std::hash::Hash;

#[derive(Clone, Debug, PartialEq)]
pub enum Found {
    /// With the fewest moves.
    Way(Vec<Move>),
    /// There is none.
    Nothing,
    /// The limit came first.
    Unknown,
}

/// What a move does for a searcher who keeps track of some progress.
pub enum Next<P> {
    Done,
    On(P),
    Skip,
}

/// The shortest way that ends in a wanted move, within a limit of states.
pub fn search(
    machine: &mut Machine,
    from: State,
    limit: usize,
    mut is_wanted: impl FnMut(Move) -> bool,
) -> Result<Found, InputError> {
    let next = |_: &_, (), one, _| {
        if is_wanted(one) {
            Next::Done
        } else {
            Next::On(())
        }
    };
    search_with(machine, (from, ()), limit, 0, next)
}

/// `next` is given the machine, the progress, a move, and how many moves that makes. Another `turn` breaks
/// ties in another way.
pub fn search_with<P: Copy + Eq + Hash>(
    machine: &mut Machine,
    from: (State, P),
    limit: usize,
    turn: usize,
    mut next: impl FnMut(&Machine, P, Move, usize) -> Next<P>,
) -> Result<Found, InputError> {
    struct Node<P> {
        at: (State, P),
        edge: usize,
        before: usize,
        depth: usize,
    }
    let mut nodes = vec![Node {
        at: from,
        edge: 0,
        before: 0,
        depth: 0,
    }];
    let mut seen = FxHashSet::from_iter([from]);
    let mut index = 0;
    while let Some(&Node {
        at: (state, progress),
        depth,
        ..
    }) = nodes.get(index)
    {
        // What lies right ahead is found whatever the limit.
        if index > 0 && (nodes.len() > limit || machine.is_spent()) {
            return Ok(Found::Unknown);
        }
        let moves = machine.moves(state)?;
        let (late, early) = moves.split_at(turn % moves.len().max(1));
        for &one in early.iter().chain(late) {
            match next(machine, progress, one, depth + 1) {
                Next::Done => {
                    let back = std::iter::successors(Some(index), |&at| Some(nodes[at].before));
                    let back = back.take(depth).map(|at| &nodes[at]);
                    let back = back.map(|node| Move {
                        edge: node.edge,
                        to: node.at.0,
                    });
                    let mut way: Vec<_> = std::iter::once(one).chain(back).collect();
                    way.reverse();
                    return Ok(Found::Way(way));
                }
                Next::On(progress) if seen.insert((one.to, progress)) => nodes.push(Node {
                    at: (one.to, progress),
                    edge: one.edge,
                    before: index,
                    depth: depth + 1,
                }),
                _ => {}
            }
        }
        index += 1;
    }
    Ok(Found::Nothing)
}

/// The edges that could be reached from a place if every guard held, with where they would lead.
pub fn drawn_from(machine: &Machine, place: usize) -> Vec<(usize, usize)> {
    let model = machine.model();
    let (mut found, mut is_seen) = (Vec::new(), vec![false; model.places()]);
    let mut open = vec![place];
    while let Some(place) = open.pop() {
        if !std::mem::replace(&mut is_seen[place], true) {
            for way in model
                .ways(place)
                .iter()
                .filter(|way| !machine.is_closed(way.edge))
            {
                found.push((way.edge, way.to));
                open.push(way.to);
            }
        }
    }
    found
}
