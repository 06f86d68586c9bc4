//! The two players that need no training, and how each is readied for a level.

use super::solver::{PASSES, search, solve};
use super::table::Table;
use super::{Crew, Memory, Verdict, guide};
use seta_core::{Behaviour, Errors, RunError, Stream, Trial};
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::{at, button, status};

/// A level with inputs that clear it.
#[derive(Clone, Debug)]
pub struct Solved {
    pub stage: Stage,
    pub solution: Vec<i32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Player {
    /// Looks, plans for safety, acts and corrects.
    #[default]
    Planner,
    /// Plays one solution open-loop. That solution is the planner's, which grazes less than the
    /// solver's does.
    Replay,
}

impl Behaviour<Solved> for Player {
    type Population = Crew;

    fn populate(&self, level: &Solved) -> Result<Crew, RunError> {
        self.ready(level, None)
    }
}

impl Player {
    /// As [`Behaviour::populate`], but sooner if `memory` has a level that is much like this one.
    pub fn ready(&self, level: &Solved, memory: Option<&Memory>) -> Result<Crew, RunError> {
        let (stage, mut steps) = (&level.stage, 0);
        let mut table = Table::new(stage, &level.solution, memory);
        let mut known = table.guide();
        let (route, by_heart) = route(level, &known, &mut steps)?;
        if by_heart {
            table.learn(&route);
            known = table.guide();
            guide::amend(&mut known, |guide| guide.by_heart = 1);
        }
        if *self == Self::Replay {
            known = guide::blank(stage, true);
        }
        guide::add_route(&mut known, stage, &route);
        let mut crew = Crew::new(stage, known, route);
        crew.steps = steps + table.tries.steps;
        if let Some(memory) = memory {
            memory.keep(table.tries);
        }
        Ok(crew)
    }
}

/// Inputs that clear the level, and whether it took a search to find them.
///
/// Coyote time is to save a player, and not to send it another way, which might be the harder. So
/// the route is that of the level without it, wherever that one serves.
fn route(level: &Solved, known: &[i32], steps: &mut u64) -> Result<(Vec<i32>, bool), RunError> {
    let strict = level.stage.without_coyote_time();
    for stage in strict.iter().chain([&level.stage]) {
        let flawless = Trial::new(Errors::NONE, Stream::new(0));
        let (play, code, played) = Crew::new(stage, known.to_vec(), Vec::new()).play(flawless)?;
        *steps += played;
        let searched = code != status::CLEARED;
        let route = match searched {
            false => Some(play),
            true => mend(stage, &play, steps).or_else(|| {
                let found = (!std::ptr::eq(stage, &level.stage)).then(|| solve(stage))?;
                *steps += found.steps;
                Some(found.inputs)
            }),
        };
        if let Some(route) = route.and_then(|route| carried_over(&route, stage, &level.stage)) {
            return Ok((route, searched));
        }
    }
    Ok((level.solution.clone(), true))
}

/// A route of one stage, if it also clears another once the presses are left out that do nothing in
/// the first but would be a jump in the second.
fn carried_over(route: &[i32], from: &Stage, to: &Stage) -> Option<Vec<i32>> {
    let (mut meant, mut state, mut inputs) = (from.start(), to.start(), Vec::new());
    for &held in route {
        if state[at::STATUS] == status::RUNNING {
            let mut tried = state.clone();
            from.step(&mut meant, held);
            to.step(&mut tried, held);
            let is_astray = tried[at::Y] != meant[at::Y];
            inputs.push(if is_astray {
                held & !button::JUMP
            } else {
                held
            });
            to.step(&mut state, inputs[inputs.len() - 1]);
        }
    }
    (state[at::STATUS] == status::CLEARED).then_some(inputs)
}

/// A solution that keeps as much of a failed play as search can go on from.
fn mend(stage: &Stage, failed: &[i32], steps: &mut u64) -> Option<Vec<i32>> {
    let mut furthest = (0, 0);
    stage.play(failed, |frame, _, state| {
        let progress = state[at::PROGRESS];
        furthest = if progress > furthest.0 {
            (progress, frame)
        } else {
            furthest
        };
    });
    [30, 120].into_iter().find_map(|back| {
        let opening = &failed[..furthest.1.saturating_sub(back)];
        let found = search(stage, opening, PASSES[0], || false);
        *steps += found.steps;
        (found.verdict == Verdict::Solved).then_some(found.inputs)
    })
}
