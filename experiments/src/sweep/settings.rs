//! The settings of one cell.

use super::Fault;
use crate::patrol::IntruderKind;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use seta_core::Errors;
use seta_core::formula::Claim;
use seta_envs::platformer::Physics;
use seta_indicators::Curves;
use seta_learning::ppo;
use toml::Value as Toml;

/// Tables of a site or an experience that a setting may add, since they need no other key.
const LONE_TABLES: [&str; 5] = ["intruder", "response", "threshold", "decay", "secondary"];

/// Those of every kind of study. [`Names`](super::names::Names) says which kind has which.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Settings {
    pub scenario: String,
    pub seed: u64,
    pub player: Option<String>,
    pub physics: Option<String>,
    pub legend: Option<String>,
    pub project: Option<String>,
    pub calibration: Option<String>,
    pub precision: Option<f64>,
    pub episodes: Option<u32>,
    pub curves: Option<Curves>,
    pub by: Option<String>,
    pub experience: Option<String>,
    pub goals: Vec<String>,
    pub patrol: Option<String>,
    pub batches: Option<u16>,
    pub intruders: IntruderKind,
    pub unseeded: bool,
    pub slots: Option<u16>,
    pub success: Option<Value>,
    pub max_steps: Option<u32>,
    /// Those with a dot in their name, in the order of their names.
    #[serde(skip)]
    dotted: Vec<(String, Value)>,
}

impl Settings {
    pub fn of<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a Value)>) -> Result<Self, Fault> {
        let leaves = pairs
            .into_iter()
            .flat_map(|(name, value)| leaves(name, value));
        let (mut dotted, plain): (Vec<_>, _) = leaves.partition(|(name, _)| name.contains('.'));
        dotted.sort_by(|a, b| a.0.cmp(&b.0));
        let plain = Self::deserialize(Value::Object(Map::from_iter(plain)))?;
        Ok(Self { dotted, ..plain })
    }

    /// Fails if a value is of the wrong type. Whether it is in range shows only with the others.
    pub fn check_types(&self) -> Result<(), Fault> {
        self.claims()?;
        self.over(&Errors::NONE, "errors")?;
        self.over(&ppo::Settings::default(), "training")?;
        Physics::deserialize(Value::Object(self.group("physics")))?;
        Ok(())
    }

    /// Those whose names begin with a word, without it.
    pub fn within<'a>(&'a self, word: &'a str) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let own = move |(name, value): &'a (String, Value)| {
            Some((name.strip_prefix(word)?.strip_prefix('.')?, value))
        };
        self.dotted.iter().filter_map(own)
    }

    /// The same, nested.
    pub fn group(&self, word: &str) -> Map<String, Value> {
        let mut group = Value::Object(Map::new());
        for (name, value) in self.within(word) {
            *name
                .split('.')
                .fold(&mut group, |table, key| &mut table[key]) = value.clone();
        }
        group
            .as_object_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }

    pub fn claims(&self) -> Result<Vec<Claim>, String> {
        self.goals.iter().map(|goal| goal.parse()).collect()
    }

    /// Sets in a file the keys that a group names.
    pub fn amend(&self, word: &str, file: &mut Toml) -> Result<(), String> {
        for (key, value) in self.within(word) {
            let parts: Vec<_> = key.split('.').collect();
            if set(
                file,
                &parts,
                &Toml::try_from(value).map_err(|why| why.to_string())?,
            ) == 0
            {
                return Err(format!("it has nothing that `{word}.{key}` could change"));
            }
        }
        Ok(())
    }

    /// `base` with the fields that a group names.
    pub fn over<T: Serialize + DeserializeOwned>(&self, base: &T, word: &str) -> Result<T, Fault> {
        let mut fields: Map<_, _> = serde_json::from_value(serde_json::to_value(base)?)?;
        fields.extend(self.group(word));
        Ok(serde_json::from_value(fields.into())?)
    }
}

/// A value that is a table sets each of its keys, but for an environment, which gets it as it is.
pub(super) fn leaves(name: &str, value: &Value) -> Vec<(String, Value)> {
    match value.as_object().filter(|_| !name.starts_with("env.")) {
        Some(table) => (table.iter())
            .flat_map(|(key, value)| leaves(&format!("{name}.{key}"), value))
            .collect(),
        None => vec![(name.to_owned(), value.clone())],
    }
}

/// Sets a key in every table that a path leads to, and says how many that were. A number in the
/// path picks one of a list, from 1.
fn set(owner: &mut Toml, path: &[&str], value: &Toml) -> usize {
    let number = path.first().and_then(|part| part.parse::<usize>().ok());
    match (owner, path, number) {
        (owner, [], _) => {
            *owner = value.clone();
            1
        }
        (Toml::Array(items), [_, rest @ ..], Some(number)) => {
            let item = items.get_mut(number.wrapping_sub(1));
            item.map_or(0, |item| set(item, rest, value))
        }
        (Toml::Array(items), _, None) => items.iter_mut().map(|item| set(item, path, value)).sum(),
        // A list of one needs no brackets.
        (owner @ Toml::Table(_), [_, rest @ ..], Some(1)) => set(owner, rest, value),
        (Toml::Table(table), [key, rest @ ..], None) => {
            let is_meant = |own: &str| own.trim_end_matches('s') == key.trim_end_matches('s');
            let may_be_new = rest.is_empty() || LONE_TABLES.contains(key);
            if may_be_new && !table.keys().any(|own| is_meant(own)) {
                table.insert((*key).to_owned(), toml::Table::new().into());
            }
            let meant = table.iter_mut().filter(|(own, _)| is_meant(own));
            meant.map(|(_, inner)| set(inner, rest, value)).sum()
        }
        _ => 0,
    }
}
