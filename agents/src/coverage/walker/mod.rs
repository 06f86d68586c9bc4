//! Walking a model as its generators say, one step at a time, so that a game can be played on the
//! way.

mod choice;

use super::aim::{Aim, Ground, Spent};
use super::luck::Luck;
use super::marks::Marks;
use super::seeker::{Seeker, Step};
use super::{MOST_STEPS, Test};
use seta_core::Stream;
use seta_envs::InputError;
use seta_envs::statechart::{Condition, Generator, Machine, Model, Move, Stage, State};
use std::collections::VecDeque;
use std::time::Instant;

/// Without a game, a step counts as so many seconds, and `never` as so many.
const STEP_SECONDS: f64 = 0.1;
const FOR_EVER: f64 = 1000.0;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub stream: Stream,
    /// The most states that one search looks at.
    pub states: usize,
    /// A game is being played, so durations are by the clock.
    pub is_live: bool,
}

/// A generator, and what ends it on each of some diagrams or on the whole model.
#[derive(Clone)]
struct Task {
    generator: Generator,
    parts: Vec<(Option<usize>, Condition)>,
}

/// A task under way.
struct Running {
    task: Task,
    aim: Aim,
    spent: Spent,
    began: Instant,
    /// The steps since the aim last gained anything.
    idle: usize,
    planned: VecDeque<Step>,
    has_planned: bool,
}

/// Gives steps until its generators are done.
pub struct Walker<'a> {
    pub(super) seeker: Seeker<'a>,
    is_live: bool,
    luck: Luck,
    tasks: VecDeque<Task>,
    running: Option<Running>,
    state: State,
    /// By mark.
    pub(super) seen: Vec<bool>,
    pub(super) tests: Vec<Test>,
    steps: usize,
    pub(super) is_met: bool,
    pub(super) is_shortest: bool,
}

impl<'a> Walker<'a> {
    /// Without stages, it walks each diagram as its file says.
    pub fn new(
        machine: &'a mut Machine,
        stages: &[Stage],
        settings: Settings,
    ) -> Result<Self, InputError> {
        let (tasks, marks) = (tasks(machine.model(), stages), Marks::new(machine.model()));
        let (state, mut seen) = (machine.start(), vec![false; marks.count()]);
        marks
            .of_place(state.place())
            .for_each(|mark| seen[mark] = true);
        let walker = Self {
            seeker: Seeker {
                machine,
                marks,
                limit: settings.states,
                setbacks: 0,
            },
            is_live: settings.is_live,
            luck: Luck::new(settings.stream),
            is_shortest: tasks.len() == 1,
            tasks,
            running: None,
            state,
            seen,
            tests: vec![Test::new()],
            steps: 0,
            is_met: true,
        };
        // A mistyped name is found before any step is taken.
        for task in &walker.tasks {
            walker.aim(task)?;
        }
        Ok(walker)
    }

    pub fn machine(&mut self) -> &mut Machine {
        self.seeker.machine
    }

    pub fn state(&self) -> State {
        self.state
    }

    /// The edges of the test so far.
    pub fn test(&self) -> &[usize] {
        self.tests.last().map_or(&[], Vec::as_slice)
    }

    /// What to do next, which counts once it is passed to [`take`](Self::take).
    pub fn propose(&mut self) -> Result<Option<Step>, InputError> {
        loop {
            let mut running = match (self.running.take(), self.tasks.is_empty()) {
                (Some(running), _) => running,
                (None, true) => return Ok(None),
                (None, false) => self.begin()?,
            };
            running.spent.seconds = match self.is_live {
                true => running.began.elapsed().as_secs_f64(),
                false => running.spent.steps as f64 * STEP_SECONDS,
            };
            let is_over = running.aim.is_met(running.spent) || self.steps >= MOST_STEPS;
            let chosen = if is_over {
                Ok(None)
            } else {
                self.choose(&mut running)
            };
            if chosen != Ok(None) {
                self.running = Some(running);
                return chosen;
            }
            self.is_met &= running.aim.is_met(running.spent);
        }
    }

    pub fn take(&mut self, step: Step) {
        self.state = step.map_or(self.seeker.machine.start(), |one| one.to);
        let marks: Vec<_> = match step {
            Some(one) => self.seeker.marks.of_move(one).collect(),
            None => self.seeker.marks.of_place(self.state.place()).collect(),
        };
        marks.iter().for_each(|&mark| self.seen[mark] = true);
        match (step, self.tests.last_mut()) {
            (Some(one), Some(test)) => test.push(one.edge),
            _ => self.tests.push(Test::new()),
        }
        self.steps += usize::from(step.is_some());
        if let Some(running) = &mut self.running {
            let has_gained = running.aim.cover(marks.into_iter());
            running.idle = if has_gained { 0 } else { running.idle + 1 };
            running.spent.steps += usize::from(step.is_some());
        }
    }

    /// Ends the test with a move that a game has failed at, and plans the rest without its edge.
    pub fn avoid(&mut self, failed: Move) {
        self.seeker.machine.close(failed.edge, true);
        self.tests
            .last_mut()
            .into_iter()
            .for_each(|test| test.push(failed.edge));
        self.is_shortest = false;
        self.take(None);
        if let Some(running) = &mut self.running {
            running.planned.clear();
            running.has_planned &= running.task.generator != Generator::Tour;
            self.seeker.trim(&mut running.aim);
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.running.is_none() && self.tasks.is_empty()
    }

    fn aim(&self, task: &Task) -> Result<Aim, InputError> {
        let model = self.seeker.machine.model();
        if let Generator::InOrder(names) = &task.generator {
            names
                .iter()
                .try_for_each(|name| model.edges_named(name).map(drop))?;
        }
        let for_ever = if self.is_live {
            f64::INFINITY
        } else {
            FOR_EVER
        };
        Aim::new(
            &task.parts,
            &Ground {
                model,
                marks: &self.seeker.marks,
                seen: &self.seen,
                for_ever,
            },
        )
    }

    fn begin(&mut self) -> Result<Running, InputError> {
        let task = self.tasks.pop_front().expect("the caller has looked");
        let mut aim = self.aim(&task)?;
        aim.cover(self.seeker.marks.of_place(self.state.place()));
        self.seeker.trim(&mut aim);
        self.is_shortest &= matches!(task.generator, Generator::Tour | Generator::InOrder(_));
        Ok(Running {
            task,
            aim,
            spent: Spent::default(),
            began: Instant::now(),
            idle: 0,
            planned: VecDeque::new(),
            has_planned: false,
        })
    }
}

/// Diagrams that are walked in the same way are walked together, and others in turn.
fn tasks(model: &Model, given: &[Stage]) -> VecDeque<Task> {
    let task = |diagram, stage: &Stage| Task {
        generator: stage.generator.clone(),
        parts: vec![(diagram, stage.until.clone())],
    };
    let mut tasks: VecDeque<_> = given.iter().map(|stage| task(None, stage)).collect();
    for (index, diagram) in model
        .diagrams
        .iter()
        .enumerate()
        .filter(|_| given.is_empty())
    {
        if let ([only], Some(last)) = (&diagram.generator[..], tasks.back_mut())
            && only.generator == last.generator
            && only.until != Condition::PathTaken
        {
            last.parts.push((Some(index), only.until.clone()));
        } else {
            tasks.extend(
                diagram
                    .generator
                    .iter()
                    .map(|stage| task(Some(index), stage)),
            );
        }
    }
    if tasks.is_empty() {
        tasks.push_back(task(None, &Stage::TOUR));
    }
    tasks
}
