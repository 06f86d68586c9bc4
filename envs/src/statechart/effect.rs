//! What a transition sends to a game, and what it expects to see.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Send(Command),
    /// Changes one part of what is expected of an object. `None` leaves it unchecked from then on.
    Visible(String, Option<bool>),
    Text(String, Option<String>),
    Position(String, Option<String>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub command: String,
    pub id: String,
    pub text: String,
}

/// What is left out is not checked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visible: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
}

/// What is expected of each of a game's objects, by id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View(pub BTreeMap<String, Expected>);

impl View {
    /// Takes in the changes among the effects, and gives back the commands.
    pub fn apply(&mut self, effects: Vec<Effect>) -> Vec<Command> {
        let mut commands = Vec::new();
        for effect in effects {
            match effect {
                Effect::Send(command) => commands.push(command),
                Effect::Visible(id, visible) => self.0.entry(id).or_default().visible = visible,
                Effect::Text(id, text) => self.0.entry(id).or_default().text = text,
                Effect::Position(id, place) => self.0.entry(id).or_default().position = place,
            }
        }
        self.0
            .retain(|_, expected| *expected != Expected::default());
        commands
    }
}
