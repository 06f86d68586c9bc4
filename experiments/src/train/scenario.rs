//! What a player can be trained in. A new kind is one variant, and one function that opens it.

use super::{Settings, Worlds, failed, game, levels};
use serde::{Deserialize, Serialize};
use seta_agents::Many;
use seta_agents::patrol::Guided;
use seta_agents::perturb::Erring;
use seta_core::{Errors, RunError, Skill, VectorEnv};
use seta_envs::patrol::{self, SiteFile, World};
use seta_envs::platformer::Choices;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// It is kept in checkpoints.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scenario {
    /// A player of these levels, or of those in these folders.
    Levels {
        paths: Vec<PathBuf>,
        choices: Choices,
    },
    /// A player of any level, by way of generated ones.
    General,
    /// An intruder against one patrol of a site file; the first, unless one is named.
    Site {
        path: PathBuf,
        patrol: Option<String>,
    },
    /// An environment that comes with gym-rs.
    Gym(String),
    /// A player of a game in its own engine: of these levels or, without any, of all.
    Game {
        path: PathBuf,
        levels: Vec<String>,
        seed: u64,
    },
}

/// A scenario that has been read, with what suits it. A caller may change the last three fields.
pub struct Arena {
    /// With absolute paths, so that a run can be resumed from anywhere.
    pub scenario: Scenario,
    pub title: String,
    /// The name and version that go into the weights.
    pub world: &'static str,
    /// Of the files that it was read from, if any.
    pub sha256: String,
    pub source: Box<dyn Worlds>,
    pub slots: usize,
    pub settings: Settings,
    pub errors: Errors,
}

impl Scenario {
    /// Whether its world draws the errors of each episode itself, from all the skills.
    pub fn mixes_skills(&self) -> bool {
        matches!(self, Self::Levels { .. } | Self::General)
    }

    pub fn open(&self) -> Result<Arena, RunError> {
        match self {
            Self::Levels { paths, choices } => levels::given(paths, choices),
            Self::General => levels::generated(),
            Self::Site { path, patrol } => site(path, patrol.as_deref()),
            Self::Gym(name) => gym(name),
            Self::Game { path, levels, seed } => game::start(path, levels, *seed),
        }
    }
}

impl Arena {
    /// So many worlds, with the errors between them and their player.
    pub fn worlds(&self, slots: usize) -> Result<Erring<Box<dyn VectorEnv>>, RunError> {
        Erring::new(self.source.make(slots), self.errors)
    }

    pub fn set_skill(&mut self, skill: Option<Skill>) -> Result<(), RunError> {
        if self.scenario.mixes_skills() {
            let why =
                "a player of levels practises under the errors of every skill; leave out --skill";
            return Err(RunError(why.into()));
        }
        if skill.is_some() && self.source.make(1).tick_ms().is_none() {
            return Err(RunError(format!(
                "a skill's errors are in milliseconds, and a step of {} has no length",
                self.title
            )));
        }
        self.errors = skill.map_or(Errors::NONE, Skill::errors);
        Ok(())
    }
}

/// A path as a checkpoint keeps it.
pub(super) fn lasting(path: &Path) -> Result<PathBuf, RunError> {
    let whole = std::path::absolute(path).map_err(failed)?;
    if whole.to_str().is_none() {
        let why = "a checkpoint can name only a path in UTF-8";
        return Err(RunError(format!("{}: {why}", path.display())));
    }
    Ok(whole)
}

fn site(path: &Path, name: Option<&str>) -> Result<Arena, RunError> {
    let file = SiteFile::read(path).map_err(failed)?;
    let in_file = |why| RunError(format!("{}: {why}", path.display()));
    let whole = lasting(path)?;
    let site = Arc::new(file.site);
    let patrol = &site.patrols[site.patrol_number(name).map_err(|why| in_file(why.0))?];
    let world = World::new(&site, patrol).map_err(|why| in_file(why.0))?;
    let env = Guided::new(Arc::new(world));
    Ok(Arena {
        scenario: Scenario::Site {
            path: whole,
            patrol: Some(patrol.name.clone()),
        },
        title: format!("{} ({})", path.display(), patrol.name),
        world: patrol::VERSION,
        sha256: file.sha256,
        source: Box::new(move |slots: usize| Many(vec![env.clone(); slots])),
        slots: 64,
        settings: Settings {
            steps: 5_000_000,
            horizon: 128,
            minibatch: 1024,
            epochs: 4,
            learning_rate: 1e-3,
            anneal: true,
            discount: 0.995,
            normalise: true,
            ..Settings::default()
        },
        errors: Skill::Regular.errors(),
    })
}

#[cfg(feature = "gym-rs")]
fn gym(name: &str) -> Result<Arena, RunError> {
    use seta_envs::gym::{cart_pole, mountain_car};

    fn arena<E: seta_core::Env + Clone + 'static>(
        env: E,
        name: &str,
        world: &'static str,
    ) -> Arena {
        Arena {
            scenario: Scenario::Gym(name.to_owned()),
            title: name.to_owned(),
            world,
            sha256: String::new(),
            source: Box::new(move |slots: usize| seta_agents::Local(vec![env.clone(); slots])),
            slots: 16,
            settings: Settings {
                steps: 400_000,
                horizon: 32,
                minibatch: 128,
                epochs: 4,
                learning_rate: 1e-3,
                anneal: true,
                normalise: true,
                ..Settings::default()
            },
            errors: Errors::NONE,
        }
    }
    match name {
        "cart-pole" => {
            let mut arena = arena(cart_pole(), name, "gym-rs-cart-pole-v1");
            arena.settings.survival = true;
            Ok(arena)
        }
        "mountain-car" => Ok(arena(mountain_car(), name, "gym-rs-mountain-car-v1")),
        _ => Err(RunError(format!(
            "gym-rs has `cart-pole` and `mountain-car`, but no {name:?}"
        ))),
    }
}

#[cfg(not(feature = "gym-rs"))]
fn gym(_: &str) -> Result<Arena, RunError> {
    let remedy = "this build has no gym-rs; build it with `--features gym-rs`";
    Err(RunError(remedy.into()))
}
