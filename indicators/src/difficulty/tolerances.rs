//! How much error a policy stands in a world that nothing is known of.
//!
//! No one amount of error suits all such worlds: what fells every try in one goes unnoticed in
//! another. So the main figure is the multiple of the reference errors that halves success.

use super::ladder::{Axis, Ladder};
use super::survival::Survival;
use super::{Curves, Difficulty, SKILL_BLOCKS, Sampling, reading, scalar};
use serde::Serialize;
use seta_core::{
    BLOCK, ErrorKind, Errors, Harder, Measurement, Metric, Population, Reading, RunError, Scalar,
    Skill, Stream, Tally, Trial, Value,
};

/// What the novice, the regular player and the expert have of the reference errors.
const SKILLS: [f64; 3] = [2.0, 1.0, 0.5];
const FLAWLESS_BLOCKS: usize = 2;

/// The readings of [`Difficulty`] without its places, and with `tolerance.all`,
/// `tolerance.observation` and `clear_rate.flawless`. A policy that fails half of its tries without
/// any error gets only the last. Times must be in steps.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tolerances {
    /// Those of the regular player.
    pub reference: Errors,
    /// For the difficulty, and for each amount near a tolerance that is measured closely.
    pub episodes: usize,
    /// Of each error alone. That of all together is always measured.
    pub curves: Curves,
    /// The reading that is measured closely.
    pub focus: String,
    /// Whether there is anything in the observations for noise to act on.
    #[serde(skip)]
    pub blurs: bool,
}

impl Tolerances {
    /// The reading that ranks unless another is chosen.
    pub const ALL: &str = "tolerance.all";
    pub const FLAWLESS: &str = "clear_rate.flawless";
}

impl Default for Tolerances {
    /// There is no timing error among these. The least of it brings a whole step of lag, which a
    /// black box does not allow for, so small multiples would not be small errors.
    fn default() -> Self {
        Self {
            reference: Errors {
                delay: 1.0,
                noise: 0.1,
                observation: 0.5,
                ..Errors::NONE
            },
            episodes: 256,
            curves: Curves::Coarse,
            focus: Self::ALL.to_owned(),
            blurs: true,
        }
    }
}

impl Metric for Tolerances {
    fn begin(&self, population: &dyn Population, stream: Stream) -> Box<dyn Measurement> {
        let (unit, blocks) = (population.time_unit(), self.episodes.div_ceil(BLOCK).max(1));
        let skills = Skill::ALL.map(|skill| {
            let close = skill == Skill::Regular || self.focus.ends_with(skill.name());
            let fewer = SKILL_BLOCKS[usize::from(self.curves == Curves::Fine)].min(blocks);
            let errors = self.reference.times(SKILLS[skill as usize]);
            let luck = stream.purpose(skill.name());
            Survival::new(errors, luck, if close { blocks } else { fewer })
        });

        let all = Axis {
            name: "all",
            unit: Scalar::TIMES,
            what: "multiple of all the regular player's errors together",
            besides: "",
            per_unit: self.reference,
            base: 2.0,
        };
        let mut alone = vec![
            Axis::of(ErrorKind::Timing, unit, 1.0),
            Axis::of(ErrorKind::Reaction, unit, 2.0),
            Axis {
                what: "noise on actions (the share of discrete ones that slip, or the error of \
                       continuous ones as a share of half their range)",
                ..Axis::of(ErrorKind::Noise, unit, 0.125)
            },
        ];
        alone.extend(
            self.blurs
                .then(|| Axis::of(ErrorKind::Observation, unit, 4.0)),
        );
        let in_focus = |axis: &Axis| self.focus.strip_prefix("tolerance.") == Some(axis.name);
        alone.retain(|axis| self.curves != Curves::Off || in_focus(axis));
        let ladders = [all].into_iter().chain(alone).map(|axis| {
            let mut ladder = Ladder::new(axis, self.curves, stream);
            ladder.close_blocks = if in_focus(&axis) { blocks } else { 1 };
            ladder
        });
        Box::new(Examination(Sampling {
            settings: Difficulty {
                episodes: self.episodes,
                thrifty: false,
                ..Difficulty::default()
            },
            stream,
            skills,
            flawless: Survival::new(Errors::NONE, stream.purpose("flawless"), FLAWLESS_BLOCKS),
            ladders: ladders.collect(),
        }))
    }
}

/// First without errors, and then, if that goes well enough, with them.
struct Examination(Sampling);

impl Examination {
    fn is_able(&self) -> bool {
        let flawless = &self.0.flawless;
        flawless.blocks() >= flawless.wanted && flawless.rate().value > Some(0.5)
    }
}

impl Measurement for Examination {
    fn ask(&mut self) -> Vec<Trial> {
        match self.is_able() {
            true => self.0.ask(),
            false => self.0.flawless.missing().collect(),
        }
    }

    fn tell(&mut self, tallies: Vec<Tally>) {
        if self.is_able() {
            return self.0.tell(tallies);
        }
        let Sampling {
            flawless, settings, ..
        } = &mut self.0;
        flawless.take(&mut tallies.into_iter());
        let rate = flawless.rate();
        if (rate.low..rate.high).contains(&0.5) {
            flawless.wanted = flawless.wanted.max(settings.most_blocks());
        }
    }

    fn readings(&self, _: &dyn Population) -> Result<Vec<Reading>, RunError> {
        let meaning = "The chance that the player clears it when it makes no errors.";
        let rate = scalar(self.0.flawless.rate(), Scalar::SHARE, Harder::Lower);
        let flawless = reading(Tolerances::FLAWLESS, "flawless", meaning, rate);
        let mut readings = match self.is_able() {
            true => self.0.figures(),
            false => Vec::new(),
        };
        readings.insert(readings.len().min(1 + SKILLS.len()), flawless);
        readings.iter_mut().for_each(count_no_survivor_as_none);
        Ok(readings)
    }
}

/// Splitting counts half a survivor where there was none, to keep its product above 0. Here a
/// rate is a plain count.
fn count_no_survivor_as_none(reading: &mut Reading) {
    let rates = match &mut reading.value {
        Value::Scalar(rate) if reading.name.starts_with("clear_rate") => vec![&mut rate.estimate],
        Value::Curve(curve) => curve.points.iter_mut().map(|(_, rate)| rate).collect(),
        _ => Vec::new(),
    };
    for rate in rates.into_iter().filter(|rate| rate.low == 0.0) {
        rate.value = Some(0.0);
    }
}
