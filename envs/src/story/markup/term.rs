//! What stands between operators: values, variables, calls and properties.

use super::expression::Parser;
use super::tokens::Token;
use super::vocabulary::is_cosmetic;
use crate::story::script::{Dialect, Expr, Op, PREVIOUS};
use crate::story::value::Value;

impl Parser<'_> {
    pub fn term(&mut self) -> Option<Expr> {
        let mut term = self.first()?;
        loop {
            term = if self.eats("'s") {
                let key = self.key()?;
                Op::Get.of([term, key])
            } else if self.eats("[") {
                let key = self.list("]")?.pop()?;
                Op::Get.of([term, key])
            } else if self.sees(".") && !self.sees_change() {
                self.take();
                self.property(term)?
            } else {
                return Some(term);
            };
            self.deeper()?;
        }
    }

    /// Whether a method that changes its list comes next.
    pub fn sees_change(&self) -> bool {
        let methods = [". push (", ". pushUnique (", ". delete (", ". deleteAll ("];
        methods.iter().any(|method| self.sees(method))
    }

    /// The expressions up to a closing sign.
    pub fn list(&mut self, end: &str) -> Option<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.eats(end) {
            items.push(self.expression()?);
            (self.eats(",") || self.sees(end)).then_some(())?;
        }
        Some(items)
    }

    fn key(&mut self) -> Option<Expr> {
        match self.tokens.get(self.at).cloned()? {
            Token::Word(word) => self.take().map(|_| Expr::text(&word)),
            _ => self.first(),
        }
    }

    fn property(&mut self, owner: Expr) -> Option<Expr> {
        let Token::Word(name) = self.take()? else {
            return None;
        };
        if !self.eats("(") {
            return Some(Op::Get.of([owner, Expr::text(&name)]));
        }
        match (name.as_str(), self.list(")")?.as_slice()) {
            ("includes" | "contains", [item]) => Some(Op::Contains.of([owner, item.clone()])),
            _ => None,
        }
    }

    fn first(&mut self) -> Option<Expr> {
        let token = self.take()?;
        if self.builder.is_harlowe() && self.eats("of") {
            self.deeper()?;
            let key = match token {
                Token::Word(key) | Token::Text(key) => Expr::text(&key),
                Token::Number(place) => Expr::number(place),
                _ => return None,
            };
            return Some(Op::Get.of([self.term()?, key]));
        }
        match token {
            Token::Number(number) => Some(Expr::number(number)),
            // Once printed, such a string is markup.
            Token::Text(text) if has_markup(&text) => None,
            Token::Text(text) => Some(Expr::text(&text)),
            Token::Variable(name) => Some(Expr::Var(self.builder.variable(&name))),
            Token::Word(word) => self.word(word),
            Token::Macro(name, written) => self.call(&name, &written),
            Token::Sign("(") => self.expression().filter(|_| self.eats(")")),
            Token::Sign("[") => Some(Op::List.of(self.list("]")?)),
            Token::Sign("{") => self.object(),
            Token::Sign(_) => None,
        }
    }

    fn object(&mut self) -> Option<Expr> {
        let mut pairs = Vec::new();
        while !self.eats("}") {
            self.deeper()?;
            pairs.push(self.key().filter(|_| self.eats(":"))?);
            pairs.push(self.expression()?);
            self.eats(",");
        }
        Some(Op::Map.of(pairs))
    }

    fn word(&mut self, mut word: String) -> Option<Expr> {
        match word.as_str() {
            "true" | "false" => return Some(Expr::Const(Value::Bool(word == "true"))),
            "undefined" | "null" => return Some(Expr::Const(Value::Undefined)),
            "it" => return self.it.clone(),
            "its" => return Some(Op::Get.of([self.it.clone()?, self.key()?])),
            "visits" | "visit" => return Some(self.builder.visits(&self.builder.passage.clone())),
            _ => {}
        }
        while self.eats(".") {
            let Token::Word(part) = self.take()? else {
                return None;
            };
            if word == "State.variables" {
                return Some(Expr::Var(self.builder.variable(&format!("${part}"))));
            }
            word.extend([".", &part]);
        }
        match self.eats("(") {
            true => self.call(word.trim_start_matches("Math."), &format!("{word}()")),
            false => Some(Expr::unknown(self.builder.doubt(&word))),
        }
    }

    /// A macro or function, from just after its bracket. `shown` is its name for the user.
    fn call(&mut self, name: &str, shown: &str) -> Option<Expr> {
        let own = |key| Op::Get.of([Op::Passage.of([]), Expr::text(key)]);
        let is_harlowe = self.builder.is_harlowe();
        let op = match name {
            "a" | "array" => Op::List,
            "ds" | "dataset" => Op::Set,
            "dm" | "datamap" => Op::Map,
            "random" if !self.sees(")") => Op::Random,
            "either" => Op::Either,
            "min" => Op::Min,
            "max" => Op::Max,
            "floor" => Op::Floor,
            "ceil" => Op::Ceil,
            "round" => Op::Round,
            "abs" => Op::Abs,
            "clamp" => {
                let [value, low, high] = self.list(")")?.try_into().ok()?;
                return Some(Op::Min.of([Op::Max.of([value, low]), high]));
            }
            "passage" if self.eats(")") => {
                return Some(if is_harlowe {
                    Op::Passage.of([])
                } else {
                    own("name")
                });
            }
            "tags" if self.eats(")") => return Some(own("tags")),
            "previous" if self.eats(")") => return Some(Expr::Var(PREVIOUS)),
            "history" if self.eats(") 's last") => return Some(Expr::Var(PREVIOUS)),
            "history" if self.eats(") contains") => {
                let passage = self.first()?.constant()?.as_text()?;
                // The history leaves out the present visit.
                let present = f64::from(*passage == *self.builder.passage);
                return Some(Op::More.of([self.builder.visits(&passage), Expr::number(present)]));
            }
            "visited" | "hasVisited" => {
                let passage = match self.list(")")?.as_slice() {
                    [] => self.builder.passage.as_str().into(),
                    [passage] => passage.constant()?.as_text()?,
                    _ => return None,
                };
                let visits = self.builder.visits(&passage);
                return Some(match is_harlowe || name == "hasVisited" {
                    true => Op::More.of([visits, Expr::number(0.0)]),
                    false => visits,
                });
            }
            _ => {
                self.skip_arguments()?;
                let is_style = ["text", "t8n", "font", "colo", "transition", "css", "align"];
                let is_style = is_style.iter().any(|start| name.starts_with(start));
                // A style in a variable shows the hook that it is attached to.
                return Some(
                    match is_style && name != "text" && is_cosmetic(name, Dialect::Harlowe) {
                        true => Expr::TRUE,
                        false => Expr::unknown(self.builder.doubt(shown)),
                    },
                );
            }
        };
        Some(op.of(self.list(")")?))
    }

    fn skip_arguments(&mut self) -> Option<()> {
        let mut depth = 1;
        while depth > 0 {
            match self.take()? {
                Token::Sign("(") | Token::Macro(..) => depth += 1,
                Token::Sign(")") => depth -= 1,
                _ => {}
            }
        }
        Some(())
    }
}

/// Whether printing a text could make a link or change a variable.
pub fn has_markup(text: &str) -> bool {
    let signs = ["[[", "<<", "(set:", "(put:", "(go", "(link", "(display:"];
    signs.iter().any(|sign| text.contains(sign))
}
