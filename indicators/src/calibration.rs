//! From the clear rates of Seta's players to those of a game's own.
//!
//! An attempt is made by one of five kinds of player: the three skills, one who always clears and
//! one who never does. People die more or less often than the skills by a common factor.

use crate::readings::{reading, scalar};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use seta_core::stats::jackknife_interval;
use seta_core::{Estimate, Harder, Reading, Record, Scalar, Skill, Status, Stream};

const KINDS: usize = 5;
const FOLDS: usize = 10;
/// Imagined attempts of each kind, which keep a small table from ruling one out.
const PRIOR: f64 = 0.25;
/// The factors that are tried are the square root of 2 to these powers.
const POWERS: std::ops::RangeInclusive<i32> = -10..=6;
const ROUNDS: usize = 400;

/// What `seta calibrate` has found of a game's players.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    /// The player whose clear rates it was fitted to.
    pub player: String,
    /// People's difficulty as a multiple of that player's, at each skill.
    pub scale: f64,
    pub mix: Mix,
}

/// The share of attempts that each kind of player makes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mix {
    pub novice: f64,
    pub regular: f64,
    pub expert: f64,
    /// Clears every level.
    pub flawless: f64,
    /// Clears none.
    pub gives_up: f64,
}

/// A level that people have played.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    /// Of the three skills.
    pub rates: [f64; 3],
    pub attempts: f64,
    pub clears: f64,
}

/// Errors on levels that the fit has not seen. Log losses are for one attempt.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Validation {
    pub folds: usize,
    pub log_loss: f64,
    /// Of giving every level the others' mean clear rate.
    pub constant_log_loss: f64,
    /// The second less the first.
    pub gain: Estimate,
    /// The mean distance of a level's predicted clear rate from its real one, over attempts.
    pub error: f64,
    pub constant_error: f64,
    /// For each level.
    #[serde(skip)]
    pub predicted: Vec<f64>,
}

/// The clear rate of each skill, by the part of its estimate that `part` picks. A level without a
/// route has 0, and one that could not be played has none.
pub fn rates(record: &Record, part: fn(&Estimate) -> f64) -> Option<[f64; 3]> {
    let rate = |skill: Skill| {
        record
            .estimate(&format!("clear_rate.{}", skill.name()))
            .as_ref()
            .map(part)
    };
    match (record.status, Skill::ALL.map(rate)) {
        (Status::Unknown | Status::Unsolvable, _) => Some([0.0; 3]),
        (_, [Some(novice), Some(regular), Some(expert)]) => Some([novice, regular, expert]),
        _ => None,
    }
}

fn chances(rates: [f64; 3], scale: f64) -> [f64; KINDS] {
    let [novice, regular, expert] = rates.map(|rate| rate.powf(scale));
    [novice, regular, expert, 1.0, 0.0]
}

fn dot(a: &[f64; KINDS], b: &[f64; KINDS]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Played {
    fn loss(&self, chance: f64) -> f64 {
        -self.clears * chance.ln() - (self.attempts - self.clears) * (1.0 - chance).ln()
    }
}

impl Calibration {
    pub const READING: &str = "clear_rate.people";

    /// By greatest likelihood: for each factor, the mix by expectation and maximisation.
    pub fn fit(levels: &[Played], player: &str) -> Self {
        let fitted = POWERS.map(|power| {
            let scale = 2f64.sqrt().powi(power);
            let chances: Vec<_> = levels
                .iter()
                .map(|level| chances(level.rates, scale))
                .collect();
            let mut mix = [1.0 / KINDS as f64; KINDS];
            for _ in 0..ROUNDS {
                let mut made = [PRIOR; KINDS];
                for (level, own) in levels.iter().zip(&chances) {
                    let chance = dot(&mix, own);
                    let (clear, fail) = (
                        level.clears / chance,
                        (level.attempts - level.clears) / (1.0 - chance),
                    );
                    (0..KINDS).for_each(|kind| {
                        made[kind] += mix[kind] * (clear * own[kind] + fail * (1.0 - own[kind]))
                    });
                }
                mix = made.map(|attempts| attempts / made.iter().sum::<f64>());
            }
            let loss: f64 = levels
                .iter()
                .zip(&chances)
                .map(|(level, own)| level.loss(dot(&mix, own)))
                .sum();
            // Where the table cannot tell, people are like the skills.
            (loss + scale.ln().powi(2) / 2.0, scale, mix)
        });
        let best = fitted
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("there are factors to try");
        let (_, scale, [novice, regular, expert, flawless, gives_up]) = best;
        Self {
            player: player.to_owned(),
            scale,
            mix: Mix {
                novice,
                regular,
                expert,
                flawless,
                gives_up,
            },
        }
    }

    fn shares(&self) -> [f64; KINDS] {
        let Mix {
            novice,
            regular,
            expert,
            flawless,
            gives_up,
        } = self.mix;
        [novice, regular, expert, flawless, gives_up]
    }

    pub fn check(&self) -> Result<(), String> {
        let shares = self.shares();
        let is_mix = shares.iter().all(|&share| share >= 0.0)
            && (shares.iter().sum::<f64>() - 1.0).abs() < 0.02;
        let fault = "`scale` must be from 0.001 to 1000, and `mix` must be shares that add up to 1";
        (is_mix && (0.001..=1000.0).contains(&self.scale))
            .then_some(())
            .ok_or(fault.to_owned())
    }

    pub fn predict(&self, rates: [f64; 3]) -> f64 {
        dot(&self.shares(), &chances(rates, self.scale)).min(1.0)
    }

    /// For a solved level. Its interval covers the luck of Seta's episodes, not the fit's error.
    pub fn reading(&self, record: &Record) -> Option<Reading> {
        let at = |part| {
            Some(self.predict(rates(record, part).filter(|_| record.status == Status::Solved)?))
        };
        let estimate = Estimate {
            value: Some(at(Estimate::least)?),
            low: at(|estimate| estimate.low)?,
            high: at(|estimate| estimate.high)?,
        };
        let meaning =
            "The share of your players' attempts that the calibration expects to clear it.";
        let rate = scalar(estimate, Scalar::SHARE, Harder::Lower);
        Some(reading(Self::READING, "people", meaning, rate))
    }
}

impl Validation {
    /// Whole levels are held out, in folds that `stream` deals. It needs two levels or more.
    pub fn of(levels: &[Played], stream: Stream) -> Self {
        let folds = FOLDS.min(levels.len());
        let mut dealt: Vec<_> = (0..levels.len()).collect();
        dealt.sort_by_key(|&index| stream.number(index as u64).word());
        let mut chances = vec![[0.0; 2]; levels.len()];
        for fold in 0..folds {
            let seen = dealt
                .iter()
                .enumerate()
                .filter(|(place, _)| place % folds != fold);
            let seen: Vec<_> = seen.map(|(_, &index)| levels[index]).collect();
            let (fitted, sum) = (Calibration::fit(&seen, ""), |of: fn(&Played) -> f64| {
                seen.iter().map(of).sum::<f64>()
            });
            let constant = (sum(|level| level.clears) + 0.5) / (sum(|level| level.attempts) + 1.0);
            for &index in dealt.iter().skip(fold).step_by(folds) {
                chances[index] = [fitted.predict(levels[index].rates), constant];
            }
        }

        let attempts: f64 = levels.iter().map(|level| level.attempts).sum();
        let mean = |of: &dyn Fn(&Played, [f64; 2]) -> f64| {
            levels
                .iter()
                .zip(&chances)
                .map(|(level, &own)| of(level, own))
                .sum::<f64>()
                / attempts
        };
        let [log_loss, constant_log_loss] =
            [0, 1].map(|model| mean(&|level, own| level.loss(own[model])));
        let [error, constant_error] = [0, 1]
            .map(|model| mean(&|level, own| (own[model] * level.attempts - level.clears).abs()));
        let gains: Vec<_> = (levels.iter().zip(&chances))
            .map(|(level, own)| [level.loss(own[1]) - level.loss(own[0]), level.attempts])
            .collect();
        Self {
            folds,
            log_loss,
            constant_log_loss,
            gain: jackknife_interval(&gains, |[gain, attempts]| gain / attempts),
            error,
            constant_error,
            predicted: chances.iter().map(|own| own[0]).collect(),
        }
    }
}
