//! The errors around a black box.

use super::lapses::Lapses;
use super::{Blur, Dose};
use seta_core::{Action, Agent, Space, Stream};

/// Any agent, with errors. It sees nothing but the observations and actions that pass through it.
#[derive(Clone, Debug)]
pub struct Perturbed<A> {
    agent: A,
    actions: Space,
    lapses: Lapses,
    seen: Vec<f32>,
}

impl<A> Perturbed<A> {
    pub fn new(agent: A, actions: Space, dose: Dose, stream: Stream) -> Self {
        Self {
            agent,
            lapses: Lapses::new(dose, &actions, stream),
            seen: Vec::new(),
            actions,
        }
    }

    /// With observation noise as well.
    pub fn blurred(mut self, blur: Blur) -> Self {
        self.lapses.blur = Some(blur);
        self
    }

    /// Changes the luck from here on, so that a clone goes its own way.
    pub fn reseed(&mut self, stream: Stream) {
        self.lapses.stream = stream;
    }
}

impl<A: Agent> Agent for Perturbed<A> {
    fn act(&mut self, observation: &[f32]) -> Action {
        observation.clone_into(&mut self.seen);
        self.lapses.see(&mut self.seen);
        let meant = match self.lapses.is_pausing() {
            true => self.actions.rest(),
            false => self.agent.act(&self.seen),
        };
        let mut action = meant.into_numbers();
        action.resize(self.actions.dimensions(), 0.0);
        self.lapses.carry_out(&self.actions, &mut action);
        match self.actions {
            Space::Discrete(_) => Action::Discrete(action[0] as u32),
            Space::Box { .. } => Action::Continuous(action),
        }
    }
}
