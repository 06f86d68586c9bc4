//! What a story's variables hold.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// An index into the story's variables.
pub type Var = usize;

/// Why something is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Doubt {
    /// An index into the macros that are not followed.
    Macro(usize),
    /// It takes too many values to follow them all.
    Variable(Var),
    /// An operation on the wrong kind of value, or a value that is too large.
    Odd,
    /// One page has too many outcomes of chance and input.
    Chance,
    /// Passages include each other too deeply.
    Deep,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Undefined,
    Bool(bool),
    /// The bits of a float, so that states can be hashed.
    Number(u64),
    Text(Arc<str>),
    List(Arc<[Value]>),
    Map(Arc<BTreeMap<Arc<str>, Value>>),
    /// Whichever of these the reader chose. It is settled when it is first read.
    Any(Arc<[Value]>),
    Unknown(Doubt),
}

impl Value {
    pub fn number(number: f64) -> Self {
        // Adding 0 turns −0 into 0.
        Self::Number((number + 0.0).to_bits())
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(bits) => Some(f64::from_bits(*bits)),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<Arc<str>> {
        match self {
            Self::Text(text) => Some(text.clone()),
            _ => Some(self.as_number()?.to_string().into()),
        }
    }

    /// The first doubt in it.
    pub fn doubt(&self) -> Option<Doubt> {
        match self {
            Self::Unknown(doubt) => Some(*doubt),
            Self::List(items) => items.iter().find_map(Self::doubt),
            Self::Map(map) => map.values().find_map(Self::doubt),
            _ => None,
        }
    }

    pub fn truth(&self) -> Result<bool, Doubt> {
        Ok(match self {
            Self::Unknown(doubt) => return Err(*doubt),
            Self::Undefined => false,
            Self::Bool(truth) => *truth,
            Self::Number(bits) => f64::from_bits(*bits).abs() > 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::List(_) | Self::Map(_) | Self::Any(_) => true,
        })
    }

    /// Its items and characters, at any depth.
    pub fn size(&self) -> usize {
        1 + match self {
            Self::Text(text) => text.len(),
            Self::List(items) => items.iter().map(Self::size).sum(),
            Self::Map(map) => map.values().map(Self::size).sum(),
            _ => 0,
        }
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Undefined => {}
            Self::Bool(truth) => truth.hash(state),
            // Small whole numbers differ only in their highest bits, which a hasher that multiplies
            // never spreads: all states would share a few thousand hashes.
            Self::Number(bits) => (bits ^ (bits >> 32)).hash(state),
            Self::Text(text) => text.hash(state),
            Self::List(items) | Self::Any(items) => items.hash(state),
            Self::Map(map) => map.hash(state),
            Self::Unknown(doubt) => doubt.hash(state),
        }
    }
}
