//! A network as a player of any level.

use super::Chart;
use super::WORLD;
use crate::network::{Policy, Quantised};
use crate::platformer::kernel::{ACTIONS, INPUTS, WIDEST};
use crate::platformer::{Crew, guide};
use seta_core::{Errors, RunError, Stream, Trial};
use seta_envs::platformer::sim::layout::status;
use std::sync::LazyLock;

#[derive(Clone, Debug, PartialEq)]
pub struct Pilot {
    net: Quantised,
}

impl Pilot {
    /// Takes a policy that was trained on [`Practice`](super::Practice).
    pub fn new(policy: &Policy) -> Result<Self, RunError> {
        let network = &policy.network;
        if policy.world != WORLD
            || (network.inputs(), network.outputs()) != (INPUTS, ACTIONS as usize)
        {
            return Err(RunError(format!(
                "these weights are for {}, not for {WORLD}; train a player with `seta train LEVEL`",
                policy.world
            )));
        }
        let net = Quantised::new(network)?;
        if net.widest() > WIDEST {
            let message = format!("a player's layers may be at most {WIDEST} wide");
            return Err(RunError(message));
        }
        Ok(Self { net })
    }

    /// The network that ships with Seta, for the default physics. `docs/players.md` says how it
    /// is made.
    pub fn general() -> &'static Self {
        static GENERAL: LazyLock<Result<Pilot, RunError>> = LazyLock::new(|| {
            Pilot::new(&Policy::from_bytes(include_bytes!("general.safetensors"))?)
        });
        GENERAL
            .as_ref()
            .expect("the shipped weights fit the player")
    }

    /// Plays the level once without errors. If that clears it, here is the player for the level.
    pub fn attempt(&self, chart: &Chart) -> Result<Attempt, RunError> {
        let (stage, mut known) = (&chart.stage, chart.known.clone());
        let from = known.len() as i32;
        known.extend(self.net.words());
        guide::amend(&mut known, |guide| guide.net = from);
        let flawless = Trial::new(Errors::NONE, Stream::new(0));
        let trying = Crew::new(stage, known, Vec::new());
        let (inputs, code, steps) = trying.play(flawless)?;
        let crew = (code == status::CLEARED).then(|| Crew::new(stage, trying.known, inputs));
        Ok(Attempt { steps, crew })
    }
}

/// A play without errors.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub steps: u64,
    /// Present if it cleared the level.
    pub crew: Option<Crew>,
}
