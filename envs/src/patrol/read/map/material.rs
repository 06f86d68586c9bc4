//! What things on a map are made of.

use crate::patrol::{Ground, Passage, Terrain};

/// Names get terrains of their own only up to here, which leaves the rest for different delays.
const NAMED_TERRAINS: usize = 40;

/// In the order of drawing: a later kind covers an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Ignore,
    Water,
    Fence,
    Wall,
    Gate,
    Door,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub kind: Kind,
    pub name: Option<String>,
    /// The seconds that it costs an intruder, in place of the kind's own.
    pub delay: Option<f64>,
}

impl Kind {
    pub const ALL: [Self; 6] = [
        Self::Ignore,
        Self::Water,
        Self::Fence,
        Self::Wall,
        Self::Gate,
        Self::Door,
    ];

    pub fn word(self) -> &'static str {
        match self {
            Self::Ignore => "ignore",
            Self::Water => "water",
            Self::Fence => "fence",
            Self::Wall => "wall",
            Self::Gate => "gate",
            Self::Door => "door",
        }
    }

    pub fn is_opening(self) -> bool {
        matches!(self, Self::Gate | Self::Door)
    }
}

impl Material {
    pub fn plain(kind: Kind) -> Self {
        Self {
            kind,
            name: None,
            delay: None,
        }
    }

    /// Its index among the ground's terrains, to which it is added if it is new.
    pub fn index(&self, ground: &mut Ground) -> Result<u8, String> {
        let passage = match (self.kind, self.delay) {
            (Kind::Ignore, _) => return Ok(Ground::OPEN),
            (_, Some(0.0)) => Passage::Free,
            (_, Some(seconds)) => Passage::Slow(seconds),
            (Kind::Wall | Kind::Water, None) => Passage::Never,
            (Kind::Fence, None) => Passage::Slow(30.0),
            (Kind::Gate | Kind::Door, None) => Passage::Slow(10.0),
        };
        let terrains = &mut ground.terrains;
        let is_named = passage != Passage::Never && terrains.len() < NAMED_TERRAINS;
        let name = self.name.as_deref().filter(|_| is_named);
        let terrain = Terrain {
            name: name.unwrap_or(self.kind.word()).to_owned(),
            passage,
            stops_guards: !self.kind.is_opening(),
            stops_sight: matches!(self.kind, Kind::Wall | Kind::Door),
        };
        if let Some(index) = terrains.iter().position(|known| *known == terrain) {
            return Ok(index as u8);
        }
        if terrains.len() == Ground::MAX_TERRAINS {
            let limit = Ground::MAX_TERRAINS;
            return Err(format!(
                "the map has over {limit} kinds of terrain; use fewer different delays"
            ));
        }
        terrains.push(terrain);
        Ok(terrains.len() as u8 - 1)
    }
}

/// Where two terrains fall in one cell, the one with more of this takes it.
pub fn obstruction(terrain: &Terrain) -> (bool, f64, bool) {
    let seconds = match terrain.passage {
        Passage::Free => 0.0,
        Passage::Slow(seconds) => seconds,
        Passage::Never => f64::INFINITY,
    };
    (terrain.stops_guards, seconds, terrain.stops_sight)
}
