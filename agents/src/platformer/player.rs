//! The two players that need no training, and how each is readied for a level.

use super::solver::{PASSES, search};
use super::table::Table;
use super::{Crew, Verdict, guide};
use seta_core::{Behaviour, Errors, RunError, Stream, Trial};
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::{at, status};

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

    fn populate(&self, Solved { stage, solution }: &Solved) -> Result<Crew, RunError> {
        let mut table = Table::new(stage, solution);
        let mut known = table.guide();
        let flawless = Trial::new(Errors::NONE, Stream::new(0));
        let (mut route, code, played) =
            Crew::new(stage, known.clone(), Vec::new()).play(flawless)?;
        let mut steps = played;
        if code != status::CLEARED {
            route = mend(stage, &route, &mut steps).unwrap_or_else(|| solution.clone());
            table.learn(&route);
            known = table.guide();
            guide::amend(&mut known, |guide| guide.by_heart = 1);
        }
        if *self == Self::Replay {
            known = guide::blank(stage, true);
        }
        guide::add_route(&mut known, stage, &route);
        let mut crew = Crew::new(stage, known, route);
        crew.steps = steps + table.steps;
        Ok(crew)
    }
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
        let found = search(stage, &failed[..furthest.1.saturating_sub(back)], PASSES[0]);
        *steps += found.steps;
        (found.verdict == Verdict::Solved).then_some(found.inputs)
    })
}
