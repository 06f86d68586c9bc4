//! Which differences between pages matter, so that pages with the same future are one state.

use super::facts::{Facts, Vars, read_and_set, step};
use super::page::Page;
use crate::story::script::{Expr, Kind, Node, Op, PREVIOUS, Script};
use crate::story::value::{Value, Var};
use std::collections::BTreeSet;

pub struct Focus {
    live: Vec<Live>,
    /// For each offer, the variables that a click on it may read.
    on_click: Vec<Vars>,
    counters: Vec<Counter>,
}

/// The variables that may still matter once a passage is shown.
#[derive(Clone, Default)]
struct Live {
    /// In the passages that follow.
    after: Vars,
    /// There, or to anything on this page.
    needed: Vars,
}

/// How a variable is used throughout the story.
#[derive(Clone, Default)]
struct Counter {
    rises: bool,
    falls: bool,
    /// It is used other than in a comparison with a number.
    is_free: bool,
    /// The least and the greatest number that it is compared with, 0 among them.
    low: f64,
    high: f64,
}

impl Focus {
    /// On what bears on the reader's way. `with_values` adds what bears on any variable's value.
    pub fn new(script: &Script, with_values: bool) -> Self {
        let mut counters = vec![Counter::default(); script.variables.len()];
        for passage in script.passages.values() {
            passage.visits.inspect(|&var| counters[var].rises = true);
            survey(&passage.body, &mut counters);
        }
        for offer in &script.offers {
            survey(&offer.body, &mut counters);
            if let Kind::Link(target) = &offer.kind {
                survey_use(target, false, &mut counters);
            }
        }
        let bodies = script.offers.iter().map(|offer| &offer.body);
        let on_click: Vec<_> = bodies.map(|body| read_and_set(&[body], script).0).collect();
        Self {
            live: live_variables(script, &on_click, with_values),
            on_click,
            counters,
        }
    }

    pub fn is_read_by(&self, offer: usize, var: Var) -> bool {
        self.on_click[offer].contains(&var)
    }

    pub fn matters(&self, page: &Page, var: Var) -> bool {
        let live = &self.live[page.passage];
        let mut offers = page.shown.keys().filter_map(|shown| shown.offer);
        live.after.contains(&var)
            || (live.needed.contains(&var) && offers.any(|offer| self.is_read_by(offer, var)))
    }

    pub fn narrow(&self, page: &mut Page, script: &Script) {
        let mut variables = std::mem::take(&mut page.variables);
        variables.retain(|var, value| {
            let counter = &self.counters[*var];
            // A count that has passed all its tests for good is the same as any further one.
            match (
                value.as_number(),
                counter.is_free,
                counter.rises,
                counter.falls,
            ) {
                (Some(count), false, true, false) if count > counter.high + 1.0 => {
                    *value = Value::number(counter.high + 1.0);
                }
                (Some(count), false, false, true) if count < counter.low - 1.0 => {
                    *value = Value::number(counter.low - 1.0);
                }
                _ => {}
            }
            self.matters(page, *var) && *value != script.unset(*var)
        });
        page.variables = variables;
    }
}

/// Liveness, as in a compiler: a fixed point, worked backwards along the links.
fn live_variables(script: &Script, on_click: &[Vars], with_values: bool) -> Vec<Live> {
    let count = script.passages.len();
    let mut sources = vec![Vec::new(); count];
    let mut pages = Vec::new();
    for (index, passage) in script.passages.values().enumerate() {
        let parts = [&*script.header, &*passage.body, &*script.footer];
        let facts = Facts::of(&parts, script);
        facts.targets.iter().for_each(|&to| sources[to].push(index));
        let reads = facts.clicks.iter().flat_map(|&offer| &on_click[offer]);
        let on_click: Vars = reads.copied().collect();
        pages.push((read_and_set(&parts, script), on_click, facts));
    }
    let is_roaming = |facts: &Facts| facts.leads_anywhere || facts.includes_anything;
    let roaming: Vec<_> = (0..count).filter(|&at| is_roaming(&pages[at].2)).collect();
    let (mut live, mut on_entry) = (vec![Live::default(); count], vec![Vars::new(); count]);
    let mut anywhere = Vars::new();
    let mut waiting: BTreeSet<_> = (0..count).collect();
    while let Some(at) = waiting.pop_last() {
        let ((read, set), on_click, facts) = &pages[at];
        let mut after: Vars = match is_roaming(facts) {
            true => anywhere.clone(),
            false => facts
                .targets
                .iter()
                .flat_map(|&to| &on_entry[to])
                .copied()
                .collect(),
        };
        let mut needed = &after | &facts.steering;
        if facts.includes_anything {
            needed.extend(0..script.variables.len());
            after.clone_from(&needed);
        }
        loop {
            let known = needed.len();
            for (var, reads) in facts.flows.iter().rev() {
                if with_values || needed.contains(var) {
                    needed.extend(reads);
                }
            }
            if needed.len() == known {
                break;
            }
        }
        let kept = &after | &(&needed & on_click);
        let mut entry = &(&needed & read) | &(&kept - set);
        live[at] = Live { after, needed };
        entry.remove(&PREVIOUS);
        if entry != on_entry[at] {
            waiting.extend(&sources[at]);
            if !entry.is_subset(&anywhere) {
                anywhere.extend(&entry);
                waiting.extend(&roaming);
            }
            on_entry[at] = entry;
        }
    }
    live
}

fn survey(nodes: &[Node], counters: &mut [Counter]) {
    for node in nodes {
        match node {
            Node::Set(var, value) => survey_set(*var, value, counters),
            Node::If(branches) => {
                for (condition, body) in branches {
                    survey_use(condition, true, counters);
                    survey(body, counters);
                }
            }
            Node::Goto(name) | Node::Include(name) => survey_use(name, false, counters),
            Node::Show(_) | Node::Clear(_) | Node::Opaque(..) => {}
        }
    }
}

fn survey_set(var: Var, value: &Expr, counters: &mut [Counter]) {
    let change = step(var, value).and_then(|(op, by)| {
        let by = by.constant()?.as_number()?;
        Some(if op == Op::Add { by } else { -by })
    });
    match change {
        Some(change) if change >= 0.0 => counters[var].rises = true,
        Some(_) => counters[var].falls = true,
        None => survey_use(value, false, counters),
    }
}

/// `is_test` says that only the expression's truth is used.
fn survey_use(expr: &Expr, is_test: bool, counters: &mut [Counter]) {
    match expr {
        Expr::Const(_) => {}
        Expr::Var(var) => counters[*var].is_free |= !is_test,
        Expr::Apply(op, operands) => match operands.as_slice() {
            [Expr::Var(var), Expr::Const(other)] | [Expr::Const(other), Expr::Var(var)]
                if op.compares()
                    && let Some(number) = other.as_number() =>
            {
                let counter = &mut counters[*var];
                (counter.low, counter.high) = (counter.low.min(number), counter.high.max(number));
            }
            _ => {
                let is_test = *op == Op::Not || (is_test && matches!(op, Op::And | Op::Or));
                operands
                    .iter()
                    .for_each(|one| survey_use(one, is_test, counters));
            }
        },
    }
}
