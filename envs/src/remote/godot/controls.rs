//! An agent's named actions, as one space.

use super::json::{count, excerpt, parts};
use serde_json::Value;
use seta_core::Space;

/// Of combinations of discrete actions, and of continuous dimensions.
const MOST: usize = 4096;

/// In the order of their names. If all are discrete, an action is the number of a combination.
/// Otherwise it is a box, in which a discrete one takes a dimension.
#[derive(Clone, Debug, PartialEq)]
pub struct Controls {
    parts: Vec<Control>,
    pub space: Space,
}

#[derive(Clone, Debug, PartialEq)]
struct Control {
    name: String,
    size: usize,
    discrete: bool,
}

impl Controls {
    pub fn new(described: &Value) -> Result<Self, String> {
        let parts = parts("action", described, Control::new)?;
        let combinations = (parts.iter().map(|part| part.size)).fold(1, usize::saturating_mul);
        let dimensions = parts.iter().map(Control::dimensions).sum();
        let space = match parts.iter().all(|part| part.discrete) {
            true if combinations <= MOST => Space::Discrete(combinations as u32),
            false if dimensions <= MOST => Space::Box {
                low: vec![-1.0; dimensions],
                high: vec![1.0; dimensions],
            },
            true => return Err(format!("the actions have over {MOST} combinations")),
            false => return Err(format!("the actions have over {MOST} dimensions")),
        };
        Ok(Self { parts, space })
    }

    /// Doing nothing, as the game takes it.
    pub fn rest(&self) -> Value {
        self.spell(&self.space.rest().into_numbers())
    }

    /// An action as the game takes it. All zeros give zeros.
    pub fn spell(&self, mut action: &[f32]) -> Value {
        let mut combination = action[0] as usize;
        let mut value = |part: &Control| -> Value {
            if let Space::Discrete(_) = self.space {
                let choice = combination % part.size;
                combination /= part.size;
                return choice.into();
            }
            let own;
            (own, action) = action.split_at(part.dimensions());
            let mut own = own.iter().map(|number| number.clamp(-1.0, 1.0));
            match part.discrete {
                true => {
                    let choice = own.next().unwrap_or(0.0) * (part.size - 1) as f32;
                    (choice.ceil() as usize).into()
                }
                false => own.collect(),
            }
        };
        let parts = self.parts.iter();
        parts
            .map(|part| (part.name.as_str(), value(part)))
            .collect()
    }
}

impl Control {
    fn new(name: &str, space: &Value) -> Result<Self, String> {
        let discrete = match space["action_type"].as_str() {
            Some("discrete") => true,
            Some("continuous") => false,
            _ => {
                return Err(format!(
                    "the action `{name:.60}` has the type {}; Seta takes `discrete` and \
                     `continuous`",
                    excerpt(&space["action_type"])
                ));
            }
        };
        let size = count(&space["size"]).filter(|size| (1..=MOST).contains(size));
        let unusable = || format!("the action `{name:.60}` needs a `size` from 1 to {MOST}");
        Ok(Self {
            name: name.to_owned(),
            size: size.ok_or_else(unusable)?,
            discrete,
        })
    }

    fn dimensions(&self) -> usize {
        if self.discrete { 1 } else { self.size }
    }
}
