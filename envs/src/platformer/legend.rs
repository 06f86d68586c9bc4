//! What the characters of a level stand for.

use super::Physics;
use super::level::{Meaning, Tile};
use super::vocabulary;
use crate::text::{from_json, from_toml};
use crate::{InputError, read_text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeMap;
use std::path::Path;

const DEFAULT: &str = include_str!("data/legend.toml");
/// Each is its texts, one laid over the other.
const PRESETS: [(&str, &[&str]); 4] = [
    ("default", &[DEFAULT]),
    ("mario", &[DEFAULT]),
    ("full", &[DEFAULT, include_str!("data/legend-full.toml")]),
    ("iv4xr", &[include_str!("data/legend-iv4xr.toml")]),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Legend(BTreeMap<char, Symbol>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Symbol {
    pub meaning: Meaning,
    /// How many tiles it fills, from its own upward.
    pub height: usize,
    /// What messages call it.
    pub name: String,
}

/// What each character of a text level stands for: a tile, or a sprite of the physics.
#[derive(Deserialize, JsonSchema)]
pub struct LegendFile(#[schemars(with = "BTreeMap<String, Entry>")] BTreeMap<char, Entry>);

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a name in quotes, or { is = \"name\", height = 2 }"
)]
enum Entry {
    Name(String),
    Tall {
        is: String,
        /// How many tiles it fills, from its own upward.
        height: u8,
    },
}

/// A legend of the Video Game Level Corpus, which gives each character tags.
#[derive(Deserialize)]
struct Tagged {
    tiles: BTreeMap<char, Vec<String>>,
}

impl Default for Legend {
    fn default() -> Self {
        Self::parse("default", DEFAULT, &Physics::default()).expect("the default legend is valid")
    }
}

impl Serialize for Legend {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(c, symbol)| (c, symbol.meaning.name())))
    }
}

impl Legend {
    /// A preset by its name, or else a file. A path counts from `folder`.
    pub fn load(name: &Path, folder: &Path, physics: &Physics) -> Result<Self, InputError> {
        let written = name.display().to_string();
        let preset = PRESETS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(&written));
        if let Some((_, texts)) = preset {
            let mut symbols = BTreeMap::new();
            for text in *texts {
                symbols.extend(Self::parse(&written, text, physics)?.0);
            }
            return Ok(Self(symbols));
        }
        let path = folder.join(name);
        if !path.exists() && path.extension().is_none() {
            let names = PRESETS.map(|(name, _)| name).join(", ");
            let message = format!("there is no such file or legend; the legends are {names}");
            return Err(InputError::new(&written, message));
        }
        Self::parse(&path.display().to_string(), &read_text(&path)?.1, physics)
    }

    /// Reads lines of TOML such as `"#" = "solid"`, or the JSON of the Video Game Level Corpus.
    /// The file is the whole legend.
    pub fn parse(file: &str, text: &str, physics: &Physics) -> Result<Self, InputError> {
        if text.trim_start().starts_with('{') {
            let tiles = from_json::<Tagged>(file, text)?.tiles.into_iter();
            return Ok(Self(
                tiles
                    .map(|(c, tags)| (c, tagged(c, &tags, physics)))
                    .collect(),
            ));
        }
        let symbol = |(character, entry): (char, Entry)| {
            let (name, height) = match entry {
                Entry::Name(name) => (name, 1),
                Entry::Tall { is, height } => (is, height.max(1).into()),
            };
            let unknown = || format!("{character:?}: {}", Meaning::unknown(&name));
            let meaning = Meaning::named(&name, physics);
            let meaning = meaning.ok_or_else(|| InputError::new(file, unknown()))?;
            let name = format!("{character:?}");
            Ok((
                character,
                Symbol {
                    meaning,
                    height,
                    name,
                },
            ))
        };
        let entries = from_toml::<LegendFile>(file, text)?.0.into_iter();
        entries.map(symbol).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn get(&self, character: char) -> Option<&Symbol> {
        self.0.get(&character)
    }

    /// Whether its levels are those of the Mario AI Framework.
    pub(super) fn has_pole(&self) -> bool {
        self.0
            .values()
            .any(|symbol| symbol.meaning == Meaning::Pole)
    }

    /// The lines of a level, without the spaces and blank lines at their end.
    pub(super) fn rows<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let padding = |c: char| c == '\n' || (c.is_whitespace() && self.get(c).is_none());
        let lines = text.trim_end_matches(padding).lines();
        lines.map(|line| line.trim_end_matches(padding)).collect()
    }

    pub(super) fn covers(&self, text: &str) -> bool {
        text.chars()
            .all(|c| c.is_whitespace() || self.get(c).is_some())
    }

    /// Whether a text is sentences, such as a licence or notes, rather than a level with mistakes
    /// or in another legend: it has words between spaces, and many of its letters mean nothing.
    pub fn is_prose(&self, text: &str) -> bool {
        let marks = || text.chars().filter(|c| !c.is_whitespace());
        let strange = marks().filter(|&c| c.is_alphabetic() && self.get(c).is_none());
        let has_words = text.lines().any(|line| line.trim().contains(' '));
        let is_text = !text.contains('\0');
        is_text && has_words && strange.count() * 4 > marks().count()
    }
}

/// The first of these rules whose tags a character has decides; else its words do.
const TAGGED: [(&[&str], &str); 13] = [
    (&["cannon top"], "cannon head"),
    (&["cannon"], "cannon body"),
    (&["full question block"], "power-up block"),
    (&["question block"], "coin block"),
    (&["enemy"], "enemy"),
    (&["moving", "platform"], "moving platform"),
    (&["solid", "door"], "door"),
    (&["damaging"], "hazard"),
    (&["solid", "breakable"], "brick"),
    (&["solid", "pipe"], "pipe"),
    (&["solidtop"], "platform"),
    (&["climbable"], "ladder"),
    (&["solid", "ground"], "ground"),
];

fn tagged(character: char, tags: &[String], physics: &Physics) -> Symbol {
    let has = |tag: &&str| tags.iter().any(|own| own.eq_ignore_ascii_case(tag));
    let rule = TAGGED.iter().find(|(needed, _)| needed.iter().all(has));
    let meaning = rule.and_then(|(_, name)| Meaning::named(name, physics));
    let meaning = meaning.or_else(|| vocabulary::guess(&tags.join(" "), physics));
    let passable = has(&"passable").then_some(Meaning::Tile(Tile::Empty));
    Symbol {
        meaning: meaning
            .or(passable)
            .unwrap_or(Meaning::Lacking(String::new())),
        height: 1,
        name: format!("{character:?}, tagged {}", tags.join(" and ")),
    }
}
