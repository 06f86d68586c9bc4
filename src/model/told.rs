//! What `seta model` has found, in words and as JSON.

use crate::goals::Judged;
use serde_json::{Value, json};
use seta_agents::coverage::{MOST_STEPS, Reach};
use seta_envs::statechart::Model;
use seta_experiments::model::{Failure, Outcome, Saved};
use seta_reports::counted;

/// A table has at most so many rows, and a test in it so many steps. The JSON has all.
pub const MOST_ROWS: usize = 200;

pub struct Told<'a> {
    pub model: &'a Model,
    pub outcome: &'a Outcome,
    pub is_played: bool,
    pub limit: u32,
    pub felt: Option<&'a Judged<'a>>,
}

/// A part of the model that was not covered.
pub struct Gap {
    pub kind: &'static str,
    pub name: String,
    pub id: String,
    pub reach: Reach,
}

impl Told<'_> {
    pub fn document(&self) -> Value {
        let (walk, gaps) = (&self.outcome.walk, self.gaps());
        let listed = |is_meant: fn(Reach) -> bool| -> Vec<_> {
            let own = gaps.iter().filter(|gap| is_meant(gap.reach));
            own.map(|gap| json!({"kind": gap.kind, "name": gap.name, "id": gap.id, "why": why(gap.reach)})).collect()
        };
        let failures = self.outcome.failures.iter().map(|one| {
            json!({
                "kind": one.mismatch.kind,
                "message": one.mismatch.message,
                "edges": self.names(&one.shrunk),
                "test": one.test + 1,
                "step": one.after,
                "repeats": one.repeats,
            })
        });
        let requirements = walk.requirements.iter();
        let requirements =
            requirements.map(|(name, reach)| (name.clone(), json!(*reach == Reach::Covered)));
        json!({
            "model": self.model.name,
            "edges": walk.edges.len(),
            "covered": covered(&walk.edges),
            "steps": walk.steps(),
            "vertices": walk.vertices.len(),
            "vertices_covered": covered(&walk.vertices),
            "requirements": requirements.collect::<Value>(),
            "met": walk.is_met,
            "shortest": walk.is_shortest,
            "played": self.is_played,
            "failures": failures.collect::<Vec<_>>(),
            "unreachable": listed(Reach::is_unreachable),
            "uncovered": listed(|reach| !reach.is_unreachable()),
            "blocked": self.model.blocked,
            "tests": Saved::new(self.model, &walk.tests).tests,
            "experience": self.felt.map(Judged::document),
            "notes": self.notes(),
            "error": self.outcome.fault,
        })
    }

    pub fn notes(&self) -> Vec<String> {
        let (walk, mut notes) = (&self.outcome.walk, Vec::new());
        if self.outcome.fault.is_none() && walk.edges.contains(&Reach::Unknown) {
            notes.push(format!(
                "Some transitions were not found within the limit of {} states (--max-states), or of time and memory for scripts.",
                self.limit
            ));
        }
        if walk.steps() >= MOST_STEPS {
            notes.push(format!(
                "The walk ended at the limit of {MOST_STEPS} steps."
            ));
        }
        if !self.model.blocked.is_empty() {
            notes.push(format!(
                "Blocked, and so left out: {}.",
                self.model.blocked.join(", ")
            ));
        }
        if self
            .outcome
            .failures
            .iter()
            .any(|one| one.repeats.is_none())
        {
            notes.push("The game could not be started again, so a failure was not shrunk. With --game, Seta can do that itself.".to_owned());
        }
        notes
    }

    pub fn lead(&self) -> String {
        let Outcome { walk, failures, .. } = self.outcome;
        let mut lead = format!(
            "{} of {} covered, in {} of {}.",
            covered(&walk.edges),
            counted(walk.edges.len(), "transition"),
            counted(walk.steps(), "step"),
            counted(walk.tests.len(), "test"),
        );
        if walk.is_shortest {
            lead += " No walk is shorter.";
        }
        if !walk.is_met && failures.is_empty() {
            lead += " The objective was not met.";
        }
        match failures.len() {
            0 if self.is_played && self.outcome.fault.is_none() => {
                lead + " The game did as the model says."
            }
            0 => lead,
            count => format!("{lead} The game has {}.", counted(count, "failure")),
        }
    }

    pub fn failure_of(&self, requirement: &String) -> Option<&Failure> {
        self.outcome.failures.iter().find(|one| {
            let last = one.shrunk.last().map(|&edge| &self.model.edges[edge]);
            last.is_some_and(|edge| edge.requirements.contains(requirement))
        })
    }

    pub fn gaps(&self) -> Vec<Gap> {
        let (model, walk) = (self.model, &self.outcome.walk);
        let edges = model
            .edges
            .iter()
            .map(|one| ("transition", one.title(), &one.id));
        let vertices = model
            .vertices
            .iter()
            .map(|one| ("state", &*one.name, &one.id));
        let parts = edges.zip(&walk.edges).chain(vertices.zip(&walk.vertices));
        let parts = parts.filter(|(_, reach)| **reach != Reach::Covered);
        parts
            .map(|((kind, name, id), &reach)| Gap {
                kind,
                name: name.to_owned(),
                id: id.clone(),
                reach,
            })
            .collect()
    }

    fn names(&self, test: &[usize]) -> Vec<&str> {
        test.iter()
            .map(|&edge| self.model.edges[edge].title())
            .collect()
    }

    pub fn sequence(&self, test: &[usize]) -> String {
        match test.split_at_checked(MOST_ROWS) {
            Some((shown, rest @ [_, ..])) => {
                format!("{} → ({} more)", self.names(shown).join(" → "), rest.len())
            }
            _ if test.is_empty() => "(the start)".to_owned(),
            _ => self.names(test).join(" → "),
        }
    }
}

fn covered(parts: &[Reach]) -> usize {
    parts
        .iter()
        .filter(|&&reach| reach == Reach::Covered)
        .count()
}

pub fn why(reach: Reach) -> &'static str {
    match reach {
        Reach::Covered => "covered",
        Reach::Missed => "no test passed through it",
        Reach::Apart => "unreachable: no arrow leads to it from the start",
        Reach::Barred => "unreachable: guards never let a test get there",
        Reach::Unknown => "no way to it was found",
    }
}
