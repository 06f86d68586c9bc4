//! Every state that a reader can reach, and the steps between them.

use super::focus::Focus;
use super::page::Page;
use super::turn::Player;
use crate::story::script::Script;
use crate::story::value::{Doubt, Value, Var};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const MOST_STATES: usize = 100_000;
/// How many values of a variable are followed once it has proved to have too many.
const KEPT_VALUES: usize = 128;

#[derive(Default)]
pub struct Graph {
    pub states: IndexSet<Page, FxBuildHasher>,
    /// The first states are this many starts.
    pub starts: usize,
    /// For each state. Endings have none.
    pub steps: Vec<Vec<Step>>,
    /// The passages that were included in others.
    pub included: BTreeSet<usize>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The offer that was chosen; `None` for a jump.
    pub offer: Option<usize>,
    /// A state; or else the name of a passage that is missing, or why the name is unknown.
    pub to: Result<usize, Result<Arc<str>, Doubt>>,
    pub doubt: Option<Doubt>,
}

/// For some variables, the only values that are followed.
type Limits = BTreeMap<Var, BTreeSet<Value>>;

impl Graph {
    /// While there are too many states, it gives up on more values of the most varied variables.
    /// `None` if that does not help.
    pub fn explore(script: &Script, is_ending: &[bool]) -> Option<Self> {
        let focus = Focus::new(script, false);
        let mut limits = Limits::new();
        let mut victims = 1_usize;
        loop {
            let mut graph = Self::default();
            if graph.fill(script, is_ending, &focus, &limits) {
                return Some(graph);
            }
            let varied = graph.values_by_variety(&limits);
            varied.first()?;
            for (var, values) in varied.into_iter().take(victims) {
                let kept = (values.len() / 8).min(KEPT_VALUES);
                limits.insert(var, values.into_iter().take(kept).cloned().collect());
            }
            victims = victims.saturating_mul(8);
        }
    }

    /// Breadth first. False if it runs over a limit.
    fn fill(&mut self, script: &Script, ends: &[bool], focus: &Focus, limits: &Limits) -> bool {
        let mut player = Player::new(script);
        let add = |states: &mut IndexSet<Page, FxBuildHasher>, mut page: Page| {
            focus.narrow(&mut page, script);
            for (&var, kept) in limits {
                let value = page.variables.get(&var);
                let is_kept = value.map_or(!kept.is_empty(), |value| kept.contains(value));
                if !is_kept && focus.matters(&page, var) {
                    page.variables
                        .insert(var, Value::Unknown(Doubt::Variable(var)));
                }
            }
            states.insert_full(page).0
        };
        for page in player.begin() {
            add(&mut self.states, page);
        }
        self.starts = self.states.len();
        while let Some(page) = self.states.get_index(self.steps.len()).cloned() {
            let mut steps = Vec::new();
            let choices = (!ends[page.passage]).then(|| page.choices(script));
            for (shown, doubt) in choices.into_iter().flatten() {
                let offer = shown.offer;
                let target = shown
                    .target
                    .as_ref()
                    .map(|name| passage_named(name, script));
                match target.transpose() {
                    Ok(passage) => {
                        let pages = player.choose(&page, &shown, passage, focus).into_iter();
                        let all: BTreeSet<_> = pages.map(|to| add(&mut self.states, to)).collect();
                        steps.extend(all.into_iter().map(|to| Step {
                            offer,
                            to: Ok(to),
                            doubt,
                        }));
                    }
                    Err(lost) => steps.push(Step {
                        offer,
                        to: Err(lost),
                        doubt,
                    }),
                }
                if self.states.len() > MOST_STATES || player.is_spent() {
                    return false;
                }
            }
            self.steps.push(steps);
        }
        let is_whole = !player.is_spent();
        self.included = player.included;
        is_whole
    }

    /// The values of each variable that can be limited further, in the order that they were met.
    fn values_by_variety(&self, limits: &Limits) -> Vec<(Var, IndexSet<&Value>)> {
        let mut seen: BTreeMap<Var, IndexSet<&Value>> = BTreeMap::new();
        for (var, value) in self.states.iter().flat_map(|page| &page.variables) {
            if limits.get(var).is_none_or(|kept| kept.contains(value)) {
                seen.entry(*var).or_default().insert(value);
            }
        }
        let mut seen: Vec<_> = seen.into_iter().collect();
        seen.sort_by_key(|(_, values)| Reverse(values.len()));
        seen
    }
}

pub fn passage_named(name: &Value, script: &Script) -> Result<usize, Result<Arc<str>, Doubt>> {
    if let Some(doubt) = name.doubt() {
        return Err(Err(doubt));
    }
    let name = name.as_text().ok_or(Err(Doubt::Odd))?;
    script.find(&name).ok_or(Ok(name))
}
