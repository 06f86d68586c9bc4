//! One process of a game, whose agents step together.
//!
//! The protocol can neither hold one agent still nor restart one alone. The game restarts an agent
//! when it is `done`, and `reset` restarts them all. So an agent that nobody plays is sent zeros,
//! and is adrift until one of those happens.

use super::Game;
use super::controls::Controls;
use super::game::Outcome;
use super::json::{count, excerpt, flag, number, of_agents};
use super::link::Link;
use super::senses::Senses;
use crate::remote::wire::LONGEST;
use serde_json::{Value, json};
use seta_core::{Ending, Step};

const MOST_AGENTS: usize = 4096;
const ALL_OR_NONE: &str = "the protocol cannot restart one agent among several; have the game end \
                           its episodes sooner, raise `max_steps`, or set `solo = true`";

pub struct Instance {
    pub link: Link,
    pub senses: Senses,
    pub controls: Controls,
    /// The first so many of the game's agents.
    pub agents: Vec<Agent>,
    /// The action of doing nothing, for each of the game's agents.
    rests: Vec<Value>,
    /// What `agents` see now, end to end.
    seen: Vec<f32>,
}

#[derive(Clone, Default)]
pub struct Agent {
    phase: Phase,
    /// Of its episode so far, end to end.
    actions: Vec<f32>,
    total: f64,
    /// It has just been reset, by a game that may not have cleared its `done`.
    may_be_stale: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Adrift,
    /// At the start of an episode that nobody has taken up.
    Fresh,
    Playing,
}

impl Instance {
    pub fn greet(mut link: Link, game: &Game) -> Result<Self, String> {
        let mut ask = || {
            let versions = json!({"type": "handshake", "major_version": "0", "minor_version": "7"});
            link.send(&versions)?;
            link.send(&json!({ "type": "env_info" }))?;
            spaces(&link.receive("env_info")?, game.solo)
        };
        let (senses, controls) = ask().map_err(|why| link.explained(why))?;
        Ok(Self {
            link,
            senses,
            agents: vec![Agent::default(); if game.solo { 1 } else { controls.len() }],
            rests: controls.iter().map(Controls::rest).collect(),
            controls: controls[0].clone(),
            seen: Vec::new(),
        })
    }

    /// Takes up an agent's next episode. The game is reset if that agent is not at the start of
    /// one, or if others will need it and no episode is lost by it now.
    pub fn begin(&mut self, agent: usize, seed: u32, seen: &mut [f32]) -> Result<(), String> {
        let any = |phase| self.agents.iter().any(|agent| agent.phase == phase);
        if self.agents[agent].phase != Phase::Fresh || any(Phase::Adrift) && !any(Phase::Playing) {
            self.link.send(&json!({ "type": "reset", "seed": seed }))?;
            let reply = self.link.receive("reset")?;
            self.look(&reply)?;
            for (index, agent) in self.agents.iter_mut().enumerate() {
                agent.phase = Phase::Fresh;
                agent.may_be_stale = flag(&reply["done"][index]) != Some(false);
            }
        }
        seen.copy_from_slice(&self.seen[agent * seen.len()..][..seen.len()]);
        let agent = &mut self.agents[agent];
        (agent.phase, agent.total) = (Phase::Playing, 0.0);
        agent.actions.clear();
        Ok(())
    }

    /// The first half of a step.
    pub fn act(&mut self, active: &[bool], actions: &[f32]) -> Result<(), String> {
        let actions = actions.chunks(self.controls.space.dimensions());
        let mut spelled = Vec::with_capacity(self.rests.len());
        for ((agent, action), &active) in self.agents.iter_mut().zip(actions).zip(active) {
            spelled.push(match (active, agent.phase) {
                (false, _) => self.rests[spelled.len()].clone(),
                (true, Phase::Playing) => {
                    agent.actions.extend(action);
                    self.controls.spell(action)
                }
                (true, _) => return Err(ALL_OR_NONE.to_owned()),
            });
        }
        spelled.extend_from_slice(&self.rests[spelled.len()..]);
        let mut message = json!({ "type": "action" });
        message["action"] = spelled.into();
        self.link.send(&message)
    }

    /// The second half. An episode that the game ends keeps its last observation but one, since
    /// what comes with `done` belongs to the next.
    pub fn hear(
        &mut self,
        game: &Game,
        active: &[bool],
        observations: &mut [f32],
        steps: &mut [Step],
    ) -> Result<(), String> {
        let reply = self.link.receive("step")?;
        self.look(&reply)?;
        let rewards = of_agents(&reply, "reward", self.rests.len())?;
        let dones = of_agents(&reply, "done", self.rests.len())?;
        let (size, acted) = (self.senses.size(), self.controls.space.dimensions());
        let alone = self.agents.len() == 1;
        for (index, agent) in self.agents.iter_mut().enumerate() {
            let unusable = |key, value| format!("an agent's `{key}` is {}", excerpt(value));
            let (reward, done) = (&rewards[index], &dones[index]);
            let reward = number(reward).ok_or_else(|| unusable("reward", reward))?;
            let done = flag(done).ok_or_else(|| unusable("done", done))?;
            // The plug-in's `reset` clears neither, so these are of the episode that it broke off.
            let (reward, done) = match std::mem::take(&mut agent.may_be_stale) && done {
                true => (0.0, false),
                false => (reward, done),
            };
            agent.phase = if done { Phase::Fresh } else { Phase::Adrift };
            if !active[index] {
                continue;
            }
            agent.total += reward;
            let outcome = Outcome {
                steps: agent.actions.len() / acted,
                total: agent.total,
                last_reward: reward,
                info: done.then(|| &reply["info"][index]),
            };
            let ending = if !done && outcome.steps < game.max_steps {
                agent.phase = Phase::Playing;
                None
            } else if !done && !alone {
                let steps = outcome.steps;
                return Err(format!("an episode took {steps} steps, and {ALL_OR_NONE}"));
            } else if game.success.judge(&outcome)? {
                Some(Ending::Success)
            } else if done {
                Some(Ending::Failure("failure".to_owned()))
            } else {
                Some(Ending::OutOfTime)
            };
            let reward = reward as f32;
            steps[index] = Step { reward, ending };
            if !done {
                let own = index * size..(index + 1) * size;
                observations[own.clone()].copy_from_slice(&self.seen[own]);
            }
        }
        Ok(())
    }

    /// For each agent, the actions of its latest episode, as they were sent.
    pub fn actions(&self) -> Value {
        let spell = |agent: &Agent| -> Value {
            let actions = agent.actions.chunks(self.controls.space.dimensions());
            actions.map(|action| self.controls.spell(action)).collect()
        };
        self.agents.iter().map(spell).collect()
    }

    fn look(&mut self, reply: &Value) -> Result<(), String> {
        self.seen.clear();
        let observations = &of_agents(reply, "obs", self.rests.len())?[..self.agents.len()];
        (observations.iter()).try_for_each(|one| self.senses.read(one, &mut self.seen))
    }
}

/// The senses of the agents that are played, and the controls of each agent.
fn spaces(info: &Value, solo: bool) -> Result<(Senses, Vec<Controls>), String> {
    let agents = count(&info["n_agents"]).filter(|agents| (1..=MOST_AGENTS).contains(agents));
    let agents = agents.ok_or_else(|| {
        let given = excerpt(&info["n_agents"]);
        format!("`n_agents` is {given}; it must be from 1 to {MOST_AGENTS}")
    })?;
    // Older plug-ins give one space for all agents.
    let each = |key| match &info[key] {
        one @ Value::Object(_) => Ok(vec![one; agents]),
        _ => of_agents(info, key, agents).map(|spaces| spaces.iter().collect()),
    };
    let (seen, acted) = (each("observation_space")?, each("action_space")?);
    let senses = Senses::new(seen[0])?;
    let first = Controls::new(acted[0])?;
    if agents * first.rest().to_string().len() > LONGEST {
        return Err(format!(
            "the actions of {agents} agents are over the limit of {} MiB for a frame",
            LONGEST >> 20
        ));
    }
    let controls: Vec<_> = (acted.into_iter().map(Controls::new)).collect::<Result<_, _>>()?;
    for agent in (1..agents).filter(|_| !solo) {
        let is_shared = std::ptr::eq(seen[agent], seen[0]);
        if !is_shared && Senses::new(seen[agent])? != senses || controls[agent] != first {
            return Err(format!(
                "agents 0 and {agent} have different spaces, so one player cannot play both; \
                 `solo = true` plays only the first"
            ));
        }
    }
    Ok((senses, controls))
}
