//! The value of an expression on a page.

use super::operations::apply;
use super::page::Page;
use super::turn::{MOST_OUTCOMES, Player};
use crate::story::script::{Dialect, Expr, Op};
use crate::story::value::{Doubt, Value};
use std::sync::Arc;

/// The outcomes of chance and input in one turn, counted through like the wheels of an odometer.
#[derive(Default)]
pub struct Draws {
    /// For each draw: the option that is taken, and how many there are.
    wheels: Vec<(usize, usize)>,
    drawn: usize,
    /// Every draw is unknown instead.
    is_blind: bool,
}

impl Draws {
    pub fn blind() -> Self {
        Self {
            is_blind: true,
            ..Self::default()
        }
    }

    /// Moves to the next combination, if there is one.
    pub fn advance(&mut self) -> bool {
        self.drawn = 0;
        while self
            .wheels
            .pop_if(|(taken, count)| *taken + 1 == *count)
            .is_some()
        {}
        self.wheels
            .last_mut()
            .map(|(taken, _)| *taken += 1)
            .is_some()
    }

    fn draw(&mut self, count: usize, option: impl Fn(usize) -> Value) -> Value {
        if self.is_blind || !(1..=MOST_OUTCOMES).contains(&count) {
            return Value::Unknown(Doubt::Chance);
        }
        if self.drawn == self.wheels.len() {
            self.wheels.push((0, count));
        }
        self.drawn += 1;
        option(self.wheels[self.drawn - 1].0)
    }

    fn one_of(&mut self, options: &[Value]) -> Value {
        self.draw(options.len(), |at| options[at].clone())
    }
}

impl Player<'_> {
    pub(super) fn value(&mut self, expr: &Expr, page: &mut Page) -> Value {
        self.work += 1;
        let (op, operands) = match expr {
            Expr::Const(value) => return value.clone(),
            Expr::Var(var) => {
                return match page.get(*var, self.script) {
                    Value::Any(options) => {
                        let chosen = self.draws.one_of(&options);
                        page.variables.insert(*var, chosen.clone());
                        chosen
                    }
                    value => value,
                };
            }
            Expr::Apply(op, operands) => (*op, operands.as_slice()),
        };
        match (op, operands) {
            (Op::And | Op::Or, [left, right]) => self.logic(op == Op::Or, left, right, page),
            (Op::Choose, [condition, yes, no]) => match self.value(condition, page).truth() {
                Ok(holds) => self.value(if holds { yes } else { no }, page),
                Err(doubt) => Value::Unknown(doubt),
            },
            (Op::Passage, _) => {
                let tags = self.script.passages[page.passage].tags.iter();
                let tags = Value::List(tags.map(|tag| Value::text(tag)).collect());
                let name = Value::text(self.script.name(page.passage));
                Value::Map(Arc::new(
                    [("name".into(), name), ("tags".into(), tags)].into(),
                ))
            }
            _ => {
                let values: Vec<_> = operands.iter().map(|one| self.value(one, page)).collect();
                let value = self.operate(op, &values);
                // A large value takes time to make, and room in each state that has it.
                self.work += value.size() / 2;
                value
            }
        }
    }

    /// `deciding` is the truth with which either side settles the whole.
    fn logic(&mut self, deciding: bool, left: &Expr, right: &Expr, page: &mut Page) -> Value {
        let left = self.value(left, page);
        if left.truth() == Ok(deciding) {
            return left;
        }
        let right = self.value(right, page);
        let is_settled = left.truth().is_ok() || right == Value::Bool(deciding);
        if is_settled { right } else { left }
    }

    fn operate(&mut self, op: Op, values: &[Value]) -> Value {
        let dialect = self.script.dialect;
        match (op, values) {
            (Op::Either, [Value::List(options)]) if dialect == Dialect::SugarCube => {
                self.draws.one_of(options)
            }
            (Op::Either, [Value::Unknown(doubt)]) => Value::Unknown(*doubt),
            (Op::Either, options) => self.draws.one_of(options),
            (Op::Random, _) => {
                let ends: Option<Vec<_>> = values.iter().map(Value::as_number).collect();
                let (a, b) = match ends.as_deref() {
                    Some(&[end]) => (0.0, end.trunc()),
                    Some(&[a, b]) => (a.trunc(), b.trunc()),
                    _ => return apply(op, values, dialect),
                };
                let count = ((a - b).abs() + 1.0) as usize;
                self.draws
                    .draw(count, |at| Value::number(a.min(b) + at as f64))
            }
            _ => apply(op, values, dialect),
        }
    }
}
