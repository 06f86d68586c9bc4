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
/// A course of training, in looks: so many, and so many more for each column.
const BASE_STEPS: u64 = 200_000;
const STEPS_PER_COLUMN: u64 = 3_000;
/// It gives up on a level that it has not learned in this many courses.
const PERSEVERANCE: u64 = 4;
/// A level is learned once it is cleared without errors after this many updates in a row. A single
/// clear may be a fluke.
const STREAK: u64 = 3;

pub(super) struct Learned {
    /// The latest network that cleared the level without errors, and the ticks that training had
    /// taken when the level was learned.
    pub player: Option<(Crew, u64)>,
    /// Of all training.
    pub ticks: u64,
}

/// How a player is trained on levels of this many columns in all.
pub fn settings(columns: u64) -> Settings {
    Settings {
        steps: BASE_STEPS + STEPS_PER_COLUMN * columns,
        horizon: 32,
        minibatch: 512,
        epochs: 2,
        learning_rate: 5e-3,
        anneal: true,
        discount: 0.98,
        lambda: 0.8,
        entropy: 0.01,
        barrier: 0.003,
        value: 2.0,
        weight_decay: 0.03,
        soap: true,
        hidden: vec![64, 32],
        activation: Activation::Relu,
        shared: true,
        ..Settings::default()
    }
}

/// Trains until the level is learned, and then for a whole course more, to learn caution. It does
/// so on the CPU whatever plays afterwards, so that the numbers do not depend on the device.
pub(super) fn learn(level: &Solved, seed: u64) -> Result<Learned, RunError> {
    let (course, chart) = (
        Course::new(std::slice::from_ref(level))?,
        Chart::new(&level.stage),
    );
    let settings = settings(level.stage.rules.columns as u64);
    let (length, seed) = (settings.steps, Stream::new(seed).purpose("learner").seed());
    let worlds = Many(vec![Practice::new(&course); SLOTS]);
    let mut trainer = Trainer::new(settings, WORLD, worlds, seed, &Device::Cpu)?;
    trainer.set_total_steps(PERSEVERANCE * length);
    let (mut latest, mut learned_at, mut streak) = (None, None, 0);
    while !trainer.is_done() {
        let steps = trainer.update()?.steps;
        let cleared = Pilot::new(&trainer.policy())?.attempt(&chart)?.crew;
        streak = (streak + 1) * u64::from(cleared.is_some());
        latest = cleared.or(latest);
        if streak == STREAK && learned_at.is_none() {
            learned_at = Some(steps * course.ticks_per_step());
            trainer.set_total_steps(steps + length);
        }
    }
    Ok(Learned {
        player: latest.zip(learned_at),
        ticks: trainer.steps() * course.ticks_per_step(),
    })
}

pub(super) fn reading(ticks: u64) -> Reading {
    Reading {
        name: "steps_to_learn".to_owned(),
        label: "Steps to learn".to_owned(),
        meaning: "The steps of training until the player cleared it without errors three times \
                  running. It is from one run, and varies widely with the seed."
            .to_owned(),
        value: Value::Scalar(Scalar {
            estimate: Estimate::exact(ticks as f64),
            unit: Scalar::COUNT.to_owned(),
            harder: Harder::Higher,
        }),
    }
}
