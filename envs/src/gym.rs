//! Environments of the crate gym-rs, as Seta's worlds.

pub use gym_rs;

use gym_rs::core::Env as GymEnv;
use gym_rs::envs::classical_control::cartpole::{CartPoleEnv, CartPoleObservation};
use gym_rs::envs::classical_control::mountain_car::MountainCarEnv;
use gym_rs::spaces::{BoxR, Discrete};
use gym_rs::utils::custom::traits::Sample;
use gym_rs::utils::renderer::RenderMode;
use seta_core::{Action, Ending, Env, Space, Step, Stream};

// Where SDL2 is linked statically, its crate leaves this one out.
#[link(name = "SDL2_gfx")]
unsafe extern "C" {}

/// What counts as success. gym-rs itself only says that an episode is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// To be done before the time limit.
    Finish,
    /// Not to be done until the time limit.
    Survive,
}

/// Any gym-rs environment with numbered actions and a box of observations. Those that come with
/// gym-rs hold a window, and so must stay on one thread.
#[derive(Clone, Debug)]
pub struct Gym<E, O> {
    pub env: E,
    pub aim: Aim,
    /// In steps. gym-rs sets none.
    pub time_limit: u32,
    pub tick_ms: Option<f64>,
    /// Where episodes start, if not where the environment would have them.
    pub start: Option<BoxR<O>>,
    stream: Stream,
    time: u32,
    observation: Vec<f64>,
}

impl<E, O> Gym<E, O>
where
    E: GymEnv<Action = usize, Observation = O, ActionSpace = Discrete, ObservationSpace = BoxR<O>>,
    O: Sample + Into<Vec<f64>> + Clone,
{
    pub fn new(env: E, aim: Aim, time_limit: u32) -> Self {
        let mut gym = Self {
            env,
            aim,
            time_limit,
            tick_ms: None,
            start: None,
            stream: Stream::new(0),
            time: 0,
            observation: Vec::new(),
        };
        gym.reset(None);
        gym
    }
}

/// With Gymnasium's time limit and starts. From gym-rs's own, most poles have fallen already.
pub fn cart_pole() -> Gym<CartPoleEnv, CartPoleObservation> {
    let mut gym = Gym::new(CartPoleEnv::new(RenderMode::None), Aim::Survive, 500);
    let reach = 0.05.into();
    let high = CartPoleObservation::new(reach, reach, reach, reach);
    gym.start = Some(BoxR::new(-high, high));
    gym.tick_ms = Some(1000.0 * gym.env.tau.into_inner());
    gym.reset(None);
    gym
}

/// With Gymnasium's time limit.
pub fn mountain_car() -> impl Env + Clone {
    Gym::new(MountainCarEnv::new(RenderMode::None), Aim::Finish, 200)
}

impl<E, O> Env for Gym<E, O>
where
    E: GymEnv<Action = usize, Observation = O, ActionSpace = Discrete, ObservationSpace = BoxR<O>>,
    O: Sample + Into<Vec<f64>> + Clone,
{
    fn observation_space(&self) -> Space {
        let BoxR { low, high } = self.env.observation_space().clone();
        let [low, high] = [low, high].map(|bound| bound.into().iter().map(|&x| x as f32).collect());
        Space::Box { low, high }
    }

    fn action_space(&self) -> Space {
        Space::Discrete(self.env.action_space().0 as u32)
    }

    fn tick_ms(&self) -> Option<f64> {
        self.tick_ms
    }

    fn reset(&mut self, seed: Option<u64>) {
        // Without a seed gym-rs would ask the system for one, and the run could not be repeated.
        let seed = seed.unwrap_or(self.stream.purpose("next episode").seed());
        self.stream = Stream::new(seed);
        let (observation, _) = self.env.reset(Some(seed), false, self.start.clone());
        (self.time, self.observation) = (0, observation.into());
    }

    /// An action outside the space is taken as 0.
    fn step(&mut self, action: &Action) -> Step {
        let number = match *action {
            Action::Discrete(n) if (n as usize) < self.env.action_space().0 => n as usize,
            _ => 0,
        };
        let outcome = self.env.step(number);
        self.observation = outcome.observation.into();
        self.time += 1;
        let late = outcome.truncated || self.time >= self.time_limit;
        let ending = match self.aim {
            Aim::Finish if outcome.done => Some(Ending::Success),
            Aim::Finish => late.then_some(Ending::OutOfTime),
            Aim::Survive if outcome.done => Some(Ending::Failure("terminated".into())),
            Aim::Survive => late.then_some(Ending::Success),
        };
        Step {
            reward: outcome.reward.into_inner() as f32,
            ending,
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        for (seen, &number) in observation.iter_mut().zip(&self.observation) {
            *seen = number as f32;
        }
    }
}
