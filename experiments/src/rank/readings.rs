//! The scalar readings of a level, and what must be measured for each.

use super::{Settings, Who};
use crate::experience::Modules;
use seta_core::{Condition, RunError};
use seta_indicators::Curves;
use seta_indicators::calibration::Calibration;
use seta_indicators::experience::Experience;
use std::sync::Arc;

/// The word that ranks by each, and its name.
pub const READINGS: [(&str, &str); 11] = [
    ("difficulty", "difficulty"),
    ("deaths", "deaths"),
    ("timing", "tolerance.timing"),
    ("delay", "tolerance.delay"),
    ("noise", "tolerance.noise"),
    ("novice", "clear_rate.novice"),
    ("regular", "clear_rate.regular"),
    ("expert", "clear_rate.expert"),
    ("mixed", "clear_rate.mixed"),
    ("people", Calibration::READING),
    ("learning", "steps_to_learn"),
];

impl Settings {
    /// Ranks by the reading of this word, and measures that well.
    pub fn rank_by(&mut self, word: &str) -> Result<(), RunError> {
        let known = READINGS.iter().find(|(known, _)| *known == word);
        self.by = known.map_or(word, |(_, name)| name).to_owned();
        self.need(&self.by.clone())
    }

    /// Measures the readings of these goals and these others well, and little else.
    pub fn provide<'a>(
        &mut self,
        goals: &'a [Condition],
        others: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), RunError> {
        self.metric.curves = Curves::Off;
        for claim in goals.iter().filter_map(Condition::claim) {
            self.experience()?.claim(claim.clone());
        }
        let mut names = goals.iter().filter_map(Condition::reading).chain(others);
        names.try_for_each(|name| self.need(name))
    }

    fn need(&mut self, name: &str) -> Result<(), RunError> {
        let known = READINGS.map(|(_, name)| name);
        match name {
            _ if Experience::gives(name) => _ = self.experience()?,
            _ if !known.contains(&name) => return Err(no_reading("a level", name, &known)),
            "steps_to_learn" if self.player != Who::Ppo => {
                return Err(RunError(format!("{name} needs the player `ppo`")));
            }
            Calibration::READING if self.calibration.is_none() => {
                return Err(RunError(format!("{name} needs a calibration")));
            }
            "deaths" => self.metric.deaths = true,
            "clear_rate.novice" | "clear_rate.expert" | "clear_rate.mixed" => {
                self.metric.all_skills = true
            }
            _ if name.starts_with("tolerance") => self.metric.curves = Curves::Fine,
            _ => {}
        }
        Ok(())
    }

    /// The one that was chosen, or else the ready one.
    fn experience(&mut self) -> Result<&mut Experience, RunError> {
        if self.experience.is_none() {
            let felt = self.feel(&Modules::default());
            felt.map_err(|why| RunError(why.to_string()))?;
        }
        Ok(Arc::make_mut(self.experience.get_or_insert_default()))
    }
}

pub(crate) fn no_reading(owner: &str, name: &str, known: &[&str]) -> RunError {
    let known = known.join(", ");
    RunError(format!("{owner} has no reading {name:?}; it has {known}"))
}
