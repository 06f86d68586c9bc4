//! One level on its way from a file to a record.

use super::Settings;
use seta_agents::platformer::{Crew, Solved, Verdict, solve};
use seta_core::{Behaviour, Measurement, Metric, Reading, Record, RunError, Status, Stream, Value};
use seta_envs::platformer::sim::layout::at;
use seta_envs::platformer::{Level, Stage};
use seta_envs::{InputError, read_text};
use sha2::{Digest, Sha256};
use std::path::Path;

/// A death within this long of the start, with no input, gets a note.
const IDLE_MS: f64 = 1500.0;

pub(super) struct Entrant {
    pub record: Record,
    pub steps: u64,
    /// Present while a solved level is being measured.
    pub playing: Option<(Crew, Box<dyn Measurement>)>,
}

impl Entrant {
    /// Reads and solves a level, and readies the player.
    pub fn new(path: &Path, settings: &Settings) -> Self {
        let mut entrant = Self {
            record: Record {
                path: path.display().to_string(),
                ..Record::default()
            },
            steps: 0,
            playing: None,
        };
        match entrant.read(path, settings) {
            Ok(stage) => entrant.solve(stage, settings),
            Err(error) => entrant.record.notes.push(error.to_string()),
        }
        entrant
    }

    fn read(&mut self, path: &Path, settings: &Settings) -> Result<Stage, InputError> {
        let (bytes, text) = read_text(path)?;
        self.record.sha256 = format!("{:x}", Sha256::digest(bytes));
        let level = Level::parse(&self.record.path, &text, &settings.legend)?;
        Ok(Stage::new(level, settings.physics.clone()))
    }

    fn solve(&mut self, stage: Stage, settings: &Settings) {
        let record = &mut self.record;
        record.picture = Some(stage.picture());
        let idle = stage.frames(&vec![0; (IDLE_MS / stage.physics().tick_ms()) as usize]);
        if let Some(last) = idle.last().filter(|frame| frame.status != "running") {
            if last.status == Stage::OVERFLOW {
                let column = last.x / stage.physics().tile();
                return self.fail(&Crew::overflow(&stage, column as i32));
            }
            let seconds = last.frame as f64 * stage.physics().tick_ms() / 1000.0;
            let cause = &last.status;
            let note = format!(
                "With no input the player dies at the start, after {seconds:.1} s ({cause})."
            );
            record.notes.push(note);
        }

        let search = solve(&stage);
        self.steps += search.steps;
        if search.verdict != Verdict::Solved {
            return self.unsolved(&stage, search.verdict, &search.inputs);
        }
        record.status = Status::Solved;
        let solution = search.inputs;
        match settings.player.populate(&Solved { stage, solution }) {
            Ok(crew) => {
                if crew.plays_by_heart() {
                    let note = "Somewhere it takes a trick that the planner's own moves lack, so \
                                the planner leans on the solver's route. It may be easier than measured.";
                    record.notes.push(note.to_owned());
                }
                self.steps += crew.steps;
                let measurement = settings.metric.begin(&crew, Stream::new(settings.seed));
                self.playing = Some((crew, measurement));
            }
            Err(error) => self.fail(&error),
        }
    }

    fn unsolved(&mut self, stage: &Stage, verdict: Verdict, inputs: &[i32]) {
        let end = stage.after(inputs);
        let [x, y] = stage.place(end[at::COLUMN], end[at::Y]);
        let (status, why) = match verdict {
            Verdict::Unsolvable => (
                Status::Unsolvable,
                "Proven: not even the widest jumps reach the exit.",
            ),
            _ => (Status::Unknown, "No route found, though there may be one."),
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

    pub fn fail(&mut self, error: &RunError) {
        self.playing = None;
        self.record.status = Status::Invalid;
        self.record.notes = vec![format!("{}: {error}", self.record.path)];
    }

    pub fn finish(mut self) -> (Record, u64) {
        if let Some((crew, measurement)) = self.playing.take() {
            match measurement.readings(&crew) {
                Ok(readings) => self.record.readings = readings,
                Err(error) => self.fail(&error),
            }
        }
        (self.record, self.steps)
    }
}
