//! Ranking the levels of a game that runs in its own engine.

mod file;
mod shared;

pub use file::GameFile;
pub use shared::Shared;

use crate::Device;
use crate::robustness::{self, Examined, Settings, Subject};
use serde::Serialize;
use serde_json::json;
use seta_agents::network::Policy;
use seta_core::{BLOCK, Errors, Reading, RunError, Study, Tally, Trial, Value, VectorEnv};
use seta_envs::remote::godot::{Level, Remote};

/// The file in which a run's folder says how a game broke down.
pub const FAULT: &str = "fault.json";

/// What the levels of a game are measured with.
pub struct Survey<'a> {
    pub file: &'a GameFile,
    pub settings: &'a Settings,
    pub device: &'a Device,
    /// Without one, a player is trained in each level.
    pub policy: Option<&'a Policy>,
}

pub struct Measured {
    pub examined: Examined,
    /// The player that was trained, as far as it came.
    pub policy: Option<Policy>,
    /// If the game broke down: how, what led there, and what had been measured.
    pub fault: Option<serde_json::Value>,
}

/// What a level has brought so far.
#[derive(Default)]
struct Kept {
    game: Option<Shared>,
    policy: Option<Policy>,
    counts: Vec<Count>,
}

#[derive(Serialize)]
struct Count {
    errors: Errors,
    episodes: usize,
    successes: u32,
}

impl Survey<'_> {
    /// `progress` is told the steps of training so far, and `None` when measuring begins.
    pub fn measure(&self, level: &Level, progress: impl Fn(Option<u64>)) -> Measured {
        let mut kept = Kept::default();
        let outcome = self.play(level, &mut kept, progress);
        let remote = kept.game.as_ref().map(Shared::remote);
        let steps = remote.as_ref().map_or(0, |remote| remote.played().steps);
        let mut examined = outcome.unwrap_or_else(|why| Examined::failed(&level.name, steps, why));
        examined.record.sha256 = self.file.sha256.clone();
        if let Some(step_ms) = self.file.game.step_ms {
            let readings = examined.record.readings.iter_mut();
            readings.for_each(|reading| into_milliseconds(reading, step_ms));
        }
        let mut fault = remote.and_then(|remote| remote.post_mortem());
        if let Some(fault) = &mut fault {
            fault["measured"] = json!(kept.counts);
        }
        Measured {
            examined,
            policy: kept.policy,
            fault,
        }
    }

    fn play(
        &self,
        level: &Level,
        kept: &mut Kept,
        progress: impl Fn(Option<u64>),
    ) -> Result<Examined, RunError> {
        let levels = std::slice::from_ref(level);
        let remote = Remote::start(&self.file.game, levels, self.settings.seed)?;
        if let Some(policy) = self.policy {
            check_fit(policy, &remote).map_err(|why| RunError(format!("{}: {why}", level.name)))?;
        }
        let noisy = remote.quantities();
        let envs = kept.game.insert(Shared::new(remote)).in_steps();
        let mut subject = Subject::new(&level.name, envs, &noisy, self.settings)?;
        let policy = match self.policy {
            Some(policy) => policy.clone(),
            None => subject.train(self.device, |trainer| {
                let done = trainer.update()?;
                kept.policy = Some(trainer.policy());
                progress(Some(done.steps));
                Ok(done)
            })?,
        };
        progress(None);
        subject.examine_in_view(policy, |trial, tally| kept.count(trial, tally))
    }

    pub fn study(&self, levels: &[Measured]) -> Study {
        let examined: Vec<_> = levels.iter().map(|one| one.examined.clone()).collect();
        let mut study = robustness::study(&examined, self.settings, self.device);
        let mut described: serde_json::Value =
            serde_json::from_str(&study.settings).expect("a study's settings are JSON");
        described["game"] = json!(self.file.game);
        described["levels"] = json!(self.file.levels);
        study.settings = described.to_string();
        study
    }
}

impl Kept {
    fn count(&mut self, trial: &Trial, tally: &Tally) {
        let successes = tally.survivors.iter().sum();
        let mut counts = self.counts.iter_mut();
        match counts.find(|count| count.errors == trial.errors) {
            Some(count) => {
                count.episodes += BLOCK;
                count.successes += successes;
            }
            None => self.counts.push(Count {
                errors: trial.errors,
                episodes: BLOCK,
                successes,
            }),
        }
    }
}

fn check_fit(policy: &Policy, remote: &Remote) -> Result<(), String> {
    let (sees, shown) = (policy.network.inputs(), remote.quantities().len());
    let actions = remote.action_space();
    if sees != shown || policy.actions != actions {
        return Err(format!(
            "the policy is for {sees} observed numbers and the actions {:?}, but the game has \
             {shown} and {actions:?}",
            policy.actions
        ));
    }
    Ok(())
}

fn into_milliseconds(reading: &mut Reading, step_ms: f64) {
    match &mut reading.value {
        Value::Scalar(scalar) if scalar.unit == "steps" => {
            scalar.unit = "ms".to_owned();
            let estimate = &mut scalar.estimate;
            let amounts = [&mut estimate.low, &mut estimate.high].into_iter();
            (amounts.chain(&mut estimate.value)).for_each(|amount| *amount *= step_ms);
        }
        Value::Curve(curve) if curve.unit == "steps" => {
            curve.unit = "ms".to_owned();
            (curve.points.iter_mut()).for_each(|(amount, _)| *amount *= step_ms);
        }
        _ => {}
    }
}
