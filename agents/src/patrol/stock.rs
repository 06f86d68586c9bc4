//! The scripts that a search keeps, and the tests that they must pass for that.
//!
//! A script differs in length from the next, so the archives hold its number, not the script.

use super::course::{self, course};
use super::frontier::Frontier;
use super::scoring::{SURE, Scorer};
use super::{Approaches, Atlas, Outcome, Runner, Script};
use crate::qd::{Archive, Elite, Grid, Reevaluation, Status, Unstructured};
use rayon::prelude::*;
use seta_core::{RunError, Stream};
use std::sync::Arc;

/// Episodes that a script first gets, and those for its score.
const SCREEN: usize = 6;
const SCORE: usize = 24;
/// The scripts that each niche hands on.
const FINALISTS: usize = 3;
/// Failed scripts are kept as stepping stones if they went somewhere new.
const STONES: usize = 300;
const STONE_NOVELTY: f64 = 0.08;

pub(super) struct Stock<'a> {
    approaches: &'a Approaches,
    atlas: &'a Atlas<'a>,
    pub scorer: Scorer<'a>,
    finds: Vec<Find>,
    /// By niche. An objective under a half is how far a failure got; for a script that gets through
    /// it is 1 plus a score.
    pub elites: Grid,
    pub stones: Unstructured,
    pub frontier: Frontier,
    /// By niche, the objectives and numbers of the finds that did best in reviews, best first.
    finalists: Vec<Vec<(f64, usize)>>,
}

pub(super) struct Find {
    pub script: Arc<Script>,
    /// An episode in which it failed.
    pub trouble: Option<Outcome>,
}

impl<'a> Stock<'a> {
    pub fn new(
        approaches: &'a Approaches,
        atlas: &'a Atlas,
        runner: &'a Runner,
    ) -> Result<Self, RunError> {
        Ok(Self {
            approaches,
            atlas,
            scorer: Scorer::new(runner, approaches)?,
            finds: Vec::new(),
            elites: approaches.grid(1)?,
            stones: Unstructured::new(1, course::LENGTH, STONE_NOVELTY)?.with_capacity(STONES)?,
            frontier: Frontier::new(atlas, approaches.horizon),
            finalists: vec![Vec::new(); approaches.niches()],
        })
    }

    pub fn find(&self, elite: &Elite) -> &Find {
        &self.finds[number(elite)]
    }

    /// Plays scripts without errors, and those that get through with them. Each test is passed by
    /// few, which keeps the next, dearer one cheap.
    pub fn offer(&mut self, scripts: Vec<Script>, stream: Stream) -> Result<(), RunError> {
        let luck = |purpose| move |number| stream.purpose(purpose).number(number);
        let in_time = scripts
            .into_par_iter()
            .filter(|script| script.finish <= self.approaches.horizon);
        let placed = in_time.map(|script| (self.approaches.niche(&script) as f32, script));
        let mut field: Vec<_> = placed.collect();
        // A niche whose elite hardly ever fails hears only some of its challengers.
        let mut heard = [1.0, SURE, SURE, SURE].into_iter().cycle();
        field.retain(|entrant| Some(self.to_beat(entrant)) < heard.next());

        let outcomes = self
            .scorer
            .flawless(&scripts_of(&field), luck("flawless"))?;
        let mut through = Vec::new();
        for ((niche, script), outcome) in field.into_iter().zip(outcomes) {
            if self.approaches.counts(&outcome) {
                through.push((niche, script));
            } else {
                self.keep_failure(niche, Arc::new(script), outcome)?;
            }
        }

        let mut hopes = self
            .scorer
            .hopes(&scripts_of(&through), SCREEN, luck("screen"))?
            .into_iter();
        through.retain(|entrant| hopes.next() > Some(self.to_beat(entrant)));
        let scores = self
            .scorer
            .scores(&scripts_of(&through), SCORE, luck("score"))?;
        for ((niche, script), score) in through.into_iter().zip(scores) {
            let outcome =
                self.elites
                    .insert(&[self.finds.len() as f32], 1.0 + score.value, &[niche])?;
            if outcome.status != Status::Rejected {
                self.finds.push(Find {
                    script: Arc::new(script),
                    trouble: score.trouble,
                });
            }
        }
        Ok(())
    }

    /// Replaces the elites' lucky scores by fresh ones, and notes those that hold up.
    pub fn review(&mut self, stream: Stream) -> Result<(), RunError> {
        let (review, elites) = (Reevaluation::ask(&self.elites, 1)?, self.elites.elites());
        let passed = elites.iter().filter(|elite| has_succeeded(elite));
        let scripts: Vec<_> = passed.map(|elite| &*self.find(elite).script).collect();
        let mut scores = self
            .scorer
            .scores(&scripts, 2 * SCORE, |number| stream.number(number))?
            .into_iter();
        let objective = |elite: &Elite| {
            let score = has_succeeded(elite).then(|| scores.next()).flatten();
            score.map_or(elite.objective, |score| 1.0 + score.value)
        };
        let objectives: Vec<_> = elites.iter().map(objective).collect();
        let descriptors: Vec<_> = elites.iter().map(|elite| elite.descriptor[0]).collect();
        review.tell(&mut self.elites, &objectives, &descriptors)?;

        let mut elites = self.elites.elites().to_vec();
        for elite in elites.iter_mut().filter(|elite| has_succeeded(elite)) {
            let finalists = &mut self.finalists[elite.cell];
            finalists.retain(|&(_, find)| find != number(elite));
            finalists.push((elite.objective, number(elite)));
            finalists.sort_by(|a, b| b.0.total_cmp(&a.0));
            finalists.truncate(FINALISTS);
            // A better elite that a lucky one pushed out gets its place back.
            if finalists[0].1 != number(elite) {
                (elite.objective, elite.solution[0]) = (finalists[0].0, finalists[0].1 as f32);
                elite.evaluations = 2;
            }
        }
        Ok(self.elites.rebuild(elites)?)
    }

    pub fn finalists(&self) -> impl Iterator<Item = &Script> {
        self.finalists
            .iter()
            .flatten()
            .map(|&(_, find)| &*self.finds[find].script)
    }

    /// Whether the elite leaves little to gain.
    pub fn is_sure(&self, elite: &Elite) -> bool {
        elite.objective + self.scorer.fuss(&self.find(elite).script) > 1.0 + SURE
    }

    /// The score, before its fuss is taken off, that would win a script its niche.
    fn to_beat(&self, (niche, script): &(f32, Script)) -> f64 {
        let elite = self.elites.find(&[*niche]).ok().flatten();
        elite.map_or(0.0, |elite| elite.objective) - 1.0 + self.scorer.fuss(script)
    }

    fn keep_failure(
        &mut self,
        niche: f32,
        script: Arc<Script>,
        outcome: Outcome,
    ) -> Result<(), RunError> {
        let (handle, objective) = (
            [self.finds.len() as f32],
            self.progress(&script, outcome) - self.scorer.fuss(&script),
        );
        let course = course(&script, Some(outcome), self.approaches);
        let outcomes = [
            self.elites.insert(&handle, objective, &[niche])?,
            self.stones.insert(&handle, objective, &course)?,
        ];
        self.frontier
            .note(&script, outcome.tick, self.atlas, self.approaches);
        if outcomes
            .iter()
            .any(|outcome| outcome.status != Status::Rejected)
        {
            self.finds.push(Find {
                script,
                trouble: Some(outcome),
            });
        }
        Ok(())
    }

    /// How far a failure got, from 0 to a half: on the way in, with the task, on the way out.
    fn progress(&self, script: &Script, outcome: Outcome) -> f64 {
        let (site, nearness) = (
            &self.atlas.world().site,
            self.approaches.nearness(script.target, outcome.cell),
        );
        let worked = f64::from(outcome.tick - script.arrival)
            / f64::from(site.ticks(site.targets[script.target].task) + 1);
        if outcome.leg < script.turn {
            0.2 * nearness
        } else if outcome.cell == script.before(script.turn) {
            0.2 + 0.1 * worked.clamp(0.0, 1.0)
        } else {
            0.5 - 0.2 * nearness
        }
    }
}

pub(super) fn has_succeeded(elite: &Elite) -> bool {
    elite.objective > 0.5
}

fn number(elite: &Elite) -> usize {
    elite.solution[0] as usize
}

fn scripts_of(field: &[(f32, Script)]) -> Vec<&Script> {
    field.iter().map(|(_, script)| script).collect()
}
