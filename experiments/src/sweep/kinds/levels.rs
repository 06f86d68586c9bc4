//! Cells that measure one level.

use super::super::Fault;
use super::super::file::Kind;
use super::super::inputs::{Facts, Inputs};
use super::super::settings::Settings;
use super::Identity;
use crate::experience::World;
use crate::rank::{self, Entrant, Entry, Who};
use serde_json::json;
use seta_agents::perturb::Dose;
use seta_core::{BLOCK, Skill};
use seta_envs::platformer::{self, Stage};
use seta_envs::sha256;
use seta_indicators::Curves;

/// Steps that a core simulates in a second, and those for each tick of the way that go into the
/// planner's table and into a block.
const RATE: f64 = 25e6;
const TABLE_STEPS: f64 = 4_000.0;
const BLOCK_STEPS: f64 = 800.0;
/// The default budget of a difficulty, and the steps of training one `ppo` player.
const BUDGET_STEPS: f64 = 18e6;
const PPO_STEPS: f64 = 5e8;

pub(super) fn identify(cell: &Settings, details: bool, inputs: &Inputs) -> Result<Identity, Fault> {
    let settings = measuring(cell, details, inputs)?;
    let key = json!(["level", cell.scenario, inputs.choices(cell)?]).to_string();
    let facts = inputs.facts.get(key, || {
        let stage = stage(cell, inputs)?;
        Ok(Facts {
            hash: stage.fingerprint(),
            size: f64::from(stage.finish / stage.rules.top_walk.max(1)),
        })
    })?;
    let rank::Settings {
        player,
        metric,
        calibration,
        ..
    } = &settings;
    let block = BLOCK_STEPS * facts.size;
    let most = metric.episodes.div_ceil(BLOCK) as f64 * block;
    let blocks = match metric.curves {
        Curves::Off => 2.0,
        Curves::Coarse => 14.0,
        Curves::Fine => 350.0,
    };
    let regular = if metric.thrifty {
        most.min(BUDGET_STEPS)
    } else {
        most
    };
    let steps = regular + blocks * block + PPO_STEPS * f64::from(*player == Who::Ppo);
    let readying = TABLE_STEPS * facts.size / RATE;
    // Only a player that is trained for the cell depends on its seed.
    let shared = (*player != Who::Ppo).then(|| sha256(format!("{} {player}", facts.hash)));
    let described = json!([
        platformer::VERSION,
        player.to_string(),
        metric,
        calibration,
        format!("{:?}", settings.experience)
    ]);
    Ok(Identity {
        shared,
        seconds: [readying, steps / RATE],
        ..Identity::of(facts, described, 0.0)
    })
}

fn stage(cell: &Settings, inputs: &Inputs) -> Result<Stage, Fault> {
    Ok(inputs.reader(cell)?.one(&inputs.path(&cell.scenario))?)
}

pub(in super::super) fn measuring(
    cell: &Settings,
    details: bool,
    inputs: &Inputs,
) -> Result<rank::Settings, Fault> {
    let mut settings = rank::Settings {
        seed: cell.seed,
        player: inputs.player(cell.player.as_deref().unwrap_or("planner"))?,
        by: super::ranked_by(Kind::Rank, cell)?,
        ..rank::Settings::default()
    };
    settings.sample(cell.precision, cell.episodes)?;
    if let Some(file) = &cell.calibration {
        settings.calibrate(&inputs.path(file))?;
    }
    let needs_curves = settings.by.starts_with("tolerance");
    let metric = &mut settings.metric;
    metric.curves = cell.curves.unwrap_or(if needs_curves {
        Curves::Fine
    } else {
        metric.curves
    });
    if needs_curves && metric.curves == Curves::Off {
        return Err("a tolerance needs its curve; leave out curves = \"off\"".into());
    }
    metric.places = details;
    if cell.experience.is_some()
        || !cell.goals.is_empty()
        || cell.within("experience").next().is_some()
    {
        settings.experience = Some(inputs.analysis(cell, World::Platformer)?.experience.into());
    }
    if cell.within("errors").next().is_some() {
        let errors = cell.over(&Skill::Regular.errors(), "errors")?;
        Dose::new(errors, Some(f64::MAX))?;
        metric.regular = Some(errors);
    }
    Ok(settings)
}

/// Solves the level and readies its player, for every cell that shares them.
pub(in super::super) fn ready(
    cell: &Settings,
    identity: &Identity,
    settings: &rank::Settings,
    inputs: &Inputs,
) -> Result<Entrant, Fault> {
    let stage = stage(cell, inputs)?;
    identity.confirm(&stage.fingerprint())?;
    let entry = Entry {
        path: cell.scenario.clone(),
        sha256: identity.scenario.clone(),
        stage: Ok(stage),
    };
    Ok(Entrant::new(entry, settings))
}
