//! Testing design goals: any behaviour, with any metrics and goals, over scenarios of any world.

mod file;
mod findings;

pub use file::{Suite, Test};
pub use findings::{Standing, finding, standings};

use crate::experience::{self, Analysis, Modules, Scenario};
use crate::rank::{self, Files};
use crate::{Device, patrol, store};
use findings::judge;
use seta_core::{Finding, Record, Study};
use seta_envs::patrol::SiteFile;
use seta_envs::platformer::{Choices, Project, Reader};
use seta_envs::{InputError, ending};
use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

type Fault = Box<dyn Error + Send + Sync>;

/// What one test has found.
#[derive(Clone, Debug)]
pub struct Tested {
    pub name: String,
    /// The studies that it rests on, which other tests may share.
    pub studies: Vec<Arc<Study>>,
    pub findings: Vec<Finding>,
}

/// One study to make.
#[derive(Debug)]
enum Job {
    Levels(Files, Choices, Box<rank::Settings>),
    Site(PathBuf, patrol::Settings),
    Scenarios(Vec<(Scenario, Analysis)>),
    Stored(PathBuf),
}

/// A study, and its records in the order in which goals compare them.
type Made = (Arc<Study>, Vec<Record>);

impl Suite {
    /// Every test is checked before any is run. `base` has the seed and the cache, and `progress`
    /// is called as each test is done.
    pub fn run(
        &self,
        base: &rank::Settings,
        device: &Device,
        progress: impl Fn(),
    ) -> Result<Vec<Tested>, InputError> {
        let fault = |test: &Test, error: Fault| {
            InputError::new(
                &self.file.display().to_string(),
                format!("in the test {:?}: {error}", test.name()),
            )
        };
        let plan = |test| self.jobs(test, base).map_err(|error| fault(test, error));
        let plans: Vec<_> = self.tests.iter().map(plan).collect::<Result<_, _>>()?;
        let mut made: HashMap<String, Made> = HashMap::new();
        let mut tested = Vec::new();
        for (test, jobs) in self.tests.iter().zip(plans) {
            let mut own = Tested {
                name: test.name(),
                studies: Vec::new(),
                findings: Vec::new(),
            };
            for job in jobs {
                let key = format!("{job:?}");
                if !made.contains_key(&key) {
                    made.insert(
                        key.clone(),
                        job.run(device).map_err(|error| fault(test, error))?,
                    );
                }
                let (study, records) = &made[&key];
                own.findings
                    .extend(judge(test, records).map_err(|why| fault(test, why.into()))?);
                own.studies.push(study.clone());
            }
            tested.push(own);
            progress();
        }
        Ok(tested)
    }

    fn jobs(&self, test: &Test, base: &rank::Settings) -> Result<Vec<Job>, Fault> {
        let folder = self.file.parent().unwrap_or(Path::new(""));
        let mut paths: Vec<_> = test
            .scenarios
            .iter()
            .map(|path| folder.join(path).components().collect::<PathBuf>())
            .collect();
        if paths.is_empty() && folder.join(Project::FILE).is_file() {
            paths = Project::read(&folder.join(Project::FILE))?.levels;
        }
        if paths.is_empty() {
            return Err(
                "it has no `scenarios`, and no seta.toml beside the suite lists levels".into(),
            );
        }
        let mut jobs = Vec::new();
        let (mut levels, mut others) = (Vec::new(), Vec::new());
        for path in paths {
            if let Some(file) = store::find(&path) {
                jobs.push(Job::Stored(file));
            } else if ending(&path) == "toml" {
                jobs.push(Job::site(path, test, base.seed)?);
            } else {
                let (own, rest) = Scenario::find(&path);
                others.extend(own);
                levels.extend(rest);
            }
        }
        let experience = test.experience.as_deref().map(|name| self.near(name));
        let modules = experience.as_deref().map(Modules::read).transpose()?;
        if !others.is_empty() {
            let modules = modules
                .clone()
                .unwrap_or_default()
                .played_by(test.behaviour);
            jobs.push(Job::Scenarios(modules.pair(
                others,
                &test.goals,
                base.seed,
            )?));
        }
        if !levels.is_empty() {
            jobs.push(self.levels(&levels, test, modules.as_ref(), base.clone())?);
        }
        Ok(jobs)
    }

    fn levels(
        &self,
        paths: &[PathBuf],
        test: &Test,
        modules: Option<&Modules>,
        mut settings: rank::Settings,
    ) -> Result<Job, Fault> {
        let choices = Choices {
            physics: test.physics.as_deref().map(|name| self.near(name)),
            legend: test.legend.as_deref().map(|name| self.near(name)),
            ..Choices::default()
        };
        if let Some(player) = &test.player {
            settings.player = self.near(player.as_ref()).to_string_lossy().parse()?;
        }
        if let Some(path) = &test.calibration {
            settings.calibrate(&self.near(path))?;
        }
        if let Some(modules) = modules {
            settings.feel(modules)?;
        }
        settings.sample(test.precision, test.episodes)?;
        settings.provide(&test.goals, test.metrics.iter().map(String::as_str))?;
        let files = Files::find(paths, &Reader::new(choices.clone())?)?;
        Ok(Job::Levels(files, choices, settings.into()))
    }

    /// A path from the suite's folder. A name such as `plain` is no file, and stays as it is.
    fn near(&self, name: &Path) -> PathBuf {
        let path = self.file.with_file_name(name);
        match path.is_file() || name.extension().is_some() {
            true => path,
            false => name.to_owned(),
        }
    }
}

impl Job {
    fn site(path: PathBuf, test: &Test, seed: u64) -> Result<Self, Fault> {
        let site = SiteFile::read(&path)?.site;
        for name in &test.patrols {
            site.patrol_number(Some(name))?;
        }
        let usual = patrol::Settings::default();
        let settings = patrol::Settings {
            seed,
            batches: (test.batches).map_or(usual.batches, |batches| batches.max(1).into()),
            intruders: test.intruders.unwrap_or_default(),
            ..usual
        };
        Ok(Self::Site(path, settings))
    }

    fn run(&self, device: &Device) -> Result<Made, Fault> {
        let study = match self {
            Self::Levels(files, choices, settings) => {
                let ranking = rank::rank(
                    files,
                    &Reader::new(choices.clone())?,
                    settings,
                    device,
                    || {},
                )?;
                let records = ranking.in_play_order().cloned().collect();
                return Ok((ranking.study.into(), records));
            }
            Self::Site(path, settings) => patrol::compare(
                &path.display().to_string(),
                &SiteFile::read(path)?,
                settings,
                device,
                &|| {},
            )?,
            Self::Scenarios(scenarios) => {
                let study = experience::study(scenarios);
                let records = study.records.clone();
                return Ok((study.into(), records));
            }
            Self::Stored(path) => store::read(path)?,
        };
        let mut records = study.records.clone();
        records.sort_by(|a, b| {
            natord::compare(&a.path, &b.path).then(natord::compare(&a.name, &b.name))
        });
        Ok((study.into(), records))
    }
}
