//! The physics as data, in a designer's words. The comments here also explain the keys in the JSON
//! Schema.

mod check;
mod file;
mod law;

pub use file::PhysicsFile;
pub(super) use law::{Law, rise_from};

use crate::InputError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How things move. Lengths are in pixels and times in seconds. A file names only what differs
/// from the default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Physics {
    /// The preset to start from: `default`, `plain`, `agile` or `iv4xr`.
    #[serde(default, skip_serializing)]
    like: Option<String>,
    /// The side of a tile. Default: the map's.
    #[serde(default)]
    pub(super) tile: f64,
    /// Steps of the physics in a second.
    #[serde(default)]
    pub(super) frame_rate: f64,
    /// The width and height of the screen. Enemies wake within a tile of it.
    #[serde(default)]
    pub(super) view: [f64; 2],
    /// The first figure, plus the second for each tile of the way.
    #[serde(default)]
    pub(super) time_limit: [f64; 2],
    #[serde(default)]
    pub(super) player: Player,
    #[serde(default)]
    pub(super) run: Run,
    #[serde(default)]
    pub(super) jump: Jump,
    #[serde(default)]
    pub(super) wall_jump: Option<WallJump>,
    #[serde(default)]
    pub(super) dash: Option<Dash>,
    #[serde(default)]
    pub(super) moving_platform: MovingPlatform,
    #[serde(default)]
    pub(super) cannon: Cannon,
    /// Enemies and items, by name.
    #[serde(default)]
    pub(super) sprites: BTreeMap<String, SpriteKind>,
    /// It is the default but for the size of a tile.
    #[serde(skip)]
    usual: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Player {
    pub width: f64,
    pub height: f64,
    /// After a power-up.
    pub large_height: f64,
    /// The hit that takes the last one ends the play.
    pub hit_points: u8,
    /// How long nothing hurts after a hit.
    pub safe_time: f64,
    /// How long the world pauses when the player grows or shrinks.
    pub change_time: f64,
    pub climb_speed: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Run {
    /// The top speed.
    pub speed: f64,
    /// The top speed without the run button. Default: there is no such button.
    pub walk_speed: Option<f64>,
    /// Default: the top speed at once.
    pub acceleration: Option<f64>,
    /// When no direction is held, and when turning. Default: the acceleration, or 0 with drag.
    pub deceleration: Option<f64>,
    /// Speed falls to 1/e in one over this many seconds.
    pub drag: f64,
    /// A speed under this becomes 0.
    pub standstill: f64,
    /// The share of acceleration and deceleration that is left in the air.
    pub air_control: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Jump {
    /// Of the highest jump.
    pub height: f64,
    pub time_to_apex: f64,
    /// After the apex, and after letting go. Default: that of the rise.
    pub fall_gravity: Option<f64>,
    pub top_falling_speed: Option<f64>,
    /// As for running, on a fall.
    pub drag: f64,
    /// Whether letting go of the button ends the rise. Default: true.
    pub variable: Option<bool>,
    /// The share of the upward speed that is left then. Default: 0.5.
    pub cut: Option<f64>,
    /// How long after running off an edge a jump still works.
    pub coyote_time: f64,
    /// How long before a landing a press is remembered.
    pub buffer: f64,
    /// 1 for a double jump.
    pub air_jumps: u8,
    /// The height that a jump in the air adds. Default: `height`.
    pub air_height: Option<f64>,
    /// The height of a bounce off an enemy, with the button held. Default: `height`.
    pub bounce: Option<f64>,
    /// The height to which a spring throws. Default: twice `height`.
    pub spring: Option<f64>,
    /// Three habits of the Mario AI Framework: the speed of take-off lasts two frames, a jump
    /// needs a frame of rest on the ground, and a landing leaves the falling speed to die away.
    pub quirks: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WallJump {
    /// Default: that of a jump. 0 turns wall jumps off.
    pub height: Option<f64>,
    /// The speed away from the wall. Default: the top speed.
    pub push: Option<f64>,
    /// How long steering does nothing afterwards. Default: 0.15.
    pub lock_time: Option<f64>,
    /// The top falling speed while pushing against a wall.
    pub slide_speed: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Dash {
    /// 0 turns the dash off.
    pub speed: f64,
    pub time: f64,
    pub cooldown: f64,
}

/// For those to which a level gives no speed or width.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct MovingPlatform {
    pub speed: f64,
    pub width: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Cannon {
    pub period: f64,
    /// It holds fire while the player is this near.
    pub shy: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SpriteKind {
    /// The sprite whose other keys it has. Default: `goomba`, a plain walker.
    #[serde(skip_serializing)]
    like: Option<String>,
    pub moves: Motion,
    pub role: Role,
    pub speed: f64,
    pub width: f64,
    pub height: f64,
    /// Its width as walls and floors see it, up to a tile.
    pub wall_width: f64,
    /// Points that it flies along and back, counted from where it is placed, y down.
    pub path: Vec<[f64; 2]>,
    pub gravity: f64,
    pub drag: f64,
    /// The upward speed with which it leaves every floor.
    pub hop: f64,
    /// The upward speed with which it appears.
    pub pop: f64,
    pub turns_at_edges: bool,
    pub stompable: bool,
    pub stomped_into: Option<String>,
    pub fireproof: bool,
    /// How far a plant comes out of its pipe, or an item out of its block.
    pub rise: f64,
    /// How long a plant waits at each end, or an item takes to come out.
    pub wait: f64,
    /// A plant stays down while the player is this near.
    pub shy: f64,
    pub colour: [u8; 3],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Motion {
    /// It falls, and turns at walls.
    #[default]
    Walker,
    /// It goes straight through everything.
    Flier,
    /// It goes up and down.
    Plant,
}

/// What a touch does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    /// The sprite that a level's plain "enemy" is like, and so is a new sprite.
    pub(super) const WALKER: &str = "goomba";

    /// Reads a file that names whatever differs from the default.
    pub fn parse(file: &str, text: &str) -> Result<Self, InputError> {
        PhysicsFile::parse(file, text)?.on_tiles(None)
    }

    pub fn tick_ms(&self) -> f64 {
        1000.0 / self.frame_rate
    }

    /// The side of a tile, in the pixels of this physics.
    pub fn tile(&self) -> f64 {
        self.tile
    }

    /// The whole tiles that the player needs above a floor.
    pub(super) fn headroom(&self) -> usize {
        (self.player.height / self.tile).ceil() as usize
    }

    /// Whether it is the default, counted in tiles.
    pub fn is_usual(&self) -> bool {
        self.usual
    }
}
