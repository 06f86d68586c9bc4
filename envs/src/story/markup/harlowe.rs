//! Harlowe: `(macro: arguments)`, `[hooks]` and `[[links]]`.

use super::builder::{Builder, Refusal, prune};
use super::call::{Call, is_click};
use super::scan::{self, find_outside, is_wordy, span, through, unquoted};
use super::tokens::macro_name;
use crate::story::script::{Expr, Kind, Node, Op};
use std::collections::HashSet;

/// Each is looked for at every place in the prose. Further ones are in doubt.
const MOST_CLICKABLE: usize = 64;

pub fn parse(text: &str, builder: &mut Builder) -> Result<Vec<Node>, Refusal> {
    let mut reader = Reader {
        rest: text,
        clickable: clickable(text),
        first_offer: builder.script.offers.len(),
        builder,
    };
    let mut nodes = reader.nodes(0)?;
    reader.doubt_unseen_marks(&mut nodes);
    Ok(nodes)
}

struct Reader<'a, 'b> {
    rest: &'a str,
    /// The words and `?hooks` that `(click:)` names.
    clickable: Vec<&'a str>,
    first_offer: usize,
    builder: &'b mut Builder,
}

fn clickable(text: &str) -> Vec<&str> {
    let starts = text
        .match_indices('(')
        .map(|(at, _)| scan::near(&text[at..]));
    let clicks = starts.filter_map(macro_name).filter(|one| is_click(&one.0));
    let named = clicks.take(MOST_CLICKABLE).filter_map(|(_, rest)| {
        let end = find_outside(rest, |rest| rest.starts_with([')', ',']))?;
        Some(unquoted(&rest[..end])).filter(|words| !words.is_empty())
    });
    named.collect()
}

impl Reader<'_, '_> {
    /// Up to the end of the hook or, at depth 0, of the passage.
    fn nodes(&mut self, depth: usize) -> Result<Vec<Node>, Refusal> {
        self.builder.check_limits(depth)?;
        let mut nodes = Vec::new();
        while !self.rest.is_empty() && !(depth > 0 && self.rest.starts_with(']')) {
            self.builder.check_limits(depth)?;
            if let Some((_, rest)) = scan::html(self.rest, self.builder, &mut nodes) {
                self.rest = rest;
            } else if self.rest.starts_with('`') {
                let (ticks, rest) = span(self.rest, |one| one == '`');
                let is_closed = scan::near(rest).contains(ticks);
                self.rest = if is_closed {
                    through(rest, ticks).1
                } else {
                    rest
                };
            } else if macro_name(self.rest).is_some() {
                self.macros(depth, &mut nodes)?;
            } else if let Some(body) = self.attached(depth)? {
                nodes.extend(body);
            } else if self.rest.starts_with('$') {
                let (name, rest) = self
                    .rest
                    .split_at(1 + span(&self.rest[1..], is_wordy).0.len());
                self.rest = rest;
                if let Some(body) = self.attached(depth)? {
                    let shown = Expr::Var(self.builder.variable(name));
                    nodes.push(Node::If(vec![(shown, body)]));
                }
            } else {
                let here = self
                    .clickable
                    .iter()
                    .find(|words| self.rest.starts_with(**words));
                nodes.extend(here.map(|words| self.builder.offer(words, Kind::Mark, Vec::new())));
                self.rest = scan::skip_one(self.rest);
            }
        }
        prune(&mut nodes);
        Ok(nodes)
    }

    /// The link or hook that starts here, if one does.
    fn attached(&mut self, depth: usize) -> Result<Option<Vec<Node>>, Refusal> {
        if let Some(inner) = self.rest.strip_prefix("[[")
            && let (link, rest) = span(inner, |one| !matches!(one, '[' | ']' | '\n'))
            && let Some(rest) = rest.strip_prefix("]]").filter(|_| !link.is_empty())
        {
            self.rest = rest;
            let (label, target) = scan::label_and_target(link);
            let target = match target.trim().starts_with('$') {
                true => self.builder.expression("a link's target", target),
                false => Expr::text(target),
            };
            return Ok(Some(vec![self.builder.offer(
                label,
                Kind::Link(target),
                Vec::new(),
            )]));
        }
        let (mut name, mut is_hidden, mut rest) = ("", false, self.rest);
        if let Some(tag) = rest.strip_prefix('|') {
            (name, rest) = span(tag, is_wordy);
            is_hidden = rest.starts_with(')');
            rest = rest.strip_prefix(['>', ')']).unwrap_or_default();
        }
        let Some(inner) = rest.strip_prefix('[') else {
            return Ok(None);
        };
        self.rest = inner;
        let first = self.builder.script.offers.len();
        let mut body = self.nodes(depth + 1)?;
        // A hook that opens with `[=` has no bracket of its own to close it.
        if !inner.starts_with('=') {
            self.rest = scan::skip_one(self.rest);
        }
        if let Some(tag) = self.rest.strip_prefix(['<', '('])
            && let (own, rest) = span(tag, is_wordy)
            && let Some(rest) = rest.strip_prefix('|')
        {
            (name, is_hidden, self.rest) = (own, self.rest.starts_with('('), rest);
        }
        if !name.is_empty() {
            let name = format!("?{name}");
            self.builder.place(first, &name);
            if self.clickable.contains(&name.as_str()) {
                body.push(self.builder.offer(&name, Kind::Mark, Vec::new()));
            }
        }
        Ok(Some(match is_hidden {
            true => self.builder.perhaps("a hidden hook", body),
            false => body,
        }))
    }

    /// Macros that are joined by `+`, with the hook that they act on.
    fn macros(&mut self, depth: usize, nodes: &mut Vec<Node>) -> Result<(), Refusal> {
        let mut chain = Vec::new();
        while let Some((name, rest)) = macro_name(self.rest) {
            self.builder.check_limits(depth + chain.len())?;
            let shown = format!("{})", &self.rest[..self.rest.len() - rest.len()]);
            let Some(end) = find_outside(rest, |rest| rest.starts_with(')')) else {
                self.rest = rest;
                nodes.push(self.builder.unclosed(&shown)?);
                return Ok(());
            };
            chain.push(Call {
                name,
                shown,
                arguments: &rest[..end],
            });
            self.rest = &rest[end + 1..];
            match self
                .rest
                .trim_start()
                .strip_prefix('+')
                .map(str::trim_start)
            {
                Some(next) if macro_name(next).is_some() => self.rest = next,
                _ => break,
            }
        }
        if let [call] = chain.as_slice()
            && let Some(done) = call.command(self.builder)
        {
            nodes.extend(done);
            return Ok(());
        }
        // Only a macro that needs a hook takes one from beyond a space.
        if chain.iter().any(Call::needs_hook) {
            self.rest = self.rest.trim_start();
        }
        let first = self.builder.script.offers.len();
        let mut body = match macro_name(self.rest) {
            Some(_) if chain.iter().any(Call::needs_hook) => {
                let mut command = Vec::new();
                self.macros(depth + chain.len(), &mut command)?;
                command
            }
            _ => self.attached(depth + chain.len() - 1)?.unwrap_or_default(),
        };
        // Wherever a condition stands in the chain, it governs the whole.
        chain.sort_by_key(Call::is_condition);
        for call in &chain {
            let condition = match call.name.as_str() {
                "else" => Expr::TRUE,
                "if" | "elseif" => self.builder.expression(&call.shown, call.arguments),
                "unless" => Op::Not.of([self.builder.expression(&call.shown, call.arguments)]),
                _ => {
                    body = call.wrap(body, first, self.builder);
                    continue;
                }
            };
            let earlier = nodes.iter_mut().rev().find_map(|node| match node {
                Node::If(branches) => Some(branches),
                _ => None,
            });
            let branch = (condition, std::mem::take(&mut body));
            match earlier.filter(|_| call.name.starts_with("else")) {
                Some(branches) => branches.push(branch),
                None => body.push(Node::If(vec![branch])),
            }
        }
        nodes.extend(body);
        Ok(())
    }

    /// Words that are not in the passage's own prose may be printed or included.
    fn doubt_unseen_marks(&mut self, nodes: &mut Vec<Node>) {
        let own = &self.builder.script.offers[self.first_offer..];
        let marks = own.iter().filter(|offer| matches!(offer.kind, Kind::Mark));
        let marks: HashSet<_> = marks.map(|mark| &mark.label).collect();
        let hooks = own
            .iter()
            .filter(|offer| matches!(offer.kind, Kind::Hook { needs: true, .. }));
        let unseen = hooks.filter(|hook| !marks.contains(&hook.label));
        let unseen: Vec<_> = unseen.map(|hook| hook.label.clone()).collect();
        for label in unseen {
            let mark = self.builder.offer(&label, Kind::Mark, Vec::new());
            nodes.extend(self.builder.perhaps("(click:)", vec![mark]));
        }
    }
}
