//! Assignments, in either format.

use super::builder::Builder;
use super::expression::Parser;
use super::tokens::Token;
use crate::story::script::{Expr, Node, Op};

const CHANGES: [(&str, Op); 5] = [
    ("+=", Op::Add),
    ("-=", Op::Subtract),
    ("*=", Op::Multiply),
    ("/=", Op::Divide),
    ("%=", Op::Remainder),
];

impl Builder {
    /// If one of them cannot be read, the macro with this `name` is not followed.
    pub fn statements(&mut self, name: &str, text: &str) -> Vec<Node> {
        let known = self.script.unfollowed.len();
        let mut parser = Parser::new(self, text);
        let mut nodes = Vec::new();
        while !parser.is_done() {
            let Some(node) = parser.statement() else {
                self.script.unfollowed.truncate(known);
                return vec![self.opaque(name, text)];
            };
            nodes.push(node);
            while parser.eats(",") || parser.eats(";") {}
        }
        nodes
    }
}

impl Parser<'_> {
    fn statement(&mut self) -> Option<Node> {
        let target = self.expression()?;
        self.it = Some(target.clone());
        let value = if self.eats("into") {
            // Harlowe's `(put:)` has its value first.
            let place = self.term()?;
            return assignment(place, target);
        } else if self.eats("to") || self.eats("=") {
            self.expression()?
        } else if let Some((_, op)) = CHANGES.into_iter().find(|(sign, _)| self.eats(sign)) {
            op.of([target.clone(), self.expression()?])
        } else if self.eats("++") {
            Op::Add.of([target.clone(), Expr::number(1.0)])
        } else if self.eats("--") {
            Op::Subtract.of([target.clone(), Expr::number(1.0)])
        } else {
            self.change(target.clone())?
        };
        assignment(target, value)
    }

    /// A list after one of its methods.
    fn change(&mut self, list: Expr) -> Option<Expr> {
        (self.sees_change() && self.eats(".")).then_some(())?;
        let Token::Word(method) = self.take()? else {
            return None;
        };
        self.eats("(");
        let items = Op::List.of(self.list(")")?);
        Some(match method.as_str() {
            "push" => Op::Push.of([list, items]),
            "pushUnique" => Op::Push.of([list.clone(), Op::Remove.of([items, list])]),
            _ => Op::Remove.of([list, items]),
        })
    }
}

fn assignment(target: Expr, value: Expr) -> Option<Node> {
    match target {
        Expr::Var(var) => Some(Node::Set(var, value)),
        Expr::Apply(Op::Get, operands) => {
            let [owner, key] = operands.try_into().ok()?;
            assignment(owner.clone(), Op::With.of([owner, key, value]))
        }
        _ => None,
    }
}
