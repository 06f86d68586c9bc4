//! What each of Harlowe's macros does.

use super::builder::Builder;
use super::scan::{split_outside, unquoted};
use super::term::has_markup;
use super::vocabulary::is_cosmetic;
use crate::story::script::{Dialect, Kind, Node};
use crate::story::value::Value;

pub struct Call<'a> {
    /// In small letters and without hyphens.
    pub name: String,
    /// As it was written, such as `(go-to:)`.
    pub shown: String,
    pub arguments: &'a str,
}

pub fn is_click(name: &str) -> bool {
    name.starts_with("click") || name.starts_with("mouse")
}

impl Call<'_> {
    pub fn is_condition(&self) -> bool {
        ["if", "unless", "elseif", "else"].contains(&self.name.as_str())
    }

    pub fn needs_hook(&self) -> bool {
        let others = ["for", "loop", "event", "replace", "more", "hidden"];
        self.is_condition()
            || is_click(&self.name)
            || self.name.starts_with("link")
            || others.contains(&self.name.as_str())
    }

    /// What it does, if it is one that takes no hook.
    pub fn command(&self, builder: &mut Builder) -> Option<Vec<Node>> {
        let pieces = split_outside(self.arguments, |one| one == ',');
        let label = unquoted(pieces.first().unwrap_or(&""));
        let last =
            |builder: &mut Builder| builder.expression(&self.shown, pieces.last().unwrap_or(&""));
        Some(vec![match self.name.as_str() {
            "set" | "put" => return Some(builder.statements(&self.shown, self.arguments)),
            "goto" | "redirect" => Node::Goto(last(builder)),
            "display" => Node::Include(last(builder)),
            "linkgoto" => {
                let target = last(builder);
                builder.offer(label, Kind::Link(target), Vec::new())
            }
            "clickgoto" | "mouseovergoto" | "mouseoutgoto" => {
                let jump = Node::Goto(last(builder));
                return Some(builder.hook(label, true, label != "?page", vec![jump]));
            }
            "linkundo" | "undo" | "iconundo" => builder.offer(label, Kind::Undo, Vec::new()),
            // A new reading begins.
            "restart" | "reload" | "iconrestart" => return Some(Vec::new()),
            "dropdown" | "cyclinglink" | "seqlink" | "checkbox" | "inputbox" | "input" => {
                return Some(self.input(&pieces, builder).into_iter().collect());
            }
            _ => return None,
        }])
    }

    fn input(&self, pieces: &[&str], builder: &mut Builder) -> Option<Node> {
        let (bound, options) = pieces.split_first()?;
        let name = bound.trim_start_matches('2').strip_prefix("bind")?.trim();
        if name.contains([' ', '\'']) {
            return Some(builder.opaque(&self.shown, bound));
        }
        let value = match self.name.as_str() {
            "checkbox" => Value::Any([Value::Bool(false), Value::Bool(true)].into()),
            "inputbox" | "input" => Value::Unknown(builder.doubt(&self.shown)),
            _ => {
                let options = options
                    .iter()
                    .map(|one| builder.expression(&self.shown, one));
                let options = options.collect();
                builder.any_of(&self.shown, options)
            }
        };
        let kind = Kind::Input(builder.variable(name), value);
        Some(builder.offer(name, kind, Vec::new()))
    }

    /// What it makes of its hook, whose offers are those from the `first` on.
    pub fn wrap(&self, mut body: Vec<Node>, first: usize, builder: &mut Builder) -> Vec<Node> {
        if let Some(done) = self.command(builder) {
            return [done, body].concat();
        }
        let pieces = split_outside(self.arguments, |one| one == ',');
        let label = unquoted(pieces.first().unwrap_or(&""));
        match self.name.as_str() {
            "link" | "linkreplace" | "linkreveal" | "linkappend" => {
                builder.hook(label, true, false, body)
            }
            "linkrepeat" | "linkrerun" => builder.hook(label, false, false, body),
            "linkrevealgoto" => {
                let target = pieces.get(1).or(pieces.first()).unwrap_or(&"");
                body.push(Node::Goto(builder.expression(&self.shown, target)));
                builder.hook(label, true, false, body)
            }
            "linkshow" => body,
            name if is_click(name) => {
                builder.hook(label, name != "clickrerun", label != "?page", body)
            }
            "replace" => {
                builder.place(first, label);
                body.insert(0, Node::Clear(label.to_owned()));
                body
            }
            "for" | "loop" | "event" => builder.repeated(&self.shown, label, body),
            "more" | "hidden" => builder.perhaps(&self.shown, body),
            // A timer that does not leave the page may fire any number of times.
            "live" if !body.iter().any(|node| matches!(node, Node::Goto(_))) => {
                builder.repeated(&self.shown, "", body)
            }
            "live" | "after" => builder.delayed(body),
            name if is_cosmetic(name, Dialect::Harlowe) && !has_markup(self.arguments) => body,
            _ => {
                let opaque = builder.opaque(&self.shown, self.arguments);
                [vec![opaque], builder.perhaps(&self.shown, body)].concat()
            }
        }
    }
}
