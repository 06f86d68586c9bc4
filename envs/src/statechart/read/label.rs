//! A label in yEd: `name[guard]/action;`, and the keywords that may follow.

use super::graphwalker::{Amount, Element};

const LONGEST: usize = 20_000;

/// Fills in the element. What follows `INIT:` goes to `setup`, which runs before a test.
pub(super) fn read(
    label: &str,
    is_edge: bool,
    element: &mut Element,
    setup: &mut Vec<String>,
) -> Result<(), String> {
    if label.len() > LONGEST {
        return Err(format!("there are over the limit of {LONGEST} bytes"));
    }
    let (mut rest, mut names) = (label.trim(), Vec::new());
    while !rest.is_empty() {
        let after = if let Some(comment) = rest.strip_prefix("/*") {
            comment
                .split_once("*/")
                .ok_or("a comment is never closed")?
                .1
        } else if rest.starts_with("//") {
            line(rest).1
        } else if let Some((key, value)) = keyword(rest) {
            let (taken, after) = match key {
                "BLOCKED" => ("", value),
                "INIT" => actions(value),
                "REQTAG" => line(value),
                _ => word(value),
            };
            let taken = taken.trim().to_owned();
            match key {
                "BLOCKED" => element.is_blocked = true,
                "INIT" => setup.push(taken),
                "SHARED" => element.shared_state = Some(taken),
                "weight" => element.weight = Some(Amount::Text(taken)),
                "dependency" => element.dependency = Some(Amount::Text(taken)),
                _ => {
                    let tags = taken
                        .split(',')
                        .map(str::trim)
                        .filter(|tag| !tag.is_empty());
                    element
                        .requirements
                        .get_or_insert_default()
                        .extend(tags.map(str::to_owned));
                }
            }
            after
        } else if is_edge && rest.starts_with('[') {
            let (guard, after) = bracketed(rest).ok_or("the guard has no `]`")?;
            if element.guard.replace(guard.to_owned()).is_some() {
                return Err("there are two guards; join them with &&".to_owned());
            }
            after
        } else if let Some(script) = rest.strip_prefix('/').filter(|_| is_edge) {
            let (script, after) = actions(script);
            element
                .actions
                .get_or_insert_default()
                .push(script.to_owned());
            after
        } else {
            let (name, after) = word(rest);
            names.push(name);
            after
        };
        rest = after.trim_start();
    }
    element.name = Some(names.join(" "));
    Ok(())
}

/// The keyword that the text starts with, and what follows it and its sign.
fn keyword(text: &str) -> Option<(&'static str, &str)> {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    if word == "BLOCKED" {
        return Some(("BLOCKED", rest));
    }
    let keys = ["INIT", "SHARED", "REQTAG", "weight", "dependency"];
    let key = keys
        .into_iter()
        .find(|key| key.eq_ignore_ascii_case(word))?;
    Some((
        key,
        rest.trim_start().strip_prefix([':', '='])?.trim_start(),
    ))
}

/// Actions last to their last semicolon, and on to whatever comes next that is no JavaScript.
fn actions(text: &str) -> (&str, &str) {
    let mut end = text.rfind(';').map_or(0, |last| last + 1);
    let is_field = |rest: &str| keyword(rest).is_some() || rest.starts_with('[');
    while end < text.len() && (end == 0 || !is_field(text[end..].trim_start())) {
        end = text[end..].find('\n').map_or(text.len(), |at| end + at + 1);
    }
    text.split_at(end)
}

fn bracketed(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    let end = text.find(|c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth == 0
    })?;
    Some((&text[1..end], &text[end + 1..]))
}

fn line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// At least one character, if there is any.
fn word(text: &str) -> (&str, &str) {
    let mut later = text.char_indices().skip(1);
    let end = later.find(|&(_, c)| c.is_whitespace() || c == '[' || c == '/');
    text.split_at(end.map_or(text.len(), |(at, _)| at))
}
