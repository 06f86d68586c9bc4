//! Personas: agents that play a dungeon as some group of people does. `docs/dungeon.md` has the
//! method, which is that of the iv4XR project's report on SETAs, section 4.2.

mod affinity;
mod body;
mod chart;
mod distance;
mod evolution;
mod mind;
mod wants;

pub use affinity::{Cluster, Clustering, cluster};
pub(crate) use body::Body;
pub(crate) use chart::Chart;
pub use distance::{distances, distances_to};
pub use evolution::Evolution;
pub use mind::Mind;

use crate::perturb::{Dose, Perturbed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use seta_core::{Env, Errors, RunError, Stream, Trace};
use seta_envs::dungeon::{Dungeon, OBSERVED, Quest, Sight};

/// A way of playing a dungeon, in five parameters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Persona {
    pub name: String,
    /// How firmly it keeps to its heading, and how little distracts it once it has seen the goal.
    /// Under 20, it first sees the whole map.
    pub goal: Gene,
    /// How far it goes for an enemy, and how fast it swings. Under 20, it never draws its sword.
    pub fight: Gene,
    /// How far it goes for a coin.
    pub coins: Gene,
    /// How far it goes for food.
    pub food: Gene,
    /// The heading on which it explores: 0 is east, 25 south, 50 west and 75 north.
    pub explore: Gene,
}

/// A whole number from 0 to 100.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "i64")]
#[schemars(!try_from)]
pub struct Gene(#[schemars(range(max = 100))] u8);

impl Gene {
    pub fn get(self) -> u8 {
        self.0
    }

    fn share(self) -> f32 {
        f32::from(self.0) / 100.0
    }
}

impl TryFrom<i64> for Gene {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        match value {
            0..=100 => Ok(Self(value as u8)),
            _ => Err(format!("a parameter is from 0 to 100, not {value}")),
        }
    }
}

impl Persona {
    /// The genes are in the order of the fields. More than 100 counts as 100.
    pub fn new(name: &str, genes: [u8; 5]) -> Self {
        let [goal, fight, coins, food, explore] = genes.map(|gene| Gene(gene.min(100)));
        Self {
            name: name.to_owned(),
            goal,
            fight,
            coins,
            food,
            explore,
        }
    }

    pub fn genes(&self) -> [u8; 5] {
        [self.goal, self.fight, self.coins, self.food, self.explore].map(Gene::get)
    }

    /// A few that differ, for those who have no logs. They are made by hand.
    pub fn usual() -> Vec<Self> {
        vec![
            Self::new("runner", [95, 60, 0, 15, 3]),
            Self::new("fighter", [50, 100, 10, 50, 8]),
            Self::new("collector", [35, 70, 90, 60, 12]),
            Self::new("explorer", [10, 75, 40, 40, 25]),
        ]
    }

    /// One play, which ends at the world's time limit if not before.
    pub fn play(
        &self,
        dungeon: &Dungeon,
        errors: Errors,
        stream: Stream,
    ) -> Result<Trace, RunError> {
        let world = Quest::new(dungeon);
        let dose = Dose::new(errors, world.tick_ms())?;
        let mind = Mind::new(self, dungeon).used_to(&dose).varied(stream);
        let mut agent = Perturbed::new(mind, world.action_space(), dose, stream);
        Ok(dungeon.record(&mut agent))
    }

    /// The action of each tick of its one play without errors or luck.
    pub fn actions(&self, dungeon: &Dungeon) -> Vec<u8> {
        let (mut quest, mut mind) = (Quest::new(dungeon), Mind::new(self, dungeon));
        let mut observation = [0.0; OBSERVED];
        let mut actions = Vec::new();
        while quest.ending.is_none() {
            quest.observe(&mut observation);
            let keys = mind.decide(Sight(&observation));
            quest.press(keys);
            actions.push(keys.number());
        }
        actions
    }
}
