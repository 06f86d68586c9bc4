//! An agent's named observations, as one row of numbers.

use super::json::{count, excerpt, number, parts};
use serde_json::Value;
use seta_core::Space;

const MOST_NUMBERS: usize = 1 << 14;

/// In the order of their names.
#[derive(Clone, Debug, PartialEq)]
pub struct Senses(Vec<Sense>);

#[derive(Clone, Debug, PartialEq)]
struct Sense {
    name: String,
    size: usize,
    /// It is one choice, and is seen as `size` numbers of which one is 1.
    discrete: bool,
}

impl Senses {
    pub fn new(described: &Value) -> Result<Self, String> {
        let senses = Self(parts("observation", described, Sense::new)?);
        match senses.size() {
            ..=MOST_NUMBERS => Ok(senses),
            size => Err(format!(
                "an observation has {size} numbers, and the limit is {MOST_NUMBERS}"
            )),
        }
    }

    pub fn size(&self) -> usize {
        let sizes = self.0.iter().map(|sense| sense.size);
        sizes.fold(0, usize::saturating_add)
    }

    /// It has no bounds, since nothing holds a game to those that it declares.
    pub fn space(&self) -> Space {
        Space::Box {
            low: vec![f32::NEG_INFINITY; self.size()],
            high: vec![f32::INFINITY; self.size()],
        }
    }

    pub fn quantities(&self) -> Vec<bool> {
        let each = |sense: &Sense| std::iter::repeat_n(!sense.discrete, sense.size);
        self.0.iter().flat_map(each).collect()
    }

    /// Adds [`Self::size`] numbers to `row`.
    pub fn read(&self, observation: &Value, row: &mut Vec<f32>) -> Result<(), String> {
        self.0.iter().try_for_each(|sense| {
            let read = match observation.get(&sense.name) {
                Some(value) => sense.read(value, row),
                None => Err(format!("is missing from {}", excerpt(observation))),
            };
            read.map_err(|why| format!("the observation `{:.60}` {why}", sense.name))
        })
    }
}

impl Sense {
    fn new(name: &str, space: &Value) -> Result<Self, String> {
        let refused = |why: &str| format!("the observation `{name:.60}` {why}");
        let discrete = match space["space"].as_str() {
            Some("box") => false,
            Some("discrete") => true,
            _ => {
                let kind = excerpt(&space["space"]);
                let why = format!("has the space {kind}; Seta takes `box` and `discrete`");
                return Err(refused(&why));
            }
        };
        let shape = match &space["size"] {
            Value::Array(shape) => shape,
            one => std::slice::from_ref(one),
        };
        // That is how the protocol marks the pixels of a camera.
        if name.contains("2d") && shape.len() > 1 {
            return Err(refused(
                "is an image, which Seta's players cannot see; give them rays or positions",
            ));
        }
        let size = (shape.iter()).try_fold(1_usize, |size, side| size.checked_mul(count(side)?));
        let size = size.filter(|&size| size > 0);
        Ok(Self {
            name: name.to_owned(),
            size: size.ok_or_else(|| refused("needs a `size` of whole numbers above 0"))?,
            discrete,
        })
    }

    fn read(&self, value: &Value, row: &mut Vec<f32>) -> Result<(), String> {
        let start = row.len();
        flatten(value, row)?;
        let due = if self.discrete { 1 } else { self.size };
        if row.len() - start != due {
            let given = row.len() - start;
            return Err(format!("has {given} numbers, but its space has {due}"));
        }
        if self.discrete {
            let chosen = row.remove(start);
            row.extend((0..self.size).map(|choice| f32::from(choice as f32 == chosen)));
            if !row[start..].contains(&1.0) {
                return Err(format!("is {chosen}, and not from 0 to {}", self.size - 1));
            }
        }
        Ok(())
    }
}

fn flatten(value: &Value, row: &mut Vec<f32>) -> Result<(), String> {
    if let Value::Array(values) = value {
        return values.iter().try_for_each(|value| flatten(value, row));
    }
    let unusable = || format!("holds {}, which is no finite number", excerpt(value));
    row.push(number(value).ok_or_else(unusable)? as f32);
    Ok(())
}
