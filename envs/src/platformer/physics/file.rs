//! A physics file, and how it is laid over the preset that it starts from.

use super::Physics;
use crate::text::from_toml;
use crate::{InputError, read_text};
use std::path::Path;
use toml::{Table, Value};

const PRESETS: [(&str, &str); 5] = [
    ("default", ""),
    ("mario", ""),
    ("plain", include_str!("../data/physics-plain.toml")),
    ("agile", include_str!("../data/physics-agile.toml")),
    ("iv4xr", include_str!("../data/physics-iv4xr.toml")),
];
const DEFAULT: &str = include_str!("../data/physics.toml");
const MAX_SPRITES: usize = 100;

/// For a table: the keys that make it the user's own, and those that then lose the default's value.
const AFRESH: [(&str, &str, &str); 2] = [
    (
        "run",
        "speed acceleration",
        "walk_speed acceleration deceleration drag standstill",
    ),
    (
        "jump",
        "height time_to_apex",
        "fall_gravity drag cut bounce quirks",
    ),
];
/// The keys that go with the size of a tile.
const LENGTHS: &str = "view width height large_height climb_speed speed walk_speed acceleration \
                       deceleration standstill fall_gravity top_falling_speed air_height bounce \
                       spring push slide_speed shy wall_width path gravity hop pop rise";

/// What a user has written. It becomes a [`Physics`] once the size of a map's tiles is known.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct PhysicsFile {
    file: String,
    own: Table,
    /// These are laid over all else.
    #[serde(skip_serializing_if = "Table::is_empty")]
    changes: Table,
}

impl PhysicsFile {
    /// A preset by its name, or else a TOML file. A path counts from `folder`.
    pub fn load(name: &Path, folder: &Path) -> Result<Self, InputError> {
        let written = name.display().to_string();
        if preset(&written).is_some() {
            return Self::parse(&written, &format!("like = {written:?}"));
        }
        let path = folder.join(name);
        if !path.exists() && path.extension().is_none() {
            return Err(InputError::new(
                &written,
                no_preset("there is no such file or preset"),
            ));
        }
        Self::parse(&path.display().to_string(), &read_text(&path)?.1)
    }

    pub fn parse(file: &str, text: &str) -> Result<Self, InputError> {
        // Read as it is first, since only then does a wrong key or type have a place.
        from_toml::<Physics>(file, text)?;
        Ok(Self::of(file, from_toml(file, text)?))
    }

    pub(in crate::platformer) fn of(file: &str, own: Table) -> Self {
        let file = file.to_owned();
        let changes = Table::new();
        Self { file, own, changes }
    }

    pub(in crate::platformer) fn changed(mut self, changes: &Table) -> Self {
        self.changes = changes.clone();
        // The other keys follow these two.
        for key in ["like", "tile"] {
            self.own.extend(self.changes.remove_entry(key));
        }
        if self.file.is_empty() && !changes.is_empty() {
            self.file = "the physics".to_owned();
        }
        self
    }

    pub(in crate::platformer) fn names_its_tile(&self) -> bool {
        self.own.contains_key("tile")
    }

    /// The physics for a map whose tiles have this side. Lengths that the file does not name keep
    /// their size in tiles.
    pub fn on_tiles(&self, side: Option<f64>) -> Result<Physics, InputError> {
        let fault = |message: String| InputError::new(&self.file, message);
        let mut table = laid_over_preset(self.own.clone(), side).map_err(fault)?;
        overlay(&mut table, self.changes.clone());
        if let Some(Value::Table(sprites)) = table.get_mut("sprites") {
            *sprites = inherit(sprites).map_err(fault)?;
        }
        let mut physics: Physics = table
            .try_into()
            .map_err(|error| fault(error.to_string().trim().replace('\n', " ")))?;
        physics.player.large_height = physics.player.large_height.max(physics.player.height);
        physics.usual = self.changes.is_empty()
            && self.own.iter().all(|(key, value)| match key.as_str() {
                "like" => value.as_str().and_then(preset) == Some(""),
                key => key == "tile",
            });
        physics.check().map_err(fault)?;
        Ok(physics)
    }
}

fn preset(name: &str) -> Option<&'static str> {
    let named = PRESETS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name));
    named.map(|(_, text)| *text)
}

fn no_preset(fault: &str) -> String {
    let names = PRESETS.map(|(name, _)| name).join(", ");
    format!("{fault}; the presets are {names}")
}

fn laid_over_preset(mut own: Table, side: Option<f64>) -> Result<Table, String> {
    let read = |text: &str| text.parse::<Table>().expect("the presets are TOML");
    let like = own.remove("like");
    let mut base = match &like {
        None => read(DEFAULT),
        Some(name) => {
            let text = name.as_str().and_then(preset);
            let text = text.ok_or_else(|| no_preset(&format!("`like` is {name}")))?;
            laid_over_preset(read(text), None)?
        }
    };
    for (name, decisive, dependent) in AFRESH.into_iter().filter(|_| like.is_none()) {
        let names = |key: &str| own.get(name).is_some_and(|table| table.get(key).is_some());
        if let Some(Value::Table(table)) = base.get_mut(name)
            && decisive.split(' ').any(names)
        {
            table.retain(|key, _| !dependent.split(' ').any(|other| other == key));
        }
    }
    if let (Some(tile), Some(usual)) = (number(own.get("tile")).or(side), number(base.get("tile")))
    {
        scale_lengths(&mut base, tile / usual);
        base.insert("tile".to_owned(), tile.into());
    }
    overlay(&mut base, own);
    Ok(base)
}

fn number(value: Option<&Value>) -> Option<f64> {
    let value = value?;
    value.as_float().or(value.as_integer().map(|n| n as f64))
}

fn scale_lengths(table: &mut Table, factor: f64) {
    fn scale(value: &mut Value, factor: f64) {
        if let Value::Array(values) = value {
            values.iter_mut().for_each(|value| scale(value, factor));
        } else if let Some(length) = number(Some(value)) {
            *value = Value::Float(length * factor);
        }
    }
    for (key, value) in table {
        match value {
            Value::Table(inner) => scale_lengths(inner, factor),
            _ if LENGTHS.split_whitespace().any(|length| length == key) => scale(value, factor),
            _ => {}
        }
    }
}

fn overlay(base: &mut Table, over: Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(value)) => overlay(inner, value),
            (_, value) => {
                base.insert(key, value);
            }
        }
    }
}

/// Fills each sprite's missing keys from the one that it is `like`.
fn inherit(sprites: &Table) -> Result<Table, String> {
    if sprites.len() > MAX_SPRITES {
        return Err(format!("over the limit of {MAX_SPRITES} sprites"));
    }
    let mut resolved = Table::new();
    for name in sprites.keys() {
        let mut keys = Table::new();
        keys.insert("like".to_owned(), name.as_str().into());
        let mut seen = Vec::new();
        while let Some(like) = keys.remove("like") {
            let parent = like.as_str().and_then(|like| sprites.get(like)?.as_table());
            let mut parent = parent
                .ok_or_else(|| format!("sprites.{name}: there is no sprite {like}"))?
                .clone();
            if seen.contains(&like) {
                return Err(format!("sprites.{name}: `like` runs in a circle"));
            }
            if like.as_str() != Some(Physics::WALKER) {
                parent.entry("like").or_insert(Physics::WALKER.into());
            }
            seen.push(like);
            overlay(&mut parent, keys);
            keys = parent;
        }
        resolved.insert(name.clone(), keys.into());
    }
    Ok(resolved)
}
