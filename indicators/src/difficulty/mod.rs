//! How hard a scenario is, how much of each error it tolerates, and where it is hard.

mod ladder;
mod places;
mod survival;
mod tolerances;

pub(crate) use places::with_hotspots;
pub use tolerances::Tolerances;

use crate::readings::{reading, scalar};
use ladder::{Axis, Ladder};
use serde::{Deserialize, Serialize};
use seta_core::{
    BLOCK, ErrorKind, Errors, Estimate, Harder, Measurement, Metric, Population, Reading, RunError,
    Scalar, Skill, Stream, Tally, Trial, Value,
};
use survival::Survival;

/// Blocks that the difficulty gets before its interval is believed.
const FIRST_BLOCKS: usize = 8;
/// Those of them that make a first look.
const FIRST_LOOK: usize = 2;
/// The budget of steps for the difficulty: about half a second for a usual level.
const BASE_STEPS: f64 = 12e6;
const STEPS_PER_STRETCH: f64 = 0.25e6;
/// Blocks for the novice and for the expert, with coarse curves and with fine ones.
const SKILL_BLOCKS: [usize; 2] = [2, 24];
/// Where a world has no tick length, a step is taken to last this long.
const STEP_MS: f64 = 100.0 / 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difficulty {
    /// Sampling stops once the interval reaches no further than this share of the difficulty.
    pub precision: f64,
    /// It also stops at this many episodes, rounded up to whole blocks,
    pub episodes: usize,
    /// and, if this is set, when a budget of simulated steps is spent.
    pub thrifty: bool,
    pub curves: Curves,
    /// The novice and the expert are sampled to the same precision as the regular player, and the
    /// clear rate of their mix is given.
    pub all_skills: bool,
    /// Expected deaths are given even where no checkpoint makes them say more than the difficulty.
    pub deaths: bool,
    /// It also says where play fails, with episodes that show it.
    pub places: bool,
    /// The regular player's errors, in place of the usual ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regular: Option<Errors>,
}

/// How much play goes into the curves, the tolerances and the other skills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Curves {
    /// No curves and no tolerances.
    Off,
    Coarse,
    Fine,
}

impl Default for Difficulty {
    fn default() -> Self {
        Self {
            precision: 0.05,
            episodes: 16_384,
            thrifty: true,
            curves: Curves::Coarse,
            all_skills: false,
            deaths: false,
            places: true,
            regular: None,
        }
    }
}

impl Metric for Difficulty {
    fn begin(&self, population: &dyn Population, stream: Stream) -> Box<dyn Measurement> {
        let unit = population.time_unit();
        let per_ms = if unit == "ms" { 1.0 } else { 1.0 / STEP_MS };
        let skills = Skill::ALL.map(|skill| {
            let own = self.regular.filter(|_| skill == Skill::Regular);
            let mut errors = own.unwrap_or(skill.errors());
            errors.timing *= per_ms;
            errors.delay *= per_ms;
            let blocks = match skill {
                _ if skill == Skill::Regular || self.all_skills => FIRST_BLOCKS,
                _ => SKILL_BLOCKS[usize::from(self.curves == Curves::Fine)],
            };
            let blocks = blocks.min(self.most_blocks());
            Survival::new(errors, stream.purpose(skill.name()), blocks)
        });
        let ladders = [
            (ErrorKind::Timing, 48.0 * per_ms),
            (population.delay(), 200.0 * per_ms),
            (ErrorKind::Noise, 0.1),
        ];
        let ladders = ladders.into_iter().filter(|_| self.curves != Curves::Off);
        let ladders: Vec<_> = ladders
            .map(|(kind, base)| Ladder::new(Axis::of(kind, unit, base), self.curves, stream))
            .collect();
        Box::new(Sampling {
            settings: *self,
            stream,
            skills,
            flawless: Survival::new(
                Errors::NONE,
                stream.purpose("flawless"),
                ladders.len().min(1),
            ),
            ladders,
        })
    }
}

impl Difficulty {
    fn most_blocks(&self) -> usize {
        self.episodes.div_ceil(BLOCK).max(1)
    }
}

struct Sampling {
    settings: Difficulty,
    stream: Stream,
    /// In the order of [`Skill::ALL`].
    skills: [Survival; 3],
    flawless: Survival,
    ladders: Vec<Ladder>,
}

impl Sampling {
    fn all(&mut self) -> impl Iterator<Item = &mut Survival> {
        let rungs = self.ladders.iter_mut().flat_map(|l| l.rungs.values_mut());
        self.skills
            .iter_mut()
            .chain([&mut self.flawless])
            .chain(rungs)
    }

    /// Asks for as many blocks of a player as the precision seems to need.
    fn narrow(&mut self, skill: Skill) {
        let (settings, player) = (self.settings, &mut self.skills[skill as usize]);
        let (hazard, blocks) = (player.hazard(), player.blocks() as f64);
        let reach = (hazard.high - hazard.low) / 2.0;
        let excess = reach / (settings.precision * hazard.value.unwrap_or(0.0));
        let budget = BASE_STEPS + STEPS_PER_STRETCH * player.stretch_count() as f64;
        let budget = if settings.thrifty {
            budget
        } else {
            f64::INFINITY
        };
        let affordable = blocks * budget / player.steps.max(1) as f64;
        if excess > 1.0 {
            let needed = (1.1 * blocks * excess * excess).ceil().min(8.0 * blocks);
            player.wanted = (needed.min(affordable) as usize).min(settings.most_blocks());
        }
    }

    /// The scalars and the curves.
    fn figures(&self) -> Vec<Reading> {
        let meaning = "−ln of the chance that the regular player clears it in one life: 0.7 is \
                       one clear in 2, 2.3 is one in 10. It adds up along the way.";
        let hazard = self.skills[Skill::Regular as usize].hazard();
        let hazard = scalar(hazard, "", Harder::Higher);
        let mut readings = vec![reading("difficulty", "difficulty", meaning, hazard)];
        for (skill, survival) in Skill::ALL.map(Skill::name).into_iter().zip(&self.skills) {
            let meaning = format!("The chance that the {skill} player clears it in one life.");
            let rate = scalar(survival.rate(), Scalar::SHARE, Harder::Lower);
            readings.push(reading(
                &format!("clear_rate.{skill}"),
                skill,
                &meaning,
                rate,
            ));
        }
        if self.settings.all_skills {
            let meaning = "The chance that it is cleared in one life, if each skill is as likely.";
            let rate = mean_of(&self.skills.each_ref().map(Survival::rate));
            let rate = scalar(rate, Scalar::SHARE, Harder::Lower);
            readings.push(reading("clear_rate.mixed", "mixed", meaning, rate));
        }
        for ladder in &self.ladders {
            let Axis {
                name,
                unit,
                what,
                besides,
                ..
            } = ladder.axis;
            let meaning =
                format!("The {what} at which half of all tries fail{besides}. Less is harder.");
            let tolerance = scalar(ladder.tolerance(&self.flawless), unit, Harder::Lower);
            readings.push(reading(
                &format!("tolerance.{name}"),
                name,
                &meaning,
                tolerance,
            ));
        }
        for ladder in &self.ladders {
            let Axis {
                name,
                what,
                besides,
                ..
            } = ladder.axis;
            let meaning = format!("The clear rate against the {what}{besides}.");
            let curve = Value::Curve(ladder.curve(&self.flawless));
            readings.push(reading(&format!("curves.{name}"), name, &meaning, curve));
        }
        readings
    }
}

/// Of independent estimates.
fn mean_of(estimates: &[Estimate]) -> Estimate {
    let count = estimates.len() as f64;
    let mean = estimates.iter().map(Estimate::least).sum::<f64>() / count;
    let reach = |end: fn(&Estimate) -> f64| {
        let squares = estimates.iter().map(|own| (end(own) - own.least()).powi(2));
        squares.sum::<f64>().sqrt() / count
    };
    Estimate {
        value: Some(mean),
        low: mean - reach(|own| own.low),
        high: mean + reach(|own| own.high),
    }
}

impl Measurement for Sampling {
    fn first_look(&mut self, who: &dyn Population) -> Result<Option<(Estimate, u64)>, RunError> {
        let regular = &mut self.skills[Skill::Regular as usize];
        let trials: Vec<_> = regular.missing().take(FIRST_LOOK).collect();
        regular.take(&mut who.blocks(&trials)?.into_iter());
        Ok(Some((regular.hazard(), regular.steps)))
    }

    fn ask(&mut self) -> Vec<Trial> {
        self.all()
            .flat_map(|s| s.missing().collect::<Vec<_>>())
            .collect()
    }

    fn tell(&mut self, tallies: Vec<Tally>) {
        let mut tallies = tallies.into_iter();
        self.all().for_each(|survival| survival.take(&mut tallies));
        for skill in Skill::ALL {
            if skill == Skill::Regular || self.settings.all_skills {
                self.narrow(skill);
            }
        }
        self.ladders.iter_mut().for_each(Ladder::climb);
    }

    fn readings(&self, population: &dyn Population) -> Result<Vec<Reading>, RunError> {
        let regular = &self.skills[Skill::Regular as usize];
        let mut readings = self.figures();
        let mut add = |name, label, meaning, value| {
            readings.push(reading(name, label, meaning, value));
        };
        let checkpoints = population.checkpoints();
        if self.settings.deaths || !checkpoints.is_empty() {
            let meaning = "How often the regular player dies before it clears it, going on from the last checkpoint.";
            add(
                "deaths",
                "deaths",
                meaning,
                scalar(regular.deaths(&checkpoints), "", Harder::Higher),
            );
        }
        if !self.settings.places {
            return Ok(readings);
        }
        let map = places::heat_map(regular);
        let skills = |skill: Skill| self.skills[skill as usize].errors;
        let stream = self.stream.purpose("examples");
        let [clear, failure] = places::examples(population, skills, &map.hotspots, stream)?;
        let meaning = "Where the regular player fails, as shares of the difficulty.";
        add("failures", "failures", meaning, Value::HeatMap(map));
        if let Some(trace) = clear {
            let meaning = "A clear by the regular player or, where those are rare, a better one.";
            add("replay.clear", "a clear", meaning, Value::Replay(trace));
        }
        if let Some(trace) = failure {
            let meaning = "The regular player fails, at the worst hotspot that a few tries reach.";
            add(
                "replay.failure",
                "a typical failure",
                meaning,
                Value::Replay(trace),
            );
        }
        Ok(readings)
    }
}
