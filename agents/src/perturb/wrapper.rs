//! The errors around a black box.

use super::rules::{self, Dose};
use seta_core::{Action, Agent, Space, Stream};
use std::collections::VecDeque;

/// Any agent, with errors. It sees nothing but the observations and actions that pass through it.
#[derive(Clone, Debug)]
pub struct Perturbed<A> {
    agent: A,
    actions: Space,
    dose: Dose,
    stream: Stream,
    tick: i32,
    queue: Vec<i32>,
    /// Newest first.
    seen: VecDeque<Vec<f32>>,
    /// The agent's latest different actions, newest first; `token` counts all there have been.
    meant: VecDeque<Action>,
    token: i32,
    pausing: bool,
}

impl<A> Perturbed<A> {
    pub fn new(agent: A, actions: Space, dose: Dose, stream: Stream) -> Self {
        Self {
            agent,
            dose,
            stream,
            tick: 0,
            queue: vec![0; dose.queue_words()],
            seen: VecDeque::new(),
            meant: [actions.rest()].into(),
            token: 0,
            pausing: false,
            actions,
        }
    }

    /// Changes the luck from here on, so that a clone goes its own way.
    pub fn reseed(&mut self, stream: Stream) {
        self.stream = stream;
    }

    fn with_noise(&mut self, action: Action) -> Action {
        let (dose, tick) = (&self.dose, self.tick);
        match (action, &self.actions) {
            (Action::Discrete(action), &Space::Discrete(choices)) => {
                let (key, action, choices) = (self.stream.word(), action as i32, choices as i32);
                Action::Discrete(
                    rules::slip(dose, &mut self.queue, key, tick, action, choices) as u32,
                )
            }
            (Action::Continuous(mut values), Space::Box { low, high }) if dose.noise > 0 => {
                for (index, value) in values.iter_mut().enumerate() {
                    let jolt = rules::jolt(dose, self.stream.number(index as u64).word(), tick);
                    let half_range = (high[index] - low[index]) / 2.0;
                    // An unbounded action has no range to scale by.
                    let scale = if half_range.is_finite() {
                        half_range
                    } else {
                        1.0
                    };
                    *value += scale * jolt as f32 / 65536.0;
                    *value = value.clamp(low[index], high[index]);
                }
                Action::Continuous(values)
            }
            (action, _) => action,
        }
    }
}

impl<A: Agent> Agent for Perturbed<A> {
    fn act(&mut self, observation: &[f32]) -> Action {
        let (dose, key, tick) = (self.dose, self.stream.word(), self.tick);
        self.seen.truncate(dose.oldest());
        self.seen.push_front(observation.to_vec());
        if !self.pausing {
            let age = (rules::age(&dose, key, tick) as usize).min(self.seen.len() - 1);
            let action = self.agent.act(&self.seen[age]);
            if action != self.meant[0] {
                // The queue holds a change for two base lags at most.
                self.meant.truncate(2 * dose.lag as usize + 1);
                self.meant.push_front(action);
                self.token += 1;
            }
        }
        self.pausing = rules::pauses(&dose, &mut self.queue, key, tick, self.token);

        let wanted = if self.pausing { 0 } else { self.token };
        let spacing = matches!(self.actions, Space::Discrete(_)).into();
        let action = match rules::mistime(&dose, &mut self.queue, key, tick, wanted, spacing) {
            0 => self.actions.rest(),
            due => self.meant[(self.token - due) as usize].clone(),
        };
        let action = self.with_noise(action);
        self.tick += 1;
        action
    }
}
