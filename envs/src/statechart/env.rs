//! A model as a world, in which an agent is to take every transition.

use super::{Machine, Model, Move, State};
use crate::InputError;
use seta_core::{Action, Ending, Env, Space, Step};
use std::rc::Rc;
use std::sync::Arc;

/// An episode has so many steps for each edge.
const STEPS_AN_EDGE: usize = 10;

/// Action 0 does nothing, and action `n` takes edge `n - 1` if it can be taken. An agent sees a 1
/// for each vertex that it is in, each edge that it can take, and each that it has taken.
pub struct Statechart {
    machine: Machine,
    state: State,
    moves: Rc<[Move]>,
    first_moves: Rc<[Move]>,
    taken: Vec<bool>,
    left: usize,
    steps: usize,
}

impl Statechart {
    pub fn new(model: Arc<Model>) -> Result<Self, InputError> {
        let (edges, mut machine) = (model.edges.len(), Machine::new(model)?);
        let moves = machine.moves(machine.start())?;
        Ok(Self {
            state: machine.start(),
            first_moves: moves.clone(),
            moves,
            machine,
            taken: vec![false; edges],
            left: edges,
            steps: 0,
        })
    }
}

impl Env for Statechart {
    fn observation_space(&self) -> Space {
        let count = self.machine.model().vertices.len() + 2 * self.taken.len();
        Space::Box {
            low: vec![0.0; count],
            high: vec![1.0; count],
        }
    }

    fn action_space(&self) -> Space {
        Space::Discrete(self.taken.len() as u32 + 1)
    }

    fn reset(&mut self, _seed: Option<u64>) {
        (self.state, self.moves) = (self.machine.start(), self.first_moves.clone());
        self.taken.fill(false);
        (self.left, self.steps) = (self.taken.len(), 0);
    }

    fn step(&mut self, action: &Action) -> Step {
        self.steps += 1;
        let is_chosen = |one: &&Move| *action == Action::Discrete(one.edge as u32 + 1);
        let (mut is_new, mut fault) = (false, None);
        if let Some(&Move { edge, to }) = self.moves.iter().find(is_chosen) {
            is_new = !std::mem::replace(&mut self.taken[edge], true);
            self.left -= usize::from(is_new);
            self.state = to;
            match self.machine.moves(to) {
                Ok(moves) => self.moves = moves,
                Err(error) => fault = Some(Ending::Failure(error.to_string())),
            }
        }
        let ending = match self.left {
            0 => Some(Ending::Success),
            _ if self.moves.is_empty() => Some(Ending::Failure("dead end".to_owned())),
            _ => (self.steps >= STEPS_AN_EDGE * self.taken.len()).then_some(Ending::OutOfTime),
        };
        Step {
            reward: f32::from(is_new),
            ending: fault.or(ending),
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        observation.fill(0.0);
        let model = self.machine.model();
        let (vertices, edges) = observation.split_at_mut(model.vertices.len());
        let (open, taken) = edges.split_at_mut(self.taken.len());
        for vertex in model.active(self.state.place()) {
            vertices[vertex] = 1.0;
        }
        self.moves.iter().for_each(|one| open[one.edge] = 1.0);
        for (seen, &is_taken) in taken.iter_mut().zip(&self.taken) {
            *seen = is_taken.into();
        }
    }
}
