//! One world on its way to a record.

use super::{Settings, Staircase};
use crate::Device;
use seta_agents::network::Policy;
use seta_agents::perturb::Blur;
use seta_agents::{Actor, Task, Troupe};
use seta_core::{Metric, Population, Reading, Record, RunError, Status, Stream, Tally, Trial};
use seta_indicators::Tolerances;
use seta_learning::ppo::{Progress, Trainer};

pub struct Subject<'a, V> {
    name: String,
    envs: V,
    blur: Blur,
    settings: &'a Settings,
    /// The steps of training so far.
    steps: u64,
}

#[derive(Clone, Debug)]
pub struct Examined {
    pub record: Record,
    pub(super) steps: u64,
    pub(super) trained: bool,
    /// The deviations of observation noise at an amount of 1.
    pub(super) scale: Vec<f32>,
}

impl Examined {
    /// A world that could not be played to the end.
    pub fn failed(name: &str, steps: u64, why: RunError) -> Self {
        Self {
            record: Record {
                path: name.to_owned(),
                name: name.to_owned(),
                status: Status::Invalid,
                notes: vec![why.0],
                ..Record::default()
            },
            steps,
            trained: false,
            scale: Vec::new(),
        }
    }
}

impl<'a, V: Task + Clone + Send> Subject<'a, V> {
    /// `noisy` says which numbers of an observation are quantities, and so can get noise.
    pub fn new(
        name: &str,
        mut envs: V,
        noisy: &[bool],
        settings: &'a Settings,
    ) -> Result<Self, RunError> {
        settings.check()?;
        if envs.tick_ms().is_some() {
            let message = format!("{name} tells a tick length, but errors here are in steps");
            return Err(RunError(message));
        }
        let measured = Blur::measure(&mut envs)?;
        let deviations = measured.deviations().zip(noisy);
        let deviations = deviations.map(|(deviation, &noisy)| if noisy { deviation } else { 0.0 });
        Ok(Self {
            name: name.to_owned(),
            blur: Blur::new(&envs.observation_space(), &deviations.collect::<Vec<_>>())?,
            envs,
            settings,
            steps: 0,
        })
    }

    /// Trains a player under errors. `update` is [`Trainer::update`], or a wrapper of it.
    pub fn train(
        &mut self,
        device: &Device,
        mut update: impl FnMut(&mut Trainer<Staircase<V>>) -> Result<Progress, RunError>,
    ) -> Result<Policy, RunError> {
        let Settings { seed, metric, .. } = self.settings;
        let mut training = self.settings.training.clone();
        training.horizon *= Settings::SLOTS.div_ceil(self.envs.slots());
        let envs = Staircase::new(self.envs.clone(), metric.reference, self.blur.clone())?;
        let mut trainer = Trainer::new(training, &self.name, envs, *seed, device)?;
        while !trainer.is_done() {
            update(&mut trainer)?;
        }
        self.steps += trainer.steps();
        Ok(trainer.policy())
    }

    pub fn examine(self, actor: impl Actor + Send) -> Result<Examined, RunError> {
        self.examine_in_view(actor, |_, _| {})
    }

    /// The same, and shows `watch` the outcome of each block.
    pub fn examine_in_view(
        self,
        actor: impl Actor + Send,
        mut watch: impl FnMut(&Trial, &Tally),
    ) -> Result<Examined, RunError> {
        let scale: Vec<_> = self.blur.deviations().collect();
        let metric = Tolerances {
            blurs: scale.iter().any(|&deviation| deviation > 0.0),
            ..self.settings.metric.clone()
        };
        let troupe = Troupe::new(self.envs, actor, self.blur)?;
        let mut measurement = metric.begin(&troupe, Stream::new(self.settings.seed));
        let mut steps = self.steps;
        loop {
            let trials = measurement.ask();
            let tallies = troupe.blocks(&trials)?;
            if tallies.is_empty() {
                break;
            }
            for (trial, tally) in trials.iter().zip(&tallies) {
                steps += tally.steps;
                watch(trial, tally);
            }
            measurement.tell(tallies);
        }

        let mut record = Record {
            path: self.name.clone(),
            name: self.name,
            status: Status::Solved,
            readings: measurement.readings(&troupe)?,
            ..Record::default()
        };
        if Reading::find(&record.readings, Tolerances::ALL).is_none() {
            record.status = Status::NotLearned;
            let player = match self.steps {
                0 => "The policy".to_owned(),
                steps => format!("After {steps} steps of training, the player"),
            };
            record.notes.push(format!(
                "{player} fails at least half of its tries without any error. That says nothing \
                 of how hard the environment is."
            ));
        } else if !metric.blurs {
            let note = "It shows no changing quantity, so there is no observation noise.";
            record.notes.push(note.to_owned());
        }
        Ok(Examined {
            record,
            steps,
            trained: self.steps > 0,
            scale,
        })
    }
}
