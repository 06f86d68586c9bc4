//! The `ppo` player: a network that is trained on the one level that it then plays.

use crate::Device;
use seta_agents::Many;
use seta_agents::network::Activation;
use seta_agents::platformer::learned::{Chart, Course, Pilot, Practice, WORLD};
use seta_agents::platformer::{Crew, Solved};
use seta_core::{Estimate, Harder, Reading, RunError, Scalar, Stream, Value};
use seta_learning::ppo::{Settings, Trainer};

/// Episodes that are practised side by side.
pub const SLOTS: usize = 64;
/// The length of training, in looks: so many, and so many more for each column.
const BASE_STEPS: u64 = 200_000;
const STEPS_PER_COLUMN: u64 = 2_000;
/// While it has not cleared the level, it goes on for up to this many times as long.
const PERSEVERANCE: u64 = 8;

pub(super) struct Learned {
    /// The latest network that cleared the level without errors, and the ticks that training had
    /// taken when one first did.
    pub player: Option<(Crew, u64)>,
    /// Of all training.
    pub ticks: u64,
}

/// How a player is trained on levels of this many columns in all.
pub fn settings(columns: u64) -> Settings {
    Settings {
        steps: BASE_STEPS + STEPS_PER_COLUMN * columns,
        horizon: 64,
        minibatch: 512,
        epochs: 2,
        learning_rate: 2e-3,
        discount: 0.98,
        lambda: 0.9,
        entropy: 0.01,
        hidden: vec![64, 32],
        activation: Activation::Relu,
        shared: true,
        ..Settings::default()
    }
}

/// Trains on the CPU whatever plays afterwards, so that the numbers do not depend on the device.
pub(super) fn learn(level: &Solved, seed: u64) -> Result<Learned, RunError> {
    let course = Course::new(std::slice::from_ref(level))?;
    let settings = settings(level.stage.rules.columns as u64);
    let (enough, seed) = (settings.steps, Stream::new(seed).purpose("learner").seed());
    let worlds = Many(vec![Practice::new(&course); SLOTS]);
    let mut trainer = Trainer::new(settings, WORLD, worlds, seed, &Device::Cpu)?;
    let mut player: Option<(Crew, u64)> = None;
    let chart = Chart::new(&level.stage);
    loop {
        let steps = trainer.update()?.steps;
        let ticks = steps * course.ticks_per_step();
        if let Some(cleared) = Pilot::new(&trainer.policy())?.attempt(&chart)?.crew {
            player = Some((cleared, player.map_or(ticks, |(_, first)| first)));
        }
        if steps >= enough * if player.is_some() { 1 } else { PERSEVERANCE } {
            return Ok(Learned { player, ticks });
        }
    }
}

pub(super) fn reading(ticks: u64) -> Reading {
    Reading {
        name: "steps_to_learn".to_owned(),
        label: "Steps to learn".to_owned(),
        meaning: "The steps of training until the player first cleared it without errors. It is \
                  from one run, and varies widely with the seed."
            .to_owned(),
        value: Value::Scalar(Scalar {
            estimate: Estimate::exact(ticks as f64),
            unit: Scalar::COUNT.to_owned(),
            harder: Harder::Higher,
        }),
    }
}
