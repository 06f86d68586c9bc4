//! What one choice leads to.

use super::evaluate::Draws;
use super::forms::Forms;
use super::operations::apply;
use super::page::{Page, Shown};
use crate::story::script::{Dialect, Expr, Kind, Node, Op, PREVIOUS, Script};
use crate::story::value::{Doubt, Value};
use std::collections::BTreeSet;

/// Of chance and input, in one turn.
pub const MOST_OUTCOMES: usize = 1 << 13;
/// Of hooks and included passages within each other.
pub const MOST_DEPTH: usize = 128;
const MOST_INCLUDES: usize = 10_000;
/// In the units of [`Player::work`].
const MOST_WORK: usize = 20_000_000;

pub struct Player<'a> {
    pub script: &'a Script,
    /// Roughly, the operations done so far. Limits on it do not depend on the machine.
    pub work: usize,
    /// The passages that were included in others.
    pub included: BTreeSet<usize>,
    pub(super) draws: Draws,
    pub(super) forms: Forms,
    includes_left: usize,
}

impl<'a> Player<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self {
            script,
            work: 0,
            included: BTreeSet::new(),
            draws: Draws::default(),
            forms: Forms::default(),
            includes_left: 0,
        }
    }

    /// From then on, a turn leads to no page.
    pub fn is_spent(&self) -> bool {
        self.work > MOST_WORK
    }

    /// Each page that the story may begin with.
    pub fn begin(&mut self) -> Vec<Page> {
        self.outcomes(|player| {
            let mut page = Page {
                passage: player.script.start,
                ..Page::default()
            };
            player.run(&player.script.startup, &mut page, 0);
            player.enter(player.script.start, page)
        })
    }

    pub(super) fn play(&mut self, from: &Page, shown: &Shown, to: Option<usize>) -> Vec<Page> {
        let script = self.script;
        self.outcomes(|player| {
            let mut page = match to {
                Some(_) => from.bare(),
                None => from.clone(),
            };
            player.work += page.shown.len();
            if let Some(offer) = shown.offer.map(|offer| &script.offers[offer]) {
                if matches!(offer.kind, Kind::Hook { once: true, .. }) {
                    page.shown.remove(shown);
                }
                player.run(&offer.body, &mut page, 0);
            }
            match to.filter(|_| !has_jumped(&page)) {
                Some(passage) => player.enter(passage, page),
                None => player.settle(page),
            }
        })
    }

    /// Plays a turn once for each combination of its draws.
    fn outcomes(&mut self, play: impl Fn(&mut Self) -> Page) -> Vec<Page> {
        let mut pages = Vec::new();
        self.draws = Draws::default();
        let began = self.work;
        loop {
            self.includes_left = MOST_INCLUDES;
            let page = play(self);
            self.work += 10 + page.size();
            if self.is_spent() {
                return Vec::new();
            }
            pages.push(page);
            if !self.draws.advance() {
                return pages;
            }
            if pages.len() >= MOST_OUTCOMES || self.work - began > 1000 * MOST_OUTCOMES {
                pages.clear();
                self.draws = Draws::blind();
            }
        }
    }

    fn enter(&mut self, passage: usize, left: Page) -> Page {
        let script = self.script;
        let mut page = Page {
            passage,
            variables: left.variables,
            opaque: left.opaque,
            ..Page::default()
        };
        (page.variables).insert(PREVIOUS, Value::text(script.name(left.passage)));
        if let Some(var) = script.passages[passage].visits {
            let operands = [page.get(var, script), Value::number(1.0)];
            (page.variables).insert(var, apply(Op::Add, &operands, script.dialect));
        }
        for nodes in [
            &script.header,
            &script.passages[passage].body,
            &script.footer,
        ] {
            self.run(nodes, &mut page, 0);
        }
        self.settle(page)
    }

    fn settle(&self, mut page: Page) -> Page {
        if has_jumped(&page) {
            page.shown.retain(|shown, _| shown.offer.is_none());
        }
        page.open_inputs(self.script);
        page
    }

    fn run(&mut self, nodes: &[Node], page: &mut Page, depth: usize) {
        let script = self.script;
        for node in nodes {
            // SugarCube plays on to the end of a passage before it jumps.
            if self.is_spent() || script.dialect == Dialect::Harlowe && has_jumped(page) {
                return;
            }
            self.work += 1;
            match node {
                Node::Set(var, value) => {
                    let value = self.value(value, page);
                    page.variables.insert(*var, value);
                }
                Node::If(branches) => self.branch(branches, page, depth + 1),
                Node::Show(offer) => {
                    let target = match &script.offers[*offer].kind {
                        Kind::Link(target) => Some(self.value(target, page)),
                        _ => None,
                    };
                    page.has_exit |= target.is_some();
                    page.shown.insert(
                        Shown {
                            offer: Some(*offer),
                            target,
                        },
                        None,
                    );
                }
                Node::Clear(part) => {
                    self.work += page.shown.len();
                    let is_in = |offer: usize| script.offers[offer].parts.contains(part);
                    page.shown
                        .retain(|shown, _| !shown.offer.is_some_and(is_in));
                    page.has_exit &= page.shown.keys().any(|shown| shown.target.is_some());
                }
                Node::Goto(target) => {
                    let target = Some(self.value(target, page));
                    // In Harlowe, an earlier jump that is in doubt may have been taken instead.
                    let mut jumps = page.shown.iter().filter(|(shown, _)| shown.offer.is_none());
                    let doubt = jumps.find_map(|(_, doubt)| *doubt);
                    page.shown
                        .retain(|shown, _| shown.offer.is_none() && doubt.is_some());
                    page.shown.insert(
                        Shown {
                            offer: None,
                            target,
                        },
                        doubt,
                    );
                    page.has_exit = true;
                }
                Node::Include(name) => {
                    let name = self.value(name, page);
                    self.include(&name, page, depth + 1);
                }
                Node::Opaque(doubt, named) => {
                    page.opaque.insert(*doubt);
                    (page.variables).extend(named.iter().map(|&var| (var, Value::Unknown(*doubt))));
                }
            }
        }
    }

    /// Where a condition is unknown, both ways are played and their pages joined.
    fn branch(&mut self, branches: &[(Expr, Vec<Node>)], page: &mut Page, depth: usize) {
        let mut forks = Vec::new();

        for (condition, body) in branches {
            match self.value(condition, page).truth() {
                Ok(false) => {}
                Ok(true) => {
                    self.run(body, page, depth);
                    break;
                }
                Err(doubt) => {
                    let mut fork = page.clone();
                    self.work += page.size();

                    self.run(body, &mut fork, depth);
                    forks.push((fork, doubt));
                }
            }
        }

        for (fork, doubt) in forks.into_iter().rev() {
            page.join(fork, doubt, self.script);
        }
    }

    fn include(&mut self, name: &Value, page: &mut Page, depth: usize) {
        let script = self.script;
        let is_deep = depth > MOST_DEPTH || self.includes_left == 0;
        if let Some(doubt) = name.doubt().or(is_deep.then_some(Doubt::Deep)) {
            // It may be any passage, and so change any variable.
            let all = script.variables.iter().enumerate();
            let own = all.filter(|(_, name)| name.starts_with('$'));
            (page.variables).extend(own.map(|(var, _)| (var, Value::Unknown(doubt))));
            page.opaque.insert(doubt);
            self.work += script.variables.len();
        } else if let Some(passage) = name.as_text().and_then(|name| script.find(&name)) {
            self.includes_left -= 1;
            self.included.insert(passage);
            self.run(&script.passages[passage].body, page, depth);
        }
    }
}

fn has_jumped(page: &Page) -> bool {
    let mut jumps = page
        .shown
        .iter()
        .take_while(|(shown, _)| shown.offer.is_none());
    jumps.any(|(_, doubt)| doubt.is_none())
}
