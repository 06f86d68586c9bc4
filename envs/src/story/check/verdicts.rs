//! Where paths stop, and what no path reaches.

use super::outline::Outline;
use super::paths::{Place, places};
use super::routes::{Cost, Routes};
use crate::story::findings::{Count, Ending, Fault, Flaw};
use crate::story::play::Graph;
use crate::story::script::Script;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A kind of fault, its passage, and what it is about.
type Key = (Flaw, usize, Option<Arc<str>>);

/// The best example of a fault: one that is certain, and then one that is near.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Witness {
    is_uncertain: bool,
    cost: Cost,
    state: usize,
    /// A last choice that is made there.
    offer: Option<usize>,
}

pub struct Verdicts<'a> {
    script: &'a Script,
    outline: &'a Outline,
    graph: &'a Graph,
    pub routes: Routes<'a>,
    /// For each passage, the best state in it.
    nearest: Vec<Option<usize>>,
    ended: Vec<Count>,
    stops: BTreeMap<Key, (Count, Witness)>,
    /// Whether something that is not followed may lead anywhere.
    is_open: bool,
    /// For each state, whether a path stops there.
    pub is_end: Vec<bool>,
    pub paths: Count,
    pub has_loops: bool,
}

impl<'a> Verdicts<'a> {
    pub fn of(script: &'a Script, outline: &'a Outline, graph: &'a Graph) -> Self {
        let routes = Routes::of(graph);
        let mut nearest = vec![None; script.passages.len()];
        for (state, page) in graph.states.iter().enumerate() {
            let best: &mut Option<usize> = &mut nearest[page.passage];
            if best.is_none_or(|best| routes.costs[state] < routes.costs[best]) {
                *best = Some(state);
            }
        }
        let is_open = !script.doubts.is_empty()
            || graph.states.iter().any(|page| !page.opaque.is_empty())
            || graph
                .steps
                .iter()
                .flatten()
                .any(|step| matches!(step.to, Err(Err(_))));
        let mut verdicts = Self {
            script,
            outline,
            graph,
            routes,
            nearest,
            ended: vec![Count::ZERO; script.passages.len()],
            stops: BTreeMap::new(),
            is_open,
            is_end: vec![false; graph.states.len()],
            paths: Count::ZERO,
            has_loops: false,
        };
        for place in places(graph) {
            verdicts.has_loops |= place.is_loop;
            match place.is_last {
                true => verdicts.last(&place),
                false => place
                    .states
                    .iter()
                    .for_each(|&state| verdicts.leave(state, place.paths)),
            }
        }
        verdicts
    }

    /// A place that no step leaves.
    fn last(&mut self, place: &Place) {
        let pages = || place.states.iter().map(|&state| &self.graph.states[state]);
        let nearest = place
            .states
            .iter()
            .min_by_key(|&&state| self.routes.costs[state]);
        let Some(&state) = nearest else {
            return;
        };
        let passage = self.graph.states[state].passage;
        let is_one_page = pages().all(|page| page.passage == passage);
        let is_opaque = pages().any(|page| !page.opaque.is_empty());
        if self.outline.is_ending[passage] {
            self.ended[passage] += place.paths;
            self.paths += place.paths;
            self.is_end[state] = true;
        } else if !(is_one_page && pages().any(|page| page.can_undo(self.script))) {
            let kind = if is_one_page {
                Flaw::DeadEnd
            } else {
                Flaw::Trap
            };
            // What is not followed elsewhere may have set what a link here needs.
            let is_barred = self.is_open && self.outline.facts[passage].has_links;
            let is_uncertain = is_opaque || is_barred || !self.script.doubts.is_empty();
            self.stop(
                (kind, passage, None),
                state,
                None,
                place.paths,
                is_uncertain,
            );
            place
                .states
                .iter()
                .for_each(|&state| self.is_end[state] = true);
        }
    }

    /// The faults of a state in a place that can be left.
    fn leave(&mut self, state: usize, paths: Count) {
        let (page, steps) = (&self.graph.states[state], &self.graph.steps[state]);
        for step in steps {
            if let Err(Ok(name)) = &step.to {
                let key = (Flaw::BrokenLink, page.passage, Some(name.clone()));
                self.stop(key, state, step.offer, paths, step.doubt.is_some());
                self.is_end[state] = true;
            }
        }
        let is_doubted = steps.iter().all(|step| step.doubt.is_some());
        if is_doubted && !page.has_exit && !page.can_undo(self.script) {
            self.stop(
                (Flaw::DeadEnd, page.passage, None),
                state,
                None,
                Count::ZERO,
                true,
            );
        }
    }

    fn stop(&mut self, key: Key, state: usize, offer: Option<usize>, paths: Count, doubted: bool) {
        let witness = Witness {
            is_uncertain: doubted || !self.routes.is_sure(state),
            cost: self.routes.costs[state],
            state,
            offer,
        };
        let (total, best) = self.stops.entry(key).or_insert((Count::ZERO, witness));
        *total += paths;
        *best = witness.min(*best);
        self.paths += paths;
    }

    /// For each passage, whether a reader can see it.
    fn seen(&self) -> Vec<bool> {
        let passages = || self.script.passages.values().enumerate();
        let mut seen: Vec<_> = self.nearest.iter().map(Option::is_some).collect();
        self.graph.included.iter().for_each(|&at| seen[at] = true);
        // Paths go neither past an ending nor through the sidebar, but readers do.
        let aside = passages().filter(|(at, passage)| match seen[*at] {
            true => self.outline.is_ending[*at] && self.nearest[*at].is_some(),
            false => passage.is_special,
        });
        self.outline
            .spread(aside.map(|(at, _)| at).collect(), &mut seen);
        passages().for_each(|(at, passage)| seen[at] |= passage.is_special);
        seen
    }

    pub fn endings(&self) -> Vec<Ending> {
        let (outline, seen) = (self.outline, self.seen());
        // An untagged passage that nothing links to may be there to be included.
        let may_be_part = !outline.has_tagged_endings
            && outline.facts.iter().any(|facts| facts.includes_anything);
        let linked: BTreeSet<_> = outline
            .facts
            .iter()
            .flat_map(|facts| &facts.targets)
            .collect();
        let is_listed = |&at: &usize| match self.nearest[at] {
            Some(_) => true,
            None => {
                outline.has_tagged_endings || !(seen[at] || (may_be_part && !linked.contains(&at)))
            }
        };
        let all = (0..seen.len()).filter(|&at| outline.is_ending[at]);
        let endings = all.filter(is_listed).map(|at| Ending {
            passage: self.script.name(at).to_owned(),
            paths: self.ended[at],
            share: self.ended[at].share_of(self.paths),
            choices: self.nearest[at].map(|state| self.routes.to(state, self.script).0),
            uncertain: self.nearest[at].map_or(self.is_open, |state| !self.routes.is_sure(state)),
        });
        endings.collect()
    }

    pub fn faults(&self) -> Vec<Fault> {
        let script = self.script;
        let stops = self
            .stops
            .iter()
            .map(|((kind, passage, about), (paths, witness))| {
                let (mut choices, route) = self.routes.to(witness.state, script);
                choices.extend(
                    witness
                        .offer
                        .map(|offer| script.offers[offer].label.clone()),
                );
                Fault {
                    kind: *kind,
                    passage: script.name(*passage).to_owned(),
                    about: about.as_deref().map(str::to_owned),
                    paths: *paths,
                    choices: Some(choices),
                    route,
                    uncertain: witness.is_uncertain,
                }
            });
        let seen = self.seen();
        // For each passage, the states with a link to it.
        let mut sources = vec![Vec::new(); seen.len()];
        for (facts, state) in self.outline.facts.iter().zip(&self.nearest) {
            facts
                .targets
                .iter()
                .for_each(|&to| sources[to].extend(*state));
        }
        let unreachable = (0..seen.len()).filter(|&at| !seen[at]).map(|at| {
            let state = sources[at]
                .iter()
                .min_by_key(|&&state| self.routes.costs[state]);
            let (choices, route) = state.map(|&state| self.routes.to(state, script)).unzip();
            Fault {
                kind: Flaw::Unreachable,
                passage: script.name(at).to_owned(),
                about: None,
                paths: Count::ZERO,
                choices,
                route: route.unwrap_or_default(),
                uncertain: self.is_open,
            }
        });
        stops.chain(unreachable).collect()
    }
}
