//! The patrol world with rewards along the way. By chance alone a learner seldom finds the target.

use super::costs::Costs;
use seta_core::{Action, Env, Space, Step};
use seta_envs::patrol::sim::layout::at;
use seta_envs::patrol::{Intrusion, World};
use std::sync::Arc;

/// An [`Intrusion`] that also pays for the share of the whole job that each step gets done: the
/// way in, the task and the way out. That adds up to 1, and knows nothing of the guards.
///
/// Being seen costs only what was left to earn. With a penalty, learners settle for hiding.
#[derive(Clone, Debug)]
pub struct Guided {
    env: Intrusion,
    /// By cell: the ticks that are left before the task is done, and after.
    ticks_left: Arc<[Vec<f32>; 2]>,
    whole: f32,
    left: f32,
}

impl Guided {
    pub fn new(world: Arc<World>) -> Self {
        let (site, unwatched) = (&world.site, world.assuming(|_| false));
        let costs = Costs::new(&unwatched);
        let exits: Vec<_> = site.exits.iter().map(|exit| world.cell(exit.at)).collect();
        let out = costs.flood(&exits).cost;
        let mut whole = vec![f32::INFINITY; out.len()];
        for target in &site.targets {
            let cell = world.cell(target.at);
            let after =
                site.ticks(target.task) as f32 + if target.escape { out[cell] } else { 0.0 };
            for (least, way) in whole.iter_mut().zip(costs.flood(&[cell]).cost) {
                *least = least.min(way + after);
            }
        }
        let mut guided = Self {
            env: Intrusion::new(world),
            ticks_left: Arc::new([whole, out]),
            whole: 1.0,
            left: 1.0,
        };
        guided.reset(None);
        guided
    }

    /// Infinite where there is no way.
    fn ticks_left(&self) -> f32 {
        let (state, world) = (self.env.state(), self.env.world());
        let cell = world.cell(self.env.position().map(f64::from));
        match state[at::ESCAPING] {
            0 => (self.ticks_left[0][cell] - state[at::WORK] as f32).max(0.0),
            _ => self.ticks_left[1][cell],
        }
    }
}

impl Env for Guided {
    fn observation_space(&self) -> Space {
        self.env.observation_space()
    }

    fn action_space(&self) -> Space {
        self.env.action_space()
    }

    fn tick_ms(&self) -> Option<f64> {
        self.env.tick_ms()
    }

    fn reset(&mut self, seed: Option<u64>) {
        self.env.reset(seed);
        self.left = self.ticks_left();
        self.whole = self.left.max(1.0);
    }

    fn step(&mut self, action: &Action) -> Step {
        let mut step = self.env.step(action);
        step.reward = step.reward.max(0.0);
        let left = self.ticks_left();
        let done = (self.left - left) / self.whole;
        if done.is_finite() {
            step.reward += done;
            self.left = left;
        }
        step
    }

    fn observe(&self, observation: &mut [f32]) {
        self.env.observe(observation);
    }

    fn position(&self) -> [f32; 2] {
        self.env.position()
    }
}
