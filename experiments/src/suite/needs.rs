//! Which readings a scenario has, and what must be measured for them.

use crate::rank::{Settings, Who};
use seta_indicators::Curves;
use seta_indicators::calibration::Calibration;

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

/// Makes the settings measure these readings well, and little else.
pub fn provide<'a>(
    settings: &mut Settings,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<(), String> {
    settings.metric.curves = Curves::Off;
    for name in names {
        match name {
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

pub(super) fn unknown(name: &str, owner: &str, known: &[&str]) -> String {
    format!(
        "{owner} has no reading {name:?}; it has {}",
        known.join(", ")
    )
}
