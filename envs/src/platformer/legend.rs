//! What the characters of a level stand for.

use super::Physics;
use crate::InputError;
use crate::text::from_toml;
use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Legend(BTreeMap<char, Symbol>);

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Symbol {
    Tile(Tile),
    Sprite(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Tile {
    Empty,
    Start,
    Exit,
    Ground,
    Solid,
    /// Blocks only downward.
    Platform,
    Brick,
    #[serde(rename = "coin block")]
    CoinBlock,
    #[serde(rename = "power-up block")]
    PowerBlock,
    #[serde(rename = "life block")]
    LifeBlock,
    /// Blocks only upward, until it has been hit.
    #[serde(rename = "hidden coin block")]
    HiddenCoin,
    #[serde(rename = "hidden life block")]
    HiddenLife,
    Coin,
    Pipe,
    /// A pipe with a plant in it, if it is two tiles wide.
    #[serde(rename = "plant pipe")]
    PlantPipe,
    /// The top one of a stack fires.
    Cannon,
    #[serde(rename = "cannon head")]
    CannonHead,
    #[serde(rename = "cannon body")]
    CannonBody,
}

impl Default for Legend {
    fn default() -> Self {
        Self::parse("default", Self::DEFAULT_TOML, &Physics::default())
            .expect("the default legend is valid")
    }
}

impl Legend {
    pub const DEFAULT_TOML: &str = include_str!("data/legend.toml");

    /// Reads lines such as `"#" = "solid"`. The file is the whole legend.
    pub fn parse(file: &str, text: &str, physics: &Physics) -> Result<Self, InputError> {
        let names: BTreeMap<char, String> = from_toml(file, text)?;
        let symbol = |character: char, name: String| {
            let lower = name.trim().to_lowercase();
            let word: StrDeserializer<Error> = lower.as_str().into_deserializer();
            let mut sprites = physics.sprites.keys();
            match (
                Tile::deserialize(word),
                sprites.find(|s| s.to_lowercase() == lower),
            ) {
                (Ok(tile), _) => Ok(Symbol::Tile(tile)),
                (_, Some(sprite)) => Ok(Symbol::Sprite(sprite.clone())),
                (Err(error), None) => {
                    let message = format!("{character:?}: {error}, or a sprite of the physics");
                    Err(InputError::new(file, message))
                }
            }
        };
        let symbols = names.into_iter().map(|(c, name)| Ok((c, symbol(c, name)?)));
        symbols.collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn get(&self, character: char) -> Option<&Symbol> {
        self.0.get(&character)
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
