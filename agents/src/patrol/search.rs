//! The search for intruders: MAP-Elites over scripts, which learns from episodes alone.
//!
//! A script differs in length from the next, so the archives hold its number, not the script.

use super::approaches::SLOTS;
use super::breed::Breeder;
use super::frontier::{Foothold, Frontier};
use super::hasten::hasten;
use super::polish::polish;
use super::runner::share;
use super::{Approaches, Atlas, Outcome, Runner, Script, Sortie};
use crate::perturb::Dose;
use crate::qd::{Archive, Axis, Elite, Grid, Reevaluation, Status, Unstructured};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rayon::prelude::*;
use seta_core::{Errors, RunError, Stream};
use seta_envs::patrol::Watcher;
use std::sync::Arc;

const BATCH: usize = 256;
/// The share of a batch that goes on from the frontier while nobody has got through.
const EXPLORING: f64 = 0.8;
/// The times at which each cheapest way is first tried.
const FIRST_TIMES: usize = 16;
/// The niche to work on is the weakest or the strongest of this many.
const RIVALS: usize = 4;
/// Elites are played again after this many batches.
const REVIEW_EVERY: usize = 12;
/// Episodes that a script first gets, and how far they may fall short of the elite's score.
const SCREEN: usize = 6;
const SCREEN_MARGIN: f64 = 0.12;
/// Episodes for a score. A further quarter, with larger errors, tells sure scripts apart.
const SCORE: usize = 24;
const HARSH_SHARE: f64 = 0.1;
/// What each leg takes from an objective, and what a whole horizon inside the site does.
const PER_LEG: f64 = 2e-4;
const PER_HORIZON: f64 = 1e-2;
/// A score above this leaves little to gain.
const SURE: f64 = 0.98;
/// The scripts that each niche hands on, and the niches whose best is fine-tuned.
const FINALISTS: usize = 3;
const POLISHED: usize = 2;
/// Each script is also handed on hastened, with no margin and with one of this many seconds.
const MARGIN: f64 = 1.0;
/// Failed scripts are kept as stepping stones if they went somewhere new.
const STONES: usize = 300;
const STONE_NOVELTY: f64 = 0.08;

pub struct Search<'a> {
    approaches: &'a Approaches,
    atlas: &'a Atlas<'a>,
    runner: &'a Runner,
    stream: Stream,
    /// Batches so far.
    round: u64,
    doses: [Dose; 2],
    finds: Vec<Find>,
    /// By niche. An objective under 1 is how far a failure got; one over it is 1 plus a score.
    elites: Grid,
    stones: Unstructured,
    frontier: Frontier,
    /// By niche, the finds that did best in reviews, best first.
    finalists: Vec<Vec<(f64, usize)>>,
}

struct Find {
    script: Arc<Script>,
    trouble: Option<Outcome>,
}

/// What a search ends with.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// A few for each niche that got through without errors.
    pub successes: Vec<Script>,
    /// For each other niche, the one that got furthest.
    pub attempts: Vec<Script>,
}

impl<'a> Search<'a> {
    pub fn new(
        approaches: &'a Approaches,
        atlas: &'a Atlas,
        runner: &'a Runner,
        stream: Stream,
    ) -> Result<Self, RunError> {
        let (niches, errors) = (approaches.niches(), approaches.errors());
        let harsh = Errors {
            pause: 3.0 * errors.pause,
            noise: (2.0 * errors.noise).min(1.0),
            ..errors
        };
        Ok(Self {
            approaches,
            atlas,
            runner,
            stream,
            round: 0,
            doses: [runner.dose(errors)?, runner.dose(harsh)?],
            finds: Vec::new(),
            elites: Grid::new(1, &[Axis::new(-0.5..=niches as f32 - 0.5, niches)])?,
            stones: Unstructured::new(1, super::course::LENGTH, STONE_NOVELTY)?
                .with_capacity(STONES)?,
            frontier: Frontier::new(atlas, approaches.horizon),
            finalists: vec![Vec::new(); niches],
        })
    }

    /// Starts from the cheapest ways and any `seeds`, and breeds for some batches, or until every niche
    /// has an intruder that never fails. `progress` is called after each batch.
    pub fn run(
        mut self,
        seeds: &[Script],
        batches: usize,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Findings, RunError> {
        self.start(seeds)?;
        let mut settled = false;
        for batch in 1..=batches {
            if !settled {
                self.generation()?;
                if batch % REVIEW_EVERY == 0 {
                    self.review()?;
                    let sure = self.elites.elites().iter().filter(|elite| {
                        elite.objective + self.fuss(&self.finds[number(elite)].script) > 1.0 + SURE
                    });
                    settled = sure.count() == self.approaches.niches();
                }
            }
            progress();
        }
        self.review()?;
        let script = |find: usize| Script::clone(&self.finds[find].script);
        let failed = self
            .elites
            .elites()
            .iter()
            .filter(|elite| !has_succeeded(elite));
        let finalists = self
            .finalists
            .iter()
            .flatten()
            .map(|&(_, find)| script(find));
        let mut successes: Vec<_> = finalists
            .chain(self.polished(batches.div_ceil(8))?)
            .collect();
        let certain = self.runner.world.assuming(Watcher::is_certain);
        let margins = [0, certain.site.ticks(MARGIN).max(1)];
        let hastened = successes
            .par_iter()
            .flat_map_iter(|script| margins.map(|margin| hasten(script, &certain, margin)));
        successes.extend(hastened.collect::<Vec<_>>());
        Ok(Findings {
            successes,
            attempts: failed.map(|elite| script(number(elite))).collect(),
        })
    }

    /// The same search without seeds, up to the first script that gets through.
    pub fn run_until_through(mut self, batches: usize) -> Result<Option<Script>, RunError> {
        self.start(&[])?;
        for _ in 0..batches {
            if !self.elites.best().is_some_and(has_succeeded) {
                self.generation()?;
            }
        }
        let best = self.elites.best().filter(|best| has_succeeded(best));
        Ok(best.map(|best| Script::clone(&self.finds[number(best)].script)))
    }

    /// Each cheapest way is tried at several times in each slot.
    fn start(&mut self, seeds: &[Script]) -> Result<(), RunError> {
        let sneaks = self.approaches.sneaks(self.atlas);
        let luck = &mut Breeder::new(self.atlas, self.stream.purpose("start")).luck;
        let half = self.approaches.window / SLOTS as i32 / 2;
        let retimed = sneaks.iter().cycle().take(FIRST_TIMES * sneaks.len());
        let retimed =
            retimed.map(|sneak| sneak.shifted(luck.random_range(-half..=half).max(-sneak.start)));
        self.offer(
            seeds
                .iter()
                .cloned()
                .chain(self.approaches.dashes())
                .chain(retimed)
                .collect(),
        )
    }

    fn generation(&mut self) -> Result<(), RunError> {
        let stream = self.stream.purpose("breeding").number(self.round);
        let luck = &mut Breeder::new(self.atlas, stream.purpose("frontier")).luck;
        let open = self
            .elites
            .elites()
            .iter()
            .filter(|elite| has_succeeded(elite))
            .count();
        let shut = 1.0 - open as f64 / self.approaches.niches() as f64;
        let exploring = if open == 0 {
            EXPLORING
        } else {
            EXPLORING * shut / 2.0
        };
        let foothold = |_| {
            luck.random_bool(exploring)
                .then(|| self.frontier.pick(luck))
                .flatten()
        };
        let footholds: Vec<_> = (0..BATCH).map(foothold).collect();
        let child = |(child, foothold): (usize, Option<Foothold>)| {
            let stream = stream.number(child as u64);
            let Some(Foothold { script, tick, .. }) = foothold else {
                return self.breed(stream);
            };
            Breeder::new(self.atlas, stream).explore(&script, tick, self.approaches.window)
        };
        self.offer(
            footholds
                .into_par_iter()
                .enumerate()
                .filter_map(child)
                .collect(),
        )
    }

    /// Works on one niche: most often a weak one, for the openness, or else one of the best, for
    /// the vulnerability.
    fn breed(&self, stream: Stream) -> Option<Script> {
        let (mut breeder, window) = (Breeder::new(self.atlas, stream), self.approaches.window);
        let luck = &mut breeder.luck;
        let elites = self.elites.elites();
        let rivals: Vec<_> = (0..RIVALS).filter_map(|_| elites.choose(luck)).collect();
        let by_objective = |a: &&&Elite, b: &&&Elite| a.objective.total_cmp(&b.objective);
        let strong = *rivals.iter().max_by(by_objective)?;
        let favours_strong =
            strong.objective < 1.0 + SURE / 2.0 || !rivals.iter().any(|elite| has_succeeded(elite));
        let elite = if luck.random_bool(if favours_strong { 0.5 } else { 0.1 }) {
            strong
        } else {
            rivals.iter().min_by(by_objective)?
        };

        let mut parent = &self.finds[number(elite)];
        match luck.random_range(0..100) {
            0..4 => {
                let target = luck.random_range(0..self.atlas.world().site.targets.len());
                let start = luck.random_range(0..=window);
                return breeder.fresh(target, start);
            }
            // What works from this side at another time may work at this one.
            4..40 => {
                let kin = elites
                    .iter()
                    .filter(|other| other.cell / SLOTS == elite.cell / SLOTS);
                let kin = kin
                    .filter(|other| other.objective > elite.objective)
                    .choose(luck);
                if let Some(kin) = kin {
                    return breeder.reschedule(
                        &self.finds[number(kin)].script,
                        self.approaches.slot(elite.cell),
                    );
                }
            }
            40..55 if !has_succeeded(elite) => {
                parent = &self.finds[number(self.stones.sample(stream.purpose("stone"))?)];
            }
            _ => {}
        }
        let child = breeder.vary(&parent.script, parent.trouble, window)?;
        if breeder.luck.random_bool(0.25) {
            return breeder.vary(&child, None, window);
        }
        Some(child)
    }

    /// Plays scripts without errors, and those that get through with them. Each test is passed by
    /// few, which keeps the next, dearer one cheap.
    fn offer(&mut self, mut scripts: Vec<Script>) -> Result<(), RunError> {
        self.round += 1;
        let stream = self.stream.purpose("episodes").number(self.round);
        let horizon = self.approaches.horizon;
        scripts.retain(|script| script.finish <= horizon);
        let niches: Vec<_> = scripts
            .par_iter()
            .map(|script| self.approaches.niche(script))
            .collect();
        let to_beat = |index: usize| {
            let elite = self.elites.find(&[niches[index] as f32]).ok().flatten();
            elite.map_or(0.0, |elite| elite.objective) - 1.0 + self.fuss(&scripts[index])
        };
        let play = |indices: &[usize], dose, purpose, episodes| {
            let sortie = |&index: &usize| Sortie {
                script: &scripts[index],
                dose,
                stream: stream.purpose(purpose).number(index as u64),
                episodes,
            };
            self.runner
                .play(&indices.iter().map(sortie).collect::<Vec<_>>())
        };

        // A niche whose elite hardly ever fails hears only some of its challengers.
        let heard = |&index: &usize| to_beat(index) < if index % 4 == 0 { 1.0 } else { SURE };
        let all: Vec<_> = (0..scripts.len()).filter(heard).collect();
        let (mut through, mut results) = (Vec::new(), Vec::new());
        for (&index, outcomes) in all.iter().zip(play(&all, Dose::default(), "flawless", 1)?) {
            match outcomes[0] {
                outcome if !outcome.succeeded() => {
                    results.push((
                        index,
                        self.progress(&scripts[index], outcome),
                        Some(outcome),
                    ));
                }
                outcome if outcome.tick <= horizon => through.push(index),
                _ => {}
            }
        }
        let screened = through
            .iter()
            .zip(play(&through, self.doses[0], "screen", SCREEN)?);
        let hopeful = screened
            .filter(|&(&index, ref outcomes)| share(outcomes) + SCREEN_MARGIN > to_beat(index));
        let hopeful: Vec<_> = hopeful.map(|(&index, _)| index).collect();
        let scored = self.score(
            &hopeful
                .iter()
                .map(|&index| &scripts[index])
                .collect::<Vec<_>>(),
            SCORE,
            stream,
        )?;
        results.extend(
            hopeful
                .iter()
                .zip(scored)
                .map(|(&index, (score, trouble))| (index, 1.0 + score, trouble)),
        );

        for (index, objective, trouble) in results {
            let (script, handle) = (Arc::new(scripts[index].clone()), [self.finds.len() as f32]);
            let objective = objective - self.fuss(&script);
            let mut kept = self
                .elites
                .insert(&handle, objective, &[niches[index] as f32])?
                .status
                != Status::Rejected;
            if let (Some(outcome), false) = (trouble, through.contains(&index)) {
                let course = super::course::course(&script, Some(outcome), self.approaches);
                kept |= self.stones.insert(&handle, objective, &course)?.status != Status::Rejected;
                self.frontier
                    .note(&script, outcome.tick, self.atlas, self.approaches);
            }
            if kept {
                self.finds.push(Find { script, trouble });
            }
        }
        Ok(())
    }

    /// From 0 to 1, each with one of the episodes that failed.
    fn score(
        &self,
        scripts: &[&Script],
        episodes: usize,
        stream: Stream,
    ) -> Result<Vec<(f64, Option<Outcome>)>, RunError> {
        let sorties = (0..).zip(scripts).flat_map(|(index, script)| {
            let stream = stream.purpose("score").number(index);
            [(self.doses[0], episodes), (self.doses[1], episodes / 4)].map(|(dose, episodes)| {
                Sortie {
                    script,
                    dose,
                    stream,
                    episodes,
                }
            })
        });
        let outcomes = self.runner.play(&sorties.collect::<Vec<_>>())?;
        let score = |[usual, harsh]: &[Vec<Outcome>; 2]| {
            let trouble = usual
                .iter()
                .chain(harsh)
                .find(|outcome| !outcome.succeeded());
            (
                (1.0 - HARSH_SHARE) * share(usual) + HARSH_SHARE * share(harsh),
                trouble.copied(),
            )
        };
        Ok(outcomes.as_chunks().0.iter().map(score).collect())
    }

    /// Of two scripts that do as well, the simpler and shorter is the better.
    fn fuss(&self, script: &Script) -> f64 {
        let time = f64::from(script.finish - script.start) / f64::from(self.approaches.horizon);
        (PER_LEG * script.legs.len() as f64 + PER_HORIZON * time).min(0.25)
    }

    /// How far a failure got, from 0 to 0.5.
    fn progress(&self, script: &Script, outcome: Outcome) -> f64 {
        let nearness = self.approaches.nearness(script.target, outcome.cell);
        let task = self
            .atlas
            .world()
            .site
            .ticks(self.atlas.world().site.targets[script.target].task);
        let worked = f64::from(outcome.tick - script.arrival) / f64::from(task + 1);
        match (
            outcome.leg >= script.turn,
            outcome.cell == script.before(script.turn),
        ) {
            (false, _) => 0.2 * nearness,
            (true, true) => 0.2 + 0.1 * worked.clamp(0.0, 1.0),
            (true, false) => 0.5 - 0.2 * nearness,
        }
    }

    /// Replaces the elites' lucky scores by fresh ones, and notes those that hold up.
    fn review(&mut self) -> Result<(), RunError> {
        let review = Reevaluation::ask(&self.elites, 1)?;
        let elites = self.elites.elites();
        let passed = elites.iter().filter(|elite| has_succeeded(elite));
        let scripts: Vec<_> = passed
            .map(|elite| &*self.finds[number(elite)].script)
            .collect();
        self.round += 1;
        let scores = self.score(
            &scripts,
            2 * SCORE,
            self.stream.purpose("review").number(self.round),
        )?;
        let mut fresh = scripts
            .iter()
            .zip(scores)
            .map(|(script, (score, _))| 1.0 + score - self.fuss(&script));
        let objective = |elite: &Elite| {
            has_succeeded(elite)
                .then(|| fresh.next())
                .flatten()
                .unwrap_or(elite.objective)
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
            // A better elite that a lucky one pushed out gets its place back, and is reviewed anew.
            if finalists[0].1 != number(elite) {
                (elite.objective, elite.solution[0]) = (finalists[0].0, finalists[0].1 as f32);
                elite.evaluations = 2;
            }
        }
        Ok(self.elites.rebuild(elites)?)
    }

    /// Fine-tunes the best few scripts, since the best alone decides the vulnerability.
    fn polished(&self, rounds: usize) -> Result<Vec<Script>, RunError> {
        let mut best: Vec<_> = self
            .finalists
            .iter()
            .filter_map(|niche| niche.first())
            .collect();
        best.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut polished = Vec::new();
        for &&(objective, find) in best.iter().take(POLISHED) {
            let script = &self.finds[find].script;
            if objective + self.fuss(script) > 1.0 + SURE {
                break;
            }
            let stream = self.stream.purpose("polish").number(find as u64);
            polished.extend(polish(
                script,
                self.approaches,
                self.atlas,
                self.runner,
                rounds,
                stream,
            )?);
        }
        Ok(polished)
    }
}

fn number(elite: &Elite) -> usize {
    elite.solution[0] as usize
}

/// Failures stay under a half, and fuss never takes a success down to it.
fn has_succeeded(elite: &Elite) -> bool {
    elite.objective > 0.5
}
