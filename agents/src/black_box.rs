//! Any policy in any world, as a behaviour.

use crate::Many;
use crate::perturb::{Blur, Dose, Perturbed};
use seta_core::{
    Action, Agent, BLOCK, Behaviour, Ending, Env, Errors, Fate, Population, RunError, Source,
    Splitter, Stream, Tally, Trace, Trial,
};
use std::sync::OnceLock;

/// A population of these agents, who take the episodes of a block in turn. Each episode starts
/// with a fresh clone. The world must end its episodes, by a time limit if by nothing else.
#[derive(Clone, Debug)]
pub struct BlackBox<A>(pub Vec<A>);

/// Black-box agents in their world.
#[derive(Clone, Debug)]
pub struct BlackBoxes<E, A> {
    env: E,
    agents: Vec<A>,
    /// Measured when observation noise is first asked for.
    blur: OnceLock<Result<Blur, RunError>>,
}

impl<E, A> Behaviour<E> for BlackBox<A>
where
    E: Env + Clone + Send + Sync,
    A: Agent + Clone + Send + Sync,
{
    type Population = BlackBoxes<E, A>;

    fn populate(&self, env: &E) -> Result<Self::Population, RunError> {
        if self.0.is_empty() {
            return Err(RunError("a population needs at least one agent".into()));
        }
        Ok(BlackBoxes {
            env: env.clone(),
            agents: self.0.clone(),
            blur: OnceLock::new(),
        })
    }
}

#[derive(Clone)]
struct Episode<E, A> {
    env: E,
    agent: Perturbed<A>,
    observation: Vec<f32>,
    ending: Option<Ending>,
}

impl<E: Env, A: Agent> Episode<E, A> {
    fn step(&mut self) -> Action {
        self.env.observe(&mut self.observation);
        let action = self.agent.act(&self.observation);
        self.ending = self.env.step(&action).ending;
        action
    }

    /// Plays to the end of a stretch.
    fn advance(&mut self, stretch: usize, steps: &mut u64) -> Fate {
        let last = stretch + 1 >= self.env.stretches();
        while self.ending.is_none() && (last || self.env.stretch() <= stretch) {
            self.step();
            *steps += 1;
        }
        match &self.ending {
            None | Some(Ending::Success) => Fate::Survived,
            Some(ending) => Fate::Failed {
                cell: self.env.position().map(|coordinate| coordinate as u32),
                cause: ending.name().to_owned(),
            },
        }
    }
}

impl<E: Env + Clone + Send, A: Agent + Clone> BlackBoxes<E, A> {
    fn begin(
        &self,
        errors: Errors,
        stream: Stream,
    ) -> impl Fn(usize) -> Result<Episode<E, A>, RunError> {
        move |number| {
            let mut env = self.env.clone();
            let own = stream.number(number as u64);
            env.reset(Some(own.purpose("world").seed()));
            // Blocks start at different agents, so that all of a large population get to play.
            let agent = self.agents[(stream.word() as usize + number) % self.agents.len()].clone();
            let dose = Dose::beside_blur(errors, env.tick_ms())?;
            let mut agent = Perturbed::new(agent, env.action_space(), dose, own);
            if errors.observation > 0.0 {
                let measure = || Blur::measure(&mut Many(vec![self.env.clone()]));
                let blur = self.blur.get_or_init(measure).clone()?;
                agent = agent.blurred(blur.times(errors.observation));
            }
            Ok(Episode {
                agent,
                observation: vec![0.0; env.observation_space().dimensions()],
                ending: None,
                env,
            })
        }
    }
}

impl<E, A> Population for BlackBoxes<E, A>
where
    E: Env + Clone + Send + Sync,
    A: Agent + Clone + Send + Sync,
{
    fn time_unit(&self) -> &'static str {
        self.env.tick_ms().map_or("steps", |_| "ms")
    }

    /// A black box has no play without errors to fall back on, so a block ends where nobody
    /// survives.
    fn block(&self, trial: Trial) -> Result<Tally, RunError> {
        let episodes = (0..BLOCK).map(self.begin(trial.errors, trial.stream));
        let mut episodes = episodes.collect::<Result<Vec<_>, _>>()?;
        let mut splitter = Splitter::new(trial.stream);
        let mut steps = 0;
        for stretch in 0..self.env.stretches().max(1) {
            let sources =
                splitter.settle(episodes.iter_mut().map(|e| e.advance(stretch, &mut steps)));
            if sources.contains(&Source::Reference) {
                break;
            }
            for (number, source) in sources.into_iter().enumerate() {
                if let Source::Episode(parent) = source
                    && parent != number
                {
                    let luck = trial.stream.number(number as u64).number(stretch as u64);
                    episodes[number] = episodes[parent].clone();
                    episodes[number].agent.reseed(luck);
                }
            }
        }
        splitter.tally.steps = steps;
        Ok(splitter.tally)
    }

    fn trace(&self, trial: Trial) -> Result<Trace, RunError> {
        let mut episode = self.begin(trial.errors, trial.stream)(0)?;
        let tick = self.env.tick_ms().map_or(1.0, |ms| ms / 1000.0);
        let mut trace = Trace::default();
        let mut action = self.env.action_space().rest();
        loop {
            trace.push(
                (trace.time.len() as f64 * tick) as f32,
                episode.env.position(),
            );
            for (index, value) in action.into_numbers().into_iter().enumerate() {
                trace
                    .actions
                    .entry(format!("action {index}"))
                    .or_default()
                    .push(value);
            }
            if let Some(ending) = &episode.ending {
                trace.note(ending.name());
                return Ok(trace);
            }
            action = episode.step();
        }
    }
}
