//! The fewest choices that lead to each state.

use crate::story::play::Graph;
use crate::story::script::Script;
use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Of all routes that are told. Each ending and fault has one, which may be as long as the story.
pub const MOST_BYTES: usize = 128 << 20;

/// A route that is certain comes before any that is not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub doubts: usize,
    pub choices: usize,
}

pub struct Routes<'a> {
    graph: &'a Graph,
    pub costs: Vec<Cost>,
    /// The state before, and the offer that was chosen there.
    came_from: Vec<Option<(usize, Option<usize>)>>,
    bytes: Cell<usize>,
}

impl<'a> Routes<'a> {
    /// By Dijkstra's algorithm, since jumps cost nothing.
    pub fn of(graph: &'a Graph) -> Self {
        let mut found = vec![None; graph.steps.len()];
        let starts = (0..graph.starts).map(|start| Reverse((Cost::default(), start, None)));
        let mut waiting: BinaryHeap<_> = starts.collect();
        while let Some(Reverse((cost, state, before))) = waiting.pop() {
            if found[state].is_some() {
                continue;
            }
            found[state] = Some((cost, before));
            for step in &graph.steps[state] {
                let cost = Cost {
                    doubts: cost.doubts + usize::from(step.doubt.is_some()),
                    choices: cost.choices + usize::from(step.offer.is_some()),
                };
                if let Ok(to) = step.to {
                    waiting.push(Reverse((cost, to, Some((state, step.offer)))));
                }
            }
        }
        let (costs, came_from) = found.into_iter().map(Option::unwrap_or_default).unzip();
        Self {
            graph,
            costs,
            came_from,
            bytes: Cell::new(0),
        }
    }

    pub fn is_sure(&self, state: usize) -> bool {
        self.costs[state].doubts == 0
    }

    /// From then on, routes are empty.
    pub fn is_spent(&self) -> bool {
        self.bytes.get() > MOST_BYTES
    }

    /// The labels of the choices, and the names of the passages.
    pub fn to(&self, state: usize, script: &Script) -> (Vec<String>, Vec<String>) {
        let fits = |&(passage, offer): &(usize, Option<usize>)| {
            let label = offer.map_or(0, |offer| script.offers[offer].label.len());
            let size = size_of::<[String; 2]>() + script.name(passage).len() + label;
            self.bytes.update(|bytes| bytes + size);
            !self.is_spent()
        };
        let steps = std::iter::successors(Some((state, None)), |&(state, _)| self.came_from[state]);
        let steps = steps.map(|(state, offer)| (self.graph.states[state].passage, offer));
        told(steps.take_while(fits), script)
    }
}

/// The same from passages, the last first, each with the offer by which it was left.
pub fn told(
    steps: impl Iterator<Item = (usize, Option<usize>)>,
    script: &Script,
) -> (Vec<String>, Vec<String>) {
    let (mut choices, mut route) = (Vec::new(), Vec::new());
    for (passage, offer) in steps {
        choices.extend(offer.map(|offer| script.offers[offer].label.clone()));
        route.push(script.name(passage).to_owned());
    }
    choices.reverse();
    route.reverse();
    route.dedup();
    (choices, route)
}
