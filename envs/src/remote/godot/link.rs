//! JSON messages to and from one process of a game.

use super::json::message;
use crate::remote::{Launched, Wire};
use serde_json::{Value, json};
use std::fmt::Display;
use std::time::Duration;

/// How long a game may take to leave by itself.
const FAREWELL: Duration = Duration::from_millis(500);

pub struct Link {
    wire: Wire,
    launched: Option<Launched>,
    text: Vec<u8>,
}

impl Link {
    pub fn new(wire: Wire, launched: Option<Launched>) -> Self {
        Self {
            wire,
            launched,
            text: Vec::new(),
        }
    }

    pub fn send(&mut self, message: &Value) -> Result<(), String> {
        self.text.clear();
        serde_json::to_writer(&mut self.text, message).expect("any value is JSON");
        self.wire.send(&self.text).map_err(|why| why.to_string())
    }

    /// The next message, which must be of this type.
    pub fn receive(&mut self, kind: &str) -> Result<Value, String> {
        message(self.wire.receive().map_err(|why| why.to_string())?, kind)
    }

    pub fn explained(&mut self, fault: impl Display) -> String {
        explained(fault, self.launched.as_mut())
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.wire.set_timeout(FAREWELL);
        if self.send(&json!({ "type": "close" })).is_ok() && self.launched.is_some() {
            // This ends as soon as the game hangs up.
            let _ = self.wire.receive();
        }
    }
}

/// A fault, with what the game's process has to say about it.
pub fn explained(fault: impl Display, launched: Option<&mut Launched>) -> String {
    let mut text = fault.to_string();
    if let Some(launched) = launched {
        let words = launched.last_words();
        if let Some(status) = launched.status() {
            text += &format!("; it has ended with {status}");
        }
        if !words.is_empty() {
            text += &format!("; its last output was: {words}");
        }
    }
    text
}
