//! What a thing in an editor means, by the names that it and its layers have.

use crate::platformer::level::{Meaning, Tile};
use crate::platformer::{Physics, vocabulary};
use serde::Serialize;
use std::collections::BTreeMap;

/// All that a thing is called.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    /// Its number in its tileset or layer, such as `cave 12`. Only a user can give that a meaning.
    pub number: Option<String>,
    /// Its class and name, those of its tile, and those of its properties that are true.
    pub own: Vec<String>,
    /// The file of its tile's image, without the ending.
    pub image: Option<String>,
    /// From the innermost.
    pub layers: Vec<String>,
    /// What it is if no name says.
    pub otherwise: Option<Meaning>,
}

#[derive(Clone, Debug)]
pub(super) struct Understood {
    /// `None` if no name says.
    pub meaning: Option<Meaning>,
    /// The name that decided, or else the one to ask the user about.
    pub name: String,
    /// It has the meaning from its layer or its image, so that other things may have it by right.
    pub weak: bool,
    /// Its own name, if that was not understood and its layer makes it something to stand on.
    pub doubt: Option<String>,
}

/// What a name was taken for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Guess {
    /// As `[names]` in `seta.toml` would say it; `None` if it was not understood.
    pub meaning: Option<String>,
    /// The mechanic that Seta lacks for it.
    pub lacks: Option<String>,
    /// It was not understood itself, and has the meaning of its layer.
    pub by_layer: bool,
    /// How many tiles and objects it decided for.
    pub count: usize,
}

pub(in crate::platformer) struct Namer<'a> {
    physics: &'a Physics,
    /// What the user says, by names in small letters.
    given: BTreeMap<String, Meaning>,
    pub guesses: BTreeMap<String, Guess>,
    has_ground: bool,
    /// The count of tiles under each name that might be the ground's.
    candidates: BTreeMap<String, usize>,
    /// The name that was taken for the ground, for want of a better one.
    pub ground: Option<String>,
}

impl<'a> Namer<'a> {
    pub fn new(physics: &'a Physics, given: BTreeMap<String, Meaning>) -> Self {
        Self {
            physics,
            given,
            guesses: BTreeMap::new(),
            has_ground: false,
            candidates: BTreeMap::new(),
            ground: None,
        }
    }

    /// The more particular name decides: the thing's own before its layer's, and the user's word on
    /// a name before a guess. An image counts only where the layer leaves doubt.
    pub(super) fn understand(&self, names: &Names) -> Understood {
        let given =
            |name: &String| Some((name.clone(), self.given.get(&name.to_lowercase())?.clone()));
        let guessed = |name: &String| Some((name.clone(), vocabulary::guess(name, self.physics)?));
        let either = |name: &String| given(name).or_else(|| guessed(name));
        let is_scenery = |(_, meaning): &(String, Meaning)| *meaning == Meaning::Tile(Tile::Empty);

        let told = names
            .number
            .iter()
            .chain(&names.own)
            .chain(&names.image)
            .find_map(given);
        let told_of_layer = names.layers.iter().find_map(given);
        let own = told
            .or(told_of_layer.clone().filter(is_scenery))
            .or_else(|| {
                // A wall that is also called deadly is no mere wall.
                let is = |(_, meaning): &(String, Meaning), test: fn(Tile) -> bool| {
                    matches!(meaning, &Meaning::Tile(tile) if test(tile))
                };
                let mut all = names.own.iter().filter_map(guessed);
                let first = all.next()?;
                all.find(|later| is(&first, Tile::is_solid) && is(later, Tile::harms)).or(Some(first))
            });
        let weak = own.is_none();
        let found = own.or_else(|| {
            let image = names.image.as_ref().and_then(guessed);
            match (names.layers.iter().find_map(either), image) {
                (Some(layer), Some(image)) if refines(&image.1, &layer.1) => Some(image),
                (layer, image) => layer.or(image),
            }
        });
        let first = names.own.first().or(names.layers.first());
        let (name, meaning) = match found {
            Some((name, meaning)) => (name, Some(meaning)),
            None => (first.cloned().unwrap_or_default(), names.otherwise.clone()),
        };
        let holds = matches!(meaning, Some(Meaning::Tile(tile)) if tile.holds());
        Understood {
            doubt: names.own.first().filter(|_| weak && holds).cloned(),
            meaning,
            name,
            weak,
        }
    }

    /// Books so many things. `tiles` says that they are those of a layer, not objects.
    pub(super) fn count(&mut self, understood: &Understood, count: usize, tiles: bool) {
        let Understood {
            meaning,
            name,
            weak,
            doubt,
        } = understood;
        let fresh = || Guess {
            meaning: meaning.as_ref().map(|meaning| match meaning {
                Meaning::Tile(Tile::Empty) => "scenery".to_owned(),
                Meaning::Sprite(kind) if kind == Physics::WALKER => "enemy".to_owned(),
                other => other.name(),
            }),
            lacks: match meaning {
                Some(Meaning::Lacking(mechanic)) if !mechanic.is_empty() => Some(mechanic.clone()),
                _ => None,
            },
            by_layer: false,
            count: 0,
        };
        self.guesses.entry(name.clone()).or_insert_with(fresh).count += count;
        if let Some(own) = doubt.as_ref().filter(|own| *own != name) {
            let unsure = || Guess {
                by_layer: true,
                ..fresh()
            };
            self.guesses.entry(own.clone()).or_insert_with(unsure).count += count;
        }
        let is_given = self.given.contains_key(&name.to_lowercase());
        let might_be_ground = match meaning {
            Some(Meaning::Tile(tile)) if tile.is_solid() => {
                self.has_ground = true;
                false
            }
            Some(Meaning::Tile(Tile::Platform)) => *weak,
            Some(Meaning::Tile(Tile::Empty)) => vocabulary::words(name)
                .iter()
                .any(|word| word == "foreground"),
            other => other.is_none(),
        };
        if tiles && might_be_ground && !is_given {
            *self.candidates.entry(name.clone()).or_default() += count;
        }
    }

    /// If nothing was solid, takes the likeliest name for the ground, and says to draw again.
    pub(super) fn choose_ground(&mut self) -> bool {
        let is_platform = |name: &str| self.guesses[name].meaning.as_deref() == Some("platform");
        let likeliest = self
            .candidates
            .iter()
            .max_by_key(|(name, count)| (is_platform(name), **count));
        let Some((name, _)) = likeliest.filter(|_| !self.has_ground) else {
            return false;
        };
        self.given
            .insert(name.to_lowercase(), Meaning::Tile(Tile::Solid));
        self.ground = Some(name.clone());
        self.guesses.clear();
        true
    }
}

/// Whether what an image's name says goes before what its layer's does.
fn refines(image: &Meaning, layer: &Meaning) -> bool {
    match (layer, image) {
        (Meaning::Tile(Tile::Solid), Meaning::Tile(Tile::Incline)) => true,
        (Meaning::Tile(Tile::Empty), Meaning::Exit) => true,
        (Meaning::Tile(Tile::Coin) | Meaning::Lacking(_), image) => {
            matches!(
                image,
                Meaning::Exit | Meaning::Tile(Tile::Coin | Tile::Key(_))
            )
        }
        _ => false,
    }
}
