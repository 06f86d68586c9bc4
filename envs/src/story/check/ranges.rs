//! How variables evolve, and whether they stay in bounds.
//!
//! A score may have as many values as there are paths. But where it decides nothing, only the
//! pages with its least and its greatest value at each state need to be played on.

use super::routes::told;
use crate::story::Bound;
use crate::story::findings::{Count, Fault, Flaw, Range, Variable};
use crate::story::play::{Focus, Page, Player, passage_named};
use crate::story::script::Script;
use crate::story::value::{Value, Var};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// In the units of [`Player::work`].
const MOST_WORK: usize = 10_000_000;
const MOST_VISITS: usize = 100_000;
/// Of a variable in a passage.
const MOST_RANGES: usize = 1_000_000;
/// Visits times the variables that are compared at each.
const MOST_COMPARED: usize = 10_000_000;

/// The visit before, as its place in the trail, and the offer that was chosen there.
type Before = Option<(usize, Option<usize>)>;

/// A page that is played on, and how the reader came there.
struct Visit {
    page: Page,
    from: Before,
    is_sure: bool,
}

pub struct Ranges<'a> {
    script: &'a Script,
    focus: Focus,
    /// For each state, the range of each variable so far.
    states: FxHashMap<Page, BTreeMap<Var, Range>>,
    seen: BTreeMap<Var, IndexMap<usize, Range>>,
    /// How many ranges `seen` has.
    count: usize,
    compared: usize,
    /// Those of `seen` that are a number even where they are not set.
    zeroed: BTreeSet<Var>,
    doubted: BTreeSet<Var>,
    /// The passage of each visit.
    trail: Vec<(usize, Before)>,
    /// Those that are not yet broken.
    bounds: Vec<(Var, &'a Bound)>,
    pub faults: Vec<Fault>,
    pub is_whole: bool,
}

impl<'a> Ranges<'a> {
    /// Breadth first, so that a bound is broken in the fewest steps.
    pub fn of(script: &'a Script, is_ending: &[bool], bounds: Vec<(Var, &'a Bound)>) -> Self {
        let mut ranges = Self {
            script,
            focus: Focus::new(script, true),
            states: FxHashMap::default(),
            seen: BTreeMap::new(),
            count: 0,
            compared: 0,
            zeroed: BTreeSet::new(),
            doubted: BTreeSet::new(),
            trail: Vec::new(),
            bounds,
            faults: Vec::new(),
            is_whole: true,
        };
        let mut player = Player::new(script);
        let first = |page| Visit {
            page,
            from: None,
            is_sure: true,
        };
        let mut level: Vec<_> = player.begin().into_iter().map(first).collect();
        for depth in 0.. {
            // An extreme that is further off than there are states has been round a loop.
            let is_late = depth > ranges.states.len();
            let is_settled = depth > 3 * ranges.states.len() && !ranges.awaits_breach();
            if level.is_empty() || is_settled {
                break;
            }
            for visit in ranges.extremes(std::mem::take(&mut level), is_late) {
                let at = ranges.note(&visit);
                let choices = (!is_ending[visit.page.passage]).then(|| visit.page.choices(script));
                for (shown, doubt) in choices.into_iter().flatten() {
                    let target = shown
                        .target
                        .as_ref()
                        .map(|name| passage_named(name, script));
                    ranges.is_whole &= player.work <= MOST_WORK
                        && at <= MOST_VISITS
                        && ranges.count <= MOST_RANGES;
                    let (Ok(to), true) = (target.transpose(), ranges.is_whole) else {
                        continue;
                    };
                    let pages = player
                        .choose(&visit.page, &shown, to, &ranges.focus)
                        .into_iter();
                    level.extend(pages.map(|page| Visit {
                        page,
                        from: Some((at, shown.offer)),
                        is_sure: visit.is_sure && doubt.is_none(),
                    }));
                }
            }
        }
        ranges.is_whole &= !player.is_spent();
        ranges
    }

    /// Whether a loop is carrying a variable towards its bound.
    fn awaits_breach(&self) -> bool {
        self.bounds.iter().any(|(var, bound)| {
            let mut ranges = self.seen.get(var).into_iter().flat_map(IndexMap::values);
            ranges.any(|range| range.low < bound.low || range.high > bound.high)
        })
    }

    /// The visits that reach a new state, or hold a new extreme at theirs.
    fn extremes(&mut self, level: Vec<Visit>, is_late: bool) -> Vec<Visit> {
        let mut groups: IndexMap<Page, Vec<usize>> = IndexMap::new();
        for (at, visit) in level.iter().enumerate() {
            let mut state = visit.page.clone();
            self.focus.narrow(&mut state, self.script);
            groups.entry(state).or_default().push(at);
            let unknown =
                (visit.page.variables.iter()).filter(|(_, value)| value.doubt().is_some());
            self.doubted.extend(unknown.map(|(var, _)| var));
        }
        let mut is_kept = vec![false; level.len()];
        for (state, group) in groups {
            let passage = state.passage;
            is_kept[group[0]] |= !self.states.contains_key(&state);
            if self.compared > MOST_COMPARED {
                self.is_whole = false;
                continue;
            }
            let known = self.states.entry(state).or_default();
            let set = group.iter().flat_map(|&at| &level[at].page.variables);
            let numeric = set.filter(|(_, value)| value.as_number().is_some());
            let all: BTreeSet<Var> = numeric
                .map(|(var, _)| var)
                .chain(&self.zeroed)
                .copied()
                .collect();
            self.compared += all.len() * group.len();
            for var in all {
                let values = group.iter().filter_map(|&at| {
                    let number = level[at].page.get(var, self.script).as_number()?;
                    (!number.is_nan()).then_some((number, at))
                });
                let by_value = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0);
                let ends = values
                    .clone()
                    .min_by(by_value)
                    .zip(values.rev().max_by(by_value));
                let Some(((low, lowest), (high, highest))) = ends else {
                    continue;
                };
                let range = known.entry(var).or_insert(Range::EMPTY);
                let (falls, rises) = (low < range.low, high > range.high);
                let is_looping = is_late && *range != Range::EMPTY;
                is_kept[lowest] |= falls;
                is_kept[highest] |= rises;
                range.widen(Range { low, high });
                let seen = self.seen.entry(var).or_default();
                if seen.is_empty() && self.script.unset(var).as_number().is_some() {
                    self.zeroed.insert(var);
                }
                self.count += usize::from(!seen.contains_key(&passage));
                seen.entry(passage).or_insert(Range::EMPTY).widen(Range {
                    low: if falls && is_looping {
                        f64::NEG_INFINITY
                    } else {
                        low
                    },
                    high: if rises && is_looping {
                        f64::INFINITY
                    } else {
                        high
                    },
                });
            }
        }
        let visits = level.into_iter().zip(is_kept);
        visits
            .filter_map(|(visit, is_kept)| is_kept.then_some(visit))
            .collect()
    }

    /// Adds a visit to the trail, and checks it against the bounds.
    fn note(&mut self, visit: &Visit) -> usize {
        let at = self.trail.len();
        self.trail.push((visit.page.passage, visit.from));
        let is_broken = |(var, bound): &mut (Var, &Bound)| {
            let number = visit.page.variables.get(var).and_then(Value::as_number);
            number.is_some_and(|number| number < bound.low || number > bound.high)
        };
        for (var, _) in self.bounds.extract_if(.., is_broken) {
            let steps = std::iter::successors(Some((at, None)), |&(at, _)| self.trail[at].1);
            let (choices, route) = told(
                steps.map(|(at, offer)| (self.trail[at].0, offer)),
                self.script,
            );
            self.faults.push(Fault {
                kind: Flaw::OutOfBounds,
                passage: self.script.name(visit.page.passage).to_owned(),
                about: Some(self.script.variables[var].clone()),
                paths: Count::ZERO,
                choices: Some(choices),
                route,
                uncertain: !visit.is_sure,
            });
        }
        at
    }

    /// The variables whose bounds are neither seen to be broken nor known to hold.
    pub fn undecided(&self) -> impl Iterator<Item = &str> {
        let open = self.bounds.iter().map(|(var, _)| *var);
        let open = open.filter(|var| !self.is_whole || self.doubted.contains(var));
        open.map(|var| self.script.variables[var].as_str())
    }

    pub fn variables(&self, is_uncertain: bool) -> Vec<Variable> {
        let script = self.script;
        let own = self
            .seen
            .iter()
            .filter(|(var, _)| script.variables[**var].starts_with('$'));
        let variables = own.map(|(var, passages)| {
            let mut range = Range::EMPTY;
            passages.values().for_each(|&own| range.widen(own));
            let named = passages
                .iter()
                .map(|(&at, &own)| (script.name(at).to_owned(), own));
            Variable {
                name: script.variables[*var].clone(),
                range,
                by_passage: named.collect(),
                uncertain: is_uncertain || !self.is_whole || self.doubted.contains(var),
            }
        });
        variables.collect()
    }
}

impl Range {
    const EMPTY: Self = Self {
        low: f64::INFINITY,
        high: f64::NEG_INFINITY,
    };

    fn widen(&mut self, other: Self) {
        (self.low, self.high) = (self.low.min(other.low), self.high.max(other.high));
    }
}
