//! Counting paths, with each loop of states taken as one place.

use crate::story::findings::Count;
use crate::story::play::Graph;
use std::collections::VecDeque;

/// States that a reader can go round and round in, or one state that is in no loop.
pub struct Place {
    /// In the order that they were found.
    pub states: Vec<usize>,
    /// The paths that arrive.
    pub paths: Count,
    pub is_loop: bool,
    /// Whether no step leaves it.
    pub is_last: bool,
}

pub fn places(graph: &Graph) -> Vec<Place> {
    let mut links = petgraph::graph::DiGraph::<(), ()>::new();
    let nodes: Vec<_> = graph.steps.iter().map(|_| links.add_node(())).collect();
    for from in 0..nodes.len() {
        links.extend_with_edges(next(graph, from).map(|to| (nodes[from], nodes[to])));
    }
    let mut place_of = vec![0; nodes.len()];
    let mut places = Vec::new();
    // Reversed, they come in an order in which every step goes forwards.
    for component in petgraph::algo::kosaraju_scc(&links).into_iter().rev() {
        let mut states: Vec<_> = component.into_iter().map(|node| node.index()).collect();
        states.sort_unstable();
        states
            .iter()
            .for_each(|&state| place_of[state] = places.len());
        let starts = states.iter().filter(|&&state| state < graph.starts).count();
        places.push(Place {
            states,
            paths: Count::Exact(starts as u64),
            is_loop: false,
            is_last: true,
        });
    }
    for at in 0..places.len() {
        let (done, ahead) = places.split_at_mut(at + 1);
        let place = &mut done[at];
        for step in place.states.iter().flat_map(|&state| &graph.steps[state]) {
            match step.to.as_ref().map(|&to| place_of[to]) {
                Ok(to) if to == at => place.is_loop = true,
                Ok(to) => {
                    ahead[to - at - 1].paths += place.paths;
                    place.is_last = false;
                }
                Err(_) => place.is_last = false,
            }
        }
    }
    places
}

fn next(graph: &Graph, state: usize) -> impl Iterator<Item = usize> {
    graph.steps[state]
        .iter()
        .filter_map(|step| step.to.as_ref().ok().copied())
}

/// The passages that every path goes through, in order. `is_end` marks the states where one stops.
pub fn on_every_path(graph: &Graph, is_end: &[bool]) -> Vec<usize> {
    let mut candidates = way_around(graph, is_end, None).unwrap_or_default();
    let mut certain = Vec::new();
    while let Some(passage) = candidates.pop() {
        candidates.retain(|&other| other != passage);
        match way_around(graph, is_end, Some(passage)) {
            Some(mut way) => {
                way.sort_unstable();
                candidates.retain(|other| way.binary_search(other).is_ok());
            }
            None => certain.push(passage),
        }
    }
    certain
}

/// The passages, last first, of a path that avoids one.
fn way_around(graph: &Graph, is_end: &[bool], avoided: Option<usize>) -> Option<Vec<usize>> {
    let is_open = |state: &usize| Some(graph.states[*state].passage) != avoided;
    let mut waiting: VecDeque<_> = (0..graph.starts).filter(is_open).collect();
    let mut came_from = vec![None; is_end.len()];
    while let Some(state) = waiting.pop_front() {
        if is_end[state] {
            let states = std::iter::successors(Some(state), |&state| came_from[state]);
            return Some(states.map(|state| graph.states[state].passage).collect());
        }
        for to in next(graph, state).filter(is_open) {
            if to >= graph.starts && came_from[to].is_none() {
                came_from[to] = Some(state);
                waiting.push_back(to);
            }
        }
    }
    None
}
