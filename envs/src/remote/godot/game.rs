//! How a game is started and judged, as its user describes it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

/// Where a game looks for its trainer unless it is told otherwise.
const USUAL_PORT: u16 = 11008;

/// A game that speaks the protocol of Godot RL Agents.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Game {
    /// Starts the game, in this file's folder. Without it, Seta waits for you to start the game.
    pub command: Option<String>,
    /// The address and port to listen on. By default that is 127.0.0.1, with a free port for a
    /// `command` and else 11008.
    pub listen: Option<SocketAddr>,
    /// How many processes of the game play each level side by side.
    pub copies: u16,
    /// Play only the first agent of each process, whose episodes Seta can then cut off.
    pub solo: bool,
    /// The physics frames in a step. It is passed on as `--action_repeat`.
    pub action_repeat: Option<u32>,
    /// It is passed on as `--speedup`.
    pub speedup: Option<f64>,
    /// The game time of one step. With it, times are in milliseconds rather than steps.
    pub step_ms: Option<f64>,
    /// The longest episode.
    pub max_steps: usize,
    /// What makes an episode a success.
    pub success: Success,
    /// The seconds that the game may take for one answer.
    pub timeout: f64,
    /// The seconds that it may take to connect.
    pub start_timeout: f64,
    #[serde(skip)]
    pub folder: PathBuf,
}

/// One way to start the game.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub name: String,
    /// They follow the game's command.
    #[serde(default)]
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Success {
    /// This key of the last step's `info` is true. It must be there.
    Info(String),
    /// The rewards add up to at least this.
    Return(f64),
    /// The last step's reward is at least this.
    LastReward(f64),
    /// It lasts at least so many steps.
    Steps(usize),
}

/// An episode that is over.
pub(super) struct Outcome<'a> {
    pub steps: usize,
    pub total: f64,
    pub last_reward: f64,
    /// `None` if Seta has cut it off.
    pub info: Option<&'a Value>,
}

impl Default for Game {
    fn default() -> Self {
        Self {
            command: None,
            listen: None,
            copies: 1,
            solo: false,
            action_repeat: None,
            speedup: None,
            step_ms: None,
            max_steps: 1000,
            success: Success::Info("is_success".to_owned()),
            timeout: 30.0,
            start_timeout: 60.0,
            folder: PathBuf::new(),
        }
    }
}

impl Game {
    pub fn check(&self) -> Result<(), String> {
        let ranges = [
            ("copies", Some(self.copies.into()), 1.0, 256.0),
            ("action_repeat", self.action_repeat.map(f64::from), 1.0, 1e3),
            ("speedup", self.speedup, 0.01, 1e4),
            ("step_ms", self.step_ms, 1.0, 6e4),
            ("max_steps", Some(self.max_steps as f64), 1.0, 1e5),
            ("timeout", Some(self.timeout), 0.001, 86400.0),
            ("start_timeout", Some(self.start_timeout), 0.001, 86400.0),
        ];
        for (key, value, least, most) in ranges {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                return Err(format!(
                    "`{key}` is {value}; it must be from {least} to {most}"
                ));
            }
        }
        match self.success {
            _ if self.command.is_none() && self.copies > 1 => {
                Err("`copies` needs a `command` that starts them".to_owned())
            }
            Success::Steps(steps) if steps > self.max_steps => Err(format!(
                "a success takes {steps} steps, but `max_steps` is {}",
                self.max_steps
            )),
            Success::Return(least) | Success::LastReward(least) if !least.is_finite() => {
                Err(format!("`success` needs a finite number, not {least}"))
            }
            _ => Ok(()),
        }
    }

    /// Where Seta listens for the first process. Port 0 stands for any free one.
    pub fn address(&self) -> SocketAddr {
        let port = self.command.as_ref().map_or(USUAL_PORT, |_| 0);
        self.listen.unwrap_or((Ipv4Addr::LOCALHOST, port).into())
    }
}

impl Success {
    pub(super) fn judge(&self, outcome: &Outcome) -> Result<bool, String> {
        Ok(match (self, outcome.info) {
            (&Self::Return(least), _) => outcome.total >= least,
            (&Self::LastReward(least), _) => outcome.last_reward >= least,
            (&Self::Steps(least), _) => outcome.steps >= least,
            (Self::Info(_), None) => false,
            (Self::Info(key), Some(info)) => super::json::flag(&info[key]).ok_or_else(|| {
                format!(
                    "an episode ended without true or false for `{key}` in its `info`, so its \
                     success is unknown; send that, or give a rule such as \
                     `success = {{ return = 10 }}`"
                )
            })?,
        })
    }
}
