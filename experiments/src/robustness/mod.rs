//! Ranking worlds that Seta knows nothing of, by how much error a policy stands in each.

mod staircase;
mod subject;

pub use staircase::Staircase;
pub use subject::{Examined, Subject};

use crate::Device;
use crate::rank::order;
use serde_json::json;
use seta_agents::perturb::Dose;
use seta_core::{Errors, RunError, Skill, Study};
use seta_indicators::Tolerances;
use seta_learning::ppo;
use std::collections::BTreeMap;

/// Times are in steps, so a world must tell no tick length.
#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u64,
    /// Its focus ranks.
    pub metric: Tolerances,
    /// Its horizon is that of [`Settings::SLOTS`] slots. Fewer play for longer.
    pub training: ppo::Settings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            metric: Tolerances::default(),
            training: ppo::Settings {
                steps: 300_000,
                horizon: 128,
                minibatch: 256,
                learning_rate: 1e-3,
                anneal: true,
                normalise: true,
                ..ppo::Settings::default()
            },
        }
    }
}

impl Settings {
    pub const SLOTS: usize = 16;

    /// The words that can rank.
    pub const BY: [&str; 9] = [
        "all",
        "timing",
        "delay",
        "noise",
        "observation",
        "difficulty",
        "novice",
        "regular",
        "expert",
    ];

    /// The name of the reading for one of them.
    pub fn reading(by: &str) -> Result<String, RunError> {
        match by {
            "difficulty" => Ok(by.to_owned()),
            _ if Skill::ALL.map(Skill::name).contains(&by) => Ok(format!("clear_rate.{by}")),
            _ if Self::BY.contains(&by) => Ok(format!("tolerance.{by}")),
            _ => Err(RunError(format!(
                "cannot rank by {by:?}; choose {}",
                Self::BY.join(", ")
            ))),
        }
    }

    pub fn check(&self) -> Result<(), RunError> {
        Dose::beside_blur(self.metric.reference, None)?;
        if self.metric.reference == Errors::NONE {
            return Err(RunError("the reference errors must not all be 0".into()));
        }
        self.training.check()
    }
}

/// Ranks what was examined.
pub fn study(examined: &[Examined], settings: &Settings, device: &Device) -> Study {
    let mut records: Vec<_> = examined.iter().map(|one| one.record.clone()).collect();
    order(&mut records, &settings.metric.focus);
    let scales = examined.iter().map(|one| (&one.record.name, &one.scale));
    let any_trained = examined.iter().any(|one| one.trained);
    let described = json!({
        "sampling": settings.metric,
        "training": any_trained.then_some(&settings.training),
        "observation_scale": scales.collect::<BTreeMap<_, _>>(),
    });
    Study {
        subject: crate::subjects::environments(),
        seed: settings.seed,
        settings: described.to_string(),
        versions: [("seta".into(), env!("CARGO_PKG_VERSION").into())].into(),
        device: device.name(),
        steps: examined.iter().map(|one| one.steps).sum(),
        ranked_by: settings.metric.focus.clone(),
        records,
    }
}
