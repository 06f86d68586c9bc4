//! Understanding the names that designers give things.

use super::Physics;
use super::level::{COLOURS, Meaning, Tile};
use serde::Deserialize;
use std::sync::LazyLock;

#[derive(Deserialize)]
struct Vocabulary {
    meaning: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    is: Option<String>,
    lacks: Option<String>,
    words: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    toml::from_str(include_str!("data/words.toml")).expect("the vocabulary is valid")
});

/// Sprites of the default physics whose names mean other things in most games.
const DOUBTFUL: [&str; 6] = ["plant", "flower", "mushroom", "shell", "bullet", "fireball"];

/// What a name most likely means. One of Seta's own names means just that.
pub(super) fn guess(name: &str, physics: &Physics) -> Option<Meaning> {
    let words = words(name);
    let exact = Meaning::named(name, physics).or_else(|| Meaning::named(&words.join(" "), physics));
    let is_sure = |exact: &Meaning| match exact {
        Meaning::Sprite(name) => !DOUBTFUL.contains(&name.as_str()),
        // A door is as often a mere doorway.
        other => !matches!(other, Meaning::Tile(Tile::Door(_))),
    };
    if let Some(exact) = exact.filter(is_sure) {
        return Some(exact);
    }
    let pairs = words.windows(2).map(|pair| pair.concat());
    let said: Vec<_> = words.iter().cloned().chain(pairs).collect();
    let is_said = |word: &String| {
        let word = word.replace(' ', "");
        said.iter()
            .any(|said| matches!(said.strip_prefix(&word), Some("" | "s" | "es")))
    };
    let entry = VOCABULARY
        .meaning
        .iter()
        .find(|entry| entry.words.iter().any(is_said) && !entry.unless.iter().any(is_said))?;
    Some(
        match entry.is.as_ref().and_then(|is| Meaning::named(is, physics)) {
            Some(Meaning::Tile(tile)) => Meaning::Tile(tile.in_colour(colour(name))),
            Some(other) => other,
            None => Meaning::Lacking(entry.lacks.clone()?),
        },
    )
}

/// The place in [`COLOURS`] of the colour that a name has in it.
pub(super) fn colour(name: &str) -> usize {
    let words = words(name);
    let named = COLOURS
        .iter()
        .position(|colour| words.iter().any(|word| word == colour));
    named.unwrap_or(0)
}

/// In small letters. Words end at a capital, and at anything that is no letter.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in name
        .chars()
        .take(200)
        .filter(|letter| !matches!(letter, '\'' | '’'))
    {
        if letter.is_uppercase() && last.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        last = letter;
    }
    spaced
        .to_lowercase()
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}
