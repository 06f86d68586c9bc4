//! What the readers of both formats add to a script.

use super::tokens::{Token, tokens};
use crate::story::script::{Dialect, Expr, Kind, Node, Offer, Script};
use crate::story::value::{Doubt, Value, Var};

/// Why a passage is refused, as the end of a sentence about it.
pub type Refusal = &'static str;

const MOST_DEPTH: usize = 64;
const MOST_OFFERS: usize = 200_000;
/// Passages times variables, since each passage keeps those that matter from there on.
const MOST_PAIRS: usize = 50_000_000;
/// Each costs a search to the end of its passage.
const MOST_UNCLOSED: usize = 50;

pub struct Builder {
    pub script: Script,
    /// The name of the one that is being read.
    pub passage: String,
    unclosed: usize,
}

impl Builder {
    pub fn new(dialect: Dialect) -> Self {
        let mut script = Script {
            dialect,
            ..Script::default()
        };
        script.variables.insert("previous passage".to_owned());
        Self {
            script,
            passage: String::new(),
            unclosed: 0,
        }
    }

    pub fn is_harlowe(&self) -> bool {
        self.script.dialect == Dialect::Harlowe
    }

    pub fn variable(&mut self, name: &str) -> Var {
        let name = match name {
            // Widgets call each other, so each has its own.
            "_args" | "$args" if self.passage.starts_with("<<") => {
                format!("_args of {}", self.passage)
            }
            _ => name.to_owned(),
        };
        self.script.variables.insert_full(name).0
    }

    /// How often a passage has been entered.
    pub fn visits(&mut self, passage: &str) -> Expr {
        let Some(index) = self.script.find(passage) else {
            return Expr::number(0.0);
        };
        if self.script.passages[index].is_special {
            return Expr::unknown(self.doubt("visits"));
        }
        let var = self.variable(&format!("visits to {}", self.script.name(index)));
        self.script.passages[index].visits = Some(var);
        Expr::Var(var)
    }

    pub fn doubt(&mut self, name: &str) -> Doubt {
        let entry = (format!("{name:.80}"), self.passage.clone());
        Doubt::Macro(self.script.unfollowed.insert_full(entry).0)
    }

    /// A macro that is not followed. It may change the variables in its `arguments`.
    pub fn opaque(&mut self, name: &str, arguments: &str) -> Node {
        let mut named = Vec::new();
        let tokens = tokens(arguments, self.script.dialect);
        for (index, token) in tokens.iter().enumerate() {
            match (token, &tokens[index + 1..]) {
                (Token::Variable(name), _) => named.push(self.variable(name)),
                (Token::Text(name), _) if name.starts_with('$') => named.push(self.variable(name)),
                (Token::Word(word), rest) if word == "variables" || word == "V" => match rest {
                    [Token::Sign("."), Token::Word(name), ..]
                    | [Token::Sign("["), Token::Text(name), ..] => {
                        named.push(self.variable(&format!("${name}")));
                    }
                    // The script holds them all, so it may change any.
                    _ => return Node::Include(Expr::unknown(self.doubt(name))),
                },
                _ => {}
            }
        }
        Node::Opaque(self.doubt(name), named)
    }

    /// A body that may or may not be played.
    pub fn perhaps(&mut self, name: &str, body: Vec<Node>) -> Vec<Node> {
        match body.is_empty() {
            true => body,
            false => vec![Node::If(vec![(Expr::unknown(self.doubt(name)), body)])],
        }
    }

    /// A body that may be played any number of times. The loop sets the variables in its `head`.
    pub fn repeated(&mut self, name: &str, head: &str, body: Vec<Node>) -> Vec<Node> {
        match body.is_empty() {
            true => body,
            false => [vec![self.opaque(name, head)], self.perhaps(name, body)].concat(),
        }
    }

    /// A body that is played after a while. If it leaves the page, the reader may be quicker.
    pub fn delayed(&mut self, body: Vec<Node>) -> Vec<Node> {
        match jumps(&body) {
            true => self.hook("(wait)", true, false, body),
            false => body,
        }
    }

    pub fn unclosed(&mut self, name: &str) -> Result<Node, Refusal> {
        self.unclosed += 1;
        match self.unclosed > MOST_UNCLOSED {
            true => Err("brings the story to over 50 macros that are never closed"),
            false => Ok(self.opaque(&format!("{name}, which is never closed"), "")),
        }
    }

    /// `depth` is that of the hooks and macros that are open.
    pub fn check_limits(&self, depth: usize) -> Result<(), Refusal> {
        let script = &self.script;
        if depth > MOST_DEPTH {
            Err("nests its hooks or macros over the limit of 64 deep")
        } else if script.offers.len() > MOST_OFFERS {
            Err("brings the story over the limit of 200000 links and inputs")
        } else if script.passages.len() * script.variables.len() > MOST_PAIRS {
            Err("brings the story's passages times its variables over the limit of 50 million")
        } else {
            Ok(())
        }
    }

    pub fn offer(&mut self, label: &str, kind: Kind, body: Vec<Node>) -> Node {
        self.script.offers.push(Offer {
            label: label.trim().to_owned(),
            kind,
            body,
            parts: Vec::new(),
        });
        Node::Show(self.script.offers.len() - 1)
    }

    /// One that only shows more prose is no choice.
    pub fn hook(&mut self, label: &str, once: bool, needs: bool, body: Vec<Node>) -> Vec<Node> {
        match body.is_empty() {
            true => body,
            false => vec![self.offer(label, Kind::Hook { once, needs }, body)],
        }
    }

    /// The value of an input with these options.
    pub fn any_of(&mut self, name: &str, options: Vec<Expr>) -> Value {
        let values = options.iter().map(|option| option.constant().cloned());
        match values.collect::<Option<Vec<_>>>() {
            Some(values) if !values.is_empty() => Value::Any(values.into()),
            _ => Value::Unknown(self.doubt(name)),
        }
    }

    /// Says that the offers from the `first` on are in a named part of the page.
    pub fn place(&mut self, first: usize, part: &str) {
        for offer in &mut self.script.offers[first..] {
            offer.parts.push(part.to_owned());
        }
    }
}

fn jumps(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| match node {
        Node::If(branches) => branches.iter().any(|(_, body)| jumps(body)),
        _ => matches!(node, Node::Goto(_)),
    })
}

/// Removes the branches at the end that only show prose.
pub fn prune(nodes: &mut Vec<Node>) {
    nodes.retain_mut(|node| match node {
        Node::If(branches) => {
            while branches.pop_if(|(_, body)| body.is_empty()).is_some() {}
            !branches.is_empty()
        }
        _ => true,
    });
}
