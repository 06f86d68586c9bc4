//! Six emotions by the theory of Ortony, Clore and Collins, in the appraisal transition system of
//! Ansari et al. (2021).

use super::When;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use seta_core::{RunError, Trace, signal};

pub const EMOTIONS: [&str; 6] = [
    "hope",
    "joy",
    "satisfaction",
    "fear",
    "distress",
    "disappointment",
];
const HOPE: usize = 0;
const JOY: usize = 1;
const SATISFACTION: usize = 2;
const FEAR: usize = 3;
const DISTRESS: usize = 4;
const DISAPPOINTMENT: usize = 5;
const CERTAIN: f64 = 100.0;
/// Of an intensity in a tick, at a decay of 1.
const FADING: f64 = 0.0025;

/// What a player wants, and how it takes what happens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Character {
    /// The time of a trace that is one tick. Default 1.
    #[serde(default = "one")]
    pub tick: f64,
    /// Ticks for which a hope is remembered. Default 1,000.
    #[serde(default = "memory")]
    pub memory: f64,
    /// What is taken off the potential of each emotion. Default 0.
    #[serde(default)]
    pub threshold: ByEmotion,
    /// At 1, the default, an emotion falls to 1/e in 400 ticks.
    #[serde(default)]
    pub decay: ByEmotion,
    #[serde(rename = "goal")]
    pub goals: Vec<Goal>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ByEmotion {
    pub hope: Option<f64>,
    pub joy: Option<f64>,
    pub satisfaction: Option<f64>,
    pub fear: Option<f64>,
    pub distress: Option<f64>,
    pub disappointment: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    pub name: String,
    pub significance: f64,
    /// At the start, from 0 to 100.
    pub likelihood: f64,
    /// Where one of these first holds, the goal is over.
    pub achieved: Option<When>,
    pub failed: Option<When>,
    #[serde(default, rename = "on")]
    pub appraisals: Vec<Appraisal>,
}

/// What an event means for a goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Appraisal {
    /// It happens in each row where this holds.
    pub when: When,
    /// The new likelihood.
    pub likelihood: Option<f64>,
    /// What is added to it.
    #[serde(default)]
    pub change: f64,
    /// Above 0 it gives joy where the likelihood is then 100, and under 0 distress where that is 0.
    #[serde(default)]
    pub desirability: f64,
    /// A signal. The change and the desirability are for each unit by which it has just moved.
    pub per: Option<String>,
}

fn one() -> f64 {
    1.0
}

fn memory() -> f64 {
    1000.0
}

impl ByEmotion {
    fn or(&self, usual: f64) -> [f64; 6] {
        let all = [
            self.hope,
            self.joy,
            self.satisfaction,
            self.fear,
            self.distress,
            self.disappointment,
        ];
        all.map(|own| own.unwrap_or(usual))
    }
}

impl Character {
    pub fn check(&self) -> Result<(), String> {
        let is_size = |own: &f64| (0.0..f64::INFINITY).contains(own);
        let is_likelihood = |own: f64| (0.0..=CERTAIN).contains(&own);
        let sizes = [self.memory]
            .into_iter()
            .chain(self.threshold.or(0.0))
            .chain(self.decay.or(0.0));
        if self.goals.is_empty()
            || self.tick <= 0.0
            || !sizes.chain([self.tick]).all(|own| is_size(&own))
        {
            return Err("[emotion] needs a goal, a `tick` above 0, and no figure under 0".into());
        }
        let is_sound = |goal: &&Goal| {
            let is_sound = |own: &Appraisal| {
                own.likelihood.is_none_or(is_likelihood)
                    && (own.change + own.desirability).is_finite()
            };
            goal.significance > 0.0
                && is_size(&goal.significance)
                && is_likelihood(goal.likelihood)
                && goal.appraisals.iter().all(is_sound)
        };
        match self.goals.iter().find(|goal| !is_sound(goal)) {
            Some(goal) => Err(format!(
                "the goal {:?} needs a significance above 0, and likelihoods from 0 to 100",
                goal.name
            )),
            None => Ok(()),
        }
    }

    /// Adds a signal for each emotion: its greatest intensity for any goal, as a share of 100 times
    /// the greatest significance.
    pub fn annotate(&self, trace: &mut Trace) -> Result<(), RunError> {
        let full = CERTAIN
            * self
                .goals
                .iter()
                .map(|goal| goal.significance)
                .fold(0.0, f64::max);
        let mut columns = EMOTIONS.map(|_| vec![0f32; trace.time.len()]);
        for goal in &self.goals {
            self.follow(goal, trace, |row, emotion, intensity| {
                columns[emotion][row] = columns[emotion][row].max((intensity / full) as f32);
            })?;
        }
        trace
            .signals
            .extend(EMOTIONS.map(str::to_owned).into_iter().zip(columns));
        Ok(())
    }

    fn follow(
        &self,
        goal: &Goal,
        trace: &Trace,
        mut feel: impl FnMut(usize, usize, f64),
    ) -> Result<(), RunError> {
        let rows = |when: &Option<When>| when.as_ref().map(|when| when.1.rows(trace)).transpose();
        let (achieved, failed) = (rows(&goal.achieved)?, rows(&goal.failed)?);
        let mut events = Vec::new();
        for own in &goal.appraisals {
            let per = own
                .per
                .as_ref()
                .map(|name| trace.column(&signal::named(name)));
            events.push((own, own.when.1.rows(trace)?, per.transpose()?));
        }

        let start = trace
            .time
            .first()
            .map_or(0.0, |&time| f64::from(time).min(0.0));
        let mut mind = Mind::new(self, goal, start / self.tick);
        let mut is_over = false;
        for (row, &time) in trace.time.iter().enumerate() {
            mind.now = f64::from(time) / self.tick;
            for (own, _, per) in events.iter().filter(|(_, rows, _)| rows[row] && !is_over) {
                let moved = per.map_or(1.0, |values| {
                    (values[row] - values[row.saturating_sub(1)]).abs()
                });
                let moved = if moved.is_finite() {
                    f64::from(moved)
                } else {
                    0.0
                };
                let likelihood = own.likelihood.unwrap_or(mind.likelihood) + own.change * moved;
                mind.appraise(likelihood.clamp(0.0, CERTAIN), own.desirability * moved);
            }
            let holds =
                |rows: &Option<Vec<bool>>| !is_over && rows.as_ref().is_some_and(|rows| rows[row]);
            for (ends, with, gives) in [
                (holds(&achieved), JOY, SATISFACTION),
                (holds(&failed), DISTRESS, DISAPPOINTMENT),
            ] {
                if ends && mind.intensity(with) > 0.0 && mind.now - mind.hoped <= self.memory {
                    mind.stimulate(gives, CERTAIN * goal.significance);
                }
                is_over |= ends;
            }
            (0..EMOTIONS.len()).for_each(|emotion| feel(row, emotion, mind.intensity(emotion)));
        }
        Ok(())
    }
}

/// What is felt about one goal. Times are in ticks.
struct Mind {
    significance: f64,
    threshold: [f64; 6],
    decay: [f64; 6],
    likelihood: f64,
    /// For each emotion, its intensity when it was last stimulated, and that time.
    stimulated: [(f64, f64); 6],
    hoped: f64,
    now: f64,
}

impl Mind {
    /// A goal that may go either way is both hoped and feared for.
    fn new(character: &Character, goal: &Goal, now: f64) -> Self {
        let mut mind = Self {
            significance: goal.significance,
            threshold: character.threshold.or(0.0),
            decay: character.decay.or(1.0),
            likelihood: goal.likelihood,
            stimulated: [(0.0, now); 6],
            hoped: f64::NEG_INFINITY,
            now,
        };
        if goal.likelihood > 0.0 && goal.likelihood < CERTAIN {
            mind.stimulate(HOPE, goal.likelihood * goal.significance);
            mind.stimulate(FEAR, (CERTAIN - goal.likelihood) * goal.significance);
        }
        mind
    }

    fn intensity(&self, emotion: usize) -> f64 {
        let (first, since) = self.stimulated[emotion];
        (first * (-FADING * self.decay[emotion] * (self.now - since)).exp()).round()
    }

    /// Says whether the potential is over the threshold.
    fn stimulate(&mut self, emotion: usize, potential: f64) -> bool {
        let intensity = potential - self.threshold[emotion];
        if intensity > self.intensity(emotion) {
            self.stimulated[emotion] = (intensity, self.now);
        }
        if intensity > 0.0 && emotion == HOPE {
            self.hoped = self.now;
        }
        intensity > 0.0
    }

    fn appraise(&mut self, likelihood: f64, desirability: f64) {
        let before = std::mem::replace(&mut self.likelihood, likelihood);
        if likelihood == CERTAIN {
            if desirability > 0.0 && self.stimulate(JOY, desirability) {
                self.stimulated[HOPE].0 = 0.0;
            }
        } else if likelihood == 0.0 {
            if desirability < 0.0 && self.stimulate(DISTRESS, -desirability) {
                self.stimulated[FEAR].0 = 0.0;
            }
        } else if likelihood > before {
            self.stimulate(HOPE, likelihood * self.significance);
        } else if likelihood < before {
            self.stimulate(FEAR, (CERTAIN - likelihood) * self.significance);
        }
    }
}
