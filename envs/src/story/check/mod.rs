//! From the states of a story to its findings.

mod outline;
mod paths;
mod ranges;
mod routes;
mod verdicts;

use super::Bound;
use super::findings::{Findings, Link, Unfollowed};
use super::play::Graph;
use super::script::Script;
use super::value::{Doubt, Var};
use outline::Outline;
use ranges::Ranges;
use std::collections::{BTreeMap, BTreeSet};
use verdicts::Verdicts;

/// Fails on a story that is too large to check, with the reason.
pub fn check(
    script: &Script,
    bounds: Vec<(Var, &Bound)>,
    mut notes: Vec<String>,
) -> Result<Findings, String> {
    let outline = Outline::of(script, &mut notes);
    let graph = Graph::explore(script, &outline.is_ending).ok_or(
        "the story has too many states, even without its variables; look for a passage with many \
         links that change it",
    )?;
    let verdicts = Verdicts::of(script, &outline, &graph);
    let doubts = doubts(script, &graph);
    if verdicts.paths.as_float() == f64::MAX {
        let paths = verdicts.paths;
        notes.push(format!(
            "There are {paths} paths, which JSON and readings cut off at 1.8e308."
        ));
    }
    let is_uncertain = !doubts.is_empty();
    let ranges = Ranges::of(script, &outline.is_ending, bounds);
    for name in ranges.undecided() {
        notes.push(format!("It is uncertain whether {name} stays in bounds."));
    }
    let (passages, links) = links(script, &outline, &graph);
    let (endings, mut faults) = (verdicts.endings(), verdicts.faults());
    if verdicts.routes.is_spent() {
        return Err(format!(
            "the routes to its {} endings and {} faults are over the limit of {} MiB",
            endings.len(),
            faults.len(),
            routes::MOST_BYTES >> 20
        ));
    }
    faults.extend(ranges.faults.iter().cloned());
    let on_every_path = paths::on_every_path(&graph, &verdicts.is_end).into_iter();
    Ok(Findings {
        states: graph.states.len(),
        paths: verdicts.paths,
        is_uncertain,
        has_loops: verdicts.has_loops,
        endings,
        faults,
        on_every_path: on_every_path.map(|at| script.name(at).to_owned()).collect(),
        variables: ranges.variables(is_uncertain),
        ranges_are_whole: ranges.is_whole,
        unfollowed: unfollowed(script, &doubts),
        notes,
        passages,
        links,
        ..Findings::default()
    })
}

/// Those that bear on the way through the story.
fn doubts(script: &Script, graph: &Graph) -> BTreeSet<Doubt> {
    let mut doubts: BTreeSet<_> = script.doubts.iter().copied().collect();
    doubts.extend(graph.states.iter().flat_map(|page| &page.opaque));
    for step in graph.steps.iter().flatten() {
        doubts.extend(step.doubt);
        if let Err(Err(doubt)) = step.to {
            doubts.insert(doubt);
        }
    }
    doubts
}

fn unfollowed(script: &Script, doubts: &BTreeSet<Doubt>) -> Vec<Unfollowed> {
    let macros = script.unfollowed.iter().enumerate();
    let macros = macros.map(|(at, (name, passage))| Unfollowed {
        name: name.clone(),
        passage: passage.clone(),
        matters: doubts.contains(&Doubt::Macro(at)),
    });
    let limits = doubts.iter().filter_map(|doubt| {
        let name = match doubt {
            Doubt::Macro(_) => return None,
            Doubt::Variable(var) => {
                format!("{}, which takes too many values", script.variables[*var])
            }
            Doubt::Odd => "a value of the wrong kind, or too large".to_owned(),
            Doubt::Chance => "a page with too many outcomes of chance or input".to_owned(),
            Doubt::Deep => "passages that include each other without end".to_owned(),
        };
        Some(Unfollowed {
            name,
            passage: String::new(),
            matters: true,
        })
    });
    macros.chain(limits).collect()
}

/// The passages to draw, and the links between them: those that are written, and those taken.
fn links(script: &Script, outline: &Outline, graph: &Graph) -> (Vec<String>, Vec<Link>) {
    let mut all = BTreeMap::new();
    for (from, facts) in outline.facts.iter().enumerate() {
        let others = facts.targets.iter().filter(|&&to| to != from);
        all.extend(others.map(|&to| ((from, to), Some(false))));
    }
    let mut is_page = vec![false; script.passages.len()];
    for (page, steps) in graph.states.iter().zip(&graph.steps) {
        is_page[page.passage] = true;
        for step in steps {
            let to = step.to.as_ref().map(|&to| graph.states[to].passage);
            if let Some(to) = to.ok().filter(|&to| to != page.passage) {
                let is_open = all.entry((page.passage, to)).or_insert(None);
                *is_open = (step.doubt.is_none() || *is_open == Some(true)).then_some(true);
            }
        }
    }
    let is_included = |at| graph.included.contains(&at);
    let is_drawn =
        |&at: &usize| is_page[at] || !(script.passages[at].is_special || is_included(at));
    let mut drawn: Vec<_> = (0..script.passages.len()).filter(is_drawn).collect();
    drawn.sort_by_key(|&at| at != script.start);
    let places: BTreeMap<_, _> = drawn.iter().copied().zip(0..).collect();
    let links = all.into_iter().filter_map(|((from, to), is_open)| {
        let (from, to) = (*places.get(&from)?, *places.get(&to)?);
        Some(Link { from, to, is_open })
    });
    let names = drawn.iter().map(|&at| script.name(at).to_owned());
    (names.collect(), links.collect())
}
