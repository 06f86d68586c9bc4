//! The physics as data, in the units that users write. `data/physics.toml` explains each key.

use crate::InputError;
use crate::text::from_toml;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use toml::{Table, Value};

/// Checked on reading, so that the fixed-point step cannot overflow or tunnel through a wall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Physics {
    pub(super) tile: f64,
    pub(super) ticks_per_second: f64,
    pub(super) view: [f64; 2],
    pub(super) time_limit_seconds: [f64; 2],
    pub(super) player: Player,
    pub(super) cannon: Cannon,
    pub(super) sprites: BTreeMap<String, SpriteKind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Player {
    pub half_width: f64,
    pub height: f64,
    pub large_height: f64,
    pub walk: f64,
    pub run: f64,
    pub standstill: f64,
    pub drag_x: f64,
    pub drag_y: f64,
    pub gravity: f64,
    pub jump_speed: f64,
    pub jump_ticks: u8,
    pub bounce_ticks: u8,
    pub change_ticks: u8,
    pub safe_ticks: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cannon {
    pub period: u16,
    pub shy: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SpriteKind {
    pub moves: Motion,
    pub role: Role,
    pub speed: f64,
    pub half_width: f64,
    pub height: f64,
    pub reach: f64,
    pub gravity: f64,
    pub drag_y: f64,
    pub hop: f64,
    pub pop: f64,
    pub turns_at_edges: bool,
    pub stompable: bool,
    pub stomped_into: Option<String>,
    pub fireproof: bool,
    pub rise: f64,
    pub wait: u16,
    pub shy: f64,
    pub colour: [u8; 3],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Motion {
    #[default]
    Walker,
    Flier,
    Plant,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Role {
    #[default]
    Enemy,
    Shell,
    Grow,
    Fire,
    Life,
    Shot,
}

impl Default for Physics {
    fn default() -> Self {
        Self::parse("default", "").expect("the default physics is valid")
    }
}

impl Physics {
    pub const DEFAULT_TOML: &str = include_str!("data/physics.toml");
    const MAX_SPRITES: usize = 100;

    /// Reads a file that names whatever differs from the default. Lengths that it does not name
    /// keep their size in tiles.
    pub fn parse(file: &str, text: &str) -> Result<Self, InputError> {
        let fault = |message: String| InputError::new(file, message);
        let own: Table = from_toml(file, text)?;
        let mut table: Table = from_toml("default", Self::DEFAULT_TOML)?;
        if let (Some(tile), Some(usual)) = (number(own.get("tile")), number(table.get("tile"))) {
            scale_lengths(&mut table, tile / usual);
        }
        overlay(&mut table, own);
        if let Some(Value::Table(sprites)) = table.get_mut("sprites") {
            *sprites = inherit(sprites).map_err(fault)?;
        }
        let physics: Self = table
            .try_into()
            .map_err(|error| fault(error.to_string().trim().replace('\n', " ")))?;
        physics.check().map_err(fault)?;
        Ok(physics)
    }

    pub fn tick_ms(&self) -> f64 {
        1000.0 / self.ticks_per_second
    }

    /// The side of a tile, in the pixels of this physics.
    pub fn tile(&self) -> f64 {
        self.tile
    }

    /// The number by which the step function knows a sprite.
    pub(super) fn kind(&self, name: &str) -> Option<usize> {
        self.sprites.keys().position(|key| key == name)
    }

    fn check(&self) -> Result<(), String> {
        let within = |name: &str, value: f64, low: f64, high: f64| {
            let message = || format!("{name} is {value}; it must be from {low} to {high}");
            let good = (low..=high).contains(&value);
            good.then_some(()).ok_or_else(message)
        };
        let (tile, p) = (self.tile, &self.player);
        let (least, fastest) = (tile / 256.0, tile * 15.0 / 16.0);
        within("tile", tile, 0.001, 4096.0)?;
        within("ticks_per_second", self.ticks_per_second, 10.0, 120.0)?;
        for side in self.view {
            within("view", side, 4.0 * tile, 128.0 * tile)?;
        }
        within("the time limit", self.time_limit_seconds[0], 1.0, 3600.0)?;
        within("the time a column", self.time_limit_seconds[1], 0.0, 10.0)?;
        within("player.half_width", p.half_width, least, tile / 2.0)?;
        within("player.height", p.height, least, 3.0 * tile)?;
        within("player.large_height", p.large_height, p.height, 3.0 * tile)?;
        within("player.drag_x", p.drag_x, 0.0, 0.99)?;
        within("player.drag_y", p.drag_y, 0.6, 1.0)?;
        // The top speed, run / (1 - drag_x), stays under a tile a tick.
        within("player.run", p.run, least / 4.0, fastest * (1.0 - p.drag_x))?;
        within("player.walk", p.walk, least / 4.0, p.run)?;
        within("player.standstill", p.standstill, 0.0, p.walk)?;
        within("player.gravity", p.gravity, least, tile)?;
        within("player.jump_ticks", p.jump_ticks.into(), 1.0, 60.0)?;
        within("player.bounce_ticks", p.bounce_ticks.into(), 0.0, 60.0)?;
        let counter = f64::from(p.jump_ticks.max(p.bounce_ticks));
        within("player.jump_speed", p.jump_speed, 0.0, 3.0 * tile / counter)?;
        within("cannon.period", self.cannon.period.into(), 10.0, 65535.0)?;
        within("cannon.shy", self.cannon.shy, 0.0, 64.0 * tile)?;
        let kinds = self.sprites.len() as f64;
        within("the count of sprites", kinds, 0.0, Self::MAX_SPRITES as f64)?;
        for (name, s) in &self.sprites {
            let ranges = [
                ("speed", s.speed, 0.0, fastest),
                ("half_width", s.half_width, least, tile / 2.0),
                ("height", s.height, least, 3.0 * tile),
                ("reach", s.reach, least, 4.0 * tile),
                ("gravity", s.gravity, 0.0, tile),
                ("drag_y", s.drag_y, 0.6, 1.0),
                ("hop", s.hop, 0.0, 3.0 * tile),
                ("pop", s.pop, -tile, tile),
                ("rise", s.rise, 0.0, 16.0 * tile),
                ("shy", s.shy, 0.0, 64.0 * tile),
            ];
            for (key, value, low, high) in ranges {
                within(&format!("sprites.{name}.{key}"), value, low, high)?;
            }
            if let Some(next) = s.stomped_into.as_ref().filter(|n| self.kind(n).is_none()) {
                return Err(format!("sprites.{name}: there is no sprite {next:?}"));
            }
        }
        Ok(())
    }
}

fn number(value: Option<&Value>) -> Option<f64> {
    let value = value?;
    value.as_float().or(value.as_integer().map(|n| n as f64))
}

fn scale_lengths(table: &mut Table, factor: f64) {
    const LENGTHS: &str = "view half_width height large_height walk run standstill gravity \
                           jump_speed shy speed reach hop pop rise";
    let scale = |value: &mut Value| {
        if let Some(length) = number(Some(value)) {
            *value = Value::Float(length * factor);
        }
    };
    for (key, value) in table {
        match value {
            Value::Table(inner) => scale_lengths(inner, factor),
            _ if !LENGTHS.split_whitespace().any(|length| length == key) => {}
            Value::Array(values) => values.iter_mut().for_each(scale),
            _ => scale(value),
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
    let mut resolved = Table::new();
    for name in sprites.keys() {
        let mut keys = Table::new();
        keys.insert("like".to_owned(), name.as_str().into());
        let mut seen = Vec::new();
        while let Some(like) = keys.remove("like") {
            let parent = like.as_str().and_then(|like| sprites.get(like)?.as_table());
            let mut parent = parent
                .ok_or_else(|| format!("sprites.{name}: there is no sprite {like:?}"))?
                .clone();
            if seen.contains(&like) || seen.len() > Physics::MAX_SPRITES {
                return Err(format!("sprites.{name}: `like` runs in a circle"));
            }
            seen.push(like);
            overlay(&mut parent, keys);
            keys = parent;
        }
        resolved.insert(name.clone(), keys.into());
    }
    Ok(resolved)
}
