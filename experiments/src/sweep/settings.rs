//! The settings of one cell.

use super::Fault;
use crate::patrol::IntruderKind;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use seta_core::Errors;
use seta_envs::platformer::Physics;
use seta_indicators::Curves;
use seta_learning::ppo;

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
