//! The words and signs within a macro.

use super::scan::{is_wordy, skip_one, span};
use crate::story::script::Dialect;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(f64),
    Text(String),
    Variable(String),
    Word(String),
    /// Harlowe's `(name:`, as names are compared and as it was written.
    Macro(String, String),
    /// Empty for a character that is none of [`SIGNS`].
    Sign(&'static str),
}

/// Longer ones first.
const SIGNS: &str = "=== !== == != <= >= && || += -= *= /= %= ++ -- \
    ( ) [ ] { } , ; : . ? ! < > = + - * / %";

pub fn tokens(mut text: &str, dialect: Dialect) -> Vec<Token> {
    let is_harlowe = dialect == Dialect::Harlowe;
    let mut tokens = Vec::new();
    loop {
        let is_attached = !tokens.is_empty() && !text.starts_with(char::is_whitespace);
        text = text.trim_start();
        let Some(first) = text.chars().next() else {
            return tokens;
        };
        let is_owner = is_attached
            && !matches!(tokens.last(), Some(Token::Macro(..)))
            && !matches!(tokens.last(), Some(Token::Sign(sign)) if *sign != ")");
        let (token, rest) = match first {
            '\'' if is_harlowe && is_owner && text.starts_with("'s") => {
                (Token::Sign("'s"), &text[2..])
            }
            '"' | '\'' => string(&text[1..], first),
            '(' if is_harlowe && let Some((name, rest)) = macro_name(text) => {
                let written = format!("{})", &text[..text.len() - rest.len()]);
                (Token::Macro(name, written), rest)
            }
            '0'..='9' => number(text),
            '$' | '_' if text[1..].starts_with(is_wordy) => {
                let (name, rest) = span(&text[1..], is_wordy);
                (Token::Variable(format!("{first}{name}")), rest)
            }
            _ if is_wordy(first) => {
                let (word, rest) = span(text, is_wordy);
                (Token::Word(word.to_owned()), rest)
            }
            _ => match SIGNS.split(' ').find(|sign| text.starts_with(sign)) {
                Some(sign) => (Token::Sign(sign), &text[sign.len()..]),
                None => (Token::Sign(""), skip_one(text)),
            },
        };
        tokens.push(token);
        text = rest;
    }
}

/// The name in a `(name:` at the start, as Harlowe compares names, and what follows.
pub fn macro_name(text: &str) -> Option<(String, &str)> {
    let is_part = |one: char| one.is_ascii_alphanumeric() || matches!(one, '-' | '_' | '$');
    let (name, rest) = span(text.strip_prefix('(')?, is_part);
    let rest = rest
        .strip_prefix(':')
        .filter(|rest| !rest.starts_with('/'))?;
    let is_name = name.starts_with(|one: char| !one.is_ascii_digit());
    is_name.then(|| (name.replace(['-', '_'], "").to_lowercase(), rest))
}

fn string(text: &str, quote: char) -> (Token, &str) {
    let mut content = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => content.extend(characters.next()),
            _ if character == quote => return (Token::Text(content), characters.as_str()),
            _ => content.push(character),
        }
    }
    (Token::Sign(""), "")
}

/// Ordinals such as `2nd` are numbers too.
fn number(text: &str) -> (Token, &str) {
    let (digits, rest) = span(text, |one| one.is_ascii_digit() || one == '.');
    let (ending, rest) = span(rest, is_wordy);
    match digits.parse() {
        Ok(number) if ["", "st", "nd", "rd", "th"].contains(&ending) => {
            (Token::Number(number), rest)
        }
        _ => (Token::Word(format!("{digits}{ending}")), rest),
    }
}
