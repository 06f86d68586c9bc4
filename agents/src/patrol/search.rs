//! The search for intruders: MAP-Elites over scripts, which learns from episodes alone.

use super::approaches::SLOTS;
use super::breed::Breeder;
use super::frontier::Foothold;
use super::hasten::hasten;
use super::polish::Polisher;
use super::stock::{Stock, has_succeeded};
use super::{Approaches, Atlas, Runner, Script};
use crate::qd::{Archive, Elite};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use seta_core::{RunError, Stream};
use seta_envs::patrol::Watcher;

const BATCH: usize = 256;
/// The share of a batch that goes on from the frontier while nobody has got through.
const EXPLORING: f64 = 0.8;
/// The times at which each cheapest way is first tried.
const FIRST_TIMES: usize = 16;
/// The niche to work on is the weakest or the strongest of this many.
const RIVALS: usize = 4;
/// Elites are played again after this many batches.
const REVIEW_EVERY: usize = 12;
/// The niches whose elites are fine-tuned at the end, and the batches that earn that one round.
const POLISHED: usize = 2;
const BATCHES_A_ROUND: usize = 12;
/// Each script is also handed on hastened, with no margin and with one of this many seconds.
const MARGIN: f64 = 1.0;

pub struct Search<'a> {
    approaches: &'a Approaches,
    atlas: &'a Atlas<'a>,
    stock: Stock<'a>,
    stream: Stream,
}

/// What a search ends with.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// A few for each niche in which any got through without errors.
    pub successes: Vec<Script>,
    /// For each other niche, the one that got furthest.
    pub attempts: Vec<Script>,
}

impl<'a> Search<'a> {
    /// `atlas` and `runner` must be of one world.
    pub fn new(
        approaches: &'a Approaches,
        atlas: &'a Atlas,
        runner: &'a Runner,
        stream: Stream,
    ) -> Result<Self, RunError> {
        Ok(Self {
            approaches,
            atlas,
            stock: Stock::new(approaches, atlas, runner)?,
            stream,
        })
    }

    /// Starts from the cheapest ways and any `seeds`, and breeds for some batches, or until every
    /// niche has an intruder that hardly ever fails. `progress` is called for each batch.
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
                self.generation(batch)?;
                if batch % REVIEW_EVERY == 0 {
                    self.stock
                        .review(self.stream.purpose("review").number(batch as u64))?;
                    let sure = self.elites().filter(|elite| self.stock.is_sure(elite));
                    settled = sure.count() == self.approaches.niches();
                }
            }
            progress();
        }
        self.stock.review(self.stream.purpose("last review"))?;
        self.findings(batches.div_ceil(BATCHES_A_ROUND))
    }

    /// The same search without seeds, up to the first script that gets through.
    pub fn run_until_through(mut self, batches: usize) -> Result<Option<Script>, RunError> {
        self.start(&[])?;
        for batch in 1..=batches {
            if !self.elites().any(has_succeeded) {
                self.generation(batch)?;
            }
        }
        Ok(self
            .elites()
            .find(|elite| has_succeeded(elite))
            .map(|elite| self.script(elite).clone()))
    }

    fn elites(&self) -> impl Iterator<Item = &Elite> {
        self.stock.elites.elites().iter()
    }

    fn script(&self, elite: &Elite) -> &Script {
        &self.stock.find(elite).script
    }

    /// Each cheapest way is tried at several times in each slot.
    fn start(&mut self, seeds: &[Script]) -> Result<(), RunError> {
        let (sneaks, stream) = (
            self.approaches.sneaks(self.atlas),
            self.stream.purpose("start"),
        );
        let luck = &mut Breeder::new(self.atlas, stream).luck;
        let half = self.approaches.window / SLOTS as i32 / 2;
        let retime =
            |sneak: &Script| sneak.shifted(luck.random_range(-half..=half).max(-sneak.start));
        let mut scripts = [seeds, &self.approaches.dashes()].concat();
        scripts.extend(
            sneaks
                .iter()
                .cycle()
                .take(FIRST_TIMES * sneaks.len())
                .map(retime),
        );
        self.stock.offer(scripts, stream)
    }

    fn generation(&mut self, batch: usize) -> Result<(), RunError> {
        let stream = self.stream.purpose("breeding").number(batch as u64);
        let luck = &mut Breeder::new(self.atlas, stream.purpose("frontier")).luck;
        let open = self.elites().filter(|elite| has_succeeded(elite)).count();
        let shut = 1.0 - open as f64 / self.approaches.niches() as f64;
        let exploring = EXPLORING * if open == 0 { 1.0 } else { shut / 2.0 };
        let frontier = &mut self.stock.frontier;
        let foothold = |_| {
            luck.random_bool(exploring)
                .then(|| frontier.pick(luck))
                .flatten()
        };
        let footholds: Vec<_> = (0..BATCH).map(foothold).collect();

        let child = |(number, foothold): (usize, Option<Foothold>)| {
            let stream = stream.number(number as u64);
            let Some(Foothold { script, tick, .. }) = foothold else {
                return self.breed(stream);
            };
            Breeder::new(self.atlas, stream).explore(&script, tick, self.approaches.window)
        };
        let children = footholds
            .into_par_iter()
            .enumerate()
            .filter_map(child)
            .collect();
        self.stock.offer(children, stream.purpose("episodes"))
    }

    /// Works on one niche: a weak one for the openness, or a strong one for the vulnerability, if
    /// that is far from settled.
    fn breed(&self, stream: Stream) -> Option<Script> {
        let (mut breeder, window) = (Breeder::new(self.atlas, stream), self.approaches.window);
        let luck = &mut breeder.luck;
        let mut rivals: Vec<_> = (0..RIVALS)
            .filter_map(|_| self.stock.elites.elites().choose(luck))
            .collect();
        rivals.sort_by(|a, b| a.objective.total_cmp(&b.objective));
        let (weak, strong) = (*rivals.first()?, *rivals.last()?);
        let favour = if strong.objective < 1.5 { 0.5 } else { 0.1 };
        let elite = if luck.random_bool(favour) {
            strong
        } else {
            weak
        };

        let mut parent = self.stock.find(elite);
        let better = |is_kin: &dyn Fn(usize) -> bool| -> Vec<&Script> {
            let kin = self
                .elites()
                .filter(|kin| is_kin(kin.cell) && kin.objective > elite.objective);
            kin.map(|kin| self.script(kin)).collect()
        };
        match luck.random_range(0..100) {
            0..4 => {
                let target = luck.random_range(0..self.atlas.world().site.targets.len());
                let start = luck.random_range(0..=window);
                return breeder.fresh(target, start);
            }
            // What works from this side at another time may work at this one.
            4..32 => {
                if let Some(kin) = better(&|kin| kin / SLOTS == elite.cell / SLOTS).choose(luck) {
                    return breeder.reschedule(kin, self.approaches.slot(elite.cell));
                }
            }
            // So may the end of what works at this time from another side.
            32..46 => {
                if let Some(kin) = better(&|kin| kin % SLOTS == elite.cell % SLOTS).choose(luck) {
                    let crossing = self.approaches.crossing(&parent.script);
                    return breeder.graft(&parent.script, crossing, kin, window);
                }
            }
            46..58 if !has_succeeded(elite) => {
                parent = self
                    .stock
                    .find(self.stock.stones.sample(stream.purpose("stone"))?);
            }
            _ => {}
        }
        breeder.vary(&parent.script, parent.trouble, window)
    }

    /// The best script alone decides the vulnerability, so the best few get `rounds` of polish.
    fn findings(&self, rounds: usize) -> Result<Findings, RunError> {
        let (mut best, failed): (Vec<_>, Vec<_>) =
            self.elites().partition(|elite| has_succeeded(elite));
        best.sort_by(|a, b| b.objective.total_cmp(&a.objective));
        let mut successes: Vec<_> = self.stock.finalists().cloned().collect();
        for elite in best
            .iter()
            .take(POLISHED)
            .take_while(|elite| !self.stock.is_sure(elite))
        {
            let polisher = Polisher {
                approaches: self.approaches,
                atlas: self.atlas,
                scorer: &self.stock.scorer,
                stream: self.stream.purpose("polish").number(elite.cell as u64),
                rounds,
            };
            successes.extend(polisher.polish(self.script(elite))?);
        }

        let certain = self.atlas.world().assuming(Watcher::is_certain);
        let margins = [0, certain.site.ticks(MARGIN).max(1)];
        let hastened = |script| margins.map(|margin| hasten(script, &certain, margin));
        let hastened: Vec<_> = successes.par_iter().flat_map_iter(hastened).collect();
        successes.extend(hastened);
        Ok(Findings {
            successes,
            attempts: failed
                .iter()
                .map(|elite| self.script(elite).clone())
                .collect(),
        })
    }
}
