//! Testing design goals: any behaviour, with any metrics and goals, over scenarios of any world.

mod file;
pub mod needs;

pub use file::{Suite, Test};

use crate::experience::{self, Analysis, Modules, Scenario};
use crate::rank::{self, Files};
use crate::{Device, calibrate, patrol, store};
use seta_core::{Finding, Goal, Record, Status, Study};
use seta_envs::InputError;
use seta_envs::patrol::SiteFile;
use seta_envs::platformer::{Choices, Project, Reader};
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
                    .extend(judge(test, records).map_err(|error| fault(test, error))?);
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
        // A name such as `plain` is no file, and stays as it is.
        let near = |name: &Path| {
            Some(folder.join(name))
                .filter(|path| path.is_file() || name.extension().is_some())
                .unwrap_or(name.to_owned())
        };
        let modules = test
            .experience
            .as_deref()
            .map(|name| Modules::read(&near(name)))
            .transpose()?;
        let goals: Vec<_> = test.goals.iter().map(|goal| &goal.0).collect();
        for path in paths {
            match path.extension().map(|ending| ending.to_ascii_lowercase()) {
                Some(ending) if ending == "h5" => jobs.push(Job::Stored(path)),
                Some(ending) if ending == "toml" => {
                    let site = SiteFile::read(&path)?.site;
                    test.patrols
                        .iter()
                        .try_for_each(|name| site.patrol_number(Some(name)).map(drop))?;
                    let usual = patrol::Settings::default();
                    let settings = patrol::Settings {
                        seed: base.seed,
                        batches: test
                            .batches
                            .map_or(usual.batches, |batches| batches.max(1).into()),
                        intruders: test.intruders.unwrap_or_default(),
                        ..usual
                    };
                    jobs.push(Job::Site(path, settings));
                }
                _ => {
                    let (own, rest) = Scenario::find(&path);
                    others.extend(own);
                    levels.extend(rest);
                }
            }
        }
        if !others.is_empty() {
            let modules = modules
                .clone()
                .unwrap_or_default()
                .played_by(test.behaviour);
            let ready = |scenario: Scenario| {
                let claims = goals.iter().filter_map(|goal| goal.claim()).cloned();
                let analysis = modules
                    .ready(scenario.world(), |_| Ok(()))?
                    .with(claims, base.seed);
                Ok::<_, InputError>((scenario, analysis))
            };
            jobs.push(Job::Scenarios(
                others.into_iter().map(ready).collect::<Result<_, _>>()?,
            ));
        }
        if !levels.is_empty() {
            let choices = Choices {
                physics: test.physics.as_deref().map(near),
                legend: test.legend.as_deref().map(near),
                ..Choices::default()
            };
            let mut settings = base.clone();
            if let Some(player) = &test.player {
                settings.player = near(Path::new(player)).to_string_lossy().parse()?;
            }
            settings.calibrate(
                test.calibration
                    .as_ref()
                    .map(|path| calibrate::read(&folder.join(path)))
                    .transpose()?,
            )?;
            settings.sample(test.precision, test.episodes)?;
            modules.iter().try_for_each(|own| settings.feel(own))?;
            needs::provide(
                &mut settings,
                &goals,
                test.metrics.iter().map(String::as_str),
            )?;
            jobs.push(Job::Levels(
                Files::find(&levels, &Reader::new(choices.clone())?)?,
                choices,
                settings.into(),
            ));
        }
        Ok(jobs)
    }
}

impl Job {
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

fn judge(test: &Test, records: &[Record]) -> Result<Vec<Finding>, Fault> {
    let readings = records
        .iter()
        .flat_map(|record| &record.readings)
        .filter(|reading| reading.scalar().is_some());
    let mut known: Vec<_> = readings.map(|reading| reading.name.as_str()).collect();
    known.sort_unstable();
    known.dedup();
    let is_known = |name: &&str| {
        known.is_empty()
            || known.contains(name)
            || needs::OF_LEVELS.contains(name)
            || *name == "stress"
    };
    if let Some(name) = test.readings().find(|name| !is_known(name)) {
        return Err(needs::unknown(name, "this kind of scenario", &known).into());
    }
    let is_patrol = |record: &Record| record.path.to_lowercase().ends_with(".toml");
    let chosen = |record: &&Record| {
        !is_patrol(record) || test.patrols.is_empty() || test.patrols.contains(&record.name)
    };
    let records: Vec<_> = records.iter().filter(chosen).collect();
    let mut findings = Vec::new();
    for (index, record) in records.iter().enumerate() {
        for goal in test.goals.iter().map(|goal| &goal.0) {
            let verdict = goal.judge(record, index.checked_sub(1).map(|before| records[before]));
            findings.push(Finding {
                test: test.name(),
                scenario: match is_patrol(record) {
                    true => format!("{}#{}", record.path, record.name),
                    false if record.path.is_empty() => record.name.clone(),
                    false => record.path.clone(),
                },
                goal: goal.text.clone(),
                passed: verdict.passed && record.status != Status::Invalid,
                sure: verdict.sure,
                invalid: record.status == Status::Invalid,
                evidence: verdict.evidence,
                witness: verdict.witness.map(|reading| reading.label.clone()),
            });
        }
    }
    Ok(findings)
}
