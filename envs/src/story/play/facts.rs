//! What can be told of a passage without playing it.

use super::turn::MOST_DEPTH;
use crate::story::script::{Expr, Kind, Node, Op, Script};
use crate::story::value::Var;
use std::collections::BTreeSet;

pub type Vars = BTreeSet<Var>;

/// Of a passage with all that it includes, whatever the conditions.
#[derive(Debug, Default)]
pub struct Facts {
    /// The passages that it links or jumps to by name.
    pub targets: BTreeSet<usize>,
    /// Whether it has a link or a jump, be it broken.
    pub has_links: bool,
    /// Whether it works out a target.
    pub leads_anywhere: bool,
    pub includes: BTreeSet<usize>,
    pub includes_anything: bool,
    /// The variables that decide what it offers.
    pub(super) steering: Vars,
    /// Each variable that it sets, with those that decide the value. A variable that is only added
    /// to is not among its own.
    pub(super) flows: Vec<(Var, Vars)>,
    /// The bodies of its offers.
    pub(super) clicks: Vec<usize>,
    waiting: Vec<usize>,
}

impl Facts {
    pub fn of(parts: &[&[Node]], script: &Script) -> Self {
        let mut facts = Self::default();
        for nodes in parts {
            facts.gather(nodes, &Vars::new(), script);
        }
        // The conditions around an include are steering, so they need not be passed in.
        // What is included more deeply is never played.
        for _ in 0..MOST_DEPTH {
            for passage in std::mem::take(&mut facts.waiting) {
                facts.gather(&script.passages[passage].body, &Vars::new(), script);
            }
        }
        facts
    }

    fn gather(&mut self, nodes: &[Node], guards: &Vars, script: &Script) {
        for node in nodes {
            match node {
                Node::Set(var, value) => {
                    let mut reads = guards.clone();
                    step(*var, value)
                        .map_or(value, |(_, by)| by)
                        .reads(&mut reads);
                    self.flows.push((*var, reads));
                    continue;
                }
                Node::If(branches) => {
                    let mut guards = guards.clone();
                    for (condition, body) in branches {
                        condition.reads(&mut guards);
                        self.gather(body, &guards, script);
                    }
                    continue;
                }
                Node::Show(index) => {
                    let offer = &script.offers[*index];
                    if let Kind::Link(target) = &offer.kind {
                        self.lead(target, script);
                    }
                    self.has_links |= matches!(offer.kind, Kind::Undo);
                    self.clicks.push(*index);
                    self.gather(&offer.body, &Vars::new(), script);
                }
                Node::Goto(target) => self.lead(target, script),
                Node::Include(name) => {
                    name.reads(&mut self.steering);
                    self.includes_anything |= name.constant().is_none();
                    let passage = named(name, script).filter(|&one| self.includes.insert(one));
                    self.waiting.extend(passage);
                }
                Node::Clear(_) | Node::Opaque(..) => {}
            }
            self.steering.extend(guards);
        }
    }

    fn lead(&mut self, target: &Expr, script: &Script) {
        self.has_links = true;
        self.leads_anywhere |= target.constant().is_none();
        self.targets.extend(named(target, script));
        target.reads(&mut self.steering);
    }
}

fn named(name: &Expr, script: &Script) -> Option<usize> {
    script.find(&name.constant()?.as_text()?)
}

/// The operation and the amount, if a variable's new value is its old one plus or minus something.
pub fn step(var: Var, value: &Expr) -> Option<(Op, &Expr)> {
    match value {
        Expr::Apply(op @ (Op::Add | Op::Subtract), sides) if sides[0] == Expr::Var(var) => {
            Some((*op, &sides[1]))
        }
        _ => None,
    }
}

/// The variables that some nodes may read before they set them, and those that they surely set.
pub fn read_and_set(parts: &[&[Node]], script: &Script) -> (Vars, Vars) {
    let (mut read, mut set) = (Vars::new(), Vars::new());
    let mut may_have_left = false;
    for node in parts.iter().copied().flatten() {
        let mut own = Vars::new();
        let facts = || Facts::of(&[std::slice::from_ref(node)], script);
        match node {
            Node::Set(_, value) | Node::Goto(value) => value.reads(&mut own),
            Node::Show(offer) => {
                let offer = &script.offers[*offer];
                own = read_and_set(&[&offer.body], script).0;
                if let Kind::Link(target) = &offer.kind {
                    target.reads(&mut own);
                }
            }
            Node::If(branches) => {
                for (condition, body) in branches {
                    condition.reads(&mut own);
                    // What only one branch sets keeps its old value in the others.
                    let (read, set) = read_and_set(&[body], script);
                    own.extend(&read | &set);
                }
            }
            Node::Include(_) => {
                let facts = facts();
                own = facts.steering;
                for (var, reads) in &facts.flows {
                    own.extend(reads.iter().chain([var]));
                }
                if facts.includes_anything {
                    own.extend(0..script.variables.len());
                }
            }
            Node::Clear(_) | Node::Opaque(..) => {}
        }
        read.extend(own.difference(&set));
        match node {
            Node::Set(var, _) if may_have_left => read.extend((!set.contains(var)).then_some(*var)),
            Node::Set(var, _) => set.extend([*var]),
            Node::Show(_) => {}
            // Harlowe plays nothing after a jump.
            _ => {
                let facts = facts();
                may_have_left |= facts.has_links || facts.includes_anything;
            }
        }
    }
    (read, set)
}
