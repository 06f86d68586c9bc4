//! Finding where things end in a passage's text.

use super::builder::Builder;
use crate::story::script::{Expr, Kind, Node};

/// In bytes. Longer ones are prose.
const LONGEST_TAG: usize = 2000;

/// The start of a text, within which a link or a tag must end.
pub fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_TAG)]
}

/// The text before the first `end` and that after it. Without one, nothing is after.
pub fn through<'a>(text: &'a str, end: &str) -> (&'a str, &'a str) {
    text.split_once(end).unwrap_or((text, ""))
}

pub fn skip_one(text: &str) -> &str {
    &text[text.ceil_char_boundary(1.min(text.len()))..]
}

/// Splits off the first characters that pass a test.
pub fn span(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|one| !test(one)).unwrap_or(text.len()))
}

pub fn is_wordy(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The offset of the first place outside strings and brackets at which `stop` holds.
pub fn find_outside(text: &str, stop: impl Fn(&str) -> bool) -> Option<usize> {
    let mut depth = 0_usize;
    let mut quote = None;
    let mut before = ' ';
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (Some(_), '\\') => drop(characters.next()),
            (Some(open), _) if open == character => quote = None,
            (Some(_), _) => {}
            (None, _) if depth == 0 && stop(&text[at..]) => return Some(at),
            // An apostrophe, as in `$bag's length`.
            (None, '\'') if is_wordy(before) || matches!(before, ')' | '"') => {}
            (None, '"' | '\'' | '`') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        before = character;
    }
    None
}

/// The pieces between separators that are outside strings and brackets.
pub fn split_outside(mut text: &str, is_separator: fn(char) -> bool) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let end = find_outside(text, |rest| rest.starts_with(is_separator));
        let (piece, rest) = text.split_at(end.unwrap_or(text.len()));
        pieces.extend(Some(piece.trim()).filter(|piece| !piece.is_empty()));
        text = skip_one(rest);
    }
    pieces
}

/// The label and target of what is between `[[` and `]]`.
pub fn label_and_target(link: &str) -> (&str, &str) {
    let backwards = || link.split_once("<-").map(|(target, label)| (label, target));
    (link.rsplit_once("->").or_else(backwards))
        .or_else(|| link.rsplit_once('|'))
        .unwrap_or((link, link))
}

pub fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

/// The value of an attribute in the text of an HTML tag.
pub fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let pieces = split_outside(tag, char::is_whitespace).into_iter();
    let mut pairs = pieces.filter_map(|piece| piece.split_once('='));
    let (_, value) = pairs.find(|(key, _)| *key == name)?;
    let quote = value.chars().next().filter(|one| matches!(one, '"' | '\''));
    Some(quote.map_or(value, |quote| value.trim_matches(quote)))
}

/// Reads a comment, script, style or tag at the start of `text`. Gives the tag, and what follows.
pub fn html<'a>(
    text: &'a str,
    builder: &mut Builder,
    nodes: &mut Vec<Node>,
) -> Option<(&'a str, &'a str)> {
    let inner = text.strip_prefix('<')?;
    if inner.starts_with("!--") {
        return Some(("", through(inner, "-->").1));
    }
    if inner.starts_with("<") || !inner.starts_with(|one: char| one.is_alphabetic() || one == '/') {
        return None;
    }
    let end = find_outside(near(inner), |rest| rest.starts_with(['<', '>', '[']))?;
    let (tag, rest) = (&inner[..end], inner[end..].strip_prefix('>')?);
    let (name, _) = span(tag, is_wordy);
    if name.eq_ignore_ascii_case("style") {
        return Some(("", through(rest, &format!("</{name}>")).1));
    }
    if name.eq_ignore_ascii_case("script") {
        let (code, rest) = through(rest, &format!("</{name}>"));
        nodes.push(builder.opaque("<script>", code));
        return Some(("", rest));
    }
    if let Some(target) = attribute(tag, "data-passage").filter(|_| name != "img") {
        let setter = attribute(tag, "data-setter");
        let body = setter.map_or_else(Vec::new, |code| builder.statements("data-setter", code));
        nodes.push(builder.offer(target, Kind::Link(Expr::text(target)), body));
    } else if let Some(code) = attribute(tag, "onclick") {
        nodes.push(builder.opaque("onclick", code));
    }
    Some((tag, rest))
}
