//! One level on its way from a file to a record.

use super::cache::Slot;
use super::{Measured, Settings, Who, learner};
use crate::Device;
use seta_agents::platformer::learned::{Chart, Pilot};
use seta_agents::platformer::{Crew, Player, Solved, Verdict, solve_telling};
use seta_core::{
    Measurement, Metric, Reading, Record, RunError, Skill, Status, Stream, Tally, Trial, Value,
};
use seta_envs::InputError;
use seta_envs::platformer::sim::layout::at;
use seta_envs::platformer::{Opened, Stage};
use std::sync::Arc;

/// A death within this long of the start, with no input, gets a note that begins so.
const IDLE_MS: f64 = 1500.0;
pub const DIES_IDLE: &str = "With no input the player dies at the start";
pub const BY_HEART: &str = "Somewhere it takes a trick that the planner's own moves lack, so the \
                            planner leans on the solver's route. It may be easier than measured.";

/// A level to measure.
pub struct Entry {
    pub path: String,
    pub sha256: String,
    pub stage: Result<Stage, InputError>,
}

impl Entry {
    pub fn all(Opened { sha256, levels, .. }: Opened) -> impl Iterator<Item = Self> {
        levels.into_iter().map(move |(path, stage)| Self {
            path,
            sha256: sha256.clone(),
            stage,
        })
    }
}

pub(crate) struct Entrant {
    record: Record,
    pub steps: u64,
    /// Present while a solved level is being measured.
    playing: Option<(Arc<Crew>, Box<dyn Measurement>)>,
    /// The blocks that its next round is to play.
    asked: Vec<Trial>,
    /// Where its record is to be kept, and whether it came from there.
    slot: Option<Slot>,
    is_cached: bool,
}

impl Entrant {
    /// Solves a level and readies the player, unless the cache has its record.
    pub fn new(
        Entry {
            path,
            sha256,
            stage,
        }: Entry,
        settings: &Settings,
    ) -> Self {
        let place = settings.cache.as_ref().zip(stage.as_ref().ok());
        let slot = place.map(|(folder, stage)| Slot::of(folder, stage, settings));
        let kept = slot.as_ref().and_then(Slot::read);
        let mut entrant = Self {
            is_cached: kept.is_some(),
            record: Record {
                path,
                sha256,
                ..kept.unwrap_or_default()
            },
            steps: 0,
            playing: None,
            asked: Vec::new(),
            slot,
        };
        match stage {
            Ok(_) if entrant.is_cached => {}
            Ok(stage) => entrant.enter(stage, settings),
            Err(error) => entrant.record.notes.push(error.to_string()),
        }
        entrant
    }

    fn enter(&mut self, stage: Stage, settings: &Settings) {
        let record = &mut self.record;
        record.picture = Some(stage.picture());
        record.notes.clone_from(&stage.level().notes);
        let idle = stage.frames(&vec![0; (IDLE_MS / stage.physics().tick_ms()) as usize]);
        if let Some(last) = idle
            .last()
            .filter(|frame| !["running", "clear"].contains(&&*frame.status))
        {
            if last.status == Stage::OVERFLOW {
                let column = last.x / stage.physics().tile();
                return self.fail(&Crew::overflow(&stage, column as i32));
            }
            let seconds = last.frame as f64 * stage.physics().tick_ms() / 1000.0;
            let cause = &last.status;
            let note = format!("{DIES_IDLE}, after {seconds:.1} s ({cause}).");
            record.notes.push(note);
        }

        let begun = self.ready(stage, settings).and_then(|crew| match crew {
            Some(crew) => self.begin(crew, settings),
            None => Ok(()),
        });
        if let Err(error) = begun {
            self.fail(&error);
        }
    }

    fn begin(&mut self, crew: Crew, settings: &Settings) -> Result<(), RunError> {
        self.steps += crew.steps;
        let mut measurement = settings.metric.begin(&crew, Stream::new(settings.seed));
        if let Some(onlooker) = &settings.onlooker
            && let Some((difficulty, steps)) = measurement.first_look(&crew)?
        {
            self.steps += steps;
            (onlooker.tell)(&self.record.path, Some(difficulty));
        }
        self.asked = measurement.ask();
        self.playing = Some((crew.into(), measurement));
        Ok(())
    }

    /// The same level and player, to be measured under other settings. It has taken no steps yet.
    pub fn again(&self, settings: &Settings) -> Self {
        let begin = |(crew, _): &(Arc<Crew>, _)| {
            (
                crew.clone(),
                settings.metric.begin(&**crew, Stream::new(settings.seed)),
            )
        };
        let mut playing = self.playing.as_ref().map(begin);
        Self {
            record: self.record.clone(),
            steps: 0,
            asked: playing
                .as_mut()
                .map_or(Vec::new(), |(_, measurement)| measurement.ask()),
            playing,
            slot: None,
            is_cached: false,
        }
    }

    pub fn is_done(&self) -> bool {
        self.asked.is_empty()
    }

    fn jobs(&self) -> impl Iterator<Item = (&Crew, Trial)> {
        (self.playing.iter()).flat_map(|(crew, _)| self.asked.iter().map(|&trial| (&**crew, trial)))
    }

    fn tell(&mut self, outcomes: Vec<Result<Tally, RunError>>) {
        match (
            outcomes.into_iter().collect::<Result<Vec<_>, _>>(),
            &mut self.playing,
        ) {
            (Ok(tallies), Some((_, measurement))) => {
                self.steps += tallies.iter().map(|tally| tally.steps).sum::<u64>();
                measurement.tell(tallies);
                self.asked = measurement.ask();
            }
            (Err(error), _) => self.fail(&error),
            (Ok(_), None) => {}
        }
    }

    /// Gives the level its status, and a player if one can clear it.
    fn ready(&mut self, stage: Stage, settings: &Settings) -> Result<Option<Crew>, RunError> {
        self.record.status = Status::Solved;
        let pilot = match &settings.player {
            Who::General if stage.is_usual() => Some(Pilot::general()),
            Who::Trained { pilot, .. } => Some(&**pilot),
            _ => None,
        };
        // A network's own clear is a solution, which spares the search for one.
        if let Some(pilot) = pilot {
            let attempt = pilot.attempt(&Chart::new(&stage))?;
            self.steps += attempt.steps;
            if attempt.crew.is_some() {
                return Ok(attempt.crew);
            }
        }

        let onlooker = settings.onlooker.as_deref();
        let search = solve_telling(&stage, || {
            onlooker.inspect(|onlooker| (onlooker.tell)(&self.record.path, None));
        });
        self.steps += search.steps;
        if search.verdict != Verdict::Solved {
            self.unsolved(&stage, search.verdict, &search.inputs);
            return Ok(None);
        }
        let solution = search.inputs;
        let level = Solved { stage, solution };
        let player = match settings.player {
            Who::Ppo => return self.learn(&level, settings.seed),
            Who::Trained { .. } => return Ok(self.not_learned("These weights do not clear it")),
            Who::Replay => Player::Replay,
            Who::General | Who::Planner => Player::Planner,
        };
        if settings.player == Who::General {
            self.note(match pilot {
                Some(_) => "The general player does not clear it even without errors, so the planner played it.",
                None => "The general player knows only the default physics and tiles, so the planner played it.",
            });
        }
        let crew = player.ready(&level, onlooker.map(|onlooker| &onlooker.memory))?;
        if crew.plays_by_heart() {
            self.note(BY_HEART);
        }
        Ok(Some(crew))
    }

    fn learn(&mut self, level: &Solved, seed: u64) -> Result<Option<Crew>, RunError> {
        let learned = learner::learn(level, seed)?;
        self.steps += learned.ticks;
        let Some((crew, ticks)) = learned.player else {
            let ticks = learned.ticks;
            return Ok(self.not_learned(&format!(
                "In {ticks} steps the player did not learn to clear it"
            )));
        };
        self.record.readings.push(learner::reading(ticks));
        Ok(Some(crew))
    }

    fn not_learned(&mut self, what: &str) -> Option<Crew> {
        self.record.status = Status::NotLearned;
        self.note(&format!(
            "{what}, though it has a solution. That does not make it hard; the planner can measure it."
        ));
        None
    }

    fn note(&mut self, note: &str) {
        self.record.notes.push(note.to_owned());
    }

    fn unsolved(&mut self, stage: &Stage, verdict: Verdict, inputs: &[i32]) {
        let end = stage.after(inputs);
        let [x, y] = stage.place(end[at::COLUMN], end[at::Y]);
        let lacks = stage.level().lacks.join("; ");
        let (status, why) = match verdict {
            _ if !lacks.is_empty() => (
                Status::Unknown,
                format!("No route found. It may need what Seta left out: {lacks}."),
            ),
            Verdict::Unsolvable => (
                Status::Unsolvable,
                "Proven: not even the widest jumps reach the exit.".to_owned(),
            ),
            _ => (
                Status::Unknown,
                "No route found, though there may be one.".to_owned(),
            ),
        };
        self.record.status = status;
        self.record.furthest = Some([x, y]);
        self.record
            .notes
            .push(format!("{why} The furthest place reached is x {x}, y {y}."));
        self.record.readings.push(Reading {
            name: "replay.furthest".to_owned(),
            label: "The furthest play".to_owned(),
            meaning: "The way to the furthest place to stand on that the solver found.".to_owned(),
            value: Value::Replay(stage.trace(inputs)),
        });
    }

    fn fail(&mut self, error: &RunError) {
        self.asked.clear();
        self.playing = None;
        self.record.readings.clear();
        self.record.status = Status::Invalid;
        self.record.notes = vec![format!("{}: {error}", self.record.path)];
    }

    pub fn finish(mut self, settings: &Settings) -> Measured {
        if let Some((crew, measurement)) = self.playing.take() {
            let readings = measurement.readings(&*crew).and_then(|mut readings| {
                if let Some(experience) = &settings.experience {
                    let errors = settings.metric.regular.unwrap_or(Skill::Regular.errors());
                    let mut plays = experience.watch(&*crew, errors, Stream::new(settings.seed))?;
                    readings.extend(
                        experience
                            .read(&mut plays, self.record.picture.as_ref())?
                            .readings,
                    );
                }
                Ok(readings)
            });
            match readings {
                Ok(readings) => drop(self.record.readings.splice(..0, readings)),
                Err(error) => self.fail(&error),
            }
        }
        // The message of an invalid level has its path in it.
        if let Some(slot) = self
            .slot
            .filter(|_| !self.is_cached && self.record.status != Status::Invalid)
        {
            slot.write(&self.record);
        }
        let people = settings
            .calibration
            .as_ref()
            .and_then(|calibration| calibration.reading(&self.record));
        self.record.readings.extend(people);
        (self.record, (!self.is_cached).then_some(self.steps))
    }
}

/// Plays at once all that any of them asks for. Only a fault of the device is an error.
pub(crate) fn round<'a>(
    entrants: impl Iterator<Item = &'a mut Entrant>,
    device: &Device,
) -> Result<(), RunError> {
    let entrants: Vec<_> = entrants.filter(|entrant| !entrant.is_done()).collect();
    let jobs: Vec<_> = entrants.iter().flat_map(|entrant| entrant.jobs()).collect();
    let mut outcomes = device.play(&jobs)?.into_iter();
    for entrant in entrants {
        entrant.tell(outcomes.by_ref().take(entrant.asked.len()).collect());
    }
    Ok(())
}
