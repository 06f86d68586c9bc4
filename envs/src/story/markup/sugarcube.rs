//! SugarCube: `<<macro arguments>>`, `<</macro>>` and `[[links][setters]]`.

use super::builder::{Builder, Refusal, prune};
use super::macros::{self, Clause};
use super::scan::{self, find_outside, is_wordy, span, through, unquoted};
use super::vocabulary::is_cosmetic;
use crate::story::read::Written;
use crate::story::script::{Dialect, Node};
use std::collections::HashSet;

/// The tags that divide a container's content.
const DIVIDERS: [&str; 6] = ["elseif", "else", "case", "default", "option", "optionsfrom"];
/// Open at once within a link.
const MOST_BRACKETS: i32 = 4;
const COMMENTS: [(&str, &str); 5] = [
    ("/*", "*/"),
    ("/%", "%/"),
    ("{{{", "}}}"),
    ("\"\"\"", "\"\"\""),
    ("<nowiki>", "</nowiki>"),
];

pub fn parse(text: &str, builder: &mut Builder) -> Result<Vec<Node>, Refusal> {
    let ends = text.split("<</").skip(1);
    let mut reader = Reader {
        rest: text,
        containers: ends.map(|end| span(end, is_name).0).collect(),
        open: Vec::new(),
        elements: Vec::new(),
        builder,
    };
    Ok(reader.nodes()?.0)
}

/// Each widget that a passage defines, as a passage named `<<name>>`.
pub fn widgets(passage: &Written) -> Vec<Written> {
    let definitions = passage.text.split("<<widget ").skip(1);
    let plain = definitions.filter_map(|definition| {
        let (name, rest) = definition.split_once(">>")?;
        (!name.trim().ends_with(" container")).then(|| Written {
            name: format!("<<{}>>", unquoted(name)),
            tags: Vec::new(),
            text: through(rest, "<</widget>>").0.to_owned(),
            file: passage.file.clone(),
            line: passage.line,
        })
    });
    plain.collect()
}

fn is_name(character: char) -> bool {
    is_wordy(character) || character == '-'
}

/// A name and its arguments.
type Tag<'a> = (&'a str, &'a str);

struct Reader<'a, 'b> {
    rest: &'a str,
    /// The macros that have an end tag somewhere in the passage.
    containers: HashSet<&'a str>,
    open: Vec<&'a str>,
    /// The open `div`s and `span`s: each one's id, and its first offer.
    elements: Vec<(Option<&'a str>, usize)>,
    builder: &'b mut Builder,
}

impl<'a> Reader<'a, '_> {
    /// Up to a tag that divides or ends the open container, which it gives too.
    fn nodes(&mut self) -> Result<(Vec<Node>, Option<Tag<'a>>), Refusal> {
        let mut nodes = Vec::new();
        let mut stop = None;
        while !self.rest.is_empty() && stop.is_none() {
            self.builder.check_limits(self.open.len())?;
            let comment = COMMENTS.iter().find(|one| self.rest.starts_with(one.0));
            if let Some((start, end)) = comment {
                self.rest = through(&self.rest[start.len()..], end).1;
            } else if let Some(tag) = self.tag(&mut nodes)? {
                let ends = tag.0.strip_prefix('/');
                match self.open.last() {
                    Some(open) if ends == Some(open) || DIVIDERS.contains(&tag.0) => {
                        stop = Some(tag);
                    }
                    _ if ends.is_some() => {}
                    _ => self.call(tag, &mut nodes)?,
                }
            } else if let Some((tag, rest)) = scan::html(self.rest, self.builder, &mut nodes) {
                self.element(tag);
                self.rest = rest;
            } else if let Some((link, rest)) = link(self.rest) {
                nodes.extend(macros::link(link, Vec::new(), self.builder));
                self.rest = rest;
            } else {
                self.rest = scan::skip_one(self.rest);
            }
        }
        prune(&mut nodes);
        Ok((nodes, stop))
    }

    fn tag(&mut self, nodes: &mut Vec<Node>) -> Result<Option<Tag<'a>>, Refusal> {
        let Some(inner) = self.rest.strip_prefix("<<") else {
            return Ok(None);
        };
        let length = match inner.chars().next() {
            Some('=' | '-') => 1,
            Some('/' | 'a'..='z' | 'A'..='Z') => 1 + span(&inner[1..], is_name).0.len(),
            _ => return Ok(None),
        };
        let (name, rest) = inner.split_at(length);
        let Some(end) = find_outside(rest, |rest| rest.starts_with(">>")) else {
            nodes.push(self.builder.unclosed(&format!("<<{name}>>"))?);
            return Ok(None);
        };
        self.rest = &rest[end + 2..];
        Ok(Some(match (name, rest[..end].trim()) {
            ("endif", arguments) => ("/if", arguments),
            ("else", arguments) if arguments.starts_with("if ") => ("elseif", &arguments[3..]),
            tag => tag,
        }))
    }

    fn call(&mut self, (name, arguments): Tag<'a>, nodes: &mut Vec<Node>) -> Result<(), Refusal> {
        if name == "script" {
            let code;
            (code, self.rest) = through(self.rest, "<</script>>");
            nodes.push(self.builder.opaque("<<script>>", code));
            return Ok(());
        }
        let first = self.builder.script.offers.len();
        let has_content = ["if", "switch", "for"].contains(&name)
            || (self.containers.contains(name) && !is_cosmetic(name, Dialect::SugarCube));
        let mut clauses = Vec::new();
        let mut next = Some((name, arguments));
        self.open.push(name);
        while let Some((tag, arguments)) = next.filter(|(tag, _)| !tag.starts_with('/')) {
            let body;
            (body, next) = match has_content {
                true => self.nodes()?,
                false => (Vec::new(), None),
            };
            clauses.push(Clause {
                name: tag,
                arguments,
                body,
            });
        }
        self.open.pop();
        if has_content && next.is_none() {
            nodes.push(self.builder.unclosed(&format!("<<{name}>>"))?);
        }
        nodes.extend(macros::call(clauses, first, self.builder));
        Ok(())
    }

    /// Notes which offers are within an element with an id, which `<<replace>>` may empty.
    fn element(&mut self, tag: &'a str) {
        match span(tag, |one| is_wordy(one) || one == '/').0 {
            "div" | "span" => {
                let first = self.builder.script.offers.len();
                self.elements.push((scan::attribute(tag, "id"), first));
            }
            "/div" | "/span" => {
                if let Some((Some(id), first)) = self.elements.pop() {
                    self.builder.place(first, &format!("#{id}"));
                }
            }
            _ => {}
        }
    }
}

/// What is within a link at the start of a text, and what follows. A picture may be its label.
pub fn link(text: &str) -> Option<(&str, &str)> {
    let inner = match text.strip_prefix("[img[") {
        Some(picture) => {
            let (source, rest) = span(picture, |one| !matches!(one, '[' | ']'));
            rest.strip_prefix("][").filter(|_| !source.is_empty())?
        }
        None => text.strip_prefix("[[")?,
    };
    let mut depth = 0;
    for (at, character) in scan::near(inner).char_indices() {
        match character {
            '\n' => break,
            '[' if depth > MOST_BRACKETS => break,
            ']' if depth == 0 && inner[at..].starts_with("]]") => {
                return Some((&inner[..at], &inner[at + 2..]));
            }
            '[' => depth += 1,
            ']' => depth -= 1,
            _ => {}
        }
    }
    None
}
