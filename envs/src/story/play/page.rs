//! What the reader has before them.

use crate::story::script::{Kind, Script};
use crate::story::value::{Doubt, Value, Var};
use indexmap::IndexSet;
use std::collections::{BTreeMap, BTreeSet};

/// A state of the story.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Page {
    pub passage: usize,
    /// Those that are absent are unset.
    pub variables: BTreeMap<Var, Value>,
    /// Each with the doubt, if any, about whether it is there.
    pub shown: BTreeMap<Shown, Option<Doubt>>,
    /// Whether a link or a jump is certain, even if no one of them is.
    pub has_exit: bool,
    /// What was met here and not followed.
    pub opaque: BTreeSet<Doubt>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shown {
    /// `None` is a jump, which the reader does not choose.
    pub offer: Option<usize>,
    /// The name of the passage that it leads to, if it leaves the page.
    pub target: Option<Value>,
}

impl Page {
    pub fn get(&self, var: Var, script: &Script) -> Value {
        (self.variables.get(&var).cloned()).unwrap_or_else(|| script.unset(var))
    }

    /// What it costs to copy and to keep, in the units of work. An offer is the larger by far.
    pub fn size(&self) -> usize {
        let options = |value: &Value| match value {
            Value::Any(options) => options.len(),
            _ => 1,
        };
        self.variables.values().map(options).sum::<usize>() + 3 * self.shown.len()
    }

    /// Without what it shows, as it is once the reader leaves.
    pub fn bare(&self) -> Self {
        Self {
            passage: self.passage,
            variables: self.variables.clone(),
            has_exit: self.has_exit,
            ..Self::default()
        }
    }

    /// Becomes the page that is this one or the other, depending on something unknown.
    pub fn join(&mut self, other: Self, doubt: Doubt, script: &Script) {
        let all = self.variables.keys().chain(other.variables.keys());
        let differing = all.filter(|&&var| self.get(var, script) != other.get(var, script));
        for var in differing.copied().collect::<Vec<_>>() {
            // A value that was unknown already keeps the name of its own cause.
            let own = (self.get(var, script).doubt()).or(other.get(var, script).doubt());
            self.variables
                .insert(var, Value::Unknown(own.unwrap_or(doubt)));
        }
        // Both are in order, so one pass pairs them off.
        let (mut theirs, mut extra) = (other.shown.into_iter().peekable(), Vec::new());
        for (shown, own) in &mut self.shown {
            extra.extend(std::iter::from_fn(|| {
                theirs.next_if(|(one, _)| one < shown)
            }));
            let same = theirs.next_if(|(one, _)| one == shown);
            *own = own.or(same.map_or(Some(doubt), |(_, doubt)| doubt));
        }
        for (shown, own) in extra.into_iter().chain(theirs) {
            self.shown.insert(shown, own.or(Some(doubt)));
        }
        self.has_exit &= other.has_exit;
        self.opaque.extend(other.opaque);
    }

    /// The ways on, each with its doubt.
    pub fn choices(&self, script: &Script) -> Vec<(Shown, Option<Doubt>)> {
        let jumps = self.shown.iter().filter(|(shown, _)| shown.offer.is_none());
        let jump_doubt = jumps.filter_map(|(_, doubt)| *doubt).next();
        let marks = self.marks(script);
        let usable = self.shown.iter().filter_map(|(shown, &doubt)| {
            let Some(offer) = shown.offer.map(|offer| &script.offers[offer]) else {
                return Some((shown.clone(), doubt));
            };
            let doubt = match offer.kind {
                Kind::Link(_) | Kind::Hook { needs: false, .. } => doubt,
                Kind::Hook { needs: true, .. } => doubt.or(*marks.get(offer.label.as_str())?),
                Kind::Mark | Kind::Input(..) | Kind::Undo => return None,
            };
            Some((shown.clone(), doubt.or(jump_doubt)))
        });
        usable.collect()
    }

    /// For each label, the least doubt about a mark that has it.
    fn marks<'a>(&self, script: &'a Script) -> BTreeMap<&'a str, Option<Doubt>> {
        let mut marks = BTreeMap::new();
        for (shown, &doubt) in &self.shown {
            let offer = shown.offer.map(|offer| &script.offers[offer]);
            if let Some(mark) = offer.filter(|offer| matches!(offer.kind, Kind::Mark)) {
                let least = marks.entry(mark.label.as_str()).or_insert(doubt);
                *least = doubt.min(*least);
            }
        }
        marks
    }

    pub fn can_undo(&self, script: &Script) -> bool {
        let mut offers = self.shown.keys().filter_map(|shown| shown.offer);
        offers.any(|offer| matches!(script.offers[offer].kind, Kind::Undo))
    }

    /// Leaves the variables of the page's inputs to the reader. Radio buttons share one.
    pub fn open_inputs(&mut self, script: &Script) {
        let mut inputs: BTreeMap<Var, Vec<Value>> = BTreeMap::new();
        for (shown, doubt) in &self.shown {
            let kind = shown.offer.map(|offer| &script.offers[offer].kind);
            if let Some(Kind::Input(var, own)) = kind {
                let value = doubt.map_or_else(|| own.clone(), Value::Unknown);
                inputs.entry(*var).or_default().push(value);
            }
        }
        for (var, values) in inputs {
            self.variables.insert(var, any_of(&values));
        }
    }
}

/// What several inputs leave in one variable. It is unknown if any of them is.
fn any_of(inputs: &[Value]) -> Value {
    let mut options = IndexSet::new();
    for input in inputs {
        match input {
            Value::Any(own) => options.extend(own.iter()),
            unknown => return unknown.clone(),
        }
    }
    Value::Any(options.into_iter().cloned().collect())
}
