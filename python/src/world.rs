//! Either of Seta's worlds, from what a user names.

use serde::Deserialize;
use seta_core::{Action, Env, Space, Step};
use seta_envs::patrol::{self, Intrusion, SiteFile};
use seta_envs::platformer::{self, Choices, Platformer, Reader};
use std::error::Error;
use std::path::{Path, PathBuf};

type Fault = Box<dyn Error + Send + Sync>;

#[derive(Deserialize)]
#[serde(tag = "world", rename_all = "lowercase")]
pub enum Scenario {
    Platformer {
        /// A path or, if it has several lines, the level itself.
        level: String,
        #[serde(flatten)]
        choices: Choices,
    },
    Patrol {
        site: PathBuf,
        /// The first, if none is named.
        patrol: Option<String>,
    },
}

#[derive(Clone)]
pub enum World {
    Platformer(Platformer),
    Patrol(Intrusion),
}

impl Scenario {
    pub fn load(&self) -> Result<World, Fault> {
        match self {
            Self::Platformer { level, choices } => {
                let reader = Reader::new(choices.clone())?;
                let stage = match level.contains('\n') {
                    true => reader.setup(Path::new(""))?.parse("level", level)?,
                    false => reader.one(Path::new(level))?,
                };
                Ok(World::Platformer(Platformer::new(stage)))
            }
            // Threads of its own, since a forked child would wait for ever on the global pool's.
            Self::Patrol { site, patrol } => rayon::ThreadPoolBuilder::new()
                .build()?
                .install(|| intrusion(site, patrol.as_deref())),
        }
    }
}

fn intrusion(path: &Path, name: Option<&str>) -> Result<World, Fault> {
    let (site, file) = (SiteFile::read(path)?.site, path.display());
    let number = site
        .patrol_number(name)
        .map_err(|why| format!("{file}: {why}"))?;
    let patrol = site.patrols[number].clone();
    let world =
        patrol::World::new(&site.into(), &patrol).map_err(|why| format!("{file}: {why}"))?;
    Ok(World::Patrol(Intrusion::new(world.into())))
}

impl World {
    pub fn version(&self) -> &'static str {
        match self {
            Self::Platformer(_) => platformer::VERSION,
            Self::Patrol(_) => patrol::VERSION,
        }
    }

    fn env(&self) -> &dyn Env {
        match self {
            Self::Platformer(env) => env,
            Self::Patrol(env) => env,
        }
    }

    fn env_mut(&mut self) -> &mut dyn Env {
        match self {
            Self::Platformer(env) => env,
            Self::Patrol(env) => env,
        }
    }
}

impl Env for World {
    fn observation_space(&self) -> Space {
        self.env().observation_space()
    }

    fn action_space(&self) -> Space {
        self.env().action_space()
    }

    fn tick_ms(&self) -> Option<f64> {
        self.env().tick_ms()
    }

    fn reset(&mut self, seed: Option<u64>) {
        self.env_mut().reset(seed);
    }

    fn step(&mut self, action: &Action) -> Step {
        self.env_mut().step(action)
    }

    fn observe(&self, observation: &mut [f32]) {
        self.env().observe(observation);
    }

    fn position(&self) -> [f32; 2] {
        self.env().position()
    }
}
