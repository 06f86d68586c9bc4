//! What a cell can hold, and the names by which users say so.

use crate::platformer::Physics;
use crate::platformer::sim::layout::cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::platformer) enum Tile {
    Empty,
    Ground,
    Solid,
    /// Blocks only downward.
    Platform,
    Brick,
    CoinBlock,
    PowerBlock,
    LifeBlock,
    /// Blocks only upward, until it has been hit.
    HiddenCoin,
    HiddenLife,
    Coin,
    Pipe,
    /// A pipe with a plant in it, if it is two tiles wide.
    PlantPipe,
    /// The top one of a stack fires.
    Cannon,
    CannonHead,
    CannonBody,
    Ladder,
    /// Costs a hit point.
    Hazard,
    /// Ends the play whatever the hit points.
    Deadly,
    Spring,
    Checkpoint,
    /// Solid up to these heights at its left and right, in sixteenths.
    Slope(u8, u8),
    /// A slope that its neighbours will turn the right way.
    Incline,
    /// A platform at this height, in sixteenths.
    Ledge(u8),
    /// Each by its place in [`COLOURS`]; in a finished level, by its bit.
    Key(u8),
    Door(u8),
    /// A door that is locked only if the level has a key for it.
    Doorway(u8),
}

/// What a character, a class or a layer stands for.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::platformer) enum Meaning {
    Tile(Tile),
    Sprite(String),
    Start,
    Exit,
    /// An exit as in the Mario AI Framework, whose pole clears the tiles above it.
    Pole,
    /// A moving platform, or in text a cell of its way.
    Lift,
    /// A mechanic that Seta lacks, by name.
    Lacking(String),
}

/// The first is no colour.
pub(in crate::platformer) const COLOURS: [&str; 13] = [
    "", "red", "green", "blue", "yellow", "orange", "purple", "pink", "white", "black", "gold",
    "silver", "bronze",
];

/// Where two names mean the same, the first is the usual one.
static NAMES: [(&str, Meaning); 36] = [
    ("empty", Meaning::Tile(Tile::Empty)),
    ("scenery", Meaning::Tile(Tile::Empty)),
    ("start", Meaning::Start),
    ("exit", Meaning::Exit),
    ("flag pole", Meaning::Pole),
    ("ground", Meaning::Tile(Tile::Ground)),
    ("solid", Meaning::Tile(Tile::Solid)),
    ("platform", Meaning::Tile(Tile::Platform)),
    ("ladder", Meaning::Tile(Tile::Ladder)),
    ("slope", Meaning::Tile(Tile::Incline)),
    ("slope up", Meaning::Tile(Tile::Slope(0, 16))),
    ("slope down", Meaning::Tile(Tile::Slope(16, 0))),
    ("hazard", Meaning::Tile(Tile::Hazard)),
    ("spike", Meaning::Tile(Tile::Hazard)),
    ("deadly", Meaning::Tile(Tile::Deadly)),
    ("lava", Meaning::Tile(Tile::Deadly)),
    ("spring", Meaning::Tile(Tile::Spring)),
    ("checkpoint", Meaning::Tile(Tile::Checkpoint)),
    ("moving platform", Meaning::Lift),
    ("key", Meaning::Tile(Tile::Key(0))),
    ("door", Meaning::Tile(Tile::Door(0))),
    ("doorway", Meaning::Tile(Tile::Doorway(0))),
    ("coin", Meaning::Tile(Tile::Coin)),
    ("brick", Meaning::Tile(Tile::Brick)),
    ("coin block", Meaning::Tile(Tile::CoinBlock)),
    ("power-up block", Meaning::Tile(Tile::PowerBlock)),
    ("life block", Meaning::Tile(Tile::LifeBlock)),
    ("hidden coin block", Meaning::Tile(Tile::HiddenCoin)),
    ("hidden life block", Meaning::Tile(Tile::HiddenLife)),
    ("pipe", Meaning::Tile(Tile::Pipe)),
    ("plant pipe", Meaning::Tile(Tile::PlantPipe)),
    ("cannon", Meaning::Tile(Tile::Cannon)),
    ("cannon head", Meaning::Tile(Tile::CannonHead)),
    ("cannon body", Meaning::Tile(Tile::CannonBody)),
    ("unsupported", Meaning::Lacking(String::new())),
    ("enemy", Meaning::Sprite(String::new())),
];

impl Meaning {
    /// One of Seta's own names or a sprite of the physics, in any letter case. A key or a door
    /// may have a colour before it.
    pub fn named(name: &str, physics: &Physics) -> Option<Self> {
        let lower = name.trim().to_lowercase();
        if let Some(sprite) = physics.sprites.keys().find(|s| s.to_lowercase() == lower) {
            return Some(Self::Sprite(sprite.clone()));
        }
        let plain = |name: &str| NAMES.iter().find(|(known, _)| *known == name);
        if let Some((_, meaning)) = plain(&lower) {
            return Some(match meaning {
                Self::Sprite(_) => Self::Sprite(Physics::WALKER.to_owned()),
                other => other.clone(),
            });
        }
        let (colour, rest) = lower.split_once(' ')?;
        let colour = COLOURS.iter().position(|known| *known == colour)?;
        match plain(rest)?.1 {
            Self::Tile(tile) if tile.colour().is_some() => Some(Self::Tile(tile.in_colour(colour))),
            _ => None,
        }
    }

    /// What to tell a user who has written some other name.
    pub fn unknown(name: &str) -> String {
        let names: Vec<_> = Self::names().collect();
        let names = names.join(", ");
        format!("{name:?} means nothing; give one of {names}, or a sprite of the physics")
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|(name, _)| *name)
    }

    /// The name that [`Self::named`] reads back.
    pub fn name(&self) -> String {
        let usual = |meaning: &Self| NAMES.iter().find(|(_, known)| known == meaning);
        let usual = |meaning: &Self| usual(meaning).map_or("slope", |(name, _)| name);
        match self {
            Self::Sprite(name) => name.clone(),
            Self::Lacking(_) => "unsupported".to_owned(),
            &Self::Tile(tile) => {
                let colour = COLOURS[tile.colour().unwrap_or(0)];
                let plain = usual(&Self::Tile(tile.in_colour(0)));
                format!("{colour} {plain}").trim().to_owned()
            }
            other => usual(other).to_owned(),
        }
    }
}

impl Tile {
    pub fn colour(self) -> Option<usize> {
        match self {
            Self::Key(colour) | Self::Door(colour) | Self::Doorway(colour) => Some(colour.into()),
            _ => None,
        }
    }

    /// Changes only keys and doors.
    pub fn in_colour(self, colour: usize) -> Self {
        match self {
            Self::Key(_) => Self::Key(colour as u8),
            Self::Door(_) => Self::Door(colour as u8),
            Self::Doorway(_) => Self::Doorway(colour as u8),
            other => other,
        }
    }

    /// Its bits in the grid.
    pub fn bits(self) -> i32 {
        match self {
            Self::Ground | Self::Solid | Self::Pipe | Self::PlantPipe => cell::SOLID,
            Self::Cannon | Self::CannonHead | Self::CannonBody => cell::SOLID,
            Self::Platform => cell::STOPS_FALL,
            Self::Brick => cell::SOLID | cell::BRICK,
            Self::CoinBlock => cell::SOLID | cell::GIVES_COIN,
            Self::PowerBlock => cell::SOLID | cell::GIVES_POWER,
            Self::LifeBlock => cell::SOLID | cell::GIVES_LIFE,
            Self::HiddenCoin => cell::STOPS_RISE | cell::GIVES_COIN,
            Self::HiddenLife => cell::STOPS_RISE | cell::GIVES_LIFE,
            Self::Coin => cell::COIN,
            _ => 0,
        }
    }

    pub fn is_solid(self) -> bool {
        self.bits() & cell::STOPS_SIDE != 0
    }

    /// Whether something can stand on it.
    pub fn holds(self) -> bool {
        self.is_solid() || matches!(self, Self::Platform | Self::Ledge(_) | Self::Slope(..))
    }

    pub fn harms(self) -> bool {
        matches!(self, Self::Hazard | Self::Deadly)
    }
}
