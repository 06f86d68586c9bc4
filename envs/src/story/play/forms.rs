//! Pages with inputs. A button below twelve checkboxes has 4,096 outcomes, so they are worked out
//! once for all the states that differ only in what the button does not read.

use super::focus::Focus;
use super::page::{Page, Shown};
use super::turn::Player;
use crate::story::value::{Value, Var};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The outcomes of each click on a page, each with the variables that it has read or set.
pub type Forms = FxHashMap<(Page, Shown), BTreeSet<(Page, Vec<Var>)>>;

impl Player<'_> {
    /// Each page that a choice may lead to. `to` is the passage of its target, if it has one.
    pub fn choose(
        &mut self,
        from: &Page,
        shown: &Shown,
        to: Option<usize>,
        focus: &Focus,
    ) -> Vec<Page> {
        let is_input = |value: &Value| matches!(value, Value::Any(_));
        let is_form = to.is_none() && from.variables.values().any(is_input);
        let Some(offer) = shown.offer.filter(|_| is_form) else {
            return self.play(from, shown, to);
        };
        let mut bare = from.clone();
        bare.variables
            .retain(|&var, _| focus.is_read_by(offer, var));
        let key = (bare, shown.clone());
        if !self.forms.contains_key(&key) {
            let outcomes = self.play(&key.0, shown, None).into_iter().map(|mut page| {
                let touched: Vec<_> = page.variables.keys().copied().collect();
                for &var in &touched {
                    // Numbers stay, for their ranges.
                    let is_spent = from.variables.get(&var).is_some_and(is_input)
                        && page.variables[&var].as_number().is_none();
                    if is_spent && !focus.matters(&page, var) {
                        page.variables.remove(&var);
                    }
                }
                (page, touched)
            });
            self.forms.insert(key.clone(), outcomes.collect());
        }
        let outcomes = &self.forms[&key];
        self.work += outcomes.len() * (10 + from.size());
        let whole = outcomes.iter().map(|(page, touched)| {
            let mut page = page.clone();
            let rest =
                (from.variables.iter()).filter(|(var, _)| touched.binary_search(var).is_err());
            page.variables
                .extend(rest.map(|(&var, value)| (var, value.clone())));
            page
        });
        whole.collect()
    }
}
