//! The trainer's side of the protocol of Godot RL Agents.

mod controls;
mod door;
mod game;
mod instance;
mod json;
mod link;
mod senses;

pub use door::Door;
pub use game::{Game, Level, Success};

use instance::Instance;
use serde_json::{Value, json};
use seta_core::{Ending, RunError, Space, Step, Stream, VectorEnv};
use std::ops::Range;

/// The name and version that go into weights.
pub const VERSION: &str = "remote-v1";

/// Running processes of a game, with a slot for each agent.
///
/// An episode depends on those before it, since only the game's launch has a seed. And a slot that
/// sits out a step has lost its episode, if it shares its process with one that does not.
pub struct Remote {
    game: Game,
    processes: Vec<Process>,
    played: Played,
    /// After one, nothing more is played.
    fault: Option<RunError>,
}

struct Process {
    instance: Instance,
    level: String,
    seed: u32,
    slots: Range<usize>,
}

/// Over all slots.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Played {
    pub steps: u64,
    pub episodes: u64,
    pub successes: u64,
}

impl Remote {
    /// Starts the game's copies for each level. All levels meet the same seeds.
    pub fn start(game: &Game, levels: &[Level], seed: u64) -> Result<Self, RunError> {
        game.check().map_err(RunError)?;
        if game.command.is_none() && levels.len() > 1 {
            let why = "without a `command`, only one level can be played at a time";
            return Err(RunError(why.to_owned()));
        }
        let mut doors = Vec::new();
        for level in levels {
            for copy in 0..game.copies {
                let luck = Stream::new(seed).purpose("launch").number(copy.into());
                let door = Door::open(game, level, doors.len() as u16, narrowed(luck.seed()));
                doors.push(door.map_err(|why| RunError(format!("{}: {why}", level.name)))?);
            }
        }
        Self::admit(game, doors)
    }

    /// Waits for a process at each door.
    pub fn admit(game: &Game, doors: Vec<Door>) -> Result<Self, RunError> {
        game.check().map_err(RunError)?;
        let mut processes: Vec<Process> = Vec::new();
        for door in doors {
            let (level, seed) = (door.level.clone(), door.seed);
            let greeted = door.admit(game);
            let greeted = greeted.and_then(|link| Instance::greet(link, game));
            let instance = greeted.map_err(|why| RunError(format!("{level}: {why}")))?;
            if let Some(first) = processes.first()
                && (first.instance.senses != instance.senses
                    || first.instance.controls != instance.controls)
            {
                return Err(RunError(format!(
                    "{} and {level} have different spaces, so one player cannot play both",
                    first.level
                )));
            }
            let start = processes.last().map_or(0, |last| last.slots.end);
            processes.push(Process {
                slots: start..start + instance.agents.len(),
                instance,
                level,
                seed,
            });
        }
        if processes.is_empty() {
            return Err(RunError("there is no level to play".to_owned()));
        }
        Ok(Self {
            game: game.clone(),
            processes,
            played: Played::default(),
            fault: None,
        })
    }

    /// Which numbers of an observation are quantities, and not parts of a choice.
    pub fn quantities(&self) -> Vec<bool> {
        self.processes[0].instance.senses.quantities()
    }

    pub fn played(&self) -> Played {
        self.played
    }

    /// If the game has broken down: how, and the actions that led there.
    pub fn post_mortem(&self) -> Option<Value> {
        let process = |process: &Process| {
            json!({
                "level": process.level,
                "env_seed": process.seed,
                "actions": process.instance.actions(),
            })
        };
        Some(json!({
            "error": self.fault.as_ref()?.0,
            "steps": self.played.steps,
            "episodes": self.played.episodes,
            "successes": self.played.successes,
            "processes": self.processes.iter().map(process).collect::<Value>(),
        }))
    }

    /// Does something with each process that has a slot that is `wanted`.
    fn each(
        &mut self,
        wanted: impl Fn(usize) -> bool,
        mut work: impl FnMut(&mut Instance, Range<usize>, &Game) -> Result<(), String>,
    ) -> Result<(), RunError> {
        for process in &mut self.processes {
            if self.fault.is_none()
                && process.slots.clone().any(&wanted)
                && let Err(why) = work(&mut process.instance, process.slots.clone(), &self.game)
            {
                let (why, steps) = (process.instance.link.explained(why), self.played.steps);
                let message = format!("{}, after {steps} steps: {why}", process.level);
                self.fault = Some(RunError(message));
            }
        }
        self.fault.clone().map_or(Ok(()), Err)
    }
}

impl VectorEnv for Remote {
    fn slots(&self) -> usize {
        self.processes.last().map_or(0, |last| last.slots.end)
    }

    fn observation_space(&self) -> Space {
        self.processes[0].instance.senses.space()
    }

    fn action_space(&self) -> Space {
        self.processes[0].instance.controls.space.clone()
    }

    fn tick_ms(&self) -> Option<f64> {
        self.game.step_ms
    }

    fn reset(&mut self, slot: usize, seed: u64, observation: &mut [f32]) -> Result<(), RunError> {
        self.each(
            |other| other == slot,
            |instance, slots, _| instance.begin(slot - slots.start, narrowed(seed), observation),
        )
    }

    /// All processes get their actions before any is heard, so that they work side by side.
    fn step(
        &mut self,
        active: &[bool],
        actions: &[f32],
        observations: &mut [f32],
        steps: &mut [Step],
    ) -> Result<(), RunError> {
        let (acted, seen) = (
            actions.len() / steps.len(),
            observations.len() / steps.len(),
        );
        let is_active = |slot: usize| active[slot];
        self.each(is_active, |instance, slots, _| {
            let actions = &actions[slots.start * acted..slots.end * acted];
            instance.act(&active[slots], actions)
        })?;
        self.each(is_active, |instance, slots, game| {
            let observations = &mut observations[slots.start * seen..slots.end * seen];
            let (active, steps) = (&active[slots.clone()], &mut steps[slots]);
            instance.hear(game, active, observations, steps)
        })?;
        for (step, _) in steps.iter().zip(active).filter(|(_, active)| **active) {
            self.played.steps += 1;
            self.played.episodes += u64::from(step.ending.is_some());
            self.played.successes += u64::from(step.ending == Some(Ending::Success));
        }
        Ok(())
    }
}

/// Engines keep a seed in a signed 32-bit number.
fn narrowed(seed: u64) -> u32 {
    (seed >> 33) as u32
}
