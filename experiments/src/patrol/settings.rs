//! What can be chosen about a comparison of patrols.

use serde::{Deserialize, Serialize};
use seta_envs::patrol::{Chance, Site};

/// So many batches of scripts earn one generation of training.
pub(super) const BATCHES_A_GENERATION: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub seed: u64,
    /// Batches of 256 scripts to breed against each patrol. Training grows with it.
    pub batches: usize,
    /// Whether the routes of exact search join the intruders. The verdict uses it either way.
    pub seeded: bool,
    pub intruders: IntruderKind,
}

/// Whether intruders also learn to react to the guards. If so they do against every patrol of the
/// site, which keeps one yardstick; and a fixed route keeps its niche unless they do better there.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum IntruderKind {
    /// They do if any guard of any patrol leaves something to chance.
    #[default]
    Auto,
    Fixed,
    Reacting,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            batches: 192,
            seeded: true,
            intruders: IntruderKind::default(),
        }
    }
}

impl Settings {
    /// How often [`compare`](super::compare) tells of progress on a site.
    pub fn progress(&self, site: &Site) -> usize {
        site.patrols.len() * (self.batches + self.generations(site) * BATCHES_A_GENERATION)
    }

    /// What a reader must know of a search that is shorter than usual.
    pub fn caveat(&self) -> Option<String> {
        let (batches, usual) = (self.batches, Self::default().batches);
        (batches < usual).then(|| format!("The search had {batches} of the usual {usual} batches, so vulnerability and openness may be far higher than shown."))
    }

    /// Of training against each patrol of a site; 0 if there is none.
    pub fn generations(&self, site: &Site) -> usize {
        let mut guards = site.patrols.iter().flat_map(|patrol| &patrol.guards);
        let trains = match self.intruders {
            IntruderKind::Auto => guards.any(|guard| guard.random != Chance::default()),
            IntruderKind::Fixed => false,
            IntruderKind::Reacting => true,
        };
        usize::from(trains) * self.batches.div_ceil(BATCHES_A_GENERATION)
    }
}
