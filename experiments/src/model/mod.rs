//! Testing by a model: its tests are generated or read, and played against a game if there is one.

mod game;
mod oracle;
mod play;
mod saved;
mod ttcn;

pub use game::Game;
pub use play::{Kind, Mismatch, Player};
pub use saved::Saved;
pub use ttcn::ttcn3;

use crate::experience::{Analysis, Scenario, study};
use play::Play;
use seta_agents::coverage::{Settings, Test, Walk, Walker, shrink};
use seta_core::{RunError, Status, Study};
use seta_envs::InputError;
use seta_envs::dungeon::Dungeon;
use seta_envs::statechart::{Machine, Model, Stage};
use std::path::{Path, PathBuf};

/// A run ends at so many failures.
const MOST_FAILURES: usize = 10;

pub struct Outcome {
    pub walk: Walk,
    pub failures: Vec<Failure>,
    /// What ended the run early, apart from failures.
    pub fault: Option<String>,
}

pub struct Failure {
    pub mismatch: Mismatch,
    /// The number of the test that found it, from 0, and how many edges that had taken.
    pub test: usize,
    pub after: usize,
    /// A short test that fails in the same way, at its last edge.
    pub shrunk: Test,
    /// Whether it came again when its test was played anew. Unknown if that could not be done.
    pub repeats: Option<bool>,
}

/// The model in some files, or that of one dungeon, whose text is given too.
pub fn read(paths: &[PathBuf]) -> Result<(Model, Option<String>), InputError> {
    match paths {
        [path] if Dungeon::is_map(path) => {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let text = Dungeon::read(path)?.layout()?.model(&name);
            Ok((
                Model::from_toml(&path.display().to_string(), &text)?,
                Some(text),
            ))
        }
        _ => Ok((Model::read(paths)?, None)),
    }
}

/// Generates tests with no game.
pub fn generate(
    machine: &mut Machine,
    stages: &[Stage],
    settings: Settings,
) -> Result<Outcome, InputError> {
    let mut walker = Walker::new(machine, stages, settings)?;
    let ended = walker.run().map_err(told);
    Ok(Outcome::new(walker.finish(), Vec::new(), ended))
}

/// The experience in the traces that a game has left in a folder.
pub fn experience(analysis: Analysis, traces: &Path) -> Result<Study, RunError> {
    if !std::fs::read_dir(traces).is_ok_and(|mut files| files.next().is_some()) {
        return Err(RunError(
            "the game recorded no trace in SETA_TRACE".to_owned(),
        ));
    }
    let mut study = study(&[(Scenario::Traces(vec![traces.to_owned()]), analysis)]);
    for record in &mut study.records {
        if record.status == Status::Invalid {
            return Err(RunError(record.notes.join("; ")));
        }
        // The folder is a temporary one.
        (record.name, record.path) = ("tests".to_owned(), "traces".to_owned());
        for reading in &mut record.readings {
            reading.meaning = (reading.meaning).replace(&traces.display().to_string(), "traces");
        }
    }
    Ok(study)
}

impl From<Walk> for Outcome {
    fn from(walk: Walk) -> Self {
        Self::new(walk, Vec::new(), Ok(()))
    }
}

impl Outcome {
    /// What some further work gave, if it was asked for. Its error becomes the run's fault, so
    /// that the tests are still saved.
    pub fn unless_failed<T>(&mut self, work: Option<Result<T, impl ToString>>) -> Option<T> {
        let work = work?.map_err(|error| error.to_string());
        self.fault = self.fault.take().or(work.as_ref().err().cloned());
        work.ok()
    }

    fn new(walk: Walk, failures: Vec<Failure>, ended: Result<(), RunError>) -> Self {
        let fault = ended.err().map(|error| error.0);
        let fault = fault.or(walk.fault.as_ref().map(ToString::to_string));
        Self {
            walk,
            failures,
            fault,
        }
    }
}

impl Player<'_> {
    /// Plays each step as it is generated. After a failure it goes on without that edge.
    pub fn explore(
        &self,
        machine: &mut Machine,
        stages: &[Stage],
        settings: Settings,
    ) -> Result<Outcome, InputError> {
        let (mut walker, mut failures) = (Walker::new(machine, stages, settings)?, Vec::new());
        let ended = self.follow(&mut walker, &mut failures);
        Ok(Outcome::new(walker.finish(), failures, ended))
    }

    /// Plays tests as they stand, each until it fails. `states` limits the look at the rest.
    pub fn replay(
        &self,
        machine: &mut Machine,
        tests: &[Test],
        states: usize,
    ) -> Result<Outcome, InputError> {
        let (mut played, mut passed, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        let ended = tests.iter().enumerate().try_for_each(|(number, test)| {
            if failures.len() == MOST_FAILURES || (self.should_stop)() {
                return Ok(());
            }
            let (taken, mismatch) = self.play(machine, test, Some(number))?;
            played.push(test[..taken].to_vec());
            passed.push(taken.saturating_sub(mismatch.is_some().into()));
            if let Some(mismatch) = mismatch {
                failures.push(self.study(machine, number, &test[..taken], mismatch));
            }
            Ok(())
        });
        Ok(Outcome::new(
            Walk::of(machine, played, &passed, states)?,
            failures,
            ended,
        ))
    }

    fn follow(&self, walker: &mut Walker, failures: &mut Vec<Failure>) -> Result<(), RunError> {
        let (mut playing, mut begun) = (None, 0);
        while failures.len() < MOST_FAILURES && !(self.should_stop)() {
            let Some(step) = walker.propose().map_err(told)? else {
                break;
            };
            let Some(one) = step else {
                playing = None;
                walker.take(step);
                continue;
            };
            let mut play = match playing.take() {
                Some(play) => play,
                None => {
                    begun += 1;
                    match Play::begin(self, walker.machine(), Some(begun - 1))? {
                        Ok(play) => play,
                        Err(mismatch) => {
                            failures.push(self.study(walker.machine(), begun - 1, &[], mismatch));
                            break;
                        }
                    }
                }
            };
            match play.step(walker.machine(), one)? {
                None => {
                    playing = Some(play);
                    walker.take(step);
                }
                Some(mismatch) => {
                    drop(play);
                    let test = [walker.test(), &[one.edge]].concat();
                    let failure = self.study(walker.machine(), begun - 1, &test, mismatch);
                    let is_lost = failure.repeats.is_none();
                    failures.push(failure);
                    walker.avoid(one);
                    if is_lost {
                        break;
                    }
                }
            }
        }
        // With no step to take, the game's start is still checked.
        if begun == 0
            && let (_, Some(mismatch)) = self.play(walker.machine(), &[], Some(0))?
        {
            failures.push(self.study(walker.machine(), 0, &[], mismatch));
        }
        Ok(())
    }

    /// How many edges were taken, and how the last one failed if it did.
    fn play(
        &self,
        machine: &mut Machine,
        test: &[usize],
        number: Option<usize>,
    ) -> Result<(usize, Option<Mismatch>), RunError> {
        let mut play = match Play::begin(self, machine, number)? {
            Ok(play) => play,
            Err(mismatch) => return Ok((0, Some(mismatch))),
        };
        for (index, &edge) in test.iter().enumerate() {
            let one = machine.follow(play.state(), edge).map_err(told)?;
            let Some(one) = one.filter(|_| !(self.should_stop)()) else {
                return Ok((index, None));
            };
            if let Some(mismatch) = play.step(machine, one)? {
                return Ok((index + 1, Some(mismatch)));
            }
        }
        Ok((test.len(), None))
    }

    /// Shrinks a failing test. Whatever goes wrong meanwhile leaves it as short as it has got.
    fn study(
        &self,
        machine: &mut Machine,
        number: usize,
        test: &[usize],
        mismatch: Mismatch,
    ) -> Failure {
        let mut failure = Failure {
            mismatch,
            test: number,
            after: test.len(),
            shrunk: test.to_vec(),
            repeats: None,
        };
        let (mut is_lost, mut has_repeated) = (false, false);
        let mut fails = |machine: &mut Machine, other: &[usize]| {
            let played =
                (!is_lost && !(self.should_stop)()).then(|| self.play(machine, other, None));
            is_lost = !matches!(played, Some(Ok(_)));
            let (taken, found) = played?.ok()?;
            let is_same = |found: &Mismatch| {
                found.is_like(&failure.mismatch) && other[..taken].last() == test.last()
            };
            failure.mismatch = found.filter(is_same)?;
            has_repeated = true;
            Some(taken)
        };
        let shrunk = shrink(machine, test, &mut fails).unwrap_or_else(|_| test.to_vec());
        if shrunk == test {
            fails(machine, test);
        }
        Failure {
            shrunk,
            repeats: (has_repeated || !is_lost).then_some(has_repeated),
            ..failure
        }
    }
}

fn told(error: InputError) -> RunError {
    RunError(error.to_string())
}
