//! How each generator chooses its steps.

use super::{Running, Walker};
use crate::coverage::aim::{Aim, Spent};
use crate::coverage::luck::Luck;
use crate::coverage::search::{Found, Next, search_with};
use crate::coverage::seeker::Step;
use crate::coverage::tour::tour;
use seta_envs::InputError;
use seta_envs::statechart::{Generator, Model, Move};

/// A random walk that has gained nothing for so many steps is led to the nearest thing it lacks.
const PATIENCE: usize = 1000;

impl Walker<'_> {
    /// None, if the task can get no further.
    pub(super) fn choose(&mut self, running: &mut Running) -> Result<Option<Step>, InputError> {
        if !std::mem::replace(&mut running.has_planned, true) {
            running.planned = self.plan(running)?.into();
        }
        if let Some(step) = running.planned.pop_front() {
            return Ok(Some(step));
        }
        let moves = self.seeker.machine.moves(self.state)?;
        let is_stuck = moves.is_empty() || running.idle >= PATIENCE;
        running.planned = match &running.task.generator {
            Generator::PredefinedPath | Generator::InOrder(_) => {
                running.spent.has_taken_path = running.spent.steps > 0;
                return Ok(None);
            }
            Generator::QuickRandom => self.way_to_any(&mut running.aim)?,
            _ if running.aim.wants_nothing() => Vec::new(),
            Generator::Tour => self.seeker.nearest(self.state, &mut running.aim, 0)?,
            _ if is_stuck => self.seeker.nearest(self.state, &mut running.aim, 0)?,
            _ => Vec::new(),
        }
        .into();
        if let Some(step) = running.planned.pop_front() {
            return Ok(Some(step));
        }
        let is_hopeless = running.aim.wants_nothing() && !running.aim.is_met(Spent::ALL);
        if is_hopeless || running.aim.is_met(running.spent) {
            return Ok(None);
        }
        if moves.is_empty() {
            return Ok((!self.test().is_empty()).then_some(None));
        }
        self.is_shortest = false;
        let index = match running.task.generator {
            Generator::WeightedRandom => {
                weighted(self.seeker.machine.model(), &moves, &mut self.luck)
            }
            _ => self.luck.below(moves.len()),
        };
        Ok(Some(Some(moves[index])))
    }

    /// The steps of a generator that knows them all beforehand.
    fn plan(&mut self, running: &Running) -> Result<Vec<Step>, InputError> {
        let model = self.seeker.machine.model().clone();
        let moves = match &running.task.generator {
            Generator::Tour => {
                let tour = tour(&mut self.seeker, self.state, &running.aim, &mut self.luck)?;
                self.is_shortest &= tour.is_shortest;
                return Ok(tour.steps);
            }
            Generator::InOrder(names) => {
                let edges = names.iter().map(|name| model.edges_named(name));
                let edges = edges.collect::<Result<Vec<_>, _>>()?;
                let next = |_: &_, done: usize, one: Move, _| match done
                    + usize::from(edges[done].contains(&one.edge))
                {
                    done if done == edges.len() => Next::Done,
                    done => Next::On(done),
                };
                match search_with(
                    self.seeker.machine,
                    (self.state, 0),
                    self.seeker.limit,
                    0,
                    next,
                )? {
                    Found::Way(moves) => moves,
                    _ => Vec::new(),
                }
            }
            Generator::PredefinedPath => self.predefined(&model, running.task.parts[0].0)?,
            _ => return Ok(Vec::new()),
        };
        Ok(moves.into_iter().map(Some).collect())
    }

    fn predefined(
        &mut self,
        model: &Model,
        diagram: Option<usize>,
    ) -> Result<Vec<Move>, InputError> {
        let mut diagrams = model.diagrams.iter().enumerate();
        let own = diagrams
            .find(|(index, own)| diagram.is_none_or(|one| one == *index) && !own.path.is_empty());
        let (_, own) =
            own.ok_or_else(|| model.fault("there is no `predefinedPathEdgeIds` to follow"))?;
        let (mut state, mut moves) = (self.state, Vec::new());
        for (index, &edge) in own.path.iter().enumerate() {
            let one = self.seeker.machine.follow(state, edge)?.ok_or_else(|| {
                let (step, name) = (index + 1, model.edges[edge].title());
                InputError::new(
                    &own.file,
                    format!("step {step} of the predefined path, `{name}`, cannot be taken there"),
                )
            })?;
            state = one.to;
            moves.push(one);
        }
        Ok(moves)
    }

    /// The way to something wanted, chosen at random.
    fn way_to_any(&mut self, aim: &mut Aim) -> Result<Vec<Step>, InputError> {
        let wanted = aim.wanted();
        let Some(&mark) = wanted.get(self.luck.below(wanted.len())) else {
            return Ok(Vec::new());
        };
        match self.seeker.glance(self.state, mark)? {
            Some(moves) => Ok(moves.into_iter().map(Some).collect()),
            None => self.seeker.nearest(self.state, aim, 0),
        }
    }
}

/// Edges without a weight share what the others leave of 1.
fn weighted(model: &Model, moves: &[Move], luck: &mut Luck) -> usize {
    let weights = || moves.iter().map(|one| model.edges[one.edge].weight);
    let unweighted = weights().filter(|&weight| weight == 0.0).count();
    let share = (1.0 - weights().sum::<f64>()).max(0.0) / unweighted.max(1) as f64;
    let chances = || weights().map(|weight| if weight == 0.0 { share } else { weight });
    let mut left = luck.fraction() * chances().sum::<f64>();
    let drawn = chances().position(|chance| {
        left -= chance;
        left < 0.0
    });
    drawn.unwrap_or(moves.len() - 1)
}
