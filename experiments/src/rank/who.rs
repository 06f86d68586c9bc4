//! Who plays the levels of a ranking.

use crate::train::read_policy;
use seta_agents::platformer::learned::Pilot;
use seta_core::RunError;
use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Who {
    /// Looks, plans for safety, acts and corrects.
    #[default]
    Planner,
    /// Plays one solution open-loop.
    Replay,
    /// The network that ships with Seta. The planner plays where it cannot.
    General,
    /// A network that is trained on each level.
    Ppo,
    /// A network from `seta train`.
    Trained { pilot: Arc<Pilot>, sha256: String },
}

impl Who {
    const NAMED: [Self; 4] = [Self::General, Self::Planner, Self::Ppo, Self::Replay];

    fn read(path: &Path) -> Result<Self, RunError> {
        let (policy, sha256) = read_policy(path)?;
        let pilot = Pilot::new(&policy);
        let pilot = pilot.map_err(|why| RunError(format!("{}: {why}", path.display())))?;
        Ok(Self::Trained {
            pilot: pilot.into(),
            sha256,
        })
    }
}

/// A name in any letter case, or the path of a file of weights.
impl FromStr for Who {
    type Err = RunError;

    fn from_str(text: &str) -> Result<Self, RunError> {
        let named = |who: &Self| who.to_string().eq_ignore_ascii_case(text);
        match Self::NAMED.into_iter().find(named) {
            Some(who) => Ok(who),
            None if Path::new(text).exists() || text.contains(['.', '/', '\\']) => {
                Self::read(Path::new(text))
            }
            None => Err(RunError(format!(
                "no player is called {text:?}; give {}, or a file of weights",
                Self::NAMED.map(|who| who.to_string()).join(", ")
            ))),
        }
    }
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Planner => write!(f, "planner"),
            Self::Replay => write!(f, "replay"),
            Self::General => write!(f, "general"),
            Self::Ppo => write!(f, "ppo"),
            Self::Trained { sha256, .. } => write!(f, "weights {sha256}"),
        }
    }
}
