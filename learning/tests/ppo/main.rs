//! PPO on small worlds whose best play and true values are known.

mod faults;
mod learning;
mod resuming;
mod worlds;

use seta_agents::{Device, Many};
use seta_core::{Env, VectorEnv};
use seta_learning::ppo::{Progress, Settings, Trainer};

const WORLD: &str = "test-v1";

fn settings() -> Settings {
    Settings {
        steps: 20_000,
        horizon: 32,
        epochs: 4,
        learning_rate: 3e-3,
        discount: 0.9,
        hidden: vec![16],
        ..Settings::default()
    }
}

fn trainer<E: Env + Send + Clone>(env: E, settings: Settings, seed: u64) -> Trainer<Many<E>> {
    Trainer::new(settings, WORLD, eight(env), seed, &Device::Cpu).unwrap()
}

fn eight<E: Clone>(env: E) -> Many<E> {
    Many(vec![env; 8])
}

fn finish(trainer: &mut Trainer<impl VectorEnv>) -> Vec<Progress> {
    let mut curve = Vec::new();
    while !trainer.is_done() {
        curve.push(trainer.update().unwrap());
    }
    curve
}
