//! What the reader has before them.

use crate::story::script::{Kind, Script};
use crate::story::value::{Doubt, Value, Var};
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
        for (shown, own) in &mut self.shown {
            *own = own.or(other.shown.get(shown).copied().unwrap_or(Some(doubt)));
        }
        for (shown, theirs) in other.shown {
            self.shown.entry(shown).or_insert(theirs.or(Some(doubt)));
        }
        self.has_exit &= other.has_exit;
        self.opaque.extend(other.opaque);
    }

    /// The ways on, each with its doubt.
    pub fn choices(&self, script: &Script) -> Vec<(Shown, Option<Doubt>)> {
        let jumps = self.shown.iter().filter(|(shown, _)| shown.offer.is_none());
        let jump_doubt = jumps.filter_map(|(_, doubt)| *doubt).next();
        let usable = self.shown.iter().filter_map(|(shown, &doubt)| {
            let Some(offer) = shown.offer.map(|offer| &script.offers[offer]) else {
                return Some((shown.clone(), doubt));
            };
            let doubt = match offer.kind {
                Kind::Link(_) | Kind::Hook { needs: false, .. } => doubt,
                Kind::Hook { needs: true, .. } => doubt.or(self.mark(&offer.label, script)?),
                Kind::Mark | Kind::Input(..) | Kind::Undo => return None,
            };
            Some((shown.clone(), doubt.or(jump_doubt)))
        });
        usable.collect()
    }

    /// The least doubt about a mark with this label, if there is one.
    fn mark(&self, label: &str, script: &Script) -> Option<Option<Doubt>> {
        let marks = self.shown.iter().filter(|(shown, _)| {
            let offer = shown.offer.map(|offer| &script.offers[offer]);
            offer.is_some_and(|offer| matches!(offer.kind, Kind::Mark) && offer.label == label)
        });
        marks.map(|(_, &doubt)| doubt).min()
    }

    pub fn can_undo(&self, script: &Script) -> bool {
        let mut offers = self.shown.keys().filter_map(|shown| shown.offer);
        offers.any(|offer| matches!(script.offers[offer].kind, Kind::Undo))
    }

    /// Leaves the variables of the page's inputs to the reader. Radio buttons share one.
    pub fn open_inputs(&mut self, script: &Script) {
        let mut inputs = BTreeMap::new();
        for (shown, doubt) in &self.shown {
            let kind = shown.offer.map(|offer| &script.offers[offer].kind);
            let Some(Kind::Input(var, own)) = kind else {
                continue;
            };
            let value = match (doubt, inputs.remove(var), own) {
                (Some(doubt), ..) => Value::Unknown(*doubt),
                (_, Some(Value::Any(earlier)), Value::Any(own)) => {
                    Value::Any([&*earlier, &**own].concat().into())
                }
                (_, Some(unknown @ Value::Unknown(_)), _) => unknown,
                _ => own.clone(),
            };
            inputs.insert(*var, value);
        }
        self.variables.extend(inputs);
    }
}
