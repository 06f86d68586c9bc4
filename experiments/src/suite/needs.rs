//! Which readings a scenario has, and what must be measured for them.

use crate::experience::Modules;
use crate::rank::{Settings, Who};
use seta_core::Condition;
use seta_indicators::Curves;
use seta_indicators::calibration::Calibration;
use seta_indicators::experience::Experience;
use std::sync::Arc;

pub const OF_LEVELS: [&str; 10] = [
    "difficulty",
    "deaths",
    "clear_rate.novice",
    "clear_rate.regular",
    "clear_rate.expert",
    Calibration::READING,
    "tolerance.timing",
    "tolerance.delay",
    "tolerance.noise",
    "steps_to_learn",
];

/// Makes the settings measure the readings of these goals and these others well, and little else.
pub fn provide<'a>(
    settings: &mut Settings,
    goals: &[&'a Condition],
    metrics: impl IntoIterator<Item = &'a str>,
) -> Result<(), String> {
    settings.metric.curves = Curves::Off;
    for claim in goals.iter().filter_map(|goal| goal.claim()) {
        experience(settings)?.claim(claim.clone());
    }
    for name in goals
        .iter()
        .filter_map(|goal| goal.reading())
        .chain(metrics)
    {
        match name {
            _ if Experience::gives(name) => _ = experience(settings)?,
            "deaths" => settings.metric.deaths = true,
            "steps_to_learn" if settings.player != Who::Ppo => {
                return Err(format!("{name} needs the player `ppo`"));
            }
            Calibration::READING if settings.calibration.is_none() => {
                return Err(format!("{name} needs a calibration"));
            }
            "clear_rate.novice" | "clear_rate.expert" | Calibration::READING => {
                settings.metric.all_skills = true
            }
            _ if !OF_LEVELS.contains(&name) => return Err(unknown(name, "a level", &OF_LEVELS)),
            _ if name.starts_with("tolerance") => settings.metric.curves = Curves::Fine,
            _ => {}
        }
    }
    Ok(())
}

/// The one that was chosen, or else the ready one.
fn experience(settings: &mut Settings) -> Result<&mut Experience, String> {
    if settings.experience.is_none() {
        settings
            .feel(&Modules::default())
            .map_err(|why| why.to_string())?;
    }
    Ok(Arc::make_mut(settings.experience.get_or_insert_default()))
}

pub(super) fn unknown(name: &str, owner: &str, known: &[&str]) -> String {
    format!(
        "{owner} has no reading {name:?}; it has {}",
        known.join(", ")
    )
}
