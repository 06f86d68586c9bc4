//! Proximal policy optimisation, with Stable-Baselines3 as the reference.
//!
//! burn runs the layers, on the CPU or a GPU. Sampling, the loss and the optimiser touch few
//! numbers, and run on the host for every device.

mod activation;
mod adam;
mod checkpoint;
mod descent;
mod head;
mod loss;
mod model;
mod optimiser;
mod passes;
mod play;
mod processor;
mod progress;
mod rollout;
mod scaling;
mod settings;
#[cfg(test)]
mod tests;
mod tutor;
mod warm;
mod worlds;

pub use checkpoint::{Checkpoint, replace_file, write_whole};
pub use progress::Progress;
pub use settings::Settings;
pub(crate) use tutor::Tutor;

use descent::Descent;
use loss::Losses;
use model::{Model, Part};
use optimiser::Optimiser;
use processor::Processor;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rollout::Rollout;
use scaling::{ObservationScale, RewardScale};
use serde::{Deserialize, Serialize};
use seta_agents::Device;
use seta_agents::network::{Network, Policy};
use seta_core::{RunError, Stream, VectorEnv};
use worlds::Worlds;

/// A run of training. Its results depend on its settings, worlds, seed and device, and not on
/// threads or on whether it was resumed.
pub struct Trainer<V> {
    world: String,
    state: State,
    model: Model,
    optimiser: Optimiser,
    worlds: Worlds<V>,
    rollout: Rollout,
    processor: Processor,
    /// An update stopped halfway.
    broken: bool,
}

/// A rollout that is still to be learned from.
pub struct Played(Progress);

/// What a checkpoint holds in words rather than arrays.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct State {
    settings: Settings,
    seed: u64,
    steps: u64,
    observations: Option<ObservationScale>,
    rewards: Option<RewardScale>,
}

impl State {
    fn stream(&self, purpose: &str) -> Stream {
        Stream::new(self.seed).purpose("ppo").purpose(purpose)
    }
}

impl<V: VectorEnv> Trainer<V> {
    /// `world` is a name with a version, such as `platformer-v1`. It goes into the weights.
    pub fn new(
        settings: Settings,
        world: &str,
        envs: V,
        seed: u64,
        device: &Device,
    ) -> Result<Self, RunError> {
        let state = State {
            settings,
            seed,
            steps: 0,
            observations: None,
            rewards: None,
        };
        let mut trainer = Self::idle(state, world, envs, device)?;
        if trainer.state.settings.normalise {
            trainer.state.observations = Some(ObservationScale::new(trainer.worlds.seen()));
            trainer.state.rewards = Some(RewardScale::new(trainer.worlds.slots()));
        }
        trainer.worlds.replay()?;
        Ok(trainer)
    }

    /// With fresh weights, and no episode under way.
    fn idle(state: State, world: &str, envs: V, device: &Device) -> Result<Self, RunError> {
        let settings = &state.settings;
        settings.check()?;
        let worlds = Worlds::new(envs, state.stream("episodes"))?;
        let (seen, actions) = (worlds.seen(), &worlds.action_space);
        let model = Model::new(settings, seen, actions, state.stream("weights"));
        Ok(Self {
            world: world.to_owned(),
            optimiser: Optimiser::new(&model, settings)?,
            rollout: Rollout::new(worlds.slots(), settings.horizon, seen, actions.dimensions())?,
            processor: Processor::new(device),
            broken: false,
            state,
            model,
            worlds,
        })
    }

    /// Plays one rollout and learns from it. After an error the run can be neither continued nor
    /// saved, so its last checkpoint stays.
    pub fn update(&mut self) -> Result<Progress, RunError> {
        let played = self.collect()?;
        self.improve(played, || Ok(()))
    }

    /// The first half of an update, and the only one that touches the worlds.
    pub fn collect(&mut self) -> Result<Played, RunError> {
        self.check_whole()?;
        self.broken = true;
        self.play().map(Played)
    }

    /// The second half. An error of `go_on`, which is asked before each gradient step, stops it.
    pub fn improve(
        &mut self,
        Played(played): Played,
        go_on: impl Fn() -> Result<(), RunError>,
    ) -> Result<Progress, RunError> {
        let (learning_rate, clip) = self.state.settings.annealed(self.state.steps);
        let losses = self.learn(learning_rate, clip, &go_on)?;
        self.broken = false;

        let samples = self.rollout.samples.len();
        self.state.steps += samples as u64;
        let count = (samples * self.state.settings.epochs) as f64;
        Ok(Progress {
            steps: self.state.steps,
            policy_loss: losses.policy / count,
            value_loss: losses.value / count,
            entropy: losses.entropy / count,
            kl: losses.kl / count,
            clipped: losses.clipped / count,
            learning_rate,
            ..played
        })
    }

    fn learn(
        &mut self,
        rate: f64,
        clip: f64,
        go_on: &dyn Fn() -> Result<(), RunError>,
    ) -> Result<Losses, RunError> {
        let steps = self.state.steps;
        let descent = Descent {
            model: &mut self.model,
            optimiser: &mut self.optimiser,
            processor: &self.processor,
            rollout: &self.rollout,
            settings: &self.state.settings,
        };
        let stream = self.state.stream("minibatches").number(steps);
        let losses = descent.run((rate, clip), stream, go_on)?;
        let losses = losses.ok_or_else(|| diverged("the gradient of the loss", steps))?;
        match worlds::all_finite(&self.model.parameters) {
            true => Ok(losses),
            false => Err(diverged("a weight", steps)),
        }
    }

    pub fn is_done(&self) -> bool {
        self.state.steps >= self.state.settings.steps
    }

    /// The steps so far, over all slots.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// Changes the length of the run. What is annealed follows the new length from here on.
    pub fn set_total_steps(&mut self, steps: u64) {
        self.state.settings.steps = steps.max(1);
    }

    pub fn envs(&self) -> &V {
        &self.worlds.envs
    }

    pub fn policy(&self) -> Policy {
        Policy {
            network: self.export(Part::Policy),
            actions: self.worlds.action_space.clone(),
            world: self.world.clone(),
            log_std: self.model.log_std().to_vec(),
        }
    }

    /// From an observation to the return that it promises, in scaled rewards under `normalise`.
    pub fn value(&self) -> Network {
        self.export(Part::Value)
    }

    fn export(&self, part: Part) -> Network {
        let mut network = self.model.network(part);
        if let Some(scale) = &self.state.observations {
            scale.fold_into(&mut network);
        }
        network
    }

    fn check_whole(&self) -> Result<(), RunError> {
        let stopped = "this run stopped within an update; resume it from its last checkpoint";
        match self.broken {
            true => Err(RunError(stopped.into())),
            false => Ok(()),
        }
    }
}

/// For the many draws of one piece of work.
fn generator(stream: Stream) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(stream.seed())
}

fn diverged(what: &str, steps: u64) -> RunError {
    RunError(format!(
        "training diverged after {steps} steps: {what} is NaN or infinite; lower `learning_rate`, \
         or set `normalise` if observations or rewards are large"
    ))
}
